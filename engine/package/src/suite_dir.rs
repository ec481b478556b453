//! A suite's folder. Its manifest says what each test is, and which files hardcase wrote.
//!
//! A new suite is written whole into a draft folder. Renaming that to `READY` commits it; its files
//! are then moved into place, and if that is cut short, the next run finishes it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use hardcase_core::{Cancel, Fault, Reference};
use hardcase_disk::{Loaded, cannot_write, folder_of, sha256};
use serde::{Deserialize, Serialize};

use crate::{TestFiles, discover};

/// The group of the tests that a search found.
pub const KILLER: &str = "killer";
const FORMAT_VERSION: u32 = 1;
pub(crate) const MANIFEST: &str = "manifest.json";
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
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u32,
    problem: String,
    seed: u64,
    /// A hash of the spec, validators and generator that it was built under.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rules: Option<String>,
    tests: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    name: String,
    group: String,
    origin: String,
    why: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    subtasks: Vec<String>,
    answered_by: String,
    sha256: String,
    answer_sha256: String,
}

impl Manifest {
    /// Each file's hash, by name. A name that would lead out of the folder is nobody's.
    fn files(&self) -> BTreeMap<String, &str> {
        let tests = self.tests.iter().filter(|test| !test.name.contains('/'));
        let files = tests.flat_map(|Entry { name, sha256, answer_sha256, .. }| {
            [(format!("{name}.in"), &**sha256), (format!("{name}.ans"), answer_sha256)]
        });
        files.collect()
    }

    fn load(folder: &Path) -> Result<Option<Self>, Fault> {
        let path = folder.join(MANIFEST);
        let refuse = |why: String| {
            Fault::new(format!("{} {why}; move it away, or choose another folder", path.display()))
        };
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            bytes => bytes.map_err(|error| refuse(format!("cannot be read: {error}")))?,
        };
        let loaded = serde_json::from_slice::<Self>(&hardcase_core::decode(bytes));
        Err(refuse(match loaded {
            Ok(manifest) if manifest.version == FORMAT_VERSION => return Ok(Some(manifest)),
            Ok(Self { version, .. }) => {
                format!("is of version {version}, and this hardcase reads {FORMAT_VERSION}")
            }
            Err(error) => format!("is not a suite's manifest ({error})"),
        }))
    }
}

/// What a build said of one of its tests.
#[derive(Clone, Debug)]
pub struct ManifestEntry {
    pub name: String,
    pub group: String,
    pub origin: String,
    pub why: Vec<String>,
    pub sha256: String,
}

/// The problem that the suite in `folder` was built for, and its tests. `None` if it has no manifest.
pub fn manifest_of(folder: &Path) -> Result<Option<(String, Vec<ManifestEntry>)>, Fault> {
    let describe = |Entry { name, group, origin, why, sha256, .. }| ManifestEntry {
        name,
        group,
        origin,
        why,
        sha256,
    };
    Ok(Manifest::load(folder)?
        .map(|own| (own.problem, own.tests.into_iter().map(describe).collect())))
}

/// The hash of the rules that the suite in `folder` was built under, if its manifest has one.
pub fn rules_of_suite(folder: &Path) -> Option<String> {
    Manifest::load(folder).ok()??.rules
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
    let is_copy_of = |entry: &Entry, test: &TestFiles| {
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
    _lock: File,
}

impl SuiteDir {
    pub fn open(folder: &Path) -> Result<Self, Fault> {
        let trouble = cannot_write(folder);
        let lock = fs::create_dir_all(folder).and_then(|()| File::open(folder)).map_err(trouble)?;
        if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Err(Fault::new(format!("another build is writing to {}", folder.display())));
        }
        let mut suite =
            Self { folder: folder.to_owned(), old: Manifest::load(folder)?, _lock: lock };
        if let Some(new) = Manifest::load(&folder.join(READY))? {
            suite.move_into_place(new).map_err(trouble)?;
        }
        let litter = [DRAFT, READY].map(|name| folder.join(name));
        for litter in litter.iter().filter(|path| path.exists()) {
            fs::remove_dir_all(litter).map_err(trouble)?;
        }
        Ok(suite)
    }

    /// The file's contents, if hardcase wrote it and nobody has changed it.
    fn own_file(&self, name: &str) -> Option<Vec<u8>> {
        let hash = *self.old.as_ref()?.files().get(name)?;
        fs::read(self.folder.join(name)).ok().filter(|bytes| sha256(bytes) == hash)
    }

    pub fn earlier_killers(&self) -> Vec<Vec<u8>> {
        let killers =
            self.old.iter().flat_map(|old| &old.tests).filter(|test| test.group == KILLER);
        killers.filter_map(|test| self.own_file(&format!("{}.in", test.name))).collect()
    }

    pub fn write(
        mut self,
        problem: &str,
        seed: u64,
        rules: String,
        tests: &[SuiteTest],
        cancel: &Cancel,
    ) -> Result<(), Fault> {
        let entries = tests.iter().map(|test| Entry {
            name: test.name.clone(),
            group: test.group.clone(),
            origin: test.origin.clone(),
            why: test.why.clone(),
            subtasks: test.subtasks.clone(),
            answered_by: test.answer.basis.name().to_owned(),
            sha256: sha256(&test.input),
            answer_sha256: sha256(&test.answer.answer),
        });
        let (version, problem) = (FORMAT_VERSION, problem.to_owned());
        let new = Manifest { version, problem, seed, rules: Some(rules), tests: entries.collect() };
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
        self.move_into_place(new).map_err(trouble)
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
    use hardcase_disk::{Scratch, entries};

    use super::*;
    use crate::tests::test;

    fn written(tests: &[SuiteTest]) -> Scratch {
        let scratch = Scratch::new().unwrap();
        let suite = SuiteDir::open(&scratch.path().join("suite")).unwrap();
        suite.write("p", 0, String::new(), tests, &Cancel::default()).unwrap();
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
