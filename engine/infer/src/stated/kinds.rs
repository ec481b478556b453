//! Whether a field is text or a number, where the statement says and the tests leave it open.

use std::collections::BTreeMap;

use hardcase_statement::{Expr, Fact, Relation, Statement};

use super::binding::Layout;
use super::rules::subjects;
use crate::format::{Format, Kind};
use crate::kinds::{MOST_PLACES, text};
use crate::shape::Id;
use crate::table::Table;

pub fn stated(statement: &Statement, layout: &Layout, table: &Table) -> BTreeMap<Id, Kind> {
    let outline = Format::outline(&layout.nodes);
    let mut kinds = BTreeMap::new();
    // The most places in a column of numbers, however long they are.
    let places = |id| {
        let mut cells = table.column(id).iter().map(|cell| {
            cell.text
                .trim_start_matches('-')
                .split_once('.')
                .unwrap_or((cell.text.trim_start_matches('-'), ""))
        });
        cells.try_fold(0, |most: usize, (whole, fraction)| {
            let is_plain = (whole == "0" || !whole.starts_with('0')) && !whole.is_empty();
            let is_number =
                is_plain && whole.bytes().chain(fraction.bytes()).all(|it| it.is_ascii_digit());
            (is_number
                && (fraction.is_empty() || whole.len() < 12)
                && fraction.len() <= MOST_PLACES)
                .then(|| most.max(fraction.len()))
        })
    };
    for claim in statement.claims.iter().filter(|claim| claim.is_firm) {
        let names = match &claim.fact {
            Fact::Compare(left, _, right) => {
                [left, right].into_iter().filter_map(Expr::name).cloned().collect()
            }
            Fact::Value(..) => claim.names.clone(),
            _ => Vec::new(),
        };
        let bindings = names.iter().flat_map(|name| super::binding::find(&layout.bindings, name));
        for binding in bindings.filter(|it| !it.is_length) {
            kinds.extend(places(binding.id).map(|places| (binding.id, Kind::Number { places })));
        }
    }
    let mut texts =
        Vec::from_iter(layout.bindings.iter().filter(|it| it.characters.is_some()).map(|it| it.id));
    for claim in &statement.claims {
        let mut ids = subjects(claim, layout)
            .into_iter()
            .map(|it| it.id)
            .filter(|id| !outline.fields[id].is_size);
        let is_named = !claim.names.is_empty();
        match &claim.fact {
            Fact::Alphabet(class) => {
                let fits = |&id: &Id| {
                    table
                        .column(id)
                        .iter()
                        .all(|cell| cell.text.bytes().all(|it| class.contains(&it)))
                };
                let ids = Vec::from_iter(
                    ids.filter(fits).filter(|id| is_named || !kinds.contains_key(id)),
                );
                let is_short = |id: &Id| {
                    !is_named
                        && places(*id).is_some()
                        && table.column(*id).iter().all(|cell| cell.text.len() < 3)
                };
                texts.extend(
                    ids.into_iter()
                        .filter(|id| !is_short(id) && (claim.is_firm || !kinds.contains_key(id))),
                );
            }
            Fact::Length(..) => {
                let is_word = |&id: &Id| {
                    places(id).is_none()
                        || (is_named
                            && !outline.fields[&id].is_element
                            && claim.is_firm
                            && (matches!(claim.fact, Fact::Length(Relation::Equal, _))
                                || !kinds.contains_key(&id)))
                };
                texts.extend(
                    ids.filter(is_word)
                        .filter(|id| table.column(*id).iter().all(|cell| cell.text.is_ascii())),
                );
            }
            &Fact::Places { most: most @ 1..=MOST_PLACES, .. } => {
                let is_decimal =
                    |&id: &Id| places(id).is_some_and(|own| own <= most && (own > 0 || is_named));
                kinds.extend(
                    ids.by_ref().filter(is_decimal).map(|id| (id, Kind::Number { places: most })),
                );
            }
            _ => {}
        }
    }
    kinds.extend(texts.into_iter().map(|id| (id, text(table.column(id)))));
    kinds
}
