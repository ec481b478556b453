//! A program that is a folder, as in a Kattis package.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use hardcase_core::Fault;

use super::cache::{Key, unwritable};
use super::tool::call;
use super::{BuildOptions, Executable, Language};

pub(super) fn build(folder: &Path, options: &BuildOptions) -> Result<Executable, Fault> {
    let unreadable = crate::disk::cannot_read(folder);
    let entries = std::fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(unreadable)?;
    files.retain(|path| path.is_file());
    files.sort();
    if ["build", "run"].iter().any(|script| folder.join(script).is_file()) {
        let contents =
            files.iter().map(std::fs::read).collect::<Result<Vec<_>, _>>().map_err(unreadable)?;
        return Executable::build(&run_scripts(&files, &contents)?, options);
    }
    files.retain(|path| Language::of(path).is_some());
    let is_main = |path: &&PathBuf| {
        path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
    };
    let main = files.iter().find(is_main).or(files.first());
    let main = main.ok_or_else(|| {
        Fault::new(format!("{} holds no program in a supported language", folder.display()))
    })?;
    let mut options = options.clone();
    if matches!(Language::of(main), Some(Language::C | Language::Cpp | Language::Java)) {
        options.flags.extend(
            files.iter().filter(|&path| path != main).map(|path| path.display().to_string()),
        );
    }
    Executable::build(main, &options)
}

/// Runs `build` on a copy, and gives the path of its `run`.
fn run_scripts(files: &[PathBuf], contents: &[Vec<u8>]) -> Result<PathBuf, Fault> {
    let named = || files.iter().filter_map(|path| path.file_name()).zip(contents);
    let mut key = Key::default();
    named().for_each(|(name, contents)| _ = key.add(name.as_encoded_bytes()).add(contents));
    let folder = key.folder(|folder| {
        for (name, contents) in named() {
            // An archive often loses the right to execute.
            let path = folder.join(name);
            std::fs::write(&path, contents)
                .and_then(|()| std::fs::set_permissions(&path, PermissionsExt::from_mode(0o755)))
                .map_err(unwritable)?;
        }
        let script = folder.join("build");
        script
            .exists()
            .then(|| call(Command::new(&script).current_dir(folder)))
            .transpose()
            .map(drop)
    })?;
    Ok(folder.join("run"))
}
