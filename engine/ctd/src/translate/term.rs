//! Expressions and tests in a spec's words.

use hardcase_core::spell_scaled;

use super::{Meaning, Translator};
use crate::program::{Expr, Operator, Relation, Test, Variable};
use crate::value::Value;

/// How tightly a formula holds together, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Power,
    Atom,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Words {
    pub text: String,
    pub level: Level,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Term {
    /// `None` if a spec cannot say it.
    pub words: Option<Words>,
    /// Integers that a number lies between.
    pub range: Option<[i128; 2]>,
    pub is_float: bool,
    pub constant: Option<Value>,
}

impl Words {
    pub fn atom(text: impl Into<String>) -> Self {
        Self { text: text.into(), level: Level::Atom }
    }

    pub fn at(&self, level: Level) -> String {
        if self.level >= level { self.text.clone() } else { format!("({})", self.text) }
    }

    pub fn negated(&self) -> Self {
        Self { text: format!("not {}", self.at(Level::Atom)), level: Level::Not }
    }

    pub fn joined(&self, level: Level, other: &Self) -> Self {
        let word = if level == Level::And { "and" } else { "or" };
        Self { text: format!("{} {word} {}", self.at(level), other.at(level)), level }
    }
}

/// Round numbers as a statement has them, such as `2e5`.
pub fn spell(number: i128) -> String {
    let digits = number.to_string();
    let head = digits.trim_end_matches('0');
    match digits.len() - head.len() {
        zeros @ 4.. if head.trim_start_matches('-').len() == 1 => format!("{head}e{zeros}"),
        _ => digits,
    }
}

pub fn is_word(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(|byte| byte.is_ascii_graphic() && !b"\"\\".contains(byte))
}

impl Term {
    pub fn constant(value: &Value) -> Self {
        let text = match value {
            Value::Decimal { units, places } => {
                Some(spell_scaled((*units).into(), *places as usize))
            }
            Value::Text(text) => {
                is_word(text).then(|| format!("\"{}\"", String::from_utf8_lossy(text)))
            }
            _ => value.wide().map(spell),
        };
        let level = |text: &str| if text.starts_with('-') { Level::Sum } else { Level::Atom };
        let rounded = |up| value.units(0, up).ok()?.wide();
        Self {
            words: text.map(|text| Words { level: level(&text), text }),
            range: rounded(false).zip(rounded(true)).map(Into::into),
            is_float: matches!(value, Value::Decimal { .. } | Value::Fraction(_)),
            constant: Some(value.clone()),
        }
    }

    pub fn named(name: &str, range: Option<[i128; 2]>) -> Self {
        Self { words: Some(Words::atom(name)), range, ..Self::default() }
    }

    pub fn text(&self) -> Option<&str> {
        self.words.as_ref().map(|words| words.text.as_str())
    }

    pub fn is_at_least(&self, least: i128) -> bool {
        self.range.is_some_and(|[lo, _]| lo >= least)
    }

    pub fn unsaid(&self) -> Self {
        Self { words: None, constant: None, ..self.clone() }
    }

    pub fn apply(&self, operator: Operator, other: &Self) -> Self {
        if let (Some(left), Some(right)) = (&self.constant, &other.constant)
            && left.cost() + right.cost() == 0
            && operator != Operator::Power
            && let Ok(value) = left.apply(operator, right)
        {
            return Self::constant(&value);
        }
        let is_float = self.is_float || other.is_float;
        // A spec's division floors, where a script's rounds towards zero.
        let divides = !is_float && self.is_at_least(0) && other.is_at_least(1);
        let (sign, level, tighter, agrees) = match operator {
            Operator::Add => (" + ", Level::Sum, Level::Product, true),
            Operator::Subtract => (" - ", Level::Sum, Level::Product, true),
            Operator::Multiply => ("*", Level::Product, Level::Power, true),
            Operator::Divide => ("/", Level::Product, Level::Power, divides),
            Operator::Remainder => (" % ", Level::Product, Level::Power, divides),
            Operator::Power => ("^", Level::Power, Level::Atom, !is_float && other.is_at_least(0)),
        };
        let sign = if other.constant.is_some() && level == Level::Sum { sign.trim() } else { sign };
        let range =
            self.range.zip(other.range).and_then(|(left, right)| range(operator, left, right));
        let words = self.words.as_ref().zip(other.words.as_ref()).map(|(left, right)| {
            let left = left.at(if level == Level::Power { tighter } else { level });
            Words { text: format!("{left}{sign}{}", right.at(tighter)), level }
        });
        let words = words.filter(|words| agrees && range.is_some() && words.text.len() < 400);
        Self { words, range, is_float, constant: None }
    }
}

fn range(operator: Operator, left: [i128; 2], right: [i128; 2]) -> Option<[i128; 2]> {
    let reach = |[lo, hi]: [i128; 2]| Some(lo.checked_abs()?.max(hi.checked_abs()?));
    let at = |first: i128, second: i128| match operator {
        Operator::Add => first.checked_add(second),
        Operator::Subtract => first.checked_sub(second),
        Operator::Divide => first.checked_div(second),
        Operator::Power => first.checked_pow(second.try_into().ok()?),
        Operator::Multiply | Operator::Remainder => first.checked_mul(second),
    };
    let most = match operator {
        Operator::Remainder => reach(right)? - 1,
        Operator::Divide if right[0] < 1 => return reach(left).map(|most| [-most, most]),
        Operator::Power if left[0] < 1 => at(reach(left)?.max(1), right[1])?,
        _ => {
            let mut corners = [
                at(left[0], right[0])?,
                at(left[0], right[1])?,
                at(left[1], right[0])?,
                at(left[1], right[1])?,
            ];
            corners.sort_unstable();
            return Some([corners[0], corners[3]]);
        }
    };
    Some([if left[0] < 0 { -most } else { 0 }, most])
}

impl Translator<'_> {
    /// Whether it is the element for the current pass of the innermost loop.
    pub(super) fn is_this_row(&self, variable: &Variable) -> bool {
        matches!(&variable.indices[..], [Expr::Variable(index)]
            if index.indices.is_empty() && self.scope.index == Some(index.name))
    }

    pub(super) fn term(&self, expr: &Expr) -> Term {
        match expr {
            Expr::Constant(value) => Term::constant(value),
            Expr::Variable(variable) => match self.meanings.get(&variable.name) {
                Some(Meaning::Plain(term)) if variable.indices.is_empty() => term.clone(),
                Some(Meaning::Column(column))
                    if column.of == self.scope.id && self.is_this_row(variable) =>
                {
                    column.term.clone()
                }
                Some(meaning) => meaning.term().unsaid(),
                None => Term::default(),
            },
            Expr::Length(text) => match self.term(text).text() {
                Some(text) => Term::named(&format!("len({text})"), Some([0, u32::MAX.into()])),
                None => Term::default(),
            },
            Expr::Binary(operator, sides) => {
                self.term(&sides[0]).apply(*operator, &self.term(&sides[1]))
            }
        }
    }

    /// What `test` always says here, if that is known.
    pub(super) fn outcome(&self, test: &Test) -> Option<bool> {
        match test {
            Test::Not(test) => self.outcome(test).map(|holds| !holds),
            Test::And(sides) | Test::Or(sides) => {
                let decisive = matches!(test, Test::Or(_));
                match [self.outcome(&sides[0]), self.outcome(&sides[1])] {
                    outcomes if outcomes.contains(&Some(decisive)) => Some(decisive),
                    [left, right] => left.and(right),
                }
            }
            Test::Compare(relation, [left, right]) => {
                let (left, right) = (self.term(left).constant?, self.term(right).constant?);
                Some(relation.holds(left.compare(&right).ok()?))
            }
            _ => None,
        }
    }

    pub(super) fn condition(&mut self, test: &Test) -> Option<Words> {
        match test {
            Test::Not(test) => Some(self.condition(test)?.negated()),
            Test::And(sides) | Test::Or(sides) => {
                let level = if matches!(test, Test::And(_)) { Level::And } else { Level::Or };
                Some(self.condition(&sides[0])?.joined(level, &self.condition(&sides[1])?))
            }
            Test::Compare(relation, [left, right]) => {
                let (sign, _) = Relation::SPELLINGS.iter().find(|(_, known)| known == relation)?;
                let text =
                    format!("{} {sign} {}", self.term(left).text()?, self.term(right).text()?);
                Some(Words { text, level: Level::Comparison })
            }
            Test::Unique(table) => {
                let columns = self.columns(*table)?;
                let is_fresh = columns.iter().all(|column| column.is_fresh);
                let names = columns.iter().map(|column| column.term.text());
                let text = format!("distinct({})", names.collect::<Option<Vec<_>>>()?.join(", "));
                if !is_fresh {
                    self.remark("UNIQUE also sees what earlier passes left in these arrays.");
                }
                Some(Words::atom(text))
            }
            Test::IsEof | Test::Match(_) | Test::InArray(..) => None,
        }
    }
}
