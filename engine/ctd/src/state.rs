//! Working out expressions and tests, for reading and for generating alike.

use std::borrow::Cow;

use crate::pattern::Pattern;
use crate::program::{Expr, Float, Name, Numeral, Operator, Program, Regex, Test, Variable};
use crate::store::{Store, Tuple};
use crate::value::{Trouble, Value};

/// Keeping an array's element takes memory, which the limit on steps must bound too.
const STEPS_FOR_AN_ELEMENT: u64 = 8;

/// How many are left.
pub struct Steps(pub u64);

impl Steps {
    #[inline]
    pub fn take(&mut self, steps: u64) -> Result<(), Trouble> {
        self.0 = self.0.saturating_sub(steps);
        if self.0 == 0 { Err(Trouble::OutOfSteps) } else { Ok(()) }
    }

    #[inline]
    pub fn apply(&mut self, left: &Value, operator: Operator, right: &Value) -> Worked<Value> {
        let value = left.apply(operator, right)?;
        let is_quick = left.small().and(right.small()).and(value.small()).is_some();
        self.take(if is_quick { 1 } else { 30 + value.cost() })?;
        Ok(value)
    }
}

pub type Worked<T> = Result<T, Trouble>;

/// What comes next in the input. A generator decides that, as `wish` has it if it can.
pub trait Ahead {
    fn is_end(&mut self, wish: bool) -> bool;
    fn is_one_of(&mut self, bytes: &[u8], wish: bool) -> bool;
}

pub struct State<'p> {
    pub program: &'p Program,
    pub store: Store<'p>,
    pub steps: Steps,
}

impl<'p> State<'p> {
    pub fn new(program: &'p Program, steps: u64, can_undo: bool) -> Self {
        Self { program, store: Store::new(program, can_undo), steps: Steps(steps) }
    }

    pub fn value(&mut self, expr: &Expr) -> Worked<Value> {
        let value = match expr {
            Expr::Constant(value) => value.clone(),
            Expr::Variable(variable) => {
                let index = self.index(variable)?;
                let value = self.store.get(variable.name, &index).cloned();
                value.ok_or_else(|| Trouble::Unset(self.spell(variable, index)))?
            }
            Expr::Length(text) => Value::Int(self.value(text)?.bytes()?.len() as i64),
            Expr::Binary(operator, sides) => {
                let (left, right) = (self.value(&sides[0])?, self.value(&sides[1])?);
                return self.steps.apply(&left, *operator, &right);
            }
        };
        self.steps.take(1 + value.cost())?;
        Ok(value)
    }

    fn spell(&self, variable: &Variable, index: Tuple) -> String {
        let name = &self.program.names[variable.name];
        let indices = Vec::from_iter(index.into_values().iter().map(Value::to_string));
        if indices.is_empty() { name.clone() } else { format!("{name}[{}]", indices.join(",")) }
    }

    fn integer(&mut self, expr: &Expr) -> Worked<Value> {
        Some(self.value(expr)?).filter(Value::is_integer).ok_or(Trouble::Needs("an integer"))
    }

    pub fn count(&mut self, expr: &Expr) -> Worked<usize> {
        let count = self.value(expr)?.small().and_then(|count| u32::try_from(count).ok());
        count.map(|count| count as usize).ok_or(Trouble::Needs("a count from 0 to 2^32-1"))
    }

    pub fn bounds(&mut self, numeral: &Numeral) -> Worked<[Value; 2]> {
        match numeral.float {
            Some(_) => Ok([self.value(&numeral.lo)?, self.value(&numeral.hi)?]),
            None => Ok([self.integer(&numeral.lo)?, self.integer(&numeral.hi)?]),
        }
    }

    pub fn places(&mut self, float: &Float) -> Worked<Option<[usize; 2]>> {
        let Some([least, most]) = &float.places else { return Ok(None) };
        Ok(Some([self.count(least)?, self.count(most)?]))
    }

    pub fn pattern(&mut self, regex: &'p Regex) -> Worked<Cow<'p, Pattern>> {
        match regex {
            Regex::Fixed(pattern) => Ok(Cow::Borrowed(pattern)),
            Regex::Computed(text) => {
                let text = self.value(text)?;
                self.steps.take(30 * text.bytes()?.len() as u64)?;
                Pattern::parse(text.bytes()?).map(Cow::Owned)
            }
        }
    }

    #[inline]
    fn index(&mut self, variable: &Variable) -> Worked<Tuple> {
        let mut indices = variable.indices.iter();
        indices.try_fold(Tuple::Empty, |tuple, index| Ok(tuple.with(self.integer(index)?)))
    }

    pub fn assign(&mut self, target: &Variable, value: Value) -> Worked<()> {
        let index = self.index(target)?;
        let places = usize::from(index != Tuple::Empty) + self.store.watchers(target.name).len();
        self.steps.take(STEPS_FOR_AN_ELEMENT * places as u64)?;
        self.store.set(target.name, index, value);
        Ok(())
    }

    pub fn set(&mut self, pairs: &[(Variable, Expr)]) -> Worked<()> {
        pairs.iter().try_for_each(|(target, value)| {
            self.value(value).and_then(|value| self.assign(target, value))
        })
    }

    pub fn unset(&mut self, names: &[Name]) -> Worked<()> {
        names.iter().for_each(|&name| self.store.unset(name));
        self.steps.take(2 * STEPS_FOR_AN_ELEMENT * names.len() as u64)
    }

    pub fn number_pass(&mut self, index: Option<&Variable>, pass: usize) -> Worked<()> {
        self.steps.take(1)?;
        index.map_or(Ok(()), |index| self.assign(index, Value::Int(pass as i64)))
    }

    pub fn holds(&mut self, test: &Test, ahead: &mut impl Ahead, wish: bool) -> Worked<bool> {
        self.steps.take(1)?;
        Ok(match test {
            Test::Not(test) => !self.holds(test, ahead, !wish)?,
            Test::And(sides) => {
                self.holds(&sides[0], ahead, wish)? && self.holds(&sides[1], ahead, wish)?
            }
            Test::Or(sides) => {
                self.holds(&sides[0], ahead, wish)? || self.holds(&sides[1], ahead, wish)?
            }
            Test::Compare(relation, [left, right]) => {
                relation.holds(self.value(left)?.compare(&self.value(right)?)?)
            }
            Test::IsEof => ahead.is_end(wish),
            Test::Match(bytes) => ahead.is_one_of(self.value(bytes)?.bytes()?, wish),
            Test::Unique(table) => self.store.is_unique(*table),
            Test::InArray(value, table) => {
                let value = self.value(value)?;
                self.store.contains(*table, value)
            }
        })
    }
}
