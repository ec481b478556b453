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
            let answer = files.iter().find(|file| file.path.strip_suffix(".ans") == Some(stem));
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
