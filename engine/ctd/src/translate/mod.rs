//! A script as a spec. The script is walked once, with formulas in place of values.

mod branches;
mod fields;
mod loops;
mod term;

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use hardcase_core::printable;
use hardcase_spec::Spec;

use crate::Script;
use crate::program::{Action, Command, Expr, Name, Names, Regex, Test, Variable};
use fields::Field;
use term::{Level, Term, Words};

/// Each alternative walks its commands again.
const MOST_VISITS: usize = 5_000;
const MOST_REFUSED_PROMISES: usize = 20;
/// What a spec keeps for itself.
const RESERVED: &str = "let var if and or not in repeat either require until tree graph distinct \
    sorted permutation from version abs min max gcd len sum count";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Translation {
    pub text: String,
    /// Whether the spec and the script accept the same files. If not, its comments say why.
    pub is_exact: bool,
}

/// What a variable that is set stands for.
#[derive(Clone)]
enum Meaning {
    Plain(Term),
    Column(Column),
}

/// An array with an element for each pass of a loop.
#[derive(Clone)]
struct Column {
    term: Term,
    of: Option<usize>,
    /// Known once the loop is over.
    count: Option<Term>,
    /// Whether it had no elements before.
    is_fresh: bool,
}

impl Meaning {
    fn term(&self) -> &Term {
        match self {
            Self::Plain(term) | Self::Column(Column { term, .. }) => term,
        }
    }
}

/// The line that is being written.
#[derive(Default)]
struct Line {
    fields: Vec<Field>,
    has_space: bool,
    /// A spec has no space beside an empty array, where the script does.
    may_lose_a_field: bool,
    /// The spec has ended the line before, and the script has yet to.
    owes_newline: bool,
    /// Promises and comments, which wait for its end.
    notes: Vec<String>,
}

impl Line {
    fn is_blank(&self) -> bool {
        self.fields.is_empty() && !self.has_space && !self.owes_newline
    }
}

/// The innermost loop.
#[derive(Default)]
struct Scope<'s> {
    id: Option<usize>,
    index: Option<Name>,
    written: Names,
    /// The variables that were not set when it began.
    fresh: Names,
    /// The first values of the variables that it reads into once.
    rising: BTreeMap<Name, Term>,
    /// The variables that it sets once, and what each pass adds to them.
    totals: BTreeMap<Name, Option<Term>>,
    /// Limits on totals, which can wait until it is over.
    deferred: Vec<(&'s Command, &'s Test)>,
    closing: Vec<String>,
}

struct Translator<'s> {
    script: &'s Script,
    lines: Vec<String>,
    line: Line,
    scope: Scope<'s>,
    meanings: BTreeMap<Name, Meaning>,
    taken: BTreeSet<String>,
    /// What excuses a promise, inside an `IF`.
    unless: Option<Words>,
    is_exact: bool,
    has_floats: bool,
    visits: usize,
}

pub fn translate(script: &Script) -> Option<Translation> {
    let mut translator = Translator {
        script,
        lines: Vec::new(),
        line: Line::default(),
        scope: Scope::default(),
        meanings: BTreeMap::new(),
        taken: RESERVED.split(' ').map(Into::into).collect(),
        unless: None,
        is_exact: true,
        has_floats: false,
        visits: 0,
    };
    let commands = &script.program.commands;
    let is_closing =
        |command: &Command| matches!(command.action, Action::Eof) || command.is_silent();
    let (reading, closing) =
        commands.split_at(commands.iter().rposition(|command| !is_closing(command))? + 1);
    translator.block(reading)?;
    closing
        .iter()
        .filter(|command| command.is_silent())
        .try_for_each(|command| translator.command(command))?;
    translator.line.is_blank().then_some(())?;
    if translator.has_floats {
        translator.remark("The script also takes other ways to write a decimal.");
    }
    translator.flush();
    checked(translator.lines, translator.is_exact)
}

/// Turns each promise that the spec language refuses into a comment.
fn checked(mut lines: Vec<String>, is_exact: bool) -> Option<Translation> {
    for refused in 0..MOST_REFUSED_PROMISES {
        let text = lines.join("\n") + "\n";
        let Err(mistake) = Spec::parse("", text.as_bytes()) else {
            return Some(Translation { text, is_exact: is_exact && refused == 0 });
        };
        let line = lines.get_mut(mistake.flaw.line() - 1)?;
        line.trim_start().strip_prefix("require ")?;
        *line = line.replacen("require", "# Not said:", 1);
    }
    None
}

impl<'s> Translator<'s> {
    fn block(&mut self, mut commands: &'s [Command]) -> Option<()> {
        while let Some(first) = commands.first() {
            let taken = match self.decision(commands) {
                Some(decision) => self.either(commands, decision)?,
                None => self.command(first).map(|()| 1)?,
            };
            if self.line.is_blank() && !self.lines.is_empty() {
                self.flush();
            }
            commands = &commands[taken..];
        }
        Some(())
    }

    fn command(&mut self, command: &'s Command) -> Option<()> {
        self.visits += 1;
        let is_due = !self.line.owes_newline || matches!(command.action, Action::Newline);
        (self.visits <= MOST_VISITS && (is_due || command.is_silent())).then_some(())?;
        match &command.action {
            Action::Space => self.space()?,
            Action::Newline => self.newline()?,
            Action::Number(numeral) => self.number(command, numeral)?,
            Action::String(text) => self.string(self.term(text).constant?.bytes().ok()?)?,
            Action::Regex(Regex::Fixed(pattern), target) => self.regex(pattern, target.as_ref())?,
            Action::Regex(Regex::Computed(text), target) => {
                let text = self.term(text).constant?;
                self.regex(
                    &crate::pattern::Pattern::parse(text.bytes().ok()?).ok()?,
                    target.as_ref(),
                )?;
            }
            Action::Eof => return None,
            Action::Assert(test) => {
                test.conjuncts().into_iter().for_each(|test| self.assert(command, test))
            }
            Action::Set(pairs) => {
                for (target, value) in pairs {
                    self.add_to_total(target, value);
                    self.bind(target, self.term(value));
                }
            }
            Action::Unset(names) => self.meanings.retain(|name, _| !names.contains(name)),
            Action::Loop(repeat) => self.repeat(command, repeat)?,
            Action::If(test, then, otherwise) => self.branch(command, test, [then, otherwise])?,
        }
        Some(())
    }

    fn space(&mut self) -> Option<()> {
        (!std::mem::replace(&mut self.line.has_space, true)).then_some(())
    }

    fn newline(&mut self) -> Option<()> {
        (!self.line.has_space).then_some(())?;
        if self.line.may_lose_a_field && self.line.fields.len() > 1 {
            self.remark("The script keeps the space beside an empty array.");
        }
        let Line { fields, notes, owes_newline, .. } = std::mem::take(&mut self.line);
        if !owes_newline {
            let line = Vec::from_iter(fields.iter().map(Field::spelled)).join(", ");
            self.lines.push(if fields.is_empty() { "\"\"".into() } else { line });
        }
        self.lines.extend(notes);
        Some(())
    }

    fn flush(&mut self) {
        self.lines.append(&mut self.line.notes);
    }

    fn assert(&mut self, command: &'s Command, test: &'s Test) {
        if self.outcome(test) == Some(true) {
            return;
        }
        if let Test::Compare(relation, [Expr::Variable(total), limit]) = test
            && !relation.holds(Ordering::Greater)
            && relation.holds(Ordering::Less)
            && self.term(limit).constant.is_some()
            && matches!(self.scope.totals.get(&total.name), Some(Some(step)) if step.is_at_least(0))
        {
            return self.scope.deferred.push((command, test));
        }
        match (self.condition(test), &self.unless) {
            (None, _) => self.remark(&format!("Not said: {}", self.source(command))),
            (Some(promise), None) => self.line.notes.push(format!("require {}", promise.text)),
            (Some(promise), Some(unless)) => {
                self.line
                    .notes
                    .push(format!("require {}", unless.joined(Level::Or, &promise).text));
            }
        }
    }

    /// A comment on how the spec differs from the script.
    fn remark(&mut self, words: &str) {
        let comment = format!("# {words}");
        if !self.line.notes.contains(&comment) {
            self.line.notes.push(comment);
        }
        self.is_exact = false;
    }

    fn source(&self, command: &Command) -> String {
        let text = printable(&self.script.text[command.span.clone()]).replace("\\r\n", " ");
        Vec::from_iter(text.split_whitespace()).join(" ")
    }

    fn fresh_name(&mut self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        let mut names = [wanted.to_owned()].into_iter().chain(numbered);
        names.find(|name| self.taken.insert(name.clone())).unwrap_or_default()
    }

    fn bind(&mut self, target: &Variable, term: Term) {
        let is_fresh = self.scope.fresh.contains(&target.name);
        let meaning = match target.indices.is_empty() {
            true => Meaning::Plain(term),
            false if self.is_this_row(target) => {
                Meaning::Column(Column { term, of: self.scope.id, count: None, is_fresh })
            }
            false => Meaning::Plain(term.unsaid()),
        };
        self.meanings.insert(target.name, meaning);
    }

    /// Keeps only a guess at its range, for a bound that a comment admits to be wrong.
    fn forget(&mut self, name: Name) {
        let term = self.meanings.get(&name).map(|meaning| meaning.term().unsaid());
        self.meanings.insert(name, Meaning::Plain(term.unwrap_or_default()));
    }

    /// A table's arrays, if one finished loop filled them all.
    fn columns(&self, table: usize) -> Option<Vec<&Column>> {
        let names = self.script.program.tables[table].iter();
        let columns = names.map(|name| match self.meanings.get(name)? {
            Meaning::Column(column) => column.count.as_ref().map(|_| column),
            Meaning::Plain(_) => None,
        });
        let columns = columns.collect::<Option<Vec<_>>>()?;
        columns.iter().all(|column| column.of == columns[0].of).then_some(columns)
    }
}
