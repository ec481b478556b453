//! Java, whose classes are often named unlike their file.

use std::path::{Path, PathBuf};

use hardcase_core::Fault;

use super::cache::unwritable;
use super::tool::{Tool, call};
use super::{BuildOptions, Source};

/// The class path, and the class with `main`.
pub(super) fn compile(source: &Source, options: &BuildOptions) -> Result<(PathBuf, String), Fault> {
    let tool = Tool::find("JAVAC", &["javac"])?;
    let text = String::from_utf8_lossy(&source.text);
    let folder = source.key(options).add(tool.stamp()).folder(|folder| {
        let attempt = |class: &str| {
            let file = folder.join(format!("{class}.java"));
            std::fs::write(&file, text.as_bytes()).map_err(unwritable)?;
            let mut command = tool.command();
            command
                .args(["-J-XX:-UsePerfData", "-J-Duser.language=en", "-encoding", "UTF-8", "-d"])
                .arg(folder);
            call(command.args(&options.flags).arg(&file)).map(drop).map_err(|error| {
                Fault::new(error.message.replace(&file.display().to_string(), &source.name))
            })
        };
        // The compiler itself says what the file must be called, which beats parsing Java here.
        attempt("Main").or_else(|error| {
            let named = error
                .message
                .split_once("in a file named ")
                .and_then(|(_, rest)| rest.split_once(".java"));
            match named.filter(|(class, _)| !class.contains('/')) {
                Some((class, _)) => attempt(class),
                None => Err(error),
            }
        })
    })?;
    let mut classes = Vec::new();
    find_mains(&folder, "", &mut classes);
    // The public class, if it has a `main`; else an outer class before a nested one.
    let is_public = |class: &str| {
        class != "Main"
            && folder.join(format!("{}.java", class.rsplit('.').next().unwrap_or(class))).exists()
    };
    let class = classes.into_iter().min_by_key(|class| {
        (!is_public(class), class.contains('$'), class != "Main", class.clone())
    });
    Ok((folder.clone(), class.ok_or_else(|| Fault::new("no class has a `main` method"))?))
}

fn find_mains(folder: &Path, package: &str, classes: &mut Vec<String>) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().display().to_string();
        let Some(class) = name.strip_suffix(".class") else {
            find_mains(&entry.path(), &format!("{package}{name}."), classes);
            continue;
        };
        // A class file holds each method's name and type as a string with its length before it.
        let bytes = std::fs::read(entry.path()).unwrap_or_default();
        let holds = |text: &[u8]| bytes.windows(text.len()).any(|window| window == text);
        if holds(b"\0\x04main") && holds(b"([Ljava/lang/String;)V") {
            classes.push(format!("{package}{class}"));
        }
    }
}
