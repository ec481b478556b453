//! A structure, with what is believed of its fields.

use std::collections::{BTreeMap, BTreeSet};

use crate::shape::{Formula, Id, Item, Node, Passes};
use crate::term::Term;

/// What a belief rests on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Evidence {
    #[default]
    Tests,
    Statement,
    ValidatorAnswers,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    Number {
        places: usize,
    },
    /// Its bounds are those of its length.
    Text {
        class: BTreeSet<u8>,
        /// The class of its first character, if that has its own: a sign, a capital, or not 0.
        head: Option<BTreeSet<u8>>,
    },
    Words(Vec<String>),
    Pattern(String),
    /// The first word of a branch.
    #[default]
    Key,
    /// How often a loop with no count runs.
    Passes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Low,
    High,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::High, Self::Low];

    pub fn other(self) -> Self {
        if self == Self::High { Self::Low } else { Self::High }
    }

    /// A step out of the range.
    pub fn outward(self) -> i128 {
        if self == Self::High { 1 } else { -1 }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Bound {
    pub value: i128,
    /// The furthest value in the tests.
    pub seen: i128,
    /// Bounds by other fields, the tightest first. Only the first is in force.
    pub ties: Vec<Formula>,
    /// Bounds that a statement gives by other fields. All are in force.
    pub terms: Vec<Term>,
    /// How far those let the field go.
    pub reach: Option<i128>,
    pub from: Evidence,
}

impl Bound {
    pub fn tie(&self) -> Option<Formula> {
        self.ties.first().copied()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Field {
    /// The nearest loop or array around it.
    pub within: Option<Id>,
    pub is_element: bool,
    pub in_branch: bool,
    /// The first field of its line.
    pub line: Id,
    /// The single fields that its bounds may name.
    pub visible: Vec<Id>,
    /// Whether it counts or measures something.
    pub is_size: bool,
    pub kind: Kind,
    pub low: Bound,
    pub high: Bound,
    /// The most digits of an integer that may pass 128 bits. Its `high` then says nothing.
    pub digits: Option<i128>,
    pub example: String,
    /// Whether a decimal may have fewer places than its kind says.
    pub has_free_places: bool,
    /// Whether a statement gave the class of its text.
    pub has_stated_class: bool,
    /// Of an index: the field whose value in that row is written in its place.
    pub names: Option<Id>,
    /// What the validator or the statement calls it.
    pub name: Option<String>,
    pub notes: BTreeSet<&'static str>,
}

impl Field {
    pub fn bound(&self, side: Side) -> &Bound {
        if side == Side::High { &self.high } else { &self.low }
    }

    pub fn bound_mut(&mut self, side: Side) -> &mut Bound {
        if side == Side::High { &mut self.high } else { &mut self.low }
    }

    pub fn is_integer(&self) -> bool {
        self.kind == Kind::Number { places: 0 }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Text { .. })
    }

    pub fn has_range(&self) -> bool {
        matches!(self.kind, Kind::Number { .. } | Kind::Text { .. } | Kind::Passes)
    }

    /// Whether a greater value makes a longer file.
    pub fn takes_room(&self) -> bool {
        self.is_size || matches!(self.kind, Kind::Text { .. } | Kind::Passes)
    }

    /// The formula that it always equals.
    pub fn exactly(&self) -> Option<Formula> {
        self.low.tie().filter(|&tie| Some(tie) == self.high.tie())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    /// Each edge names its lesser end first.
    Ascending,
    Connected,
    Acyclic,
    /// No edge is another turned round.
    OneWay,
    NoRepeats,
    NoLoops,
}

/// Rows whose first two fields are vertices.
#[derive(Clone, Debug)]
pub struct Graph {
    pub edges: Formula,
    pub vertices: Id,
    pub base: i128,
    pub ends: [Id; 2],
    pub rules: BTreeSet<Rule>,
    /// The greatest that are allowed.
    pub degree: Option<i128>,
    pub depth: Option<i128>,
}

impl Graph {
    pub fn is_tree(&self) -> bool {
        self.edges == Formula::offset(self.vertices, -1) && self.rules.contains(&Rule::Connected)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Promise {
    /// Over the rows of these fields' loop.
    Distinct(Vec<Id>),
    Sorted(Id),
    Descending(Id),
    Differs {
        field: Id,
        from: Id,
    },
    Parity {
        field: Id,
        rest: i128,
    },
    /// Over all rows, the text has this character once.
    Once {
        field: Id,
        mark: u8,
    },
    SumAtMost {
        field: Id,
        most: i128,
    },
    ProductAtMost {
        field: Id,
        by: Id,
        most: i128,
    },
    /// Any other.
    Holds {
        field: Id,
        term: Term,
        /// The loop that it follows, if it does not follow its field's line.
        after: Option<Id>,
    },
}

impl Promise {
    /// The last field that it is about.
    pub fn field(&self) -> Id {
        match *self {
            Self::Distinct(ref fields) => fields[fields.len() - 1],
            Self::Sorted(field)
            | Self::Descending(field)
            | Self::Differs { field, .. }
            | Self::Parity { field, .. }
            | Self::Once { field, .. }
            | Self::SumAtMost { field, .. }
            | Self::Holds { field, .. }
            | Self::ProductAtMost { field, .. } => field,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Format {
    pub nodes: Vec<Node>,
    /// In the order of the input.
    pub fields: BTreeMap<Id, Field>,
    /// The count of each loop and array that has one.
    pub counts: BTreeMap<Id, Formula>,
    /// By their loops.
    pub graphs: BTreeMap<Id, Graph>,
    pub promises: Vec<Promise>,
    /// What its promises rest on.
    pub from: Evidence,
}

impl Format {
    /// Nothing is known yet but where each field stands.
    pub fn outline(nodes: &[Node]) -> Self {
        let mut format = Self { nodes: nodes.to_vec(), ..Self::default() };
        format.add_block(nodes, Field::default());
        for id in Vec::from_iter(format.counts.values().flat_map(|count| count.ids())) {
            format.fields.entry(id).and_modify(|field| field.is_size = true);
        }
        format
    }

    fn add_block(&mut self, nodes: &[Node], mut place: Field) {
        for node in nodes {
            match node {
                Node::Line(items) => self.add_line(items, &mut place),
                Node::Either { key, branches } => {
                    self.fields.insert(*key, place.clone());
                    for branch in branches {
                        self.add_line(
                            &branch.items,
                            &mut Field { in_branch: true, ..place.clone() },
                        );
                    }
                }
                Node::Repeat { id, passes, body } => {
                    match passes {
                        Passes::Counted(count) => _ = self.counts.insert(*id, *count),
                        Passes::Open(_) => {
                            _ = self
                                .fields
                                .insert(*id, Field { kind: Kind::Passes, ..place.clone() });
                        }
                    }
                    self.add_block(body, Field { within: Some(*id), ..place.clone() });
                }
            }
        }
    }

    fn add_line(&mut self, items: &[Item], place: &mut Field) {
        let Some(Item::One(line) | Item::Text(line) | Item::Array { id: line, .. }) = items.first()
        else {
            return;
        };
        let blank = Field { line: *line, kind: Kind::Number { places: 0 }, ..place.clone() };
        for item in items {
            let field = Field { visible: place.visible.clone(), ..blank.clone() };
            match item {
                Item::One(id) | Item::Text(id) => {
                    self.fields.insert(*id, field);
                    place.visible.push(*id);
                }
                Item::Array { id, count, fields } => {
                    self.counts.insert(*id, *count);
                    let element = Field { within: Some(*id), is_element: true, ..field };
                    self.fields.extend(fields.iter().map(|&id| (id, element.clone())));
                }
            }
        }
    }

    pub fn ids(&self) -> Vec<Id> {
        self.fields.keys().copied().collect()
    }

    pub fn field_mut(&mut self, id: Id) -> &mut Field {
        self.fields.get_mut(&id).expect("the structure has this field")
    }

    /// The fields that make a row of the loop or array `id`.
    pub fn row(&self, id: Id) -> Vec<Id> {
        let is_in_row = |field: &Field| {
            field.within == Some(id)
                && (field.is_element || !field.in_branch)
                && field.kind != Kind::Key
        };
        self.fields.iter().filter(|(_, field)| is_in_row(field)).map(|(&id, _)| id).collect()
    }

    pub fn is_end(&self, id: Id) -> bool {
        self.graphs.values().any(|graph| graph.ends.contains(&id))
    }

    pub fn is_distinct(&self, id: Id) -> bool {
        self.promises.contains(&Promise::Distinct(vec![id]))
    }

    pub fn parity(&self, id: Id) -> Option<i128> {
        (0..2).find(|&rest| self.promises.contains(&Promise::Parity { field: id, rest }))
    }

    /// How far a field, or the index of a loop, can go.
    pub fn reach(&self, id: Id, side: Side) -> i128 {
        match (self.fields.get(&id).filter(|field| field.kind != Kind::Passes), side) {
            (Some(field), _) => {
                let bound = field.bound(side);
                let tied = bound.tie().map(|tie| self.reach_of(tie, side));
                let pick = if side == Side::High { i128::min } else { i128::max };
                tied.into_iter().chain(bound.reach).fold(bound.value, pick)
            }
            (None, Side::Low) => 1,
            (None, Side::High) => match self.counts.get(&id) {
                Some(&count) => self.reach_of(count, side),
                None => self.fields[&id].high.value,
            },
        }
    }

    pub fn reach_of(&self, formula: Formula, side: Side) -> i128 {
        match formula {
            Formula::Difference { of, plus, .. } if side == Side::High => {
                self.reach(of, side).saturating_add(plus - 1)
            }
            Formula::Difference { plus, .. } => plus,
            _ => formula.value(|id| self.reach(id, side)),
        }
    }
}

impl Format {
    /// Its least value, if the array has each of its indexes once.
    pub fn permutation(&self, id: Id) -> Option<i128> {
        let field = &self.fields[&id];
        let Formula::Linear { of, times, plus } = *self.counts.get(&field.within?)? else {
            return None;
        };
        let (base, last) = (field.low.value, field.high.tie()?);
        let is_full = (0..=1).contains(&base)
            && last == Formula::Linear { of, times, plus: plus + base - 1 }
            && field.high.value >= self.reach_of(last, Side::High)
            && field.low.ties.is_empty()
            && field.low.terms.is_empty();
        (is_full && field.is_integer() && field.names.is_none() && self.is_distinct(id))
            .then_some(base)
    }
}
