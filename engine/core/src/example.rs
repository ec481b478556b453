//! Inputs that are stored with a problem.

use std::borrow::Cow;

use crate::problem::File;
use crate::trial::{Basis, Reference};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExampleKind {
    Sample,
    /// The setter's own test.
    Own,
    Regression,
}

impl ExampleKind {
    pub const ALL: [Self; 3] = [Self::Sample, Self::Own, Self::Regression];

    /// In a problem folder.
    pub fn folder(self) -> &'static str {
        ["samples", "tests", "regressions"][self as usize]
    }
}

/// A stored input with an answer beside it, perhaps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Example {
    pub kind: ExampleKind,
    /// What reports call it, such as `samples/1.in`.
    pub path: String,
    pub input: Cow<'static, [u8]>,
    pub answer: Option<Cow<'static, [u8]>>,
}

impl Example {
    /// Those among the files of a Rust problem, by kind and then by number.
    pub fn among(files: &[File]) -> Vec<Self> {
        let examples = files.iter().filter_map(|File { path, contents }| {
            let (stem, (folder, _)) = (path.strip_suffix(".in")?, path.split_once('/')?);
            let kind = ExampleKind::ALL.into_iter().find(|kind| kind.folder() == folder)?;
            let beside = |end| files.iter().find(|file| file.path.strip_prefix(stem) == Some(end));
            let answer = beside(".ans").or_else(|| beside(".out"));
            let answer = answer.map(|file| file.contents.clone());
            Some(Self { kind, path: path.clone(), input: contents.clone(), answer })
        });
        let mut examples: Vec<_> = examples.collect();
        examples.sort_by(|a, b| a.kind.cmp(&b.kind).then(numeric_sort::cmp(&a.path, &b.path)));
        examples
    }

    /// The stored answer, if there is one.
    pub fn reference(&self) -> Option<Reference> {
        let answer = self.answer.as_deref()?.to_vec();
        Some(Reference { answer, basis: Basis::Stored })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_ends_in_ans_or_else_in_out() {
        let files = ["1.in", "1.out", "1.ans", "2.in", "2.out", "3.in"]
            .map(|name| File { path: format!("samples/{name}"), contents: name.as_bytes().into() });
        let answers = Vec::from_iter(Example::among(&files).into_iter().map(|own| own.answer));
        assert_eq!(answers, [Some(b"1.ans".into()), Some(b"2.out".into()), None]);
    }
}
