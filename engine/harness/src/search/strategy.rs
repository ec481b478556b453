//! What differs from one search to another: which input comes next.

use std::time::{Duration, Instant};

use hardcase_core::{
    Answerer, Cancel, Choices, Fault, Provenance, Recording, Reference, Shortfall, ShortfallKind,
    Size, Subject, Trace, Trial, derive_seed,
};

use super::{Checked, Submission};

pub trait Strategy: Sync {
    /// `None` if this turn makes no input. Several jobs call it at once.
    fn draw(&self, turn: &Turn) -> Result<Option<Draw>, Fault>;

    fn attempt(&self, turn: &Turn, submission: &Submission, draw: &Draw) -> Result<Trial, Fault> {
        let try_as =
            |program: &dyn Answerer| turn.subject.trial(program, &draw.input, draw.known.clone());
        match submission.program.as_ref().filter(|program| !program.hash_seeds().is_empty()) {
            // By its number, so that an input which comes up again gets another seed.
            Some(program) => try_as(&program.seeded(derive_seed(0, turn.index))),
            None => try_as(&*submission.answerer),
        }
    }

    /// The number of its inputs, once that is known.
    fn length(&self) -> Option<u64> {
        None
    }

    /// Whether it makes inputs of its own until a program fails. No one of them then matters: a repeat
    /// is not run, and neither a time limit nor a reference that fails ends the search at once.
    fn is_endless(&self) -> bool {
        false
    }

    /// Called before each round, with the submissions that have not failed.
    fn plan_round(&mut self, _start: u64, _alive: &[&Submission]) {}

    /// How long an input took to make and to judge.
    fn note_time(&self, _index: u64, _time: Duration, _use: Use) {}

    /// Where the round that begins with input `start` ends.
    fn round_end(&self, _start: u64) -> u64 {
        u64::MAX
    }

    /// Called after each round, with its draws that have a recording, in order.
    fn learn(&mut self, _round: Vec<Tried>) {}

    /// The next input asked for is the first again, and every part will be run plainly.
    fn restart(&mut self) {}
}

/// What an input turned out to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    New,
    /// Or none was made.
    Repeat,
    /// That came out only after it was run.
    Invalid,
}

#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub subject: &'a Subject,
    pub index: u64,
    pub deadline: Option<Instant>,
    pub cancel: &'a Cancel,
}

impl Turn<'_> {
    pub fn must_stop(&self) -> bool {
        self.cancel.is_cancelled() || self.deadline.is_some_and(|end| Instant::now() >= end)
    }
}

/// A valid input, and where it came from.
#[derive(Clone, Debug)]
pub struct Draw {
    pub input: Vec<u8>,
    pub known: Option<Reference>,
    pub origin: Origin,
    /// Its choices, for a strategy that mutates them.
    pub recording: Option<Recording>,
    /// How many times its choices were mutated since they were random.
    pub generation: u32,
    /// A failure on it gives way to one on any of this many later inputs.
    pub deference: u64,
    /// Tries that the generator threw away.
    pub discards: u64,
    pub shortfall: Option<Shortfall>,
    /// By the problem's own validators.
    pub checked: Checked,
    /// Of the solution, for a strategy that steers.
    pub trace: Trace,
}

#[derive(Clone, Debug)]
pub enum Origin {
    /// Its name.
    Stored(String),
    Generated(Provenance),
    /// In a way that no choices repeat.
    Aimed(Size),
    Enumerated,
    Given,
}

pub struct Tried {
    pub draw: Draw,
    /// For each submission that was still in the search.
    pub trials: Vec<Option<Trial>>,
}

impl Draw {
    pub fn new(input: Vec<u8>, known: Option<Reference>, origin: Origin) -> Self {
        Self {
            input,
            known,
            origin,
            recording: None,
            generation: 0,
            deference: 0,
            discards: 0,
            shortfall: None,
            checked: Checked::Yes,
            trace: Trace::default(),
        }
    }

    /// `None` if choices that were edited make no fair input.
    pub fn generate(
        subject: &Subject,
        provenance: Provenance,
        record: bool,
    ) -> Result<Option<Self>, Fault> {
        let (generator, recipe) = (subject.require_generator()?, provenance.recipe);
        let mut source = if record { provenance.source().recorded() } else { provenance.source() };
        let made = if source.is_random() {
            let made = generator.require(&mut source, recipe);
            let made = made.and_then(|made| subject.require_fair(&made.input).map(|()| made));
            made.map_err(|fault| subject.blame_family(recipe, fault))?
        } else {
            // A program may well fail on draws that it would never make by itself.
            match generator.generate(&mut source, recipe) {
                Ok(Some(made)) if subject.unfair(&made.input)?.is_none() => made,
                _ => return Ok(None),
            }
        };
        let (known, discards) = (made.reference(), source.discards());
        let shortfall = made.shortfall.filter(|_| source.is_random());
        let recording = record.then(|| source.into_recording());
        Ok(Some(Self {
            recording,
            discards,
            shortfall,
            ..Self::new(made.input, known, Origin::Generated(provenance))
        }))
    }

    pub fn provenance(&self) -> Option<&Provenance> {
        if let Origin::Generated(provenance) = &self.origin { Some(provenance) } else { None }
    }

    /// `None` if nobody asked for a size, if the generator knows none, or if another stood in.
    pub fn size(&self, subject: &Subject) -> Option<Size> {
        let size = match &self.origin {
            Origin::Generated(_)
                if self
                    .shortfall
                    .as_ref()
                    .is_some_and(|lack| lack.kind == ShortfallKind::OtherSize) =>
            {
                None
            }
            Origin::Generated(provenance) => Some(provenance.size),
            Origin::Aimed(size) => Some(*size).filter(|&size| size < Size::Max),
            Origin::Enumerated => Some(Size::Tiny),
            Origin::Stored(_) | Origin::Given => None,
        };
        size.filter(|_| subject.generator.as_ref().is_some_and(|maker| maker.knows_sizes()))
    }
}

/// What it takes to make an input's neighbours.
#[derive(Clone, Debug)]
pub(super) struct Genome {
    pub(super) provenance: Provenance,
    pub(super) recording: Recording,
}

impl Genome {
    pub(super) fn of(draw: &mut Draw) -> Option<Self> {
        Some(Self { provenance: draw.provenance()?.clone(), recording: draw.recording.take()? })
    }

    pub(super) fn with_choices(&self, values: Vec<i64>) -> Provenance {
        Provenance { choices: Choices::Replay(values), ..self.provenance }
    }
}
