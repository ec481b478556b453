use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;

pub const HARDCASE: &str = env!("CARGO_BIN_EXE_hardcase");

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Checks that `words` are on stdout or stderr.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        let said = format!("{}{}", self.stdout, self.stderr);
        assert!(said.contains(words), "`{words}` is not in:\n{said}");
        self
    }

    #[track_caller]
    pub fn never_says(self, words: &str) -> Self {
        let said = format!("{}{}", self.stdout, self.stderr);
        assert!(!said.contains(words), "`{words}` is in:\n{said}");
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// A scratch folder to run commands in.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("a desk ").tempdir().unwrap())
    }

    /// With the problem "add two numbers" in `p`, and a wrong program `times.py`.
    pub fn adding() -> Self {
        let (desk, add) = (Self::new(), "print(sum(map(int, input().split())))\n");
        desk.write("p/input.spec", "a: 1..100, b: 1..100\n")
            .write("p/solution.py", add)
            .write("p/oracle.py", add)
            .write("p/samples/1.in", "1 2\n")
            .write("p/samples/1.ans", "3\n")
            .write("add.py", add)
            .write("times.py", "a, b = map(int, input().split())\nprint(a * b)\n");
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn write_executable(&self, name: &str, contents: &str) -> &Self {
        // Written by another process, since a file that any thread has open cannot be executed.
        self.write("draft", contents);
        assert!(
            self.command("install", &format!("-m 755 draft '{name}'")).status().unwrap().success()
        );
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs hardcase. `line` is split as a shell would.
    pub fn run(&self, line: &str) -> Ran {
        self.feed(line, "")
    }

    pub fn feed(&self, line: &str, stdin: impl AsRef<[u8]>) -> Ran {
        self.run_program(HARDCASE, line, stdin.as_ref())
    }

    /// Runs hardcase at the end of a shell's line, which `before` starts.
    pub fn run_after(&self, before: &str, line: &str) -> Ran {
        let script = format!("{before} '{HARDCASE}' {line}");
        self.run_program("bash", &format!("-c {}", shlex::try_quote(&script).unwrap()), b"")
    }

    pub fn command(&self, program: impl AsRef<OsStr>, line: &str) -> std::process::Command {
        let mut command = std::process::Command::new(program);
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        std::fs::create_dir_all(self.path("tmp")).unwrap();
        command.env("TMPDIR", self.path("tmp"));
        command.env("XDG_CONFIG_HOME", self.path("config")).env_remove("HARDCASE_LANGUAGES");
        command.env("HARDCASE_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command
    }

    pub fn run_program(&self, program: impl AsRef<OsStr>, line: &str, stdin: &[u8]) -> Ran {
        let output =
            Command::from_std(self.command(program, line)).write_stdin(stdin).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

/// An example program, which `cargo test` builds beside the command.
pub fn example(name: &str) -> PathBuf {
    Path::new(HARDCASE).with_file_name("examples").join(name)
}

/// A path in the checkout, quoted for a command line.
pub fn checkout(path: &str) -> String {
    format!("'{}/{path}'", env!("CARGO_MANIFEST_DIR"))
}

/// Whether `tool` is installed. If not, says so past the test runner's capture; in CI, fails.
pub fn has(tool: &str) -> bool {
    let found = std::process::Command::new(tool).arg("--version").output().is_ok();
    if !found {
        assert!(std::env::var_os("CI").is_none(), "{tool} is not installed");
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        let _ = writeln!(std::io::stderr(), "SKIPPED {test}: {tool} is not installed");
    }
    found
}

/// Ends the test unless all the tools are installed.
#[macro_export]
macro_rules! needs {
    ($($tool:expr),+) => {
        if !($($crate::support::has($tool))&&+) {
            return;
        }
    };
}
