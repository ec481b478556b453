//! Results in the forms that CI services read.

use std::path::Path;

use hardcase_core::Fault;
use hardcase_disk::{cannot_write, write_whole};
use hardcase_harness::checks::Check;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::ui::plain;

/// The start of a failure, which may hold a full-size input.
fn brief(check: &Check) -> String {
    plain(&check.failure.iter().flat_map(|why| why.chars()).take(4_000).collect::<String>())
}

pub(super) fn write_junit(
    path: &Path,
    checks: &[Check],
    is_interrupted: bool,
) -> Result<(), Fault> {
    let suites = checks.chunk_by(|a, b| a.problem == b.problem).map(|checks| {
        let mut suite = TestSuite::new(plain(&checks[0].problem));
        suite.add_test_cases(checks.iter().map(|check| {
            let mut status = if check.failure.is_some() {
                TestCaseStatus::non_success(NonSuccessKind::Failure)
            } else {
                TestCaseStatus::success()
            };
            status
                .set_message(brief(check).lines().next().unwrap_or_default())
                .set_description(brief(check));
            let mut case = TestCase::new(plain(&check.name), status);
            case.set_classname(plain(&check.problem)).set_time(check.time);
            case
        }));
        suite
    });
    // A reader of this file alone must not take what was done for all that there is.
    let rest = is_interrupted.then(|| {
        let mut suite = TestSuite::new("interrupted");
        suite.add_test_case(TestCase::new("the remaining checks", TestCaseStatus::skipped()));
        suite
    });
    let xml = Report::new("hardcase").add_test_suites(suites.chain(rest)).to_string();
    let xml = xml.map_err(|error| Fault::new(format!("cannot write JUnit XML: {error}")))?;
    write_whole(path, xml.as_bytes()).map_err(cannot_write(path))
}

/// A workflow command for GitHub Actions.
pub(super) fn annotation(check: &Check) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| data(&plain(text)).replace(':', "%3A").replace(',', "%2C");
    let file = check
        .file
        .as_deref()
        .map(|file| format!("file={},", property(&file.to_string_lossy())))
        .unwrap_or_default();
    format!(
        "::error {file}title={}::{}\n",
        property(&format!("{}: {}", check.problem, check.name)),
        data(&brief(check))
    )
}
