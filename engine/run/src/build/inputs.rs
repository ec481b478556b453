//! What a build read, and the places where a new file would have been read instead.

use std::collections::BTreeSet;
use std::fs::Metadata;

use std::path::{Path, PathBuf};

use hardcase_disk::{changed, entries, folder_of, stamp_of};
use serde::{Deserialize, Serialize};

use super::cache::Key;

/// Settings that compilers and linkers take from the environment.
pub(crate) const SETTINGS: &str = "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH COMPILER_PATH \
    GCC_EXEC_PREFIX LD_RUN_PATH SOURCE_DATE_EPOCH SDKROOT CCC_OVERRIDE_OPTIONS RUSTC_BOOTSTRAP \
    CLASSPATH JDK_JAVAC_OPTIONS JAVA_TOOL_OPTIONS _JAVA_OPTIONS";
/// A larger file is known by its stamp.
const LARGEST_HASHED: u64 = 1 << 20;

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Inputs {
    /// The files that the compiler says it read.
    pub(super) read: BTreeSet<PathBuf>,
    /// Paths that matter if they exist. A folder stands for the libraries in it.
    pub(super) watched: BTreeSet<PathBuf>,
    /// Each of the `names` is watched in each of these.
    pub(super) searched: BTreeSet<PathBuf>,
    pub(super) names: BTreeSet<PathBuf>,
    pub(super) variables: BTreeSet<String>,
}

/// Those of [`SETTINGS`] that are set, each as `NAME=value`.
pub(super) fn settings() -> Vec<String> {
    let setting = |name| Some(format!("{name}={}", std::env::var_os(name)?.display()));
    SETTINGS.split_whitespace().filter_map(setting).collect()
}

impl Inputs {
    /// Watches all that could be a path in `flags`, in files of flags, and in the environment.
    pub(super) fn named_by(flags: &[String]) -> Self {
        let filed = flags.iter().filter_map(|flag| std::fs::read(flag.strip_prefix('@')?).ok());
        let filed = filed.collect::<Vec<_>>().join(&b' ');
        let (filed, settings) = (String::from_utf8_lossy(&filed), settings());
        let words = flags.iter().chain(&settings).map(String::as_str);
        let words = words.chain(filed.split_whitespace());
        let pieces = words.flat_map(|word| word.split(['=', ',', ':', '@']).chain([word]));
        let paths = pieces.map(|piece| piece.trim_start_matches("-L").trim_end_matches('*'));
        Self { watched: paths.map(|path| Path::new(".").join(path)).collect(), ..Self::default() }
    }

    /// Takes the files from make rules, as `-MD` and `dep-info` write them.
    pub(super) fn read_rules(&mut self, rules: &str) {
        let rules = rules.replace("\\\n", " ").replace("\\ ", "\0");
        let rules = rules.lines().filter(|line| !line.starts_with('#'));
        let words =
            rules.filter_map(|rule| rule.split_once(": ")).flat_map(|(_, all)| all.split(' '));
        let unescape = |word: &str| word.replace('\0', " ").replace("\\#", "#").replace("$$", "$");
        self.read.extend(words.filter(|word| !word.is_empty()).map(|word| unescape(word).into()));
    }

    /// Notes each name by which a file that was read could have been found.
    pub(super) fn name_what_was_read(&mut self) {
        for file in &self.read {
            let names = self.searched.iter().filter_map(|folder| file.strip_prefix(folder).ok());
            self.names.extend(names.map(Path::to_owned));
        }
    }

    /// Watches for headers that would hide the ones read, are precompiled, or were only asked
    /// after with `__has_include`. `text` is the program's own.
    pub(super) fn watch_headers(&mut self, text: &[u8]) {
        self.name_what_was_read();
        let own = self.read.iter().filter(|file| !is_of_the_system(file));
        self.searched.extend(own.clone().map(|file| folder_of(file).to_owned()));
        for text in own.filter_map(|file| std::fs::read(file).ok()).chain([text.to_vec()]) {
            for line in String::from_utf8_lossy(&text).lines() {
                let mentions = line.split("include").skip(1).chain(line.split("incbin").skip(1));
                for name in mentions.filter_map(|rest| rest.split(['"', '<', '>']).nth(1)) {
                    let name = name.trim_end_matches('\\');
                    self.names.extend([name.into(), format!("{name}.gch").into()]);
                }
            }
        }
        self.names.remove(Path::new(""));
    }

    /// Without the build's own files, and relative to `base` where that is possible.
    pub(super) fn portable(mut self, base: &Path, draft: &Path) -> Self {
        for paths in [&mut self.read, &mut self.watched, &mut self.searched] {
            let absolute = paths.iter().filter_map(|path| std::path::absolute(path).ok());
            let outside = absolute.filter(|path| !path.starts_with(draft));
            *paths = outside.map(|path| path.strip_prefix(base).unwrap_or(&path).into()).collect();
        }
        self
    }

    /// Each path that matters and is a file now, as it is stored.
    fn files(&self, base: &Path) -> impl Iterator<Item = (PathBuf, Metadata)> {
        let watched = self.watched.iter().flat_map(move |path| {
            let libraries = entries(&base.join(path)).into_iter().filter(|file| is_library(file));
            libraries.chain([path.clone()])
        });
        let found =
            self.searched.iter().flat_map(|folder| self.names.iter().map(|name| folder.join(name)));
        let found = found.filter(|path| !self.read.contains(path));
        self.read.iter().cloned().chain(watched).chain(found).filter_map(move |path| {
            base.join(&path).metadata().ok().filter(Metadata::is_file).map(|file| (path, file))
        })
    }

    pub(super) fn add_state(&self, mut key: Key, base: &Path) -> Key {
        for (path, file) in self.files(base) {
            let is_hashed = file.len() <= LARGEST_HASHED && !is_of_the_system(&path);
            let contents = is_hashed.then(|| std::fs::read(base.join(&path)).ok()).flatten();
            key.add(path.as_os_str().as_encoded_bytes());
            key.add(contents.unwrap_or_else(|| stamp_of(&file).into()));
        }
        let values: Vec<_> =
            self.variables.iter().map(|name| (name, std::env::var_os(name))).collect();
        key.add(format!("{values:?}"));
        key
    }

    /// Whether the compiler gave its report, and nothing has changed since `start` was made.
    pub(super) fn are_older_than(&self, start: &Metadata, base: &Path) -> bool {
        let is_older = |file: &Metadata| {
            // Some file systems round times down, by up to two seconds.
            let (seconds, part) = changed(file);
            (seconds + if part == 0 { 2 } else { 0 }, part) < changed(start)
        };
        !self.read.is_empty()
            && self.read.iter().all(|path| base.join(path).exists())
            && self.files(base).all(|(_, file)| is_older(&file))
    }
}

/// These are many, and are neither moved nor touched, so their stamps serve.
fn is_of_the_system(path: &Path) -> bool {
    path.starts_with("/usr") || path.starts_with("/lib")
}

fn is_library(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    ["a", "so", "dylib", "rlib", "jar"].iter().any(|known| ending == *known)
}
