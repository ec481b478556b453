//! Small, plausible mistakes in a program's source. It compiles and runs nothing.
//!
//! ```
//! use hardcase_mutants::{Grammar, derive};
//!
//! let source = "x = a < b\n";
//! assert_eq!(derive(source, Grammar::Python)[0].apply(source), "x = a <= b\n");
//! ```

mod cpp;
mod python;
mod switches;

use std::ops::Range;

pub use hardcase_core::Grammar;
pub use switches::with_switches;
use tree_sitter::{Node, Parser};

/// Nothing deeper is mutated, which bounds the walk's own stack.
const DEEPEST: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Comparison,
    OffByOne,
    Constant,
    Logic,
    NarrowerType,
    DroppedStatement,
    SmallerArray,
}

impl Kind {
    pub fn name(self) -> &'static str {
        [
            "comparison",
            "off-by-one",
            "constant",
            "logic",
            "narrower type",
            "dropped statement",
            "smaller array",
        ][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mutant {
    pub kind: Kind,
    /// Where it starts, from 1.
    pub line: usize,
    span: Range<usize>,
    replacement: String,
    /// Whether it can be switched on while the program runs, and so needs no build of its own.
    pub is_switchable: bool,
}

impl Mutant {
    pub fn apply(&self, source: &str) -> String {
        [&source[..self.span.start], &self.replacement, &source[self.span.end..]].concat()
    }

    /// The lines that change, marked `-` and `+`.
    pub fn diff(&self, source: &str) -> String {
        let before = source[..self.span.start].rsplit('\n').next().unwrap_or_default();
        let after = source[self.span.end..].lines().next().unwrap_or_default();
        let side = |mark: char, text: &str| {
            String::from_iter(
                [before, text, after].concat().lines().map(|line| format!("{mark}{line}\n")),
            )
        };
        side('-', &source[self.span.clone()]) + &side('+', &self.replacement)
    }
}

/// Every mutant, in the order of the source. Parts that do not parse are left alone.
pub fn derive(source: &str, grammar: Grammar) -> Vec<Mutant> {
    let (language, visit): (_, fn(&mut Finder, Node)) = match grammar {
        Grammar::Cpp => (tree_sitter_cpp::LANGUAGE, cpp::visit),
        Grammar::Python => (tree_sitter_python::LANGUAGE, python::visit),
    };
    let mut parser = Parser::new();
    parser.set_language(&language.into()).expect("the grammars suit this tree-sitter");
    let Some(tree) = parser.parse(source, None) else { return Vec::new() };
    let mut finder = Finder { source, grammar, around: Vec::new(), mutants: Vec::new() };
    finder.walk(tree.root_node(), visit);
    finder.mutants
}

struct Finder<'a> {
    source: &'a str,
    grammar: Grammar,
    /// The nodes around the current one, outermost first.
    around: Vec<Node<'a>>,
    mutants: Vec<Mutant>,
}

impl<'a> Finder<'a> {
    fn walk(&mut self, node: Node<'a>, visit: fn(&mut Finder, Node)) {
        if node.is_error() || self.around.len() > DEEPEST {
            return;
        }
        visit(self, node);
        self.around.push(node);
        node.named_children(&mut node.walk()).for_each(|child| self.walk(child, visit));
        self.around.pop();
    }

    fn text(&self, node: Node) -> &'a str {
        &self.source[node.byte_range()]
    }

    fn parent_kind(&self) -> &'a str {
        self.around.last().map_or("", |parent| parent.kind())
    }

    /// A mutant of `node` in which its `part` becomes `new`.
    fn change(&mut self, kind: Kind, node: Node, part: Node, new: &str) {
        let span = node.byte_range();
        let replacement = [
            &self.source[span.start..part.start_byte()],
            new,
            &self.source[part.end_byte()..span.end],
        ]
        .concat();
        // A switch keeps to the lines of the original, so that a compiler's errors can be traced.
        let is_switchable = self.grammar == Grammar::Cpp
            && !replacement.contains('\n')
            && cpp::can_switch(self, kind);
        self.mutants.push(Mutant {
            kind,
            line: node.start_position().row + 1,
            span,
            replacement,
            is_switchable,
        });
    }

    fn replace(&mut self, kind: Kind, node: Node, new: &str) {
        self.change(kind, node, node, new);
    }

    /// `operator` and `right` are parts of `node`.
    fn operator(&mut self, node: Node, operator: Node, right: Node) {
        let (kind, new) = match self.text(operator) {
            "<" => (Kind::Comparison, "<="),
            "<=" => (Kind::Comparison, "<"),
            ">" => (Kind::Comparison, ">="),
            ">=" => (Kind::Comparison, ">"),
            "==" => (Kind::Comparison, "!="),
            "!=" => (Kind::Comparison, "=="),
            "&&" => (Kind::Logic, "||"),
            "||" => (Kind::Logic, "&&"),
            "and" => (Kind::Logic, "or"),
            "or" => (Kind::Logic, "and"),
            _ => return,
        };
        self.change(kind, node, operator, new);
        if new == "<=" && self.parent_kind() == "for_statement" {
            self.change(Kind::OffByOne, node, right, &format!("{} - 1", self.enclosed(right)));
        }
    }

    fn call(&mut self, node: Node) {
        let Some(function) = node.child_by_field_name("function") else { return };
        match self.text(function).trim_start_matches("std::") {
            "min" => {
                self.change(Kind::Logic, node, function, &self.text(function).replace("min", "max"))
            }
            "max" => {
                self.change(Kind::Logic, node, function, &self.text(function).replace("max", "min"))
            }
            _ => {}
        }
    }

    fn number(&mut self, node: Node) {
        let text = self.text(node).trim().replace(['\'', '_'], "");
        let digits = text.trim_end_matches(['l', 'L', 'u', 'U']);
        let suffix = &text[digits.len()..];
        match digits.parse::<u64>() {
            Ok(value) if value == 0 || !digits.starts_with('0') => {
                let kind = if value <= 1 { Kind::OffByOne } else { Kind::Constant };
                let others = [
                    value.checked_add(1),
                    value.checked_sub(1),
                    (value >= 100).then_some(value / 2),
                ];
                others
                    .into_iter()
                    .flatten()
                    .for_each(|other| self.replace(kind, node, &format!("{other}{suffix}")));
            }
            Ok(_) => {}
            Err(_) => {
                let value =
                    digits.parse::<f64>().ok().filter(|&value| value > 0.0 && value.is_finite());
                // An epsilon grows, and an infinity or a size shrinks.
                let other = value.map(|value| if value < 1.0 { value * 1e3 } else { value / 2.0 });
                other.into_iter().for_each(|other| {
                    self.replace(Kind::Constant, node, &format!("{other:.3e}{suffix}"))
                });
            }
        }
    }

    fn smaller(&mut self, size: Node, halved: &str) {
        for change in ["- 1", halved] {
            self.replace(Kind::SmallerArray, size, &format!("({} {change})", self.enclosed(size)));
        }
    }

    /// In brackets, unless it is one token or has them.
    fn enclosed(&self, node: Node) -> String {
        let text = self.text(node);
        if node.child_count() == 0 || node.kind() == "parenthesized_expression" {
            text.to_owned()
        } else {
            format!("({text})")
        }
    }
}
