//! Reading the files that users name.

use std::fs::File;
use std::io::Read;

use std::path::Path;

use hardcase_core::{Fault, Flaw, Place, decode, with_plain_spaces};

/// Larger than any judge takes, and a bound on what `/dev/zero` can cost.
const LARGEST_FILE: u64 = 512 << 20;

pub struct Loaded {
    /// What messages call it.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Loaded {
    /// The file as it is. `-` is standard input.
    pub fn raw(path: &Path) -> Result<Self, Fault> {
        let from_stdin = path == Path::new("-");
        let name = if from_stdin { "<stdin>".to_owned() } else { path.display().to_string() };
        let bytes = if from_stdin { read_stdin() } else { File::open(path).and_then(read_bounded) };
        let bytes = bytes.map_err(|error| Fault::new(format!("cannot read {name}: {error}")))?;
        Ok(Self { name, bytes })
    }

    /// The file as UTF-8, however it was saved.
    pub fn text(path: &Path) -> Result<Self, Fault> {
        Self::raw(path).map(|file| Self { bytes: decode(file.bytes), ..file })
    }

    /// A test, a spec or settings, which may have been copied from a web page. Never a program's
    /// output, since a judge takes no other space for a plain one.
    pub fn pasted(path: &Path) -> Result<Self, Fault> {
        Self::text(path).map(|file| Self { bytes: with_plain_spaces(file.bytes), ..file })
    }

    /// A mistake in this file.
    pub fn fault(self, flaw: Flaw, hint: Option<String>) -> Fault {
        let message = format!("{}: {flaw}", self.name);
        let place = Place { file: self.name, text: self.bytes, flaw, hint };
        Fault { place: Some(Box::new(place)), ..Fault::new(message) }
    }
}

/// As a file, so that a redirected input's length is known ahead.
fn read_stdin() -> std::io::Result<Vec<u8>> {
    read_bounded(crate::os::stdin_as_a_file()?)
}

fn read_bounded(file: File) -> std::io::Result<Vec<u8>> {
    // A console has no length.
    let expected = file.metadata().map_or(0, |file| file.len());
    let mut bytes = Vec::new();
    if expected <= LARGEST_FILE {
        bytes.reserve_exact(expected as usize + 1);
        file.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    }
    if expected.max(bytes.len() as u64) > LARGEST_FILE {
        let message = format!("it is larger than the limit of {} MiB", LARGEST_FILE >> 20);
        return Err(std::io::Error::other(message));
    }
    Ok(bytes)
}
