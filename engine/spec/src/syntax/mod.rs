//! From a spec's text to a [`Program`].

mod blocks;
pub mod constants;
mod formula;
mod indexing;
mod lines;
mod long;
mod narrowing;
mod pattern;
mod resolve;
mod running;
mod scope;
mod tokens;

use crate::program::{Block, Expr, Program, Span};
use formula::formula;
use resolve::Resolver;
use scope::{Roster, Scope};
use tokens::{Token, Tokens};

const FORMAT_VERSION: i128 = 1;
const MOST_BYTES: usize = 64 << 10;
const MOST_NAMES: usize = 2_000;
const MOST_READINGS: usize = 6;
/// Of blocks, of brackets in a formula, and of groups in a pattern.
const MOST_NESTING: usize = 32;

/// A mistake in a spec.
#[derive(Debug)]
pub struct Slip {
    pub span: Span,
    pub message: String,
    pub hint: String,
}

impl Slip {
    fn new(span: Span, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { span, message: message.into(), hint: hint.into() }
    }
}

type Parsed<T> = Result<T, Slip>;

struct Parser<'s> {
    tokens: Tokens<'s>,
    scope: Scope,
    /// A `repeat` that has read to the end of the file.
    reached_the_end: Option<Span>,
    clauses: Vec<narrowing::Clause<'s>>,
}

/// The spec is the first `own` bytes. Any others are one more promise.
pub fn parse(bytes: &[u8], own: usize) -> Parsed<Program> {
    if bytes.len() > MOST_BYTES {
        let hint = format!("the limit is {} KiB; is this an input file?", MOST_BYTES >> 10);
        return Err(Slip::new(0..1, "this spec is too long", hint));
    }
    let text = str::from_utf8(bytes).map_err(|error| {
        Slip::new(
            error.valid_up_to()..error.valid_up_to() + 1,
            "this is not UTF-8",
            "save the spec as UTF-8",
        )
    })?;
    // A formula may index a field that comes later in its row, whose type a first reading shows.
    let mut known = None;
    for _ in 0..MOST_READINGS {
        let scope = read(text, own, known.clone())?;
        if !scope.looks_back || known.as_ref() == Some(&scope.roster) {
            return Ok(scope.program);
        }
        known = Some(scope.roster);
    }
    let hint = "write the bounds of decimals with all their places";
    Err(Slip::new(0..0, "the types of this spec's fields depend on each other", hint))
}

fn read(text: &str, own: usize, known: Option<Roster>) -> Parsed<Scope> {
    let mut parser = Parser {
        tokens: Tokens::new(text, 0..own)?,
        scope: Scope::knowing(known),
        reached_the_end: None,
        clauses: Vec::new(),
    };
    if own < text.len() {
        parser.clauses = narrowing::clauses(text, own..text.len())?;
    }
    parser.version()?;
    parser.scope.open(None);
    let mut steps = parser.steps(Vec::new())?;
    if *parser.tokens.kind_ahead(0) != Token::End {
        return Err(Slip::new(parser.tokens.span(), "this `}` closes nothing", "remove it"));
    }
    if steps.is_empty() {
        return Err(Slip::new(
            0..0,
            "this spec describes no input",
            "start with a line such as `n: 1..100`",
        ));
    }
    parser.place_clauses(&mut steps, 0)?;
    parser.require_places()?;
    parser.scope.program.body = Block { steps, tables: parser.scope.close() };
    Ok(parser.scope)
}

impl Parser<'_> {
    /// A spec with no `version` line is of version 1.
    fn version(&mut self) -> Parsed<()> {
        while *self.tokens.kind_ahead(0) == Token::NewLine {
            self.tokens.take();
        }
        if let ("version", &Token::Number { value, places }) =
            (self.tokens.text_ahead(0), self.tokens.kind_ahead(1))
        {
            self.tokens.take();
            let span = self.tokens.take();
            if (value, places) != (FORMAT_VERSION, 0) {
                return Err(Slip::new(
                    span,
                    format!("this hardcase reads version {FORMAT_VERSION} of the language"),
                    "a later hardcase may read it",
                ));
            }
        }
        Ok(())
    }

    fn resolver(&mut self) -> Resolver<'_> {
        Resolver::new(&mut self.scope, self.tokens.text)
    }

    fn integer(&mut self) -> Parsed<Expr> {
        let formula = formula(&mut self.tokens)?;
        self.resolver().integer(&formula)
    }
}
