//! A finding with all that is needed to show it, to store it and to read it back.

use hardcase_core::{Basis, Finding, Reference, Shrunk, Subject, Verdict};
use serde::{Deserialize, Serialize};

use super::Picture;
use crate::search::Confirmed;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FindingRecord {
    pub problem: String,
    /// Of its folder, spec or generator. In a record it starts at the folder that holds the state,
    /// if it lies below that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem_path: Option<String>,
    pub program: String,
    #[serde(flatten, with = "as_text")]
    pub finding: Finding,
    /// `None` for what a cargo-fuzz target found.
    #[serde(flatten)]
    pub history: Option<History>,
    /// Where its input was written.
    pub saved: Option<String>,
    /// A report cannot open users' problems, so they are stored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pictures: Option<Vec<Picture>>,
    /// In a campaign, whether the program is one of the problem's wrong ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meant_to_fail: Option<bool>,
    /// Whether the program passed it when it was last tried.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fixed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conditions: Option<Conditions>,
    /// The input, drawn for a terminal.
    #[serde(skip)]
    pub drawing: Option<String>,
}

/// What it takes to tell what a later run on the same input means.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conditions {
    /// A hash of the generator and its arguments, if there is one.
    pub generator: Option<String>,
    /// A hash of the limits, the compiler's flags and the comparison.
    pub judging: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct History {
    pub original_bytes: usize,
    pub shrink_runs: u64,
    /// The stored input that it was first seen on.
    pub first_seen_on: Option<String>,
    pub notes: Vec<String>,
    pub reproduce: String,
}

impl FindingRecord {
    pub fn new(subject: &Subject, program: String, found: Confirmed, reproduce: String) -> Self {
        let Confirmed {
            shrunk: Shrunk { finding, original_bytes, runs },
            first_seen_on,
            notes,
            ..
        } = found;
        Self {
            history: Some(History {
                original_bytes,
                shrink_runs: runs,
                first_seen_on,
                notes,
                reproduce,
            }),
            problem_path: subject.path.as_ref().map(|path| path.display().to_string()),
            pictures: Some(Picture::all_of(subject, &finding.input)),
            drawing: subject
                .validator
                .as_ref()
                .and_then(|validator| validator.draw(&finding.input)),
            ..Self::bare(&subject.name, program, finding)
        }
    }

    /// Without what is only for the store.
    #[must_use]
    pub fn for_a_result(&self) -> Self {
        Self { pictures: None, conditions: None, problem_path: None, ..self.clone() }
    }

    pub fn bare(problem: &str, program: String, finding: Finding) -> Self {
        let (history, saved, pictures, meant_to_fail, fixed, conditions, drawing) =
            Default::default();
        Self {
            problem: problem.to_owned(),
            problem_path: None,
            program,
            finding,
            history,
            saved,
            pictures,
            meant_to_fail,
            fixed,
            conditions,
            drawing,
        }
    }
}

/// JSON holds only text, so bytes that are not UTF-8 do not come back.
mod as_text {
    use serde::de::Error;

    use super::{Basis, Deserialize, Finding, Reference, Serialize, Verdict};

    #[derive(Serialize, Deserialize)]
    struct Fields {
        verdict: String,
        reason: String,
        input: String,
        expected: Option<String>,
        basis: Option<String>,
        actual: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        transcript: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        stdout: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        stderr: Option<String>,
    }

    pub fn serialize<S: serde::Serializer>(finding: &Finding, to: S) -> Result<S::Ok, S::Error> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let expected = finding.expected.as_ref();
        let fields = Fields {
            verdict: finding.verdict.name().to_owned(),
            reason: finding.reason.clone(),
            input: text(&finding.input),
            expected: expected.map(|known| text(&known.answer)),
            basis: expected.map(|known| known.basis.name().to_owned()),
            actual: finding.actual.as_deref().map(text),
            transcript: finding.transcript.as_deref().map(text),
            stdout: finding.stdout.clone(),
            stderr: finding.stderr.clone(),
        };
        fields.serialize(to)
    }

    pub fn deserialize<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Finding, D::Error> {
        let Fields { verdict, reason, input, expected, basis, actual, transcript, stdout, stderr } =
            Fields::deserialize(from)?;
        let known = Verdict::ALL.into_iter().find(|known| known.name() == verdict);
        let basis = Basis::ALL.into_iter().find(|known| Some(known.name()) == basis.as_deref());
        Ok(Finding {
            verdict: known.ok_or_else(|| D::Error::custom(format!("`{verdict}` is no verdict")))?,
            reason,
            input: input.into(),
            expected: expected
                .zip(basis)
                .map(|(answer, basis)| Reference { answer: answer.into(), basis }),
            actual: actual.map(String::into_bytes),
            transcript: transcript.map(String::into_bytes),
            stdout,
            stderr,
        })
    }
}
