//! Elements, earlier rows, and formulas that go over an index.

use super::formula::Formula;
use super::resolve::{INTEGER, Resolver, mismatch};
use super::scope::History;
use super::{Parsed, Slip};
use crate::program::{Expr, Span, Sweep, Type};

impl Resolver<'_> {
    pub(super) fn index(
        &mut self,
        name: &str,
        index: &Formula,
        span: &Span,
    ) -> Parsed<(Expr, Type)> {
        let index = self.integer(index)?;
        let in_row = self.row.iter().flatten().find(|(own, _)| own == name).map(|&(_, slot)| slot);
        let visible = self.scope.find(name).cloned();
        let kind = in_row.or(visible.as_ref().map(|entry| entry.slot));
        let kind = kind.map(|slot| self.scope.program.variables[slot].kind);
        let history = match visible.filter(|entry| entry.is_array).zip(kind) {
            Some((array, kind)) => {
                let (_, first) = array.position.unwrap_or_default();
                Some(History { table: self.scope.kept(&array), first, kind, is_growing: false })
            }
            None if kind == Some(Type::Text) => {
                let (text, _) = self.name(name, span)?;
                return Ok((Expr::Character(Box::new([text, index])), Type::Text));
            }
            None => self.scope.history(name),
        };
        let Some(History { table: array, first, kind, is_growing }) = history else {
            self.name(name, span)?;
            let hint = "text can be, and arrays, and a field that each pass of a loop has once";
            return Err(Slip::new(span.clone(), format!("`{name}` cannot be indexed here"), hint));
        };
        let is_padded = is_growing && self.is_in_range && matches!(kind, Type::Number(_));
        let (index, scale) = (Box::new(index), kind.scale());
        Ok((Expr::Element { array, first, index, scale, is_padded }, kind))
    }

    pub(super) fn over(
        &mut self,
        function: &str,
        name: &str,
        [from, to, term]: &[Formula; 3],
        span: &Span,
    ) -> Parsed<(Expr, Type)> {
        let refuse = |message: String, hint| Err(Slip::new(span.clone(), message, hint));
        let sweep = match function {
            "all" => Sweep::All,
            "any" => Sweep::Any,
            "sum" | "count" => Sweep::Sum,
            _ => {
                return refuse(
                    format!("`{function}` takes no index"),
                    "all, any, sum and count do",
                );
            }
        };
        if self.scope.find(name).is_some() || self.indexes.iter().any(|(own, _)| own == name) {
            return refuse(
                format!("`{name}` is already in use"),
                "choose another name for the index",
            );
        }
        let (from, to) = (self.integer(from)?, self.integer(to)?);
        let index = self.scope.variable(name, INTEGER);
        self.indexes.push((name.to_owned(), index));
        let (expr, kind) = self.any(term)?;
        self.indexes.pop();
        let kind = match (function, kind) {
            ("sum" | "count", Type::Truth) => INTEGER,
            ("sum", Type::Number(_)) | (_, Type::Truth) => kind,
            _ => return Err(mismatch(&term.span, "a comparison", kind)),
        };
        Ok((Expr::Over { sweep, index, parts: Box::new([from, to, expr]) }, kind))
    }
}
