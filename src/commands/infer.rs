//! `infer`: a spec, from a problem's validators and tests.

use hardcase_harness::{Needs, Part, Task};
use hardcase_package::Blueprint;
use serde_json::json;

use super::{App, Result, Status};
use crate::args::Choice;

pub fn run(app: &App, Choice { problem, overrides }: &Choice) -> Result<Status> {
    // Its own spec has no say. With `> input.spec`, the shell has just emptied that.
    let mut blueprint =
        Blueprint { spec: None, families: Vec::new(), ..app.read(problem, overrides)? };
    // A generator only stands in for tests.
    if !blueprint.examples.is_empty() {
        blueprint.generator = None;
    }
    let (parts, starts_plainly) = (&[Part::Generator, Part::Validator], overrides.no_fork_server);
    let needs =
        Needs { parts, starts_plainly, named: &[], submissions: &[], given: None, may_guess: true };
    let spec = Task::new(&app.context, blueprint, None, needs)?.infer()?;
    app.console.data(spec.as_bytes(), || json!({ "spec": spec }));
    Ok(Status::Clean)
}
