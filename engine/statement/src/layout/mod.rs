//! What stands on each line of the input, as far as the statement says.

mod block;
mod branches;
mod prose;

use crate::formula::{Expr, Name};
use crate::sections::Passage;
use crate::sentence::Clause;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Slot {
    One(Name),
    /// Values, tuples if it has several names, or the characters of one word. It may have no name.
    List {
        names: Vec<Name>,
        count: Option<Expr>,
        first: i128,
        is_word: bool,
    },
}

impl Slot {
    pub fn names(&self) -> &[Name] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::List { names, .. } => names,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Count {
    #[default]
    Once,
    Of(Expr),
    /// By some earlier number.
    Unknown,
    /// To the end of the file, or to a last line that says so.
    Open,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// What claims call it.
    pub id: usize,
    pub rows: Count,
    /// All that is mentioned, in order, with whether it is surely on this line.
    pub slots: Vec<(Slot, bool)>,
    /// How many values it is said to have.
    pub width: Option<usize>,
    /// Whether it comes from a format block, which mentions nothing else.
    pub is_exact: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Line(Line),
    /// The parts up to the matching `End`, or all the rest, are repeated. Passes count from `first`.
    Repeat {
        count: Count,
        first: i128,
        is_sure: bool,
    },
    End,
}

/// A kind of query: its first word, and the rest of its line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch {
    pub word: String,
    pub slots: Vec<Slot>,
}

pub struct Layout {
    pub parts: Vec<Part>,
    pub branches: Vec<Branch>,
    /// For each clause, the line that it is about.
    pub lines: Vec<Option<usize>>,
}

pub fn read(passages: &[Passage], clauses: &[Clause]) -> Layout {
    let branches = branches::read(passages);
    let (mut parts, lines) = prose::read(clauses);
    let Some(shown) = block::read(passages) else { return Layout { parts, branches, lines } };
    // A block may show one case, and leave it to the prose to say that there are several.
    let cases = parts.iter().take(2).position(|part| matches!(part, Part::Repeat { .. }));
    let has_own = shown.windows(2).take(1).any(
        |pair| matches!(pair, [Part::Line(line), Part::Repeat { .. }] if line.slots.len() == 1),
    );
    parts.truncate(cases.filter(|_| !has_own).map_or(0, |at| at + 1));
    parts.extend(shown);
    Layout { parts, branches, lines: vec![None; clauses.len()] }
}

/// How many passes go from `first` to `last`, and the number of the first.
fn span(first: &Expr, last: Expr) -> Option<(Expr, i128)> {
    let first = first.constant().filter(|first| (0..10).contains(first))?;
    Some((last.plus(1 - first), first))
}

/// Names side by side, where `a_1 a_2 ... a_n` is a list.
pub fn slots(items: &[Expr]) -> Option<Vec<Slot>> {
    let (mut slots, mut rest) = (Vec::new(), items);
    while let Some(item) = rest.split_off_first() {
        if !item.is_dots() {
            slots.push(Slot::One(item.name()?.clone()));
            continue;
        }
        while rest.first().is_some_and(Expr::is_dots) {
            rest = &rest[1..];
        }
        let bases = |slots: &[Slot]| {
            Vec::from_iter(slots.iter().map(|slot| match slot {
                Slot::One(name) => name.base.clone(),
                Slot::List { .. } => String::new(),
            }))
        };
        let next = Vec::from_iter(rest.iter().map_while(Expr::name).cloned().map(Slot::One));
        let ends_with = |slots: &[Slot], width| bases(slots).ends_with(&bases(&next[..width]));
        let width = (1..=next.len()).find(|&width| ends_with(&slots, width))?;
        let mut firsts = Vec::new();
        while ends_with(&slots, width) {
            firsts = slots.split_off(slots.len() - width);
        }
        let mut next = &next[..];
        while next.len() >= 2 * width && bases(&next[..width]) == bases(&next[width..2 * width]) {
            (next, rest) = (&next[width..], &rest[width..]);
        }
        let spans = firsts
            .iter()
            .zip(next)
            .map(|(first, last)| first.names()[0].spanning(&last.names()[0]));
        let spans = spans.collect::<Option<Vec<_>>>()?;
        let (count, first) = span(&spans[0].1, spans[0].2.clone())?;
        let names = spans.into_iter().map(|(any, ..)| any).collect();
        slots.push(Slot::List { names, count: Some(count), first, is_word: false });
        rest = &rest[width..];
    }
    Some(slots).filter(|slots| !slots.is_empty())
}
