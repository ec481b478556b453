//! Formulas in which an integer is past 128 bits.

use super::resolve::{INTEGER, Resolver, mismatch};
use super::tokens::too_many_digits;
use super::{Parsed, Slip};
use crate::long::{self, MOST_DIGITS};
use crate::program::{Expr, LongOperator, Span, Type};
use crate::value::{Operator, Text};

impl Resolver<'_> {
    pub(super) fn literal(&mut self, text: &[u8], span: &Span) -> Parsed<Expr> {
        let literals = &mut self.scope.program.literals;
        let place = Text { start: literals.len(), length: text.len() };
        literals.extend(text);
        let fits = literals.len() <= 16 * MOST_DIGITS;
        fits.then(|| Expr::int(place.pack())).ok_or_else(|| too_many_digits(span.clone()))
    }

    pub(super) fn lengthened(&mut self, (expr, kind): (Expr, Type), span: &Span) -> Parsed<Expr> {
        match (expr, kind) {
            (expr, Type::Long) => Ok(expr),
            (Expr::Constant(own), INTEGER) => self.literal(own.over.to_string().as_bytes(), span),
            (expr, INTEGER) => Ok(Expr::Spelled(Box::new(expr))),
            _ => Err(mismatch(span, "an integer beside this long one", kind)),
        }
    }

    /// Of a long number that is a constant.
    pub(super) fn digits(&self, expr: &Expr) -> Option<&[u8]> {
        let Expr::Constant(packed) = expr else { return None };
        let Text { start, length } = Text::unpack(packed.over);
        Some(&self.scope.program.literals[start..][..length])
    }

    pub(super) fn long_arithmetic(
        &mut self,
        operator: Operator,
        left: (Expr, Type),
        right: (Expr, Type),
        span: &Span,
    ) -> Parsed<(Expr, Type)> {
        let one = self.lengthened(left, span)?;
        if operator == Operator::Remainder && right.1 == INTEGER {
            return Ok((Expr::Long(LongOperator::Remainder, Box::new([one, right.0])), INTEGER));
        }
        let other = self.lengthened(right, span)?;
        let digits = match (operator, self.digits(&one).zip(self.digits(&other))) {
            (Operator::Add, Some((a, b))) => Some(long::add(a, b)),
            (Operator::Subtract, Some((a, b))) => Some(long::add(a, &long::negated(b))),
            (Operator::Multiply, Some((a, b))) => long::product(&[(a, 1), (b, 1)]),
            (Operator::Power, Some((base, exponent))) => {
                let exponent = String::from_utf8_lossy(exponent).parse().ok();
                exponent.and_then(|exponent| long::product(&[(base, exponent)]))
            }
            (Operator::Add | Operator::Subtract, None) => {
                let own = if operator == Operator::Add {
                    LongOperator::Add
                } else {
                    LongOperator::Subtract
                };
                return Ok((Expr::Long(own, Box::new([one, other])), Type::Long));
            }
            _ => {
                let hint = "it can be compared, added, subtracted, and taken `%` a shorter one";
                return Err(Slip::new(
                    span.clone(),
                    "this cannot be done with a long number",
                    hint,
                ));
            }
        };
        let hint =
            || format!("the limit is {MOST_DIGITS}, and a tenth of that before its last zeros");
        let refusal = || Slip::new(span.clone(), "this number has too many digits", hint());
        let digits = digits.ok_or_else(refusal)?;
        match String::from_utf8_lossy(&digits).parse() {
            Ok(short) => Ok((Expr::int(short), INTEGER)),
            Err(_) => Ok((self.literal(&digits, span)?, Type::Long)),
        }
    }
}
