//! Lists and limits, which an outline records.

use std::ops::RangeInclusive;

use super::super::List;
use super::{Flaw, Int, Reader, widen};

impl Reader<'_> {
    /// Reads `times` items, where `times` came from the latest number called `count`.
    #[inline]
    pub fn repeat<T>(
        &mut self,
        count: &str,
        times: usize,
        mut item: impl FnMut(&mut Self) -> Result<T, Flaw>,
    ) -> Result<Vec<T>, Flaw> {
        // A header can claim more than the text holds.
        let mut items = Vec::with_capacity(times.min(self.text.len() - self.at));
        let mut list = self.start_list(count);
        for _ in 0..times {
            items.push(item(self)?);
            self.end_item(&mut list);
        }
        self.end_list(list);
        Ok(items)
    }

    /// Starts a list whose length is not known ahead, or is counted by the number called `count`.
    #[inline]
    pub fn start_list(&self, count: &str) -> Option<List> {
        Some(List { count: self.outline.as_ref()?.latest(count), bounds: vec![self.at] })
    }

    /// After each item of a list from [`start_list`](Self::start_list).
    #[inline(always)]
    pub fn end_item(&self, list: &mut Option<List>) {
        if let Some(list) = list {
            list.bounds.push(self.at);
        }
    }

    /// After its last item. The shrinker can then drop items from it.
    #[inline]
    pub fn end_list(&mut self, list: Option<List>) {
        if let Some(outline) = &mut self.outline {
            outline.lists.extend(list);
        }
    }

    /// Checks a quantity that is not a token of its own, such as a length or a total.
    #[inline]
    pub fn limit<T: Int>(
        &mut self,
        name: &str,
        value: T,
        limits: RangeInclusive<T>,
    ) -> Result<(), Flaw> {
        let [value, lo, hi] = [value, *limits.start(), *limits.end()].map(widen);
        if !(lo..=hi).contains(&value) {
            return Err(
                self.broken(format!("expected {name} to be from {lo} to {hi}, found {value}"))
            );
        }
        self.measure(name, value.into(), lo.into()..=hi.into());
        Ok(())
    }

    /// Notes such a quantity in the outline, without checking it.
    #[inline]
    #[doc(hidden)]
    pub fn measure(&mut self, name: &str, value: i128, limits: RangeInclusive<i128>) {
        if let Some(outline) = &mut self.outline {
            outline.measure(name, value, *limits.start(), *limits.end());
        }
    }

    #[doc(hidden)]
    pub fn is_outlined(&self) -> bool {
        self.outline.is_some()
    }
}
