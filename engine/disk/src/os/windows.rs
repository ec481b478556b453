//! Windows has no modes, keeps links for administrators, and cannot lock a folder.

use std::fs::{File, Metadata};
use std::io;
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
use std::os::windows::io::AsHandle;
use std::path::Path;
use std::time::{Duration, SystemTime};

use tempfile::Builder;

use crate::{RealPath, folder_of, sha256};

const WRITE_ATTRIBUTES: u32 = 0x100;
const OPENS_FOLDERS: u32 = 0x0200_0000;
const DELETE_ON_CLOSE: u32 = 0x0400_0000;
/// What opening a file gives while another has it, and while it is being deleted.
const SHARING_VIOLATION: i32 = 32;
const ACCESS_DENIED: i32 = 5;
const TICKS_A_SECOND: u64 = 10_000_000;

pub fn set_mode(_: &Path, _mode: u32) -> io::Result<()> {
    Ok(())
}

pub(crate) fn as_usual(_: &mut Builder) {}

/// A copy stands in for it.
pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    std::fs::copy(folder_of(link.as_ref()).join(target), link).map(drop)
}

pub fn is_executable(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    path.is_file()
        && ["exe", "com", "bat", "cmd"].iter().any(|own| ending.eq_ignore_ascii_case(own))
}

pub fn changed(file: &Metadata) -> (i64, i64) {
    let ticks = file.last_write_time().max(file.creation_time());
    ((ticks / TICKS_A_SECOND) as i64, (ticks % TICKS_A_SECOND) as i64)
}

pub(crate) fn identity(file: &Metadata) -> (u64, u64) {
    (file.creation_time(), file.last_write_time())
}

pub fn touch(path: &Path) -> io::Result<()> {
    let file =
        File::options().access_mode(WRITE_ATTRIBUTES).custom_flags(OPENS_FOLDERS).open(path)?;
    file.set_modified(SystemTime::now())
}

pub(crate) fn stdin_as_a_file() -> io::Result<File> {
    io::stdin().as_handle().try_clone_to_owned().map(File::from)
}

/// The lock is a file that is named after the path, that only one can open, and that goes with its holder.
fn open_lock(path: &Path) -> io::Result<File> {
    let name = sha256(path.real()?.as_os_str().as_encoded_bytes());
    let mut options = File::options();
    options.write(true).create(true).share_mode(0).custom_flags(DELETE_ON_CLOSE);
    options.open(std::env::temp_dir().join(format!(".hardcase-lock-{}", &name[..32])))
}

fn is_held(error: &io::Error) -> bool {
    matches!(error.raw_os_error(), Some(SHARING_VIOLATION | ACCESS_DENIED))
}

pub fn try_lock(path: &Path) -> io::Result<Option<File>> {
    open_lock(path).map(Some).or_else(|error| if is_held(&error) { Ok(None) } else { Err(error) })
}

/// A refusal that lasts for seconds is a real one.
pub fn lock(path: &Path) -> io::Result<File> {
    for _ in 0..1_000 {
        match open_lock(path) {
            Err(error) if is_held(&error) => std::thread::sleep(Duration::from_millis(10)),
            result => return result,
        }
    }
    open_lock(path)
}
