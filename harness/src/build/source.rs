//! A source file: which tool builds it, and what its build depends on.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use hardcase_core::Fault;

use super::cache::Key;
use super::tool::Tool;
use super::{BuildOptions, ForkServer, Language, java, native};

/// A command line, and the kind of fork server that it can have.
pub(super) type Start = (Vec<OsString>, Option<ForkServer>);

pub(super) struct Source {
    pub(super) name: String,
    pub(super) path: PathBuf,
    pub(super) language: Language,
    pub(super) text: Vec<u8>,
}

impl Source {
    pub(super) fn build(&self, options: &BuildOptions) -> Result<Start, Fault> {
        let linked = |(program, has_server): (PathBuf, bool)| {
            (vec![program.into()], has_server.then_some(ForkServer::Linked))
        };
        let script = self.path.as_os_str();
        match self.language {
            Language::C | Language::Cpp => native::compile_c(self, options).map(linked),
            Language::Rust => native::compile_rust(self, options).map(linked),
            Language::Java => {
                let (classes, main) = java::compile(self, options)?;
                let java = Tool::find("JAVA", &["java"])?.path;
                Ok((vec![java.into(), "-cp".into(), classes.into(), main.into()], None))
            }
            Language::Python => {
                const CHECK: &str = "import sys; sys.tracebacklimit = 0; \
                    compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";
                let python = python()?;
                python.ask(&["-I".as_ref(), "-c".as_ref(), CHECK.as_ref(), script])?;
                let server = cfg!(target_os = "linux").then_some(ForkServer::Python);
                Ok((vec![python.path.clone().into(), script.into()], server))
            }
            Language::JavaScript => {
                let node = Tool::find("NODE", &["node", "nodejs"])?;
                node.ask(&["--check".as_ref(), script])?;
                Ok((vec![node.path.into(), script.into()], None))
            }
        }
    }

    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new("/"))
    }

    /// Covers the text, the flags, and the files beside it that it names, however deeply.
    pub(super) fn key(&self, options: &BuildOptions) -> Key {
        let mut key = Key::default();
        key.add(env!("CARGO_PKG_VERSION")).add(crate::run::FORK_SERVER_C);
        // The file's name is in its messages, so two copies are built apart.
        key.add(format!("{:?} {options:?} {:?}", self.language, self.path.file_name()));
        let searched: Vec<_> =
            options.flags.iter().map(|flag| PathBuf::from(flag.trim_start_matches("-I"))).collect();
        let (mut seen, mut waiting) =
            (HashSet::new(), vec![(self.folder().to_owned(), self.text.clone())]);
        while let Some((folder, text)) = waiting.pop() {
            key.add(&text);
            for name in String::from_utf8_lossy(&text).lines().flat_map(named_files) {
                let paths = searched
                    .iter()
                    .chain([&folder])
                    .filter_map(|it| it.join(&name).canonicalize().ok());
                for path in paths.filter(|path| path.is_file() && seen.insert(path.clone())) {
                    waiting
                        .extend(path.parent().map(Path::to_owned).zip(std::fs::read(&path).ok()));
                }
            }
        }
        key
    }
}

/// The files that a line of C, C++ or Rust may pull in.
pub(crate) fn named_files(line: &str) -> Vec<String> {
    let line = line.trim();
    let module =
        line.strip_suffix(';').and_then(|line| line.rsplit_once("mod ")).map(|(_, name)| name);
    let included = line
        .split(['"', '<', '>'])
        .nth(1)
        .filter(|_| line.contains("include") || line.contains("#[path"));
    let module_files =
        module.into_iter().flat_map(|name| [format!("{name}.rs"), format!("{name}/mod.rs")]);
    module_files.chain(included.map(str::to_owned)).collect()
}

/// The real interpreter: a version manager's shim would cost 100 ms at every start.
fn python() -> Result<&'static Tool, Fault> {
    static PYTHON: OnceLock<Result<Tool, Fault>> = OnceLock::new();
    let found = PYTHON.get_or_init(|| {
        let shim = Tool::find("PYTHON", &["python3", "python"])?;
        let real = shim.ask(&["-c".as_ref(), "import sys; print(sys.executable)".as_ref()])?;
        Ok(Tool { path: real.trim_end().into() })
    });
    found.as_ref().map_err(Clone::clone)
}
