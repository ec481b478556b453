//! Everything that a server has started: what it uses, and how to end it.
//!
//! On Linux a server adopts its orphans, so `/proc` shows them all as its descendants. Elsewhere
//! only its process group is known.

use std::time::Duration;

use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, waitpid};

/// Linux reports CPU time in these units on every architecture.
const TICK: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug)]
struct Process {
    pid: i32,
    parent: i32,
    state: u8,
    ticks: u32,
    pages: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Usage {
    pub(super) processes: usize,
    pub(super) cpu: Duration,
    /// In bytes, of the largest process: forked ones share their pages.
    pub(super) memory: u64,
    /// Whether any of it runs, or waits only for a core.
    pub(super) runnable: bool,
}

pub(super) fn usage(server: u32) -> Usage {
    let processes = descendants(server);
    let pages = processes.iter().map(|process| process.pages).max().unwrap_or(0);
    Usage {
        processes: processes.len(),
        cpu: processes.iter().map(|process| TICK * process.ticks).sum(),
        memory: pages * rustix::param::page_size() as u64,
        runnable: processes.iter().any(|process| process.state == b'R'),
    }
}

/// Kills a server with all that it started, and gives the latter for [`reap`].
pub(super) fn kill(server: u32) -> Vec<Pid> {
    let Some(group) = Pid::from_raw(server as i32) else { return Vec::new() };
    // A stopped group cannot fork, and a stopped server still holds on to its orphans.
    let _ = kill_process_group(group, Signal::STOP);
    let mut killed = Vec::new();
    loop {
        let found =
            descendants(server).into_iter().filter_map(|process| Pid::from_raw(process.pid));
        let fresh: Vec<_> = found.filter(|pid| !killed.contains(pid)).collect();
        if fresh.is_empty() {
            let _ = kill_process_group(group, Signal::KILL);
            return killed;
        }
        for pid in fresh {
            let _ = kill_process(pid, Signal::KILL);
            killed.push(pid);
        }
    }
}

/// Once their server is gone, the killed are this process's children.
pub(super) fn reap(killed: Vec<Pid>) {
    for pid in killed {
        let _ = waitpid(Some(pid), WaitOptions::empty());
    }
}

/// Makes orphans below this process its own children. It lasts across `exec`, but not `fork`.
pub(super) fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

/// Parents come before their children.
fn descendants(root: u32) -> Vec<Process> {
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let mut others: Vec<_> = entries
        .filter_map(|entry| read_process(entry.file_name().to_str()?.parse().ok()?))
        .collect();
    let mut found: Vec<Process> = Vec::new();
    let mut parent = Some(root as i32);
    for next in 0.. {
        let Some(pid) = parent else { break };
        found.extend(others.extract_if(.., |process| process.parent == pid));
        parent = found.get(next).map(|process| process.pid);
    }
    found
}

fn read_process(pid: i32) -> Option<Process> {
    let stat = std::fs::read(format!("/proc/{pid}/stat")).ok()?;
    // The name comes in parentheses and may hold anything. Fields are numbered as in proc(5).
    let after_name = &stat[stat.iter().rposition(|&byte| byte == b')')? + 1..];
    let fields: Vec<_> =
        str::from_utf8(after_name).ok()?.split_ascii_whitespace().take(22).collect();
    let number = |field: usize| fields.get(field - 3)?.parse::<u64>().ok();
    let ticks = (14..=17).map(number).sum::<Option<u64>>()? as u32;
    let state = fields.first()?.bytes().next()?;
    Some(Process { pid, parent: number(4)? as i32, state, ticks, pages: number(24)? })
}
