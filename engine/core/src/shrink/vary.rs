//! Changes to a valid input that often keep its promises, since most of it stays as it was.

use std::ops::Range;

use super::edit::Edit;

use crate::source::{Size, Source};
use crate::text::{List, Number, Outline};

/// A bound this far out is no bound: the outline has only guessed.
const UNBOUNDED: i128 = i64::MAX as i128;
const LONGEST: usize = 4 << 20;

/// A text with its structure.
#[derive(Clone, Copy)]
pub struct Outlined<'a> {
    pub text: &'a [u8],
    pub outline: &'a Outline,
}

/// `None` if the text has nothing of its kind. The flag asks for a longer text.
type Way = fn(&mut Source, Outlined, Outlined, &mut Edit, bool) -> Option<()>;

/// One change to `own`, perhaps with a piece of `donor`. It need not be valid.
pub fn vary(source: &mut Source, own: Outlined, donor: Outlined) -> Option<Vec<u8>> {
    let mut edit = Edit::default();
    let must_grow = source.size() >= Size::Medium && source.chance(1, 2);
    let ways: [Way; 7] = [
        change_list,
        change_word,
        change_number,
        add_item,
        change_list,
        redraw_field,
        change_lines,
    ];
    let first = if must_grow { source.pick(&[0, 3]) } else { source.even(0..=ways.len() - 1) };
    let mut ways = ways.iter().cycle().skip(first).take(ways.len());
    ways.find_map(|way| way(source, own, donor, &mut edit, must_grow))?;
    Some(edit.apply(own.text)).filter(|new| new != own.text && new.len() <= LONGEST)
}

/// One number of `own` that counts nothing, and another value within its limits.
pub fn any_move(source: &mut Source, own: Outlined) -> Option<(Number, i128)> {
    let number = *any(source, &values(own.outline))?;
    let near = (number.value.abs().min(UNBOUNDED / 1000) + 2) * source.pick(&[1, 1, 2, 100]);
    let to = number.value.saturating_add(source.even(-near as i64..=near as i64).into());
    Some((number.clone(), to.min(number.hi).max(number.lo)))
}

/// `own` with `length` items in `list`: its own, and then copies, whose numbers `change` gives from
/// the old ones and the item's place.
pub fn lengthened(
    own: Outlined,
    list: &List,
    length: usize,
    change: &dyn Fn(&Number, usize) -> i128,
) -> Vec<u8> {
    let (values, old, mut edit) = (values(own.outline), list.bounds.len() - 1, Edit::default());
    for twin in counted_alike(own.outline, list) {
        let copy = |place: usize| {
            let (item, mut changes) =
                (twin.bounds[place % old]..twin.bounds[place % old + 1], Edit::default());
            let first = values.partition_point(|number| number.span.start < item.start);
            for &number in values[first..]
                .iter()
                .take_while(|number| place >= old && number.span.end <= item.end)
            {
                let span = number.span.start - item.start..number.span.end - item.start;
                changes.set(&Number { span, ..number.clone() }, change(number, place));
            }
            changes.apply(&own.text[item])
        };
        let (span, all) = (twin.bounds[0]..twin.bounds[old], Vec::from_iter((0..length).map(copy)));
        edit.replace(
            span.clone(),
            laid_out_like(&own.text[span], old, all.iter().map(Vec::as_slice)),
        );
    }
    list.count.iter().for_each(|count| edit.set(count, count.value + length as i128 - old as i128));
    edit.apply(own.text)
}

fn any<'a, T>(source: &mut Source, items: &'a [T]) -> Option<&'a T> {
    items.len().checked_sub(1).map(|last| &items[source.even(0..=last)])
}

/// Mostly short, and never empty.
fn stretch(source: &mut Source, length: usize) -> Range<usize> {
    let longest = if source.chance(1, 2) { length } else { length.min(2) };
    let taken = source.even(1..=longest);
    let start = source.even(0..=length - taken);
    start..start + taken
}

/// Places below `length` are the old items, and the rest those of a donor that has `foreign`.
fn new_order(source: &mut Source, length: usize, foreign: usize, must_grow: bool) -> Vec<usize> {
    let mut order = Vec::from_iter(0..length);
    if must_grow {
        return order.repeat(source.scale([2, 2, 2, 6]));
    }
    let (part, at) = (stretch(source, length), source.even(0..=length));
    match source.even(0..=7) {
        0 => drop(order.drain(part)),
        1 => drop(order.splice(at..at, part)),
        2 => drop(order.splice(at..at, 0..length)),
        3 => order[part].reverse(),
        4 => source.shuffle(&mut order[part]),
        5 => order[part].rotate_left(1),
        // A pair around a stretch, as brackets are, or a push and its pop.
        6 => {
            order.insert(part.end, source.even(0..=length - 1));
            order.insert(part.start, source.even(0..=length - 1));
        }
        _ if foreign == 0 => order[part].fill(at.min(length - 1)),
        _ => {
            let gift = stretch(source, foreign).map(|place| length + place);
            let replaced = if source.chance(1, 2) { part } else { at..at };
            order.splice(replaced, gift);
        }
    }
    order
}

fn items<'a>(text: &'a [u8], list: &List) -> Vec<&'a [u8]> {
    list.bounds.windows(2).map(|item| &text[item[0]..item[1]]).collect()
}

/// The lists that one number counts change alike.
fn counted_alike<'a>(outline: &'a Outline, list: &'a List) -> impl Iterator<Item = &'a List> {
    outline.lists.iter().filter(move |other| {
        let is_as_long = other.bounds.len() >= list.bounds.len();
        std::ptr::eq(*other, list)
            || (list.count.is_some() && other.count == list.count && is_as_long)
    })
}

/// A copy of an item with other numbers, since a plain copy breaks any promise of distinctness.
fn add_item(
    source: &mut Source,
    own: Outlined,
    _: Outlined,
    edit: &mut Edit,
    _: bool,
) -> Option<()> {
    let list = any(source, &own.outline.lists).filter(|list| list.bounds.len() > 1)?;
    let (values, length) = (values(own.outline), list.bounds.len() - 1);
    let model = source.even(0..=length - 1);
    let at = if source.chance(1, 2) { length } else { source.even(0..=length) };
    // What the count becomes may be the label of a new vertex.
    let label = list.count.as_ref().map_or(length as i128, |count| count.value) + 1;
    for twin in counted_alike(own.outline, list) {
        let (item, mut changes) = (twin.bounds[model]..twin.bounds[model + 1], Edit::default());
        for &number in values.iter().filter(|number| item.contains(&number.span.start)).take(50) {
            let (lo, hi) = reach(source, number);
            let value = match source.even(0..=4) {
                0 => number.value,
                1 => label - source.pick(&[0, 1]),
                2 => source.even(lo..=hi).into(),
                _ => source.int(lo..=hi).into(),
            };
            let span = number.span.start - item.start..number.span.end.min(item.end) - item.start;
            changes.set(&Number { span, ..number.clone() }, value);
        }
        let (new, span) = (changes.apply(&own.text[item]), twin.bounds[0]..twin.bounds[length]);
        let mut all = items(own.text, twin)[..length].to_vec();
        all.insert(at, &new);
        edit.replace(span.clone(), laid_out_like(&own.text[span], length, all.into_iter()));
    }
    list.count.iter().for_each(|count| edit.set(count, label));
    Some(())
}

fn change_list(
    source: &mut Source,
    own: Outlined,
    donor: Outlined,
    edit: &mut Edit,
    must_grow: bool,
) -> Option<()> {
    let list = any(source, &own.outline.lists).filter(|list| list.bounds.len() > 1)?;
    let (length, field) = (list.bounds.len() - 1, list.count.as_ref().map(|count| count.field));
    let is_like = |other: &&List| other.count.as_ref().map(|count| count.field) == field;
    let gift = any(source, &Vec::from_iter(donor.outline.lists.iter().filter(is_like)))
        .map_or(Vec::new(), |list| items(donor.text, list));
    let order = new_order(source, length, gift.len(), must_grow);
    for twin in counted_alike(own.outline, list) {
        let span = twin.bounds[0]..twin.bounds[length];
        let pool = [&items(own.text, twin)[..length], &gift].concat();
        let chosen = order.iter().map(|&place| pool[place]);
        edit.replace(span.clone(), laid_out_like(&own.text[span], length, chosen));
    }
    if let Some(count) = &list.count {
        edit.set(count, count.value + order.len() as i128 - length as i128);
    }
    Some(())
}

/// `old` is the text of `length` items: lines, tokens or characters.
fn laid_out_like<'a>(old: &[u8], length: usize, new: impl Iterator<Item = &'a [u8]>) -> Vec<u8> {
    let are_characters = old.len() == length && !matches!(old, [b'0'..=b'9']);
    if old.ends_with(b"\n") || are_characters {
        return new.flatten().copied().collect();
    }
    let indent = &old[..old.len() - old.trim_ascii_start().len()];
    [indent, &Vec::from_iter(new.map(<[u8]>::trim_ascii)).join(&b' ')].concat()
}

/// Those that count nothing.
fn values(outline: &Outline) -> Vec<&Number> {
    let counts = outline.lists.iter().flat_map(|list| &list.count);
    let counts = rustc_hash::FxHashSet::from_iter(counts.map(|count| count.span.start));
    outline.numbers.iter().filter(|number| !counts.contains(&number.span.start)).collect()
}

fn reach(source: &mut Source, number: &Number) -> (i64, i64) {
    let far = (number.value.abs().min(UNBOUNDED / 1000) + 2) * source.pick(&[1, 3, 1000]);
    let bound =
        |bound: i128, guess: i128| (if bound.abs() < UNBOUNDED { bound } else { guess }) as i64;
    let lo = bound(number.lo, -far);
    (lo, bound(number.hi, far).max(lo))
}

fn change_number(
    source: &mut Source,
    own: Outlined,
    _: Outlined,
    edit: &mut Edit,
    _: bool,
) -> Option<()> {
    let values = values(own.outline);
    let (number, other) = (*any(source, &values)?, *any(source, &values)?);
    let (lo, hi) = reach(source, number);
    let value = match source.even(0..=3) {
        0 => number.value + source.pick(&[-1, 1, 2, -2]),
        1 => {
            source.chance(1, 2).then(|| edit.set(other, number.value));
            other.value
        }
        _ => source.int(lo..=hi).into(),
    };
    edit.set(number, value);
    Some(())
}

/// Shifting and scaling keep the order of a field's values, and which of them are equal.
fn redraw_field(
    source: &mut Source,
    own: Outlined,
    _: Outlined,
    edit: &mut Edit,
    _: bool,
) -> Option<()> {
    let mut values = values(own.outline);
    let (model, is_one_field) = (*any(source, &values)?, source.chance(1, 2));
    values.retain(|it| it.field == model.field || (!is_one_field && it.hi == model.hi));
    let (lo, hi) = reach(source, model);
    let room = i128::from(hi) / values.iter().map(|it| it.value.abs()).max()?.max(1);
    let way = source.even(0..=3);
    let step = i128::from(source.int(1..=room.clamp(2, UNBOUNDED) as i64));
    let mut values = values.into_iter();
    source.repeat(values.len(), |source| {
        let number = values.next()?;
        let value = match way {
            0 => number.value.checked_mul(step)?,
            1 => number.value + step,
            _ => source.int(lo..=hi).into(),
        };
        edit.set(number, value);
        Some(())
    });
    Some(())
}

fn words(text: &[u8]) -> Vec<&[u8]> {
    let is_number = |token: &[u8]| str::from_utf8(token).is_ok_and(|it| it.parse::<i64>().is_ok());
    let is_word = |token: &&[u8]| matches!(token, [b'0', _, ..]) || !is_number(token);
    text.split(u8::is_ascii_whitespace).filter(|it| !it.is_empty()).filter(is_word).collect()
}

fn change_word(
    source: &mut Source,
    own: Outlined,
    donor: Outlined,
    edit: &mut Edit,
    must_grow: bool,
) -> Option<()> {
    let word = *any(source, &words(own.text))?;
    let gift = any(source, &words(donor.text)).map_or(word, |gift| gift);
    let mut new = word.to_vec();
    match if must_grow { 3 } else { source.even(0..=5) } {
        0 => new = gift.to_vec(),
        1 | 2 => new[source.even(0..=word.len() - 1)] = *any(source, gift)?,
        _ => {
            let (order, pool) =
                (new_order(source, word.len(), gift.len(), must_grow), [word, gift]);
            let pool = pool.concat();
            new = order.into_iter().map(|place| pool[place]).collect();
        }
    }
    let start = word.as_ptr().addr() - own.text.as_ptr().addr();
    edit.replace(start..start + word.len(), new);
    Some(())
}

/// For a structure that the outline has missed: any earlier number may be what counts the lines.
fn change_lines(
    source: &mut Source,
    own: Outlined,
    donor: Outlined,
    edit: &mut Edit,
    must_grow: bool,
) -> Option<()> {
    let [lines, gift] = [own.text, donor.text]
        .map(|text| Vec::from_iter(text.split_inclusive(|&byte| byte == b'\n')));
    let kept = usize::from(lines.len() > 1);
    let (start, lines) = (lines[..kept].concat().len(), lines.get(kept..)?);
    lines.first()?;
    let gift = gift.get(kept..).unwrap_or_default();
    let (order, pool) = (new_order(source, lines.len(), gift.len(), must_grow), [lines, gift]);
    let pool = pool.concat();
    let numbers = &own.outline.numbers;
    let header = &numbers[..numbers.partition_point(|number| number.span.end <= start)];
    if let Some(count) = any(source, header).filter(|_| source.chance(3, 4)) {
        edit.set(count, count.value + order.len() as i128 - lines.len() as i128);
    }
    edit.replace(start..own.text.len(), order.iter().flat_map(|&at| pool[at]).copied().collect());
    Some(())
}
