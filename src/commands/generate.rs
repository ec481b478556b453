//! `gen`: one input.

use hardcase_core::{Fill, Generated, Method, Recipe, Size, Source};
use hardcase_harness::Part;
use hardcase_package::suggest;
use serde_json::json;

use super::{App, Result, Status};
use crate::args::Gen;
use crate::ui::text;

pub fn run(app: &App, args: &Gen) -> Result<Status> {
    let task = app.open(&args.choice, &[Part::Generator, Part::Validator])?;
    let subject = &task.harness.subject;
    app.console.sources(&task.sources);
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
    let blame = |fault| subject.blame_family(recipe, fault);
    let Generated { input, shortfall, .. } =
        generator.require(&mut source(args.seed, size), recipe).map_err(blame)?;
    shortfall.inspect(|shortfall| task.harness.note_shortfall(size, recipe, shortfall));
    task.harness.warn_of_shortfalls();
    // A family may be a program that nothing else has checked.
    if args.family.is_some() {
        subject.require_fair(&input).map_err(blame)?;
    }
    app.console.data(&input, || {
        json!({
            "seed": args.seed,
            "size": size.name(),
            "family": args.family,
            "input": text(&input),
        })
    });
    Ok(Status::Clean)
}
