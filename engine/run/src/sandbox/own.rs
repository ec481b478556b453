//! A program's own files: its sources, and those that they name in the problem or beside them.

use std::path::{Path, PathBuf};

use hardcase_core::Language;
use hardcase_disk::sources::{Sources, literals};
use hardcase_disk::{RealPath, entries, folder_of};

use super::Access;
use crate::executable::Launch;
use crate::{BuildOptions, Host};

/// No program is given a test or an answer for naming it.
const TEST_ENDINGS: [&str; 7] = ["in", "ans", "out", "a", "sol", "ok", "diff"];
const HEADER_ENDINGS: [&str; 6] = ["h", "hh", "hpp", "hxx", "inc", "py"];

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

/// The files and folders that the user's `flags` name.
fn named_by(flags: &[String]) -> Vec<PathBuf> {
    let filed =
        flags.iter().filter_map(|flag| std::fs::read_to_string(flag.strip_prefix('@')?).ok());
    let filed = Vec::from_iter(filed).join(" ");
    let words = flags.iter().map(String::as_str).chain(filed.split_whitespace());
    let pieces = words.flat_map(|word| word.split(['=', ',', ':', '@']).chain([word]));
    let prefixes = ["-I", "-L", "-B", "-isystem", "-iquote", "-idirafter", "-include"];
    let bare = |piece| {
        prefixes.iter().find_map(|prefix| str::strip_prefix(piece, prefix)).unwrap_or(piece)
    };
    let paths =
        pieces.map(bare).map(|piece| piece.trim_end_matches('*')).filter(|piece| !piece.is_empty());
    paths.flat_map(|piece| Path::new(piece).real()).collect()
}

impl Host {
    /// What building the program at `path` may read.
    pub(crate) fn sources_of(&self, path: &Path, options: &BuildOptions) -> Access {
        let (mut access, mut hidden) = (Access::default(), self.hidden());
        let Ok(real) = path.real() else { return access };
        if real.is_dir() {
            let files = hardcase_disk::files_below(path).unwrap_or_default();
            let sources = files.iter().filter(|file| Language::of(file).is_some());
            access.read.extend(sources.flat_map(|file| self.sources_of(file, options).read));
            access.open(real, &hidden);
            return access;
        }
        let (folders, mut mains): (Vec<_>, Vec<_>) =
            named_by(&options.flags).into_iter().partition(|path| path.is_dir());
        let grader =
            options.grader.iter().flat_map(|grader| grader.header.iter().chain([&grader.path]));
        mains.extend(grader.chain([&path.to_owned()]).flat_map(std::path::absolute));
        let beside = Vec::from_iter(
            mains
                .iter()
                .flat_map(|main| [main.clone(), main.real().unwrap_or_default()])
                .flat_map(|main| folder_of(&main).real()),
        );
        hidden.extend_from_slice(&beside);
        folders.iter().for_each(|folder| access.open(folder.clone(), &hidden));
        let region = [&beside[..], &folders, self.problem.as_slice()].concat();
        // Contests share a header among problems by a link.
        let linked = beside
            .iter()
            .flat_map(|folder| entries(folder))
            .filter(|entry| has_ending(entry, &HEADER_ENDINGS) && entry.is_symlink());
        let linked = Vec::from_iter(
            linked.flat_map(|link| link.real()).filter(|file| has_ending(file, &HEADER_ENDINGS)),
        );
        let is_own = |file: &PathBuf| {
            let is_near =
                region.iter().any(|folder| file.starts_with(folder)) || linked.contains(file);
            is_near && !has_ending(file, &TEST_ENDINGS)
        };
        for main in &mains {
            let Some(language) = Language::of(main).or(Language::of(path)) else { continue };
            let Ok(sources) = Sources::gather_in(main, language, language.main_file, &folders)
            else {
                continue;
            };
            access.read.extend(sources.files.into_iter().map(|file| file.origin).filter(is_own));
        }
        // A macro or `__has_include` may name one too.
        let text = String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned();
        let is_named = |file: &PathBuf| {
            has_ending(file, &HEADER_ENDINGS)
                && file.file_name().is_some_and(|name| text.contains(&*name.to_string_lossy()))
        };
        let named = beside.iter().flat_map(|folder| entries(folder)).filter(is_named);
        access.read.extend(named.flat_map(|file| file.real()).filter(is_own));
        access.read.extend(mains);
        access.list.extend(region);
        let cached = Vec::from_iter(access.read.iter().filter_map(|file| self.cache_entry(file)));
        access.read.extend(cached);
        access
    }

    /// What the program may read as it runs. A compiled one needs none of its sources.
    pub(crate) fn files_of(
        &self,
        path: &Path,
        options: &BuildOptions,
        language: Option<Language>,
        start: &Launch,
    ) -> Access {
        let is_compiled = language.is_some_and(|language| language.is_native);
        let mut access = if is_compiled && !path.is_dir() {
            Access::default()
        } else {
            self.sources_of(path, options)
        };
        let hidden = self.hidden();
        access.builds = language.is_none();
        self.open_tool(&mut access, start.words[0].as_ref());
        let words =
            start.words.iter().flat_map(std::env::split_paths).filter(|word| word.is_absolute());
        for word in
            words.chain(start.words.iter().map(PathBuf::from).filter(|word| word.is_absolute()))
        {
            access.open(self.cache_entry(&word).unwrap_or(word.components().collect()), &hidden);
        }
        // Shared libraries.
        for folder in named_by(&options.flags).into_iter().filter(|_| is_compiled) {
            let libraries = entries(&folder).into_iter().chain([folder]);
            access.read.extend(libraries.filter(|file| file.to_string_lossy().contains(".so")));
        }
        if language == Some(Language::JAVASCRIPT) {
            let folders = access.list.clone().into_iter();
            access.read.extend(
                folders
                    .flat_map(|folder| {
                        ["package.json", "node_modules"].map(|name| folder.join(name))
                    })
                    .filter(|path| !path.is_symlink()),
            );
        }
        access
    }

    /// A file that a compiled program names and may not open. C and C++ do not say when that fails.
    pub(crate) fn closed_file(
        &self,
        source: &Path,
        start: &Launch,
        own: &Access,
    ) -> Option<PathBuf> {
        let text = std::fs::read(source).ok()?;
        let text = String::from_utf8_lossy(&text);
        // One that is not there yet may be meant for writing.
        let could_be_made = |path: &Path| {
            path.components().count() > 2 && !path.exists() && folder_of(path).is_dir()
        };
        let mut named = literals(&text)
            .filter(|name| {
                name.starts_with('/') && (Path::new(name).is_file() || could_be_made(name.as_ref()))
            })
            .peekable();
        named.peek().filter(|_| self.confines())?;
        let (access, program) = (self.whole_access(own), std::fs::read(&start.words[0]).ok()?);
        let is_open = |path: PathBuf| {
            access.read.iter().chain(&access.write).any(|open| path.starts_with(open))
        };
        // The name may stand in code that was left out.
        let is_used = |name: &str| {
            program
                .windows(name.len() + 1)
                .any(|own| own.strip_suffix(&[0]) == Some(name.as_bytes()))
        };
        let is_stream = |name: &str| name.starts_with("/dev/") || name.starts_with("/proc/");
        named
            .find(|name| {
                !is_stream(name)
                    && !Path::new(name)
                        .real()
                        .or_else(|_| folder_of(name.as_ref()).real())
                        .is_ok_and(is_open)
                    && is_used(name)
            })
            .map(PathBuf::from)
    }
}
