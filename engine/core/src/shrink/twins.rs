//! Copies of a vertex, with all its edges. Cliques, bipartite and chordal graphs, orders and
//! connected graphs all stay what they are, where one more edge would break the promise.

use std::ops::Range;

use super::edit::Edit;
use super::labels::{Labels, find_labels};
use super::vary::{Outlined, any, items, laid_out_like, reach};
use crate::source::Source;
use crate::text::Number;

/// The copies are joined to the vertex and to each other, or else none of them is.
pub(super) fn add_twins(
    source: &mut Source,
    own: Outlined,
    _: Outlined,
    edit: &mut Edit,
    _: bool,
) -> Option<()> {
    let sets = find_labels(own.outline);
    let labels @ Labels { owner, members } = any(source, &sets)?;
    let (model, first_new) = (any(source, members)?.value, labels.base() + owner.value);
    let most = source.scale([1, 8, 12, 12]);
    let twins = Vec::from_iter(first_new..first_new + i128::from(source.even(1..=most)));
    let are_joined = source.chance(1, 2);
    edit.set(owner, owner.value + twins.len() as i128);
    for list in own.outline.lists.iter().filter(|list| list.bounds.len() > 1) {
        let Some(count) = &list.count else { continue };
        let spans = Vec::from_iter(list.bounds.windows(2).map(|ends| ends[0]..ends[1]));
        let mut added = Vec::new();
        if count == owner {
            let span = spans.get((model - labels.base()) as usize).unwrap_or(&spans[0]);
            added.extend(twins.iter().map(|_| copy(source, own, span, &[], &[])));
        }
        let mut clique = vec![model];
        for &twin in twins.iter().filter(|_| count != owner) {
            let mut edge = None;
            for span in &spans {
                let ends = within(members, span);
                if ends.iter().any(|end| end.value == model) {
                    let renamed = ends.iter().map(|end| end.value);
                    let renamed = renamed.map(|end| if end == model { twin } else { end });
                    added.push(copy(source, own, span, ends, &Vec::from_iter(renamed)));
                    edge = Some((span, ends)).filter(|_| are_joined && ends.len() == 2);
                }
            }
            if let Some((span, ends)) = edge {
                added.extend(clique.iter().map(|&old| copy(source, own, span, ends, &[old, twin])));
            }
            clique.push(twin);
        }
        let (whole, old) = (spans[0].start..spans[spans.len() - 1].end, items(own.text, list));
        let all = old.into_iter().chain(added.iter().map(Vec::as_slice));
        edit.replace(whole.clone(), laid_out_like(&own.text[whole], spans.len(), all));
        edit.set(count, count.value + added.len() as i128);
    }
    Some(())
}

fn within<'a>(numbers: &'a [Number], span: &Range<usize>) -> &'a [Number] {
    let before = |at: usize| numbers.partition_point(|number| number.span.start < at);
    &numbers[before(span.start)..before(span.end)]
}

/// The item at `span`, with `names` for its `ends`. Its other numbers, such as a weight, are new.
fn copy(
    source: &mut Source,
    own: Outlined,
    span: &Range<usize>,
    ends: &[Number],
    names: &[i128],
) -> Vec<u8> {
    let mut changes = Edit::default();
    for number in within(&own.outline.numbers, span).iter().take(50) {
        let value = match ends.iter().position(|end| end == number) {
            Some(place) => names[place],
            None => {
                let (lo, hi) = reach(source, number);
                source.even(lo..=hi).into()
            }
        };
        let own_span = number.span.start - span.start..number.span.end.min(span.end) - span.start;
        changes.set(&Number { span: own_span, ..number.clone() }, value);
    }
    changes.apply(&own.text[span.clone()])
}

#[test]
fn a_clique_with_joined_twins_is_a_larger_clique() {
    use crate::source::Size;
    use crate::text::{Reader, Strictness};

    let text = b"3 3\n1 2\n1 3\n2 3\n";
    let mut reader = Reader::new(text, Strictness::Lenient).outlined();
    let (n, m) = (reader.int("n", 1..=99).unwrap(), reader.int("m", 0..=999).unwrap());
    reader.repeat("m", m, |edge| edge.int("u", 1..=n).and(edge.int("v", 1..=n))).unwrap();
    let own = Outlined { text, outline: &reader.into_outline() };
    let grown = (0..40).map(|seed| {
        let mut edit = Edit::default();
        add_twins(&mut Source::random(seed, Size::Small), own, own, &mut edit, true).unwrap();
        let new = String::from_utf8(edit.apply(text)).unwrap();
        let numbers = Vec::from_iter(new.split_whitespace().map(|word| word.parse().unwrap()));
        let edges = numbers[2..]
            .chunks(2)
            .map(|ends: &[usize]| (ends[0].min(ends[1]), ends[0].max(ends[1])));
        let edges = std::collections::BTreeSet::from_iter(edges);
        assert_eq!((edges.len(), numbers.len()), (numbers[1], 2 + 2 * numbers[1]), "{new}");
        assert!(edges.iter().all(|&(u, v)| 0 < u && u < v && v <= numbers[0]), "{new}");
        (numbers[0], numbers[1])
    });
    assert!(Vec::from_iter(grown).iter().any(|&(n, m)| n > 5 && m == n * (n - 1) / 2));
}
