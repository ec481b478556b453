//! What a program or a build may touch. The system holds it to that.

mod own;
mod toolchains;

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hardcase_core::Fault;
use hardcase_disk::RealPath;

use crate::os::Gaps;
use crate::{Host, environment};

const DEVICES: [&str; 3] = ["/dev/zero", "/dev/random", "/dev/urandom"];

/// What the user has asked for. Nothing in a problem has a say in it.
#[derive(Debug, Default)]
pub struct Sandbox {
    is_off: bool,
    allowed: Vec<PathBuf>,
    toolchains: OnceLock<Vec<PathBuf>>,
    has_told: AtomicBool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Access {
    pub(crate) read: Vec<PathBuf>,
    /// Folders of which only the names may be read.
    pub(crate) list: Vec<PathBuf>,
    pub(crate) write: Vec<PathBuf>,
    /// Whether it is a compiler, or may start one.
    pub(crate) builds: bool,
    /// Whether nobody watches its time and memory.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux confines"))]
    pub(crate) needs_limits: bool,
}

impl Sandbox {
    pub fn off() -> Self {
        Self { is_off: true, ..Self::default() }
    }

    pub(crate) fn rights(&self) -> String {
        format!("{} {:?}", self.is_off, self.allowed)
    }

    /// With these paths open to reading and writing.
    pub fn allowing(paths: &[PathBuf]) -> Result<Self, Fault> {
        let real = |path: &PathBuf| {
            let missing = |error| {
                Fault::new(format!(
                    "cannot allow {}: {error}; name a file or folder that exists",
                    path.display()
                ))
            };
            path.real().map_err(missing)
        };
        Ok(Self { allowed: paths.iter().map(real).collect::<Result<_, _>>()?, ..Self::default() })
    }
}

impl Access {
    /// Opens `path`, but for those of `hidden` that lie in it.
    fn open(&mut self, path: PathBuf, hidden: &[PathBuf]) {
        if !hidden.iter().any(|inner| inner.starts_with(&path)) {
            return self.read.push(path);
        }
        if !hidden.contains(&path) {
            let inside = path
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .filter(|entry| !entry.path().is_symlink());
            inside.for_each(|entry| self.open(entry.path(), hidden));
        }
        self.list.push(path);
    }
}

impl Host {
    /// `None` if the user has turned the sandbox off.
    pub fn gaps(&self) -> Option<Gaps> {
        (!self.sandbox.is_off).then(|| self.os().gaps())
    }

    /// What is not enforced here, the first time that this is asked.
    pub fn tell_gaps(&self) -> Option<String> {
        let gaps = (!self.sandbox.has_told.swap(true, Relaxed)).then(|| self.gaps())??;
        let missing = gaps.missing.join("; ");
        (!missing.is_empty())
            .then(|| format!("this system cannot confine a program fully: {missing}"))
    }

    pub(crate) fn confines(&self) -> bool {
        self.gaps().is_some_and(|gaps| !gaps.is_serious)
    }

    /// The places of tests and answers, which no wider rule may open.
    fn hidden(&self) -> Vec<PathBuf> {
        let here = std::env::current_dir().ok().filter(|here| !toolchains::is_the_systems(here));
        let all = [here, self.problem.clone(), self.cache.root().ok(), Some(std::env::temp_dir())];
        all.into_iter().flatten().flat_map(|path| path.real()).collect()
    }

    /// `own`, with all that any program gets.
    pub(crate) fn whole_access(&self, own: &Access) -> Access {
        let (mut access, hidden) = (own.clone(), self.hidden());
        let toolchains = self.sandbox.toolchains.get_or_init(toolchains::all);
        toolchains.iter().for_each(|path| access.open(path.clone(), &hidden));
        access.read.extend(DEVICES.map(PathBuf::from));
        access.write.push("/dev/null".into());
        access.write.extend_from_slice(&self.sandbox.allowed);
        access
    }

    /// The folder of the cache that `path` lies in, if any.
    fn cache_entry(&self, path: &Path) -> Option<PathBuf> {
        let root = self.cache.root().ok()?;
        let name = path.strip_prefix(&root).ok()?.components().next()?;
        matches!(name, std::path::Component::Normal(_)).then(|| root.join(name))
    }

    /// `command` must have all its words and variables. It writes only to `folder`.
    pub(crate) fn confine(
        &self,
        command: &mut Command,
        own: &Access,
        folder: &Path,
    ) -> io::Result<()> {
        if self.sandbox.is_off {
            return Ok(());
        }
        let mut access = self.whole_access(own);
        access.write.push(folder.to_owned());
        let values =
            command.get_envs().filter_map(|(_, value)| value).flat_map(std::env::split_paths);
        let words = command.get_args().flat_map(std::env::split_paths);
        let cached = values
            .chain(words)
            .filter(|path| path.is_absolute())
            .filter_map(|path| self.cache_entry(&path));
        access.read.extend(Vec::from_iter(cached));
        self.os().confine(command, &access)
    }

    /// The same for a compiler or a build script.
    pub(crate) fn confine_build(
        &self,
        command: &mut Command,
        own: &Access,
        folder: &Path,
    ) -> Result<(), Fault> {
        if self.sandbox.is_off {
            return Ok(());
        }
        if command.get_envs().all(|(name, _)| name != "TMPDIR") {
            command.env("TMPDIR", folder);
        }
        environment::set_for_a_build(command);
        let mut access = Access { builds: true, needs_limits: true, ..own.clone() };
        access.list.extend(std::env::current_dir());
        self.open_tool(&mut access, command.get_program().as_ref());
        let failed = |error| {
            Fault::new(format!("cannot confine the build: {error}; --no-sandbox does without"))
        };
        self.confine(command, &access, folder).map_err(failed)
    }

    fn open_tool(&self, access: &mut Access, tool: &Path) {
        let hidden = self.hidden();
        toolchains::of_tool(tool).into_iter().for_each(|path| access.open(path, &hidden));
    }
}

/// What runtimes and shells say of a refusal.
const SIGNS: [&str; 6] = [
    "Permission denied",
    "permission denied",
    "PermissionDenied",
    "Operation not permitted",
    "AccessDeniedException",
    "EACCES",
];

/// An explanation, if `words` tell of a refusal.
pub(crate) fn refusal_in(words: &str) -> Option<String> {
    let line = words.lines().rfind(|line| SIGNS.iter().any(|sign| line.contains(sign)))?;
    let pieces =
        line.split(['\'', '"', '`', '‘', '’', '(', ')']).flat_map(|piece| piece.split(": "));
    let paths = pieces.filter_map(|piece| {
        Some(piece[piece.find('/')?..].trim()).filter(|path| !path.contains(':'))
    });
    // A shell starts its line with the script's own name.
    let is_a_script = |path: &&str| {
        line.strip_prefix(*path).is_some_and(|rest| {
            rest.trim_start_matches(": ").trim_start_matches("line ").starts_with(char::is_numeric)
        })
    };
    let paths = paths.filter(|path| !is_a_script(path));
    Some(match paths.last() {
        Some(path) => refusal_of(path.as_ref()),
        None => format!(
            "the sandbox allows no network, no signal to another process, and no file but a program's own ({}); \
             `--allow PATH` opens a path, and `--no-sandbox` everything",
            line.trim()
        ),
    })
}

pub(crate) fn refusal_of(path: &Path) -> String {
    let there = path.ancestors().find(|above| above.exists()).unwrap_or(path);
    format!(
        "the sandbox refuses {}; `--allow {}` opens it, and `--no-sandbox` everything",
        path.display(),
        there.display()
    )
}

#[test]
fn a_refusal_names_its_path_in_any_runtimes_words() {
    for words in [
        "PermissionError: [Errno 13] Permission denied: '/a b/c.txt'",
        "java.io.FileNotFoundException: /a b/c.txt (Permission denied)",
        "a.cpp:1:10: fatal error: /a b/c.txt: Permission denied",
        "Error: EACCES: permission denied, open '/a b/c.txt'",
        "/x/build: line 2: /a b/c.txt: Permission denied",
    ] {
        assert!(
            refusal_in(words).unwrap().starts_with("the sandbox refuses /a b/c.txt;"),
            "{words}"
        );
    }
    assert!(
        refusal_in("/x/cc: 3: cannot create a.h: Permission denied").unwrap().contains("allows no")
    );
    assert_eq!(refusal_in("FileNotFoundError: '/a'"), None);
}
