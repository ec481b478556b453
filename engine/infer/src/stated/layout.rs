//! Finds the structures that follow a statement's layout and explain the tests, the closest first.

use std::collections::BTreeMap;

use hardcase_statement::{Count, Expr, Line, Part, Statement};

use super::binding::{Binding, Layout, find};
use super::items::{self, Choice};
use crate::read::{Cursor, explains};
use crate::shape::{Formula, Id, Item, Node, Passes};

const MOST_STATES: usize = 400;
const MOST_LAYOUTS: usize = 6;
const MOST_COST: usize = 12;
/// A layout that costs this much more than the best is no rival.
const RIVAL_COST: usize = 3;
const MOST_TESTS: usize = 6;
/// Of a line that the statement does not describe, or one that is described and not there.
const UNDESCRIBED: usize = 4;

/// A structure as far as it goes.
#[derive(Clone, Default)]
pub(super) struct Draft {
    nodes: Vec<Node>,
    /// The loops that are still open, with their bodies so far and the number of their first pass.
    open: Vec<(Id, Passes, Vec<Node>, i128)>,
    pub bindings: Vec<Binding>,
    pub next_id: Id,
    next_part: usize,
    cost: usize,
}

pub fn search(statement: &Statement, tests: &[Vec<&str>]) -> Vec<Layout> {
    let small = &tests[..tests.len().min(MOST_TESTS)];
    let (mut waiting, mut made) = (BTreeMap::from([((0, 0), Draft::default())]), 0);
    let mut found = Vec::<Layout>::new();
    for _ in 0..MOST_STATES {
        let Some((_, draft)) = waiting.pop_first() else { break };
        if found.len() == MOST_LAYOUTS
            || found.first().is_some_and(|best| draft.cost > best.cost + RIVAL_COST)
        {
            break;
        }
        let Some(cursors) = draft.cursors(small) else { continue };
        let part = statement.layout.get(draft.next_part);
        if part.is_none() {
            let mut whole = draft.clone();
            while whole.close() {}
            if !whole.nodes.is_empty() && tests.iter().all(|test| explains(&whole.nodes, test)) {
                found.push(Layout {
                    nodes: whole.nodes,
                    bindings: whole.bindings,
                    cost: whole.cost,
                });
                continue;
            }
        }
        // An empty line, as between cases, is seldom described as one.
        if !cursors.is_empty() && cursors.iter().all(|cursor| cursor.lines.first() == Some(&"")) {
            let mut spaced = draft.clone();
            spaced.body().push(Node::Line(Vec::new()));
            made += 1;
            waiting.insert((spaced.cost, made), spaced);
        }
        let draft = Draft { next_part: draft.next_part + 1, ..draft };
        let next = match part {
            Some(Part::Line(line)) => draft.with_line(line, statement, &cursors),
            Some(Part::Repeat { count, first, is_sure }) => {
                draft.with_loop(count, *first, *is_sure, small)
            }
            Some(Part::End) => {
                let mut closed = draft;
                closed.close();
                vec![closed]
            }
            None if cursors.iter().all(|cursor| cursor.lines.is_empty()) => Vec::new(),
            None => {
                let line = Line { rows: Count::Unknown, ..Line::default() };
                let more = Draft { cost: draft.cost + UNDESCRIBED, ..draft }
                    .with_line(&line, statement, &cursors);
                more.into_iter().skip(1).collect()
            }
        };
        for draft in next.into_iter().filter(|draft| draft.cost <= MOST_COST) {
            made += 1;
            waiting.insert((draft.cost, made), draft);
        }
    }
    found
}

impl Draft {
    fn body(&mut self) -> &mut Vec<Node> {
        self.open.last_mut().map_or(&mut self.nodes, |(_, _, body, _)| body)
    }

    /// Ends the innermost loop, if there is one.
    fn close(&mut self) -> bool {
        let Some((id, passes, body, _)) = self.open.pop() else { return false };
        if !body.is_empty() {
            self.body().push(Node::Repeat { id, passes, body });
        }
        true
    }

    /// Where each test stands in the first pass of the open loops. One with no such pass is left out.
    fn cursors<'t>(&self, tests: &'t [Vec<&'t str>]) -> Option<Vec<Cursor<'t>>> {
        let mut cursors = Vec::new();
        'tests: for test in tests {
            let mut cursor = Cursor::new(test);
            cursor.block(&self.nodes, 0, &mut |_, _, _| ())?;
            for (id, passes, body, _) in &self.open {
                if let Passes::Counted(count) = passes
                    && cursor.count(*count)? == 0
                {
                    continue 'tests;
                }
                cursor.set(*id, 1);
                cursor.block(body, 0, &mut |_, _, _| ())?;
            }
            cursors.push(cursor);
        }
        Some(cursors)
    }

    /// The innermost open loop.
    pub fn index(&self) -> Option<Id> {
        self.open.last().map(|(id, ..)| *id)
    }

    /// The single values that may count something here, those that count nothing yet first.
    pub fn sizes(&self) -> Vec<Id> {
        let bodies = || {
            [&self.nodes].into_iter().chain(self.open.iter().map(|(_, _, body, _)| body)).flatten()
        };
        let (mut sizes, mut used) = (Vec::new(), Vec::new());
        for node in bodies() {
            match node {
                Node::Line(items) => items.iter().for_each(|item| match item {
                    Item::One(id) => sizes.push(*id),
                    Item::Array { count, .. } => used.extend(count.ids()),
                    Item::Text(_) => {}
                }),
                Node::Repeat { passes: Passes::Counted(count), .. } => used.extend(count.ids()),
                _ => {}
            }
        }
        for (_, passes, ..) in &self.open {
            used.extend(if let Passes::Counted(count) = passes {
                Vec::from_iter(count.ids())
            } else {
                Vec::new()
            });
        }
        sizes.sort_by_key(|id| used.contains(id));
        sizes.truncate(6);
        sizes
    }

    /// The counts to try for rows that are described as `count`, with their costs.
    fn counts(&self, count: &Count, tests: &[&[&str]]) -> Vec<(Passes, usize)> {
        let stated = match count {
            Count::Of(count) => formula(count, &self.bindings),
            _ => None,
        };
        let other =
            if stated.is_some() || *count == Count::Once || *count == Count::Open { 3 } else { 1 };
        let mut counts = Vec::from_iter(stated.map(|count| (Passes::Counted(count), 0)));
        for (plus, cost) in [(0, other), (-1, other + 1)] {
            counts.extend(
                self.sizes()
                    .into_iter()
                    .map(|id| (Passes::Counted(Formula::offset(id, plus)), cost)),
            );
        }
        let open = if *count == Count::Open { 0 } else { other + 2 };
        let last = tests.first().and_then(|test| test.last());
        let is_a_mark = |line: &&&str| {
            line.split(' ').all(|word| ["0", "-1", "#", "*", ".", "END"].contains(&word))
        };
        let last = last
            .filter(is_a_mark)
            .filter(|&last| tests.iter().all(|test| test.last() == Some(last)));
        counts.extend(last.map(|last| (Passes::Open(Some((*last).to_owned())), open)));
        counts.push((Passes::Open(None), open + usize::from(last.is_some())));
        // Rows are seldom counted by what counts the cases around them.
        for (passes, cost) in &mut counts {
            *cost += 3 * usize::from(self.open.iter().any(|(_, own, ..)| own == passes));
        }
        counts
    }

    fn with_loop(
        self,
        count: &Count,
        first: i128,
        is_sure: bool,
        tests: &[Vec<&str>],
    ) -> Vec<Self> {
        let counts = self.counts(count, &Vec::from_iter(tests.iter().map(Vec::as_slice)));
        let discount = usize::from(*count == Count::Unknown);
        let mut drafts = Vec::from_iter(counts.into_iter().map(|(passes, cost)| {
            let mut draft = Self {
                cost: self.cost + cost - discount,
                next_id: self.next_id + 1,
                ..self.clone()
            };
            draft.open.push((self.next_id, passes, Vec::new(), first));
            draft
        }));
        drafts.extend((!is_sure).then(|| Self { cost: self.cost + 1, ..self }));
        drafts
    }

    /// The first leaves the line out, unless it is from a format block.
    fn with_line(self, line: &Line, statement: &Statement, cursors: &[Cursor]) -> Vec<Self> {
        let is_fixed = |count: &Expr| count.constant().is_some();
        let once = match &line.rows {
            Count::Once => 0,
            Count::Of(count) if !is_fixed(count) => UNDESCRIBED,
            _ => 2,
        };
        let mut counts = vec![(None, once)];
        let mut drafts = Vec::new();
        if !line.is_exact {
            let tests = Vec::from_iter(cursors.iter().map(|cursor| cursor.lines));
            counts.extend(
                self.counts(&line.rows, &tests)
                    .into_iter()
                    .map(|(passes, cost)| (Some(passes), cost)),
            );
            let sure = line.slots.iter().filter(|it| it.1).map(|it| &it.0);
            let is_empty = super::binding::fresh(&self.bindings, sure).is_empty();
            let cost = if is_empty { once / UNDESCRIBED } else { UNDESCRIBED };
            drafts.push(Self { cost: self.cost + cost, ..self.clone() });
        }
        let choices = items::choices(&self, line, statement, cursors.first().map(Cursor::line));
        for (passes, count_cost) in counts {
            for Choice { nodes, bindings, next_id, cost } in &choices {
                let is_in_rows = passes.is_some() || !self.open.is_empty();
                let nodes = match passes.clone() {
                    Some(passes) => {
                        vec![Node::Repeat { id: self.next_id, passes, body: nodes.clone() }]
                    }
                    None if !is_in_rows && matches!(nodes[..], [Node::Either { .. }]) => continue,
                    None => nodes.clone(),
                };
                let reads = |cursor: &Cursor| {
                    let mut after = cursor.clone();
                    after
                        .block(&nodes, 0, &mut |_, _, _| ())
                        .map(|()| after.lines.len() < cursor.lines.len())
                };
                let moves = cursors.iter().map(reads).collect::<Option<Vec<_>>>();
                if self.cost + count_cost + cost > MOST_COST
                    || !moves.is_some_and(|it| it.is_empty() || it.contains(&true))
                {
                    continue;
                }
                let mut draft =
                    Self { next_id: *next_id, cost: self.cost + count_cost + cost, ..self.clone() };
                let first =
                    self.open.last().filter(|_| passes.is_none()).map_or(1, |(.., first)| *first);
                draft.bindings.extend(bindings.iter().map(|it| Binding {
                    first: it.first.or(is_in_rows.then_some(first)),
                    ..it.clone()
                }));
                draft.body().extend(nodes);
                drafts.push(draft);
            }
        }
        drafts
    }
}

/// The count that has the same values as `count`, if there is one.
pub(super) fn formula(count: &Expr, bindings: &[Binding]) -> Option<Formula> {
    let count = super::terms::with_products(count, bindings);
    let count = count.try_map(&mut |name| Some(Expr::Leaf(find(bindings, name).last()?.id)))?;
    let mut ids = Vec::from_iter(count.leaves().into_iter().copied());
    ids.dedup();
    let value = |of: &dyn Fn(Id) -> i128| {
        count.try_map(&mut |&id| Some(Expr::<Id>::integer(of(id))))?.constant()
    };
    let at_zero = value(&|_| 0)?;
    let forms = match ids[..] {
        [] => vec![Formula::Fixed(at_zero)],
        [of] => vec![
            Formula::Linear { of, times: value(&|_| 1)?.checked_sub(at_zero)?, plus: at_zero },
            Formula::Power { of, plus: at_zero.checked_sub(1)? },
            Formula::Pairs(of),
        ],
        [a, b] => vec![
            Formula::Sum(a, b),
            Formula::Product(a, b),
            Formula::Difference { of: a, less: b, plus: at_zero },
        ],
        _ => return None,
    };
    let agrees = |form: &Formula| {
        [3, 8].into_iter().all(|seed| {
            let of = |id| if id == ids[0] { seed + 9 } else { seed };
            value(&of) == Some(form.value(of))
        })
    };
    forms.into_iter().find(agrees)
}
