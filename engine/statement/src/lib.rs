//! Reads what a contest statement says of its input.
//!
//! `markup` turns any kind of file into blocks of text, and `sections` finds the parts and the
//! samples among them. Each `sentence` becomes words and parsed formulas. From those, `layout` says
//! what stands on each line, `claims` what is promised of it, and `answers` how outputs compare.
//! Nothing here looks at a test: all of it is for the samples to confirm.

/// A pattern that is compiled once. See `sentence::expand` for its shorthands.
macro_rules! regex {
    ($pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            regex_lite::Regex::new(&crate::sentence::expand($pattern)).expect("a valid pattern")
        });
        &*REGEX
    }};
}

mod answers;
mod claims;
mod formula;
mod layout;
mod limits;
mod markup;
mod sections;
mod sentence;

pub use answers::Answers;
pub use claims::{Arrangement, Claim, Fact, GraphFact, Hints, Sentence};
pub use formula::{Expr, Name, Relation};
pub use layout::{Branch, Count, Line, Part, Slot};
pub use limits::Limits;
pub use markup::Markup;
pub use sections::Sample;

pub const MOST_BYTES: usize = 8 << 20;
/// Of text outside the samples, once the markup is gone.
pub const MOST_TEXT: usize = 128 << 10;
/// Of elements in a page, and of braces in LaTeX.
pub const MOST_DEPTH: usize = 200;

fn too_long() -> String {
    format!("its text is longer than the limit of {} KiB", MOST_TEXT >> 10)
}

#[derive(Clone, Debug, Default)]
pub struct Statement {
    pub samples: Vec<Sample>,
    pub layout: Vec<Part>,
    /// The kinds of query.
    pub branches: Vec<Branch>,
    pub claims: Vec<Claim>,
    /// Those that claims come from, and those that look like promises.
    pub sentences: Vec<Sentence>,
    pub answers: Answers,
    pub limits: Limits,
    /// How ambiguous text was taken.
    pub readings: Vec<String>,
}

impl Statement {
    /// The error names the limit that `text` is past.
    pub fn read(text: &str, markup: Markup) -> Result<Self, String> {
        if text.len() > MOST_BYTES {
            return Err(format!("it is larger than the limit of {} MiB", MOST_BYTES >> 20));
        }
        let mut readings = Vec::new();
        let (passages, samples) = sections::split(markup::blocks(text, markup, &mut readings)?)?;
        let clauses = Vec::from_iter(passages.iter().flat_map(sentence::parse));
        let layout::Layout { parts, branches, lines } = layout::read(&passages, &clauses);
        let (claims, sentences) = claims::read(&clauses, &lines);
        let (answers, limits) = (answers::read(&clauses), limits::read(&passages));
        Ok(Self { samples, layout: parts, branches, claims, sentences, answers, limits, readings })
    }
}
