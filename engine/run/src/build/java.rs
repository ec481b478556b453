//! Java, whose classes are often named unlike their file.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use hardcase_core::{Fault, Language};
use hardcase_disk::files_below;

use super::cache::unwritable;
use super::inputs::Inputs;
use super::tool::{Said, Tool, call, call_with};
use super::{BuildError, BuildOptions, Launch, Unit};
use crate::Host;
use crate::executable::{Resident, Runtime};
use crate::os::SEPARATOR;
use crate::program::RESIDENT_JAVA;

/// In a build: where javac found classes that are not the program's own, a line each.
const CLASS_PATH: &str = "class-path";
const RUNTIME: Runtime = Runtime { options: runtime_options, idle: &["-version"] };

pub(super) fn build(unit: &Unit) -> Result<Launch, BuildError> {
    let (tool, options, text) = (unit.tool()?, unit.options, String::from_utf8_lossy(unit.text));
    // javac looks for classes in the working folder, not beside the source.
    let here = std::env::current_dir().unwrap_or_default();
    let folder = unit.host.cache.build(&unit.key(&tool), &here, |folder| {
        let attempt = |class: &str| {
            let file = folder.join(format!("{class}.java"));
            std::fs::write(&file, text.as_bytes()).map_err(unwritable)?;
            let mut command = tool.command();
            command.args(["-J-XX:-UsePerfData", "-J-Duser.language=en", "-encoding", "UTF-8"]);
            command.arg("-d").arg(folder);
            command.args(["-verbose", "-Xprefer:source"]).args(&options.flags).arg(&file);
            let complaint = |said: Said| {
                let lines = said.errors.split_inclusive('\n').filter(|line| !line.starts_with('['));
                said.out + &lines.collect::<String>().replace(&*file.to_string_lossy(), unit.name)
            };
            let mut inputs = read_report(
                &call_with(unit.confine(&mut command, folder)?, complaint)?.errors,
                options,
                folder,
            )?;
            inputs.read.insert(tool.path.clone());
            Ok(inputs)
        };
        // The compiler itself says what the file must be called, which beats parsing Java here.
        attempt("Main").or_else(|error: Fault| {
            let rest = error.message.split_once("in a file named ").map(|(_, rest)| rest);
            match rest.and_then(|rest| rest.split_once(".java")) {
                Some((class, _)) if !class.contains('/') => attempt(class),
                _ => Err(error),
            }
        })
    })?;
    let classes = files_below(&folder)?.into_iter().filter_map(|file| with_main(&folder, &file));
    // The public class, if it has a `main`; else an outer class before a nested one.
    let is_public = |class: &str| {
        class != "Main"
            && folder.join(format!("{}.java", class.rsplit('.').next().unwrap_or(class))).exists()
    };
    let class = classes.min_by_key(|class| {
        (!is_public(class), class.contains('$'), class != "Main", class.clone())
    });
    let class = class.ok_or_else(|| Fault::new("no class has a `main` method"))?;
    let mut class_path = OsString::from(&folder);
    for entry in std::fs::read_to_string(folder.join(CLASS_PATH)).unwrap_or_default().lines() {
        class_path.extend([SEPARATOR.as_ref(), here.join(entry).as_os_str()]);
    }
    start(["-cp".into(), class_path, class.into()])
}

pub(super) fn start(words: impl IntoIterator<Item = OsString>) -> Result<Launch, BuildError> {
    let java = Tool::find("JAVA", &["java"])?.path;
    let start = Launch::plain([java.into()].into_iter().chain(words));
    Ok(Launch { runtime: Some(RUNTIME), resident: Some(Resident::Java), ..start })
}

/// The folder that holds the class which keeps a program resident.
pub(crate) fn resident_class(host: &Host) -> Result<PathBuf, Fault> {
    let javac = Tool::find(Language::JAVA.variable, Language::JAVA.tools)?;
    host.kept_folder([RESIDENT_JAVA, &javac.stamp()], |folder| {
        std::fs::write(folder.join("HardcaseResident.java"), RESIDENT_JAVA).map_err(unwritable)?;
        call(
            javac
                .command()
                .current_dir(folder)
                .args(["-J-XX:-UsePerfData", "HardcaseResident.java"]),
        )
        .map(drop)
    })
}

fn runtime_options(heap: u64, _: u64) -> String {
    let stack = heap.min(512);
    format!("-Xmx{heap}m -Xss{stack}m -XX:+UseSerialGC -XX:-UsePerfData -DONLINE_JUDGE=true")
}

/// Reads what `-verbose` says of the places searched and the files loaded.
fn read_report(report: &str, options: &BuildOptions, folder: &Path) -> Result<Inputs, Fault> {
    let mut inputs = Inputs::named_by(&options.flags);
    let mut class_path = Vec::new();
    let mut loaded = Vec::new();
    for line in report.lines().filter_map(|line| line.strip_prefix('[')?.strip_suffix(']')) {
        let search = line.strip_prefix("search path").and_then(|rest| rest.split_once(": "));
        let file = line.strip_prefix("parsing started ").or(line.strip_prefix("loading "));
        if let Some((_, list)) = search {
            class_path
                .extend(list.split(',').filter(|entry| !Path::new(entry).ends_with("lib/modules")));
        } else if let Some(file) = file {
            // A source is shown as `SimpleFileObject[PATH]` or `DirectoryFileObject[FOLDER:PATH]`.
            let inner = file.strip_suffix(']').and_then(|file| file.split_once('['));
            loaded.push(match inner {
                Some(("DirectoryFileObject", path))
                    if let Some((folder, within)) = path.rsplit_once(':') =>
                {
                    format!("{folder}/{within}")
                }
                Some((_, path)) => path.to_owned(),
                None => file.to_owned(),
            });
        }
    }
    loaded.retain(|file| !Path::new(file).starts_with(folder));
    inputs.searched.extend(class_path.iter().map(PathBuf::from));
    inputs.watched.extend(class_path.iter().map(PathBuf::from).filter(|entry| entry.is_file()));
    inputs.read.extend(loaded.iter().map(PathBuf::from).filter(|file| file.is_file()));
    // A new source or class may hide one that was loaded, whatever package that was in.
    for file in &loaded {
        let file = Path::new(file.trim_end_matches(')'));
        for name in file.ancestors().skip(1).filter_map(|above| file.strip_prefix(above).ok()) {
            inputs.names.extend(["java", "class"].map(|ending| name.with_extension(ending)));
        }
    }
    inputs.names.retain(|name| name.is_relative());
    std::fs::write(folder.join(CLASS_PATH), class_path.join("\n")).map_err(unwritable)?;
    Ok(inputs)
}

/// The name of the class in `file`, if it has a `main`.
fn with_main(folder: &Path, file: &Path) -> Option<String> {
    let class = file.strip_prefix(folder).ok()?.to_str()?.strip_suffix(".class")?.replace('/', ".");
    // A class file holds each method's name and type as a string with its length before it.
    let bytes = std::fs::read(file).ok()?;
    let holds = |text: &[u8]| bytes.windows(text.len()).any(|window| window == text);
    (holds(b"\0\x04main") && holds(b"([Ljava/lang/String;)V")).then_some(class)
}
