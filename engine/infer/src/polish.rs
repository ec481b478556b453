//! Leaves out of a format what the rest of it already says.

use crate::format::{Format, Promise, Rule, Side};
use crate::shape::Formula;

pub fn polish(format: &mut Format) {
    let needed = format.promises.iter().filter(|promise| !is_implied(format, promise));
    format.promises = needed.cloned().collect();
    for (id, graph) in format.graphs.clone() {
        let has = |rule| graph.rules.contains(&rule);
        let is_acyclic = has(Rule::Acyclic) && !has(Rule::Ascending);
        if has(Rule::Connected) || has(Rule::NoRepeats) || is_acyclic || graph.degree.is_some() {
            continue;
        }
        // Plain rows say it better.
        let [u, v] = graph.ends;
        format.graphs.remove(&id);
        if has(Rule::Ascending) {
            format.field_mut(u).high.ties = vec![Formula::offset(graph.vertices, graph.base - 2)];
            format.field_mut(v).low.ties = vec![Formula::offset(u, 1)];
        } else if has(Rule::NoLoops) {
            format.promises.push(Promise::Differs { field: v, from: u });
        }
    }
}

fn is_implied(format: &Format, promise: &Promise) -> bool {
    let field = &format.fields[&promise.field()];
    match *promise {
        Promise::Distinct(ref ids) => ids.len() > 1 && ids.iter().any(|&id| format.is_distinct(id)),
        Promise::Differs { from, .. } => Side::BOTH
            .iter()
            .any(|&side| field.bound(side).tie() == Some(Formula::offset(from, -side.outward()))),
        Promise::Parity { .. } => field.low.value == field.high.value,
        _ => false,
    }
}
