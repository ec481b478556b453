//! Python 3 and Python 2, which share an ending.

use std::ffi::OsStr;
use std::sync::OnceLock;

use hardcase_core::Fault;

use super::source::{Source, Start};
use super::tool::Tool;
use super::{ForkServer, stash};

const DIALECT: &str = include_str!("dialect.py");
const CHECK: &str = "import sys; sys.tracebacklimit = 0; \
    compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";

pub(super) fn build(source: &Source) -> Result<Start, Fault> {
    let script = source.path.as_os_str();
    let has_ending =
        |ending| source.path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
    let start = |python: &Tool| {
        python.ask(&["-ESc".as_ref(), CHECK.as_ref(), script])?;
        Ok(Start::plain([python.path.as_os_str(), script]))
    };
    let as_python_2 =
        || python_2().and_then(start).map(|start| Start { is_python_2: true, ..start });
    if has_ending("py2") || !has_ending("py3") && asks_for(&source.text, 2) {
        return as_python_2();
    }
    let python = python_3()?;
    match start(python) {
        Ok(start) => {
            let fork_server = cfg!(target_os = "linux").then_some(ForkServer::Python);
            Ok(Start { fork_server, ..start })
        }
        Err(error) if has_ending("py3") || asks_for(&source.text, 3) => Err(error),
        Err(error) => {
            let dialect = stash("dialect.py", DIALECT.as_bytes())?;
            let signs = python.ask(&["-I".as_ref(), dialect.as_os_str(), script]);
            match (signs.ok().and_then(|signs| signs.trim().parse::<i32>().ok()), python_2()) {
                (Some(1..), Err(missing)) => Err(Fault::new(format!("{missing}\n{error}"))),
                (Some(0..), Ok(_)) => as_python_2().map_err(|_| error),
                _ => Err(error),
            }
        }
    }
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
    Ok(Tool { path: shim.ask(&["-c", &code].map(OsStr::new))?.trim_end().into() })
}

fn python_3() -> Result<&'static Tool, Fault> {
    static FOUND: OnceLock<Result<Tool, Fault>> = OnceLock::new();
    let find = || behind(&Tool::find("PYTHON", &["python3", "python"])?, "True");
    FOUND.get_or_init(find).as_ref().map_err(Clone::clone)
}

fn python_2() -> Result<&'static Tool, Fault> {
    static FOUND: OnceLock<Option<Tool>> = OnceLock::new();
    let find = || {
        let mut shims = Tool::all("PYTHON2", &["python2", "python2.7", "pypy2", "pypy"]);
        shims.find_map(|shim| behind(&shim, "sys.version_info[0] == 2").ok())
    };
    FOUND.get_or_init(find).as_ref().ok_or_else(|| {
        Fault::new("this is Python 2, and no interpreter for it works here; PYTHON2 can name one")
    })
}
