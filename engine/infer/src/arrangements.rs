//! The promises that a spec keeps by construction, and the fields that each might be about.

use hardcase_statement::Arrangement;

use crate::format::{Field, Format, Kind, Promise};
use crate::shape::Id;
use crate::table::Table;
use crate::term::{self, Atom, Term};

/// A grid with more kinds of cell has no one wall.
const MOST_CELLS: usize = 8;

/// One reading of some fields. It may take two promises to say.
pub struct Candidate {
    pub arrangements: Vec<Arrangement>,
    pub promises: Vec<Promise>,
    /// Whether a bound of one field by another shows that they are ends, or there is no other field.
    pub is_plain: bool,
}

impl Candidate {
    pub fn added_to(&self, format: &Format) -> Format {
        Format { promises: [&format.promises[..], &self.promises].concat(), ..format.clone() }
    }
}

/// Of those about the same fields, the loosest comes first.
pub fn candidates(format: &Format, table: &Table) -> Vec<Candidate> {
    let mut all = Vec::new();
    let loops = std::collections::BTreeSet::from_iter(
        format.fields.values().filter_map(|field| field.within),
    );
    for id in loops.into_iter().filter(|id| !format.graphs.contains_key(id)) {
        let mut row = format.row(id);
        if row.iter().all(|id| !format.fields[id].is_size) {
            row.retain(|id| matches!(format.fields[id].kind, Kind::Number { .. }));
            all.extend(polygons(format, &row));
            all.extend(boxes(format, table, &row));
        }
    }
    all.extend(format.fields.iter().flat_map(|(&id, field)| of_one_field(format, id, field)));
    all
}

fn over_rows(format: &Format, field: Id, term: Term) -> Promise {
    let own = &format.fields[&field];
    Promise::Holds { field, term, after: own.within.filter(|_| !own.is_element) }
}

fn polygons(format: &Format, row: &[Id]) -> Vec<Candidate> {
    let &[x, y] = row else { return Vec::new() };
    let promise =
        |function| over_rows(format, y, Term::Call(function, vec![term::field(x), term::field(y)]));
    let kinds = [("polygon", Arrangement::Polygon), ("convex", Arrangement::Convex)];
    let all = kinds.into_iter().flat_map(|(function, arrangement)| {
        [None, Some("clockwise"), Some("anticlockwise")].map(|direction| Candidate {
            arrangements: [arrangement]
                .into_iter()
                .chain(direction.map(|_| Arrangement::OneWayRound))
                .collect(),
            promises: [function].into_iter().chain(direction).map(promise).collect(),
            is_plain: true,
        })
    });
    all.collect()
}

/// Each axis is two ends or a start and a length, and each end is left out or not.
fn boxes(format: &Format, table: &Table, row: &[Id]) -> Vec<Candidate> {
    let mut layouts = Vec::<Vec<[Id; 2]>>::new();
    for four in row.windows(4) {
        layouts.push(vec![[four[0], four[2]], [four[1], four[3]]]);
        layouts.push(vec![[four[0], four[1]], [four[2], four[3]]]);
    }
    layouts.extend(row.windows(2).map(|two| vec![[two[0], two[1]]]));
    let is_tied = |&[start, end]: &[Id; 2]| {
        format.fields[&end].low.ties.iter().any(|tie| tie.ids().any(|of| of == start))
    };
    let rises = |&[start, end]: &[Id; 2]| {
        table
            .column(start)
            .iter()
            .zip(table.column(end))
            .all(|(start, end)| start.number <= end.number)
    };
    let mut all = Vec::new();
    for axes in layouts.iter().filter(|_| row.len() <= 6) {
        let others = row
            .iter()
            .copied()
            .filter(|id| !axes.as_flattened().contains(id) && format.fields[id].is_integer());
        let groups = Vec::from_iter(others.map(Some).chain([None]));
        let has_ends = axes.iter().all(rises);
        let has_lengths =
            axes.iter().all(|axis| format.fields[&axis[1]].low.seen > 0 && !is_tied(axis));
        let forms = [(has_ends, false), (has_lengths, true)].into_iter().filter(|form| form.0);
        for ((_, is_length), &group) in
            forms.flat_map(|form| groups.iter().map(move |group| (form, group)))
        {
            for is_open in [true, false]
                .into_iter()
                .filter(|&is_open| !is_open || format.fields[&axes[0][1]].is_integer())
            {
                let terms = axes.iter().flat_map(|axis| {
                    let [start, end] = axis.map(term::field);
                    let end = if is_length { Term::binary('+', start.clone(), end) } else { end };
                    [start, if is_open { Term::binary('-', end, Term::integer(1)) } else { end }]
                });
                let term = Term::Call("disjoint", terms.chain(group.map(term::field)).collect());
                all.push(Candidate {
                    arrangements: vec![Arrangement::Disjoint],
                    promises: vec![over_rows(format, row[row.len() - 1], term)],
                    is_plain: row.len() == 2 * axes.len()
                        || (axes.iter().all(is_tied) && 2 * axes.len() + 1 >= row.len()),
                });
            }
        }
    }
    all
}

fn of_one_field(format: &Format, id: Id, field: &Field) -> Vec<Candidate> {
    let of_each = |function| {
        let test = Term::Call(function, vec![term::field(id)]);
        let term = if field.is_element { Term::Call("all", vec![test]) } else { test };
        Promise::Holds { field: id, term, after: None }
    };
    let one =
        |arrangements, promise| Candidate { arrangements, promises: vec![promise], is_plain: true };
    match &field.kind {
        Kind::Text { class, .. }
            if class.iter().any(|one| b"([{<".contains(one))
                && class.iter().any(|one| b")]}>".contains(one)) =>
        {
            vec![one(vec![Arrangement::Balanced], of_each("balanced"))]
        }
        Kind::Text { class, .. }
            if field.within.is_some()
                && field.exactly().is_some()
                && (2..=MOST_CELLS).contains(&class.len()) =>
        {
            // `#` is the likeliest wall, and sorts first.
            let all = class.iter().map(|wall| {
                let open = class.iter().filter(|cell| *cell != wall).map(|&cell| char::from(cell));
                let term = Term::Call(
                    "connected",
                    vec![term::field(id), Term::Leaf(Atom::Text(open.collect()))],
                );
                one(vec![Arrangement::Connected], over_rows(format, id, term))
            });
            all.collect()
        }
        Kind::Number { places: 0 }
            if field.low.seen > 1 && !format.is_end(id) && field.names.is_none() =>
        {
            vec![one(Vec::new(), of_each("prime"))]
        }
        _ => Vec::new(),
    }
}
