//! A script as a spec.

use crate::Script;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Translation {
    pub text: String,
    /// Whether the spec and the script accept the same files.
    pub is_exact: bool,
}

pub fn translate(_: &Script) -> Option<Translation> {
    None
}
