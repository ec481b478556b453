//! `infer`: a spec for a problem that has none.

use hardcase_harness::Part;
use serde_json::json;

use super::{App, Result, Status};
use crate::args::Choice;

pub fn run(app: &App, Choice { problem, overrides }: &Choice) -> Result<Status> {
    let mut blueprint = app.read(problem, overrides)?;
    // With `> input.spec`, the shell has just made an empty one.
    blueprint.spec.take_if(|path| path.metadata().is_ok_and(|file| file.len() == 0));
    let parts = [Part::Generator, Part::Validator];
    let spec = app.assemble(problem, blueprint, overrides, &parts, None)?.infer()?;
    app.console.data(spec.as_bytes(), || json!({ "spec": spec }));
    Ok(Status::Clean)
}
