//! POSIX extended regular expressions. The longest match wins, and a count of a million costs no
//! more than `*`.

mod parse;

use rustc_hash::FxHashSet;

use crate::state::Steps;
use crate::value::Trouble;

#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    Class(Class),
    Start,
    End,
    Sequence(Vec<Pattern>),
    Choice(Vec<Pattern>),
    Repeat { item: Box<Pattern>, least: usize, most: Option<usize> },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Class {
    pub accepted: Bytes,
    /// The members to generate, the simplest first. Never empty.
    pub offered: Vec<u8>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bytes([u64; 4]);

impl Bytes {
    pub const ALL: Self = Self([u64::MAX; 4]);

    #[inline]
    pub fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }

    pub fn members(self) -> impl Iterator<Item = u8> {
        (0..=u8::MAX).filter(move |&byte| self.has(byte))
    }

    pub fn opposite(self) -> Self {
        Self(self.0.map(|word| !word))
    }

    pub fn shared_with(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl FromIterator<u8> for Bytes {
    fn from_iter<I: IntoIterator<Item = u8>>(members: I) -> Self {
        let mut words = [0; 4];
        members.into_iter().for_each(|byte| words[usize::from(byte / 64)] |= 1 << (byte % 64));
        Self(words)
    }
}

impl Class {
    fn run(&self, text: &[u8], most: usize) -> usize {
        text.iter().take(most).take_while(|&&byte| self.accepted.has(byte)).count()
    }
}

impl Pattern {
    /// Its class and the limits on its length, if it is no more than that.
    pub fn as_run(&self) -> Option<(&Class, usize, Option<usize>)> {
        match self {
            Self::Class(class) => Some((class, 1, Some(1))),
            Self::Repeat { item, least, most } => match &**item {
                Self::Class(class) => Some((class, *least, *most)),
                _ => None,
            },
            _ => None,
        }
    }

    /// The length of the longest match at the start of `text`.
    pub fn longest(&self, text: &[u8], steps: &mut Steps) -> Result<Option<usize>, Trouble> {
        if let Some((class, least, most)) = self.as_run() {
            let length = class.run(text, most.unwrap_or(usize::MAX));
            return Ok((length >= least).then_some(length));
        }
        Ok(self.ends(text, vec![0], steps)?.pop())
    }

    /// Where matches end that begin at any of `starts`. Both are in rising order.
    fn ends(&self, text: &[u8], mut starts: Vec<usize>, steps: &mut Steps) -> Ends {
        steps.take(1 + starts.len() as u64)?;
        match self {
            _ if starts.is_empty() => {}
            Self::Start => starts.retain(|&at| at == 0),
            Self::End => starts.retain(|&at| at == text.len()),
            Self::Class(class) => starts.retain_mut(|at| {
                *at += 1;
                text.get(*at - 1).is_some_and(|&byte| class.accepted.has(byte))
            }),
            Self::Sequence(items) => {
                return items.iter().try_fold(starts, |at, item| item.ends(text, at, steps));
            }
            Self::Choice(options) => {
                let mut ends = Vec::new();
                for option in options {
                    ends.extend(option.ends(text, starts.clone(), steps)?);
                }
                ends.sort_unstable();
                ends.dedup();
                return Ok(ends);
            }
            Self::Repeat { item, least, most } => {
                let counts = [*least, most.unwrap_or(usize::MAX)];
                return match &**item {
                    Self::Class(class) => ends_of_runs(class, counts, text, &starts, steps),
                    _ => item.ends_of_repeats(counts, text, starts, steps),
                };
            }
        }
        Ok(starts)
    }

    fn ends_of_repeats(
        &self,
        [least, most]: [usize; 2],
        text: &[u8],
        starts: Vec<usize>,
        steps: &mut Steps,
    ) -> Ends {
        let (mut front, mut seen, mut done) = (starts, FxHashSet::default(), 0);
        while !front.is_empty() {
            if done >= least {
                front.retain(|&at| seen.insert(at));
            }
            if done == most {
                break;
            }
            front = self.ends(text, front, steps)?;
            done += 1;
        }
        let mut ends = Vec::from_iter(seen);
        ends.sort_unstable();
        Ok(ends)
    }
}

type Ends = Result<Vec<usize>, Trouble>;

fn ends_of_runs(
    class: &Class,
    [least, most]: [usize; 2],
    text: &[u8],
    starts: &[usize],
    steps: &mut Steps,
) -> Ends {
    let (mut ends, mut reach) = (Vec::new(), 0);
    for &start in starts {
        reach = reach.max(start);
        let length = class.run(&text[reach..], most - (reach - start));
        steps.take(length as u64)?;
        reach += length;
        ends.extend((start + least).max(ends.last().map_or(0, |last| last + 1))..=reach);
    }
    Ok(ends)
}
