//! Windows: each run is a fresh process, in a job object that holds it to limits and ends its tree.

mod pipes;
mod runner;
mod sys;

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

pub(crate) use pipes::Pipes;
pub(crate) use runner::{Runner, wait_for};
use sys::Job;
pub use sys::catch_interrupts;
pub(crate) use sys::lower_priority;

use super::{Crash, Os, System};
use crate::Host;

pub(crate) const SEPARATOR: &str = ";";
/// A program then needs no DLL of its compiler's, reads `%lld`, and with testlib takes a judge's lines.
pub(crate) const C_FLAGS: &[&str] = &["-static", "-D__USE_MINGW_ANSI_STDIO=1", "-DFOR_LINUX"];
pub(crate) const SYSTEM_VARIABLES: &str = "SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERPROFILE \
    APPDATA LOCALAPPDATA PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) INCLUDE LIB TEMP TMP";
pub(crate) const SYSTEM_SETTINGS: &[(&str, &str)] = &[("PYTHONUTF8", "1")];
pub(crate) const SCRATCH_VARIABLES: &[&str] = &["TMPDIR", "TEMP", "TMP"];
pub(crate) const PYTHON_LAUNCHERS: &[&str] = &["py"];

/// Each thread reserves as much, and a 32-bit program has 2 GiB in all.
const STACK: u64 = 1 << 30;
const STACK_IN_32_BITS: u32 = 256 << 20;

const CRASHES: [(u32, Crash, &str); 14] = [
    (0xC000_0005, Crash::BadAccess, "STATUS_ACCESS_VIOLATION"),
    (0xC000_00FD, Crash::Other, "STATUS_STACK_OVERFLOW"),
    (0xC000_0094, Crash::Other, "STATUS_INTEGER_DIVIDE_BY_ZERO"),
    (0xC000_0095, Crash::Other, "STATUS_INTEGER_OVERFLOW"),
    (0xC000_008E, Crash::Other, "STATUS_FLOAT_DIVIDE_BY_ZERO"),
    (0xC000_001D, Crash::Other, "STATUS_ILLEGAL_INSTRUCTION"),
    (0xC000_0096, Crash::Other, "STATUS_PRIVILEGED_INSTRUCTION"),
    (0xC000_0374, Crash::Other, "STATUS_HEAP_CORRUPTION"),
    (0xC000_0017, Crash::Other, "STATUS_NO_MEMORY"),
    (0x8000_0003, Crash::Other, "STATUS_BREAKPOINT"),
    (0xC000_0409, Crash::Abort, "STATUS_STACK_BUFFER_OVERRUN, which abort() gives too"),
    (0xC000_0135, Crash::CannotLoad, "STATUS_DLL_NOT_FOUND"),
    (0xC000_0139, Crash::CannotLoad, "STATUS_ENTRYPOINT_NOT_FOUND"),
    (0xC000_007B, Crash::CannotLoad, "STATUS_INVALID_IMAGE_FORMAT"),
];

struct Windows;

impl Os for Windows {
    /// CPU time advances in steps of 16 ms.
    fn poll(&self) -> Duration {
        Duration::from_millis(50)
    }
}

impl System {
    pub(crate) fn os(self) -> &'static dyn Os {
        &Windows
    }
}

/// Job objects do the work of Unix's helpers.
pub(crate) fn serve(_role: &str, _: System, _words: Vec<OsString>) -> Option<io::Result<()>> {
    None
}

pub(crate) fn launcher(_: &Host, program: &OsStr) -> Command {
    Command::new(program)
}

pub(crate) fn own_command(path: &Path) -> Command {
    Command::new(path)
}

pub(crate) fn address_space_limit() -> Option<u64> {
    None
}

pub(crate) fn stack_ceiling() -> Option<u64> {
    None
}

pub(crate) fn crash_of(status: ExitStatus) -> Option<(Crash, String)> {
    let code = status.code()? as u32;
    let known = CRASHES.iter().find(|&&(own, ..)| own == code);
    // A program's own negative code starts with 0xFFFF.
    let other = (code >> 16 == 0xC000).then(|| (Crash::Other, format!("ended by {code:#X}")));
    known.map(|&(_, crash, name)| (crash, format!("ended by {name} ({code:#X})"))).or(other)
}

pub(crate) fn read_at(mut file: &File, bytes: &mut [u8], place: u64) -> io::Result<()> {
    file.seek(SeekFrom::Start(place)).and_then(|_| file.read_exact(bytes))
}

pub(crate) fn write_at_start(mut file: &File, bytes: &[u8]) -> io::Result<()> {
    file.rewind().and_then(|()| file.write_all(bytes))
}

/// Runtimes here write each `\n` as `\r\n`.
pub(crate) fn as_on_a_judge(printed: Vec<u8>) -> Vec<u8> {
    let is_added = |place: usize| printed[place..].starts_with(b"\r\n");
    (0..printed.len()).filter(|&place| !is_added(place)).map(|place| printed[place]).collect()
}

/// MinGW opens only names in the system's code page, and a short name is in any.
pub(crate) fn for_a_compiler(path: &Path) -> PathBuf {
    let short = (!path.as_os_str().is_ascii()).then(|| sys::short_name(path));
    short.flatten().unwrap_or_else(|| path.to_owned())
}

/// The size of the stack is a field of the executable, whichever linker wrote that.
pub(crate) fn enlarge_stack(program: &Path) -> io::Result<()> {
    let mut file = File::options().read(true).write(true).open(program)?;
    let (mut start, mut magic) = ([0; 4], [0; 2]);
    read_at(&file, &mut start, 0x3C)?;
    let optional_header = u64::from(u32::from_le_bytes(start)) + 24;
    read_at(&file, &mut magic, optional_header)?;
    file.seek(SeekFrom::Start(optional_header + 72))?;
    match u16::from_le_bytes(magic) {
        0x20B => file.write_all(&STACK.to_le_bytes()),
        0x10B => file.write_all(&STACK_IN_32_BITS.to_le_bytes()),
        _ => Err(io::Error::other("it is no Windows program")),
    }
}

/// A job ends with its last handle, even if hardcase is killed, so there is no list to keep.
#[derive(Debug)]
pub struct Janitor;

impl Janitor {
    pub(crate) fn start(_: &Host) -> io::Result<Self> {
        Ok(Self)
    }

    pub fn tell(&self, _server: u32, _folder: Option<&Path>) {}
}

/// A process with all that it starts. The terminal's Ctrl-C does not reach them.
pub struct Group {
    pub leader: Child,
    job: Job,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        Job::start(command, None).map(|(job, leader)| Self { leader, job })
    }

    pub fn interrupt(&self) {
        self.kill();
    }

    pub fn kill(&self) {
        self.job.end();
    }
}
