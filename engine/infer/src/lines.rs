//! The ways to explain one line, seen in many places, and what each costs in bits.

use crate::read::{Cursor, tokens};
use crate::shape::{Branch, Formula, Id, Item, Node, decimal, integer};

pub const FIELD_BITS: f64 = 8.0;
const MOST_FIELDS_IN_A_LINE: usize = 12;
const MOST_BRANCHES: usize = 12;
/// Counts are sought among this many of the latest fields.
const MOST_COUNTERS: usize = 10;

/// What a structure has declared so far.
#[derive(Clone, Default)]
pub struct Scope {
    pub next: Id,
    pub visible: Vec<Id>,
    /// The fields that already count something.
    pub used: Vec<Id>,
    /// The loop around.
    pub index: Option<Id>,
}

#[derive(Clone)]
pub struct Guess<T> {
    pub shape: T,
    pub bits: f64,
    pub scope: Scope,
}

impl<T> Guess<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Guess<U> {
        Guess { shape: change(self.shape), bits: self.bits, scope: self.scope }
    }
}

impl Scope {
    pub fn fresh(&mut self) -> Id {
        self.next += 1;
        self.next - 1
    }

    fn scalar(&mut self) -> Item {
        self.visible.push(self.next);
        Item::One(self.fresh())
    }

    fn array(&mut self, count: Formula, width: usize) -> Item {
        self.used.extend(count.ids());
        Item::Array { id: self.fresh(), count, fields: (0..width).map(|_| self.fresh()).collect() }
    }

    /// The formulas that could count something here. Contests favour a field as it is, the first
    /// that counts nothing yet.
    pub fn counts(&self, cursors: &[Cursor]) -> Vec<(Formula, f64)> {
        let is_size = |id: &Id| cursors.iter().all(|at| (0..1 << 24).contains(&at.value(*id)));
        let mut sizes = Vec::from_iter(self.visible.iter().copied().filter(is_size));
        sizes.drain(..sizes.len().saturating_sub(MOST_COUNTERS));
        let mut counts = Vec::new();
        for (rank, &of) in sizes.iter().enumerate() {
            let bits = 1.0 + 0.1 * rank as f64 + if self.used.contains(&of) { 1.5 } else { 0.0 };
            let linear = [(1, 0, 0), (1, -1, 4), (1, 1, 7), (2, 0, 6), (3, 0, 9), (1, -2, 11)];
            let rare = [(2, -1, 11), (2, 1, 11), (1, 2, 12), (2, -2, 12), (4, 0, 12)];
            counts.extend(linear.into_iter().chain(rare).map(|(times, plus, more)| {
                (Formula::Linear { of, times, plus }, bits + f64::from(more))
            }));
            counts.push((Formula::Product(of, of), bits + 10.0));
            counts.push((Formula::Pairs(of), bits + 11.0));
            counts.push((Formula::Power { of, plus: 0 }, bits + 9.0));
            counts.push((Formula::Power { of, plus: -1 }, bits + 11.0));
            for &earlier in &sizes[..rank] {
                counts.push((Formula::Product(earlier, of), bits + 9.0));
                counts.push((Formula::Sum(earlier, of), bits + 30.0));
            }
            if let Some(less) = self.index {
                counts.extend([0, 1].map(|plus| (Formula::Difference { of, less, plus }, 20.0)));
            }
        }
        counts.extend(self.index.map(|index| (Formula::offset(index, 0), 16.0)));
        counts
    }
}

/// The cheapest first. The first `skip` words are already explained.
fn items(rows: &[Cursor], scope: &Scope, skip: usize) -> Vec<Guess<Vec<Item>>> {
    let widths = Vec::from_iter(rows.iter().map(|row| tokens(row.line()).count() - skip));
    let (Some(&least), Some(&most)) = (widths.iter().min(), widths.iter().max()) else {
        return Vec::new();
    };
    let mut guesses = Vec::new();
    if least == most && most <= MOST_FIELDS_IN_A_LINE {
        let mut scope = scope.clone();
        let shape = (0..most).map(|_| scope.scalar()).collect();
        guesses.push(Guess { shape, bits: FIELD_BITS * (most as f64).max(0.5), scope });
    }
    if least == most && most > 6 {
        let mut scope = scope.clone();
        let shape = vec![scope.array(Formula::Fixed(most as i128), 1)];
        guesses.push(Guess { shape, bits: FIELD_BITS * 4.0, scope });
    }
    let (mut rows, mut before) =
        (rows.to_vec(), Guess { shape: vec![], bits: 0.0, scope: scope.clone() });
    for place in 0..=least.min(3) {
        guesses.extend(arrays(&rows, &widths, &before));
        for row in &mut rows {
            let value = tokens(row.line()).nth(skip + place).and_then(integer);
            row.set(before.scope.next, value.unwrap_or(-1));
        }
        before.shape.push(before.scope.scalar());
        before.bits += FIELD_BITS;
    }
    guesses.sort_by(|a, b| a.bits.total_cmp(&b.bits));
    guesses.truncate(4);
    guesses
}

/// Lines that have an array after the fields `before`.
fn arrays(rows: &[Cursor], widths: &[usize], before: &Guess<Vec<Item>>) -> Vec<Guess<Vec<Item>>> {
    let mut guesses = Vec::new();
    let is_steady = widths.iter().all(|&width| width == widths[0]);
    let has_own = |count: Formula| count.ids().all(|id| before.shape.contains(&Item::One(id)));
    let room = widths[0] - before.shape.len();
    let could_fit = |count| {
        rows[0]
            .count(count)
            .is_some_and(|count| [1, 2, 3].contains(&(room / count.max(1))) || count == 0)
    };
    for (count, bits) in
        before.scope.counts(rows).into_iter().filter(|&(count, _)| could_fit(count))
    {
        for (tuple, after, more) in [(1, 0, 0.0), (2, 0, 0.0), (3, 0, -3.0), (1, 1, 6.0)] {
            let fits = |(row, &width): (&Cursor, &usize)| {
                let values = row.count(count).map(|count| count.saturating_mul(tuple));
                values.is_some() && values == width.checked_sub(before.shape.len() + after)
            };
            let longest = || rows.iter().filter_map(|row| row.count(count)).max();
            if !rows.iter().zip(widths).all(fits) || longest() == Some(0) {
                continue;
            }
            let mut guess = before.clone();
            guess.shape.push(guess.scope.array(count, tuple));
            guess.shape.extend((0..after).map(|_| guess.scope.scalar()));
            guess.bits += FIELD_BITS * (tuple + after) as f64 + bits + more;
            // A width that never changes is weak evidence: pairs are commoner than a count of two.
            let is_narrow = is_steady && widths[0] <= 3 && (widths[0] < 3 || tuple > 1);
            guess.bits += if is_narrow { 8.0 } else { 0.0 };
            let is_contrived =
                is_steady && rows.len() > 2 && widths[0] <= 8 && (bits > 4.0 || tuple > 1);
            guess.bits += if is_contrived { 6.0 * widths[0] as f64 } else { 0.0 };
            guess.bits += match (before.shape.is_empty(), has_own(count)) {
                (true, _) => 0.0,
                (false, true) if !is_steady || before.scope.index.is_some() => 3.0 - tuple as f64,
                (false, _) => 10.0,
            };
            guesses.push(guess);
        }
    }
    guesses
}

fn either(rows: &[Cursor], scope: &Scope) -> Option<Guess<Node>> {
    let first = |row: &Cursor| tokens(row.line()).next().map(str::to_owned);
    let mut words = rows.iter().map(first).collect::<Option<Vec<_>>>()?;
    words.sort();
    words.dedup();
    let is_key = |word: &String| match decimal(word) {
        Some(_) => integer(word).is_some_and(|value| (0..10).contains(&value)),
        None => (1..20).contains(&word.len()) && !word.contains(['"', '\\']),
    };
    if !(2..=MOST_BRANCHES).contains(&words.len()) || !words.iter().all(is_key) {
        return None;
    }
    let (mut after, mut bits, mut branches) = (scope.clone(), FIELD_BITS + 2.0, Vec::new());
    let key = after.fresh();
    for word in words {
        let own = rows.iter().filter(|row| first(row).as_ref() == Some(&word));
        let own = Vec::from_iter(own.cloned());
        let best = items(&own, &after, 1).into_iter().next()?;
        // A word that comes again is likelier to be a command.
        bits += best.bits * 0.7 + if own.len() > 1 { 3.0 } else { 9.0 };
        after.next = best.scope.next;
        branches.push(Branch { word, items: best.shape });
    }
    let is_bare = branches.iter().all(|branch| branch.items.is_empty());
    (!is_bare).then_some(Guess { shape: Node::Either { key, branches }, bits, scope: after })
}

/// Free text, which may be empty, perhaps after a number. Numbers alone pass for it only outside
/// loops, or anything would be explained.
fn text(rows: &[Cursor], scope: &Scope) -> Option<Guess<Node>> {
    let has_words = rows.iter().any(|row| tokens(row.line()).any(|word| decimal(word).is_none()));
    let starts_with_number = |row: &Cursor| tokens(row.line()).next().and_then(integer).is_some();
    let mut scope = scope.clone();
    let number = (has_words && rows.iter().all(starts_with_number)).then(|| scope.scalar());
    let shape = Node::Line(number.into_iter().chain([Item::Text(scope.fresh())]).collect());
    let bits = if has_words { 34.0 } else { 70.0 };
    (has_words || scope.index.is_none()).then_some(Guess { shape, bits, scope })
}

pub fn lines(rows: &[Cursor], scope: &Scope) -> Vec<Guess<Node>> {
    let plain = items(rows, scope, 0).into_iter().map(|guess| guess.map(Node::Line));
    let either = scope.index.and_then(|_| either(rows, scope));
    plain.chain(either).chain(text(rows, scope)).collect()
}
