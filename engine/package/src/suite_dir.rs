//! A suite's folder. Its manifest says what each test is, and which files hardcase wrote.
//!
//! A new suite is written whole into a draft folder. Renaming that to `READY` commits it; its files
//! are then moved into place, and if that is cut short, the next run finishes it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use hardcase_core::{Cancel, Fault, Reference};
use hardcase_disk::{Loaded, cannot_write, folder_of, sha256, write_whole};

pub(crate) use crate::manifest::MANIFEST;
use crate::{Manifest, ManifestEntry, TestFiles, discover};

/// The group of the tests that a search found.
pub const KILLER: &str = "killer";
/// A test that is longer, and can be made again, is kept out of git.
const LONGEST_COMMITTED: usize = 16 << 10;
const IGNORED: &str = ".gitignore";
const IGNORED_HEADING: &str = "# `hardcase build` makes these again from manifest.json.\n";
const DRAFT: &str = ".hardcase-draft";
const READY: &str = ".hardcase-ready";

#[derive(Clone, Debug)]
pub struct SuiteTest {
    /// Its file's name, without the ending.
    pub name: String,
    /// The kind of test, such as a family's name.
    pub group: String,
    pub origin: String,
    pub why: Vec<String>,
    pub input: Vec<u8>,
    pub answer: Reference,
    pub is_sample: bool,
    /// All that it counts for.
    pub subtasks: Vec<String>,
    /// As in its [`ManifestEntry`].
    pub recipe: Option<String>,
}

impl SuiteTest {
    pub fn entry(&self) -> ManifestEntry {
        ManifestEntry {
            name: self.name.clone(),
            group: self.group.clone(),
            origin: self.origin.clone(),
            why: self.why.clone(),
            subtasks: self.subtasks.clone(),
            recipe: self.recipe.clone(),
            answered_by: self.answer.basis.name().to_owned(),
            sha256: sha256(&self.input),
            answer_sha256: sha256(&self.answer.answer),
        }
    }
}

/// The tests in `folder`. A setter's own test lies there twice, as written and as a build has
/// numbered and answered it, and counts once.
pub fn suite_tests(folder: &Path) -> Result<Vec<TestFiles>, Fault> {
    let (mut tests, _) = discover(folder)?;
    let Ok(Some(manifest)) = Manifest::load(folder) else { return Ok(tests) };
    let tokens = |path: &Path| {
        let text = load_test(path).ok()?;
        let tokens = text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
        Some(Vec::from_iter(tokens).join(&b' '))
    };
    let is_copy_of = |entry: &ManifestEntry, test: &TestFiles| {
        let is_same = |path: &Path, ending: &str| {
            let copy = folder.join(&entry.name).with_added_extension(ending);
            copy != path && tokens(&copy).is_some_and(|copy| Some(copy) == tokens(path))
        };
        let stem = test.name.strip_suffix(".in").unwrap_or(&test.name);
        entry.origin.split_once('/').is_some_and(|(_, name)| name == format!("{stem}.in"))
            && is_same(&test.input, "in")
            && test.answer.as_deref().is_none_or(|answer| is_same(answer, "ans"))
    };
    let is_listed = |test: &TestFiles| {
        manifest.tests.iter().any(|entry| test.name == format!("{}.in", entry.name))
    };
    tests.retain(|test| {
        is_listed(test) || !manifest.tests.iter().any(|entry| is_copy_of(entry, test))
    });
    Ok(tests)
}

/// An input or an answer. One that a person wrote may have been copied from a web page.
pub fn load_test(path: &Path) -> Result<Vec<u8>, Fault> {
    let text = Loaded::text(path)?.bytes;
    Ok(if text.is_ascii() || is_built(path) {
        text
    } else {
        hardcase_core::with_plain_spaces(text)
    })
}

/// Whether a build wrote the test file at `path`, and nobody has changed it since.
pub fn is_built(path: &Path) -> bool {
    let (folder, name) = (folder_of(path), path.file_name().unwrap_or_default().to_string_lossy());
    // A build that was cut short has moved in files that only its new manifest lists.
    let manifests = [folder.to_owned(), folder.join(READY)].map(|place| Manifest::load(&place));
    manifests.iter().flatten().flatten().any(|manifest| {
        let hash = manifest.files().get(&*name).copied();
        hash.is_some_and(|hash| fs::read(path).is_ok_and(|bytes| sha256(&bytes) == hash))
    })
}

/// A folder that a suite is to be written to. No other build can use it meanwhile.
pub struct SuiteDir {
    folder: PathBuf,
    old: Option<Manifest>,
    /// Some file systems have none.
    _lock: Option<File>,
}

impl SuiteDir {
    pub fn open(folder: &Path) -> Result<Self, Fault> {
        let trouble = cannot_write(folder);
        fs::create_dir_all(folder).map_err(trouble)?;
        let lock = hardcase_disk::try_lock(folder);
        if matches!(lock, Ok(None)) {
            return Err(Fault::new(format!("another build is writing to {}", folder.display())));
        }
        let mut suite = Self {
            folder: folder.to_owned(),
            old: Manifest::load(folder)?,
            _lock: lock.ok().flatten(),
        };
        if let Some(new) = Manifest::load(&folder.join(READY))? {
            suite.move_into_place(new).map_err(trouble)?;
        }
        let litter = [DRAFT, READY].map(|name| folder.join(name));
        for litter in litter.iter().filter(|path| path.exists()) {
            fs::remove_dir_all(litter).map_err(trouble)?;
        }
        Ok(suite)
    }

    pub fn manifest(&self) -> Option<&Manifest> {
        self.old.as_ref()
    }

    /// Whether each file is as it was written.
    pub fn is_whole(&self) -> bool {
        self.old
            .as_ref()
            .is_some_and(|old| old.files().keys().all(|name| self.own_file(name).is_some()))
    }

    /// The tests that lack a file.
    pub fn missing(&self) -> Vec<ManifestEntry> {
        let tests = self.old.iter().flat_map(Manifest::own_tests);
        tests
            .filter(|test| test.files().iter().any(|(name, _)| !self.folder.join(name).exists()))
            .cloned()
            .collect()
    }

    /// Whether the suite in `folder` is as a fresh checkout has it, without what can be made again. If only some
    /// of that is gone, somebody has removed it.
    pub fn is_a_recipe(folder: &Path) -> bool {
        let Ok(Some(manifest)) = Manifest::load(folder) else { return false };
        let are_gone = |names: Vec<String>| {
            !names.is_empty() && names.iter().all(|name| !folder.join(name).exists())
        };
        let list = fs::read_to_string(folder.join(IGNORED)).unwrap_or_default();
        let ignored = list.lines().filter_map(|line| line.strip_prefix('/')).map(str::to_owned);
        let drawn =
            manifest.tests.iter().filter(|test| test.recipe.is_some() && test.group != KILLER);
        are_gone(ignored.collect())
            || are_gone(drawn.map(|test| format!("{}.in", test.name)).collect())
    }

    /// Writes a file that is missing.
    pub fn put_back(&self, name: &str, contents: &[u8]) -> Result<(), Fault> {
        let path = self.folder.join(name);
        if path.exists() {
            Ok(())
        } else {
            write_whole(&path, contents).map_err(cannot_write(&path))
        }
    }

    /// Gives each test that the suite has already its old name, and numbers the new ones after those.
    pub fn keep_names(&self, tests: &mut [SuiteTest]) {
        let Some(old) = &self.old else { return };
        let split = |name: &str| {
            name.split_once('-')
                .and_then(|(number, rest)| Some((number.parse::<u32>().ok()?, rest.to_owned())))
        };
        let mut free = Vec::from_iter(old.own_tests());
        let mut last = free.iter().filter_map(|test| Some(split(&test.name)?.0)).max().unwrap_or(0);
        for test in &mut *tests {
            let (hash, label) = (sha256(&test.input), split(&test.name).unwrap_or_default().1);
            // A name must stay true of its test.
            let is_same = |old: &&ManifestEntry| {
                let is_alike = split(&old.name).is_some_and(|(_, own)| own == label);
                let is_redrawn = is_alike && old.recipe == test.recipe && old.origin == test.origin;
                old.sha256 == hash || (is_redrawn && test.recipe.is_some())
            };
            test.name = match free.iter().position(is_same) {
                Some(place) => free.remove(place).name.clone(),
                None => {
                    last += 1;
                    format!("{last:02}-{label}")
                }
            };
        }
        tests.sort_by_cached_key(|test| split(&test.name));
    }

    /// The old tests that `tests` would change or remove.
    pub fn replaced_by(&self, tests: &[SuiteTest]) -> Vec<String> {
        let new = Vec::from_iter(tests.iter().map(SuiteTest::entry));
        let old = self.old.iter().flat_map(Manifest::own_tests);
        old.filter(|old| new.iter().all(|new| new.files() != old.files()))
            .map(|old| old.name.clone())
            .collect()
    }

    /// The file's contents, if hardcase wrote it and nobody has changed it.
    pub fn own_file(&self, name: &str) -> Option<Vec<u8>> {
        let hash = *self.old.as_ref()?.files().get(name)?;
        fs::read(self.folder.join(name)).ok().filter(|bytes| sha256(bytes) == hash)
    }

    /// But for those that a build draws anyway.
    pub fn earlier_killers(&self) -> Vec<Vec<u8>> {
        let tests = self.old.iter().flat_map(|old| &old.tests);
        let killers = tests.filter(|test| test.group == KILLER && test.recipe.is_none());
        killers.filter_map(|test| self.own_file(&format!("{}.in", test.name))).collect()
    }

    pub fn write(
        mut self,
        mut new: Manifest,
        tests: &[SuiteTest],
        cancel: &Cancel,
    ) -> Result<(), Fault> {
        new.tests = tests.iter().map(SuiteTest::entry).collect();
        let is_there = |name: &String| self.folder.join(name).symlink_metadata().is_ok();
        let there = Vec::from_iter(new.files().into_keys().filter(is_there));
        if let Some(name) = there.iter().find(|name| self.own_file(name).is_none()) {
            let why = "is not a file that hardcase wrote, or has been changed; nothing was written";
            return Err(Fault::new(format!("{} {why}", self.folder.join(name).display())));
        }
        let (folder, draft) = (self.folder.clone(), self.folder.join(DRAFT));
        let trouble = cannot_write(&folder);
        let written = write_draft(&draft, &new, tests).map_err(trouble);
        written.and_then(|()| cancel.check()).inspect_err(|_| _ = fs::remove_dir_all(&draft))?;
        fs::rename(&draft, folder.join(READY)).map_err(trouble)?;
        self.move_into_place(new).and_then(|()| self.tell_git(tests)).map_err(trouble)
    }

    /// A list of the user's own is left alone.
    fn tell_git(&self, tests: &[SuiteTest]) -> io::Result<()> {
        let is_long =
            |test: &&SuiteTest| test.input.len() + test.answer.answer.len() > LONGEST_COMMITTED;
        let drawn = tests.iter().filter(|test| test.recipe.is_some()).filter(is_long);
        let list = String::from_iter(drawn.map(|test| format!("/{0}.in\n/{0}.ans\n", test.name)));
        let path = self.folder.join(IGNORED);
        match fs::read(&path) {
            Ok(old) if !old.starts_with(IGNORED_HEADING.trim_end().as_bytes()) => Ok(()),
            Err(_) if list.is_empty() => Ok(()),
            _ => write_whole(&path, (IGNORED_HEADING.to_owned() + &list).as_bytes()),
        }
    }

    fn move_into_place(&mut self, new: Manifest) -> io::Result<()> {
        let (ready, kept) = (self.folder.join(READY), new.files());
        let old = self.old.as_ref().map(Manifest::files).unwrap_or_default();
        let is_stale = |name: &&String| !kept.contains_key(*name) && self.own_file(name).is_some();
        let stale = Vec::from_iter(old.keys().filter(is_stale));
        stale.into_iter().try_for_each(|name| fs::remove_file(self.folder.join(name)))?;
        let names = kept.keys().map(String::as_str).chain([MANIFEST]);
        for name in names.filter(|name| ready.join(name).exists()) {
            fs::rename(ready.join(name), self.folder.join(name))?;
        }
        self.old = Some(new);
        fs::remove_dir_all(ready)
    }
}

fn write_draft(draft: &Path, manifest: &Manifest, tests: &[SuiteTest]) -> io::Result<()> {
    fs::create_dir(draft)?;
    for test in tests {
        fs::write(draft.join(format!("{}.in", test.name)), &test.input)?;
        fs::write(draft.join(format!("{}.ans", test.name)), &test.answer.answer)?;
    }
    fs::write(draft.join(MANIFEST), serde_json::to_string_pretty(manifest)? + "\n")
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use hardcase_disk::{Scratch, entries};

    use super::*;
    use crate::tests::test;

    fn written(tests: &[SuiteTest]) -> Scratch {
        let scratch = Scratch::new().unwrap();
        let suite = SuiteDir::open(&scratch.path().join("suite")).unwrap();
        let manifest = Manifest::new("p", 0, String::new(), crate::Making::default());
        suite.write(manifest, tests, &Cancel::default()).unwrap();
        scratch
    }

    /// Hidden files too.
    fn contents(folder: &Path) -> BTreeMap<std::ffi::OsString, Vec<u8>> {
        let files = fs::read_dir(folder).unwrap().map(Result::unwrap);
        files.map(|file| (file.file_name(), fs::read(file.path()).unwrap())).collect()
    }

    #[test]
    fn a_kill_at_any_point_leaves_the_old_suite_or_the_new() {
        let old = [test("a", "1\n"), test("b", "2\n")];
        let new = [test("b", "3\n"), test("c", "4\n")];
        let [before, after] =
            [&old, &new].map(|tests| contents(&written(tests).path().join("suite")));
        // Six steps make the draft, one commits it, and eight finish.
        for done in 0..=15 {
            let scratch = written(&old);
            let folder = &scratch.path().join("suite");
            let [draft, ready] = [DRAFT, READY].map(|name| folder.join(name));
            let steps = std::iter::once_with(|| fs::create_dir(&draft))
                .chain(after.iter().map(|(name, bytes)| fs::write(draft.join(name), bytes)))
                .chain(std::iter::once_with(|| fs::rename(&draft, &ready)))
                .chain(["a.ans", "a.in"].iter().map(|name| fs::remove_file(folder.join(name))))
                .chain(after.keys().map(|name| fs::rename(ready.join(name), folder.join(name))))
                .chain(std::iter::once_with(|| fs::remove_dir(&ready)));
            assert_eq!(steps.take(done).map(Result::unwrap).count(), done);

            let is_known = |path: &PathBuf| path.ends_with(MANIFEST) || is_built(path);
            assert!(entries(folder).iter().all(is_known), "after {done} steps");
            let killers = SuiteDir::open(folder).unwrap().earlier_killers();
            let (files, tests) = if done < 7 { (&before, &old) } else { (&after, &new) };
            assert_eq!(&contents(folder), files, "after {done} steps");
            assert_eq!(killers, tests.clone().map(|test| test.input), "after {done} steps");
        }
    }
}
