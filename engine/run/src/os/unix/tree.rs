//! Everything that a server has started: what it uses, and how to end it.

use std::io;
use std::time::Duration;

use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, waitpid};

use super::Unix;
use crate::os::{Usage, Waits};

pub(super) struct Process {
    pub(super) pid: i32,
    pub(super) parent: i32,
    pub(super) group: i32,
    /// Whether it runs, or waits only for a core.
    pub(super) runnable: bool,
    pub(super) cpu: Duration,
    /// Resident bytes.
    pub(super) memory: u64,
}

/// What a thread does at this moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux says"))]
pub(super) enum Doing {
    /// It runs, or will again by itself.
    Busy,
    /// It waits for input, for as long as that takes.
    Reading,
    /// The same from another file than its standard input, which a child of its own may be about to write to.
    ReadingElsewhere,
    /// It waits for a lock, a child or the like.
    Blocked,
}

fn waits(os: &dyn Unix, processes: &[Process]) -> Waits {
    let threads = processes.iter().map(|process| os.threads(process.pid));
    match threads.collect::<Option<Vec<_>>>().map(|all| all.concat()).as_deref() {
        None => Waits::Perhaps,
        Some([Doing::Reading]) => Waits::Surely,
        Some(all) if all.contains(&Doing::Busy) || all.iter().all(|&own| own == Doing::Blocked) => {
            Waits::No
        }
        Some(_) => Waits::Likely,
    }
}

pub(super) fn usage(os: &dyn Unix, server: u32) -> io::Result<Usage> {
    let all = os.processes()?;
    // A run that its server has yet to start, or to report, is not asleep.
    let is_served = all.iter().any(|process| process.pid == server as i32 && process.runnable);
    let processes = started_by(server, all);
    let runnable = is_served || processes.is_empty() || processes.iter().any(|one| one.runnable);
    Ok(Usage {
        processes: processes.len(),
        cpu: processes.iter().map(|process| process.cpu).sum(),
        memory: processes.iter().map(|process| process.memory).max().unwrap_or(0),
        runnable,
        waits: if runnable { Waits::No } else { waits(os, &processes) },
    })
}

/// The resident bytes of the server itself.
pub(super) fn own_memory(os: &dyn Unix, server: u32) -> io::Result<u64> {
    let own = os.processes()?.into_iter().find(|process| process.pid == server as i32);
    Ok(own.map_or(0, |process| process.memory))
}

/// Kills a server with all that it started, and gives the latter for [`reap`].
pub(super) fn kill(os: &dyn Unix, server: u32) -> Vec<Pid> {
    let Some(group) = Pid::from_raw(server as i32) else { return Vec::new() };
    // A stopped group cannot fork, and a stopped server still holds on to its orphans.
    let _ = kill_process_group(group, Signal::STOP);
    let mut killed = Vec::new();
    loop {
        let found = started_by(server, os.processes().unwrap_or_default());
        let found = found.iter().filter_map(|process| Pid::from_raw(process.pid));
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

/// Once their server is gone, the killed are this process's children, if it adopts orphans.
pub(super) fn reap(killed: Vec<Pid>) {
    for pid in killed {
        let _ = waitpid(Some(pid), WaitOptions::empty());
    }
}

/// The rest of a server's group, and all descendants. Parents come before their children.
fn started_by(server: u32, mut others: Vec<Process>) -> Vec<Process> {
    let (server, mut found) = (server as i32, Vec::<Process>::new());
    others.retain(|process| process.pid != server);
    let mut parent = server;
    for next in 0.. {
        found.extend(others.extract_if(.., |process| process.parent == parent));
        if next == found.len() {
            found.extend(others.extract_if(.., |process| process.group == server));
        }
        let Some(process) = found.get(next) else { break };
        parent = process.pid;
    }
    found
}
