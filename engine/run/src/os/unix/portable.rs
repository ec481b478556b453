//! Any Unix, macOS among them: `ps` says what runs, and orphans are known by their process group.

use std::io::{self, Read};
use std::os::unix::net::UnixStream;
use std::process::Command;
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd};

use super::{Process, Unix};
use crate::os::Os;

/// How many of `ru_maxrss`'s units make a KiB.
pub(super) const PEAK_PER_KIB: i64 = if cfg!(target_vendor = "apple") { 1024 } else { 1 };
const COLUMNS: &str = "-A -o pid= -o ppid= -o pgid= -o state= -o time= -o rss=";

pub(super) struct Portable;

impl Os for Portable {
    /// Each look starts a process.
    fn poll(&self) -> Duration {
        Duration::from_millis(100)
    }
}

impl Unix for Portable {
    fn processes(&self) -> io::Result<Vec<Process>> {
        let said = Command::new("ps").args(COLUMNS.split(' ')).env("LC_ALL", "C").output();
        let table = said.map_err(|error| io::Error::other(format!("cannot run ps: {error}")))?;
        let all =
            Vec::from_iter(String::from_utf8_lossy(&table.stdout).lines().filter_map(read_row));
        // A run that cannot be seen would seem to be asleep.
        if all.is_empty() { Err(io::Error::other("ps lists no processes")) } else { Ok(all) }
    }

    /// A stray holds on to the socket that it inherited.
    fn leaves_strays(&self, run: &mut dyn FnMut()) -> io::Result<bool> {
        let (mut ours, theirs) = UnixStream::pair()?;
        fcntl_setfd(&theirs, FdFlags::empty())?;
        ours.set_nonblocking(true)?;
        run();
        drop(theirs);
        Ok(!matches!(ours.read(&mut [0]), Ok(0)))
    }
}

fn read_row(row: &str) -> Option<Process> {
    let mut words = row.split_whitespace();
    let [pid, parent, group] = [(); 3].map(|()| words.next()?.parse().ok());
    let runnable = words.next()?.starts_with('R');
    // `[days-][hours:]minutes:seconds`, with hundredths on macOS.
    let parts = words.next()?.rsplit([':', '-']).zip([1.0, 60.0, 3600.0, 86400.0]);
    let seconds = parts.map(|(part, unit)| Some(part.parse::<f64>().ok()? * unit));
    let cpu = Duration::try_from_secs_f64(seconds.sum::<Option<f64>>()?).ok()?;
    let memory = words.next()?.parse::<u64>().ok()? << 10;
    Some(Process { pid: pid?, parent: parent?, group: group?, runnable, cpu, memory })
}

#[test]
fn rows_are_read_in_both_forms_of_time() {
    let read = |row| read_row(row).map(|seen| (seen.runnable, seen.cpu.as_millis(), seen.memory));
    assert_eq!(read("  71  70  70 R+   61:02.25  3"), Some((true, 3_662_250, 3072)));
    assert_eq!(read("71 70 70 S 1-00:01:02 0"), Some((false, 86_462_000, 0)));
}
