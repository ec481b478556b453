//! With no validator to ask: ranges near the tests' own, and all promises that may not be chance.

use std::collections::BTreeSet;

use crate::format::{Field, Format, Kind, Promise, Rule, Side};
use crate::kinds::filled;
use crate::shape::{Formula, Id};
use crate::table::Table;

/// The least of 1, 2, 5, 10, 20 and so on that is not below `value`.
pub fn round_up(value: i128) -> i128 {
    let rounds = (0..36).flat_map(|zeros| [1, 2, 5].map(|digit| digit * 10_i128.pow(zeros)));
    rounds.into_iter().find(|&round| round >= value).unwrap_or(value)
}

pub fn guess(format: &mut Format, table: &Table) {
    let promises = std::mem::take(&mut format.promises);
    format.promises =
        promises.into_iter().filter(|promise| is_telling(format, table, promise)).collect();
    for graph in format.graphs.values_mut() {
        // A handful of edges are written lesser end first by habit.
        if table.column(graph.ends[0]).len() < 3 {
            graph.rules.remove(&Rule::Ascending);
        }
    }
    for id in format.ids() {
        if format.is_end(id) {
            continue;
        }
        for side in Side::BOTH {
            let ties = &format.fields[&id].bound(side).ties;
            let mut ties = Vec::from_iter(
                ties.iter().copied().filter(|&tie| is_natural(format, table, id, tie, side)),
            );
            ties.truncate(1);
            format.field_mut(id).bound_mut(side).ties = ties;
        }
        if let Kind::Text { class, head } = &mut format.field_mut(id).kind {
            *class = filled(class);
            *head = head.as_ref().map(filled);
        }
        widen(format, table, id);
    }
}

fn is_telling(format: &Format, table: &Table, promise: &Promise) -> bool {
    let (id, field) = (promise.field(), &format.fields[&promise.field()]);
    let pairs = table.groups(id).map(|group| group.len() - 1).sum::<usize>();
    let cells = table.column(id);
    match *promise {
        Promise::Parity { .. } => {
            let values = BTreeSet::from_iter(cells.iter().take(999).map(|cell| cell.number));
            // Round numbers are even, and samples favour them.
            values.iter().filter(|&value| value % 10 != 0).count()
                >= if field.is_size { 3 } else { 4 }
        }
        // A list is seldom sorted by a later column.
        Promise::Sorted(_) => pairs >= if field.is_element || field.line == id { 2 } else { 6 },
        Promise::Descending(_) => pairs >= 6,
        Promise::Differs { from, .. } => {
            field.high.tie().is_some() && field.high.tie() == format.fields[&from].high.tie()
                || cells.len() > 1
        }
        _ => true,
    }
}

/// A strict bound needs more evidence than the plain one beside it, which is nearly as safe.
fn is_natural(format: &Format, table: &Table, id: Id, tie: Formula, side: Side) -> bool {
    let field = &format.fields[&id];
    let touches = || table.column(id).iter().any(|cell| table.value(tie, cell) == cell.number);
    match tie {
        _ if field.is_text() => {
            field.exactly().is_some()
                || (tie.ids().all(|of| tie == Formula::offset(of, 0)) && touches())
        }
        Formula::Pairs(_) => field.is_size || touches(),
        Formula::Linear { of, plus, .. } => {
            let Some(other) = format.fields.get(&of) else { return true };
            let is_a_label = other.is_size && side == Side::High;
            let is_unlike = other.high.seen > field.high.seen.saturating_mul(100)
                || field.high.seen > other.high.seen.saturating_mul(100);
            let next_is_above = || {
                format.fields.values().any(|next| next.low.tie() == Some(Formula::offset(id, 1)))
            };
            let is_strict_label = is_a_label && plus == -1 && !field.is_size;
            (is_a_label || !is_unlike) && (!is_strict_label || touches() || next_is_above())
        }
        _ => true,
    }
}

/// Gives a field constant bounds a little past its values, and room for what it promises.
fn widen(format: &mut Format, table: &Table, id: Id) {
    let field = &format.fields[&id];
    let samples = table.column(id).len();
    let [mut high, low] = Side::BOTH.map(|side| near(field, samples, side));
    if let Some(tie) = field.low.tie() {
        high = high.max(format.reach_of(tie, Side::High));
    }
    if let Some(within) = field.within.filter(|_| format.is_distinct(id) && !field.is_text()) {
        high = high.max(round_up(low + format.reach(within, Side::High) - 1));
    }
    let is_label =
        |tie: Formula| tie.ids().all(|of| format.fields.get(&of).is_none_or(Field::takes_room));
    if let Some(tie) = field.high.tie() {
        let reach = format.reach_of(tie, Side::High);
        if field.is_text()
            || (is_label(tie) && !field.is_size && field.high.seen > 2)
            || reach / 4 <= high
        {
            high = i128::MAX;
        }
    }
    let field = format.field_mut(id);
    (field.low.value, field.high.value) = (low, high);
}

/// A bound a little past the values that a field has had in `samples` places.
pub fn near(field: &Field, samples: usize, side: Side) -> i128 {
    let (low, high) = (field.low.seen, field.high.seen);
    let unit =
        if let Kind::Number { places } = field.kind { 10_i128.pow(places as u32) } else { 1 };
    let is_fixed =
        low == high && if field.is_text() { samples >= 2 || high == 1 } else { samples >= 4 };
    let is_a_flag = !field.takes_room() && samples >= 6 && low >= -1 && high <= 3;
    match side {
        _ if is_fixed || is_a_flag => field.bound(side).seen,
        Side::Low if low < 0 && low == -1 && high > 1 => low,
        Side::Low if low < 0 => -round_up(-low),
        Side::Low if field.kind == Kind::Passes || field.is_text() => low.min(1),
        Side::Low if field.within.is_none() || field.is_size => low.min(2 * unit),
        Side::Low => low.min(unit),
        Side::High if high <= 0 => high,
        Side::High if field.takes_room() && high < 100 => round_up(high + high / 2 + 1),
        Side::High => round_up(high.max(if low < -1 { -low } else { 0 })),
    }
}
