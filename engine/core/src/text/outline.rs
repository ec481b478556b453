//! The structure that a reader saw in a text: which number counts which list, and each number's
//! limits. The text shrinker edits by it, and it shows which limits an input reaches.

use std::ops::Range;

use super::spell_short;

/// Numbers past this many are left out, unless they count a list. A text that long first needs
/// its lists cut.
const MOST_NUMBERS: usize = 200_000;

/// The bound of a number that is only guessed to be a field.
pub(crate) const NO_LIMIT: i128 = i128::MAX / 4;

/// One number in the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Number {
    pub span: Range<usize>,
    /// In units of its last decimal place, like the bounds.
    pub value: i128,
    pub lo: i128,
    pub hi: i128,
    pub places: usize,
    /// Whether it may be written with fewer.
    pub may_be_short: bool,
    /// Its place in [`Outline::fields`].
    pub field: usize,
}

impl Number {
    /// `text` with `value` in its place.
    pub fn changed(&self, text: &[u8], value: i128) -> Vec<u8> {
        let least = if self.may_be_short { 0 } else { self.places };
        [
            &text[..self.span.start],
            spell_short(value, self.places, least).as_bytes(),
            &text[self.span.end..],
        ]
        .concat()
    }
}

/// Items in a row: item `i` is the bytes `bounds[i]..bounds[i + 1]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct List {
    /// The number that must fall by one for each item dropped.
    pub count: Option<Number>,
    pub bounds: Vec<usize>,
}

/// All the values that went by one name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    pub places: usize,
    /// The widest bounds that it had.
    pub lo: i128,
    pub hi: i128,
    /// The extremes that it took.
    pub least: i128,
    pub greatest: i128,
    latest: Option<Number>,
    /// How many numbers it has been.
    times: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    pub fields: Vec<Field>,
    /// In the order of the text.
    pub numbers: Vec<Number>,
    pub lists: Vec<List>,
}

impl Outline {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// The numbers that stand alone and count nothing, such as a threshold or a capacity.
    pub fn singles(&self) -> impl Iterator<Item = &Number> {
        let is_a_count =
            |number: &Number| self.lists.iter().any(|list| list.count.as_ref() == Some(number));
        let once = self.fields.iter().filter(|field| field.times == 1 && field.hi != NO_LIMIT);
        once.flat_map(|field| &field.latest).filter(move |number| !is_a_count(number))
    }

    /// The fields that count a list, and the lengths, which are no number in the text.
    pub fn into_counts(self) -> Vec<Field> {
        let mut is_count = Vec::from_iter(self.fields.iter().map(|field| field.latest.is_none()));
        self.lists
            .iter()
            .flat_map(|list| &list.count)
            .for_each(|count| is_count[count.field] = true);
        self.fields
            .into_iter()
            .zip(is_count)
            .filter_map(|(field, is)| is.then_some(field))
            .collect()
    }

    /// Notes a value that has limits but is not a number in the text, such as a length.
    pub(crate) fn measure(&mut self, name: &str, value: i128, lo: i128, hi: i128) -> usize {
        let Some(index) = self.fields.iter().position(|field| field.name == name) else {
            let (name, least, greatest) = (name.to_owned(), value, value);
            self.fields.push(Field {
                name,
                places: 0,
                lo,
                hi,
                least,
                greatest,
                latest: None,
                times: 0,
            });
            return self.fields.len() - 1;
        };
        let field = &mut self.fields[index];
        (field.lo, field.hi) = (field.lo.min(lo), field.hi.max(hi));
        (field.least, field.greatest) = (field.least.min(value), field.greatest.max(value));
        index
    }

    pub(crate) fn add_number(&mut self, name: &str, mut number: Number) {
        number.field = self.measure(name, number.value, number.lo, number.hi);
        if self.numbers.len() < MOST_NUMBERS {
            self.numbers.push(number.clone());
        }
        let field = &mut self.fields[number.field];
        field.places = number.places;
        field.latest = Some(number);
        field.times += 1;
    }

    pub(crate) fn latest(&self, name: &str) -> Option<Number> {
        self.field(name)?.latest.clone()
    }
}
