//! The calls that have no safe wrapper.

#![allow(unsafe_code)]

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit, setsid};

use super::Unix;
use super::portable::PEAK_PER_KIB;

/// Where a server finds its control socket. `fork_server.c` and `fork_server.py` use it too.
const CONTROL_FD: RawFd = 198;

/// Makes the child of `command` start a session of its own, with a judge's resource limits and
/// with `control` as its control socket.
pub(super) fn prepare_server(
    os: &'static dyn Unix,
    command: &mut Command,
    control: &UnixStream,
    stack: u64,
    file_size: u64,
) {
    let control = control.as_raw_fd();
    let prepare = move || {
        setsid()?;
        os.adopt_orphans();
        let limits = [(Resource::Stack, stack), (Resource::Fsize, file_size), (Resource::Core, 0)];
        for (resource, wanted) in limits {
            // A hard limit cannot be raised, and macOS has a low one for the stack.
            let maximum = getrlimit(resource).maximum;
            let current = Some(wanted.min(maximum.unwrap_or(wanted)));
            setrlimit(resource, Rlimit { current, maximum })?;
        }
        // SAFETY: both calls only act on descriptor numbers. The second matters if they are equal.
        let failed = unsafe {
            libc::dup2(control, CONTROL_FD) < 0 || libc::fcntl(CONTROL_FD, libc::F_SETFD, 0) < 0
        };
        if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
    };
    // SAFETY: between fork and exec, `prepare` makes system calls only. It neither allocates nor
    // locks.
    unsafe { command.pre_exec(prepare) };
}

/// In bytes, if this process has one. It holds for all that is started from here.
pub(crate) fn address_space_limit() -> Option<u64> {
    getrlimit(Resource::As).current
}

/// In bytes, if there is one that cannot be raised.
pub(crate) fn stack_ceiling() -> Option<u64> {
    getrlimit(Resource::Stack).maximum
}

/// Starts `command` and gives its id. The usual `vfork` would count all of this executable's
/// resident pages towards the child's peak memory, where `fork` counts only the written ones.
pub(crate) fn spawn_by_fork(command: &mut Command) -> io::Result<u32> {
    // SAFETY: the hook does nothing. It is there because the standard library then forks.
    unsafe { command.pre_exec(|| Ok(())) }.spawn().map(|child| child.id())
}

/// In a server, the socket that [`prepare_server`] left. Children do not inherit it.
pub(crate) fn take_control_socket() -> io::Result<UnixStream> {
    // SAFETY: `fcntl` shows that the descriptor is open, and this is called once, at start-up,
    // before anything else could own it.
    unsafe {
        if libc::fcntl(CONTROL_FD, libc::F_SETFD, libc::FD_CLOEXEC) < 0 {
            return Err(io::Error::last_os_error());
        }
        Ok(UnixStream::from_raw_fd(CONTROL_FD))
    }
}

pub(crate) fn make_named_pipe(path: &std::path::Path) -> io::Result<()> {
    let path = std::ffi::CString::new(path.as_os_str().as_encoded_bytes())?;
    // SAFETY: the pointer is to a live string that ends in a zero.
    let failed = unsafe { libc::mkfifo(path.as_ptr(), 0o600) } < 0;
    if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Waits for a child, and gives its status, CPU time in microseconds and peak memory in KiB.
#[allow(clippy::unnecessary_cast, reason = "the fields' types differ between systems")]
pub(crate) fn wait_with_usage(child: u32) -> io::Result<[i64; 3]> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and both pointers are to live locals.
    let (result, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(child as libc::pid_t, &mut status, 0, &mut usage), usage)
    };
    if result < 0 {
        return Err(io::Error::last_os_error());
    }
    let microseconds = |time: libc::timeval| time.tv_sec as i64 * 1_000_000 + time.tv_usec as i64;
    let cpu = microseconds(usage.ru_utime) + microseconds(usage.ru_stime);
    Ok([status.into(), cpu, usage.ru_maxrss as i64 / PEAK_PER_KIB])
}

/// 0 where there is no Landlock.
#[cfg(target_os = "linux")]
pub(super) fn landlock_version() -> i64 {
    const ASKS_FOR_THE_VERSION: u32 = 1;
    // SAFETY: with this flag the pointer is not read.
    unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, ASKS_FOR_THE_VERSION)
    }
    .max(0)
}

#[cfg(target_os = "linux")]
pub(super) fn has_seccomp() -> bool {
    let action = libc::SECCOMP_RET_ERRNO;
    // SAFETY: it only reads the number, which is a live local.
    unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_GET_ACTION_AVAIL, 0, &raw const action) == 0
    }
}

/// Holds the child of `command` to Landlock's `rules` and to `filter`.
#[cfg(target_os = "linux")]
pub(super) fn confine(
    command: &mut Command,
    rules: Option<std::os::fd::OwnedFd>,
    filter: Option<&'static seccompiler::BpfProgram>,
    needs_limits: bool,
) {
    use rustix::thread::{
        CapabilitySet, CapabilitySets, capabilities, set_capabilities, set_no_new_privs,
    };

    let limits = [(Resource::Cpu, 600), (Resource::Data, 8 << 30)];
    let restrict = move || {
        for (resource, most) in limits.into_iter().filter(|_| needs_limits) {
            let Rlimit { current, maximum } = getrlimit(resource);
            setrlimit(
                resource,
                Rlimit { current: Some(current.map_or(most, |own| own.min(most))), maximum },
            )?;
        }
        set_no_new_privs(true)?;
        // Root keeps only the right to open what the rules allow, whoever owns it.
        let kept = capabilities(None)?.permitted & CapabilitySet::DAC_OVERRIDE;
        set_capabilities(
            None,
            CapabilitySets {
                effective: kept,
                permitted: kept,
                inheritable: CapabilitySet::empty(),
            },
        )?;
        // SAFETY: it acts on a descriptor that this closure owns.
        if rules.as_ref().is_some_and(|rules| unsafe { libc::syscall(libc::SYS_landlock_restrict_self, rules.as_raw_fd(), 0) } < 0) {
            return Err(io::Error::last_os_error());
        }
        filter.map_or(Ok(()), |filter| {
            seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())
        })
    };
    // SAFETY: between fork and exec, `restrict` makes system calls only.
    unsafe { command.pre_exec(restrict) };
}
