//! Everything that the tests keep: ranges, bounds by other fields, and promises.

use std::collections::{BTreeMap, HashSet};

use crate::format::{Field, Format, Kind, Promise, Side};
use crate::graphs;
use crate::kinds::{are_binary, kind, text};
use crate::references::References;
use crate::shape::{Formula, Id, Node};
use crate::table::{Cell, Table};

/// Bounds are sought among this many of the latest fields, and the sizes.
const MOST_NEIGHBOURS: usize = 4;

/// What is known before the tests are looked at.
#[derive(Default)]
pub struct Known {
    pub kinds: BTreeMap<Id, Kind>,
    pub references: References,
    pub has_no_graph: bool,
}

pub fn observe(
    nodes: &[Node],
    table: &mut Table,
    Known { kinds, references, has_no_graph }: &Known,
) -> Format {
    let mut format = Format::outline(nodes);
    for (&id, field) in &mut format.fields {
        field.names = references.get(&id).copied();
        if field.is_integer() && field.names.is_none() {
            field.kind =
                kinds.get(&id).cloned().unwrap_or_else(|| kind(table.column(id), field.is_size));
        }
        field.example = table.column(id).first().map_or("1", |cell| cell.text).to_owned();
    }
    table.measure(&format);
    for id in format
        .ids()
        .into_iter()
        .filter(|id| !kinds.contains_key(id) && !references.contains_key(id))
    {
        find_digit_strings(&mut format, table, id);
    }
    table.measure(&format);
    for id in format.ids() {
        measure(&mut format, table, id);
    }
    for (&id, key) in references {
        let count = format.fields[key].within.and_then(|rows| format.counts.get(&rows)).copied();
        let field = format.field_mut(id);
        (field.low.seen, field.low.value, field.high.value) = (1, 1, i128::MAX);
        field.high.ties.extend(count);
    }
    if !has_no_graph {
        graphs::find(&mut format, table);
    }
    for id in format.ids() {
        if format.fields[&id].has_range() && !format.is_end(id) {
            Side::BOTH.into_iter().for_each(|side| find_ties(&mut format, table, id, side));
        }
    }
    format.promises =
        format.ids().into_iter().flat_map(|id| promises(&format, table, id)).collect();
    format
}

/// The formula that the length of a field's text always equals.
fn length(format: &Format, table: &Table, id: Id) -> Option<Formula> {
    let (field, cells) = (&format.fields[&id], table.column(id));
    let mut sizes = field.visible.clone();
    sizes.retain(|other| format.fields[other].is_integer() || format.fields[other].is_text());
    sizes.sort_by_key(|other| (format.fields[other].is_text(), format.fields[other].is_size));
    let is_steady = cells.iter().all(|cell| cell.text.len() == cells[0].text.len());
    let forms = [(1, 0), (1, -1), (2, 0), (1, 1), (2, 1), (2, -1), (3, 0)];
    let forms = forms.into_iter().take(if is_steady { 1 } else { forms.len() });
    let mut formulas = forms
        .flat_map(|(times, plus)| sizes.iter().map(move |&of| Formula::Linear { of, times, plus }));
    let fits = |tie| cells.iter().all(|cell| table.value(tie, cell) == cell.text.len() as i128);
    formulas.find(|&tie| fits(tie) && cells.iter().any(|cell| cell.text.len() > 1))
}

/// A number is text if another field always gives its length.
fn find_digit_strings(format: &mut Format, table: &Table, id: Id) {
    let (field, cells) = (&format.fields[&id], table.column(id));
    // Short numbers have some field's length by chance, unless they make a grid.
    let has = |least: usize| cells.iter().filter(|cell| cell.text.len() >= least).count();
    let is_a_grid = has(2) == cells.len() && (has(4) >= 3 || (3..cells.len()).contains(&has(3)));
    let is_long = has(5) > 0 || is_a_grid || are_binary(cells);
    let is_unsigned = cells.iter().all(|cell| !cell.text.starts_with('-'));
    let is_candidate = match field.kind {
        Kind::Number { places: 0 } => is_long && is_unsigned && !field.is_size && !field.is_element,
        Kind::Words(_) | Kind::Pattern(_) => cells.iter().all(|cell| cell.text.is_ascii()),
        _ => false,
    };
    let is_given = |tie: Formula| tie.ids().all(|other| format.fields[&other].is_integer());
    if is_candidate && length(format, table, id).is_some_and(is_given) {
        format.field_mut(id).kind = text(cells);
    }
}

fn measure(format: &mut Format, table: &Table, id: Id) {
    let numbers = || table.column(id).iter().map(|cell| cell.number);
    let length = format.fields[&id].is_text().then(|| length(format, table, id)).flatten();
    for (side, seen) in Side::BOTH.into_iter().zip([numbers().max(), numbers().min()]) {
        let bound = format.field_mut(id).bound_mut(side);
        (bound.seen, bound.value) = (seen.unwrap_or(1), seen.unwrap_or(1));
        bound.ties.extend(length);
    }
    for size in length.into_iter().flat_map(Formula::ids) {
        let size = format.field_mut(size);
        size.is_size |= size.is_integer();
    }
}

pub fn find_ties(format: &mut Format, table: &Table, id: Id, side: Side) {
    let (field, cells) = (&format.fields[&id], table.column(id));
    let may_be_tied =
        field.is_integer() || (field.is_text() && side == Side::High && field.high.seen > 1);
    if !may_be_tied || !field.bound(side).ties.is_empty() {
        return;
    }
    let slack = |tie: Formula| {
        cells.iter().try_fold(0_i128, |total, cell| {
            let slack =
                table.value(tie, cell).saturating_sub(cell.number).saturating_mul(side.outward());
            (slack >= 0).then(|| total.saturating_add(slack))
        })
    };
    let ties = candidates(format, field, side).into_iter();
    let mut ties = Vec::from_iter(ties.filter_map(|tie| Some((slack(tie)?, tie))));
    let is_odd = |tie: Formula| {
        tie.ids().any(|of| format.fields.get(&of).is_some_and(|other| !other.is_size))
    };
    ties.sort_by_key(|&(slack, tie)| (slack, is_odd(tie)));
    format.field_mut(id).bound_mut(side).ties = ties.into_iter().map(|(_, tie)| tie).collect();
}

/// The bounds that a setter might have written.
fn candidates(format: &Format, field: &Field, side: Side) -> Vec<Formula> {
    let mut ties = Vec::new();
    for (distance, &id) in field.visible.iter().rev().enumerate() {
        let other = &format.fields[&id];
        let is_beside = other.within == field.within && !field.is_element;
        let is_near = distance < MOST_NEIGHBOURS;
        let is_likely = match side {
            Side::High => other.is_size || is_near,
            Side::Low => is_near && is_beside && other.is_integer() && !format.is_end(id),
        };
        if is_likely
            && (other.is_integer() || other.is_text())
            && !(field.is_size && other.is_text())
        {
            ties.extend([-side.outward(), 0].map(|plus| Formula::offset(id, plus)));
        }
        if side == Side::High && other.is_size && !field.is_size && is_beside {
            ties.push(Formula::Pairs(id));
        }
    }
    let is_parent =
        |id: &Id| matches!(format.counts.get(id), Some(Formula::Linear { plus: -1, .. }));
    if let Some(index) = field.within.filter(is_parent).filter(|_| side == Side::High) {
        ties.extend([-1, 0].map(|plus| Formula::offset(index, plus)));
    }
    ties
}

fn promises(format: &Format, table: &Table, id: Id) -> Vec<Promise> {
    let (field, cells) = (&format.fields[&id], table.column(id));
    let mut promises = Vec::new();
    if format.is_end(id) || cells.is_empty() || matches!(field.kind, Kind::Key | Kind::Passes) {
        return promises;
    }
    let row = field.within.map(|within| format.row(within)).unwrap_or_default();
    let is_a_case = row.iter().any(|id| format.fields[id].is_size);
    if row.contains(&id) && !is_a_case && table.groups(id).any(|group| group.len() > 1) {
        promises.extend(over_rows(format, table, id, &row));
    }
    if field.is_integer() {
        let rest = cells[0].number.rem_euclid(2);
        if field.names.is_none() && cells.iter().all(|cell| cell.number.rem_euclid(2) == rest) {
            promises.push(Promise::Parity { field: id, rest });
        }
        let before = field.visible.last().filter(|other| {
            let (is_end, other) = (format.is_end(**other), &format.fields[other]);
            other.line == field.line
                && other.is_integer()
                && !other.is_size
                && !field.is_element
                && !is_end
        });
        let differs = |from| {
            cells.iter().all(|cell| table.value(Formula::offset(from, 0), cell) != cell.number)
        };
        promises.extend(
            before.filter(|&&from| differs(from)).map(|&from| Promise::Differs { field: id, from }),
        );
    }
    if let Kind::Text { class, .. } = &field.kind
        && class.len() <= 12
        && !field.in_branch
    {
        let is_once = |&mark: &u8| has_once(table, id, mark);
        let marks = Vec::from_iter(class.iter().copied().filter(is_once));
        let is_telling = marks.len() < class.len().min(4)
            && field.exactly().is_some()
            && (field.within.is_some() || class.len() < 5)
            && !is_a_case;
        promises.extend(
            marks.into_iter().filter(|_| is_telling).map(|mark| Promise::Once { field: id, mark }),
        );
    }
    promises
}

fn over_rows(format: &Format, table: &Table, id: Id, row: &[Id]) -> Vec<Promise> {
    let are_distinct = |ids: &[Id]| {
        let (mut seen, other) = (HashSet::new(), table.column(ids[0]));
        table.column(id).iter().zip(other).all(|(cell, other)| {
            if cell.row == 0 {
                seen = HashSet::new();
            }
            seen.insert((cell.text, other.text))
        })
    };
    let mut promises = Vec::new();
    if matches!(format.fields[&id].kind, Kind::Number { .. }) {
        match (is_ordered(table, id, 1), is_ordered(table, id, -1)) {
            (true, false) => promises.push(Promise::Sorted(id)),
            (false, true) => promises.push(Promise::Descending(id)),
            _ => {}
        }
    }
    if are_distinct(&[id]) {
        promises.push(Promise::Distinct(vec![id]));
    }
    if row.get(1) == Some(&id) && are_distinct(&row[..2]) {
        promises.push(Promise::Distinct(row[..2].to_vec()));
    }
    promises
}

/// Whether a question that was made from `format` keeps the promise.
pub fn keeps(format: &Format, input: &[u8], promise: &Promise) -> bool {
    let text = String::from_utf8_lossy(input);
    let tests = [Vec::from_iter(text.trim_end().lines())];
    let Ok(mut table) = Table::read(&format.nodes, &tests) else { return true };
    table.measure(format);
    let id = promise.field();
    let is_ordered = |sign| is_ordered(&table, id, sign);
    match promise {
        Promise::Sorted(_) => is_ordered(1),
        Promise::Descending(_) => is_ordered(-1),
        Promise::Once { mark, .. } => has_once(&table, id, *mark),
        // The change itself breaks these.
        _ => false,
    }
}

fn is_ordered(table: &Table, id: Id, sign: i128) -> bool {
    let rises = |pair: &[Cell]| (pair[1].number - pair[0].number) * sign;
    table.groups(id).all(|group| group.windows(2).all(|pair| rises(pair) >= 0))
}

fn has_once(table: &Table, id: Id, mark: u8) -> bool {
    let count = |cell: &Cell| cell.text.bytes().filter(|&byte| byte == mark).count();
    table.groups(id).all(|group| group.iter().map(count).sum::<usize>() == 1)
}
