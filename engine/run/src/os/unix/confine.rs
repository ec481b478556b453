//! Linux: Landlock keeps a process to its files and its own signals, and seccomp takes the network and
//! what else Landlock has no say in.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::OwnedFd;
use std::process::Command;
use std::sync::OnceLock;

use landlock::{
    ABI, Access as _, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope, path_beneath_rules,
};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, sock_filter,
};

use super::sys;
use crate::os::Gaps;
use crate::sandbox::Access;

const KNOWN: ABI = ABI::V6;
/// These two are the same on every architecture, and too new for `libc`.
const FCHMODAT2: i64 = 452;
const XATTRAT: [i64; 2] = [463, 466];

/// The network, and ways to reach other processes or the kernel's shared state.
const NEVER: &[i64] = &[
    libc::SYS_socket,
    libc::SYS_connect,
    libc::SYS_bind,
    libc::SYS_io_uring_setup,
    libc::SYS_ptrace,
    libc::SYS_process_vm_writev,
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_keyctl,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
    libc::SYS_truncate,
    libc::SYS_setpriority,
];
/// What changes a file without opening it.
const METADATA: &[i64] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    FCHMODAT2,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    XATTRAT[0],
    XATTRAT[1],
];
#[cfg(target_arch = "x86_64")]
const OLDER_METADATA: &[i64] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_METADATA: &[i64] = &[];

pub(super) fn gaps() -> Gaps {
    let (version, has_filters) =
        (sys::landlock_version(), sys::has_seccomp() && filter(false).is_some());
    let all = [
        (version < 1, "it can read and write all your files"),
        ((1..3).contains(&version), "it can empty a file that it may read"),
        (version < 6, "it can signal your other processes"),
        (!has_filters, "it can use the network"),
    ];
    let missing = all.into_iter().filter_map(|(is_missing, what)| is_missing.then_some(what));
    Gaps { missing: missing.collect(), is_serious: version < 1 || !has_filters }
}

pub(super) fn confine(command: &mut Command, access: &Access) -> io::Result<()> {
    let rules = ruleset(access).map_err(io::Error::other)?;
    sys::confine(
        command,
        rules,
        filter(access.builds).filter(|_| sys::has_seccomp()),
        access.needs_limits,
    );
    Ok(())
}

/// `None` without Landlock. A path that does not exist is passed over.
fn ruleset(
    Access { read, list, write, .. }: &Access,
) -> Result<Option<OwnedFd>, landlock::RulesetError> {
    let all = AccessFs::from_all(KNOWN);
    let rules = Ruleset::default().handle_access(all)?.scope(Scope::from_all(KNOWN))?.create()?;
    let folders = list.iter().filter(|path| path.is_dir());
    let rules = rules.add_rules(path_beneath_rules(folders, AccessFs::ReadDir))?;
    let rules = rules.add_rules(path_beneath_rules(read, AccessFs::from_read(KNOWN)))?;
    let devices = AccessFs::MakeBlock | AccessFs::MakeChar;
    Ok(rules.add_rules(path_beneath_rules(write, all & !devices))?.into())
}

/// A linker must set its output's mode, so one that `builds` keeps the calls for that.
fn filter(builds: bool) -> Option<&'static BpfProgram> {
    static FILTERS: [OnceLock<Option<BpfProgram>>; 2] = [const { OnceLock::new() }; 2];
    FILTERS[usize::from(builds)].get_or_init(|| compile(builds).ok()).as_ref()
}

fn compile(builds: bool) -> Result<BpfProgram, seccompiler::BackendError> {
    let metadata = METADATA.iter().chain(OLDER_METADATA).filter(|_| !builds);
    let mut refused =
        BTreeMap::from_iter(NEVER.iter().chain(metadata).map(|&call| (call, Vec::new())));
    let argument =
        |place, test, value| SeccompCondition::new(place, SeccompCmpArgLen::Dword, test, value);
    // Such a pair can send to any socket that has a name.
    let datagrams = [libc::SOCK_DGRAM, libc::SOCK_RAW]
        .map(|kind| SeccompRule::new(vec![argument(1, SeccompCmpOp::MaskedEq(0xf), kind as u64)?]));
    refused.insert(libc::SYS_socketpair, datagrams.into_iter().collect::<Result<_, _>>()?);
    refused.insert(
        libc::SYS_prlimit64,
        vec![SeccompRule::new(vec![argument(0, SeccompCmpOp::Ne, 0)?])?],
    );
    let refusal = SeccompAction::Errno(libc::EACCES as u32);
    let filter = SeccompFilter::new(
        refused,
        SeccompAction::Allow,
        refusal,
        std::env::consts::ARCH.try_into()?,
    )?;
    // x32 has each call again, under a number with this bit.
    let step = |code: u32, jf, k| sock_filter { code: code as u16, jt: 0, jf, k };
    let no_x32 = [
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(libc::BPF_JMP | libc::BPF_JSET | libc::BPF_K, 1, 1 << 30),
        step(libc::BPF_RET | libc::BPF_K, 0, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32),
    ];
    Ok(no_x32.into_iter().chain(BpfProgram::try_from(filter)?).collect())
}
