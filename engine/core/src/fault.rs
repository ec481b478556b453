//! Why a job could not be done.

use std::fmt;

use crate::text::Flaw;

/// A file is unusable, or a part that should be trustworthy has failed. Nothing can then be said
/// about the program under test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub message: String,
    /// The input that it failed on.
    pub input: Option<Vec<u8>>,
    pub place: Option<Box<Place>>,
}

/// A mistake in a user's file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: String,
    pub text: Vec<u8>,
    pub flaw: Flaw,
    pub hint: Option<String>,
}

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), input: None, place: None }
    }

    #[must_use]
    pub fn on(self, input: &[u8]) -> Self {
        Self { input: Some(input.to_vec()), ..self }
    }

    /// With `context` before its message.
    #[must_use]
    pub fn after(self, context: impl fmt::Display) -> Self {
        Self { message: format!("{context}{}", self.message), ..self }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}
