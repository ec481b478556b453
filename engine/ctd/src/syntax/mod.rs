//! From a script's text to its commands.

mod formula;
mod tokens;

use hardcase_core::{Flaw, quote};

use crate::pattern::Pattern;
use crate::program::{
    Action, Command, Expr, Float, Loop, Notation, Numeral, Program, Regex, Span, Times,
};
use crate::state::Steps;
use crate::value::Value;
use tokens::Token;
pub use tokens::end_of_digits;

const MOST_BYTES: usize = 64 * 1024;
const MOST_COMMANDS: usize = 2_000;
pub const MOST_NESTING: usize = 32;
/// For working out constants.
const MOST_STEPS: u64 = 100_000_000;

type Parsed<T> = Result<T, Flaw>;

struct Parser<'t> {
    text: &'t [u8],
    tokens: Vec<Token>,
    at: usize,
    depth: usize,
    /// In the current command.
    terms: usize,
    steps: Steps,
    program: Program,
}

pub fn parse(text: &[u8]) -> Parsed<Program> {
    if text.len() > MOST_BYTES {
        return Err(Flaw::new(text, 0..0, format!("a script may have up to {MOST_BYTES} bytes")));
    }
    let (tokens, steps, program) = (tokens::tokens(text)?, Steps(MOST_STEPS), Program::default());
    let mut parser = Parser { text, tokens, at: 0, depth: 0, terms: 0, steps, program };
    parser.program.commands = parser.block()?;
    if !parser.word().is_empty() {
        return Err(parser.flaw(format!("this {} has no block to close", quote(parser.word()))));
    }
    Ok(parser.program)
}

impl<'t> Parser<'t> {
    fn span(&self) -> Span {
        self.tokens[self.at].span.clone()
    }

    fn word(&self) -> &'t [u8] {
        &self.text[self.span()]
    }

    fn flaw(&self, message: String) -> Flaw {
        Flaw::new(self.text, self.span(), message)
    }

    fn unexpected(&self, wanted: &str) -> Flaw {
        let found = if self.word().is_empty() { "the end".into() } else { quote(self.word()) };
        self.flaw(format!("expected {wanted}, found {found}"))
    }

    fn accept(&mut self, word: &str) -> bool {
        let is_there = self.word() == word.as_bytes();
        self.at += usize::from(is_there);
        is_there
    }

    fn expect(&mut self, word: &str) -> Parsed<()> {
        if self.accept(word) { Ok(()) } else { Err(self.unexpected(&format!("`{word}`"))) }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MOST_NESTING {
            return Err(self.flaw(format!("this passes the limit of {MOST_NESTING} levels")));
        }
        self.depth += 1;
        let parsed = parse(self)?;
        self.depth -= 1;
        Ok(parsed)
    }

    fn bracketed<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect("(")?;
        let parsed = self.nested(parse)?;
        self.expect(")").map(|()| parsed)
    }

    fn list<T>(&mut self, parse: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![parse(self)?];
        while self.accept(",") {
            items.push(parse(self)?);
        }
        Ok(items)
    }

    fn before_comma<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let parsed = parse(self)?;
        self.expect(",").map(|()| parsed)
    }

    fn optional<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.accept(",").then(|| parse(self)).transpose()
    }

    fn block(&mut self) -> Parsed<Vec<Command>> {
        let mut commands = Vec::new();
        while !matches!(self.word(), b"" | b"END" | b"ELSE") {
            let mut command = self.command()?;
            match &mut command.action {
                Action::Loop(repeat) => {
                    repeat.body = self.nested(Self::block)?;
                    self.expect("END")?;
                }
                Action::If(_, then, otherwise) => {
                    *then = self.nested(Self::block)?;
                    if self.accept("ELSE") {
                        *otherwise = self.nested(Self::block)?;
                    }
                    self.expect("END")?;
                }
                _ => {}
            }
            commands.push(command);
        }
        Ok(commands)
    }

    /// Without its body.
    fn command(&mut self) -> Parsed<Command> {
        let (id, start, word) = (self.program.command_count, self.span().start, self.word());
        if id == MOST_COMMANDS {
            return Err(self.flaw(format!("a script may have up to {MOST_COMMANDS} commands")));
        }
        self.program.command_count += 1;
        self.terms = 0;
        self.at += 1;
        let action = match word {
            b"SPACE" => Action::Space,
            b"NEWLINE" => Action::Newline,
            b"EOF" => Action::Eof,
            b"INT" => self.bracketed(|parser| parser.numeral(false, false))?,
            b"FLOAT" => self.bracketed(|parser| parser.numeral(true, false))?,
            b"FLOATP" => self.bracketed(|parser| parser.numeral(true, true))?,
            b"STRING" => Action::String(self.bracketed(Self::expr)?),
            b"REGEX" => self.bracketed(Self::regex)?,
            b"ASSERT" => Action::Assert(self.bracketed(Self::test)?),
            b"SET" => Action::Set(self.bracketed(|parser| parser.list(Self::assignment))?),
            b"UNSET" => Action::Unset(self.bracketed(|parser| parser.list(Self::name))?),
            b"REP" | b"REPI" | b"WHILE" | b"WHILEI" => self
                .bracketed(|parser| parser.repeat(word.starts_with(b"R"), word.ends_with(b"I")))?,
            b"IF" => Action::If(self.bracketed(Self::test)?, Vec::new(), Vec::new()),
            _ => {
                self.at -= 1;
                return Err(self.unexpected("a command"));
            }
        };
        Ok(Command { id, span: start..self.tokens[self.at - 1].span.end, action })
    }

    fn numeral(&mut self, is_float: bool, has_places: bool) -> Parsed<Action> {
        let (lo, hi) = (self.before_comma(Self::expr)?, self.expr()?);
        let mut places = None;
        if has_places {
            self.expect(",")?;
            places = Some([self.before_comma(Self::expr)?, self.expr()?]);
        }
        let target = self.optional(Self::variable)?;
        let notation = match is_float && self.accept(",") {
            false => Notation::Any,
            true if self.accept("FIXED") => Notation::Fixed,
            true if self.accept("SCIENTIFIC") => Notation::Scientific,
            true => return Err(self.unexpected("`FIXED` or `SCIENTIFIC`")),
        };
        let float = is_float.then_some(Float { places, notation });
        Ok(Action::Number(Numeral { lo, hi, target, float }))
    }

    fn regex(&mut self) -> Parsed<Action> {
        let span = self.span();
        let regex = match self.expr()? {
            Expr::Constant(Value::Text(text)) => Regex::Fixed(
                Pattern::parse(&text)
                    .map_err(|trouble| Flaw::new(self.text, span, format!("this {trouble}")))?,
            ),
            computed => Regex::Computed(computed),
        };
        Ok(Action::Regex(regex, self.optional(Self::variable)?))
    }

    fn repeat(&mut self, is_counted: bool, has_index: bool) -> Parsed<Action> {
        let index = has_index.then(|| self.before_comma(Self::variable)).transpose()?;
        let times =
            if is_counted { Times::Count(self.expr()?) } else { Times::While(self.test()?) };
        let separator = self.optional(Self::command)?.map(Box::new);
        if let Some(Command { action: Action::Loop(_) | Action::If(..), span, .. }) =
            separator.as_deref()
        {
            return Err(Flaw::new(self.text, span.clone(), "a block cannot be a separator"));
        }
        Ok(Action::Loop(Loop { index, times, separator, body: Vec::new() }))
    }
}
