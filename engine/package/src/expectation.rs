//! What a package says that one of its programs should get.

use std::path::{Path, PathBuf};

use globset::GlobMatcher;
use hardcase_core::Verdict;

use crate::Grade;

#[derive(Clone, Debug)]
pub struct Expectation {
    pub program: PathBuf,
    /// The tests and groups that it is about, if not all.
    pub(crate) about: Option<GlobMatcher>,
    /// Each of `AC`, `WA`, `TLE` and `RTE`. Every test must get one of the first, and some test
    /// one of the second.
    pub(crate) permitted: Option<Vec<String>>,
    pub(crate) required: Option<Vec<String>>,
    pub(crate) score: Option<(f64, f64)>,
}

/// Scores are written with few digits.
const SLACK: f64 = 1e-6;

fn code_of(verdict: Option<Verdict>) -> String {
    match verdict {
        Some(Verdict::MemoryLimit | Verdict::OutputLimit) => "RTE".to_owned(),
        other => crate::grading::code_of(other).to_owned(),
    }
}

impl Expectation {
    /// Whether the test's verdict matters to it.
    pub fn minds(&self, test: &str) -> bool {
        let test = Path::new(test.strip_suffix(".in").unwrap_or(test));
        (self.permitted.is_some() || self.required.is_some())
            && self
                .about
                .as_ref()
                .is_none_or(|glob| test.ancestors().any(|part| glob.is_match(part)))
    }

    /// In words, how it is not met. `verdicts` has every test that it minds.
    pub fn breach(&self, verdicts: &[(&str, Option<Verdict>)], grades: &[Grade]) -> Option<String> {
        let minded = verdicts.iter().filter(|(test, _)| self.minds(test));
        let minded = Vec::from_iter(minded.map(|&(test, verdict)| (test, code_of(verdict))));
        let within =
            self.about.as_ref().map(|glob| format!(" in {}", glob.glob())).unwrap_or_default();
        if let Some(permitted) = &self.permitted
            && let Some((test, code)) = minded.iter().find(|(_, code)| !permitted.contains(code))
        {
            return Some(format!(
                "gets {code} on {test}, and may only get {}",
                permitted.join(" or ")
            ));
        }
        if let Some(required) = &self.required
            && !minded.iter().any(|(_, code)| required.contains(code))
        {
            return Some(format!("never gets {}{within}, as it should", required.join(" or ")));
        }
        let (least, most) = self.score?;
        let is_meant = |grade: &&Grade| {
            self.about.as_ref().map_or(grade.name.is_empty(), |glob| glob.is_match(&grade.name))
        };
        let mut scores = grades.iter().filter(is_meant).map(|grade| grade.score);
        let score = scores.find(|score| !(least - SLACK..=most + SLACK).contains(score))?;
        let wanted = if least == most { least.to_string() } else { format!("{least} to {most}") };
        Some(format!("scores {score}{within}, and should score {wanted}"))
    }
}
