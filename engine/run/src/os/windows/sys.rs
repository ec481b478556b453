//! The calls that have no safe wrapper.

#![allow(unsafe_code)]

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter};
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::sync::OnceLock;
use std::time::Duration;

use hardcase_core::Cancel;
use windows_sys::Win32::Foundation::{HANDLE, WAIT_TIMEOUT};
use windows_sys::Win32::Storage::FileSystem::GetShortPathNameW;
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::Pipes::{PIPE_NOWAIT, PeekNamedPipe, SetNamedPipeHandleState};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::*;

use crate::Limits;
use crate::os::MOST_PROCESSES;

/// A job counts memory that is only reserved for use, and a judge only what is touched.
const UNTOUCHED_MEMORY: u64 = 4 << 30;

#[link(name = "ntdll")]
unsafe extern "system" {
    /// The standard library keeps the handle of the first thread to itself.
    fn NtResumeProcess(process: HANDLE) -> i32;
}

fn checked(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// `handle` must be new, or null.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    // SAFETY: nothing else owns a new handle.
    checked((!handle.is_null()).into()).map(|()| unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// All its processes end when it is dropped.
pub(super) struct Job(OwnedHandle);

#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_PROCESSES + 2],
}

impl Job {
    /// Its limits lie past `limits`, so that whoever watches the run sees those passed first.
    pub(super) fn start(
        command: &mut Command,
        limits: Option<Limits>,
    ) -> io::Result<(Self, Child)> {
        let mut all = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        let basic = &mut all.BasicLimitInformation;
        basic.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        if let Some(Limits { time, memory }) = limits {
            basic.LimitFlags |= JOB_OBJECT_LIMIT_JOB_TIME
                | JOB_OBJECT_LIMIT_ACTIVE_PROCESS
                | JOB_OBJECT_LIMIT_JOB_MEMORY;
            let ticks = time.saturating_add(Duration::from_secs(1)).as_nanos() / 100;
            basic.PerJobUserTimeLimit = ticks.try_into().unwrap_or(i64::MAX);
            basic.ActiveProcessLimit = MOST_PROCESSES as u32 + 1;
            all.JobMemoryLimit =
                memory.saturating_add(UNTOUCHED_MEMORY).min(isize::MAX as u64) as usize;
        }
        // SAFETY: the one pointer is to a live value of the size that is given.
        let job = unsafe {
            // Children inherit this, and then no crash waits for a click.
            SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
            let job = Self(owned(CreateJobObjectW(null(), null()))?);
            checked(SetInformationJobObject(
                job.0.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const all).cast(),
                size_of_val(&all) as u32,
            ))?;
            job
        };
        // It must start nothing before it is in the job, and must not hear the console's Ctrl-C.
        let mut child =
            command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
        // SAFETY: both handles are open.
        let started = unsafe {
            checked(AssignProcessToJobObject(job.0.as_raw_handle(), child.as_raw_handle()))
                .and_then(|()| checked((NtResumeProcess(child.as_raw_handle()) >= 0).into()))
        };
        started.inspect_err(|_| _ = child.kill())?;
        Ok((job, child))
    }

    pub(super) fn end(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }

    /// `T` must be plain data, laid out as `class` says. What cannot be had stays 0.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS) -> T {
        // SAFETY: the pointer is to a live value of the size that is given.
        unsafe {
            let mut facts: T = std::mem::zeroed();
            QueryInformationJobObject(
                self.0.as_raw_handle(),
                class,
                (&raw mut facts).cast(),
                size_of::<T>() as u32,
                null_mut(),
            );
            facts
        }
    }

    /// Of ended processes too. Wine gives 0, and for a single process the time of whoever asks.
    pub(super) fn cpu(&self) -> Duration {
        // SAFETY: it is that class's type.
        let all: JOBOBJECT_BASIC_ACCOUNTING_INFORMATION =
            unsafe { self.query(JobObjectBasicAccountingInformation) };
        Duration::from_micros((all.TotalUserTime + all.TotalKernelTime) as u64 / 10)
    }

    pub(super) fn members(&self) -> Vec<OwnedHandle> {
        // SAFETY: it is that class's type, with room for more ids.
        let Members { listed, ids, .. } = unsafe { self.query(JobObjectBasicProcessIdList) };
        let rights = PROCESS_QUERY_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE;
        // SAFETY: each handle is new.
        let open = |&id: &usize| unsafe { owned(OpenProcess(rights, 0, id as u32)).ok() };
        ids.iter().take(listed as usize).filter_map(open).collect()
    }
}

/// In resident bytes, or 0 if that cannot be had.
pub(super) fn peak_memory(process: &impl AsRawHandle) -> u64 {
    let mut memory = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&memory) as u32;
    // SAFETY: the handle is open, and the pointer is to a live value of the size that is given.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut memory, size) };
    memory.PeakWorkingSetSize as u64
}

pub(super) fn ends_within(process: &impl AsRawHandle, wait: Duration) -> bool {
    // SAFETY: the handle is open.
    unsafe { WaitForSingleObject(process.as_raw_handle(), wait.as_millis() as u32) != WAIT_TIMEOUT }
}

pub(super) fn never_wait(pipe: &PipeWriter) -> io::Result<()> {
    // SAFETY: the handle is open, and the pointer is to a constant.
    checked(unsafe { SetNamedPipeHandleState(pipe.as_raw_handle(), &PIPE_NOWAIT, null(), null()) })
}

pub(super) fn unread_bytes(pipe: &PipeReader) -> io::Result<usize> {
    let mut count = 0;
    // SAFETY: the handle is open, and the one pointer is to a live local.
    checked(unsafe {
        PeekNamedPipe(pipe.as_raw_handle(), null_mut(), 0, null_mut(), &mut count, null_mut())
    })?;
    Ok(count as usize)
}

/// `None` if there is no such file.
pub(super) fn short_name(path: &Path) -> Option<PathBuf> {
    let (long, mut short) = (Vec::from_iter(path.as_os_str().encode_wide().chain([0])), [0; 4096]);
    // SAFETY: the name ends in a zero, and the buffer has the length that is given.
    let length =
        unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), short.len() as u32) };
    short
        .get(..length as usize)
        .filter(|_| length > 0)
        .map(|short| OsString::from_wide(short).into())
}

/// Ctrl-C asks for an orderly stop. A second one ends the process, and with it every job.
pub fn catch_interrupts(cancel: &Cancel) {
    static CANCEL: OnceLock<Cancel> = OnceLock::new();

    /// Says whether the process is to go on.
    extern "system" fn hear(_event: u32) -> i32 {
        let first = CANCEL.get().filter(|cancel| !cancel.is_cancelled());
        first.map(Cancel::cancel).is_some().into()
    }

    if CANCEL.set(cancel.clone()).is_ok() {
        // SAFETY: the handler lives as long as the process, and runs on a thread of its own.
        unsafe { SetConsoleCtrlHandler(Some(hear), 1) };
    }
}

pub(crate) fn lower_priority() -> io::Result<()> {
    // SAFETY: it takes no pointer.
    checked(unsafe { SetPriorityClass(GetCurrentProcess(), BELOW_NORMAL_PRIORITY_CLASS) })
}
