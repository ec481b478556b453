//! Leaves out of a model what the rest of it already says.

use crate::model::{Model, Promise, Rule, Side};
use crate::shape::Formula;

pub fn polish(model: &mut Model) {
    let needed = model.promises.iter().filter(|promise| !is_implied(model, promise));
    model.promises = needed.cloned().collect();
    for (id, graph) in model.graphs.clone() {
        let has = |rule| graph.rules.contains(&rule);
        let is_acyclic = has(Rule::Acyclic) && !has(Rule::Ascending);
        if has(Rule::Connected) || has(Rule::NoRepeats) || is_acyclic {
            continue;
        }
        // Plain rows say it better.
        let [u, v] = graph.ends;
        model.graphs.remove(&id);
        if has(Rule::Ascending) {
            model.field_mut(u).high.ties = vec![Formula::offset(graph.vertices, graph.base - 2)];
            model.field_mut(v).low.ties = vec![Formula::offset(u, 1)];
        } else if has(Rule::NoLoops) {
            model.promises.push(Promise::Differs { field: v, from: u });
        }
    }
}

fn is_implied(model: &Model, promise: &Promise) -> bool {
    let field = &model.fields[&promise.field()];
    match *promise {
        Promise::Distinct(ref ids) => ids.len() > 1 && ids.iter().any(|&id| model.is_distinct(id)),
        Promise::Differs { from, .. } => Side::BOTH
            .iter()
            .any(|&side| field.bound(side).tie() == Some(Formula::offset(from, -side.outward()))),
        Promise::Parity { .. } => field.low.value == field.high.value,
        _ => false,
    }
}
