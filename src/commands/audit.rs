//! `audit`: how strong is this suite?

use std::time::Instant;

use hardcase_harness::disk::write_whole;
use hardcase_harness::suite::{Audit, Audited, TestReport, discover};

use super::Status;
use super::lineup::Lineup;
use crate::args;
use crate::error::{Error, Result};
use crate::files::Loaded;
use crate::open::Opened;
use crate::state;
use crate::ui::{AuditView, Console};

pub fn run(opened: &Opened, args: &args::Audit, console: &Console) -> Result<Status> {
    let folder = args
        .folder
        .clone()
        .or(opened.own_tests())
        .ok_or_else(|| Error::new("say which folder of tests to audit"))?;
    let (found, _) = discover(&folder)?;
    if found.is_empty() {
        let namings =
            "`1.in` with `1.ans` or `1.out`, `01` with `01.a`, or `input1.txt` with `output1.txt`";
        return Err(Error::new(format!(
            "there are no tests in {}; name them {namings}",
            folder.display()
        )));
    }
    let read = |path: &std::path::Path| Loaded::text(path).map(|file| file.bytes);
    let given = found.iter().map(|test| {
        Ok((test.name.clone(), read(&test.input)?, test.answer.as_deref().map(read).transpose()?))
    });
    let given = given.collect::<Result<Vec<_>>>()?;
    let lineup = Lineup::new(opened, &args.opponents, !args.no_mutants, console)?;

    let started = Instant::now();
    let audited = lineup.enter(opened, &args.opponents, |arena| {
        Audit { arena, search_time: args.opponents.time }.run(&given)
    })?;
    let view = AuditView {
        subject: &opened.subject,
        audited: &audited,
        mutants: &lineup.mutants,
        seconds: started.elapsed().as_secs_f64(),
    };
    let mut stored = view.json();
    stored["version"] = state::FORMAT_VERSION.into();
    let name = format!("{}.json", state::findings::safe_name(&opened.subject.name));
    if let Err(error) = state::folder("audits")
        .and_then(|it| write_whole(&it.join(name), stored.to_string().as_bytes()))
    {
        console.warn(&format!("cannot store the audit for `report`: {error}"));
    }
    let failed_self_tests = opened.failed_self_tests()?;
    failed_self_tests.iter().for_each(|failure| console.warn(failure));
    console.result(|| view.render(), || view.json());
    Ok(Status::finding_if(has_finding(&audited) || !failed_self_tests.is_empty()))
}

fn has_finding(audited: &Audited) -> bool {
    let is_faulty = |test: &TestReport| test.invalid.is_some() || test.wrong_answer_file.is_some();
    audited.tests.iter().any(is_faulty) || audited.rows.iter().any(|row| !row.is_as_expected())
}
