//! Help with a mistyped name.

use hardcase_core::Fault;

/// An error for a `name` that is not among `names`, with the nearest one.
pub fn unknown(kind: &str, names: &[&str], name: &str) -> Fault {
    let likeness = |known: &str| strsim::jaro_winkler(known, &name.to_lowercase());
    let nearest = names.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let hint = match nearest {
        Some(nearest) if likeness(nearest) > 0.8 => format!("did you mean `{nearest}`?"),
        Some(_) => format!("there are: {}", names.join(", ")),
        None => "there are none".to_owned(),
    };
    Fault::new(format!("no {kind} is called `{name}`; {hint}"))
}
