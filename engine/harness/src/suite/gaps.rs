//! The limits that a suite does not reach.

use hardcase_core::{Field, Recipe, Size, Source, Subject, spell_scaled};

/// Generated inputs that are looked at for fields which no test has, such as a kind of query.
const SPECIMENS: u64 = 50;

/// A limit that no test reaches.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Gap {
    pub field: String,
    #[serde(rename = "end", serialize_with = "end")]
    pub is_upper: bool,
    pub limit: String,
    /// `None` if the field is in no test at all.
    pub nearest: Option<String>,
}

/// `seen` has the fields of all the tests.
pub(super) fn gaps(subject: &Subject, seen: Vec<Field>) -> Vec<Gap> {
    let gap = |field: &Field, is_upper, nearest: Option<i128>| Gap {
        field: field.name.clone(),
        is_upper,
        limit: spell_scaled(if is_upper { field.hi } else { field.lo }, field.places),
        nearest: nearest.map(|value| spell_scaled(value, field.places)),
    };
    let (seen, mut gaps) = (merged(seen), Vec::new());
    for field in &seen {
        gaps.extend((field.least != field.lo).then(|| gap(field, false, Some(field.least))));
        gaps.extend((field.greatest != field.hi).then(|| gap(field, true, Some(field.greatest))));
    }
    let generator = subject.generator.as_ref().filter(|it| !it.is_program());
    let specimens = (0..SPECIMENS).filter_map(|seed| {
        generator?.require(&mut Source::random(seed, Size::Small), Recipe::default()).ok()
    });
    let all = merged(specimens.flat_map(|made| subject.fields(&made.input)).collect());
    let absent = all.iter().filter(|field| seen.iter().all(|it| it.name != field.name));
    gaps.extend(absent.map(|field| gap(field, true, None)));
    gaps
}

/// One field for each name.
pub(super) fn merged(fields: Vec<Field>) -> Vec<Field> {
    let mut merged: Vec<Field> = Vec::new();
    for field in fields {
        match merged.iter_mut().find(|it| it.name == field.name) {
            Some(it) => {
                (it.lo, it.hi) = (it.lo.min(field.lo), it.hi.max(field.hi));
                (it.least, it.greatest) =
                    (it.least.min(field.least), it.greatest.max(field.greatest));
            }
            None => merged.push(field),
        }
    }
    merged
}

fn end<S: serde::Serializer>(is_upper: &bool, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(if *is_upper { "upper" } else { "lower" })
}
