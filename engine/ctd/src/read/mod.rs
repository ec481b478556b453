//! A script as a validator.

mod cursor;
mod notes;

use hardcase_core::{Flaw, printable, quote};

use crate::Script;
use crate::program::{Action, Command, Expr, Loop, Numeral, Regex, Span, Times, Variable};
use crate::state::{Ahead, State};
use crate::value::{Trouble, Value};
use cursor::Cursor;
pub use notes::Notes;

const MOST_STEPS: u64 = 30_000_000;
const STEPS_FOR_A_BYTE: u64 = 64;

pub enum Stop {
    Invalid(Flaw),
    /// With the command that met it.
    Troubled(Trouble, Option<Span>),
}

impl From<Trouble> for Stop {
    fn from(trouble: Trouble) -> Self {
        Self::Troubled(trouble, None)
    }
}

type Read = Result<(), Stop>;

pub struct Walker<'s, 'i> {
    script: &'s Script,
    state: State<'s>,
    pub cursor: Cursor<'i>,
    pub notes: Option<Notes>,
    /// The last value that was read, which a failed assertion points at.
    latest: Span,
}

impl<'s, 'i> Walker<'s, 'i> {
    pub fn new(script: &'s Script, input: &'i [u8], is_lenient: bool) -> Self {
        let steps = MOST_STEPS + STEPS_FOR_A_BYTE * input.len() as u64;
        let cursor = Cursor { input, at: 0, copy: is_lenient.then(Vec::new) };
        let state = State::new(&script.program, steps, false);
        Self { script, state, cursor, notes: None, latest: 0..0 }
    }

    pub fn file(&mut self) -> Read {
        self.block(&self.script.program.commands)?;
        self.end()
    }

    fn end(&mut self) -> Read {
        if self.cursor.is_end(true) { Ok(()) } else { Err(self.expected("the end of the file")) }
    }

    fn block(&mut self, commands: &'s [Command]) -> Read {
        commands.iter().try_for_each(|command| self.command(command))
    }

    fn command(&mut self, command: &'s Command) -> Read {
        self.act(command).map_err(|stop| match stop {
            Stop::Troubled(trouble, None) => Stop::Troubled(trouble, Some(command.span.clone())),
            placed => placed,
        })
    }

    #[inline]
    fn act(&mut self, command: &'s Command) -> Read {
        self.state.steps.take(1)?;
        match &command.action {
            Action::Space if self.cursor.separator(b' ') => Ok(()),
            Action::Space => Err(self.expected("a space")),
            Action::Newline if self.cursor.separator(b'\n') => Ok(()),
            Action::Newline => Err(self.expected("the end of the line")),
            Action::Eof => self.end(),
            Action::Number(numeral) => self.number(command, numeral),
            Action::String(text) => self.string(text),
            Action::Regex(regex, target) => self.regex(command, regex, target.as_ref()),
            Action::Assert(test) if self.state.holds(test, &mut self.cursor, true)? => Ok(()),
            Action::Assert(_) => {
                let message = format!("{} does not hold", self.script.cite(&command.span));
                Err(Stop::Invalid(Flaw::new(self.cursor.input, self.latest.clone(), message)))
            }
            Action::Set(pairs) => {
                if let Some(notes) = &mut self.notes {
                    for (target, value) in pairs {
                        notes.assign(target.name, notes.counter(value));
                    }
                }
                Ok(self.state.set(pairs)?)
            }
            Action::Unset(names) => Ok(self.state.unset(names)?),
            Action::Loop(repeat) => self.repeat(repeat),
            Action::If(test, then, otherwise) => {
                let holds = self.state.holds(test, &mut self.cursor, true)?;
                self.block(if holds { then } else { otherwise })
            }
        }
    }

    #[cold]
    fn expected(&self, wanted: &str) -> Stop {
        let ((found, length), at) = (self.cursor.found(), self.cursor.at);
        let message = format!("expected {wanted}, found {found}");
        Stop::Invalid(Flaw::new(self.cursor.input, at..at + length, message))
    }

    fn take(&mut self, length: usize) -> &'i [u8] {
        self.latest = self.cursor.at..self.cursor.at + length;
        self.cursor.take(length)
    }

    fn number(&mut self, command: &Command, numeral: &Numeral) -> Read {
        let (script, [lo, hi]) = (self.script, self.state.bounds(numeral)?);
        self.cursor.skip_blanks();
        let digits = match &numeral.float {
            Some(float) => self.cursor.float(float.notation, self.state.places(float)?),
            None => self.cursor.integer(),
        };
        let kind = if numeral.float.is_some() { "a number" } else { "an integer" };
        let digits = digits
            .ok_or_else(|| self.expected(&format!("{kind} for {}", script.cite(&command.span))))?;
        let token = &self.cursor.rest()[..digits.length];
        let value = match numeral.float {
            Some(_) => Some(Value::parse_float(token)?),
            // An integer that is too long to hold is past any bound.
            None => Value::parse_integer(token).ok(),
        };
        let name = || script.field_name(command, numeral.target.as_ref());
        let value = match value {
            Some(value) if lo.compare(&value)?.is_le() && value.compare(&hi)?.is_le() => value,
            _ => return Err(self.expected(&format!("{} to be from {lo} to {hi}", name()))),
        };
        self.state.steps.take(value.cost())?;
        self.take(digits.length);
        if let Some(notes) = self.notes.as_mut().filter(|_| !digits.has_exponent) {
            let (span, values) = (self.latest.clone(), [&lo, &value, &hi]);
            let number = notes.number(command, name, span, digits.places, values);
            numeral.target.iter().for_each(|target| notes.assign(target.name, number.clone()));
        }
        Ok(numeral.target.as_ref().map_or(Ok(()), |target| self.state.assign(target, value))?)
    }

    fn string(&mut self, text: &Expr) -> Read {
        let text = self.state.value(text)?;
        let text = text.bytes()?;
        if !self.cursor.rest().starts_with(text) {
            self.cursor.skip_blanks();
        }
        if !self.cursor.rest().starts_with(text) {
            return Err(self.expected(&quote(text)));
        }
        self.take(text.len());
        Ok(())
    }

    fn regex(&mut self, command: &Command, regex: &'s Regex, target: Option<&Variable>) -> Read {
        let (script, pattern) = (self.script, self.state.pattern(regex)?);
        let mut length = pattern.longest(self.cursor.rest(), &mut self.state.steps)?;
        if length.unwrap_or(0) == 0 && self.cursor.copy.is_some() {
            let before = self.cursor.at;
            self.cursor.skip_blanks();
            length = pattern.longest(self.cursor.rest(), &mut self.state.steps)?.or(length);
            self.cursor.at = if length == Some(0) { before } else { self.cursor.at };
        }
        let length = length
            .ok_or_else(|| self.expected(&format!("text for {}", script.cite(&command.span))))?;
        let token = self.take(length);
        if let (Some(notes), Some((_, least, most))) = (&mut self.notes, pattern.as_run())
            && most != Some(least)
        {
            if let Some(most) = most {
                notes.length(command, || script.field_name(command, target), [least, length, most]);
            }
            notes.list(None, (self.latest.start..=self.latest.end).collect());
        }
        Ok(target.map_or(Ok(()), |target| self.state.assign(target, Value::text(token)))?)
    }

    fn repeat(&mut self, repeat: &'s Loop) -> Read {
        self.state.number_pass(repeat.index.as_ref(), 0)?;
        let (mut times, mut counter) = (0, None);
        if let Times::Count(count) = &repeat.times {
            times = self.state.count(count)?;
            counter = self.notes.as_ref().and_then(|notes| notes.counter(count));
        }
        let is_list = self.notes.is_some() && (counter.is_some() || times == 0);
        let (mut bounds, mut pass) = (Vec::new(), 0);
        while match &repeat.times {
            Times::Count(_) => pass < times,
            Times::While(test) => self.state.holds(test, &mut self.cursor, true)?,
        } {
            if let Some(separator) = repeat.separator.as_ref().filter(|_| pass > 0) {
                self.command(separator)?;
            }
            bounds.extend(is_list.then_some(self.cursor.at));
            self.block(&repeat.body)?;
            pass += 1;
            self.state.number_pass(repeat.index.as_ref(), pass)?;
        }
        if let Some(notes) = self.notes.as_mut().filter(|_| is_list) {
            bounds.push(self.cursor.at);
            notes.list(counter, bounds);
        }
        Ok(())
    }
}

impl Script {
    /// A variable's name, or else the command and where it stands.
    fn field_name(&self, command: &Command, target: Option<&Variable>) -> String {
        let Some(target) = target else {
            let place = Flaw::new(&self.text, command.span.clone(), "");
            let words = printable(&self.text[command.span.clone()]).replace('\n', " ");
            return format!("{words} at {}:{}", place.line(), place.column());
        };
        self.program.names[target.name].clone()
    }
}
