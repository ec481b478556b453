//! Whether a field is a number, a choice of words, or text.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::format::Kind;
use crate::shape::{MOST_DIGITS, decimal};
use crate::table::Cell;

pub const FAMILIES: [RangeInclusive<u8>; 3] = [b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9'];
const MOST_WORDS: usize = 8;
pub const MOST_PLACES: usize = 18;

pub fn kind(cells: &[Cell], is_size: bool) -> Kind {
    let number = number(cells).filter(|_| is_size || !are_bits(cells));
    number.or_else(|| words(cells)).unwrap_or_else(|| match text(cells) {
        headed @ Kind::Text { head: Some(_), .. } => headed,
        plain => pattern(cells).unwrap_or(plain),
    })
}

fn bytes(bytes: impl Iterator<Item = u8>) -> BTreeSet<u8> {
    let mut has = [false; 256];
    bytes.for_each(|byte| has[usize::from(byte)] = true);
    (0..=u8::MAX).filter(|&byte| has[usize::from(byte)]).collect()
}

pub fn text(cells: &[Cell]) -> Kind {
    let head = bytes(cells.iter().filter_map(|cell| cell.text.bytes().next()));
    let tail = bytes(cells.iter().flat_map(|cell| cell.text.bytes().skip(1)));
    let class = &head | &tail;
    if tail.is_empty() || cells.iter().any(|cell| cell.text.is_empty()) {
        return Kind::Text { class, head: None };
    }
    if class.len() > 2 && class.iter().all(u8::is_ascii_digit) && !head.contains(&b'0') {
        return Kind::Text { class, head: Some((b'1'..=b'9').collect()) };
    }
    let is_apart = |byte: &u8| byte.is_ascii_uppercase() || byte.is_ascii_punctuation();
    match head.iter().all(is_apart) && tail.iter().all(u8::is_ascii_lowercase) {
        true => Kind::Text { class: tail, head: Some(head) },
        false => Kind::Text { class, head: None },
    }
}

fn number(cells: &[Cell]) -> Option<Kind> {
    let (mut places, mut whole) = (0, 0);
    for cell in cells {
        let own = decimal(cell.text)?.1;
        (places, whole) = (places.max(own), whole.max(cell.text.len() - own));
    }
    (places <= MOST_PLACES && whole + places <= MOST_DIGITS).then_some(Kind::Number { places })
}

pub fn are_binary(cells: &[Cell]) -> bool {
    cells.iter().all(|cell| cell.text.bytes().all(|byte| matches!(byte, b'0' | b'1')))
}

/// Such as 1011 and 110, which would pass for numbers.
fn are_bits(cells: &[Cell]) -> bool {
    let is_no_power = |cell: &Cell| cell.text.len() > 3 && cell.text.matches('1').count() > 1;
    are_binary(cells) && cells.iter().any(is_no_power)
}

/// The different texts, if they are few and short.
pub fn few_words(cells: &[Cell], most: usize) -> Option<Vec<String>> {
    let mut words = BTreeSet::new();
    for cell in cells {
        words.insert(cell.text);
        if words.len() > most || cell.text.len() > 40 || cell.text.split(' ').any(str::is_empty) {
            return None;
        }
    }
    Some(words.into_iter().map(str::to_owned).collect())
}

fn words(cells: &[Cell]) -> Option<Kind> {
    let words = few_words(cells, MOST_WORDS)?;
    let letters = BTreeSet::from_iter(words.iter().flat_map(|word| word.bytes()));
    let is_spelt =
        letters.len() > 3 && words.iter().all(|word| word.starts_with(char::is_alphabetic));
    let recur = cells.len() >= 2 * words.len() && words.iter().any(|word| word.len() > 1);
    (is_spelt && recur && words.len() > 1).then_some(Kind::Words(words))
}

/// Text with one layout of marks around runs of digits, such as 12:30 or 2020/01/31.
fn pattern(cells: &[Cell]) -> Option<Kind> {
    if cells.iter().any(|cell| !cell.text.is_ascii()) {
        return Some(foreign(cells));
    }
    let family = |byte: &u8| FAMILIES.iter().position(|family| family.contains(byte));
    let mut parts: Vec<(Option<usize>, BTreeSet<u8>, RangeInclusive<usize>)> = Vec::new();
    for cell in cells {
        let runs =
            Vec::from_iter(cell.text.as_bytes().chunk_by(|a, b| family(a) == family(b)).take(13));
        if parts.is_empty() {
            let part = |run: &&[u8]| (family(&run[0]), BTreeSet::new(), run.len()..=run.len());
            parts.extend(runs.iter().map(part));
        }
        if runs.len() != parts.len() || !(2..13).contains(&runs.len()) {
            return None;
        }
        for (run, (own, class, lengths)) in runs.into_iter().zip(&mut parts) {
            if family(&run[0]) != *own || (own.is_none() && run.len() > 1) {
                return None;
            }
            class.extend(run);
            *lengths = run.len().min(*lengths.start())..=run.len().max(*lengths.end());
        }
    }
    let has_marks = parts.iter().any(|(family, ..)| family.is_none());
    let is_telling =
        cells.len() > 3 || parts.iter().all(|(family, ..)| matches!(family, None | Some(2)));
    let spelt = parts.iter().map(|(_, class, lengths)| match (lengths.start(), lengths.end()) {
        (1, 1) => spell_class(class),
        (least, most) if least == most => format!("{}{{{most}}}", spell_class(&filled(class))),
        (least, most) => format!("{}{{{least},{most}}}", spell_class(&filled(class))),
    });
    (has_marks && is_telling).then(|| Kind::Pattern(spelt.collect()))
}

/// Classes are ASCII, so other characters are spelt out.
fn foreign(cells: &[Cell]) -> Kind {
    let all = BTreeSet::from_iter(cells.iter().flat_map(|cell| cell.text.chars()));
    let class = BTreeSet::from_iter(all.iter().filter(|one| one.is_ascii()).map(|&one| one as u8));
    let others = all.iter().filter(|one| !one.is_ascii()).map(char::to_string);
    let options = Vec::from_iter(others.chain((!class.is_empty()).then(|| spell_class(&class))));
    let lengths = || cells.iter().map(|cell| cell.text.chars().count());
    let (least, most) = (lengths().min().unwrap_or(1), lengths().max().unwrap_or(1));
    Kind::Pattern(format!("({}){{{least},{most}}}", options.join("|")))
}

/// With each family whose members are many, and are no set of commands such as LRUD.
pub fn filled(class: &BTreeSet<u8>) -> BTreeSet<u8> {
    let mut filled = class.clone();
    for family in FAMILIES {
        let seen = Vec::from_iter(class.range(family.clone()).copied());
        let (Some(&first), Some(&last)) = (seen.first(), seen.last()) else { continue };
        let is_a_start = first <= family.start() + 1 && last - first < 9;
        if is_a_start && (seen.len() > 2 || first.is_ascii_digit()) {
            filled.extend(first..=last);
        } else if seen.len() > if first.is_ascii_uppercase() { 6 } else { 4 } {
            filled.extend(family);
        }
    }
    filled
}

pub fn spell_class(class: &BTreeSet<u8>) -> String {
    let members = Vec::from_iter(class.iter().copied());
    if let [only] = members[..]
        && (only.is_ascii_alphanumeric() || b":,_=@".contains(&only))
    {
        return char::from(only).into();
    }
    let one = |&byte: &u8| match br"\[]^-&~/".contains(&byte) {
        true => format!("\\{}", char::from(byte)),
        false => char::from(byte).into(),
    };
    let runs = members.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, _, _, .., last] => format!("{}-{}", one(first), one(last)),
        _ => run.iter().map(one).collect(),
    });
    format!("[{}]", String::from_iter(runs))
}
