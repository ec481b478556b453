//! For failures that kill a fuzz target: a hang, a memory blow-up, a stack overflow.
//!
//! While the solver runs, its input is in a file that outlives the target. To shrink that input,
//! the target is started again after each death, with a [`Script`] of the calls that killed it.
//! The shrinker is deterministic, so it comes back to where it was.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use crate::fault::Fault;
use crate::shrink::Shrinker;
use crate::subject::{Answerer, Patience, Reply, Subject, Verdict};
use crate::trial::{Basis, Finding, Reference};

const SCRIPT: &str = "script";
const CALL: &str = "call";
const FINDING: &str = "finding";

/// A call of the solver that has not returned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FatalCall {
    pub number: u64,
    pub input: Vec<u8>,
}

impl FatalCall {
    /// Names the folder in which a fuzz target notes its calls, and looks for a [`Script`].
    pub const FOLDER_VARIABLE: &str = "HARDCASE_WITNESS";

    /// What a dead target left in `folder`.
    pub fn take(folder: &Path) -> Option<Self> {
        let bytes = std::fs::read(folder.join(CALL)).ok()?;
        std::fs::remove_file(folder.join(CALL)).ok()?;
        let (numbers, rest) = split_header(&bytes)?;
        let [number, length] = numbers[..] else { return None };
        Some(Self { number, input: rest.get(..length as usize)?.to_vec() })
    }
}

/// Tells a fuzz target to shrink `input`, which is call 0, in place of its usual work.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    pub input: Vec<u8>,
    /// Earlier calls are not made again.
    pub first_call: u64,
    /// Those of the earlier calls that failed as `input` does.
    pub fatal_calls: Vec<u64>,
    /// A longer call ends the target with [`IMPATIENT`](Self::IMPATIENT). With none, only call 0
    /// is made.
    pub patience: Option<Duration>,
}

impl Script {
    pub const IMPATIENT: &str = "hardcase: the solver is taking too long";

    pub fn write(&self, folder: &Path) -> std::io::Result<()> {
        let millis = self.patience.map_or(0, |time| time.as_millis());
        let fatal = String::from_iter(self.fatal_calls.iter().map(|call| format!(" {call}")));
        let header = format!("{millis} {}{fatal}\n", self.first_call);
        std::fs::write(folder.join(SCRIPT), [header.as_bytes(), &self.input].concat())
    }

    fn read(folder: &Path) -> Option<Self> {
        let bytes = std::fs::read(folder.join(SCRIPT)).ok()?;
        let (numbers, input) = split_header(&bytes)?;
        let [millis, first_call, ref fatal_calls @ ..] = numbers[..] else { return None };
        let patience = (millis > 0).then(|| Duration::from_millis(millis));
        Some(Self { input: input.to_vec(), first_call, fatal_calls: fatal_calls.into(), patience })
    }
}

fn split_header(bytes: &[u8]) -> Option<(Vec<u64>, &[u8])> {
    let (header, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n')?);
    let numbers = str::from_utf8(header).ok()?.split(' ').map(|word| word.parse().ok());
    Some((numbers.collect::<Option<_>>()?, &rest[1..]))
}

impl Finding {
    /// In a campaign, leaves this where [`take`](Self::take) finds it. A panic's message would
    /// not keep every byte.
    pub(crate) fn leave(&self) -> std::io::Result<()> {
        let Some(folder) = std::env::var_os(FatalCall::FOLDER_VARIABLE) else { return Ok(()) };
        let folder = Path::new(&folder).join(FINDING);
        let expected = self.expected.iter().map(|known| (known.basis.name(), &known.answer[..]));
        let actual = self.actual.iter().map(|output| ("actual", &output[..]));
        let always = [("input", &self.input[..]), (self.verdict.name(), self.reason.as_bytes())];
        std::fs::create_dir_all(&folder)?;
        let mut parts = expected.chain(actual).chain(always);
        parts.try_for_each(|(name, bytes)| std::fs::write(folder.join(name), bytes))
    }

    /// What a fuzz target that disagreed left in `folder`.
    pub fn take(folder: &Path) -> Option<Self> {
        let part = |name: &str| std::fs::read(folder.join(FINDING).join(name)).ok();
        let (verdict, reason) =
            Verdict::ALL.into_iter().find_map(|verdict| Some((verdict, part(verdict.name())?)))?;
        let known = |basis: Basis| Some(Reference { answer: part(basis.name())?, basis });
        Some(Self {
            verdict,
            reason: String::from_utf8_lossy(&reason).into_owned(),
            input: part("input")?,
            expected: Basis::ALL.into_iter().find_map(known),
            actual: part("actual"),
            transcript: None,
            stdout: None,
            stderr: None,
        })
    }
}

struct Witness {
    file: std::fs::File,
    script: Option<Script>,
    calls: AtomicU64,
}

static WITNESS: LazyLock<Option<Witness>> = LazyLock::new(|| {
    let folder = PathBuf::from(std::env::var_os(FatalCall::FOLDER_VARIABLE)?);
    let file = std::fs::File::create(folder.join(CALL)).ok()?;
    Some(Witness { file, script: Script::read(&folder), calls: 0.into() })
});

impl Witness {
    fn watch<T>(&self, number: u64, input: &[u8], call: impl FnOnce() -> T) -> T {
        // With a full disk, fuzzing can still go on.
        let note = |bytes: &[u8]| _ = overwrite(&self.file, bytes);
        note(&[format!("{number} {}\n", input.len()).as_bytes(), input].concat());
        let result = call();
        note(b"\n");
        result
    }
}

/// Runs twice for each input, so one system call in place of two counts.
#[cfg(unix)]
fn overwrite(file: &std::fs::File, bytes: &[u8]) -> std::io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, 0)
}

#[cfg(not(unix))]
fn overwrite(mut file: &std::fs::File, bytes: &[u8]) -> std::io::Result<()> {
    std::io::Seek::rewind(&mut file)?;
    std::io::Write::write_all(&mut file, bytes)
}

/// In a campaign, makes `subject` note its solver's calls. `None` if a script was played instead.
pub(crate) fn attend(subject: Subject) -> Option<Subject> {
    let (Some(witness), Some(solver)) = (&*WITNESS, subject.solver.clone()) else {
        return Some(subject);
    };
    let Some(script) = &witness.script else {
        return Some(Subject { solver: Some(Arc::new(Watched { witness, solver })), ..subject });
    };
    let scripted = Scripted { script, watched: Watched { witness, solver } };
    let _ = scripted.answer(&script.input, Patience::Much);
    if script.patience.is_some() {
        let (input, reason) = (script.input.clone(), String::new());
        let first = Finding::new(Verdict::Crash, reason, input);
        Shrinker::new(&Subject { solver: None, oracle: None, ..subject }, &scripted)
            .shrink(first, None);
    }
    None
}

struct Watched {
    witness: &'static Witness,
    solver: Arc<dyn Answerer>,
}

impl Answerer for Watched {
    fn name(&self) -> String {
        self.solver.name()
    }

    fn answer(&self, input: &[u8], patience: Patience) -> Result<Reply, Fault> {
        self.witness.watch(0, input, || self.solver.answer(input, patience))
    }

    fn check_relations(&self, input: &[u8]) -> Option<Result<(), (Verdict, String)>> {
        self.witness.watch(0, input, || self.solver.check_relations(input))
    }
}

/// Crashes where the script says so. Any other input is of no interest to the shrinker.
struct Scripted {
    script: &'static Script,
    watched: Watched,
}

impl Answerer for Scripted {
    fn name(&self) -> String {
        self.watched.name()
    }

    fn answer(&self, input: &[u8], patience: Patience) -> Result<Reply, Fault> {
        let Watched { witness, solver } = &self.watched;
        let number = witness.calls.fetch_add(1, Relaxed);
        if self.script.fatal_calls.contains(&number) {
            return Ok(Reply::Failed { verdict: Verdict::Crash, reason: String::new() });
        }
        if number >= self.script.first_call {
            let _alarm = self.script.patience.map(panic_unless_dropped_within);
            witness.watch(number, input, || solver.answer(input, patience))?;
        }
        Ok(Reply::OutOfReach)
    }
}

/// libFuzzer's own timer counts whole seconds, and would time the whole shrink.
fn panic_unless_dropped_within(time: Duration) -> mpsc::Sender<()> {
    let (alarm, waiting) = mpsc::channel();
    std::thread::spawn(move || {
        if waiting.recv_timeout(time) == Err(RecvTimeoutError::Timeout) {
            // libFuzzer ends a target at any thread's panic.
            panic!("{}", Script::IMPATIENT);
        }
    });
    alarm
}
