//! The standard streams of a run that holds a dialogue. Each run gets new ones.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::process::Command;

use super::sys;

/// A write that does not wait moves nothing, unless there is room for all of it.
const LONGEST_WRITE: usize = 1 << 10;

pub(crate) struct Pipes {
    /// `None` once the input has ended.
    input: Option<PipeWriter>,
    output: PipeReader,
    /// They stay open, so that neither pipe breaks when the run ends.
    theirs: (PipeReader, PipeWriter),
}

impl Pipes {
    pub(super) fn new() -> io::Result<Self> {
        let ((stdin, input), (output, stdout)) = (io::pipe()?, io::pipe()?);
        sys::never_wait(&input)?;
        Ok(Self { input: Some(input), output, theirs: (stdin, stdout) })
    }

    pub(super) fn connect(&self, command: &mut Command) -> io::Result<()> {
        command.stdin(self.theirs.0.try_clone()?).stdout(self.theirs.1.try_clone()?);
        Ok(())
    }

    pub(crate) fn reopen(&mut self) -> io::Result<()> {
        Self::new().map(|new| *self = new)
    }

    /// A read may end between `\r` and `\n`, so every `\r` is dropped.
    pub(crate) fn hear<'a>(&mut self, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
        let mut kept = 0;
        while kept == 0 && !self.is_silent()? {
            for place in 0..self.output.read(buffer)? {
                buffer[kept] = buffer[place];
                kept += usize::from(buffer[place] != b'\r');
            }
        }
        Ok(&buffer[..kept])
    }

    pub(crate) fn send(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let part = &bytes[..bytes.len().min(LONGEST_WRITE)];
        self.input.as_mut().map_or(Ok(0), |input| input.write(part))
    }

    pub(crate) fn is_open(&self) -> bool {
        self.input.is_some()
    }

    pub(crate) fn end_input(&mut self) {
        self.input = None;
    }

    /// A look into its pipe would wait for as long as its own read does, so this is taken on trust.
    pub(crate) fn is_caught_up(&self) -> io::Result<bool> {
        Ok(true)
    }

    pub(crate) fn is_silent(&self) -> io::Result<bool> {
        Ok(sys::unread_bytes(&self.output)? == 0)
    }
}
