//! Which field each of a statement's names stands for.

use hardcase_statement::{Expr, Fact, Name, Part, Relation, Slot, Statement};

use super::rules::subjects;
use super::terms::with_products;

use crate::format::Format;
use crate::shape::{Id, Item, Node};

#[derive(Clone, Debug, Default)]
pub struct Binding {
    pub id: Id,
    pub name: Option<Name>,
    /// The statement's number for its line.
    pub line: usize,
    /// What the statement calls its first row, if it has rows.
    pub first: Option<i128>,
    /// Set where the statement shows a word as a list of characters, of this length if that is known.
    pub characters: Option<Option<Expr>>,
    /// Whether the name is that of the field's length, which is not itself in the input.
    pub is_length: bool,
    /// The first word of its branch.
    pub branch: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub nodes: Vec<Node>,
    /// In the order of the input.
    pub bindings: Vec<Binding>,
    /// How far it departs from the statement.
    pub cost: usize,
}

/// Whether an index stands for any row, as `i` does.
pub fn is_any(index: &Expr) -> bool {
    index
        .name()
        .is_some_and(|it| it.indexes.is_empty() && ["i", "j", "k", "q"].contains(&&*it.base))
}

/// The bindings that `name` may mean: itself, or else all of its family.
pub fn find<'b>(bindings: &'b [Binding], name: &Name) -> Vec<&'b Binding> {
    let all = |fits: &dyn Fn(&Name, &Binding) -> bool| {
        Vec::from_iter(
            bindings.iter().filter(|it| it.name.as_ref().is_some_and(|own| fits(own, it))),
        )
    };
    let is_akin = |own: &Name, binding: &Binding| {
        let has_rows = binding.first.is_some() || binding.characters.is_some();
        let mut pairs = own.indexes.iter().zip(&name.indexes);
        pairs.all(|(own, other)| {
            own == other || is_any(other) || (has_rows && own.constant().is_none())
        })
    };
    // A query's `u` is bounded as the edges' `u_i` is, if it has no bound of its own.
    let is_general = name.indexes.iter().all(is_any);
    let exact = all(&|own, it| {
        own == name
            || (is_general
                && !name.indexes.is_empty()
                && it.branch.is_some()
                && *own == Name::plain(&name.base))
    });
    let mut options =
        [exact, all(&|own, it| own.base == name.base && is_akin(own, it))].into_iter();
    options.find(|found| !found.is_empty()).unwrap_or_default()
}

/// The slots whose names are not yet taken.
pub fn fresh<'s>(bindings: &[Binding], slots: impl Iterator<Item = &'s Slot>) -> Vec<Slot> {
    let is_taken = |name: &Name| {
        let is_same = |own: &Name| {
            own.indexes.is_empty() == name.indexes.is_empty() || name.indexes.is_empty()
        };
        find(bindings, name)
            .iter()
            .any(|it| it.branch.is_none() && it.name.as_ref().is_some_and(is_same))
    };
    slots.filter(|slot| !slot.names().iter().any(is_taken)).cloned().collect()
}

impl Layout {
    /// A structure that the tests suggest, with the names of each described line that has as many.
    pub fn aligned(nodes: Vec<Node>, statement: &Statement, cost: usize) -> Self {
        let mut layout = Self { cost, ..Self::default() };
        layout.align(&nodes, None, statement, &mut &statement.layout[..]);
        Self { nodes, ..layout }
    }

    fn align(
        &mut self,
        nodes: &[Node],
        first: Option<i128>,
        statement: &Statement,
        parts: &mut &[Part],
    ) {
        for node in nodes {
            match node {
                Node::Repeat { body, .. } => self.align(body, Some(1), statement, parts),
                Node::Either { branches, .. } => {
                    for branch in branches {
                        let shown = statement.branches.iter().find(|it| it.word == branch.word);
                        let slots = shown
                            .map(|it| &it.slots[..])
                            .filter(|it| it.len() == branch.items.len());
                        let blank = Binding {
                            first,
                            branch: Some(branch.word.clone()),
                            ..Binding::default()
                        };
                        self.bind(&branch.items, slots.unwrap_or_default(), &blank);
                    }
                }
                Node::Line(items) => {
                    let lines = parts.iter().enumerate().filter_map(|(at, part)| match part {
                        Part::Line(line) => {
                            let sure = line.slots.iter().filter(|it| it.1).map(|it| &it.0);
                            Some((at + 1, line.id, fresh(&self.bindings, sure)))
                        }
                        _ => None,
                    });
                    let mut lines = lines.filter(|(.., slots)| !slots.is_empty()).take(2);
                    let found = lines.find(|(.., slots)| slots.len() == items.len());
                    let (used, line, slots) = found.unwrap_or_default();
                    *parts = &parts[used..];
                    self.bind(items, &slots, &Binding { line, first, ..Binding::default() });
                }
            }
        }
    }

    fn bind(&mut self, items: &[Item], slots: &[Slot], blank: &Binding) {
        for (at, item) in items.iter().enumerate() {
            let (ids, first) = match item {
                Item::One(id) | Item::Text(id) => (std::slice::from_ref(id), blank.first),
                Item::Array { fields, .. } => (&fields[..], Some(1)),
            };
            let mut names = slots.get(at).map_or(&[][..], Slot::names).iter().cloned();
            self.bindings.extend(ids.iter().map(|&id| Binding {
                id,
                name: names.next(),
                first,
                ..blank.clone()
            }));
        }
    }

    /// Gives the names that have bounds, and no place yet, to the fields that have no name.
    /// `is_text` says which may have a name for their length.
    pub fn adopt(&mut self, statement: &Statement, is_text: &dyn Fn(Id) -> bool) {
        let lengths = self
            .bindings
            .iter()
            .filter_map(|it| Some((it.clone(), it.characters.clone()??.name()?.clone())));
        let mut lengths = Vec::from_iter(lengths);
        for claim in &statement.claims {
            if let Fact::Length(Relation::Equal, Expr::Leaf(name)) = &claim.fact {
                let texts = subjects(claim, self).into_iter().filter(|it| is_text(it.id));
                lengths.extend(texts.take(1).map(|it| (it.clone(), name.clone())));
            }
        }
        for (text, name) in lengths {
            if find(&self.bindings, &name).is_empty() {
                self.bindings.push(Binding {
                    name: Some(name),
                    is_length: true,
                    characters: None,
                    ..text
                });
            }
        }
        for claim in statement.claims.iter().filter(|claim| claim.is_firm) {
            let names = match &claim.fact {
                Fact::Compare(left, _, right)
                    if left.leaves().is_empty() || right.leaves().is_empty() =>
                {
                    [left.leaves(), right.leaves()].concat()
                }
                Fact::Value(..) | Fact::Order(_) | Fact::Alphabet(_) | Fact::Length(..) => {
                    claim.names.iter().collect()
                }
                _ => Vec::new(),
            };
            for name in names {
                let own = Expr::Leaf(name.clone());
                if is_any(&own)
                    || with_products(&own, &self.bindings)
                        .leaves()
                        .iter()
                        .all(|it| !find(&self.bindings, it).is_empty())
                {
                    continue;
                }
                let is_of_text = matches!(claim.fact, Fact::Alphabet(_) | Fact::Length(..));
                let suits = |it: &Binding| {
                    it.name.is_none()
                        && is_text(it.id) == is_of_text
                        && (name.indexes.is_empty() || it.first.is_some())
                };
                let free = (0..self.bindings.len()).filter(|&at| suits(&self.bindings[at]));
                let texts =
                    Vec::from_iter(self.bindings.iter().filter(|it| is_text(it.id)).cloned());
                match (
                    free.min_by_key(|&at| Some(self.bindings[at].line) != claim.line),
                    &texts[..],
                ) {
                    (Some(at), _) => self.bindings[at].name = Some(name.clone()),
                    (None, [text])
                        if name.indexes.is_empty() && name.base.eq_ignore_ascii_case("n") =>
                    {
                        self.bindings.push(Binding {
                            name: Some(name.clone()),
                            is_length: true,
                            ..text.clone()
                        });
                    }
                    _ => {}
                }
            }
        }
    }

    /// `x_1` is `x1`, and `a_i` is `a`.
    pub fn give_names(&self, format: &mut Format) {
        for binding in self.bindings.iter().filter(|it| !it.is_length) {
            let Some(Name { base, indexes }) = &binding.name else { continue };
            let own = indexes.iter().filter(|index| !is_any(index)).filter_map(|index| {
                let letter =
                    index.name().filter(|_| binding.first.is_none()).map(|it| it.base.clone());
                index.constant().map(|value| value.to_string()).or(letter)
            });
            format
                .field_mut(binding.id)
                .set_name(&(base.replace('\'', "2") + &String::from_iter(own)));
        }
    }
}
