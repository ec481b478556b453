//! Python 3 and Python 2, which share an ending.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use hardcase_core::{Fault, Language, lock};

use super::native::server_library;
use super::tool::Tool;
use super::{BuildError, Launch, Unit};
use crate::executable::{ForkServer, Resident};

const DIALECT: &str = include_str!("dialect.py");
const CHECK: &str = "import sys; sys.tracebacklimit = 0; \
    compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";

pub(super) fn build(unit: &Unit) -> Result<Launch, BuildError> {
    let (script, pythons) = (unit.path.as_os_str(), &unit.host.pythons);
    let has_ending =
        |ending| unit.path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
    let start = |python: &Tool| -> Result<_, BuildError> {
        python.ask_runtime(&["-ESc".as_ref(), CHECK.as_ref(), script])?;
        Ok(Launch::plain([python.path.as_os_str(), script]))
    };
    if has_ending("py2") || !has_ending("py3") && asks_for(unit.text, 2) {
        return start(pythons.two().ok_or_else(|| lacks_python_2(""))?);
    }
    let python = &pythons.three(unit)?;
    let signs = || -> Result<Option<i32>, Fault> {
        let dialect = unit.host.stash("dialect.py", DIALECT.as_bytes())?;
        let signs = python.ask_runtime(&["-I".as_ref(), dialect.as_os_str(), script]);
        Ok(signs.ok().and_then(|signs| signs.trim().parse().ok()))
    };
    let is_surely_3 = has_ending("py3") || asks_for(unit.text, 3);
    let text = String::from_utf8_lossy(unit.text);
    let has_old_names = ["raw_input", "xrange"].iter().any(|name| text.contains(name));
    match start(python) {
        Ok(_) if has_old_names && !is_surely_3 && signs()? == Some(2) => {
            start(pythons.two().ok_or_else(|| lacks_python_2(""))?)
        }
        Ok(start) => {
            let fork_server = unit.host.os().has_fork_servers().then_some(ForkServer::Python);
            let library = server_library(unit.host, &python.path);
            let resident = library.map(|library| Resident::Reset { library, kind: "python" });
            Ok(Launch { fork_server, resident, takes_hooks: true, ..start })
        }
        Err(error) if is_surely_3 => Err(error),
        Err(error) => match (signs()?, pythons.two()) {
            (Some(1..), None) => Err(lacks_python_2(&format!("\n{}", error.fault))),
            (Some(0..), Some(python_2)) => start(python_2).map_err(|_| error),
            _ => Err(error),
        },
    }
}

/// Whether the order of its sets depends on `PYTHONHASHSEED`. In PyPy and Python 2 it does not.
pub(super) fn minds_hash_seed(path: &Path, start: &Launch) -> bool {
    let runs = |name: &str| {
        let file = Path::new(&start.words[0]).file_name().unwrap_or_default();
        file.as_encoded_bytes().starts_with(name.as_bytes())
    };
    let is_script = start.words.len() == 1 && head(path).is_some_and(|head| asks_for(&head, 3));
    (start.takes_hooks && !runs("pypy")) || runs("python3") || is_script
}

/// Enough of a file to hold its shebang.
pub(super) fn head(path: &Path) -> Option<Vec<u8>> {
    let mut head = Vec::new();
    path.is_file().then(|| File::open(path)?.take(128).read_to_end(&mut head))?.ok()?;
    Some(head)
}

/// Whether the first line is a shebang that names this version.
pub(super) fn asks_for(text: &[u8], version: u8) -> bool {
    let line = String::from_utf8_lossy(text.split(|&byte| byte == b'\n').next().unwrap_or(text));
    let names = |name| line.contains(&format!("{name}{version}"));
    line.starts_with("#!") && (names("python") || names("pypy"))
}

/// The interpreter itself: a version manager's shim would cost 100 ms at every start.
fn behind(shim: &Tool, check: &str) -> Result<Tool, Fault> {
    let code = format!("import sys; assert {check}; print(sys.executable)");
    Ok(Tool { path: shim.ask_runtime(&["-c", &code].map(OsStr::new))?.trim_end().into() })
}

fn lacks_python_2(more: &str) -> BuildError {
    let words = "this is Python 2, and no interpreter for it works here; PYTHON2 can name one";
    BuildError { fault: Fault::new(format!("{words}{more}")), lacks_a_tool: true }
}

/// Each is looked for once.
#[derive(Debug, Default)]
pub(crate) struct Pythons {
    three: Mutex<BTreeMap<PathBuf, Tool>>,
    two: OnceLock<Option<Tool>>,
}

impl Pythons {
    /// A script that asks for PyPy gets it, where it is installed.
    pub(super) fn three(&self, unit: &Unit) -> Result<Tool, Fault> {
        let first_line = unit.text.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let wants_pypy =
            first_line.starts_with(b"#!") && String::from_utf8_lossy(first_line).contains("pypy3");
        let pypy = wants_pypy.then(|| Tool::find(Language::PYTHON.variable, &["pypy3"]).ok());
        let (shim, mut known) =
            (pypy.flatten().map_or_else(|| unit.tool(), Ok)?, lock(&self.three));
        // Windows has stand-ins by these names, which only point to its store.
        let names = unit.tool_names()?;
        let mut others = Tool::all(Language::PYTHON.variable, &names);
        let find = || {
            let is_three = |other: Tool| behind(&other, "sys.version_info[0] == 3").ok();
            behind(&shim, "True").or_else(|fault| others.find_map(is_three).ok_or(fault))
        };
        let real = known.get(&shim.path).cloned().map_or_else(find, Ok)?;
        Ok(known.entry(shim.path).or_insert(real).clone())
    }

    fn two(&self) -> Option<&Tool> {
        let find = || {
            let mut shims = Tool::all("PYTHON2", &["python2", "python2.7", "pypy2", "pypy"]);
            shims.find_map(|shim| behind(&shim, "sys.version_info[0] == 2").ok())
        };
        self.two.get_or_init(find).as_ref()
    }
}
