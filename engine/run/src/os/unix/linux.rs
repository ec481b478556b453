//! Linux: a server adopts its orphans, so `/proc` shows them all as its descendants.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use rustix::fs::{MemfdFlags, access, memfd_create};
use rustix::process::{Pid, WaitOptions, getpid, set_child_subreaper, wait};
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use super::{Doing, Process, Unix};
use crate::os::{Gaps, IS_DEDICATED, Os};
use crate::sandbox::Access;

/// CPU time is reported in these units on every architecture.
const TICK: Duration = Duration::from_millis(10);

const MEMORY: &str = "/dev/shm";

thread_local! {
    /// The core that this thread is held to, and those that it had before.
    static HELD: Cell<Option<(usize, CpuSet)>> = const { Cell::new(None) };
}

pub(super) struct Linux;

impl Unix for Linux {
    fn processes(&self) -> io::Result<Vec<Process>> {
        let names = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        let pids = names.filter_map(|name| name.file_name().to_str()?.parse().ok());
        Ok(pids.filter_map(read_process).collect())
    }

    fn leaves_strays(&self, run: &mut dyn FnMut()) -> io::Result<bool> {
        run();
        Ok(wait(WaitOptions::NOHANG).is_ok())
    }

    fn threads(&self, pid: i32) -> Option<Vec<Doing>> {
        let tasks = std::fs::read_dir(format!("/proc/{pid}/task")).ok()?.flatten();
        let doings = tasks.map(|task| {
            let call = std::fs::read_to_string(task.path().join("syscall")).ok()?;
            Some(doing(&call, task.file_name() == *pid.to_string()))
        });
        doings.collect()
    }

    fn adopt_orphans(&self) {
        let _ = set_child_subreaper(Some(getpid()));
    }

    fn free_thread(&self) {
        if let Some((_, all)) = HELD.take() {
            let _ = sched_setaffinity(None, &all);
        }
    }
}

impl Os for Linux {
    fn poll(&self) -> Duration {
        2 * TICK
    }

    fn stream_file(&self) -> io::Result<File> {
        let in_memory = memfd_create("hardcase", MemfdFlags::CLOEXEC);
        in_memory.map(File::from).or_else(|_| tempfile::tempfile())
    }

    fn place_for_small_files(&self) -> PathBuf {
        let is_free = std::env::var_os("TMPDIR").is_none()
            && access(MEMORY, rustix::fs::Access::WRITE_OK).is_ok();
        if is_free { MEMORY.into() } else { std::env::temp_dir() }
    }

    /// It leads to the file that is running, even after an upgrade has replaced that.
    fn own_executable(&self) -> PathBuf {
        "/proc/self/exe".into()
    }

    fn gaps(&self) -> Gaps {
        super::confine::gaps()
    }

    fn confine(&self, command: &mut Command, access: &Access) -> io::Result<()> {
        super::confine::confine(command, access)
    }

    fn has_fork_servers(&self) -> bool {
        true
    }

    /// It is only for speed, so a refusal changes nothing.
    fn place(&self, server: u32, held: &mut Option<usize>, together: bool, run: &mut dyn FnMut()) {
        let (own, all) = HELD.get().unzip();
        let Some(all) = all.or_else(|| sched_getaffinity(None).ok()) else { return run() };
        let core = together.then(sched_getcpu).filter(|&core| core < CpuSet::MAX_CPU);
        let cores = core.map_or(all, |core| {
            let mut one = CpuSet::new();
            one.set(core);
            one
        });
        if std::mem::replace(held, core) != core {
            let _ = sched_setaffinity(Pid::from_raw(server as i32), &cores);
        }
        if own != core {
            let _ = sched_setaffinity(None, &cores);
            HELD.set(core.map(|core| (core, all)));
        }
        run();
        if !IS_DEDICATED.get() {
            self.free_thread();
        }
    }
}

/// `call` has a system call's number and then its arguments.
fn doing(call: &str, is_main: bool) -> Doing {
    let words = Vec::from_iter(call.split_ascii_whitespace());
    let has_no_timeout = words.get(4).is_some_and(|timeout| timeout.ends_with("ffffffff"));
    match words.first().and_then(|number| number.parse().ok()) {
        Some(libc::SYS_read | libc::SYS_readv) if words.get(1) == Some(&"0x0") => Doing::Reading,
        Some(libc::SYS_read | libc::SYS_readv) => Doing::ReadingElsewhere,
        // Node reads in its event loop, and has other threads in loops of their own.
        Some(libc::SYS_epoll_pwait) if is_main && has_no_timeout => Doing::Reading,
        Some(libc::SYS_epoll_pwait) if is_main => Doing::Busy,
        None | Some(libc::SYS_nanosleep | libc::SYS_clock_nanosleep) => Doing::Busy,
        Some(_) => Doing::Blocked,
    }
}

fn read_process(pid: i32) -> Option<Process> {
    // One call gives it whole, where `fs::read` would take six.
    let mut stat = [0; 1024];
    let length = File::open(format!("/proc/{pid}/stat")).ok()?.read(&mut stat).ok()?;
    let stat = &stat[..length];
    // The name comes in parentheses and may hold anything. Fields are numbered as in proc(5).
    let after_name = &stat[stat.iter().rposition(|&byte| byte == b')')? + 1..];
    let fields: Vec<_> =
        str::from_utf8(after_name).ok()?.split_ascii_whitespace().take(22).collect();
    let number = |field: usize| fields.get(field - 3)?.parse::<u64>().ok();
    Some(Process {
        pid,
        parent: number(4)? as i32,
        group: number(5)? as i32,
        runnable: *fields.first()? == "R",
        cpu: TICK * (14..=17).map(number).sum::<Option<u64>>()? as u32,
        memory: number(24)? * rustix::param::page_size() as u64,
    })
}

#[test]
fn only_a_read_of_standard_input_waits_for_the_other_side() {
    let reads = |file| doing(&format!("{} {file} 0x7ffc 0x1000", libc::SYS_read), true);
    assert_eq!([reads("0x0"), reads("0x3")], [Doing::Reading, Doing::ReadingElsewhere]);
}
