//! Go and Kotlin, which are built from copies of their sources, and so can read no other.

use std::path::{Path, PathBuf};

use hardcase_core::{Fault, Language};
use hardcase_disk::cannot_read;

use super::cache::unwritable;
use super::inputs::Inputs;
use super::tool::{Tool, call_with};
use super::{BuildError, Launch, PROGRAM, Unit, java};

/// What else `go build` goes by.
const GO_SETTINGS: [&str; 6] = ["env", "GOVERSION", "GOFLAGS", "GOARCH", "GOAMD64", "GOEXPERIMENT"];

/// A problem's program in one of these is left out where its compiler is not installed.
fn compiler(unit: &Unit) -> Result<Tool, BuildError> {
    unit.tool().map_err(|fault| BuildError { fault, lacks_a_tool: true })
}

/// Has `tool` build in `folder`, with `words` before the flags and the sources after them.
fn compile(unit: &Unit, tool: &Tool, words: &[&str], folder: &Path) -> Result<Inputs, Fault> {
    let is_source = |flag: &&String| Language::of(flag.as_ref()) == Some(unit.language);
    let (others, flags): (Vec<_>, Vec<_>) = unit.options.flags.iter().partition(is_source);
    let (main, ending) = (unit.language.main_file, unit.language.endings[0]);
    let mut command = tool.command();
    command.current_dir(folder).args(words).args(flags).arg(main);
    std::fs::write(folder.join(main), unit.text).map_err(unwritable)?;
    for (number, path) in others.iter().map(Path::new).enumerate() {
        let name = format!("part{number}.{ending}");
        std::fs::copy(path, folder.join(&name)).map_err(cannot_read(path))?;
        command.arg(name);
    }
    command.envs([("GO111MODULE", "off"), ("GOTOOLCHAIN", "local"), ("CGO_ENABLED", "0")]);
    let complaint =
        |words: String| words.replace(&format!("./{main}"), main).replace(main, unit.name);
    let mut access = unit.host.sources_of(unit.origin, unit.options);
    if unit.language == Language::GO {
        // Without it, each build would compile the standard library.
        let cache = unit.host.kept_folder(["go"], |_| Ok(()))?;
        command.env("GOCACHE", &cache).env("GOENV", "off");
        access.write.push(cache);
    }
    unit.host.confine_build(&mut command, &access, folder)?;
    call_with(&mut command, |said| complaint(said.out + &said.errors))?;
    let mut inputs = Inputs::named_by(&unit.options.flags);
    inputs.read.extend(others.into_iter().map(PathBuf::from).chain([tool.path.clone()]));
    Ok(inputs)
}

pub(super) fn build_go(unit: &Unit) -> Result<Launch, BuildError> {
    let tool = compiler(unit)?;
    let mut key = unit.key(&tool);
    key.add(tool.ask(&GO_SETTINGS.map(AsRef::as_ref))?);
    let words = ["build", "-trimpath", "-o", PROGRAM];
    let folder = unit
        .host
        .cache
        .build(&key, unit.folder(), |folder| compile(unit, &tool, &words, folder))?;
    Ok(Launch::plain([folder.join(PROGRAM)]))
}

pub(super) fn build_kotlin(unit: &Unit) -> Result<Launch, BuildError> {
    let tool = compiler(unit)?;
    let words = ["-nowarn", "-include-runtime", "-d", "program.jar"];
    let build = |folder: &Path| compile(unit, &tool, &words, folder);
    let folder = unit.host.cache.build(&unit.key(&tool), unit.folder(), build)?;
    java::start(["-jar".into(), folder.join("program.jar").into()])
}
