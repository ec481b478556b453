//! The stored inputs, and then random ones of every size without end.

use hardcase_core::{
    Example, ExampleKind, Fault, Patience, Provenance, Reply, Schedule, Size, Strictness, Subject,
    derive_seed,
};

use super::{Draw, Origin, Strategy, Turn};

/// With no oracle to ask, a test of more bytes than this counts as large.
const LONG_TEST: usize = 20_000;

#[derive(Clone)]
pub struct Scheduled {
    seed: u64,
    pub(super) schedule: Schedule,
    pub(super) families: usize,
    /// For each stored input, its number and its place among the subject's.
    stored: Vec<(u64, usize)>,
}

impl Scheduled {
    /// A stored input that is too large for the oracle waits for the first small ones, so that a
    /// time limit there does not hide a plain wrong answer.
    pub fn new(subject: &Subject, seed: u64, schedule: Schedule) -> Result<Self, Fault> {
        let is_large = |example: &Example| {
            let oracle = subject.oracle.as_ref().filter(|_| example.kind != ExampleKind::Sample);
            let is_long = example.kind == ExampleKind::Own && example.input.len() > LONG_TEST;
            oracle.map_or(is_long, |oracle| {
                oracle.answer(&example.input, Patience::Little) == Ok(Reply::OutOfReach)
            })
        };
        let mut places = Vec::from_iter(0..subject.examples.len());
        places.sort_by_key(|&place| subject.examples[place].kind == ExampleKind::Own);
        let (large, early): (Vec<_>, _) =
            places.into_iter().partition(|&place| is_large(&subject.examples[place]));
        let later = early.len() as u64 + schedule.first_small_inputs();
        let stored = (0..).zip(early).chain((later..).zip(large)).collect();
        Ok(Self { seed, schedule, families: subject.require_generator()?.families().len(), stored })
    }

    /// How many stored inputs come before any other.
    pub(super) fn stored_first(&self) -> u64 {
        (0..).zip(&self.stored).take_while(|(place, (number, _))| place == number).count() as u64
    }

    /// The input's place among the subject's stored ones, or else among the generated ones.
    fn place_of(&self, index: u64) -> Result<usize, u64> {
        let found = self.stored.binary_search_by_key(&index, |&(number, _)| number);
        found.map(|at| self.stored[at].1).map_err(|stored_before| index - stored_before as u64)
    }

    /// `None` for a stored input.
    pub(super) fn size_of(&self, index: u64) -> Option<Size> {
        self.place_of(index).err().map(|place| self.schedule.slot(place, 0).0)
    }

    /// The number of inputs that it takes to see all that is stored, and every size.
    pub fn first_round(&self) -> u64 {
        self.stored.len() as u64 + self.schedule.first_round()
    }
}

impl Strategy for Scheduled {
    fn draw(&self, &Turn { subject, index, .. }: &Turn) -> Result<Option<Draw>, Fault> {
        let place = match self.place_of(index) {
            Ok(place) => return stored(subject, &subject.examples[place]).map(Some),
            Err(place) => place,
        };
        let (size, recipe) = self.schedule.slot(place, self.families);
        let provenance = Provenance::seeded(derive_seed(self.seed, place), size, recipe);
        // A small failure says more than one on a full-size input that came out of turn.
        let deference = if self.schedule.is_scout(place) {
            self.schedule.first_small_inputs() - place
        } else {
            0
        };
        Ok(Draw::generate(subject, provenance, false)?.map(|draw| Draw { deference, ..draw }))
    }

    fn is_endless(&self) -> bool {
        true
    }
}

fn stored(subject: &Subject, example: &Example) -> Result<Draw, Fault> {
    let Example { path, input, .. } = example;
    if let Some(validator) = &subject.validator {
        let invalid = |flaw| Fault::new(format!("{path} is invalid: {flaw}")).on(input);
        validator.validate(input, Strictness::Lenient)?.map_err(invalid)?;
    }
    Ok(Draw::new(input.to_vec(), example.reference(), Origin::Stored(path.clone())))
}
