//! Judging an output against a reference answer.

use crate::text::{Flaw, Reader, Strictness};

/// What a checker makes of an output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement {
    Right,
    /// Why the output is refused.
    Wrong(String),
    /// The reference answer is unreadable, or the output beats it.
    BadReference(String),
}

/// What a judge gives for an output that it accepts, where that may be less than everything.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Award {
    /// Of the test's points, from 0 to 1.
    Share(f64),
    /// On a scale of the problem's own, where less may be better.
    Points(f64),
}

/// Compares token by token. Letter case counts, and the amount of white space does not.
pub(crate) fn compare_tokens(output: &[u8], reference: &[u8]) -> Judgement {
    if output == reference {
        return Judgement::Right;
    }
    compare_tokens_by(output, reference, |found, expected| found == expected)
}

/// Compares token by token, with `same(found, expected)` deciding each pair.
pub fn compare_tokens_by(
    output: &[u8],
    reference: &[u8],
    same: impl Fn(&[u8], &[u8]) -> bool,
) -> Judgement {
    let mut output = Reader::new(output, Strictness::Lenient);
    let mut expected = reference.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
    let compared = expected.try_for_each(|token| {
        let wanted = std::fmt::from_fn(|out| out.write_str(&crate::text::quote(token)));
        if same(output.word(&wanted)?, token) { Ok(()) } else { Err(output.refuse(wanted)) }
    });
    match compared.and_then(|()| output.finish()) {
        Ok(_) => Judgement::Right,
        Err(flaw) => Judgement::Wrong(flaw.to_string()),
    }
}

/// A checker for a problem with many right answers. `read` takes one case's answer from either
/// text and refuses an illegal one; `compare(case, found, reference)` then weighs the two.
pub fn compare_answers<Case, Answer>(
    cases: &[Case],
    output: &[u8],
    reference: &[u8],
    read: impl Fn(&Case, &mut Reader) -> Result<Answer, Flaw>,
    compare: impl Fn(&Case, &Answer, &Answer) -> Judgement,
) -> Judgement {
    let read_all = |text| {
        let mut reader = Reader::new(text, Strictness::Lenient);
        let answers: Result<Vec<_>, _> = cases.iter().map(|case| read(case, &mut reader)).collect();
        answers.and_then(|answers| reader.finish().map(|_| answers))
    };
    let expected = match read_all(reference) {
        Ok(answers) => answers,
        Err(flaw) => return Judgement::BadReference(flaw.to_string()),
    };
    if output == reference {
        return Judgement::Right;
    }
    let found = match read_all(output) {
        Ok(answers) => answers,
        Err(flaw) => return Judgement::Wrong(flaw.to_string()),
    };
    for (index, case) in cases.iter().enumerate() {
        let place = |why| if cases.len() > 1 { format!("case {}: {why}", index + 1) } else { why };
        match compare(case, &found[index], &expected[index]) {
            Judgement::Right => {}
            Judgement::Wrong(why) => return Judgement::Wrong(place(why)),
            Judgement::BadReference(why) => return Judgement::BadReference(place(why)),
        }
    }
    Judgement::Right
}
