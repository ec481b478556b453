//! A user's oracle, whose reach is learned from the inputs that it is too slow for.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use hardcase_core::{Answerer, Fault, Patience, Reply, Verdict, lock};
use hardcase_package::Reach;
use hardcase_run::{Played, Program, Request, Start};

/// For one input of thousands, beyond the time to start and to read it.
const LITTLE_TIME: Duration = Duration::from_millis(250);
const TIME_FOR_A_BYTE: Duration = Duration::from_nanos(250);
/// Before the first answer, nobody knows how long starting takes.
const FIRST_TIME: Duration = Duration::from_secs(2);
/// After this many overruns, the search for the edge of its reach ends.
const MOST_OVERRUNS: u32 = 5;

fn reach_of(input: &[u8]) -> Reach {
    let value = |digits: &[u8]| {
        digits.iter().fold(0_u64, |value, digit| {
            value.saturating_mul(10).saturating_add((digit - b'0').into())
        })
    };
    let values = input.split(|byte| !byte.is_ascii_digit()).map(value);
    Reach { bytes: input.len() as u64, value: values.max().unwrap_or(0) }
}

fn covers(reach: Reach, size: Reach) -> bool {
    reach.bytes >= size.bytes && reach.value >= size.value
}

struct Knowledge {
    /// The least of each that it has been too slow for.
    overrun: Reach,
    /// The most of each that it has answered in time.
    answered: Reach,
    /// Inputs that it was too slow for, although neither measure was new.
    too_slow: Vec<Reach>,
    overruns: u32,
    quickest: Option<Duration>,
}

impl Knowledge {
    fn allows(&self, size: Reach) -> bool {
        // The edge is bisected by orders of magnitude, and moves up with each answer.
        let edge = |good: u64, bad: u64| match bad {
            u64::MAX => bad,
            _ if self.overruns >= MOST_OVERRUNS => good,
            _ => (u128::from(good.max(1)) * u128::from(bad - 1)).isqrt() as u64,
        };
        let limit = Reach {
            bytes: edge(self.answered.bytes, self.overrun.bytes),
            value: edge(self.answered.value, self.overrun.value),
        };
        covers(limit, size) && !self.too_slow.iter().any(|&known| covers(size, known))
    }

    fn note_answer(&mut self, size: Reach, time: Duration) {
        self.answered = Reach {
            bytes: self.answered.bytes.max(size.bytes),
            value: self.answered.value.max(size.value),
        };
        self.quickest = Some(self.quickest.unwrap_or(time).min(time));
    }

    /// Blames whichever measure has grown more.
    fn note_overrun(&mut self, size: Reach) {
        self.overruns += 1;
        let growth = |now: u64, before: u64| now as f64 / before.max(1) as f64;
        let (longer, greater) =
            (growth(size.bytes, self.answered.bytes), growth(size.value, self.answered.value));
        if self.quickest.is_none() || longer.max(greater) <= 1.0 {
            let slack = |measure: u64| measure - measure / 4;
            self.too_slow.push(Reach {
                bytes: slack(size.bytes),
                value: if longer > 1.0 { size.value } else { size.value / 4 },
            });
        } else if longer > 2.0 || longer >= greater {
            self.overrun.bytes = self.overrun.bytes.min(size.bytes);
        } else {
            self.overrun.value = self.overrun.value.min(size.value);
        }
    }
}

pub struct OracleProgram {
    program: Program,
    stated: Reach,
    /// Of warm runs and of fresh ones, which take longer to start.
    knowledge: [Mutex<Knowledge>; 2],
}

impl OracleProgram {
    /// It is never run past the `stated` reach.
    pub fn new(program: Program, stated: Reach) -> Self {
        let answered = Reach { bytes: 0, value: 0 };
        let nothing = || Knowledge {
            overrun: Reach { bytes: u64::MAX, value: u64::MAX },
            answered,
            too_slow: Vec::new(),
            overruns: 0,
            quickest: None,
        };
        Self { program, stated, knowledge: [nothing().into(), nothing().into()] }
    }

    fn knowledge(&self) -> MutexGuard<'_, Knowledge> {
        lock(&self.knowledge[Start::current() as usize])
    }
}

impl Answerer for OracleProgram {
    fn name(&self) -> String {
        format!("the oracle {}", self.program.name())
    }

    fn answer(&self, input: &[u8], patience: Patience) -> Result<Reply, Fault> {
        let size = reach_of(input);
        let (allowed, quickest) = {
            let knowledge = self.knowledge();
            (covers(self.stated, size) && knowledge.allows(size), knowledge.quickest)
        };
        let time = match patience {
            Patience::Much if covers(self.stated, size) => None,
            Patience::Little if allowed => {
                let reading = TIME_FOR_A_BYTE.saturating_mul(input.len() as u32);
                Some(quickest.map_or(FIRST_TIME, |start| LITTLE_TIME + 3 * start) + reading)
            }
            _ => return Ok(Reply::OutOfReach),
        };
        let Played { reply, observed, .. } =
            self.program.play(Request { time, ..Request::reading(input) }, None)?;
        match reply {
            Reply::Failed { verdict: Verdict::TimeLimit | Verdict::MemoryLimit, .. } => {
                self.knowledge().note_overrun(size);
                return Ok(Reply::OutOfReach);
            }
            Reply::Answered { .. } => self.knowledge().note_answer(size, observed.cpu),
            _ => {}
        }
        Ok(reply)
    }

    fn reach(&self) -> Option<String> {
        let knowledge = self.knowledge();
        let Reach { bytes, value } =
            if knowledge.overruns > 0 { knowledge.answered } else { self.stated };
        let bytes = (bytes < u64::MAX).then(|| format!("inputs of up to {bytes} bytes"));
        let value = (value < u64::MAX).then(|| format!("values up to {value}"));
        let parts: Vec<_> = bytes.into_iter().chain(value).collect();
        (!parts.is_empty()).then(|| parts.join(", and "))
    }

    fn is_program(&self) -> bool {
        true
    }
}
