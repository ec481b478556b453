//! A program and its interactor, each reading what the other writes.
//!
//! Judges go by which of the two ends first, which is a race. Here every byte is passed on by this
//! process, so that it can go by cause instead. When the program fails, the interactor is not shown
//! the end of its input until it has read all the rest and asks for more. If it rules before that,
//! it has ruled on what the program said, on every run.

use std::collections::VecDeque;
use std::io;
use std::time::{Duration, Instant};

use super::server::{End, Ended, SHORT_RUN, Server};
use super::transcript::Transcript;
use super::watch::Watch;
use super::{Program, Request, Run, verdict};
use crate::Host;
use crate::os::{OUTPUT_LIMIT, Pipes, Ready, Waits, crash_of, wait_for};
use hardcase_core::Fault;

/// A look at the processes comes after this much silence, and then less and less often.
const FIRST_LOOK: Duration = Duration::from_millis(4);
/// A wait that is not certain is believed when it has lasted this long.
const DOUBT: Duration = Duration::from_millis(200);
/// For a side that no longer matters to end by itself, which keeps its server.
const GRACE: Duration = Duration::from_millis(40);
/// An interactor is not heard while the program has this much still to read.
const LONGEST_QUEUE: usize = 16 << 20;
const TIME_FOR_A_MESSAGE: Duration = Duration::from_micros(50);

pub struct Dialogue {
    /// Its `stdout` is empty. It is no failure if it was stopped after the interactor refused it.
    pub program: Run,
    pub interactor: Run,
    /// Whether the interactor was shown that the program had ended.
    pub met_the_end: bool,
    /// All that the interactor was sent.
    pub said: Vec<u8>,
    pub transcript: Vec<u8>,
}

struct Side<'a> {
    server: &'a mut Server,
    watch: Watch,
    ended: Option<Ended>,
    /// What its input has had no room for yet.
    queue: VecDeque<u8>,
}

struct Talk<'a> {
    host: &'a Host,
    program: Side<'a>,
    interactor: Side<'a>,
    is_refusal: &'a dyn Fn(i32) -> bool,
    /// Whether the end is held back from the interactor even after a clean exit.
    always_holds: bool,
    /// When the interactor was shown the end of its input.
    end_shown: Option<Instant>,
    /// Why the program no longer matters, and since when.
    dismissal: Option<(End, Instant)>,
    /// Since when every side that is left has seemed to wait.
    stall: Option<Instant>,
    written: u64,
    messages: u32,
    said: Vec<u8>,
    transcript: Transcript,
}

impl Program {
    /// `is_refusal` says which of the interactor's exit codes make the program's end moot.
    pub fn converse(
        &self,
        request: Request,
        (interactor, its_request): (&Self, Request),
        is_refusal: &dyn Fn(i32) -> bool,
    ) -> Result<Dialogue, Fault> {
        let (mut own, limits) = self.attempt(|| self.engage(request, true))?;
        let (mut other, its_limits) =
            interactor.attempt(|| interactor.engage(its_request, true))?;
        let together = other.shares_a_core() && !self.executable.starts_slowly();
        let talked = own.placed(together, |own| {
            other.placed(together, |other| {
                let side = |server, limits| Side {
                    server,
                    watch: Watch::new(limits),
                    ended: None,
                    queue: VecDeque::new(),
                };
                let talk = Talk {
                    host: &self.executable.host,
                    program: side(own, limits),
                    interactor: side(other, its_limits),
                    is_refusal,
                    // An exception that it then raises may be the program's fault, or its own.
                    always_holds: interactor.executable.language.is_some_and(|it| !it.is_native),
                    end_shown: None,
                    dismissal: None,
                    stall: None,
                    written: 0,
                    messages: 0,
                    said: Vec::new(),
                    transcript: Transcript::default(),
                };
                talk.hold()
            })
        });
        let ([ended, its_end], met_the_end, said, transcript) = self.attempt(|| talked)?;
        let run = self.attempt(|| self.conclude(own, request, ended, limits))?;
        let its_run =
            interactor.attempt(|| interactor.conclude(other, its_request, its_end, its_limits))?;
        Ok(Dialogue {
            program: self.unless_the_machines_fault(run)?,
            interactor: interactor.unless_the_machines_fault(its_run)?,
            met_the_end,
            said,
            transcript,
        })
    }
}

impl Side<'_> {
    fn pipes(&mut self) -> &mut Pipes {
        self.server.runner.pipes.as_mut().expect("it was started for dialogues")
    }

    /// Passes on as much of the queue as there is room for, and says whether that was anything.
    fn flush(&mut self) -> io::Result<bool> {
        let (before, mut queue) = (self.queue.len(), std::mem::take(&mut self.queue));
        while !queue.is_empty() {
            match self.pipes().send(queue.as_slices().0)? {
                0 => break,
                written => _ = queue.drain(..written),
            }
        }
        self.queue = queue;
        Ok(self.queue.len() < before)
    }

    fn stop(&mut self, end: End) {
        self.ended = Some(self.watch.ended(end));
        self.server.stop();
    }

    fn has_exited_cleanly(&self) -> bool {
        self.ended.as_ref().is_some_and(|ended| {
            matches!(ended.end, End::Exited(status) if status.success())
                && verdict::failure(ended, self.watch.limits, "").is_none()
        })
    }

    /// Ends its input, once the queue has been passed on. Gives the time, if that is now.
    fn hang_up(&mut self) -> Option<Instant> {
        let is_due = self.queue.is_empty() && self.pipes().is_open();
        is_due.then(|| self.pipes().end_input()).map(|()| Instant::now())
    }
}

/// Both ends, and then the other fields of a [`Dialogue`].
type Held = ([Ended; 2], bool, Vec<u8>, Vec<u8>);

impl Talk<'_> {
    fn hold(mut self) -> io::Result<Held> {
        for side in [&mut self.interactor, &mut self.program] {
            side.pipes().reopen()?;
            side.server.begin("", side.watch.limits)?;
        }
        let (buffer, longest_wait) = (&mut vec![0; 64 << 10], self.host.os().poll());
        let (mut wait, mut looked, mut known) = (FIRST_LOOK, Instant::now(), 0);
        loop {
            if let (Some(ended), Some(its_end)) = (self.program.ended, self.interactor.ended) {
                let quick = SHORT_RUN + TIME_FOR_A_MESSAGE * self.messages;
                self.interactor.server.note_pace(ended.cpu + its_end.cpu < quick);
                return Ok((
                    [ended, its_end],
                    self.end_shown.is_some(),
                    self.said,
                    self.transcript.finish(),
                ));
            }
            if self.host.cancel().is_cancelled() {
                return Err(io::ErrorKind::Interrupted.into());
            }
            let is_lively = self.relay(buffer, wait)?;
            wait = if is_lively { FIRST_LOOK } else { longest_wait.min(2 * wait) };
            if !is_lively || looked.elapsed() >= longest_wait {
                let has_traffic = std::mem::replace(&mut known, self.messages) != self.messages;
                self.look(has_traffic)?;
                looked = Instant::now();
            }
            self.follow_up();
        }
    }

    /// Waits up to `wait` for something to happen, and says whether it did.
    fn relay(&mut self, buffer: &mut [u8], wait: Duration) -> io::Result<bool> {
        let is_heard = self.program.queue.len() < LONGEST_QUEUE || self.program.ended.is_some();
        let mut wanted = Vec::new();
        for (is_program, side) in [(true, &mut self.program), (false, &mut self.interactor)] {
            let kinds = [
                (Ready::Ended, true),
                (Ready::Spoke, is_program || is_heard),
                (Ready::HasRoom, !side.queue.is_empty() && side.pipes().is_open()),
            ];
            let kinds =
                kinds.into_iter().filter(|&(_, is_wanted)| is_wanted && side.ended.is_none());
            wanted.extend(kinds.map(|(kind, _)| (is_program, kind)));
        }
        let runners = [&self.interactor, &self.program].map(|side| &side.server.runner);
        let awaited =
            wanted.iter().map(|&(is_program, kind)| (runners[usize::from(is_program)], kind));
        let (ready, mut is_lively) = (wait_for(&Vec::from_iter(awaited), wait)?, false);
        for ((is_program, kind), _) in wanted.into_iter().zip(ready).filter(|&(_, is_so)| is_so) {
            let side = if is_program { &mut self.program } else { &mut self.interactor };
            is_lively |= kind != Ready::HasRoom;
            match kind {
                Ready::Ended => {
                    side.ended = side.server.ended(&side.watch)?;
                    // What it left running would go on talking.
                    if side.ended.is_some() && !side.server.reusable {
                        side.server.stop();
                    }
                    while self.pass_on(is_program, buffer)? {}
                }
                Ready::Spoke => _ = self.pass_on(is_program, buffer)?,
                Ready::HasRoom => is_lively |= side.flush()?,
            }
        }
        Ok(is_lively)
    }

    /// Says whether that side had said anything.
    fn pass_on(&mut self, is_program: bool, buffer: &mut [u8]) -> io::Result<bool> {
        let (mut from, mut to) = (&mut self.program, &mut self.interactor);
        if !is_program {
            std::mem::swap(&mut from, &mut to);
        }
        let mut words = from.pipes().hear(buffer)?;
        let has_spoken = !words.is_empty();
        if is_program {
            let room = OUTPUT_LIMIT.saturating_sub(self.written) as usize;
            self.written += words.len() as u64;
            words = &words[..words.len().min(room)];
            if self.written > OUTPUT_LIMIT && self.dismissal.is_none() {
                from.stop(End::WroteTooMuch);
            }
        }
        if has_spoken && self.dismissal.is_none() && !(is_program && to.ended.is_some()) {
            self.messages = self.messages.saturating_add(1);
            self.transcript.add(if is_program { b'>' } else { b'<' }, words);
            self.said.extend_from_slice(if is_program { words } else { &[] });
            if to.ended.is_none() {
                to.queue.extend(words);
                to.flush()?;
            }
        }
        Ok(has_spoken)
    }

    /// Holds both sides to their limits, and notices when all that are left wait for input.
    fn look(&mut self, has_traffic: bool) -> io::Result<()> {
        let mut waits = Waits::Surely;
        for side in [&mut self.program, &mut self.interactor] {
            if side.ended.is_none() {
                // In this order, nothing can have woken it since.
                let is_caught_up = side.queue.is_empty() && side.pipes().is_caught_up()?;
                side.server.look(&mut side.watch)?.into_iter().for_each(|end| side.stop(end));
                let is_quiet = is_caught_up && side.pipes().is_silent()? && side.ended.is_none();
                waits = waits.min(if is_quiet { side.watch.waits() } else { Waits::No });
            }
        }
        let (program, interactor) = (&mut self.program, &mut self.interactor);
        let is_awaited = program.ended.is_some() || program.watch.waits() >= Waits::Likely;
        let is_excused = interactor.ended.is_none() && (is_awaited || interactor.watch.is_active());
        for (side, is_excused) in [(program, is_excused), (interactor, !is_awaited)] {
            let end = side.watch.rest(is_excused || has_traffic).filter(|_| side.ended.is_none());
            end.into_iter().for_each(|end| side.stop(end));
        }
        // One look can miss a child that was started while it went on.
        let is_sure = waits == Waits::Surely && self.stall.is_some() && !has_traffic;
        self.stall = self.stall.filter(|_| !has_traffic).or(Some(Instant::now()));
        self.stall.take_if(|_| waits == Waits::No);
        let has_lasted = self.stall.is_some_and(|since| since.elapsed() > DOUBT);
        if (is_sure || has_lasted) && self.interactor.ended.is_none() {
            if self.program.ended.is_none() && waits > Waits::Perhaps {
                self.dismissal.get_or_insert((End::Deadlocked, Instant::now()));
            }
            if self.program.ended.is_some() || self.dismissal.is_some() {
                self.end_shown = self.end_shown.or(self.interactor.hang_up());
            }
        }
        Ok(())
    }

    /// What the end of one side means for the other.
    fn follow_up(&mut self) {
        let (program, interactor) = (&mut self.program, &mut self.interactor);
        if interactor.ended.is_none() && program.has_exited_cleanly() && !self.always_holds {
            self.end_shown = self.end_shown.or(interactor.hang_up());
        }
        let has_failed = program.ended.is_some() && !program.has_exited_cleanly();
        let is_overdue = self.end_shown.is_some_and(|since| since.elapsed() > GRACE);
        if has_failed && is_overdue && interactor.ended.is_none() {
            interactor.stop(End::Dismissed);
        }
        let is_moot = interactor.ended.is_some_and(|ended| match ended.end {
            End::Exited(status) => {
                crash_of(status).is_some() || status.code().is_some_and(self.is_refusal)
            }
            _ => true,
        });
        if is_moot && program.ended.is_none() {
            self.dismissal.get_or_insert((End::Dismissed, Instant::now()));
        }
        if interactor.ended.is_some() || self.dismissal.is_some() {
            program.hang_up();
        }
        match (self.dismissal, &mut program.ended) {
            (Some((end, _)), Some(ended)) => ended.end = end,
            (Some((end, since)), None) if since.elapsed() > GRACE => program.stop(end),
            _ => {}
        }
    }
}
