//! Rust: one file with rustc, or else its package with cargo.

use std::path::{Path, PathBuf};

use hardcase_disk::{RealPath, folder_of};

use super::cache::unwritable;
use super::inputs::Inputs;
use super::native::start;
use super::tool::{Tool, call, call_with};
use super::{BuildError, BuildOptions, Launch, PROGRAM, Unit};
use crate::os::enlarge_stack;
use crate::sandbox::Access;

pub(super) fn build(unit: &Unit) -> Result<Launch, BuildError> {
    build_with_rustc(unit).or_else(|error| build_with_cargo(unit).unwrap_or(Err(error)))
}

/// For a `src/bin/NAME.rs` or `src/main.rs` that needs its package's crates. `None` for any other.
fn build_with_cargo(unit: &Unit) -> Option<Result<Launch, BuildError>> {
    let source = unit.path.real().ok()?;
    let package = source.ancestors().take(4).find(|folder| folder.ends_with("src"))?.parent()?;
    let cargo = Tool::find("CARGO", &["cargo"])
        .ok()
        .filter(|_| *unit.options == BuildOptions::default())?;
    let root =
        package.ancestors().take(3).filter(|folder| folder.join("Cargo.toml").is_file()).last()?;
    let target =
        unit.host.kept_folder([b"cargo", root.as_os_str().as_encoded_bytes()], |_| Ok(())).ok()?;
    let access = access_of_cargo(root);
    let ask = |words: &[&str]| {
        let mut command = cargo.command();
        command.current_dir(package).args(words).env("CARGO_TARGET_DIR", &target);
        command.envs(unit.host.confines().then_some(("CARGO_NET_OFFLINE", "true")));
        unit.host.confine_build(&mut command, &access, &target)?;
        call_with(&mut command, |said| said.errors)
    };
    let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).ok();
    let metadata = json(&ask(&["metadata", "--no-deps", "--format-version=1"]).ok()?.out)?;
    let mut targets = metadata["packages"]
        .as_array()?
        .iter()
        .filter_map(|own| own["targets"].as_array())
        .flatten();
    let name = targets
        .find(|target| target["src_path"].as_str().map(Path::new) == Some(&source))?["name"]
        .as_str()?;
    let built = ask(&[
        "build",
        "--release",
        "--quiet",
        "--message-format=json-render-diagnostics",
        "--bin",
        name,
    ]);
    let program = built.and_then(|said| {
        let made = said
            .out
            .lines()
            .rev()
            .find_map(|line| Some(PathBuf::from(json(line)?["executable"].as_str()?)));
        let copy = |folder: &Path| {
            std::fs::copy(made.unwrap_or_default(), folder.join(PROGRAM))
                .and_then(|_| enlarge_stack(&folder.join(PROGRAM)))
                .map_err(unwritable)
        };
        unit.host.cache.by_result(copy)
    });
    Some(program.map(|folder| start(unit, folder.join(PROGRAM))).map_err(BuildError::from))
}

/// Its workspace, and the crates that have been fetched. Its credentials stay closed.
fn access_of_cargo(root: &Path) -> Access {
    let home = std::env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(".cargo")));
    let fetched = home
        .iter()
        .flat_map(|home| ["registry", "git", "config.toml", "config"].map(|name| home.join(name)));
    let settings = root.ancestors().flat_map(|folder| {
        ["Cargo.toml", ".cargo/config.toml", "rust-toolchain.toml"].map(|name| folder.join(name))
    });
    let read = fetched.chain(settings.filter(|file| !file.is_symlink())).chain([root.to_owned()]);
    let lock = root.join("Cargo.lock");
    let _ = std::fs::File::create_new(&lock);
    Access {
        read: read.collect(),
        write: Vec::from_iter((!lock.is_symlink()).then_some(lock)),
        ..Access::default()
    }
}

fn build_with_rustc(unit: &Unit) -> Result<Launch, BuildError> {
    let (tool, options) = (unit.tool()?, unit.options);
    let mut key = unit.key(&tool);
    key.add(tool.ask(&["-vV".as_ref()])?);
    let folder = unit.host.cache.build(&key, unit.folder(), |folder| {
        let mut command = tool.command();
        command.args(["-Copt-level=3", "--crate-name=program", "--cfg=online_judge"]);
        if !options.flags.iter().any(|flag| flag.starts_with("--edition")) {
            command.arg("--edition=2021");
        }
        command.args(options.sanitize.then_some("-Cdebug-assertions")).args(&options.flags);
        command.args(["--emit=link,dep-info", "--out-dir"]).arg(folder).arg(unit.path);
        call(unit.confine(command.env("TMPDIR", folder), folder)?)?;
        enlarge_stack(&folder.join(PROGRAM)).map_err(unwritable)?;
        let rules = std::fs::read_to_string(folder.join("program.d")).unwrap_or_default();
        let mut inputs = Inputs::named_by(&options.flags);
        inputs.read_rules(&rules);
        let variables =
            rules.lines().filter_map(|line| line.strip_prefix("# env-dep:")?.split('=').next());
        inputs.variables.extend(variables.map(str::to_owned));
        // A module in both `a.rs` and `a/mod.rs` is an error.
        inputs.watched.extend(inputs.read.iter().map(|file| match file.ends_with("mod.rs") {
            true => folder_of(file).with_extension("rs"),
            false => file.with_extension("").join("mod.rs"),
        }));
        Ok(inputs)
    })?;
    Ok(start(unit, folder.join(PROGRAM)))
}
