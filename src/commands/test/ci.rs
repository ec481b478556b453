//! Results in the forms that CI services read.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::Check;
use crate::error::{Error, Result};
use crate::ui::plain;

/// The start of a failure, which may hold a full-size input.
fn brief(check: &Check) -> String {
    plain(&check.failure.iter().flat_map(|it| it.chars()).take(4_000).collect::<String>())
}

pub(super) fn junit(checks: &[Check]) -> Result<String> {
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
    Report::new("hardcase")
        .add_test_suites(suites)
        .to_string()
        .map_err(|error| Error::new(format!("cannot write JUnit XML: {error}")))
}

/// A workflow command for GitHub Actions.
pub(super) fn annotation(check: &Check) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| data(&plain(text)).replace(':', "%3A").replace(',', "%2C");
    let file =
        check.file.as_deref().map(|file| format!("file={},", property(file))).unwrap_or_default();
    format!(
        "::error {file}title={}::{}\n",
        property(&format!("{}: {}", check.problem, check.name)),
        data(&brief(check))
    )
}
