//! A spec with its names resolved: what the reader and the generator both walk.

use std::ops::Range;

use serde::Serialize;

use crate::value::{Operator, Ratio, Relation};

/// A place in [`Program::variables`]. Slots are numbered in the order of the spec.
pub type Slot = usize;
/// A place in [`Program::tables`].
pub type TableId = usize;
/// Bytes of the spec.
pub type Span = Range<usize>;

#[derive(Debug, Default, Serialize)]
pub struct Program {
    pub body: Block,
    pub variables: Vec<Variable>,
    pub tables: Vec<Table>,
    /// The words that formulas mention, end to end.
    pub literals: Vec<u8>,
    /// The variables that `var` declares.
    #[serde(skip)]
    pub running: Vec<Slot>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Type {
    /// With this many decimal places.
    Number(usize),
    Text,
    /// An integer of any length, which is held as text.
    Long,
    Truth,
}

#[derive(Debug, Serialize)]
pub struct Variable {
    pub name: String,
    pub kind: Type,
    /// Whether any formula needs its value.
    pub used: bool,
    /// The rows that are complete once it has a value.
    pub feeds: Vec<Feed>,
    /// The aggregates that go over it.
    pub column_of: Vec<TableId>,
    /// For an array's first index: the tables that keep its elements.
    pub empties: Vec<TableId>,
}

#[derive(Debug, Default, Serialize)]
pub struct Block {
    pub steps: Vec<Step>,
    /// These start empty on each pass.
    pub tables: Vec<TableId>,
}

#[derive(Debug, Serialize)]
pub enum Step {
    Field(Field),
    EndLine,
    Loop(Box<Loop>),
    /// Each branch starts with a field of words.
    Either(Vec<Block>),
    If(Box<Fork>),
    Require(Require),
    Assign(Assign),
}

#[derive(Debug, Serialize)]
pub struct Fork {
    pub condition: Expr,
    /// For when it holds, and for when it does not.
    pub branches: [Block; 2],
    pub span: Span,
}

/// A `let`, a `var`, or a change to that.
#[derive(Debug, Serialize)]
pub struct Assign {
    pub slot: Slot,
    pub value: Expr,
    pub is_first: bool,
    pub span: Span,
}

#[derive(Debug, Serialize)]
pub struct Field {
    pub slot: Slot,
    pub form: Form,
    pub ends_line: bool,
    /// Of a decimal: whether it may have fewer places.
    pub may_be_short: bool,
    /// Of an index: the list whose element is written in its place.
    pub names: Option<Names>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Names {
    pub array: TableId,
    pub first: Slot,
    /// If not, they are integers.
    pub are_text: bool,
}

#[derive(Debug, Serialize)]
pub enum Form {
    Number { lo: Expr, hi: Expr, places: usize },
    Long { lo: Expr, hi: Expr },
    Words(Vec<String>),
    Pattern(Pattern),
}

/// An array, a `repeat`, a tree or a graph.
#[derive(Debug, Serialize)]
pub struct Loop {
    /// The index, its first value, and the number of passes.
    pub index: Slot,
    pub first: Slot,
    pub length: Slot,
    pub passes: Passes,
    pub content: Content,
    pub body: Block,
    pub span: Span,
}

#[derive(Debug, Serialize)]
pub enum Passes {
    Counted {
        first: Expr,
        count: Expr,
    },
    /// With no terminator, to the end of the file.
    Open {
        least: Expr,
        most: Expr,
        terminator: Option<String>,
    },
}

#[derive(Debug, Serialize)]
pub enum Content {
    Rows,
    /// Of the numbers from this one on.
    Permutation(i128),
    /// The body starts with the two ends.
    Edges(Graph),
}

#[derive(Debug, Serialize)]
pub struct Graph {
    pub vertices: Expr,
    pub base: i128,
    pub rules: GraphRules,
    /// The most edges at a vertex, and in a tree, between the first vertex and any other.
    pub degree: Option<Expr>,
    pub depth: Option<Expr>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct GraphRules {
    pub directed: bool,
    pub loops: bool,
    pub multi: bool,
    pub connected: bool,
    pub acyclic: bool,
}

#[derive(Debug, Serialize)]
pub struct Require {
    pub promise: Expr,
    pub span: Span,
    /// The promise as messages give it.
    pub words: String,
}

/// The rows that an aggregate goes over, or an array that is indexed.
#[derive(Debug, Serialize)]
pub struct Table {
    pub fold: Fold,
    /// A row is loaded into these before `terms` are worked out.
    pub columns: Range<Slot>,
    pub terms: Vec<(Expr, Type)>,
    /// Whether the terms depend on the row alone, so that a result can be carried forward.
    pub pure: bool,
    /// As it was written.
    pub words: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Fold {
    Keep,
    With(Operator),
    Distinct,
    Sorted,
    Whole(Arrangement),
}

/// A promise about all the rows at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Arrangement {
    Disjoint,
    Polygon,
    Convex,
    Clockwise,
    Anticlockwise,
    Connected,
}

#[derive(Debug, Serialize)]
pub struct Feed {
    pub table: TableId,
    pub columns: Vec<Column>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub enum Column {
    Value(Slot),
    /// The element of an earlier array that is as far along as this loop is.
    Alongside {
        array: TableId,
        index: Slot,
        first: Slot,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Expr {
    Constant(Ratio),
    /// The stored value over `scale`.
    Variable {
        slot: Slot,
        scale: i128,
    },
    /// The same of a `var`, which no place in the input decides for good.
    Running {
        slot: Slot,
        scale: i128,
    },
    Element {
        array: TableId,
        first: Slot,
        index: Box<Expr>,
        scale: i128,
        /// Whether there are zeros before the first.
        is_padded: bool,
    },
    /// The last of `parts`, for each `index` from the first to the second.
    Over {
        sweep: Sweep,
        index: Slot,
        parts: Box<[Expr; 3]>,
    },
    If(Box<[Expr; 3]>),
    Long(LongOperator, Box<[Expr; 2]>),
    /// An integer as a long one.
    Spelled(Box<Expr>),
    Pieces(Box<[Expr; 2]>),
    Aggregate(TableId),
    Arithmetic(Operator, Box<[Expr; 2]>),
    Compare {
        relation: Relation,
        of_text: bool,
        sides: Box<[Expr; 2]>,
    },
    And(Box<[Expr; 2]>),
    Or(Box<[Expr; 2]>),
    Not(Box<Expr>),
    Abs(Box<Expr>),
    Prime(Box<Expr>),
    Balanced(Box<Expr>),
    Length(Box<Expr>),
    Character(Box<[Expr; 2]>),
    Occurrences(Box<[Expr; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Sweep {
    All,
    Any,
    Sum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum LongOperator {
    Add,
    Subtract,
    /// By a plain integer, and gives one.
    Remainder,
    /// The sign of the difference.
    Order,
}

#[derive(Debug, Serialize)]
pub struct Pattern {
    pub root: Node,
    pub has_spaces: bool,
    /// As it was written.
    pub words: String,
}

#[derive(Debug, Serialize)]
pub enum Node {
    Literal(Vec<u8>),
    Class(Box<Class>),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Repeat { node: Box<Node>, least: Expr, most: Option<Expr> },
}

#[derive(Debug, Serialize)]
pub struct Class {
    /// In order, and never empty.
    pub members: Vec<u8>,
    #[serde(skip)]
    pub contains: [bool; 256],
}

impl Expr {
    pub fn int(value: i128) -> Self {
        Self::Constant(value.into())
    }

    pub fn of(slot: Slot) -> Self {
        Self::Variable { slot, scale: 1 }
    }

    /// Constants are worked out now, unless that fails.
    pub fn combine(self, operator: Operator, other: Self) -> Self {
        match (&self, &other) {
            (Self::Constant(a), Self::Constant(b)) if let Ok(value) = operator.apply(*a, *b) => {
                Self::Constant(value)
            }
            _ => Self::Arithmetic(operator, Box::new([self, other])),
        }
    }

    pub fn plus(self, amount: i128) -> Self {
        if amount == 0 { self } else { self.combine(Operator::Add, Self::int(amount)) }
    }

    pub fn as_slot(&self) -> Option<Slot> {
        if let Self::Variable { slot, .. } = *self { Some(slot) } else { None }
    }

    pub fn as_table(&self) -> Option<TableId> {
        if let Self::Aggregate(table) = *self { Some(table) } else { None }
    }

    /// Calls `see` on this and on every formula inside it.
    pub fn visit<'a>(&'a self, see: &mut impl FnMut(&'a Self)) {
        see(self);
        match self {
            Self::Constant(_)
            | Self::Variable { .. }
            | Self::Running { .. }
            | Self::Aggregate(_) => {}
            Self::Over { parts, .. } | Self::If(parts) => {
                parts.iter().for_each(|part| part.visit(see))
            }
            Self::Element { index: one, .. }
            | Self::Not(one)
            | Self::Abs(one)
            | Self::Prime(one)
            | Self::Balanced(one)
            | Self::Spelled(one)
            | Self::Length(one) => one.visit(see),
            Self::Arithmetic(_, two)
            | Self::Compare { sides: two, .. }
            | Self::Long(_, two)
            | Self::Pieces(two)
            | Self::And(two)
            | Self::Or(two)
            | Self::Character(two)
            | Self::Occurrences(two) => two.iter().for_each(|side| side.visit(see)),
        }
    }

    /// Whether it, or a formula inside it, is as `test` asks.
    pub fn has(&self, test: impl Fn(&Self) -> bool) -> bool {
        let mut is_found = false;
        self.visit(&mut |part| is_found |= test(part));
        is_found
    }

    /// The variables that it names directly.
    pub fn slots(&self) -> Vec<Slot> {
        let mut slots = Vec::new();
        self.visit(&mut |expr| slots.extend(expr.as_slot()));
        slots
    }

    /// Whether the variables up to `known` decide it.
    pub fn is_decided_by(&self, known: Slot) -> bool {
        let mut decided = true;
        self.visit(&mut |expr| match *expr {
            Self::Variable { slot, .. } => decided &= slot <= known,
            Self::Element { .. } | Self::Aggregate(_) | Self::Running { .. } => decided = false,
            _ => {}
        });
        decided
    }
}

impl Program {
    /// Whether the variable is one of the values in the table's rows.
    pub fn is_column(&self, slot: Slot, table: TableId) -> bool {
        self.variables[slot].column_of.contains(&table)
    }

    pub fn is_sum_of_length(&self, slot: Slot, table: TableId) -> bool {
        self.is_column(slot, table) && matches!(self.tables[table].terms[0].0, Expr::Length(_))
    }

    /// The table that keeps each value of a field, if it is ever indexed.
    pub fn kept(&self, slot: Slot) -> Option<TableId> {
        let mut fed = self.variables[slot].feeds.iter().map(|feed| feed.table);
        fed.find(|&table| self.tables[table].fold == Fold::Keep)
    }

    /// Of the table's term with the most places.
    pub fn finest_scale(&self, table: TableId) -> i128 {
        self.tables[table].terms.iter().map(|(_, kind)| kind.scale()).max().unwrap_or(1)
    }

    /// Of a table's first term.
    pub fn scale_of(&self, table: TableId) -> i128 {
        self.tables[table].terms[0].1.scale()
    }
}

impl Type {
    /// How many units make one.
    pub fn scale(self) -> i128 {
        if let Self::Number(places) = self { 10_i128.pow(places as u32) } else { 1 }
    }
}

impl Form {
    pub fn formulas(&self) -> Vec<&Expr> {
        match self {
            Self::Number { lo, hi, .. } => vec![lo, hi],
            Self::Words(_) | Self::Long { .. } => Vec::new(),
            Self::Pattern(pattern) => pattern.root.counts(),
        }
    }
}

impl Step {
    /// The blocks of which one is taken.
    pub fn branches(&self) -> &[Block] {
        match self {
            Self::Either(branches) => branches,
            Self::If(fork) => &fork.branches,
            _ => &[],
        }
    }

    /// Whether it stands for some input, whichever way it goes.
    pub fn reads(&self) -> bool {
        match self {
            Self::Require(_) | Self::Assign(_) => false,
            _ => self.branches().iter().all(|branch| branch.steps.iter().any(Self::reads)),
        }
    }
}

impl Block {
    /// Calls `see` on every step, at any depth.
    pub fn visit<'a>(&'a self, see: &mut impl FnMut(&'a Step)) {
        for step in &self.steps {
            see(step);
            match step {
                Step::Loop(inner) => inner.body.visit(see),
                _ => step.branches().iter().for_each(|branch| branch.visit(see)),
            }
        }
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.steps
            .iter()
            .filter_map(|step| if let Step::Field(it) = step { Some(it) } else { None })
    }

    /// The words that a branch starts with.
    pub fn first_words(&self) -> &[String] {
        match self.steps.first() {
            Some(Step::Field(Field { form: Form::Words(words), .. })) => words,
            _ => &[],
        }
    }
}

impl Node {
    /// The least and greatest count of each repeat in it.
    fn repeats(&self) -> Vec<(&Expr, Option<&Expr>)> {
        match self {
            Self::Literal(_) | Self::Class(_) => Vec::new(),
            Self::Sequence(nodes) | Self::Choice(nodes) => {
                nodes.iter().flat_map(Self::repeats).collect()
            }
            Self::Repeat { node, least, most } => {
                [(least, most.as_ref())].into_iter().chain(node.repeats()).collect()
            }
        }
    }

    /// The characters that it may have.
    pub fn members(&self) -> Vec<u8> {
        match self {
            Self::Literal(bytes) => bytes.clone(),
            Self::Class(class) => class.members.clone(),
            Self::Sequence(nodes) | Self::Choice(nodes) => {
                nodes.iter().flat_map(Self::members).collect()
            }
            Self::Repeat { node, .. } => node.members(),
        }
    }

    /// The formulas in its counts.
    pub fn counts(&self) -> Vec<&Expr> {
        self.repeats()
            .into_iter()
            .flat_map(|(least, most)| [least].into_iter().chain(most))
            .collect()
    }

    pub fn exact_counts(&self) -> Vec<&Expr> {
        self.repeats()
            .into_iter()
            .filter(|&(least, most)| Some(least) == most)
            .map(|it| it.0)
            .collect()
    }

    pub fn varies_in_length(&self) -> bool {
        self.exact_counts().len() < self.repeats().len()
    }
}

impl GraphRules {
    /// How many edges `vertices` vertices can have.
    pub fn edge_counts(self, vertices: i128) -> (i128, i128) {
        let n = vertices.clamp(0, i64::MAX.into());
        let least = if self.connected { (n - 1).max(0) } else { 0 };
        let pairs = n * (n - 1) / 2;
        let different = match (self.acyclic, self.directed) {
            (true, false) => return (least, (n - 1).max(0)),
            (true, true) => pairs,
            (false, both_ways) => pairs * (1 + i128::from(both_ways)) + n * i128::from(self.loops),
        };
        (least, if self.multi && different > 0 { i128::MAX } else { different })
    }
}
