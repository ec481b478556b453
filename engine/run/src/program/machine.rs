//! Failures that this machine is to blame for. A judge would not have them, so they are no verdict.

use hardcase_core::{Fault, Verdict};

use super::{Program, Request, Run};
use crate::os::{self, Crash};
use crate::sandbox::{refusal_in, refusal_of};

/// What a loader or a runtime says when it gives up before the program's first line.
const CANNOT_START: [&str; 7] = [
    "error while loading shared libraries",
    "' not found (required by ",
    "java.lang.UnsupportedClassVersionError",
    "Fatal Python error: init_",
    "ReserveShadowMemoryRange failed",
    "failed to reserve page summary memory",
    "runtime: cannot reserve arena",
];
/// Each thread reserves its whole stack, which a limit on address space counts.
const CANNOT_START_A_THREAD: [&str; 6] = [
    "unable to create native thread",
    "insufficient memory for the Java Runtime",
    "can't start new thread",
    "Resource temporarily unavailable",
    "failed to spawn thread",
    "pthread_create failed",
];
/// What an interpreter and its libraries map, beyond what the program asks for.
const MAPPED_BESIDE: u64 = 64 << 20;

impl Program {
    /// Passes `run` on, unless it failed for a reason that lies with this machine.
    pub(super) fn unless_the_machines_fault(&self, run: Run) -> Result<Run, Fault> {
        let run = self.unless_refused(run)?;
        if run.exit == Ok(0) {
            return Ok(run);
        }
        let Some(why) = self.machine_fault(&run) else { return Ok(run) };
        self.executable.host.cancel().check()?;
        Err(Fault::new(format!("cannot run {} on this machine: {why}", self.executable.name)))
    }

    /// A judge would refuse a submission too, so that keeps its verdict, and is only told why.
    pub(super) fn unless_refused(&self, mut run: Run) -> Result<Run, Fault> {
        let executable = &self.executable;
        let said = (!matches!(run.exit, Ok(0 | 42))).then(|| refusal_in(&run.stderr)).flatten();
        let said = said.filter(|_| executable.host.confines());
        let Some(why) = said.or_else(|| executable.closed_file.as_deref().map(refusal_of)) else {
            return Ok(run);
        };
        if !self.is_submission {
            return Err(Fault::new(format!("cannot run {}: {why}", executable.name)));
        }
        run.stderr += &format!("hardcase: {why}\n");
        Ok(run)
    }

    fn machine_fault(&self, run: &Run) -> Option<String> {
        let said = |signs: &[&str]| {
            run.stderr.lines().find(|line| signs.iter().any(|sign| line.contains(sign)))
        };
        let space = os::address_space_limit();
        let remedy = space.map_or(String::new(), |bytes| {
            format!("\n`ulimit -v` allows only {} MiB of address space; raise it", bytes >> 20)
        });
        if let Some(line) = said(&CANNOT_START) {
            return Some(format!("it cannot start: {}{remedy}", line.trim()));
        }
        if let (Some(Crash::CannotLoad), Err((_, why))) = (run.crash(), &run.exit) {
            return Some(format!("it cannot start: {why}"));
        }
        if let Some(why) = self.runtime_failure.get_or_init(|| self.try_the_runtime()) {
            return Some(format!("its runtime cannot start: {why}{remedy}"));
        }
        let allowed = self.executable.allowance(self.limits).memory;
        if let Some(space) = space {
            if let Some(line) = said(&CANNOT_START_A_THREAD) {
                return Some(format!("it cannot start a thread: {}{remedy}", line.trim()));
            }
            let is_dead = matches!(run.exit, Err((Verdict::MemoryLimit | Verdict::Crash, _)));
            let was_refused = matches!(run.exit, Err((Verdict::MemoryLimit, _)))
                || run.memory.saturating_add(MAPPED_BESIDE) > space;
            if is_dead && was_refused && space < allowed.saturating_add(MAPPED_BESIDE) {
                return Some(format!("it was refused memory below the limit{remedy}"));
            }
        }
        let stack =
            os::stack_ceiling().filter(|&most| most < self.executable.stack(self.limits))?;
        (run.crash() == Some(Crash::BadAccess) && run.memory >= stack).then(|| {
            format!(
                "it may have overflowed a stack that `ulimit -Hs` holds to {} MiB, where a judge \
                 allows the whole memory limit",
                stack >> 20
            )
        })
    }

    /// How its runtime fails with no program, if it does.
    fn try_the_runtime(&self) -> Option<String> {
        let limits = super::Limits { time: super::Limits::TRUSTED.time / 6, ..self.limits };
        let idle = Self::new(self.executable.idle_runtime()?, limits);
        let run = idle.run_once(Request::reading(b"\n")).ok()?;
        // The JVM complains on stdout.
        let printed = String::from_utf8_lossy(&run.stdout).trim().to_owned();
        let (_, reason) = run.into_output().err()?;
        Some(format!("{reason}\n{printed}").trim_end().to_owned())
    }
}
