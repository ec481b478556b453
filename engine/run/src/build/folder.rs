//! A program that is a folder, as in a Kattis package.

use std::path::{Path, PathBuf};
use std::process::Command;

use hardcase_core::{Fault, Language};
use hardcase_disk::{cannot_read, folder_of, has_scripts, scratch_folder};

use super::cache::{Key, unwritable};
use super::inputs::{Inputs, settings};
use super::tool::{Tool, call};
use super::{BuildError, BuildOptions, Executable, Host};
use crate::environment::FOR_SCRIPTS;
use crate::sandbox::Access;

const MOST_FILES: usize = 20_000;

pub(super) fn build(
    host: &Host,
    folder: &Path,
    options: &BuildOptions,
) -> Result<Executable, BuildError> {
    let walk = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name();
    // A broken link is no part of the program.
    let all = walk.into_iter().flatten().map(walkdir::DirEntry::into_path);
    let mut files: Vec<_> = all.take(MOST_FILES + 1).collect();
    if files.len() > MOST_FILES {
        let name = folder.display();
        let words = format!("{name} holds over {MOST_FILES} files, too many for a program");
        return Err(Fault::new(words).into());
    }
    if has_scripts(folder) {
        crate::needs_unix(&format!("{}, which has a `build` or `run` script,", folder.display()))?;
        let run = run_scripts(host, folder, &files);
        host.cancel().check()?;
        return host.build(&run?, options);
    }
    files.retain(|path| path.is_file() && Language::of(path).is_some());
    let is_nested = |path: &Path| folder_of(path) != folder;
    let is_main = |path: &Path| {
        path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
    };
    let main = files.iter().min_by_key(|path| (is_nested(path), !is_main(path)));
    let main = main.ok_or_else(|| {
        Fault::new(format!("{} holds no program in a supported language", folder.display()))
    })?;
    let joins_in = |path: &Path| {
        let languages = Language::of(main).zip(Language::of(path));
        languages.is_some_and(|(main, own)| main.is_built_with(own))
    };
    let others = files.iter().filter(|&path| path != main && joins_in(path));
    let (nested, beside): (Vec<_>, Vec<_>) = others.partition(|path| is_nested(path));
    let mut options = options.clone();
    let mut build_with = |more: &[&PathBuf]| {
        options.flags.extend(more.iter().map(|path| path.display().to_string()));
        host.build(main, &options)
    };
    // Sources in subfolders may be included, or be other programs, so they are a last resort.
    build_with(&beside)
        .or_else(|error| if nested.is_empty() { Err(error) } else { build_with(&nested) })
}

/// Runs `build` on a copy, and gives the path of its `run`.
fn run_scripts(host: &Host, folder: &Path, paths: &[PathBuf]) -> Result<PathBuf, Fault> {
    let mut key = Key::default();
    let mut copies = Vec::new();
    for path in paths.iter().filter(|path| path.is_file() || path.is_dir()) {
        let contents = path.is_file().then(|| std::fs::read(path)).transpose();
        let (name, contents) =
            (path.strip_prefix(folder).unwrap_or(path), contents.map_err(cannot_read(path))?);
        key.add(format!("{name:?} {}", contents.is_some()))
            .add(contents.as_deref().unwrap_or_default());
        copies.push((name, contents));
    }
    let copy = |draft: &Path| {
        let copied = copies.iter().try_for_each(|(name, contents)| {
            let path = draft.join(name);
            let Some(contents) = contents else { return std::fs::create_dir_all(path) };
            std::fs::write(&path, contents)?;
            // An archive often loses the right to execute.
            hardcase_disk::set_mode(&path, 0o755)
        });
        copied.map_err(unwritable)
    };
    let built = match folder.join("build").is_file() {
        true => host.cache.build(
            key.add(settings().join("\0")).add(host.sandbox.rights()),
            folder,
            |draft| copy(draft).and_then(|()| run_build(host, draft)),
        ),
        false => host.cache.folder(&key, copy),
    };
    Ok(built?.join("run"))
}

/// A script says nothing of what it reads, but GCC can be asked to through the environment.
fn run_build(host: &Host, draft: &Path) -> Result<Inputs, Fault> {
    let scratch = scratch_folder()?;
    let rules = scratch.path().join("rules");
    let mut command = Command::new(draft.join("build"));
    // GCC would cut the path at a space.
    if !rules.to_string_lossy().contains(' ') {
        command.env("SUNPRO_DEPENDENCIES", &rules);
    }
    let access = Access { write: vec![scratch.path().to_owned()], ..Access::default() };
    host.confine_build(command.current_dir(draft).env("TMPDIR", scratch.path()), &access, draft)?;
    call(&mut command)?;
    let mut inputs = Inputs::named_by(&[]);
    inputs.read_rules(&std::fs::read_to_string(rules).unwrap_or_default());
    inputs.read.retain(|path| path.is_absolute());
    inputs.searched.clone_from(&inputs.watched);
    inputs.name_what_was_read();
    let tools = ["sh", "cc", "gcc", "g++", "clang", "clang++", "rustc", "javac"];
    inputs.read.extend(Tool::all("", &tools).map(|tool| tool.path));
    inputs.variables.extend(FOR_SCRIPTS.split(' ').map(str::to_owned));
    Ok(inputs)
}
