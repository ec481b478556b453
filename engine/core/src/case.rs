//! One wrapper that hands a problem's generator to both `arbitrary` and `quickcheck`.

use std::fmt;

use crate::problem::{CaseOf, Fill, Problem, generate_cases};
use crate::rules::{read_cases, write_cases};
use crate::shrink::{Shrinker, neighbours};
use crate::source::{Size, Source};
use crate::subject::Subject;
use crate::text::{Reader, Strictness, printable};
use crate::witness::attend;

/// A valid input file of problem `P`. Its `Debug` form is the problem text.
///
/// A fuzz target is `fuzz_target!(|case: Case<P>| case.assert_agrees())`, and a quickcheck
/// property is [`agrees`](Self::agrees).
pub struct Case<P: Problem> {
    cases: Vec<CaseOf<P>>,
}

impl<P: Problem> Case<P> {
    /// What the generator makes from `source`, unless it discards the try.
    pub fn generate(source: &mut Source) -> Option<Self> {
        generate_cases::<P::Rules>(source, P::generate, Fill::Any).map(|cases| Self { cases })
    }

    pub fn cases(&self) -> &[CaseOf<P>] {
        &self.cases
    }

    pub fn text(&self) -> Vec<u8> {
        write_cases::<P::Rules>(&self.cases)
    }

    /// Whether the solver is right on this input: the property for `quickcheck`.
    ///
    /// # Panics
    /// If the generator, the oracle or the checker is at fault.
    pub fn agrees(&self) -> bool {
        self.examine(&Subject::without_files::<P>()).is_none()
    }

    /// The body of a fuzz target.
    ///
    /// # Panics
    /// If the solver is wrong on this input, with the smallest failing input that it leads to.
    pub fn assert_agrees(&self) {
        let Some(subject) = attend(Subject::without_files::<P>()) else { return };
        if let (Some(finding), Some(solver)) = (self.examine(&subject), &subject.solver) {
            let finding = Shrinker::new(&subject, &**solver).shrink(finding, None).finding;
            // With a full disk, the panic still says what was found.
            let _ = finding.leave();
            panic!("{finding}");
        }
    }

    fn examine(&self, subject: &Subject) -> Option<crate::Finding> {
        let text = self.text();
        let outcome = subject
            .require_fair(&text)
            .and_then(|()| subject.trial(subject.require_solver()?, &text, None));
        outcome.unwrap_or_else(|fault| panic!("{fault}, on:{self:?}")).into_finding()
    }
}

impl<P: Problem> Clone for Case<P> {
    fn clone(&self) -> Self {
        Self { cases: self.cases.clone() }
    }
}

impl<P: Problem> fmt::Debug for Case<P> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "\n{}", printable(&self.text()))
    }
}

impl<'a, P: Problem> arbitrary::Arbitrary<'a> for Case<P> {
    fn arbitrary(bytes: &mut arbitrary::Unstructured<'a>) -> arbitrary::Result<Self> {
        // A fuzzer keeps larger inputs for their coverage, and then runs many times slower.
        let mut source =
            Source::from_bytes(bytes.peek_bytes(bytes.len()).unwrap_or(&[]), Size::Small);
        let case = Self::generate(&mut source);
        bytes.bytes(source.bytes_used())?;
        case.ok_or(arbitrary::Error::IncorrectFormat)
    }
}

impl<P: Problem> quickcheck::Arbitrary for Case<P> {
    fn arbitrary(random: &mut quickcheck::Gen) -> Self {
        // quickcheck's integers favour a few special values, so its choices make a better seed.
        let digits: [u8; 256] = std::array::from_fn(|digit| digit as u8);
        let [size, seed @ ..]: [u8; 9] =
            std::array::from_fn(|_| random.choose(&digits).copied().unwrap_or(0));
        let size = if size < 248 { Size::Small } else { Size::Medium };
        let mut source = Source::random(u64::from_le_bytes(seed), size);
        Self::generate(&mut source).expect("the generator discarded every try")
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        let texts = neighbours(&Subject::without_files::<P>(), &self.text());
        Box::new(texts.into_iter().filter_map(|text| {
            let cases = read_cases::<P::Rules>(&mut Reader::new(&text, Strictness::Strict));
            cases.ok().map(|cases| Self { cases })
        }))
    }
}
