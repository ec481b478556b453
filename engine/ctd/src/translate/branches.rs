//! `IF`, as alternative lines or as promises with a condition.

use std::cmp::Ordering;

use super::fields::words;
use super::loops::braced;
use super::term::{Level, Term};
use super::{Column, Meaning, Translator};
use crate::program::{Action, Command, Expr, Numeral, Regex, Relation, Test, Variable};
use crate::value::Value;

const MOST_BRANCHES: i64 = 12;

/// The variable that `command` reads, and its values, if it has few.
fn options(command: &Command) -> Option<(&Variable, Vec<Value>)> {
    match &command.action {
        Action::Regex(Regex::Fixed(pattern), Some(target)) => Some((
            target,
            words(pattern)?.iter().map(|word| Value::text(word.as_bytes())).collect(),
        )),
        Action::Number(Numeral {
            lo: Expr::Constant(Value::Int(lo)),
            hi: Expr::Constant(Value::Int(hi)),
            target: Some(target),
            float: None,
        }) if (1..MOST_BRANCHES).contains(&hi.saturating_sub(*lo)) => {
            Some((target, (*lo..=*hi).map(Value::Int).collect()))
        }
        _ => None,
    }
}

impl<'s> Translator<'s> {
    /// If `commands` start a line with a word that decides the rest: that word's variable and
    /// values, and how many of them the decision reaches.
    pub(super) fn decision(
        &self,
        commands: &'s [Command],
    ) -> Option<(&'s Variable, Vec<Value>, usize)> {
        let (target, values) = options(&commands[0]).filter(|_| self.line.is_blank())?;
        let last = commands.iter().rposition(|command| {
            matches!(&command.action, Action::If(test, ..)
                if !command.is_silent() && test.names(&self.script.program).contains(&target.name))
        })?;
        Some((target, values, last + 1))
    }

    /// Returns how many commands it took.
    pub(super) fn either(
        &mut self,
        commands: &'s [Command],
        (target, values, reach): (&Variable, Vec<Value>, usize),
    ) -> Option<usize> {
        self.flush();
        let (before, mut taken) = (self.meanings.clone(), None);
        // What one branch does is not done on every pass.
        let scope = std::mem::take(&mut self.scope);
        for value in &values {
            let outer = std::mem::take(&mut self.lines);
            self.meanings = before.clone();
            self.string(value.bytes().unwrap_or(value.to_string().as_bytes()))?;
            self.meanings.insert(target.name, Meaning::Plain(Term::constant(value)));
            if !target.indices.is_empty() {
                return None;
            }
            self.block(&commands[1..reach])?;
            let mut end = reach;
            while !self.line.is_blank() {
                self.command(commands.get(end)?)?;
                end += 1;
            }
            self.flush();
            let head = if taken.is_none() { "either" } else { "or" };
            (*taken.get_or_insert(end) == end).then_some(())?;
            let lines = std::mem::replace(&mut self.lines, outer);
            self.lines.extend(braced(head, lines));
        }
        (self.scope, self.meanings) = (scope, before);
        commands[..taken?].iter().flat_map(Command::writes).for_each(|name| self.forget(name));
        taken
    }

    pub(super) fn branch(
        &mut self,
        command: &Command,
        test: &Test,
        branches: [&'s [Command]; 2],
    ) -> Option<()> {
        if let Some(holds) = self.outcome(test) {
            return self.block(branches[usize::from(!holds)]);
        }
        command.is_silent().then_some(())?;
        if self.only_spares_an_empty_table(test, branches) {
            return self.block(branches[0]);
        }
        let Some(condition) = self.condition(test) else {
            self.remark(&format!("Not said: what follows {}.", self.source(command)));
            command.writes().into_iter().for_each(|name| self.forget(name));
            return Some(());
        };
        let (before, outer) = (self.meanings.clone(), self.unless.clone());
        let (totals, mut afters) = (std::mem::take(&mut self.scope.totals), Vec::new());
        for (branch, unless) in branches.into_iter().zip([condition.negated(), condition]) {
            self.unless = Some(
                outer.as_ref().map_or(unless.clone(), |outer| outer.joined(Level::Or, &unless)),
            );
            self.block(branch)?;
            afters.push(std::mem::replace(&mut self.meanings, before.clone()));
        }
        (self.unless, self.scope.totals) = (outer, totals);
        let merged = Vec::from_iter(command.writes().into_iter().map(|name| {
            (
                name,
                afters[0]
                    .get(&name)
                    .zip(afters[1].get(&name))
                    .and_then(|pair| self.extreme(test, pair.into())),
            )
        }));
        for (name, meaning) in merged {
            match meaning {
                Some(meaning) => drop(self.meanings.insert(name, meaning)),
                None => self.forget(name),
            }
        }
        Some(())
    }

    /// As in `IF(n > 0) ASSERT(UNIQUE(a)) END`, which checktestdata needs and a spec does not.
    fn only_spares_an_empty_table(&self, test: &Test, branches: [&[Command]; 2]) -> bool {
        let (Test::Compare(relation, [count, Expr::Constant(Value::Int(0))]), [_, []]) =
            (test, branches)
        else {
            return false;
        };
        let is_of_count = |columns: Vec<&Column>| {
            columns[0]
                .count
                .as_ref()
                .is_some_and(|rows| rows.words.is_some() && *rows == self.term(count))
        };
        relation.holds(Ordering::Greater)
            && branches[0].iter().all(|command| match command.action {
                Action::Assert(Test::Unique(table)) => self.columns(table).is_some_and(is_of_count),
                _ => false,
            })
    }

    /// `min` or `max`, if the branches give a variable the two sides of the comparison.
    fn extreme(&self, test: &Test, [then, otherwise]: [&Meaning; 2]) -> Option<Meaning> {
        let Test::Compare(
            relation @ Relation { order: Ordering::Less | Ordering::Greater, .. },
            sides,
        ) = test
        else {
            return None;
        };
        let [left, right] = sides.each_ref().map(|side| self.term(side));
        let takes_left = match [then.term(), otherwise.term()] {
            terms if terms == [&left, &right] => true,
            terms if terms == [&right, &left] => false,
            _ => return None,
        };
        let function = if takes_left == relation.holds(Ordering::Less) { "min" } else { "max" };
        let range =
            left.range.zip(right.range).map(|([lo, hi], [from, to])| [lo.min(from), hi.max(to)]);
        let term = Term::named(&format!("{function}({}, {})", left.text()?, right.text()?), range);
        let term = Term { is_float: left.is_float || right.is_float, ..term };
        match (then, otherwise) {
            (Meaning::Plain(_), Meaning::Plain(_)) => Some(Meaning::Plain(term)),
            (Meaning::Column(column), Meaning::Column(_)) => {
                Some(Meaning::Column(Column { term, ..column.clone() }))
            }
            _ => None,
        }
    }
}
