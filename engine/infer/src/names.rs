//! The names that a setter would give.

use std::collections::{BTreeMap, BTreeSet};

use crate::format::{Field, Format, Kind, Promise, Side};
use crate::shape::{Formula, Id, Node, Passes};

impl Format {
    /// A list that has more or fewer names than there are fields cannot be matched with them.
    pub fn adopt_names(&mut self, lists: &[Vec<String>]) {
        let mut fields =
            Vec::from_iter(self.fields.values_mut().filter(|field| field.kind != Kind::Passes));
        let Some(names) = lists.iter().find(|names| names.len() == fields.len()) else { return };
        for (field, name) in fields.iter_mut().zip(names) {
            field.set_name(name);
        }
    }
}

impl Field {
    /// Unless a spec could not have it.
    pub fn set_name(&mut self, name: &str) {
        let is_allowed =
            hardcase_spec::Spec::parse("", format!("{name}: 1..2\n").as_bytes()).is_ok();
        self.name = is_allowed.then(|| name.to_owned());
    }
}

/// For each field, and for each loop whose index is used.
pub fn names(format: &Format) -> BTreeMap<Id, String> {
    let mut names = BTreeMap::<Id, String>::new();
    let (mut taken, mut in_branch) = (BTreeSet::new(), (None, BTreeSet::new()));
    let ties =
        format.fields.values().flat_map(|field| Side::BOTH.map(|side| field.bound(side).tie()));
    let formulas = ties.flatten().chain(format.counts.values().copied());
    let terms =
        format.fields.values().flat_map(|field| field.low.terms.iter().chain(&field.high.terms));
    let promised = format.promises.iter().filter_map(|promise| match promise {
        Promise::Holds { term, .. } => Some(term),
        _ => None,
    });
    let indexes = formulas
        .flat_map(Formula::ids)
        .chain(terms.chain(promised).flat_map(crate::term::ids))
        .filter(|id| format.fields.get(id).is_none_or(|field| field.kind == Kind::Passes));
    let mut wishes = Vec::from_iter(BTreeSet::from_iter(indexes).into_iter().map(|id| (id, "ij")));
    let fields =
        format.fields.iter().filter(|(_, field)| !matches!(field.kind, Kind::Key | Kind::Passes));
    wishes.extend(fields.map(|(&id, field)| (id, wishes_of(format, id, field))));
    // A branch's names are free again after it, so the branches choose last.
    let branch =
        |id: &Id| format.fields.get(id).filter(|field| field.in_branch).map(|field| field.line);
    let given = |id: &Id| format.fields.get(id).and_then(|field| field.name.clone());
    wishes.sort_by_key(|(id, letters)| (branch(id), given(id).is_none(), letters.len() > 4));
    for (id, letters) in wishes {
        if branch(&id).is_some() && branch(&id) != in_branch.0 {
            in_branch = (branch(&id), taken.clone());
        }
        let taken = if branch(&id).is_some() { &mut in_branch.1 } else { &mut taken };
        let numbered = (2..).map(|number| format!("{}{number}", &letters[..1]));
        let mut options =
            given(&id).into_iter().chain(letters.chars().map(String::from)).chain(numbered);
        let name = options.find(|name| !taken.contains(name)).unwrap_or_default();
        taken.insert(name.clone());
        names.insert(id, name);
    }
    names
}

/// Letters, the best first. A field with few to choose from chooses early.
fn wishes_of(format: &Format, id: Id, field: &Field) -> &'static str {
    let beside = || {
        format
            .fields
            .iter()
            .filter(|(_, other)| other.line == field.line && other.kind != Kind::Key)
    };
    let is_left_of = |left: Id, right: &Field| {
        let is_tied = right.low.tie().is_some_and(|tie| tie.ids().any(|of| of == left));
        is_tied && !right.is_size && right.within.is_some() && right.high.tie().is_some()
    };
    let is_in_rows = field
        .within
        .is_some_and(|within| format.row(within).iter().all(|id| !format.fields[id].is_size));
    let is_label = |other: &Field| {
        other.within != field.within
            && other.high.tie().is_some_and(|tie| tie.ids().any(|of| of == id))
    };
    let bounds_rows = field.visible.is_empty() && format.fields.values().any(is_label);
    let pair = Vec::from_iter(beside().map(|(&id, _)| id).take(2));
    let last = |id| format.fields[&id].high.tie();
    let are_vertices = matches!(pair[..], [u, v] if last(u).is_some() && last(u) == last(v));
    let graph = field.within.and_then(|within| format.graphs.get(&within));
    match (&field.kind, graph) {
        (Kind::Text { .. }, _) if field.high.seen == 1 => "cde",
        (Kind::Text { .. } | Kind::Pattern(_) | Kind::Words(_), _) => "stwz",
        _ if field.is_size || bounds_rows => size(format, id, field),
        (_, Some(graph)) if graph.ends[0] == id => "uxa",
        (_, Some(graph)) if graph.ends[1] == id => "vyb",
        (_, Some(_)) => "wcde",
        _ if format.permutation(id).is_some() => "pq",
        _ if field.is_element => "abcdef",
        _ if beside().any(|(_, other)| is_left_of(id, other)) => "l",
        _ if beside().any(|(&other, _)| is_left_of(other, field)) => "r",
        _ if is_in_rows && are_vertices && pair[0] == id => "uxa",
        _ if is_in_rows && are_vertices && pair[1] == id => "vyb",
        _ if is_in_rows && beside().count() == 1 && !field.in_branch => "abcdef",
        _ if is_in_rows && beside().count() <= 3 => "xyzabcdef",
        _ if format.fields.len() == 1 && field.is_integer() => "n",
        _ if beside().any(|(_, other)| other.is_size) => "kxyzdefgh",
        _ if !format.counts.is_empty() && field.within.is_none() => "kxyzdefgh",
        _ => "abcdefgh",
    }
}

fn size(format: &Format, id: Id, field: &Field) -> &'static str {
    let counted = format.nodes.iter().enumerate().find_map(|(place, node)| match node {
        Node::Repeat { id: rows, passes: Passes::Counted(count), body }
            if *count == Formula::offset(id, 0) =>
        {
            Some((place, *rows, body))
        }
        _ => None,
    });
    let is_own_count = field.within.is_some()
        && format.fields.values().any(|other| other.is_element && other.line == field.line);
    match counted {
        Some((1, _, body))
            if body.len() > 1 && format.nodes.len() == 2 && field.visible.is_empty() =>
        {
            "t"
        }
        Some((_, _, body)) if matches!(body[..], [Node::Either { .. }]) => "qm",
        Some((2.., rows, _)) if !field.visible.is_empty() && !format.graphs.contains_key(&rows) => {
            "qm"
        }
        _ if is_own_count => "kc",
        _ => "nmkq",
    }
}
