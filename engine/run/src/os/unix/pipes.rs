//! The standard streams of a server whose runs hold dialogues.
//!
//! Its input is a named pipe, since that can be closed at the end of one run and opened for the
//! next. Its output never closes: a run has said all when its server reports its end.

use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::process::Command;

use hardcase_disk::Scratch;
use rustix::fs::{OFlags, fcntl_setfl};

use super::sys;

const NAME: &str = "input";

pub(crate) struct Pipes {
    folder: Scratch,
    /// A second reader of the input, which takes away what a run has left unread.
    drain: File,
    /// `None` once the input has ended.
    pub(super) input: Option<File>,
    pub(super) output: PipeReader,
}

fn open(folder: &Scratch, writes: bool) -> io::Result<File> {
    let mut options = File::options();
    options
        .read(!writes)
        .write(writes)
        .custom_flags(libc::O_NONBLOCK)
        .open(folder.path().join(NAME))
}

/// Of a read or a write that does not wait.
fn count(moved: io::Result<usize>) -> io::Result<usize> {
    moved.or_else(|error| if error.kind() == ErrorKind::WouldBlock { Ok(0) } else { Err(error) })
}

impl Pipes {
    pub(super) fn connect(command: &mut Command) -> io::Result<Self> {
        let folder = Scratch::new()?;
        sys::make_named_pipe(&folder.path().join(NAME))?;
        let (drain, theirs, (output, writer)) =
            (open(&folder, false)?, open(&folder, false)?, io::pipe()?);
        fcntl_setfl(&theirs, OFlags::empty())?;
        fcntl_setfl(&output, OFlags::NONBLOCK)?;
        command.stdin(theirs).stdout(writer);
        Ok(Self { folder, drain, input: None, output })
    }

    /// For a new run.
    pub(crate) fn reopen(&mut self) -> io::Result<()> {
        let buffer = &mut [0; 4096];
        while count(self.drain.read(buffer))? + count(self.output.read(buffer))? > 0 {}
        self.input = Some(open(&self.folder, true)?);
        Ok(())
    }

    /// What it has said since it was last heard, or a part of that.
    pub(crate) fn hear<'a>(&mut self, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
        count(self.output.read(buffer)).map(|length| &buffer[..length])
    }

    /// Gives how many of the bytes there was room for.
    pub(crate) fn send(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.input.as_mut().map_or(Ok(0), |input| count(input.write(bytes)))
    }

    pub(crate) fn is_open(&self) -> bool {
        self.input.is_some()
    }

    pub(crate) fn end_input(&mut self) {
        self.input = None;
    }

    /// Whether it has read all that it was sent.
    pub(crate) fn is_caught_up(&self) -> io::Result<bool> {
        Ok(rustix::io::ioctl_fionread(&self.drain)? == 0)
    }

    /// Whether all that it has said has been heard.
    pub(crate) fn is_silent(&self) -> io::Result<bool> {
        Ok(rustix::io::ioctl_fionread(&self.output)? == 0)
    }
}
