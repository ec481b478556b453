//! Grows a valid input under the validator, for a promise that no generator knows.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::ops::Range;

use hardcase_core::{
    List, Number, Outline, Outlined, Patience, Validator, derive_seed, lengthened,
};

use crate::search::answers::tokens;

const MOST_QUESTIONS: usize = 250;
const MOST_BYTES_ASKED: usize = 96 << 20;
const LONGEST: usize = 12 << 20;
const MOST_LISTS: usize = 3;
/// Random rows are given up once a single one has been refused this often in a row.
const MOST_REFUSALS: u32 = 10;
/// The length of the input of medium size that is kept on the way.
const MEDIUM: usize = 100;

/// How new rows come from the old.
enum Way {
    /// Copies, in each round of which these fields move on by so many times their spread. Once suits
    /// labels, and twice leaves room for what a row's other numbers add to its extent.
    Moved(BTreeSet<usize>, i128),
    Random,
}

struct Growth<'a> {
    format: &'a dyn Validator,
    questions: Cell<usize>,
    bytes: Cell<usize>,
    reached: Option<usize>,
}

/// Valid inputs that have many more rows than `test`, the longest last. If a generator has `reached`
/// so many tokens, each way gets one try at twice that.
pub fn grow(format: &dyn Validator, test: &[u8], reached: Option<usize>) -> Vec<Vec<u8>> {
    let growth = Growth { format, questions: Cell::new(0), bytes: Cell::new(0), reached };
    let mut grown = growth.longest_list(&growth.widened(test), usize::MAX);
    for _ in 1..MOST_LISTS {
        // The lists that are still short, such as the queries once the rows have grown.
        let further = grown.last().and_then(|text| growth.longest_list(text, MEDIUM / 2).pop());
        let Some(further) = further else { break };
        grown.truncate(1);
        grown.push(further);
    }
    grown
}

fn span(list: &List) -> Range<usize> {
    list.bounds[0]..list.bounds[list.bounds.len() - 1]
}

/// Those of the whole input, or of its only case.
fn outer_lists(outline: &Outline) -> Vec<&List> {
    let mut lists = Vec::<&List>::new();
    // Inner lists end first.
    for list in outline.lists.iter().rev().filter(|list| list.bounds.len() > 1) {
        let holds_it =
            |outer: &&List| outer.bounds.len() > 2 && span(outer).contains(&list.bounds[0]);
        lists.extend((!lists.iter().any(holds_it) && lists.len() < MOST_LISTS).then_some(list));
    }
    lists
}

/// The numbers in `list` that count nothing.
fn values<'a>(own: Outlined<'a>, list: &'a List) -> impl Iterator<Item = &'a Number> {
    let whole = span(list);
    let counts = own.outline.lists.iter().flat_map(|list| &list.count);
    let counts = BTreeSet::from_iter(counts.map(|count| count.field));
    let numbers = own.outline.numbers.iter();
    numbers
        .filter(move |number| whole.contains(&number.span.start) && !counts.contains(&number.field))
}

/// Rows move as a whole, along one axis of a point or a box, as an interval, or not at all.
fn ways(own: Outlined, list: &List) -> Vec<Way> {
    let fields = Vec::from_iter(BTreeSet::from_iter(values(own, list).map(|number| number.field)));
    if fields.is_empty() {
        return vec![Way::Moved(BTreeSet::new(), 0)];
    }
    let parts = fields.windows(2).chain(fields.chunks(1)).map(<[usize]>::to_vec);
    let alternate = fields.iter().copied().step_by(2).collect();
    let mut sets = Vec::new();
    for set in [fields.clone(), alternate]
        .into_iter()
        .chain(parts)
        .chain([Vec::new()])
        .map(BTreeSet::from_iter)
    {
        sets.extend((!sets.contains(&set)).then_some(set));
    }
    // Labels are all of a row's fields, or the two ends of an edge.
    let labels = [fields.len(), 2].map(|count| fields.iter().copied().take(count).collect());
    let labels = BTreeSet::from(labels).into_iter().map(|set| Way::Moved(set, 1));
    labels.chain(sets.into_iter().map(|set| Way::Moved(set, 2))).collect()
}

/// The roundest number above `least` and up to `most`, since a limit is likely to be round.
fn round(least: usize, most: usize) -> usize {
    let rounded = (0..=most.ilog10()).rev().map(|zeros| most - most % 10_usize.pow(zeros));
    rounded.into_iter().find(|&round| round > least).unwrap_or(most)
}

impl Growth<'_> {
    fn is_spent(&self) -> bool {
        self.questions.get() >= MOST_QUESTIONS || self.bytes.get() > MOST_BYTES_ASKED
    }

    fn passes(&self, input: &[u8]) -> bool {
        self.questions.update(|questions| questions + 1);
        self.bytes.update(|bytes| bytes + input.len());
        input.len() <= LONGEST && self.format.passes(input, Patience::Much)
    }

    /// With each single number at its greatest, as it may be the room that the rows have.
    fn widened(&self, test: &[u8]) -> Vec<u8> {
        let outline = self.format.outline(test).unwrap_or_default();
        let singles = Vec::from_iter(outline.singles());
        singles.into_iter().rev().fold(test.to_vec(), |text, number| {
            Some(number.changed(&text, number.hi))
                .filter(|wider| self.passes(wider))
                .unwrap_or(text)
        })
    }

    /// The best that any way makes of any list of up to `most_rows`.
    fn longest_list(&self, text: &[u8], most_rows: usize) -> Vec<Vec<u8>> {
        let outline = &self.format.outline(text).unwrap_or_default();
        let own = Outlined { text, outline };
        let lists = outer_lists(outline).into_iter().filter(|list| list.bounds.len() <= most_rows);
        let size = |inputs: &Vec<Vec<u8>>| inputs.last().map(|last| tokens(last).count());
        let grown = lists.map(|list| {
            let copied = ways(own, list).into_iter().map(|way| self.along(own, list, &way));
            let copied = copied.max_by_key(size).unwrap_or_default();
            // Random rows take the most questions.
            let is_short = size(&copied) < Some(10 * MEDIUM) && values(own, list).next().is_some();
            let random = if is_short { self.along(own, list, &Way::Random) } else { Vec::new() };
            let best = std::cmp::max_by_key(copied, random, size);
            // Text that the validator lets grow without end has a limit that it does not check.
            let is_endless = list.count.is_none() && best.last().map(Vec::len) > Some(LONGEST / 2);
            if is_endless { Vec::new() } else { best }
        });
        grown.max_by_key(size).unwrap_or_default()
    }

    /// One of medium length and the longest, if the list grows in this way at all.
    fn along(&self, own: Outlined, list: &List, way: &Way) -> Vec<Vec<u8>> {
        let old = list.bounds.len() - 1;
        let stride = match way {
            Way::Moved(fields, times) => {
                let moved = values(own, list).filter(|number| fields.contains(&number.field));
                let values = BTreeSet::from_iter(moved.map(|number| number.value));
                values
                    .last()
                    .zip(values.first())
                    .map_or(0, |(most, least)| times * (most - least + 1))
            }
            Way::Random => 0,
        };
        let in_the_list = tokens(&own.text[span(list)]).count().max(1);
        let leap = 2 * self.reached.unwrap_or(0) * old / in_the_list;
        let (mut seeds, mut step, mut refusals, mut grown) =
            (vec![0; old], old.max(4).max(leap), 0, Vec::new());
        while step > 0 && refusals < MOST_REFUSALS && !self.is_spent() {
            let length = seeds.len();
            seeds.resize(round(length, length + step), self.questions.get() as u64);
            if matches!(way, Way::Moved(_, 1)) {
                // Half a copy may use labels that only the whole one brings.
                seeds.resize((seeds.len() / old * old).max(length + old), 0);
            }
            let input = lengthened(own, list, seeds.len(), &|number, place| match way {
                Way::Moved(fields, _) if fields.contains(&number.field) => {
                    number.value.saturating_add(stride.saturating_mul((place / old) as i128))
                }
                Way::Moved(..) => number.value,
                Way::Random => {
                    let random =
                        derive_seed(derive_seed(seeds[place], place as u64), number.field as u64);
                    number.lo
                        + i128::from(random) % number.hi.saturating_sub(number.lo).saturating_add(1)
                }
            });
            if self.passes(&input) {
                grown.truncate(usize::from(length > MEDIUM / 2));
                grown.push(input);
                (step, refusals) = ((2 * step).min(seeds.len()), 0);
                continue;
            }
            seeds.truncate(length);
            refusals += u32::from(step == 1);
            step = match way {
                _ if length == old && self.reached.is_some() => 0,
                Way::Random if length < 100 * MEDIUM => step.div_ceil(2),
                _ if length == old || step < (length / 16).max(old) => 0,
                _ => step / 2,
            };
        }
        grown
    }
}
