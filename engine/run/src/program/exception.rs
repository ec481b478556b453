//! Tells a runtime's exit code 1, for an exception that nothing caught, from a program's own.

use hardcase_core::{Fault, Uncaught};

use super::{Program, Request, Run};

const WATCHER: &str = include_str!("watch_exceptions.py");

/// Exceptions that no input is to blame for.
const OWN_FAULTS: &str = "ImportError ModuleNotFoundError NameError SyntaxError IndentationError \
    FileNotFoundError PermissionError IOError OSError RecursionError NotImplementedError \
    NoClassDefFoundError ClassNotFoundException FileNotFoundException NoSuchFileException \
    StackOverflowError ReferenceError MODULE_NOT_FOUND ERR_MODULE_NOT_FOUND ENOENT";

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
