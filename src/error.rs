//! Why a command could not do its job.

use hardcase_core::{Fault, Flaw};

#[derive(Debug)]
pub enum Error {
    Fault(Fault),
    /// A mistake at a place in a user's file.
    InFile(Box<Located>),
}

#[derive(Debug)]
pub struct Located {
    pub file: String,
    pub text: Vec<u8>,
    pub flaw: Flaw,
    pub hint: Option<String>,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self::Fault(Fault::new(message))
    }

    pub fn into_fault(self) -> Fault {
        match self {
            Self::Fault(fault) => fault,
            Self::InFile(at) => Fault::new(format!("{}: {}", at.file, at.flaw)),
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

pub type Result<T> = std::result::Result<T, Error>;
