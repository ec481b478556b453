//! Asks the validator, within a budget, and never the same thing twice.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use hardcase_core::fingerprint;

use crate::build::{Change, build};
use crate::format::Format;
use crate::table::Table;
use crate::{Accepts, MOST_LARGE_QUESTIONS, MOST_QUESTIONS};

/// In bytes.
pub const LARGE: usize = 64 << 10;

pub struct Asker<'v> {
    validator: Accepts<'v>,
    answers: RefCell<HashMap<u64, bool>>,
    large: Cell<usize>,
    pub ran_out: Cell<bool>,
}

impl<'v> Asker<'v> {
    pub fn new(validator: Accepts<'v>) -> Self {
        Self {
            validator,
            answers: RefCell::default(),
            large: Cell::new(0),
            ran_out: Cell::new(false),
        }
    }

    /// Nothing once the budget is spent.
    pub fn ask(&self, input: &[u8]) -> Option<bool> {
        let key = fingerprint(input);
        let mut answers = self.answers.borrow_mut();
        if let Some(&answer) = answers.get(&key) {
            return Some(answer);
        }
        let large = self.large.get() + usize::from(input.len() > LARGE);
        if answers.len() >= MOST_QUESTIONS || large > MOST_LARGE_QUESTIONS {
            self.ran_out.set(true);
            return None;
        }
        self.large.set(large);
        Some(*answers.entry(key).or_insert((self.validator)(input)))
    }

    pub fn has_large_left(&self) -> bool {
        self.large.get() < MOST_LARGE_QUESTIONS
    }
}

/// The validator, and the valid tests that questions start from, the smallest first.
pub struct Probe<'a> {
    pub asker: &'a Asker<'a>,
    pub tests: Vec<Table<'a>>,
}

impl Probe<'_> {
    /// Nothing if it cannot be asked.
    pub fn ask(&self, format: &Format, test: usize, change: &Change) -> Option<bool> {
        self.asker.ask(&self.build(format, self.tests.get(test)?, change)?)
    }

    /// Spares the work of making a question that would not be asked.
    pub fn build(&self, format: &Format, test: &Table, change: &Change) -> Option<Vec<u8>> {
        let is_large = test.tokens() > LARGE / 2;
        if self.asker.answers.borrow().len() >= MOST_QUESTIONS
            || (is_large && !self.asker.has_large_left())
        {
            self.asker.ran_out.set(true);
            return None;
        }
        build(format, test, change)
    }

    /// Whether any of the first `most` questions that can be put is accepted: each change, on
    /// each test. Nothing if none can be put.
    pub fn any(&self, format: &Format, changes: &[Change], most: usize) -> Option<bool> {
        let answers = changes.iter().flat_map(|change| {
            (0..self.tests.len())
                .filter_map(|test| self.ask(format, test, change))
                .take(most.div_ceil(2))
        });
        let mut answers = answers.take(most).peekable();
        answers.peek()?;
        Some(answers.any(|is_accepted| is_accepted))
    }
}
