//! What a build says of its suite: what each test is, and how to make it again.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use hardcase_core::Fault;
use serde::{Deserialize, Serialize};

pub(crate) const FORMAT_VERSION: u32 = 1;
pub(crate) const MANIFEST: &str = "manifest.json";
pub const RELEASE: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Manifest {
    pub(crate) version: u32,
    pub problem: String,
    pub seed: u64,
    /// A hash of the spec, validators and generator that it was built under.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build: Option<Making>,
    pub tests: Vec<ManifestEntry>,
}

/// All that decided the suite, beside its seed.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Making {
    pub release: String,
    /// The problem's [digest](crate::Blueprint::digest).
    pub sources: String,
    pub most_tests: usize,
    pub mutants: Option<usize>,
    /// The digest of each further program.
    pub against: Vec<String>,
    /// Whether every program did as it should, so that no search is left to do.
    pub settled: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ManifestEntry {
    pub name: String,
    pub group: String,
    pub origin: String,
    pub why: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subtasks: Vec<String>,
    /// Which of a build's draws it is. What a search has found has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recipe: Option<String>,
    pub answered_by: String,
    pub sha256: String,
    pub answer_sha256: String,
}

impl ManifestEntry {
    /// The name and the hash of its input, and of its answer.
    pub fn files(&self) -> [(String, &str); 2] {
        [
            (format!("{}.in", self.name), &self.sha256),
            (format!("{}.ans", self.name), &self.answer_sha256),
        ]
    }
}

impl Manifest {
    /// So far with no tests.
    pub fn new(problem: &str, seed: u64, rules: String, build: Making) -> Self {
        let (problem, rules, build) = (problem.to_owned(), Some(rules), Some(build));
        Self { version: FORMAT_VERSION, problem, seed, rules, build, tests: Vec::new() }
    }

    /// Of tests that no build makes.
    pub fn of_tests(title: &str, seed: u64) -> Self {
        Self { version: FORMAT_VERSION, problem: title.to_owned(), seed, ..Self::default() }
    }

    /// A name that would lead out of the folder is nobody's.
    pub(crate) fn own_tests(&self) -> impl Iterator<Item = &ManifestEntry> {
        self.tests.iter().filter(|test| !test.name.contains(['/', '\\']))
    }

    /// Each file's hash, by name.
    pub(crate) fn files(&self) -> BTreeMap<String, &str> {
        self.own_tests().flat_map(ManifestEntry::files).collect()
    }

    /// That of the suite in `folder`, if it has one.
    pub fn load(folder: &Path) -> Result<Option<Self>, Fault> {
        let path = folder.join(MANIFEST);
        let refuse = |why: String| {
            Fault::new(format!("{} {why}; move it away, or choose another folder", path.display()))
        };
        let bytes = match fs::read(&path) {
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                return Ok(None);
            }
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
