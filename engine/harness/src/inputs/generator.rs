//! A user's generator, which gets a seed among its arguments.

use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use hardcase_core::{Choices, Fault, Generated, Generator, Language, Recipe, Source};
use hardcase_run::{BuildOptions, Executable, Limits, Program, Request, Run, Start};

use super::c_recorder;
use crate::Context;
use crate::parts::blame;

const RECORD_DRAWS: &str = include_str!("record_draws.py");
const SEED: &str = "{seed}";
const PROBES: u64 = 6;
/// The recorder finds its mode in this file, and leaves the draws there.
const DRAWS: &str = "draws";
/// Warm and plain runs do not agree on this much output by chance.
const ENOUGH_BYTES: usize = 32;

pub struct GeneratorProgram {
    program: Program,
    /// Arguments that a warm start cannot put the seed into, and so are given to each run.
    template: Option<Vec<String>>,
    /// The same generator, with its draws recorded or replayed. It is made when first needed,
    /// since C and C++ must be compiled again.
    recorder: OnceLock<Option<Program>>,
    /// Whether the recorder must do the seeding that the generator leaves out.
    reseed: bool,
    repeatable: bool,
    /// Whether it was asked for one input only.
    pub is_fixed: bool,
    /// What its author should know.
    pub warning: Option<String>,
}

impl GeneratorProgram {
    /// Runs it a few times, to see what it does with its seed.
    pub fn new(executable: Executable, arguments: Option<&[String]>) -> Result<Self, Fault> {
        let usual = [SEED.to_owned()];
        let arguments = arguments.unwrap_or(&usual);
        let has_seed = |word: &String| word.contains(SEED);
        let (executable, template) = match Vec::from_iter(arguments.split(has_seed))[..] {
            [all] => (executable.with_arguments(all), None),
            [before, after] if arguments[before.len()] == SEED => {
                (executable.with_arguments(before).taking_an_argument().with_arguments(after), None)
            }
            _ => (executable.plain(), Some(arguments.to_vec())),
        };
        let examine = |executable| {
            Self::examine(executable, template.clone(), arguments.iter().any(has_seed))
        };
        let warm = examine(executable.clone()).ok();
        let warm =
            warm.filter(|this| !this.program.uses_fork_server() || this.agrees_with_plain_runs());
        warm.map_or_else(|| examine(executable.plain()), Ok)
    }

    fn examine(
        executable: Executable,
        template: Option<Vec<String>>,
        gets_a_seed: bool,
    ) -> Result<Self, Fault> {
        let (program, recorder) = (Program::new(executable, Limits::TRUSTED), OnceLock::new());
        let mut this = Self {
            program,
            template,
            recorder,
            reseed: false,
            repeatable: true,
            is_fixed: false,
            warning: None,
        };
        let name = this.program.executable().name.clone();
        let complaint = match this.probe(gets_a_seed)? {
            Habit::UsesItsSeed => None,
            Habit::NeverVaries if !gets_a_seed => {
                let warning =
                    format!("{name} makes only one input, as its arguments have no {SEED}");
                return Ok(Self { is_fixed: true, warning: Some(warning), ..this });
            }
            Habit::Varies if !gets_a_seed => Some("gets no {seed}"),
            Habit::Varies => Some("ignores its seed: the same seed gave different inputs"),
            Habit::NeverVaries => Some("ignores its seed: different seeds gave the same input"),
        };
        this.reseed = complaint.is_some();
        this.reseed = this.reseed && this.recorder().is_some();
        this.repeatable = complaint.is_none() || this.reseed;
        this.warning = complaint.map(|complaint| match this.reseed {
            true if this.is_c() => format!("{name} {complaint}, so hardcase does the seeding"),
            true => format!("{name} {complaint}, so hardcase seeds `random` for it"),
            false => {
                format!("{name} {complaint}. A failing input is saved, as it cannot be made again")
            }
        });
        Ok(this)
    }

    fn is_c(&self) -> bool {
        self.program.executable().language.is_some_and(Language::is_c)
    }

    /// `None` unless the draws that it sees decide the whole output.
    fn recorder(&self) -> Option<&Program> {
        let build = || {
            let plain = Some(self.program.executable()).filter(|_| !self.is_fixed)?;
            let compiled = self.is_c().then(|| c_recorder::copies(plain)).into_iter().flatten();
            let copies = plain.with_hook(RECORD_DRAWS).into_iter().chain(compiled);
            copies
                .map(|copy| Program::new(copy, Limits::TRUSTED))
                .find(|copy| self.is_faithful(copy))
        };
        self.recorder.get_or_init(|| Start::Warm.during(build)).as_ref()
    }

    /// A seed taken from an address or the clock varies less between warm runs, or not at all.
    fn agrees_with_plain_runs(&self) -> bool {
        let (warm, mode) = match self.reseed.then(|| self.recorder()).flatten() {
            Some(recorder) => (recorder, self.recording_mode()),
            None => (&self.program, &b""[..]),
        };
        let (plain, mut agreed) = (warm.plain(), 0);
        for seed in 1..=2 * PROBES {
            let output = |program| self.run(program, seed, mode).map(Run::into_output).ok()?.ok();
            let expected = output(&plain);
            if output(warm) != expected {
                return false;
            }
            agreed += expected.map_or(0, |bytes| bytes.len().min(ENOUGH_BYTES / 2));
            if agreed >= ENOUGH_BYTES {
                break;
            }
        }
        true
    }

    fn probe(&self, gets_a_seed: bool) -> Result<Habit, Fault> {
        let output = |seed| self.output(self.run(&self.program, seed, b"")?);
        let first = output(1)?;
        if output(1)? != first {
            return Ok(Habit::Varies);
        }
        for seed in 2..=if gets_a_seed { 4 * PROBES } else { 2 } {
            let other = output(seed)?;
            if other != first {
                return Ok(if output(seed)? == other && output(1)? == first {
                    Habit::UsesItsSeed
                } else {
                    Habit::Varies
                });
            }
        }
        Ok(Habit::NeverVaries)
    }

    /// Whether it prints what the generator does, and prints that again from the draws alone.
    fn is_faithful(&self, recorder: &Program) -> bool {
        // `None` if recording changes the output.
        let replays = |seed| {
            let recorded = self.run(recorder, seed, self.recording_mode()).ok()?;
            if !self.reseed && self.run(&self.program, seed, b"").ok()?.stdout != recorded.stdout {
                return None;
            }
            let values: Vec<_> = draws(&recorded).map(|[value, ..]| value).collect();
            let replayed = self.run(recorder, 0, &replay_mode(&values)).ok()?;
            Some(!values.is_empty() && recorded.exit == Ok(0) && recorded.stdout == replayed.stdout)
        };
        let seeds = if self.is_c() { PROBES } else { 2 };
        let results: Option<Vec<_>> = (1..=seeds).map(replays).collect();
        results.is_some_and(|results| results.contains(&true))
    }

    fn recording_mode(&self) -> &'static [u8] {
        if self.reseed { b"reseed" } else { b"record" }
    }

    /// `mode` is for the recorder.
    fn run(&self, program: &Program, seed: u64, mode: &[u8]) -> Result<Run, Fault> {
        let (argument, file) = (&seed.to_string(), (!mode.is_empty()).then_some((DRAWS, mode)));
        let collect = if mode.is_empty() { "" } else { DRAWS };
        let request = Request { argument, files: file.as_slice(), collect, ..Request::default() };
        let Some(template) = &self.template else { return program.run(request) };
        let words = template.iter().map(|word| word.replace(SEED, argument));
        program.sibling(program.executable().clone().with_arguments(words)).run(request)
    }

    fn output(&self, run: Run) -> Result<Vec<u8>, Fault> {
        run.into_output().map_err(|failure| blame("generator", &self.program, failure))
    }
}

enum Habit {
    UsesItsSeed,
    Varies,
    NeverVaries,
}

fn replay_mode(values: &[i64]) -> Vec<u8> {
    values
        .iter()
        .fold("replay".to_owned(), |mode, value| mode + " " + &value.to_string())
        .into_bytes()
}

fn draws(run: &Run) -> impl Iterator<Item = [i64; 3]> {
    let words = run.collected.as_chunks::<8>().0;
    words.as_chunks::<3>().0.iter().map(|draw| draw.map(i64::from_ne_bytes))
}

impl Generator for GeneratorProgram {
    fn generate(&self, source: &mut Source, _: Recipe) -> Result<Option<Generated>, Fault> {
        let needs_recorder = self.reseed || !source.is_plain_random();
        let (seed, run) = match needs_recorder.then(|| self.recorder()).flatten() {
            None => {
                let seed = source.seed();
                (seed, self.run(&self.program, seed, b"")?)
            }
            Some(recorder) => {
                let (seed, mode) = match source.delegate() {
                    Choices::Seed(seed) | Choices::Uniform(seed) => {
                        (seed, self.recording_mode().to_vec())
                    }
                    Choices::Replay(values) => (0, replay_mode(&values)),
                };
                let run = self.run(recorder, seed, &mode)?;
                source.adopt(draws(&run));
                (seed, run)
            }
        };
        let input = self.output(run).map_err(|fault| fault.after(format!("with seed {seed}, ")))?;
        Ok(Some(Generated::new(input)))
    }

    fn is_program(&self) -> bool {
        true
    }

    fn knows_sizes(&self) -> bool {
        false
    }

    fn is_repeatable(&self) -> bool {
        self.repeatable
    }

    fn shows_its_choices(&self) -> bool {
        self.recorder().is_some()
    }
}

/// Whether a program that was given as a generator reads its input, as a solution would.
pub fn reads_its_input(context: &Context, path: &Path) -> bool {
    let Ok(built) = context.host.build(path, &BuildOptions::default()) else { return false };
    let limits = Limits { time: Duration::from_secs(2), ..Limits::TRUSTED };
    let program = Program::new(built.plain().with_arguments(["1"]), limits);
    program.run(Request::reading(b"1\n1\n1\n")).is_ok_and(|run| !run.ignored_its_input)
}
