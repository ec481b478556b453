//! `audit`: how strong is this suite?

use std::time::Instant;

use hardcase_core::Fault;
use hardcase_harness::Part;
use hardcase_harness::suite::TestReport;

use super::{App, Result, Status};
use crate::args::Audit;
use crate::ui::AuditView;

pub fn run(app: &App, args: &Audit) -> Result<Status> {
    let assembly = app.open(&args.choice, Part::ALL)?;
    let folder = args.folder.as_ref().or(assembly.blueprint.data.as_ref());
    let folder = folder.ok_or_else(|| Fault::new("say which folder of tests to audit"))?;
    let arena = app.arena(&assembly, &args.opponents, !args.no_mutants)?;
    let failed_self_tests = assembly.failed_self_tests()?;
    failed_self_tests.iter().for_each(|failure| app.console.warn(failure));

    let started = Instant::now();
    let audited = arena.audit(folder)?;
    let view = AuditView::new(&arena, &audited, started.elapsed().as_secs_f64());
    if app.context.is_cancelled() {
        app.console.warn("interrupted: only the programs that had finished are shown");
    } else if let Err(fault) = app.store.keep_audit(&assembly.blueprint.name, &view.json()) {
        app.console.warn(&format!("cannot store the audit for `report`: {fault}"));
    }
    app.console.result(|| view.render(), || view.json());
    let is_faulty = |test: &TestReport| test.invalid.is_some() || test.wrong_answer_file.is_some();
    let is_sound =
        !audited.tests.iter().any(is_faulty) && audited.rows.iter().all(|row| row.is_as_expected());
    Ok(app.status(!is_sound || !failed_self_tests.is_empty()))
}
