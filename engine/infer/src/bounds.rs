//! Finds each field's constant bounds by asking, and the limits on sums and products of sizes.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use crate::ask::Probe;
use crate::build::{At, Change, Others, To};
use crate::caution::near;
use crate::format::{Evidence, Field, Format, Kind, Promise, Side};
use crate::ladder::{BOUNDLESS, greatest};
use crate::shape::{Formula, Id};
use crate::table::Table;

/// No list or text that is asked about is longer.
pub const LONGEST: i128 = 2_000_000;
pub const HAS_HOLES: &str = "some values are refused, by a promise that is not said here";

/// Values first, since a long list of distinct ones needs their range. Then sizes, and then what
/// is tied to them.
pub fn find(probe: &Probe, format: &mut Format, table: &Table) {
    let mut ids = format.ids();
    ids.retain(|&id| format.fields[&id].has_range() && !format.is_end(id));
    let is_edge_size = |id: Id| format.graphs.values().any(|graph| graph.vertices == id);
    ids.sort_by_key(|&id| {
        let field = &format.fields[&id];
        let is_tied = field.high.tie().is_some();
        (
            is_tied || field.takes_room(),
            is_tied,
            field.within.is_none()
                && !is_edge_size(id)
                && format.fields.values().any(|inner| inner.is_size && inner.within.is_some()),
        )
    });
    for side in [Side::Low, Side::High] {
        for &id in &ids {
            find_bound(probe, format, table.column(id).len(), id, side);
        }
    }
    for &id in &ids {
        find_sum(probe, format, table, id);
        find_product(probe, format, table, id);
    }
}

/// One way to put a value to the validator.
#[derive(Clone, Copy)]
struct Way {
    test: usize,
    /// With none, all the field's values move together, which keeps a shape.
    at: Option<At>,
    others: Others,
}

/// Values here grow outward: for a low bound they are negated.
struct Seeker<'a> {
    probe: &'a Probe<'a>,
    format: &'a Format,
    id: Id,
    side: Side,
    ways: Vec<Way>,
    /// The one that last worked.
    way: Cell<usize>,
    asked: RefCell<BTreeSet<i128>>,
}

impl Seeker<'_> {
    /// A step back, if the field's parity needs it.
    fn with_parity(&self, outward: i128) -> i128 {
        outward - self.format.parity(self.id).map_or(0, |rest| (outward - rest).rem_euclid(2))
    }

    fn accepts_by(&self, way: usize, outward: i128) -> bool {
        let Way { test, at, others } = self.ways[way];
        let value = self.with_parity(outward) * self.side.outward();
        let mut change = Change { others, ..Change::default() };
        match at {
            Some(at) => change = change.pin(self.id, To::Value(Formula::Fixed(value)), at),
            None => change.shifts = self.shifts(test, value),
        }
        let answer =
            self.probe.ask(self.format, test, &with_room(self.format, change, self.id, value));
        self.asked.borrow_mut().extend(answer.map(|_| outward));
        answer == Some(true)
    }

    /// What brings the field's furthest value in a test to `value`. The other end of a range goes along.
    fn shifts(&self, test: usize, value: i128) -> BTreeMap<Id, i128> {
        let (fields, sign) = (&self.format.fields, self.side.outward());
        let values = self.probe.tests[test].column(self.id).iter().map(|cell| cell.number * sign);
        let shift = value - values.max().unwrap_or(0) * sign;
        let starts_at = |end: Id, start: Id| {
            fields[&end].low.tie().is_some_and(|tie| tie.ids().any(|of| of == start))
        };
        let moved = fields
            .keys()
            .filter(|&&id| id == self.id || starts_at(id, self.id) || starts_at(self.id, id));
        moved.map(|&id| (id, shift)).collect()
    }

    fn accepts(&self, outward: i128) -> bool {
        self.accepts_by(self.way.get(), outward)
    }

    fn accepts_somehow(&self, outward: i128) -> bool {
        let way = (0..self.ways.len()).find(|&way| self.accepts_by(way, outward));
        way.inspect(|&way| self.way.set(way)).is_some()
    }

    /// Values from `from` on, by `step`, that have a chance under a promise such as being prime.
    fn window(&self, from: i128, step: i128) -> Vec<i128> {
        let field = &self.format.fields[&self.id];
        let is_rough = |value: &i128| {
            [2_i128, 3, 5, 7].iter().all(|prime| value % prime != 0 || value.abs() == *prime)
        };
        let values = (0_i128..).map(|steps| from + steps * step);
        match [field.low.seen, field.high.seen].iter().all(is_rough)
            && field.high.seen > 2
            && !field.takes_room()
        {
            true => values.filter(is_rough).take(14).collect(),
            false => values.take(if field.takes_room() { 3 } else { 5 }).collect(),
        }
    }

    /// And whether values are refused short of it.
    fn seek(&self, top: i128) -> (i128, bool) {
        let field = &self.format.fields[&self.id];
        let (start, step) = (
            field.bound(self.side).seen * self.side.outward(),
            self.format.parity(self.id).map_or(1, |_| 2),
        );
        let is_costly = field.takes_room() || field.high.tie().is_some();
        let mut limit = start;
        for _ in 0..self.ways.len() {
            if limit + step > top || !self.accepts_somehow(limit + step) {
                break;
            }
            limit =
                greatest(limit + step, top, unit(field), is_costly, &|value| self.accepts(value));
        }
        let is_plain = limit.abs() <= 1
            || (limit % 10 == 0 && limit > start + 10)
            || limit >= top
            || limit > 999 && is_costly;
        // A complete graph keeps many a promise that those a few edges short of it break.
        let pairs =
            field.bound(self.side).tie().filter(|tie| !matches!(tie, Formula::Linear { .. }));
        let full = pairs.into_iter().flat_map(|tie| (1..100).map(move |size| tie.value(|_| size)));
        let mut beyond = (self.window(limit + step + 1, 1).into_iter())
            .chain([limit + limit.abs(), 10 * limit])
            .chain(full.filter(|&value| value > limit).take(2));
        let Some(found) =
            beyond.find(|&value| !is_plain && limit < value && value <= top && self.accepts(value))
        else {
            return (limit, false);
        };
        // Among small numbers a window is too wide to vouch for its start.
        let reached = |rung: i128| {
            let near = self
                .window(rung, -1)
                .into_iter()
                .find(|&near| near > found && self.accepts(near))?;
            Some(if rung.abs() > 100 { rung } else { near })
        };
        let rungs =
            (0..24).map(|zeros| 10_i128.pow(zeros)).flat_map(|power| [power, -power]).chain([0]);
        let mut rungs = Vec::from_iter(rungs.filter(|&rung| found + 9 < rung && rung <= top));
        rungs.sort_unstable();
        let power = rungs.into_iter().map_while(reached).last().unwrap_or(found);
        let more = [2 * power, 5 * power].into_iter().filter(|&rung| rung > power && rung <= top);
        (more.map_while(reached).fold(power, i128::max), true)
    }
}

fn unit(field: &Field) -> i128 {
    if let Kind::Number { places } = field.kind { 10_i128.pow(places as u32) } else { 1 }
}

/// Raises the field that `id` is bounded by, so that it can be `value`.
fn with_room(format: &Format, change: Change, id: Id, value: i128) -> Change {
    let Some(tie) = format.fields[&id].high.tie() else { return change };
    let Some((of, field)) = tie.ids().find_map(|of| format.fields.get_key_value(&of)) else {
        return change;
    };
    if value
        <= tie
            .value(|_| if change.others == Others::Kept { field.low.seen } else { field.low.value })
    {
        return change;
    }
    let needed = match tie {
        Formula::Linear { times, plus, .. } => (value - plus + times - 1) / times,
        _ => (value.max(0).isqrt()..2 * value.max(0).isqrt() + 3)
            .find(|&size| tie.value(|_| size) >= value)
            .unwrap_or(value),
    };
    let needed = needed + i128::from(format.parity(*of).is_some_and(|rest| needed % 2 != rest));
    let needed = needed.min(format.reach(*of, Side::High));
    with_room(format, change.set(*of, needed), *of, needed)
}

fn ways(probe: &Probe, field: &Field, id: Id, side: Side) -> Vec<Way> {
    let tests = Vec::from_iter(
        (0..probe.tests.len()).filter(|&test| !probe.tests[test].column(id).is_empty()),
    );
    let (first, last) = (tests.first().copied().unwrap_or(0), tests.last().copied().unwrap_or(0));
    let [near, far] =
        if side == Side::High { [At::LastRow, At::First] } else { [At::First, At::LastRow] };
    let ways = match field.takes_room() && !field.in_branch {
        true => vec![
            (first, At::First, Others::LeastSizes),
            (first, At::First, Others::Scattered),
            (last, At::First, Others::Kept),
            (first, At::First, Others::Least),
        ],
        false => vec![
            (first, near, Others::Kept),
            (last, far, Others::Kept),
            (first, At::All, Others::Least),
        ],
    };
    let is_a_column =
        !field.takes_room() && !tests.is_empty() && probe.tests[last].column(id).len() > 1;
    let shifted = is_a_column.then_some(Way { test: last, at: None, others: Others::Kept });
    ways.into_iter()
        .map(|(test, at, others)| Way { test, at: Some(at), others })
        .chain(shifted)
        .collect()
}

fn find_bound(probe: &Probe, format: &mut Format, samples: usize, id: Id, side: Side) {
    let field = &format.fields[&id];
    let tie = field.bound(side).tie();
    let is_label = |tie: Formula| {
        field.within.is_some()
            && !field.is_size
            && tie.ids().all(|of| format.fields.get(&of).is_none_or(Field::takes_room))
    };
    let top = match (side, tie) {
        (Side::Low, Some(tie)) => -format.reach_of(tie, side),
        (Side::Low, None) if field.takes_room() => {
            -i128::from(field.is_text() && !field.in_branch && field.line != id)
        }
        (Side::High, Some(tie)) => format.reach_of(tie, side),
        _ => BOUNDLESS.max(field.bound(side).seen.abs()),
    };
    let is_capped = side == Side::High && field.takes_room() && top > LONGEST;
    let top = if is_capped { LONGEST.max(field.high.seen) } else { top };
    if tie.is_some_and(|tie| field.exactly().is_some() || (side == Side::High && is_label(tie))) {
        let bound = format.field_mut(id).bound_mut(side);
        (bound.value, bound.from) = (i128::MAX * side.outward(), Evidence::ValidatorAnswers);
        return;
    }
    let ways = ways(probe, field, id, side);
    let seeker =
        Seeker { probe, format, id, side, ways, way: Cell::new(0), asked: RefCell::default() };
    let (limit, has_holes) = seeker.seek(top);
    // The holes may be those of the field that it is tied to.
    let limit = if has_holes && tie.is_some() { top } else { seeker.with_parity(limit) };
    let is_unasked = (1000..top).contains(&limit)
        && !has_holes
        && seeker.asked.borrow().range(limit + 1..limit + 3).next().is_none();
    let is_endless = limit >= top && (is_capped || top >= BOUNDLESS);
    let cautious = near(field, samples, side);
    let digits =
        (is_endless && side == Side::High).then(|| most_digits(probe, format, id)).flatten();
    let field = format.field_mut(id);
    field.digits = digits;
    let is_confirmed = digits.is_some() || !(is_endless || is_unasked);
    field.bound_mut(side).from =
        if is_confirmed { Evidence::ValidatorAnswers } else { Evidence::Tests };
    field.bound_mut(side).value = if is_endless { cautious } else { limit * side.outward() };
    field.notes.extend(has_holes.then_some(HAS_HOLES));
    field.notes.extend(is_unasked.then_some("may go higher than could be asked"));
    field.notes.extend((is_endless && digits.is_none()).then_some(match side {
        Side::High => "no upper bound was found, so this one is a guess",
        Side::Low => "no lower bound was found, so this one is a guess",
    }));
}

/// Of a long integer. A limit that is not round is the validator's own, such as the 4,300 digits
/// that Python converts.
fn most_digits(probe: &Probe, format: &Format, id: Id) -> Option<i128> {
    let field = &format.fields[&id];
    let ties = format.fields.values().flat_map(|own| [own.low.tie(), own.high.tie()]).flatten();
    let is_free = field.low.ties.is_empty()
        && ties.flat_map(|tie| tie.ids()).all(|of| of != id)
        && format.promises.iter().all(|promise| promise.field() != id);
    if !field.is_integer() || field.takes_room() || field.low.value < 0 || !is_free {
        return None;
    }
    let mut as_text = format.clone();
    as_text.field_mut(id).kind = Kind::Text { class: (b'0'..=b'9').collect(), head: None };
    let answer = |digits| {
        let change = Change::default().pin(id, To::Value(Formula::Fixed(digits)), At::First);
        probe.ask(&as_text, probe.tests.len() - 1, &change)
    };
    let rounds = (1..=6).flat_map(|zeros| [1, 2, 3, 5].map(|head| head * 10_i128.pow(zeros)));
    let rounds = rounds.filter(|digits| (50..LONGEST).contains(digits));
    let digits = rounds.take_while(|&digits| answer(digits) == Some(true)).last()?;
    (answer(digits + 2) == Some(false)).then_some(digits)
}

/// For a size in each of many cases.
fn find_sum(probe: &Probe, format: &mut Format, table: &Table, id: Id) {
    let field = &format.fields[&id];
    let (Some(cases), true) =
        (field.within, field.takes_room() && field.exactly().is_none() && !field.in_branch)
    else {
        return;
    };
    let counter = match format.counts.get(&cases) {
        Some(&Formula::Linear { of, times: 1, plus: 0 }) if format.fields.contains_key(&of) => of,
        Some(_) => return,
        None => cases,
    };
    let (each, most_cases) = (format.reach(id, Side::High), format.reach(cases, Side::High));
    let answer = |count: i128, size: i128| {
        let change = Change { others: Others::LeastSizes, ..Change::default() }
            .set(counter, count)
            .set(id, size);
        probe.ask(format, 0, &with_room(format, change, id, size))
    };
    let count = most_cases.min(LONGEST / 2 / each.max(1)).max(2);
    if most_cases < 2
        || each < 2
        || !probe.asker.has_large_left()
        || answer(count, each) != Some(false)
    {
        return;
    }
    let full = greatest(1, count - 1, 1, true, &|count| answer(count, each) == Some(true));
    let halves = (2 * full).min(most_cases);
    let seen = table.groups(id).map(|group| group.iter().map(|cell| cell.number).sum()).max();
    if answer(halves, each / 2) == Some(true) {
        let most = (full * each).max(seen.unwrap_or(0));
        format.promises.push(Promise::SumAtMost { field: id, most });
    }
}

/// For two sizes on one line, as of a grid.
fn find_product(probe: &Probe, format: &mut Format, table: &Table, id: Id) {
    let field = &format.fields[&id];
    let is_free =
        |field: &Field| field.is_size && field.high.tie().is_none() && field.low.tie().is_none();
    let Some(&by) = field.visible.last().filter(|by| is_free(field) && is_free(&format.fields[by]))
    else {
        return;
    };
    let (rows, columns) = (format.reach(by, Side::High), format.reach(id, Side::High));
    let answer = |rows| {
        let change = Change { others: Others::LeastSizes, ..Change::default() };
        probe.ask(format, 0, &change.set(by, rows).set(id, columns))
    };
    let (least, top) = (format.reach(by, Side::Low).max(1), rows.min(2 * LONGEST / columns.max(1)));
    if format.fields[&by].line != field.line
        || top <= least
        || answer(top) != Some(false)
        || answer(least) != Some(true)
    {
        return;
    }
    let products =
        table.column(id).iter().map(|cell| cell.number * table.value(Formula::offset(by, 0), cell));
    let most = greatest(least, top - 1, 1, true, &|rows| answer(rows) == Some(true)) * columns;
    format.promises.push(Promise::ProductAtMost {
        field: id,
        by,
        most: products.fold(most, i128::max),
    });
}
