//! Which fields a statement's polygon, intervals, brackets or region are.

use std::collections::BTreeSet;

use hardcase_statement::{Arrangement, Fact, Statement};

use super::rules::{Rule, Stated};
use crate::arrangements::{Candidate, candidates};
use crate::format::Format;
use crate::table::Table;

/// The promises, and the sentences with one that fits no field. The words seldom say whether ends may
/// touch or corners lie in a line, so none is firm: each is the strictest reading that the tests keep.
pub fn resolve(
    statement: &Statement,
    guess: &Format,
    table: &Table,
    is_kept: &dyn Fn(&[Stated]) -> bool,
) -> (Vec<Stated>, BTreeSet<usize>) {
    use Arrangement::{Balanced, Connected, Convex, Disjoint, OneWayRound, Polygon};
    let claims = Vec::from_iter(statement.claims.iter().filter_map(|claim| match claim.fact {
        Fact::Arranged(arrangement) => Some((arrangement, claim.sentence)),
        _ => None,
    }));
    let says = |arrangement| claims.iter().any(|&(own, _)| own == arrangement);
    let (mut rules, mut missed) = (Vec::new(), BTreeSet::new());
    let polygon = [if says(Convex) { Convex } else { Polygon }, OneWayRound];
    let topics: [(&[_], &[_]); 4] = [
        (&[Polygon, Convex], &polygon[..1 + usize::from(says(OneWayRound))]),
        (&[Disjoint], &[Disjoint]),
        (&[Balanced], &[Balanced]),
        (&[Connected], &[Connected]),
    ];
    let as_rules = |candidate: &Candidate| {
        let promises = candidate.promises.iter().cloned().map(Rule::Promise);
        Vec::from_iter(promises.map(|rule| Stated { rule, sentence: None, is_firm: false }))
    };
    for (signs, wanted) in
        topics.into_iter().filter(|(signs, _)| signs.iter().any(|&sign| says(sign)))
    {
        let mut all = candidates(guess, table);
        all.retain(|own| own.is_plain && own.arrangements == wanted);
        if wanted == [Disjoint] {
            all.reverse();
        }
        match all.iter().map(as_rules).find(|own| is_kept(own)) {
            Some(own) => rules.extend(own),
            None => missed.extend(
                claims
                    .iter()
                    .filter(|(own, _)| signs.contains(own) || wanted.contains(own))
                    .map(|claim| claim.1),
            ),
        }
    }
    if !says(Polygon) && !says(Convex) {
        missed.extend(claims.iter().filter(|(own, _)| *own == OneWayRound).map(|claim| claim.1));
    }
    missed.retain(|&sentence| statement.sentences[sentence].is_binding);
    (rules, missed)
}
