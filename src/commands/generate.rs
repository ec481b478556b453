//! `gen`: one input.

use hardcase_core::{Fill, Method, Recipe, Size, Source, Subject};
use serde_json::json;

use super::Status;
use crate::args::Gen;
use crate::error::Result;
use crate::open::suggest;
use crate::ui::{Console, text};

pub fn run(subject: &Subject, args: &Gen, console: &Console) -> Result<Status> {
    let generator = subject.require_generator()?;
    let (recipe, usual_size) = match &args.family {
        None => (Recipe::default(), Size::Small),
        Some(name) => {
            let families = generator.families();
            let names: Vec<_> = families.iter().map(|family| family.name.as_str()).collect();
            let place = names.iter().position(|known| known == name);
            let method =
                Method::Family(place.ok_or_else(|| suggest::unknown("family", &names, name))?);
            let fill =
                if args.size.is_none_or(|size| size == Size::Max) { Fill::Full } else { Fill::Any };
            (Recipe { method, fill }, Size::Max)
        }
    };
    let size = args.size.unwrap_or(usual_size);
    let source = if args.uniform { Source::uniform } else { Source::random };
    let input = generator.require(&mut source(args.seed, size), recipe)?.input;
    // A family may be a program that nothing else has checked.
    if args.family.is_some() {
        subject.require_fair(&input)?;
    }
    console.data(&input, || {
        json!({
            "seed": args.seed,
            "size": size.name(),
            "family": args.family,
            "input": text(&input),
        })
    });
    Ok(Status::Clean)
}
