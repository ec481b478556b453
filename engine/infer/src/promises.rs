//! Breaks each thing that the tests keep, to see whether the validator minds.

use std::collections::BTreeSet;

use crate::ask::Probe;
use crate::build::{At, Change, Others, To};
use crate::format::{Format, Kind, Promise, Rule, Side};
use crate::graphs;
use crate::kinds::{FAMILIES, few_words, filled};
use crate::observe::{find_ties, keeps};
use crate::shape::{Formula, Id};
use crate::table::Table;

/// A refusal may have another cause, so a promise is broken in up to this many ways.
const TRIES: usize = 4;
const MOST_TIES: usize = 6;

/// How many of a structure's counts cannot be changed, and how many can. A wrong structure's cannot.
pub fn stuck_and_free(probe: &Probe, format: &Format) -> (usize, usize) {
    let mut format = format.clone();
    format.promises.retain(|promise| !matches!(promise, Promise::Parity { .. }));
    for field in format
        .fields
        .values_mut()
        .filter(|field| field.is_size || (field.is_integer() && field.within.is_none()))
    {
        field.low.ties.clear();
        field.high.ties.clear();
    }
    let mut counts = BTreeSet::from_iter(format.counts.values().flat_map(|count| count.ids()));
    counts.retain(|id| format.fields.get(id).is_some_and(|field| field.is_size));
    counts.extend(format.ids().into_iter().filter(|id| format.fields[id].kind == Kind::Passes));
    let is_free = |&&id: &&Id| {
        let (low, high) = (format.fields[&id].low.seen, format.fields[&id].high.seen);
        let is_taken =
            |value| probe.ask(&format, 0, &Change::default().set(id, value)) == Some(true);
        [high + 1, low - 1, high + 2].into_iter().any(is_taken)
    };
    let free = counts.iter().filter(is_free).count();
    (counts.len() - free, free)
}

/// Later fields first: a change to an earlier one drags along all that is thought to depend on it.
pub fn check(probe: &Probe, format: &mut Format, table: &Table) {
    let promises = std::mem::take(&mut format.promises);
    // Most parities are chance, and would stand in the way of breaking the other promises.
    format.promises.extend(
        promises.iter().filter(|promise| !matches!(promise, Promise::Parity { .. })).cloned(),
    );
    for promise in promises.iter().rev() {
        check_promise(probe, format, promise);
    }
    for id in Vec::from_iter(format.graphs.keys().copied()) {
        check_graph(probe, format, table, id);
    }
    for id in format.ids().into_iter().rev() {
        let is_edge_count =
            format.graphs.values().any(|graph| graph.edges == Formula::offset(id, 0));
        check_equality(probe, format, id);
        if !format.is_end(id) && !is_edge_count {
            Side::BOTH.into_iter().for_each(|side| check_ties(probe, format, table, id, side));
        }
        check_text(probe, format, table, id);
    }
    // Some could not be broken while a tie that has since gone was in force.
    for promise in format.promises.clone() {
        check_promise(probe, format, &promise);
    }
}

fn pins(id: Id, values: impl IntoIterator<Item = To>) -> Vec<Change> {
    let both = |to| [At::LastRow, At::First].map(|at| Change::default().pin(id, to, at));
    values.into_iter().flat_map(both).collect()
}

fn check_promise(probe: &Probe, format: &mut Format, promise: &Promise) {
    let (id, mut without) = (promise.field(), format.clone());
    without.promises.retain(|other| other != promise);
    let field = &format.fields[&id];
    let changes = match *promise {
        Promise::Holds { .. } => return,
        Promise::Distinct(ref ids) => {
            let is_part = |other: &Promise| matches!(other, Promise::Distinct(own) if own.iter().all(|id| ids.contains(id)));
            if without.promises.iter().any(is_part) {
                // It is asked about once the narrower promise is gone.
                return;
            }
            let copy = |at| {
                ids.iter()
                    .fold(Change::default(), |change, &id| change.pin(id, To::Previous(0), at))
            };
            vec![copy(At::LastRow), copy(At::First)]
        }
        Promise::Sorted(_) => {
            pins(id, [To::Previous(-1), To::Value(Formula::Fixed(field.low.seen))])
        }
        Promise::Descending(_) => {
            pins(id, [To::Previous(1), To::Value(Formula::Fixed(field.high.seen))])
        }
        Promise::Differs { from, .. } => {
            let both = [field.high.seen, format.fields[&from].high.seen].map(|shared| {
                let shared = To::Value(Formula::Fixed(shared));
                Change::default().pin(from, shared, At::First).pin(id, shared, At::First)
            });
            let copy =
                Change::default().pin(id, To::FamiliarValue(Formula::offset(from, 0)), At::First);
            [&[copy], &both[..], &pins(id, [To::Value(Formula::offset(from, 0))])].concat()
        }
        Promise::Parity { .. } => {
            let values = [field.low.seen + 1, field.high.seen - 1, field.low.seen - 1];
            Vec::from(values.map(|value| {
                Change::default().pin(id, To::Value(Formula::Fixed(value)), At::First)
            }))
        }
        Promise::Once { mark, .. } => {
            pins(id, [true, false].map(|at_start| To::Having { byte: mark, at_start }))
        }
        Promise::SumAtMost { .. } | Promise::ProductAtMost { .. } => return,
    };
    // A question counts only if it does break the promise.
    let questions =
        probe.tests.iter().flat_map(|test| changes.iter().map(move |change| (change, test)));
    let inputs = questions.filter_map(|(change, test)| probe.build(&without, test, change));
    let mut broken = inputs.filter(|input| !keeps(&without, input, promise)).take(TRIES).peekable();
    let is_untried = broken.peek().is_none();
    let is_chance = broken.any(|input| probe.asker.ask(&input) == Some(true));
    let is_weak =
        matches!(promise, Promise::Parity { .. }) && !changes_parity_aside(probe, format, id);
    if !(is_chance || is_weak || (is_untried && matches!(promise, Promise::Parity { .. }))) {
        without.promises.push(promise.clone());
    }
    format.promises = without.promises;
}

/// A field that takes no other value either has some other promise than its parity.
fn changes_parity_aside(probe: &Probe, format: &Format, id: Id) -> bool {
    let field = &format.fields[&id];
    let values =
        [field.high.seen + 2, field.low.seen - 2].map(|value| To::Value(Formula::Fixed(value)));
    field.low.seen < field.high.seen || probe.any(format, &pins(id, values), TRIES) == Some(true)
}

/// The rows are no graph after all, so their fields are looked at afresh.
fn dissolve(format: &mut Format, table: &Table, id: Id, edge_count: Option<Id>) {
    let ends = format.graphs.remove(&id).into_iter().flat_map(|graph| graph.ends);
    for id in ends.chain(edge_count) {
        for side in Side::BOTH {
            let bound = format.field_mut(id).bound_mut(side);
            (bound.ties, bound.value) = (Vec::new(), bound.seen);
            find_ties(format, table, id, side);
        }
    }
}

fn check_graph(probe: &Probe, format: &mut Format, table: &Table, id: Id) {
    let graph = format.graphs[&id].clone();
    let edge_count = format.ids().into_iter().find(|&of| graph.edges == Formula::offset(of, 0));
    let past_the_last = To::Value(Formula::offset(graph.vertices, graph.base));
    let strays = graph.ends.map(|end| Change::default().pin(end, past_the_last, At::LastRow));
    if probe.any(format, &strays, TRIES) == Some(true) {
        return dissolve(format, table, id, edge_count);
    }
    // Room to break any one rule alone, if the validator takes a graph of that size.
    let mut roomy = Change::default().set(graph.vertices, 5);
    if let Some(of) = edge_count {
        roomy = roomy.set(of, 6);
    }
    let mut rules = graph.rules.clone();
    for &rule in &graph.rules {
        let changes = [roomy.clone(), Change::default()].map(|mut change| {
            change.edges.insert(id, Some(rule));
            change
        });
        let is_in_tree =
            rules.contains(&Rule::Connected) && graph.is_tree() && rule > Rule::Connected;
        let is_in_order = rules.contains(&Rule::Ascending)
            && !matches!(rule, Rule::Ascending | Rule::Connected | Rule::NoRepeats | Rule::NoLoops);
        if !is_in_tree && !is_in_order && probe.any(format, &changes, TRIES) == Some(true) {
            rules.remove(&rule);
        }
    }
    if rules.contains(&Rule::Ascending) && !rules.contains(&Rule::NoLoops) {
        return dissolve(format, table, id, edge_count);
    }
    format.graphs.entry(id).and_modify(|graph| graph.rules = rules);
    graphs::settle(format);
}

/// A field that never varies in the tests may equal another by chance.
fn check_equality(probe: &Probe, format: &mut Format, id: Id) {
    let Some(of) = format.fields[&id].exactly().and_then(|tie| tie.ids().next()) else { return };
    let (Some(other), mut without) = (format.fields.get(&of), format.clone()) else { return };
    Side::BOTH.into_iter().for_each(|side| without.field_mut(id).bound_mut(side).ties.clear());
    let moved = Change::default().set(of, other.high.seen + 1);
    let is_steady = format.fields[&id].low.seen == format.fields[&id].high.seen;
    if is_steady && probe.any(&without, &[moved], 2) == Some(true) {
        *format = without;
    }
}

/// Keeps the first tie that can be reached and cannot be passed.
fn check_ties(probe: &Probe, format: &mut Format, table: &Table, id: Id, side: Side) {
    let ties = std::mem::take(&mut format.field_mut(id).bound_mut(side).ties);
    let is_bound = |&tie: &Formula| {
        let past = match tie {
            Formula::Linear { of, times, plus } => {
                Formula::Linear { of, times, plus: plus + side.outward() }
            }
            // Nothing says one more than these, so a square stands in.
            _ => tie.ids().map(|of| Formula::Product(of, of)).next().unwrap_or(tie),
        };
        let at = |value| {
            let familiar = Change::default().pin(id, To::FamiliarValue(value), At::First);
            let small = Change { others: Others::Scattered, ..Change::default() };
            let mut changes = pins(id, [To::Value(value)]);
            changes.insert(0, familiar);
            changes.insert(2, small.pin(id, To::Value(value), At::LastRow));
            probe.any(format, &changes, TRIES + 2)
        };
        let is_reached =
            || table.column(id).iter().any(|cell| table.value(tie, cell) == cell.number);
        at(past) != Some(true)
            && !is_passed_by_moving(probe, format, id, tie, side)
            && (is_reached() || at(tie) == Some(true))
    };
    // One that only happens to equal the true bound does not move it.
    let moves = |tie: &Formula| {
        let Some((&of, other)) = tie.ids().find_map(|of| format.fields.get_key_value(&of)) else {
            return true;
        };
        let moved =
            Change::default().set(of, other.high.seen + 2).pin(id, To::Value(*tie), At::LastRow);
        probe.any(format, &[moved], 2) == Some(true)
    };
    let bounds = Vec::from_iter(ties.into_iter().take(MOST_TIES).filter(is_bound));
    let tie = bounds
        .iter()
        .copied()
        .find(|tie| bounds.len() > 1 && moves(tie))
        .or(bounds.first().copied());
    format.field_mut(id).bound_mut(side).ties.extend(tie);
}

/// Whether the field can stay among its own values while the other moves past it.
fn is_passed_by_moving(probe: &Probe, format: &Format, id: Id, tie: Formula, side: Side) -> bool {
    let Formula::Linear { of, times: 1, plus } = tie else { return false };
    let own = format.fields[&id].bound(side).seen;
    let moved = Change::default().set(of, own - plus - side.outward()).pin(
        id,
        To::Value(Formula::Fixed(own)),
        At::First,
    );
    let far =
        format.fields[&id].bound(if side == Side::High { Side::Low } else { Side::High }).seen;
    let further = Change::default().set(of, far - plus - side.outward()).pin(
        id,
        To::Value(Formula::Fixed(far)),
        At::First,
    );
    format.fields.contains_key(&of) && probe.any(format, &[moved, further], 2) == Some(true)
}

/// Whether text is one of a few words, and else which characters it may have.
fn check_text(probe: &Probe, format: &mut Format, table: &Table, id: Id) {
    let seen = BTreeSet::from_iter(table.column(id).iter().flat_map(|cell| cell.text.bytes()));
    let (seen, head) = match &format.fields[&id].kind {
        Kind::Text { class, head } => (class.clone(), head.clone()),
        _ => (seen, None),
    };
    if !matches!(format.fields[&id].kind, Kind::Text { .. } | Kind::Words(_))
        || !seen.iter().all(u8::is_ascii)
    {
        return;
    }
    let having =
        |byte, at_start| Change::default().pin(id, To::Having { byte, at_start }, At::First);
    let takes = |byte: u8| {
        probe.any(format, &[having(byte, false), having(byte, head.is_none())], 2) == Some(true)
    };
    let mut class = seen.clone();
    for family in FAMILIES {
        let unseen = Vec::from_iter(family.clone().filter(|byte| !seen.contains(byte)));
        let (Some(&first), Some(&last)) = (unseen.first(), unseen.last()) else { continue };
        let is_used = seen.range(family).next().is_some();
        if takes(last) && takes(first) && takes(unseen[unseen.len() / 2]) {
            class.extend(unseen);
        } else if is_used && format.fields[&id].is_text() {
            let takes_once =
                |&byte: &u8| probe.any(format, &[having(byte, false)], 1) == Some(true);
            class.extend(unseen.into_iter().filter(takes_once));
        }
    }
    let is_marked = seen.iter().any(u8::is_ascii_punctuation);
    let marks = b"#.*?-+_,!".iter().copied().filter(|mark| !seen.contains(mark));
    if takes(b'~') {
        // A validator that takes anything says nothing of what the statement allows.
        class = filled(&seen);
        format.field_mut(id).notes.insert("the validator takes any character");
        if !format.fields[&id].is_text() {
            return;
        }
    } else if is_marked {
        class.extend(
            marks.filter(|&mark| probe.any(format, &[having(mark, false)], 1) == Some(true)),
        );
    }
    let is_fixed = class == seen && format.fields[&id].exactly().is_none() && {
        let field = &format.fields[&id];
        let longer = [field.high.seen + 1, field.high.seen * 2]
            .map(|length| To::Value(Formula::Fixed(length)));
        let is_spelt = seen.iter().all(u8::is_ascii_alphabetic) && field.high.seen > 1;
        !field.is_text() || (is_spelt && probe.any(format, &pins(id, longer), TRIES) == Some(false))
    };
    let starts = |byte| probe.any(format, &[having(byte, true)], 2) == Some(true);
    let head = head.filter(|head| {
        !class
            .iter()
            .find(|byte| !head.contains(byte))
            .is_some_and(|&byte| starts(byte) && byte == b'0')
    });
    let is_capital = head.as_ref().is_some_and(|head| head.iter().all(u8::is_ascii_uppercase));
    let head = if is_capital && starts(b'Z') && starts(b'A') {
        Some((b'A'..=b'Z').collect())
    } else {
        head
    };
    let is_named = format
        .fields
        .values()
        .flat_map(|field| Side::BOTH.map(|side| field.bound(side).ties.clone()))
        .flatten()
        .any(|tie| tie.ids().any(|of| of == id));
    format.field_mut(id).kind =
        match few_words(table.column(id), 12).filter(|_| is_fixed && !is_named) {
            Some(words) => Kind::Words(words),
            None => Kind::Text { class, head },
        };
}
