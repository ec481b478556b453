//! Fields that name an earlier row, such as the towns at the ends of a road.

use std::collections::{BTreeMap, BTreeSet};

use crate::ask::Probe;
use crate::build::{At, Change, To};
use crate::format::{Evidence, Format, Kind, Promise, Rule};
use crate::shape::{Formula, Id};
use crate::table::Table;
use crate::term;

/// Each such field, with the field that lists the names.
pub type References = BTreeMap<Id, Id>;

/// Those that the tests keep. Only a validator can show that a number is a name.
pub fn find(format: &Format, table: &Table, probe: Option<&Probe>) -> References {
    let mut found = References::new();
    for (&id, field) in &format.fields {
        let is_word = |id: Id| {
            !matches!(format.fields[&id].kind, Kind::Number { .. } | Kind::Key | Kind::Passes)
                && table.column(id).iter().all(|cell| !cell.text.contains(' '))
        };
        let is_listed_in = |&key: &Id| {
            let list = &format.fields[&key];
            let are_numbers =
                field.is_integer() && list.is_integer() && !field.is_size && probe.is_some();
            (are_numbers
                || (is_word(id)
                    && is_word(key)
                    && table.column(key).iter().any(|cell| cell.text.len() > 1)))
                && list.within.is_some_and(|rows| {
                    format.counts.contains_key(&rows) && field.within != Some(rows)
                })
                && format.is_distinct(key)
                && !found.contains_key(&key)
                && table.indexes(id, key).all(|index| index > 0)
                && probe.is_none_or(|probe| refuses_a_stranger(probe, format, id, key))
        };
        let key = format.ids().into_iter().take_while(|&key| key < id).find(is_listed_in);
        found.extend(key.filter(|_| !table.column(id).is_empty()).map(|key| (id, key)));
    }
    found
}

fn refuses_a_stranger(probe: &Probe, format: &Format, id: Id, key: Id) -> bool {
    let mut loose = format.clone();
    loose.promises.retain(|promise| promise.field() != id);
    (0..probe.tests.len()).find_map(|test| {
        let (own, names) = (probe.tests[test].column(id).last()?, probe.tests[test].column(key));
        let stranger = if format.fields[&id].is_integer() {
            let listed = BTreeSet::from_iter(names.iter().map(|name| name.number));
            let near = [own.number - 1, own.number + 1].into_iter();
            To::Value(Formula::Fixed(
                near.filter(|value| listed.first() < Some(value) && listed.last() > Some(value))
                    .find(|value| !listed.contains(value))?,
            ))
        } else {
            let mut letters = names.iter().flat_map(|name| name.text.bytes().last());
            let is_new = |&byte: &u8| {
                names.iter().all(|name| {
                    name.text.as_bytes().split_last()
                        != Some((&byte, &own.text.as_bytes()[..own.text.len() - 1]))
                })
            };
            To::Having { byte: letters.find(is_new)?, at_start: false }
        };
        probe.ask(&loose, test, &Change::default().pin(id, stranger, At::LastRow))
    }) == Some(false)
}

/// `format` with what `named` says of the fields that are references in it.
pub fn adopted(mut format: Format, named: &Format) -> Format {
    for (&id, field) in &named.fields {
        let Some(key) = field.names else { continue };
        let name = format.fields[&id].name.clone();
        let own = format.field_mut(id);
        *own = field.clone();
        (own.name, own.low.from, own.high.from) = (name, Evidence::Statement, Evidence::Statement);
        own.notes.insert("the tests suggest that it is a listed name");
        format.promises.retain(|promise| match promise {
            Promise::Holds { term, .. } => !term::ids(term).contains(&id),
            other => other.field() != id && *other != Promise::Distinct(vec![key]),
        });
        format.promises.push(Promise::Distinct(vec![key]));
        let is_kept = |promise: &&Promise| {
            matches!(promise, Promise::Differs { .. } | Promise::Distinct(_))
                && promise.field() == id
        };
        format.promises.extend(named.promises.iter().filter(is_kept).cloned());
        for (&rows, graph) in named.graphs.iter().filter(|(_, graph)| graph.ends[0] == id) {
            format.graphs.insert(rows, graph.clone());
            format.graphs.entry(rows).and_modify(|graph| _ = graph.rules.remove(&Rule::Ascending));
        }
    }
    format
}
