//! The ways in which a described line may stand in the input, each with how far it departs from
//! the description.

use hardcase_statement::{Expr, Line, Slot, Statement};

use super::binding::{Binding, fresh};
use super::layout::{Draft, formula};
use crate::shape::{Branch, Formula, Id, Item, Node, Passes, decimal};

const MOST_WIDTH: usize = 12;

pub(super) struct Choice {
    pub nodes: Vec<Node>,
    pub bindings: Vec<Binding>,
    pub next_id: Id,
    pub cost: usize,
}

/// How a slot is laid out.
#[derive(Clone, Copy)]
enum Form {
    One,
    /// A list with no spaces in it.
    Word,
    /// By its own count, or this one.
    Array(Option<Formula>),
    Text,
}

type Plan<'s> = Vec<(Option<&'s Slot>, Form)>;

/// `sample` is how the line stands in a test.
pub(super) fn choices(
    draft: &Draft,
    line: &Line,
    statement: &Statement,
    sample: Option<&str>,
) -> Vec<Choice> {
    let mentioned = |only_sure: bool| {
        let slots = line.slots.iter().filter(|it| it.1 || !only_sure).map(|it| &it.0);
        if line.is_exact { slots.cloned().collect() } else { fresh(&draft.bindings, slots) }
    };
    let (sure, all) = (mentioned(true), mentioned(false));
    let joined = joined(&sure);
    let mut lists = vec![(&sure[..], 0)];
    lists.extend((joined.len() < sure.len()).then_some((&joined[..], 1)));
    // Two lines may use the same names.
    let again = Vec::from_iter(
        line.slots.iter().filter(|it| it.1).map(|it| it.0.clone()).take(line.width.unwrap_or(0)),
    );
    lists.extend((again.len() > sure.len()).then_some((&again[..], 1)));
    if !line.is_exact {
        lists.extend((all.len() > sure.len()).then_some((&all[..], 1)));
        lists.extend((1..sure.len()).rev().map(|count| (&sure[..count], 2)));
        lists.extend((1..all.len()).rev().map(|count| (&all[..count], 2)));
        lists.extend((1..sure.len()).map(|count| (&sure[count..], 3)));
        lists.extend((!sure.is_empty()).then_some((&[][..], 3)));
    }
    let mut choices = Vec::from_iter(either(draft, line, statement, sample));
    for (slots, cost) in lists.into_iter().filter(|(slots, _)| slots.len() <= 2 * MOST_WIDTH) {
        for (plan, more) in plans(draft, slots, line.is_exact, sample) {
            let singles = plan.iter().filter(|(_, form)| matches!(form, Form::One)).count();
            let cost = match line.width {
                Some(width) if width == singles => (cost + more).saturating_sub(1),
                Some(_) => cost + more + 1,
                None => cost + more,
            };
            let mut choice = Choice {
                nodes: Vec::new(),
                bindings: Vec::new(),
                next_id: draft.next_id + 1,
                cost,
            };
            let Some(items) =
                choice.items(draft, &plan, &Binding { line: line.id, ..Binding::default() })
            else {
                continue;
            };
            // A list may have a line for each value.
            if let [Item::Array { id, count, fields }] = &items[..] {
                let body = vec![Node::Line(fields.iter().map(|&id| Item::One(id)).collect())];
                let nodes = vec![Node::Repeat { id: *id, passes: Passes::Counted(*count), body }];
                choices.push(Choice {
                    nodes,
                    bindings: choice.bindings.clone(),
                    cost: cost + 2,
                    ..choice
                });
            } else if items.len() > 1 && !line.is_exact {
                let nodes = items.iter().map(|item| Node::Line(vec![item.clone()])).collect();
                choices.push(Choice {
                    nodes,
                    bindings: choice.bindings.clone(),
                    cost: cost + 2,
                    ..choice
                });
            }
            choices.push(Choice { nodes: vec![Node::Line(items)], ..choice });
        }
    }
    choices
}

/// With `s_1 s_2 s_3` as one word.
fn joined(slots: &[Slot]) -> Vec<Slot> {
    let are_akin =
        |a: &Slot, b: &Slot| matches!((a, b), (Slot::One(a), Slot::One(b)) if a.base == b.base);
    let runs = slots.chunk_by(are_akin).map(|run| match run {
        [Slot::One(first), _, ..] => {
            let mut name = first.clone();
            name.indexes.pop();
            Slot::List {
                names: vec![name],
                count: Some(Expr::integer(run.len() as i128)),
                first: 1,
                is_word: true,
            }
        }
        _ => run[0].clone(),
    });
    runs.collect()
}

fn plans<'s>(
    draft: &Draft,
    slots: &'s [Slot],
    is_exact: bool,
    sample: Option<&str>,
) -> Vec<(Plan<'s>, usize)> {
    let plan = |is_word: &dyn Fn(bool) -> bool| {
        Plan::from_iter(slots.iter().map(|slot| match slot {
            Slot::One(_) => (Some(slot), Form::One),
            Slot::List { is_word: own, .. } if is_word(*own) => (Some(slot), Form::Word),
            Slot::List { .. } => (Some(slot), Form::Array(None)),
        }))
    };
    let stated = plan(&|own| own);
    let mut plans = vec![(stated.clone(), 0)];
    if slots.iter().any(|slot| matches!(slot, Slot::List { .. })) {
        plans.push((plan(&|own| !own), 1));
    }
    let last_as = |form| {
        let mut plan = stated.clone();
        plan.last_mut().into_iter().for_each(|last| last.1 = form);
        plan
    };
    let with = |form| [&stated[..], &[(None, form)]].concat();
    let has_words = sample.is_none_or(|line| line.split(' ').any(|word| decimal(word).is_none()));
    plans.extend(has_words.then(|| (last_as(Form::Text), 3)));
    // The rows of a triangle.
    if let ([_], Some(index)) = (slots, draft.index()) {
        let falling = draft
            .sizes()
            .into_iter()
            .flat_map(|of| [0, 1].map(|plus| Formula::Difference { of, less: index, plus }));
        let counts = [Formula::offset(index, 0)].into_iter().chain(falling);
        plans.extend(counts.map(|count| (last_as(Form::Array(Some(count))), 2)));
    }
    if is_exact {
        return plans;
    }
    let unnamed = if slots.is_empty() { 1 } else { 2 };
    let width = sample.map_or(1, |line| line.split(' ').count());
    if (slots.len() + 1..=MOST_WIDTH).contains(&width) {
        let padding = vec![(None, Form::One); width - slots.len()];
        plans.push(([&stated[..], &padding].concat(), unnamed));
        plans.extend((!slots.is_empty()).then(|| ([&padding, &stated[..]].concat(), unnamed)));
    }
    let is_prose =
        width > 2 && sample.is_some_and(|line| line.split(' ').all(|word| decimal(word).is_none()));
    plans.extend(has_words.then(|| (with(Form::Text), unnamed + if is_prose { 0 } else { 3 })));
    // The line's own first value may count the rest of it.
    for size in draft.sizes().into_iter().chain([draft.next_id + 1]) {
        for (plus, cost) in [(0, 2), (-1, 3)] {
            let array = Form::Array(Some(Formula::offset(size, plus)));
            plans.extend([(last_as(array), cost), (with(array), cost + unnamed - 1)]);
        }
    }
    let own_count = Form::Array(Some(Formula::offset(draft.next_id + 1, 0)));
    plans.extend(
        (slots.len() < 2).then(|| (vec![(None, Form::One), (slots.first(), own_count)], 3)),
    );
    plans
}

impl Choice {
    fn id(&mut self) -> Id {
        self.next_id += 1;
        self.next_id - 1
    }

    fn items(&mut self, draft: &Draft, plan: &Plan, blank: &Binding) -> Option<Vec<Item>> {
        let mut items = Vec::new();
        for &(slot, form) in plan {
            let (names, id) = (slot.map_or(&[][..], Slot::names), self.id());
            let (count, first) = match slot {
                Some(Slot::List { count, first, .. }) => (count.clone(), *first),
                _ => (None, 1),
            };
            let single = Binding { id, name: names.first().cloned(), ..blank.clone() };
            let is_after_singles = items.iter().all(|item| matches!(item, Item::One(_)));
            match form {
                Form::One => self.bindings.push(single),
                Form::Text if is_after_singles => self.bindings.push(single),
                Form::Word if names.len() < 2 => {
                    self.bindings.push(Binding { characters: Some(count.clone()), ..single })
                }
                Form::Text | Form::Word => return None,
                Form::Array(own) => {
                    let count = own.or_else(|| {
                        formula(&count?, &[&draft.bindings[..], &self.bindings].concat())
                    })?;
                    let is_known = |size| {
                        draft.sizes().contains(&size)
                            || items.contains(&Item::One(size))
                            || size < draft.next_id
                    };
                    count.ids().all(is_known).then_some(())?;
                    let fields = Vec::from_iter((0..names.len().max(1)).map(|_| self.id()));
                    let mut names = names.iter().cloned();
                    self.bindings.extend(fields.iter().map(|&id| Binding {
                        id,
                        name: names.next(),
                        first: Some(first),
                        ..blank.clone()
                    }));
                    items.push(Item::Array { id, count, fields });
                    continue;
                }
            }
            items.push(if matches!(form, Form::Text) { Item::Text(id) } else { Item::One(id) });
        }
        Some(items).filter(|items| !items.is_empty() || blank.branch.is_some())
    }
}

/// The statement's kinds of query whose first words are like the sample's.
fn either(
    draft: &Draft,
    line: &Line,
    statement: &Statement,
    sample: Option<&str>,
) -> Option<Choice> {
    let sort = |word: &str| {
        word.bytes().next().map(|first| (first.is_ascii_digit(), first.is_ascii_lowercase()))
    };
    let alike = statement
        .branches
        .iter()
        .filter(|it| sample.is_none_or(|line| sort(line) == sort(&it.word)));
    let (key, cost) = (draft.next_id + 1, usize::from(line.is_exact) * 2);
    let mut choice = Choice { nodes: Vec::new(), bindings: Vec::new(), next_id: key + 1, cost };
    let mut branches = Vec::new();
    for branch in alike {
        let (plan, _) = plans(draft, &branch.slots, true, None).swap_remove(0);
        let blank =
            Binding { line: line.id, branch: Some(branch.word.clone()), ..Binding::default() };
        branches
            .push(Branch { word: branch.word.clone(), items: choice.items(draft, &plan, &blank)? });
    }
    branches.sort_by(|one, other| one.word.cmp(&other.word));
    (branches.len() > 1).then(|| Choice { nodes: vec![Node::Either { key, branches }], ..choice })
}
