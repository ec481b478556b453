//! A script as a tree.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Range;

use crate::pattern::Pattern;
use crate::value::Value;

pub type Span = Range<usize>;
/// A variable's place in [`Program::names`].
pub type Name = usize;
pub type Names = BTreeSet<Name>;

#[derive(Debug, Default)]
pub struct Program {
    pub commands: Vec<Command>,
    pub names: Vec<String>,
    /// The arrays that each `UNIQUE` or `INARRAY` takes side by side.
    pub tables: Vec<Vec<Name>>,
    pub command_count: usize,
}

#[derive(Debug)]
pub struct Command {
    /// Its number in the script.
    pub id: usize,
    /// Without its body.
    pub span: Span,
    pub action: Action,
}

#[derive(Debug)]
pub enum Action {
    Space,
    Newline,
    Eof,
    Number(Numeral),
    String(Expr),
    Regex(Regex, Option<Variable>),
    Assert(Test),
    Set(Vec<(Variable, Expr)>),
    Unset(Vec<Name>),
    Loop(Loop),
    If(Test, Vec<Command>, Vec<Command>),
}

#[derive(Debug)]
pub struct Numeral {
    pub lo: Expr,
    pub hi: Expr,
    pub target: Option<Variable>,
    pub float: Option<Float>,
}

#[derive(Debug)]
pub struct Float {
    pub places: Option<[Expr; 2]>,
    pub notation: Notation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Any,
    Fixed,
    Scientific,
}

#[derive(Debug)]
pub enum Regex {
    Fixed(Pattern),
    Computed(Expr),
}

#[derive(Debug)]
pub struct Loop {
    pub index: Option<Variable>,
    pub times: Times,
    pub separator: Option<Box<Command>>,
    pub body: Vec<Command>,
}

#[derive(Debug)]
pub enum Times {
    Count(Expr),
    While(Test),
}

#[derive(Debug, PartialEq)]
pub struct Variable {
    pub name: Name,
    pub indices: Vec<Expr>,
}

#[derive(Debug, PartialEq)]
pub enum Expr {
    Constant(Value),
    Variable(Variable),
    Length(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

#[derive(Debug)]
pub enum Test {
    Not(Box<Test>),
    And(Box<[Test; 2]>),
    Or(Box<[Test; 2]>),
    Compare(Relation, [Expr; 2]),
    IsEof,
    Match(Expr),
    /// Of a place in [`Program::tables`].
    Unique(usize),
    InArray(Expr, usize),
}

/// Holds if two values compare as `order`, or if they do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relation {
    pub order: Ordering,
    pub is_negated: bool,
}

impl Relation {
    pub const SPELLINGS: [(&str, Self); 6] = [
        ("<", Self { order: Ordering::Less, is_negated: false }),
        (">", Self { order: Ordering::Greater, is_negated: false }),
        ("==", Self { order: Ordering::Equal, is_negated: false }),
        (">=", Self { order: Ordering::Less, is_negated: true }),
        ("<=", Self { order: Ordering::Greater, is_negated: true }),
        ("!=", Self { order: Ordering::Equal, is_negated: true }),
    ];

    pub fn holds(self, order: Ordering) -> bool {
        (order == self.order) != self.is_negated
    }
}

impl Expr {
    pub fn names(&self) -> Names {
        match self {
            Self::Constant(_) => Names::new(),
            Self::Variable(variable) => {
                variable.indices.iter().flat_map(Self::names).chain([variable.name]).collect()
            }
            Self::Length(text) => text.names(),
            Self::Binary(_, sides) => sides.iter().flat_map(Self::names).collect(),
        }
    }
}

impl Test {
    /// The tests that it joins and negates.
    pub fn atoms(&self) -> Vec<&Self> {
        match self {
            Self::Not(test) => test.atoms(),
            Self::And(sides) | Self::Or(sides) => sides.iter().flat_map(Self::atoms).collect(),
            _ => vec![self],
        }
    }

    /// The tests that must all hold for it to hold.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match self {
            Self::And(sides) => sides.iter().flat_map(Self::conjuncts).collect(),
            _ => vec![self],
        }
    }

    /// Whether it looks at the input.
    pub fn peeks(&self) -> bool {
        self.atoms().iter().any(|atom| matches!(atom, Self::IsEof | Self::Match(_)))
    }

    pub fn names(&self, program: &Program) -> Names {
        let table = |table: &usize| Names::from_iter(program.tables[*table].iter().copied());
        let names = self.atoms().into_iter().flat_map(|atom| match atom {
            Self::Compare(_, [left, right]) => &left.names() | &right.names(),
            Self::Match(text) => text.names(),
            Self::Unique(arrays) => table(arrays),
            Self::InArray(value, array) => &value.names() | &table(array),
            _ => Names::new(),
        });
        names.collect()
    }
}

impl Command {
    /// Itself and all the commands inside it.
    pub fn all(&self) -> Vec<&Self> {
        let inner = match &self.action {
            Action::Loop(repeat) => {
                Vec::from_iter(repeat.separator.as_deref().into_iter().chain(&repeat.body))
            }
            Action::If(_, then, otherwise) => then.iter().chain(otherwise).collect(),
            _ => Vec::new(),
        };
        [self].into_iter().chain(inner.into_iter().flat_map(Self::all)).collect()
    }

    /// Whether it only computes and checks, with no loop and no look at the input.
    pub fn is_silent(&self) -> bool {
        self.all().iter().all(|command| match &command.action {
            Action::Set(_) | Action::Unset(_) => true,
            Action::Assert(test) | Action::If(test, ..) => !test.peeks(),
            _ => false,
        })
    }

    fn targets(&self) -> Vec<&Variable> {
        match &self.action {
            Action::Number(Numeral { target, .. })
            | Action::Regex(_, target)
            | Action::Loop(Loop { index: target, .. }) => target.iter().collect(),
            Action::Set(pairs) => pairs.iter().map(|(target, _)| target).collect(),
            _ => Vec::new(),
        }
    }

    /// The variables that it, or a command inside it, changes.
    pub fn writes(&self) -> Names {
        let names = self.all().into_iter().flat_map(|command| match &command.action {
            Action::Unset(names) => names.clone(),
            _ => command.targets().iter().map(|target| target.name).collect(),
        });
        names.collect()
    }

    /// The variables that it, or a command inside it, looks at.
    pub fn uses(&self, program: &Program) -> Names {
        let mut names = Names::new();
        for command in self.all() {
            let indices = command.targets().into_iter().flat_map(|target| &target.indices);
            names.extend(indices.flat_map(Expr::names));
            names.extend(match &command.action {
                Action::Number(Numeral { lo, hi, .. }) => &lo.names() | &hi.names(),
                Action::String(value)
                | Action::Regex(Regex::Computed(value), _)
                | Action::Loop(Loop { times: Times::Count(value), .. }) => value.names(),
                Action::Assert(test)
                | Action::If(test, ..)
                | Action::Loop(Loop { times: Times::While(test), .. }) => test.names(program),
                Action::Set(pairs) => pairs.iter().flat_map(|(_, value)| value.names()).collect(),
                _ => Names::new(),
            });
        }
        names
    }
}
