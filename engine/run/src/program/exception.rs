//! Exceptions that nothing caught. A runtime exits with 1 for one in the main thread, as a program
//! may by itself, and for one in another thread it goes on as if nothing had happened.

use hardcase_core::{Fault, Uncaught};

use super::{Program, Request, Run};

const WATCHER: &str = include_str!("watch_exceptions.py");

/// Exceptions that no input is to blame for.
const OWN_FAULTS: &str = "ImportError ModuleNotFoundError NameError SyntaxError IndentationError \
    FileNotFoundError PermissionError IOError OSError RecursionError NotImplementedError \
    NoClassDefFoundError ClassNotFoundException FileNotFoundException NoSuchFileException \
    StackOverflowError ReferenceError MODULE_NOT_FOUND ERR_MODULE_NOT_FOUND ENOENT";

/// How Python and the JVM begin to report one in a thread.
const DEAD_THREAD: [&str; 3] = [
    "Exception in thread ",
    "Exception ignored in thread started by",
    "Unhandled exception in thread started by",
];

/// The exception that `stderr` reports for a thread, of a program that exited with `code`.
pub(super) fn dead_thread(stderr: &str, code: i32) -> Option<String> {
    let mut lines = stderr.lines();
    let is_panic = |line: &str| {
        line.starts_with("thread '")
            && line.contains(" panicked at ")
            && !line.starts_with("thread 'main'")
    };
    let heading = lines
        .find(|line| DEAD_THREAD.iter().any(|start| line.contains(start)) || is_panic(line))?;
    // Rust's panic is also its assertion, and whoever joins the thread may turn that into a verdict.
    if is_panic(heading) {
        return matches!(code, 0 | 42)
            .then(|| format!("{heading} {}", lines.next().unwrap_or_default()));
    }
    if let Some((_, named)) = heading.split_once("Exception in thread \"") {
        let (thread, exception) = named.split_once("\" ")?;
        // People call a worker "main" too, and then the exit code tells.
        return (thread != "main" || code != 1).then(|| exception.to_owned());
    }
    let is_frame = |line: &&str| line.starts_with([' ', '\t']) || line.starts_with("Traceback ");
    Some(lines.find(|line| !is_frame(line)).unwrap_or(heading).to_owned())
}

/// As its runtime names it, with its message.
#[derive(Debug, PartialEq, Eq)]
pub struct Exception(String);

impl Exception {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.0.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
    }

    /// A failed assertion is a verdict, however loudly it is given.
    pub fn is_assertion(&self) -> bool {
        self.names().any(|name| name == "AssertionError")
    }

    pub fn is_own_fault(&self) -> bool {
        let is_listed = |name| OWN_FAULTS.split_whitespace().any(|fault| fault == name);
        !self.is_assertion()
            && (self.names().any(is_listed) || self.0.starts_with("AttributeError: module "))
    }
}

impl Program {
    /// `run` is what this program made of `request`.
    pub fn uncaught_exception(
        &self,
        request: Request,
        run: &Run,
    ) -> Result<Option<Exception>, Fault> {
        if let Some(words) = &run.dead_thread {
            return Ok(Some(Exception(words.clone())));
        }
        let mut lines = run.stderr.lines();
        let language = self.executable.language.filter(|_| run.exit == Ok(1));
        let words = match language.and_then(|language| language.uncaught) {
            // A trace that the program printed itself looks just the same, so Python must be asked.
            Some(Uncaught::Traceback(heading)) if run.stderr.contains(heading) => {
                let Some(watched) = self.executable.with_hook(WATCHER) else {
                    return Ok(lines.next_back().map(|last| Exception(last.to_owned())));
                };
                let request = Request { collect: "uncaught", ..request };
                let words = Self::new(watched.plain(), self.limits).run(request)?.collected;
                (!words.is_empty()).then(|| String::from_utf8_lossy(&words).into_owned())
            }
            Some(Uncaught::Line(start)) => {
                lines.find(|line| line.starts_with(start)).map(str::to_owned)
            }
            Some(Uncaught::Footer(start))
                if lines.next_back().is_some_and(|last| last.starts_with(start)) =>
            {
                let is_heading = |line: &&str| line.contains("Error") || line.contains("code: ");
                Some(lines.filter(is_heading).collect())
            }
            _ => None,
        };
        Ok(words.map(Exception))
    }
}
