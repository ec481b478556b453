//! Mends a pass that breaks a promise over its rows or its text, and reads it back.

use hardcase_core::{Reader, Size, Source, Strictness};

use super::draft::Draft;
use super::gap::promises;
use super::quantifiers::is_quantified;
use super::search::{Search, freedom};
use super::{Maker, Shortfall};
use crate::program::{Arrangement, Block, Expr, Fold, Step, TableId};
use crate::promises::region;
use crate::read::{Site, Walker};

/// Where a pass of a block began.
pub struct Start {
    length: usize,
    rows: Vec<usize>,
    running: Vec<i128>,
}

/// `distinct` and `sorted` alone are kept by construction, and numbers alone by `settled`.
pub fn is_mendable(promise: &Expr) -> bool {
    let mut has_parts = false;
    promise.visit(&mut |part| {
        has_parts |= matches!(
            part,
            Expr::Aggregate(_)
                | Expr::Element { .. }
                | Expr::Occurrences(_)
                | Expr::Compare { of_text: true, .. }
        );
    });
    // An edit would not show in a `var`, and would take a text out of its pieces.
    let is_opaque = promise.has(|part| matches!(part, Expr::Running { .. } | Expr::Pieces(_)));
    has_parts && !is_opaque && promise.as_table().is_none()
}

impl<'p> Maker<'p> {
    #[inline]
    pub(super) fn start(&self, block: &Block, source: &Source) -> Option<Start> {
        let mends =
            |step: &Step| matches!(step, Step::Require(require) if self.can_mend(&require.promise));
        // The ends of an edge must stay as the graph has them.
        let may_mend = (self.size > Size::Small || self.is_stuck(source)) && self.given.is_empty();
        (may_mend && block.steps.iter().any(mends)).then(|| {
            let rows = (0..self.program.tables.len()).map(|table| self.state.row_count(table));
            Start {
                length: self.out.len(),
                rows: rows.collect(),
                running: self.state.running().collect(),
            }
        })
    }

    /// Whether the promise that is step `at` of the block, and all before it, now hold.
    pub(super) fn repair(
        &mut self,
        block: &'p Block,
        at: usize,
        start: &Start,
        source: &mut Source,
    ) -> bool {
        let Step::Require(broken) = &block.steps[at] else { return false };
        if !self.can_mend(&broken.promise) || self.state.is_exhausted() {
            return false;
        }
        let steps = &block.steps[..at + promises(&block.steps[at..]).count()];
        let mut all = Vec::from_iter(steps.chunks(1).flat_map(promises));
        let is_running = |part: &Expr| matches!(part, Expr::Running { .. });
        all.retain(|own| own.promise.as_table().is_none() && !own.promise.has(is_running));
        all.sort_by_key(|require| freedom(self.program, &require.promise));
        // These may break each other.
        let quantified =
            Vec::from_iter(all.iter().copied().filter(|own| is_quantified(&own.promise)));
        all.extend(quantified.repeat(3));

        let mut text = self.out[start.length..].to_vec();
        let is_mid_line = text.pop_if(|last| *last == b' ').is_some();
        text.extend(is_mid_line.then_some(b'\n'));
        let fields = steps.iter().filter(|step| !matches!(step, Step::Require(_)));
        let Some(sites) = self.read_back(block, fields.clone(), start, &text) else { return false };
        let (program, plan) = (self.program, self.plan);
        let scale = sites.iter().map(|site| program.variables[site.field.slot].kind.scale()).max();
        let (mut trials, mut overhauled) = (0, None);
        let mended = source.bulk(|source| {
            self.state.editing(&block.tables, |state| {
                let draft = Draft::new(program, state, block, sites);
                let spots: usize =
                    (0..draft.sites.len()).map(|site| draft.spots(site).count()).sum();
                let (kept, scale) = (Vec::new(), scale.unwrap_or(1));
                let mut search =
                    Search { draft, plan, source, kept, scale, edits: 0, trials: 0, vetoes: 0 };
                let holds = all.iter().all(|require| {
                    search.edits = 0;
                    let holds = search.mend(&require.promise);
                    overhauled =
                        overhauled.or((search.edits > (spots / 3).max(2)).then_some(&require.span));
                    holds
                });
                trials = search.trials;
                let sorted = plan.loops.iter().filter_map(|repeat| repeat.sorted);
                holds.then(|| search.draft.write(&text, sorted))
            })
        });
        let regions =
            steps.chunks(1).flat_map(promises).filter_map(|own| self.region(&own.promise));
        let mended = Vec::from_iter(regions).into_iter().try_fold(mended, |text, table| {
            let sites = self.read_back(block, fields.clone(), start, text.as_ref()?)?;
            Some(self.joined(table, text?, &sites))
        });
        let mended = mended
            .flatten()
            .filter(|text| self.read_back(block, steps.iter(), start, text).is_some());
        let Some(mut text) = mended else {
            self.waste += trials as i128;
            return false;
        };
        if is_mid_line {
            text.splice(text.len() - 1.., *b" ");
        }
        self.out.splice(start.length.., text);
        if let Some(span) = overhauled.filter(|_| self.has_own_values()) {
            self.shortfall.get_or_insert(Shortfall::Values(span.clone()));
        }
        true
    }

    fn can_mend(&self, promise: &Expr) -> bool {
        is_mendable(promise) || self.region(promise).is_some()
    }

    /// The rows that the promise wants connected.
    fn region(&self, promise: &Expr) -> Option<TableId> {
        promise
            .as_table()
            .filter(|&table| self.program.tables[table].fold == Fold::Whole(Arrangement::Connected))
    }

    /// `text` without the walls that part the grid in `table`.
    fn joined(&mut self, table: TableId, mut text: Vec<u8>, sites: &[Site]) -> Option<Vec<u8>> {
        let open = self.state.whole(&self.program.tables[table].terms[1].0).ok()?;
        let open = self.state.bytes(open);
        let floor = if open.contains(&b'.') { b'.' } else { *open.first()? };
        let spans = Vec::from_iter(
            sites
                .iter()
                .filter(|site| self.program.is_column(site.field.slot, table))
                .map(|site| site.span.clone()),
        );
        let rows = Vec::from_iter(spans.iter().map(|span| &text[span.clone()]));
        for [row, column] in region::walls_in_the_way(&rows, open)? {
            text[spans[row].start + column] = floor;
        }
        Some(text)
    }

    /// Makes the state agree with `text`. `None` if it is not valid.
    fn read_back(
        &mut self,
        block: &'p Block,
        mut steps: impl Iterator<Item = &'p Step>,
        start: &Start,
        text: &[u8],
    ) -> Option<Vec<Site<'p>>> {
        self.state.start_pass(block);
        self.state.restore_running(&start.running);
        start.rows.iter().enumerate().for_each(|(table, &rows)| self.state.keep_rows(table, rows));
        let steps_left = self.state.steps_left;
        let mut walker =
            Walker::new(self.program, &mut self.state, Reader::new(text, Strictness::Strict));
        walker.sites = Some(Vec::new());
        let sites = steps.try_for_each(|step| walker.step(step)).ok().and(walker.sites);
        self.state.steps_left = steps_left;
        sites
    }
}
