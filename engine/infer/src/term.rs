//! Formulas that a statement gives, over the fields that its names stand for.

use hardcase_core::spell_scaled;
use hardcase_statement::Expr;

use crate::format::{Format, Side};
use crate::print::{integer, quoted};
use crate::shape::Id;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Atom {
    /// A field, or the pass of a loop.
    Field(Id),
    Text(String),
}

/// Its calls are a spec's functions and operators, `at` for an element, and those of `OVER_ROWS`.
pub type Term = Expr<Atom>;

/// Functions that a spec spells as it does others, and tells apart by where they stand.
const OVER_ROWS: [(&str, &str); 4] =
    [("total", "sum"), ("occurrences", "count"), ("least", "min"), ("greatest", "max")];

pub fn field(id: Id) -> Term {
    Term::Leaf(Atom::Field(id))
}

pub fn ids(term: &Term) -> Vec<Id> {
    let ids = term.leaves().into_iter().filter_map(|atom| match atom {
        Atom::Field(id) => Some(*id),
        Atom::Text(_) => None,
    });
    ids.collect()
}

/// The field, if `term` is its value or its length.
pub fn measured(term: &Term) -> Option<Id> {
    match term {
        Term::Leaf(Atom::Field(id)) => Some(*id),
        Term::Call("len", parts) => measured(parts.first()?),
        _ => None,
    }
}

/// The field and the constant, if `term` is one added to the other.
pub fn shifted(term: &Term) -> Option<(Id, i128)> {
    match term {
        Term::Binary('+', left, right) => measured(left).zip(right.constant()),
        Term::Binary('-', left, right) => measured(left).zip(right.constant()?.checked_neg()),
        _ => Some((measured(term)?, 0)),
    }
}

pub fn calls(term: &Term, functions: &[&str]) -> bool {
    match term {
        Term::Call(own, parts) => {
            functions.contains(own) || parts.iter().any(|it| calls(it, functions))
        }
        Term::Binary(_, left, right) => calls(left, functions) || calls(right, functions),
        _ => false,
    }
}

/// How far `term` can go, where its factors are not negative.
pub fn reach(format: &Format, term: &Term, side: Side) -> i128 {
    let endless = i128::MAX * side.outward();
    let (far, near) = (|term| reach(format, term, side), |term| reach(format, term, side.other()));
    match term {
        _ if let Some(value) = term.constant() => value,
        _ if let Some(id) = measured(term) => format.reach(id, side),
        Term::Binary('+', left, right) => far(left).saturating_add(far(right)),
        Term::Binary('-', left, right) => far(left).saturating_sub(near(right)),
        Term::Binary('*', left, right) => far(left).saturating_mul(far(right)),
        Term::Binary('/', left, right) => far(left) / near(right).max(1),
        Term::Binary('^', left, right) => far(left).saturating_pow(far(right).clamp(0, 200) as u32),
        Term::Call("min", parts) => parts.iter().map(far).min().unwrap_or(endless),
        Term::Call("max", parts) => parts.iter().map(far).max().unwrap_or(endless),
        _ => endless,
    }
}

fn precedence(term: &Term) -> u8 {
    match term {
        _ if let Some((value, _)) = term.decimal()
            && integer(value).contains(['-', '^']) =>
        {
            1
        }
        Term::Binary('+' | '-', ..) => 1,
        Term::Binary('^', ..) => 3,
        Term::Binary(..) => 2,
        _ => 4,
    }
}

/// As a spec has it.
pub fn spell(term: &Term, name: &dyn Fn(Id) -> String) -> String {
    let list = |parts: &[Term], joint: &str| {
        Vec::from_iter(parts.iter().map(|it| spell(it, name))).join(joint)
    };
    let within = |part: &Term, least| match precedence(part) < least {
        true => format!("({})", spell(part, name)),
        false => spell(part, name),
    };
    match term {
        _ if let Some(value) = term.constant() => integer(value),
        _ if let Some((value, places)) = term.decimal() => spell_scaled(value, places as usize),
        Term::Number { value, .. } => integer(*value),
        Term::Leaf(Atom::Field(id)) => name(*id),
        Term::Leaf(Atom::Text(text)) => quoted(text),
        Term::Binary('-', zero, right) if zero.constant() == Some(0) => {
            format!("-{}", within(right, 3))
        }
        Term::Binary(sign, left, right) => {
            let own = precedence(term);
            format!(
                "{}{sign}{}",
                within(left, own + u8::from(*sign == '^')),
                within(right, own + 1)
            )
        }
        Term::Call("at", parts) => {
            format!("{}[{}]", spell(&parts[0], name), list(&parts[1..], "]["))
        }
        Term::Call(function, parts)
            if let Some((_, spelt)) = OVER_ROWS.iter().find(|(own, _)| own == function) =>
        {
            format!("{spelt}({})", list(parts, ", "))
        }
        Term::Call(sign, parts)
            if ["and", "or"].contains(sign) || !sign.starts_with(char::is_alphabetic) =>
        {
            list(parts, &format!(" {sign} "))
        }
        Term::Call(function, parts) => format!("{function}({})", list(parts, ", ")),
    }
}
