//! A script as a generator.
//!
//! A try that fails is not recorded, and the next may only narrow the ranges that it draws from.
//! So a replay of the try that succeeded gives the same input.

mod families;
mod loops;
mod numbers;
mod output;
mod plan;
mod repair;
mod text;

use hardcase_core::{Fill, Source};

use crate::Script;
use crate::program::{Action, Command, Name, Span, Test};
use crate::read::{Stop, Walker};
use crate::state::State;
use crate::value::Trouble;
pub use families::Family;
pub use loops::MOST_PASSES;
pub use numbers::USUAL_PLACES;
use output::Output;
pub use plan::Plan;

/// By size.
const MOST_COUNT: [i64; 4] = [3, 8, 200, i64::MAX];
pub const VALUES: [u64; 4] = [100, 120, 3_000, 2_000_000];
const FILE_TRIES: [u32; 4] = [200, 200, 60, 40];
const STEPS: [u64; 4] = [30_000_000, 30_000_000, 60_000_000, 400_000_000];
/// Whatever the size, since a script's least file may be large.
const MOST_VALUES: u64 = 16_000_000;
const LOCAL_TRIES: u32 = 200;
/// Retried stretches that overlap lie inside each other, up to this depth.
const MOST_RETRY_DEPTH: u32 = 40;

pub enum Failure {
    /// Other choices may do.
    DeadEnd,
    /// No value fits after this many, so only a change to one of those may do.
    Stuck(u64),
    Troubled(Trouble),
}

impl From<Trouble> for Failure {
    fn from(trouble: Trouble) -> Self {
        Self::Troubled(trouble)
    }
}

type Made<T = ()> = Result<T, Failure>;

fn ensure(holds: bool) -> Made {
    if holds { Ok(()) } else { Err(Failure::DeadEnd) }
}

#[derive(Clone, Debug)]
pub enum Shortfall {
    Smaller(Span),
    HeldDown(Span),
    OtherValues(Span),
}

/// The innermost loop's current pass.
#[derive(Clone, Copy)]
struct Pass<'s> {
    place: usize,
    count: usize,
    /// The number of values that the file should have at most when it ends.
    allowance: u64,
    /// What a `WHILE`'s test should say after it.
    steering: Option<(&'s Test, bool)>,
}

struct Maker<'s> {
    plan: &'s Plan,
    state: State<'s>,
    output: Output,
    family: Option<Family>,
    fill: Fill,
    pass: Pass<'s>,
    values: u64,
    /// How many tries have failed around here. One gives up the family's values; more halve sizes.
    pressure: u32,
    retry_depth: u32,
    steps_at_start: u64,
    steps_wasted: u64,
    /// The command that runs, or that failed.
    current: Span,
    /// The command that failed last.
    culprit: Span,
    shortfall: Option<Shortfall>,
    /// The count of the loop that failed last, and how many passes it managed.
    reached: Option<(Name, usize)>,
}

pub struct File {
    pub input: Vec<u8>,
    pub shortfall: Option<Shortfall>,
}

/// A script's trouble is an error if no try was spared it.
pub fn make(
    script: &Script,
    source: &mut Source,
    fill: Fill,
    family: Option<Family>,
) -> Result<Option<File>, (Trouble, Option<Span>)> {
    let (mut steps, mut pressure, mut culprit) = (source.scale(STEPS), 0, 0..0);
    let (mut trouble, mut met_dead_end, mut reached) = (None, false, None);
    let file = source.attempt(source.scale(FILE_TRIES), |source| {
        if steps == 0 {
            return None;
        }
        let mut maker = Maker {
            plan: &script.plan,
            state: State::new(&script.program, steps, true),
            output: Output::new(),
            family,
            fill,
            pass: Pass { place: 0, count: 1, allowance: source.scale(VALUES), steering: None },
            values: 0,
            pressure,
            retry_depth: 0,
            steps_at_start: steps,
            steps_wasted: 0,
            current: 0..0,
            culprit: culprit.clone(),
            shortfall: None,
            reached,
        };
        let made =
            maker.block(source, &script.program.commands).and_then(|()| maker.approve(script));
        (steps, pressure, culprit) = (maker.state.steps.0, pressure + 1, maker.current);
        reached = maker.reached;
        match made {
            Ok(()) => return Some(File { input: maker.output.text, shortfall: maker.shortfall }),
            Err(Failure::DeadEnd | Failure::Stuck(_)) => met_dead_end = true,
            Err(Failure::Troubled(met)) => {
                trouble = trouble.take().or(Some((met, Some(culprit.clone()))))
            }
        }
        None
    });
    match trouble {
        Some(trouble) if file.is_none() && !met_dead_end && source.is_random() => Err(trouble),
        _ => Ok(file),
    }
}

impl<'s> Maker<'s> {
    /// Values can run together, and a regex can match more than was made for it.
    fn approve(&mut self, script: &Script) -> Made {
        let mut walker = Walker::new(script, &self.output.text, false);
        let verdict = walker.file();
        self.state.steps.0 = self.state.steps.0.saturating_sub(self.output.text.len() as u64);
        match verdict {
            Err(Stop::Troubled(trouble, span)) => {
                self.current = span.unwrap_or_default();
                self.state.steps.0 *= u64::from(trouble != Trouble::OutOfSteps);
                Err(trouble.into())
            }
            verdict => ensure(verdict.is_ok()),
        }
    }

    fn retried(
        &mut self,
        source: &mut Source,
        mut make: impl FnMut(&mut Self, &mut Source) -> Made,
    ) -> Made {
        let (mark, length, next) =
            (self.state.store.mark(), self.output.text.len(), self.output.next);
        let (values, pressure, pass) = (self.values, self.pressure, self.pass);
        let (shortfall, mut made, mut failures) = (self.shortfall.clone(), Ok(()), 0);
        self.retry_depth += 1;
        source.attempt(LOCAL_TRIES, |source| {
            let (steps, wasted) = (self.state.steps.0, self.steps_wasted);
            self.pressure = pressure + failures;
            made = make(self, source);
            if made.is_ok() {
                return Some(());
            }
            self.state.store.undo(mark);
            self.output.text.truncate(length);
            (self.output.next, self.values, self.pass) = (next, values, pass);
            (self.shortfall, self.culprit) = (shortfall.clone(), self.current.clone());
            self.steps_wasted = wasted + (steps - self.state.steps.0);
            failures += 1;
            let is_stuck = matches!(made, Err(Failure::Stuck(after)) if after == values);
            (is_stuck || self.is_hopeless()).then_some(())
        });
        self.retry_depth -= 1;
        self.pressure = pressure;
        made
    }

    /// Whether so much has been thrown away that earlier choices must be to blame.
    fn is_hopeless(&self) -> bool {
        let kept = self.steps_at_start - self.state.steps.0 - self.steps_wasted;
        self.state.steps.0 == 0 || self.steps_wasted > self.steps_at_start / 1_000 + 10 * kept
    }

    fn block(&mut self, source: &mut Source, block: &'s [Command]) -> Made {
        self.stretch(source, block, 0..block.len())
    }

    fn stretch(&mut self, source: &mut Source, block: &'s [Command], mut places: Span) -> Made {
        while let Some(place) = places.next() {
            match self.plan.facts[block[place].id].retried_through {
                Some(last) if self.retry_depth < MOST_RETRY_DEPTH => {
                    places.start = places.end.min(last + 1);
                    self.retried(source, |maker, source| {
                        let values = maker.values;
                        match (maker.command(source, block, place), &block[place].action) {
                            // Its passes have had their tries, so its count is to blame.
                            (Err(Failure::Stuck(_)), Action::Loop(_)) => {
                                Err(Failure::Stuck(values))
                            }
                            (made, _) => made,
                        }?;
                        maker.stretch(source, block, place + 1..places.start)
                    })?;
                }
                _ => self.command(source, block, place)?,
            }
        }
        Ok(())
    }

    fn command(&mut self, source: &mut Source, block: &'s [Command], place: usize) -> Made {
        let command = &block[place];
        self.current = command.span.clone();
        self.state.steps.take(1)?;
        match &command.action {
            Action::Space => self.write(b" "),
            Action::Newline => self.write(b"\n"),
            Action::Eof => {
                self.output.next.bytes = Default::default();
                ensure(self.output.next.may_end)
            }
            Action::Number(numeral) => self.number(source, block, place, numeral),
            Action::String(text) => {
                let text = self.state.value(text)?;
                self.spend(text.bytes()?.len() as u64 / text::BYTES_IN_A_VALUE)?;
                self.write(text.bytes()?)
            }
            Action::Regex(regex, target) => self.text(source, block, place, regex, target.as_ref()),
            Action::Loop(repeat) => self.repeat(source, command, repeat),
            Action::If(test, then, otherwise) => {
                let wish = test.peeks() && source.branch(2) == 1;
                let holds = self.state.holds(test, &mut self.output, wish)?;
                self.block(source, if holds { then } else { otherwise })
            }
            Action::Assert(_) | Action::Set(_) | Action::Unset(_) => {
                let repeats = self.repeats();
                self.silently(command)?;
                ensure(self.repeats() <= repeats)
            }
        }
    }

    /// Runs a command that makes no text.
    fn silently(&mut self, command: &Command) -> Made {
        self.state.steps.take(1)?;
        match &command.action {
            Action::Assert(test) => ensure(self.state.holds(test, &mut self.output, true)?)?,
            Action::Set(pairs) => self.state.set(pairs)?,
            Action::Unset(names) => self.state.unset(names)?,
            Action::If(test, then, otherwise) => {
                let holds = self.state.holds(test, &mut self.output, true)?;
                let branch = if holds { then } else { otherwise };
                branch.iter().try_for_each(|command| self.silently(command))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// How many rows repeat another, where they must not.
    fn repeats(&self) -> usize {
        let tables = self.plan.is_unique.iter().enumerate().filter(|(_, is_unique)| **is_unique);
        tables.map(|(table, _)| self.state.store.repeats(table)).sum()
    }

    fn write(&mut self, bytes: &[u8]) -> Made {
        ensure(self.output.write(bytes))
    }

    fn spend(&mut self, values: u64) -> Made {
        self.values += values;
        self.state.steps.take(values)?;
        ensure(self.values <= MOST_VALUES)
    }

    fn admit(&mut self, shortfall: Shortfall) {
        self.shortfall.get_or_insert(shortfall);
    }
}
