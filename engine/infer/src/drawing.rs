//! Asks the validator about whole draws. That finds the promises which no change to one value shows,
//! and the limits of sizes that such a promise has hidden.

use hardcase_core::{Generator, Method, Recipe, Size, Source};

use crate::arrangements::candidates;
use crate::ask::Asker;
use crate::bounds::{HAS_HOLES, LONGEST};
use crate::format::{Evidence, Format, Graph, Promise, Side};
use crate::ladder::greatest;
use crate::learn::{accepts, parse};
use crate::shape::Id;
use crate::table::Table;

const BIGGEST: &str = "one-biggest-case";
const DRAWS: u64 = 16;
const MOST_PROMISES: usize = 3;
/// A size that ends below this may have been stopped by a promise.
const FEW: i128 = 8;
/// Past this, a question costs too much to ask on suspicion.
const MANY: i128 = 20_000;

pub struct Drawing<'a> {
    pub asker: &'a Asker<'a>,
    pub texts: &'a [String],
}

/// With room for more rows, if it has too few to tell promises apart.
fn roomy(format: &Format) -> Option<Format> {
    let mut roomy = format.clone();
    let sizes =
        roomy.fields.values_mut().filter(|field| field.takes_room() && field.high.value < FEW);
    (sizes.map(|field| field.high.value = FEW).count() > 0).then_some(roomy)
}

impl Drawing<'_> {
    pub fn refine(&self, format: &mut Format, table: &Table) {
        let mut is_new = self.limit_graphs(format);
        for _ in 0..MOST_PROMISES {
            let Some(stricter) = self.with_a_promise(format, table) else { break };
            (*format, is_new) = (stricter, true);
        }
        if is_new && self.refusals(format, 1) == 0 {
            self.loosen(format);
        }
        for id in format.ids() {
            let field = &format.fields[&id];
            if field.takes_room()
                && field.exactly().is_none()
                && (is_new || format.reach(id, Side::High) < MANY)
            {
                self.raise(format, id);
            }
        }
    }

    /// Drops what only seemed to be promised, because to break it also broke the real promise.
    fn loosen(&self, format: &mut Format) {
        for promise in format.promises.clone() {
            let mut loose = format.clone();
            loose.promises.retain(|other| *other != promise);
            let is_a_guess = !matches!(
                promise,
                Promise::Holds { .. } | Promise::SumAtMost { .. } | Promise::ProductAtMost { .. }
            );
            if is_a_guess && self.refusals(&roomy(&loose).unwrap_or(loose.clone()), 1) == 0 {
                *format = loose;
            }
        }
        for id in format.ids() {
            format.field_mut(id).notes.remove(HAS_HOLES);
            // A shape that was moved as a whole stops a little short of a tie.
            for side in Side::BOTH {
                let (bound, mut loose) = (format.fields[&id].bound(side), format.clone());
                let Some(reach) = bound.tie().map(|tie| format.reach_of(tie, side)) else {
                    continue;
                };
                loose.field_mut(id).bound_mut(side).value = reach;
                if (1..100).contains(&reach.abs_diff(bound.value)) && self.refusals(&loose, 1) == 0
                {
                    *format = loose;
                }
            }
        }
    }

    fn takes_the_tests(&self, format: &Format) -> bool {
        parse(format, &[])
            .is_some_and(|own| self.texts.iter().all(|text| accepts(&own.spec, text.as_bytes())))
    }

    /// Counts no further than `most`.
    pub fn refusals(&self, format: &Format, most: usize) -> usize {
        let Some(own) = parse(format, &[]) else { return most };
        let is_refused = |&seed: &u64| {
            let source =
                &mut Source::random(seed, if seed % 2 == 0 { Size::Medium } else { Size::Small });
            let made = own.spec.generate(source, Recipe::default()).ok().flatten();
            made.and_then(|made| self.asker.ask(&made.input)) != Some(true)
        };
        (0..DRAWS).filter(is_refused).take(most).count()
    }

    /// The loosest promise that the tests keep, and that ends most of the refusals.
    fn with_a_promise(&self, format: &Format, table: &Table) -> Option<Format> {
        let mut kept = candidates(format, table);
        kept.retain(|own| {
            !format.promises.contains(&own.promises[0])
                && self.takes_the_tests(&own.added_to(format))
        });
        kept.first()?;
        roomy(format).iter().chain([format]).find_map(|trial| {
            let (mut least, mut best) = (self.refusals(trial, usize::MAX).div_ceil(3), None);
            for candidate in &kept {
                let refusals = self.refusals(&candidate.added_to(trial), least);
                if refusals < least {
                    (least, best) = (refusals, Some(candidate));
                }
            }
            Some(best?.added_to(format))
        })
    }

    /// Whether a draw of `family` is accepted, whose size `id` is `value`. Of an odd one, that less one will do.
    fn accepts_at(&self, format: &Format, id: Id, value: i128, family: &str) -> bool {
        let mut pinned = format.clone();
        let field = pinned.field_mut(id);
        (field.low.value, field.high.value) = (value - value % 2, value);
        let mut relied_on = Vec::from_iter(field.high.tie().into_iter().flat_map(|tie| tie.ids()));
        for graph in format.graphs.values() {
            relied_on.extend(graph.edges.ids().any(|of| of == id).then_some(graph.vertices));
            // A shape takes as many edges as it needs.
            relied_on.extend(graph.edges.ids().filter(|_| family != BIGGEST));
        }
        for other in
            format.ids().into_iter().filter(|other| *other != id && !relied_on.contains(other))
        {
            let field = &format.fields[&other];
            if field.takes_room() && field.exactly().is_none() {
                let least = field.low.tie().map_or(0, |tie| pinned.reach_of(tie, Side::High));
                pinned.field_mut(other).high.value =
                    least.max(field.high.seen.min(FEW)).max(field.low.value);
            }
        }
        let made = parse(&pinned, &[]).and_then(|own| {
            let place = own.spec.families().iter().position(|own| own.name == family)?;
            let recipe = Recipe { method: Method::Family(place), ..Recipe::default() };
            own.spec.generate(&mut Source::random(0, Size::Max), recipe).ok()?
        });
        made.and_then(|made| self.asker.ask(&made.input)) == Some(true)
    }

    fn raise(&self, format: &mut Format, id: Id) {
        let (field, start) = (&format.fields[&id], format.reach(id, Side::High));
        let top =
            field.high.tie().map_or(LONGEST, |tie| format.reach_of(tie, Side::High).min(LONGEST));
        let accepts = |value| self.accepts_at(format, id, value, BIGGEST);
        let next = start + 2 - start % 2;
        if next > top || field.high.from != Evidence::ValidatorAnswers || !accepts(next) {
            return;
        }
        let limit = greatest(next, top, 1, true, &accepts);
        // What only followed the old limit follows the new one.
        for other in format.ids() {
            let high = &format.fields[&other].high;
            if high.tie().is_some_and(|tie| {
                tie.ids().any(|of| of == id) && high.value >= format.reach_of(tie, Side::High)
            }) {
                format.field_mut(other).high.value = i128::MAX;
            }
        }
        let field = format.field_mut(id);
        // One past a round number stood for that number, under a promise that needs an even size.
        field.high.value = limit - i128::from(limit % 10 == 1 && limit > next);
        field.notes.clear();
    }

    /// Whether some graph has a greatest degree or depth.
    fn limit_graphs(&self, format: &mut Format) -> bool {
        type Limit = fn(&mut Graph) -> &mut Option<i128>;
        let mut has_any = false;
        for (id, graph) in format.graphs.clone() {
            let most = format.reach(graph.vertices, Side::High);
            // A path is what the number of vertices was asked with, so a depth has stopped that.
            let trials: [(Limit, _, _); 2] = [
                (|graph| &mut graph.degree, "star", most.min(MANY)),
                (|graph| &mut graph.depth, "path", most + 2),
            ];
            for (limit, family, vertices) in
                trials.into_iter().take(1 + usize::from(graph.is_tree() && most < MANY))
            {
                let with = |most| {
                    let mut limited = format.clone();
                    limited.graphs.entry(id).and_modify(|graph| *limit(graph) = Some(most));
                    limited
                };
                if self.accepts_at(format, graph.vertices, vertices, family) {
                    continue;
                }
                let seen =
                    greatest(1, vertices, 1, false, &|most| !self.takes_the_tests(&with(most))) + 1;
                let accepts = |most| self.accepts_at(&with(most), graph.vertices, vertices, family);
                if accepts(seen) {
                    (*format, has_any) = (with(greatest(seen, vertices, 1, true, &accepts)), true);
                }
            }
        }
        has_any
    }
}
