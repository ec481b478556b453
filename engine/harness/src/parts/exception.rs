//! Tells a runtime's exit code 1, for an exception that nothing caught, from a program's own.

use hardcase_core::Fault;

use crate::build::Language;
use crate::run::{Program, Request, Run};

const WATCHER: &str = include_str!("watch_exceptions.py");

/// Exceptions that no input is to blame for.
const OWN_FAULTS: &str = "ImportError ModuleNotFoundError NameError SyntaxError IndentationError \
    FileNotFoundError PermissionError IOError OSError RecursionError NotImplementedError \
    NoClassDefFoundError ClassNotFoundException FileNotFoundException NoSuchFileException \
    StackOverflowError ReferenceError MODULE_NOT_FOUND ERR_MODULE_NOT_FOUND ENOENT";

/// As its runtime names it, with its message.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Exception(String);

impl Exception {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.0.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
    }

    /// A failed assertion is a verdict, however loudly it is given.
    pub(super) fn is_assertion(&self) -> bool {
        self.names().any(|name| name == "AssertionError")
    }

    pub(super) fn is_own_fault(&self) -> bool {
        let is_listed = |name| OWN_FAULTS.split_whitespace().any(|fault| fault == name);
        !self.is_assertion()
            && (self.names().any(is_listed) || self.0.starts_with("AttributeError: module "))
    }
}

/// `run` is what `program` made of `request`.
pub(super) fn uncaught_exception(
    program: &Program,
    request: Request,
    run: &Run,
) -> Result<Option<Exception>, Fault> {
    let mut lines = run.stderr.lines();
    let words = match program.executable().language.filter(|_| run.exit == Ok(1)) {
        // A trace that the program printed itself looks just the same, so Python must be asked.
        Some(Language::Python) if run.stderr.contains("Traceback (most recent call last)") => {
            let Some(watched) = program.executable().with_hook(WATCHER) else {
                return Ok(lines.next_back().map(|last| Exception(last.to_owned())));
            };
            let request = Request { collect: "uncaught", ..request };
            let words = Program::new(watched.plain(), program.limits()).run(request)?.collected;
            (!words.is_empty()).then(|| String::from_utf8_lossy(&words).into_owned())
        }
        Some(Language::Java) => {
            lines.find(|line| line.starts_with("Exception in thread \"main\"")).map(str::to_owned)
        }
        Some(Language::JavaScript)
            if lines.next_back().is_some_and(|last| last.starts_with("Node.js v")) =>
        {
            let is_heading = |line: &&str| line.contains("Error") || line.contains("code: ");
            Some(lines.filter(is_heading).collect())
        }
        _ => None,
    };
    Ok(words.map(Exception))
}
