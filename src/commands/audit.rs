//! `audit`: how strong is this suite?

use hardcase_harness::commands::audit::{Audit, audit};
use hardcase_harness::search::Caveat;
use serde_json::json;

use super::contest::Outcome;
use super::{App, Result, Status};
use crate::args;
use crate::ui::{AuditView, BAD, plain};

pub fn run(app: &App, args: &args::Audit) -> Result<Status> {
    let problem_set = app.problem_set(std::slice::from_ref(&args.choice.problem));

    problem_set.refuse("--against", !args.targets.against.is_empty())?;
    let targets = args.targets.with_mutants(!args.no_mutants);
    let round = problem_set.run(app, |typed| {
        let folder = args.folder.as_ref().or(args.suite.as_ref());
        let folder = folder.map(|folder| problem_set.place_in(folder, typed, ""));
        audit(&app.workspace, &args.choice.overrides.on(typed), folder.as_deref(), &targets)
    })?;
    let mut pointer = String::new();
    if round.done().any(|one| one.has_a_jury) {
        let command = plain(&args.choice.problem().command("verify", []));
        pointer = format!(
            "To search for inputs that these tests miss, on which right programs disagree: {command}\n"
        );
    }
    if round.needs_a_table() {
        return Ok(round.show_table(app, targets.seed.unwrap_or(0), &json!({}), &pointer));
    }
    Ok(round.show(app, targets.seed.unwrap_or(0), |one| AuditView(one).render() + &pointer))
}

impl Outcome for Audit {
    const COUNTS: &[&str] = &["tests", "programs", "survive", "mutants", "killed"];

    fn counts(&self) -> Vec<u64> {
        let killed = self.mutants.iter().filter(|mutant| mutant.killed).count();
        let alive = AuditView(self).alive();
        [self.tests.len(), self.programs.len(), alive, self.mutants.len(), killed]
            .map(|count| count as u64)
            .into()
    }

    fn has_finding(&self) -> bool {
        !AuditView(self).troubles().is_empty()
    }

    fn caveats(&self) -> &[Caveat] {
        &self.caveats
    }

    fn details(&self, typed: &str) -> String {
        let line =
            |trouble| format!("{BAD}finding{BAD:#}: {}\n", plain(&format!("{typed}: {trouble}")));
        AuditView(self).troubles().into_iter().map(line).collect()
    }
}
