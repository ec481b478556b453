//! Loops, as repeated lines, as arrays or as counts in a pattern.

use std::collections::BTreeMap;

use super::fields::Field;
use super::term::{Term, spell};
use super::{Line, Meaning, Scope, Translator};
use crate::make::MOST_PASSES;
use crate::program::{Action, Command, Expr, Loop, Name, Operator, Test, Times, Variable};
use crate::value::Value;

/// A loop's body, and what its spec needs.
struct Body {
    lines: Vec<String>,
    line: Line,
    /// As in `i in 0..n-1`, or only the count.
    count: String,
    closing: Vec<String>,
}

fn is_newline(command: &Command) -> bool {
    match &command.action {
        Action::String(Expr::Constant(Value::Text(text))) => text.contains(&b'\n'),
        action => matches!(action, Action::Newline),
    }
}

impl<'s> Translator<'s> {
    pub(super) fn repeat(&mut self, command: &'s Command, repeat: &'s Loop) -> Option<()> {
        let count = match &repeat.times {
            Times::Count(count) => self.term(count),
            Times::While(Test::Not(test)) if matches!(**test, Test::IsEof) => {
                let most = self.script.plan.facts[command.id].most_passes.unwrap_or(MOST_PASSES);
                self.remark(
                    "The script reads these to the end of the file. Their number is a guess.",
                );
                Term::named(&format!("1..{}", spell(most as i128)), Some([0, most as i128]))
            }
            Times::While(_) => return None,
        };
        if command.all().into_iter().any(is_newline) {
            self.lines_of(command, repeat, &count)
        } else if matches!(repeat.times, Times::Count(_)) {
            self.items_of(command, repeat, &count)
        } else {
            None
        }
    }

    fn lines_of(&mut self, command: &'s Command, repeat: &'s Loop, count: &Term) -> Option<()> {
        let is_separated = repeat.separator.is_some();
        let is_by_newlines = |separator: &Command| matches!(separator.action, Action::Newline);
        if !self.line.is_blank() || !repeat.separator.as_deref().is_none_or(is_by_newlines) {
            return None;
        }
        if is_separated && !count.is_at_least(1) {
            self.remark("With none of these lines, the script wants an empty one.");
        }
        self.flush();
        let body = self.body(command, repeat, count, Line::default(), is_separated)?;
        body.line.is_blank().then_some(())?;
        let lines = [body.lines, body.line.notes].concat();
        self.lines.extend(braced(&format!("repeat {}", body.count), lines));
        self.lines.extend(body.closing);
        self.line.owes_newline = is_separated;
        Some(())
    }

    fn items_of(&mut self, command: &'s Command, repeat: &'s Loop, count: &Term) -> Option<()> {
        let first = repeat.body.iter().find(|command| !command.is_silent())?;
        let leads = matches!(first.action, Action::Space);
        let is_separated = match repeat.separator.as_deref().map(|separator| &separator.action) {
            None => false,
            Some(Action::Space) => true,
            Some(Action::String(Expr::Constant(text))) if text.bytes() == Ok(b" ") => true,
            Some(_) => return None,
        };
        let before = Vec::from_iter(leads.then(|| Field::text(String::new(), true)));
        let line = Line { fields: before, ..Line::default() };
        let mut body = self.body(command, repeat, count, line, false)?;
        let (fields, trails) = (body.line.fields.split_off(leads.into()), body.line.has_space);
        let field = match (&fields[..], [leads, is_separated, trails]) {
            ([Field { pattern: Some((item, true)), .. }], [false, false, false]) => {
                let is_class = item.starts_with('[') && item.find(']') == Some(item.len() - 1);
                let item = if is_class { item.clone() } else { format!("({item})") };
                if !count.is_at_least(1) {
                    self.remark("The script may differ on empty text.");
                }
                Field::text(format!("{item}{{{}}}", count.text()?), true)
            }
            ([_, ..], [true, false, false] | [false, true, false] | [false, false, true]) => {
                self.array(&body, &fields)
            }
            _ => return None,
        };
        if leads {
            self.space()?;
        }
        self.line.may_lose_a_field |= is_separated && !count.is_at_least(1);
        self.add(field)?;
        self.line.has_space = trails;
        let for_all = |note: String| match note.strip_prefix("require ") {
            Some(promise) => format!("require count(not ({promise})) == 0"),
            None => note,
        };
        self.line.notes.extend(body.line.notes.into_iter().map(for_all).chain(body.closing));
        Some(())
    }

    fn array(&mut self, body: &Body, fields: &[Field]) -> Field {
        let (name, form) = match fields {
            [only] => (only.name.clone(), only.form.clone()),
            _ => {
                let mut named = |field: &Field| match field.name {
                    Some(_) => field.spelled(),
                    None => format!("{}: {}", self.fresh_name("x"), field.form),
                };
                (None, format!("({})", Vec::from_iter(fields.iter().map(&mut named)).join(", ")))
            }
        };
        let name = name.unwrap_or_else(|| self.fresh_name("a"));
        Field { name: Some(format!("{name}[{}]", body.count)), form, pattern: None }
    }

    fn body(
        &mut self,
        command: &'s Command,
        repeat: &'s Loop,
        count: &Term,
        line: Line,
        ends_line: bool,
    ) -> Option<Body> {
        let before = self.meanings.clone();
        let scope = self.enter(command, repeat);
        let index = repeat.index.as_ref().filter(|_| matches!(repeat.times, Times::Count(_)));
        let last = count.apply(Operator::Subtract, &Term::constant(&Value::Int(1)));
        let index = index.map(|index| {
            let name = self.fresh_name(&self.script.program.names[index.name]);
            self.bind(index, Term::named(&name, last.range.map(|[_, last]| [0, last])));
            name
        });
        let scope = std::mem::replace(&mut self.scope, scope);
        let outer = (std::mem::take(&mut self.lines), std::mem::replace(&mut self.line, line));
        self.block(&repeat.body)?;
        if ends_line {
            self.newline()?;
        }
        let lines = std::mem::replace(&mut self.lines, outer.0);
        let line = std::mem::replace(&mut self.line, outer.1);
        let mut scope = std::mem::replace(&mut self.scope, scope);
        self.leave(command, repeat, count, &before, &scope);
        let pending = std::mem::take(&mut self.line.notes);
        scope.deferred.iter().for_each(|(command, test)| self.assert(command, test));
        scope.closing.extend(std::mem::replace(&mut self.line.notes, pending));
        let forms = line.fields.iter().map(|field| &field.form);
        let texts = Vec::from_iter(lines.iter().chain(&line.notes).chain(forms));
        let is_used = |index: &String| texts.iter().any(|text| mentions(text, index));
        let count = match &index {
            Some(index) if is_used(index) => format!("{index} in 0..{}", last.text()?),
            _ => count.text()?.to_owned(),
        };
        self.taken.retain(|name| Some(name) != index.as_ref());
        Some(Body { lines, line, count, closing: scope.closing })
    }

    /// Forgets what one pass may leave for the next.
    fn enter(&mut self, command: &Command, repeat: &Loop) -> Scope<'s> {
        let index = repeat.index.as_ref().filter(|index| index.indices.is_empty());
        let index = index.map(|index| index.name).filter(|&name| writers(repeat, name).is_empty());
        let mut scope =
            Scope { id: Some(command.id), index, written: command.writes(), ..Scope::default() };
        for name in command.writes() {
            let writers = writers(repeat, name);
            let ends_unset =
                matches!(writers.last(), Some(Command { action: Action::Unset(_), .. }));
            match (self.meanings.get(&name), &writers[..]) {
                (None, _) => scope.fresh.extend([name]),
                (Some(Meaning::Plain(term)), [Command { action: Action::Number(_), .. }]) => {
                    scope.rising.insert(name, term.clone());
                }
                (Some(Meaning::Plain(_)), [Command { action: Action::Set(_), .. }]) => {
                    scope.totals.insert(name, None);
                }
                _ => {}
            }
            if !(ends_unset && scope.fresh.contains(&name)) {
                self.forget(name);
            }
            if writers.len() > 1 && !writers.iter().all(|writer| writer.is_silent()) {
                scope.fresh.remove(&name);
            }
        }
        scope
    }

    /// After a loop only its arrays and its totals can be spoken of.
    fn leave(
        &mut self,
        command: &Command,
        repeat: &Loop,
        count: &Term,
        before: &BTreeMap<Name, Meaning>,
        scope: &Scope,
    ) {
        let is_counted = matches!(repeat.times, Times::Count(_));
        let count = if is_counted { count.clone() } else { count.unsaid() };
        for name in command.writes() {
            match (self.meanings.get_mut(&name), scope.totals.get(&name), before.get(&name)) {
                (Some(Meaning::Column(column)), ..) if column.of == scope.id => {
                    column.count = Some(count.clone());
                }
                (_, Some(Some(step)), Some(Meaning::Plain(start))) => {
                    let mut total = count.apply(Operator::Multiply, step);
                    if let (None, Some(step)) = (&step.constant, step.text()) {
                        total = Term::named(&format!("sum({step})"), total.range);
                    }
                    if start.constant != Some(Value::Int(0)) {
                        total = start.apply(Operator::Add, &total);
                    }
                    self.meanings.insert(name, Meaning::Plain(total));
                }
                (None, _, None) => {}
                _ => self.forget(name),
            }
        }
        repeat.index.iter().for_each(|index| self.bind(index, count.clone()));
    }

    /// Notes `SET(total = total + step)`, if this is one.
    pub(super) fn add_to_total(&mut self, target: &Variable, value: &Expr) {
        let is_target = |side: &Expr| matches!(side, Expr::Variable(side) if side == target);
        let step = match value {
            Expr::Binary(Operator::Add, sides) if is_target(&sides[0]) => Some(&sides[1]),
            Expr::Binary(Operator::Add, sides) if is_target(&sides[1]) => Some(&sides[0]),
            _ => None,
        };
        // A spec sums over the rows of the names that it is given.
        let has_rows = step.is_some_and(|step| !step.names().is_disjoint(&self.scope.written));
        let step =
            step.map(|step| self.term(step)).filter(|step| has_rows || step.constant.is_some());
        match self.scope.totals.get_mut(&target.name) {
            Some(known @ None) if step.is_some() && target.indices.is_empty() => *known = step,
            _ => drop(self.scope.totals.remove(&target.name)),
        }
    }
}

/// The commands at the top of the body that change `name`.
fn writers(repeat: &Loop, name: Name) -> Vec<&Command> {
    repeat.body.iter().filter(|command| command.writes().contains(&name)).collect()
}

fn mentions(text: &str, name: &str) -> bool {
    let mut words = text.split(|character: char| !character.is_ascii_alphanumeric());
    !text.trim_start().starts_with('#') && words.any(|word| word == name)
}

pub fn braced(head: &str, lines: Vec<String>) -> Vec<String> {
    match &lines[..] {
        [only] if only.len() < 72 && !only.contains(['{', '#']) => {
            vec![format!("{head} {{ {only} }}")]
        }
        _ => {
            let inner = lines.iter().map(|line| format!("  {line}"));
            [format!("{head} {{")].into_iter().chain(inner).chain(["}".into()]).collect()
        }
    }
}
