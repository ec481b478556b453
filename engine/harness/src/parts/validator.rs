//! A user's validator: it reads stdin, and accepts with exit code 0 or 42.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use hardcase_core::{
    Fault, Flaw, Outline, Patience, Strictness, Validator, Validity, Verdict, guess_outline, lock,
    simplify_blindly, tidy_white_space,
};
use hardcase_package::PerTest;
use hardcase_run::{Exception, Executable, Limits, Program, Request, Run, Start};

use super::blame;

const REFUSED: i32 = 43;
/// What a shell or the loader exits with when it cannot start a program.
const CANNOT_RUN: i32 = 126;
const NOT_FOUND: i32 = 127;
/// What a draw is allowed with much patience, and with little. Both grow with its length, and with
/// the time that a sample takes.
const LONG_WAIT: Duration = Duration::from_secs(2);
const SHORT_WAIT: Duration = Duration::from_millis(20);
const WAIT_PER_BYTE: Duration = Duration::from_micros(2);
/// After this many long waits in vain, it is known to hang on nonsense.
const MOST_HANGS: u32 = 3;
const MOST_REMEMBERED: usize = 100_000;

pub struct ValidatorProgram {
    programs: PerTest<Program>,
    /// In a package, only 42 accepts.
    accepts_with_0: bool,
    /// Inputs that ought to be valid.
    samples: Vec<Vec<u8>>,
    /// By hash. Several parts ask about each input, and small inputs come up again and again.
    /// A warm run's ruling does not stand in for a fresh one's.
    rulings: Mutex<HashMap<(u64, Start), Option<String>>>,
    hasher: RandomState,
    /// The draws that it broke down on, and the longest that it was given for each.
    breakdowns: Mutex<HashMap<u64, Duration>>,
    hangs: AtomicU32,
    sample_time: OnceLock<Duration>,
}

impl ValidatorProgram {
    pub fn new(
        executable: &Executable,
        arguments: &PerTest<Vec<String>>,
        accepts_with_0: bool,
        samples: Vec<Vec<u8>>,
        limits: Limits,
    ) -> Self {
        let programs = arguments
            .map(|arguments| Program::new(executable.clone().with_arguments(arguments), limits));
        let (rulings, hasher, breakdowns, hangs, sample_time) = Default::default();
        Self { programs, accepts_with_0, samples, rulings, hasher, breakdowns, hangs, sample_time }
    }

    fn ask(&self, input: &[u8], time: Option<Duration>) -> Result<Validity, Fault> {
        let key = (self.hasher.hash_one(input), Start::current());
        let known = lock(&self.rulings).get(&key).cloned();
        let refusal = known.map_or_else(|| self.refusal(input, time), Ok)?;
        let mut rulings = lock(&self.rulings);
        if rulings.len() == MOST_REMEMBERED {
            rulings.clear();
        }
        rulings.insert(key, refusal.clone());
        Ok(refusal.map_or(Ok(Vec::new()), |why| Err(Flaw::new(input, 0..0, why))))
    }

    fn refusal(&self, input: &[u8], time: Option<Duration>) -> Result<Option<String>, Fault> {
        let program = self.programs.of(input);
        let run = program.run(Request { time, ..Request::reading(input) })?;
        // A failed `assert` is how many C and C++ validators refuse.
        let aborted = run.aborted();
        let failure = match run.exit.clone() {
            Ok(code) if code == 42 || (code == 0 && self.accepts_with_0) => {
                return Ok(None);
            }
            Ok(code) if self.is_broken(program, input, &run)? => {
                (Verdict::Crash, run.describe_exit(code))
            }
            Err(failure) if !aborted || self.is_broken(program, input, &run)? => failure,
            _ => {
                let words = run.last_words().unwrap_or_default();
                let why = words.lines().last().map(|line| format!(": {line}")).unwrap_or_default();
                let name = &program.executable().name;
                return Ok(Some(format!("{name} refuses the file{why}")));
            }
        };
        Err(blame("validator", program, failure).on(input))
    }

    /// Whether a `run` that did not accept `input` failed for some other reason than the input.
    fn is_broken(&self, program: &Program, input: &[u8], run: &Run) -> Result<bool, Fault> {
        let ends_alike = |other: &[u8]| {
            let again = program.run(Request::reading(other))?;
            Ok::<_, Fault>(again.exit == run.exit && again.stderr == run.stderr)
        };
        match run.exit {
            Ok(0 | REFUSED) => return Ok(false),
            Ok(CANNOT_RUN | NOT_FOUND) => return Ok(true),
            _ => {}
        }
        let is_assertion = run.stderr.contains("Assertion") || run.stderr.starts_with("FAIL ");
        let exception = (!is_assertion)
            .then(|| program.uncaught_exception(Request::reading(input), run))
            .transpose()?
            .flatten();
        if exception.as_ref().is_some_and(Exception::is_own_fault) {
            return Ok(true);
        }
        // One that maps its input or opens it again seems not to read it, but takes some sample.
        let never_looked = run.ignored_its_input && run.exit != Ok(0) && !is_assertion;
        if !never_looked && exception.is_none() {
            return Ok(false);
        }
        let mut others = self.samples.iter().filter(|sample| *sample != input).peekable();
        match others.peek() {
            Some(_) => others.try_fold(true, |alike, sample| Ok(alike && ends_alike(sample)?)),
            None => Ok(never_looked && !run.stderr.is_empty() && ends_alike(b"")?),
        }
    }
}

impl Validator for ValidatorProgram {
    fn validate(&self, input: &[u8], strictness: Strictness) -> Result<Validity, Fault> {
        match self.ask(input, None)? {
            Err(flaw) if strictness == Strictness::Lenient => {
                Ok(self.tidy(input).map(|_| Vec::new()).ok_or(flaw))
            }
            validity => Ok(validity),
        }
    }

    fn passes(&self, input: &[u8], patience: Patience) -> bool {
        let sample_time = *self.sample_time.get_or_init(|| {
            let sample = self.samples.iter().min_by_key(|sample| sample.len());
            let run =
                self.programs.usual().run(Request::reading(sample.map_or(b"", Vec::as_slice)));
            run.map_or(LONG_WAIT, |run| run.cpu)
        });
        let is_patient = patience == Patience::Much && self.hangs.load(Relaxed) < MOST_HANGS;
        let wait = if is_patient { LONG_WAIT } else { SHORT_WAIT };
        let time = wait + 4 * sample_time + WAIT_PER_BYTE.mul_f64(input.len() as f64);
        let (hash, started) = (self.hasher.hash_one(input), Instant::now());
        if lock(&self.breakdowns).get(&hash).is_some_and(|&given| given >= time) {
            return false;
        }
        let ruling = self.ask(input, Some(time.min(Limits::TRUSTED.time)));
        if ruling.is_err() {
            lock(&self.breakdowns).insert(hash, time);
            self.hangs.fetch_add((started.elapsed() >= LONG_WAIT).into(), Relaxed);
        }
        matches!(ruling, Ok(Ok(_)))
    }

    fn objection(&self, input: &[u8]) -> Option<String> {
        let (rulings, hash) = (lock(&self.rulings), self.hasher.hash_one(input));
        [Start::Warm, Start::Fresh].iter().find_map(|&start| rulings.get(&(hash, start)))?.clone()
    }

    fn outline(&self, input: &[u8]) -> Option<Outline> {
        Some(guess_outline(input))
    }

    fn knows_limits(&self) -> bool {
        false
    }

    fn tidy(&self, input: &[u8]) -> Option<Vec<u8>> {
        let tidy = tidy_white_space(input);
        let lines = tidy.split_inclusive(|&byte| byte == b'\n');
        let dense = lines.filter(|line| *line != b"\n").collect::<Vec<_>>().concat();
        [tidy, dense].into_iter().find(|text| matches!(self.ask(text, None), Ok(Ok(_))))
    }

    fn simplify(&self, input: &[u8], take: &mut dyn FnMut(Vec<u8>) -> bool) -> bool {
        simplify_blindly(input, take)
    }

    fn is_program(&self) -> bool {
        true
    }
}
