//! Mends `all(i in ..)` and `any(i in ..)` one index at a time, by editing what is named there.

use rustc_hash::FxHashMap;

use super::draft::Spot;
use super::numbers::draw;
use super::search::Search;
use crate::program::{Expr, Fold, Form, Sweep, TableId};
use crate::value::Text;

/// How many indexes are tried for an `any`.
const MOST_WITNESSES: usize = 50;

pub fn is_quantified(promise: &Expr) -> bool {
    promise.has(|part| matches!(part, Expr::Over { .. }))
}

/// Which site a formula means.
struct Directory {
    elements: FxHashMap<(TableId, usize), usize>,
    /// Where each pattern's text starts in the store, in order.
    texts: Vec<(usize, usize)>,
}

impl<'p> Search<'_, 'p> {
    /// Whether each index could be mended, though a later edit may have broken it again.
    pub fn mend_quantified(&mut self, promise: &'p Expr) -> bool {
        let (draft, mut elements, mut texts) = (&self.draft, FxHashMap::default(), Vec::new());
        for (place, site) in draft.sites.iter().enumerate() {
            let kept = draft
                .links(place)
                .iter()
                .filter(|link| draft.program.tables[link.table].fold == Fold::Keep);
            elements.extend(kept.map(|link| ((link.table, link.cell), place)));
            texts.extend(
                matches!(site.field.form, Form::Pattern(_))
                    .then(|| (Text::unpack(site.value).start, place)),
            );
        }
        self.mend_part(promise, &Directory { elements, texts })
    }

    fn mend_part(&mut self, part: &'p Expr, directory: &Directory) -> bool {
        match part {
            _ if self.gap(part) == 0 => true,
            Expr::And(sides) => sides.iter().all(|side| self.mend_part(side, directory)),
            Expr::Over { sweep, index, parts } => {
                let Ok((from, to)) = self.draft.state.bounds(&parts[0], &parts[1], 0) else {
                    return false;
                };
                let mend_at = |this: &mut Self, value| {
                    this.draft.state.values[*index] = value;
                    this.draft.state.spend(1).is_ok() && this.mend_part(&parts[2], directory)
                };
                match sweep {
                    Sweep::All => (from..=to).all(|value| mend_at(self, value)),
                    _ => (0..MOST_WITNESSES).take_while(|_| from <= to).any(|_| {
                        let value = draw(from, to, |range| self.source.even(range));
                        mend_at(self, value)
                    }),
                }
            }
            // What is read last comes first, as the indexes before this one have no say in it.
            _ => self
                .named_spots(part, directory)
                .into_iter()
                .rev()
                .any(|spot| self.settle(part, spot)),
        }
    }

    fn named_spots(&mut self, part: &Expr, Directory { elements, texts }: &Directory) -> Vec<Spot> {
        let (state, sites, mut spots) = (&mut *self.draft.state, &self.draft.sites, Vec::new());
        part.visit(&mut |inner| match *inner {
            Expr::Element { array, first, ref index, .. } => {
                let cell = state
                    .whole(index)
                    .map(|index| index.wrapping_sub(state.values[first]) as usize);
                let site = cell.ok().and_then(|cell| elements.get(&(array, cell)));
                let site =
                    site.filter(|&&site| !matches!(sites[site].field.form, Form::Pattern(_)));
                spots.extend(site.map(|&site| Spot { site, offset: 0 }));
            }
            Expr::Character(_) if let Ok(character) = state.whole(inner) => {
                let at = Text::unpack(character).start;
                let holder = texts[..texts.partition_point(|&(start, _)| start <= at)].last();
                let spot = holder.map(|&(start, site)| Spot { site, offset: at - start });
                spots.extend(
                    spot.filter(|spot| spot.offset < Text::unpack(sites[spot.site].value).length),
                );
            }
            _ => {}
        });
        spots.sort_by_key(|spot| (spot.site, spot.offset));
        spots
    }
}
