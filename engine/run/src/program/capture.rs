//! A file that a program's output goes to.

use crate::os;
use std::fs::File;
use std::io::{self, Seek};

pub(super) struct Capture {
    file: File,
    /// Where the last run ended, if runs cannot seek. The file is then written over, and never cut.
    position: Option<u64>,
}

impl Capture {
    pub(super) fn new(file: File) -> Self {
        Self { file, position: None }
    }

    pub(super) fn go_by_position(&mut self) {
        self.position = Some(0);
    }

    pub(super) fn note_end(&mut self) -> io::Result<()> {
        self.position = self.position.map(|_| self.file.stream_position()).transpose()?;
        Ok(())
    }

    pub(super) fn length(&self) -> io::Result<u64> {
        self.position.map_or_else(|| Ok(self.file.metadata()?.len()), Ok)
    }

    /// The last `most` bytes.
    pub(super) fn tail(&self, most: u64) -> io::Result<Vec<u8>> {
        let length = self.length()?;
        let mut bytes = vec![0; length.min(most) as usize];
        os::read_at(&self.file, &mut bytes, length.saturating_sub(most))?;
        Ok(os::as_on_a_judge(bytes))
    }

    pub(super) fn clear(&mut self) -> io::Result<()> {
        match self.position {
            Some(0) => return Ok(()),
            None if self.length()? > 0 => self.file.set_len(0)?,
            _ => {}
        }
        self.file.rewind()
    }
}
