//! A set of changes to a text.

use std::ops::Range;

use crate::text::{Number, spell_short};

#[derive(Clone, Debug, Default)]
pub(super) struct Edit {
    changes: Vec<(Range<usize>, Vec<u8>)>,
}

impl Edit {
    pub(super) fn delete(&mut self, span: Range<usize>) {
        self.replace(span, Vec::new());
    }

    pub(super) fn replace(&mut self, span: Range<usize>, new: Vec<u8>) {
        self.changes.push((span, new));
    }

    /// The first value that a number is given is the one that counts.
    pub(super) fn set(&mut self, number: &Number, value: i128) {
        let least = if number.may_be_short { 0 } else { number.places };
        self.replace(number.span.clone(), spell_short(value, number.places, least).into());
    }

    pub(super) fn apply(mut self, text: &[u8]) -> Vec<u8> {
        self.changes
            .sort_by_key(|(span, new)| (span.start, usize::MAX - span.end, !new.is_empty()));
        let (mut edited, mut at) = (Vec::with_capacity(text.len()), 0);
        // A line's first token has no space before it, so deleting it leaves one to tidy away.
        let keep = |edited: &mut Vec<u8>, kept: &[u8], after_a_change: bool| {
            let starts_line = after_a_change && edited.last().is_none_or(|&last| last == b'\n');
            edited.extend(kept.strip_prefix(b" ").filter(|_| starts_line).unwrap_or(kept));
        };
        for (span, new) in self.changes {
            if span.start >= at {
                keep(&mut edited, &text[at..span.start], at > 0);
                edited.extend(new);
            }
            at = at.max(span.end);
        }
        keep(&mut edited, &text[at..], at > 0);
        edited
    }
}
