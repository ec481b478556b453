//! Promises that a few tests may keep by luck.

use hardcase_spec::Spec;

use crate::format::{Format, Promise};
use crate::learn::parse;
use crate::names::names;

/// What a guess from tests alone would be without such promises.
#[derive(Debug)]
pub struct Chance {
    pub loose: Spec,
    /// Each in words, with the loose spec that has only that one.
    pub promises: Vec<(String, Spec)>,
}

pub fn find(format: &Format) -> Option<Chance> {
    let names = names(format);
    let words = |promise: &Promise| {
        let name = &names[&promise.field()];
        Some(match promise {
            Promise::Distinct(_) if format.permutation(promise.field()).is_some() => return None,
            Promise::Distinct(ids) if ids.len() > 1 => {
                format!("the pairs ({}, {name}) are distinct", names[&ids[0]])
            }
            Promise::Distinct(_) => format!("the values of {name} are distinct"),
            Promise::Sorted(_) => format!("{name} is sorted"),
            Promise::Descending(_) => format!("{name} descends"),
            Promise::Differs { from, .. } => format!("{name} differs from {}", names[from]),
            Promise::Parity { rest, .. } => {
                format!("{name} is {}", if *rest == 0 { "even" } else { "odd" })
            }
            _ => return None,
        })
    };
    let mut loose = format.clone();
    // The names are those that the strict spec has.
    loose.fields.iter_mut().for_each(|(id, field)| field.name = names.get(id).cloned());
    loose.promises.retain(|promise| words(promise).is_none());
    let promises = format.promises.iter().filter_map(|promise| {
        let mut one = loose.clone();
        one.promises.push(promise.clone());
        Some((words(promise)?, parse(&one, &[])?.spec))
    });
    let promises = Some(Vec::from_iter(promises)).filter(|promises| !promises.is_empty())?;
    Some(Chance { loose: parse(&loose, &[])?.spec, promises })
}
