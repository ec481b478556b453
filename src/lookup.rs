//! From what the user typed to a problem.

use hardcase_core::Subject;

use crate::args::Overrides;
use crate::error::{Error, Result};

pub fn problem(catalogue: &[Subject], name: &str, overrides: &Overrides) -> Result<Subject> {
    let names: Vec<_> = catalogue.iter().map(|subject| subject.name.as_str()).collect();
    let mut subject = catalogue[position("problem", &names, name)?].clone();
    subject.time_limit = overrides.time_limit.unwrap_or(subject.time_limit);
    subject.memory_limit = overrides.memory_limit.unwrap_or(subject.memory_limit);
    Ok(subject)
}

/// The place of `name` among `names`, or an error with the nearest one.
pub fn position(kind: &str, names: &[&str], name: &str) -> Result<usize> {
    names.iter().position(|known| *known == name).ok_or_else(|| {
        let likeness = |known: &str| strsim::jaro_winkler(known, &name.to_lowercase());
        let nearest = names.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let hint = match nearest {
            Some(nearest) if likeness(nearest) > 0.8 => format!("did you mean `{nearest}`?"),
            Some(_) => format!("there are: {}", names.join(", ")),
            None => "there are none".to_owned(),
        };
        Error::new(format!("no {kind} is called `{name}`; {hint}"))
    })
}
