//! Fields that are words or patterns.

use hardcase_core::{Flaw, List, quote};

use super::matching::matches;
use super::{Read, Walker};
use crate::program::{Field, Node, Pattern};

impl<'p, 't> Walker<'p, '_, 't> {
    /// The option with the longest words that come next. Empty words need an empty line.
    pub(super) fn best_match<T>(
        &self,
        options: impl Iterator<Item = (&'p String, T)>,
    ) -> Option<T> {
        let rank = |words: &String| match words.is_empty() {
            true => self.input.line_ahead().trim_ascii().is_empty().then_some(usize::MAX),
            false => self.input.comes_next(words).then_some(words.len()),
        };
        let ranked = options.filter_map(|(words, option)| Some((rank(words)?, option)));
        ranked.max_by_key(|it| it.0).map(|it| it.1)
    }

    pub(super) fn none_of(&mut self, options: impl Iterator<Item = &'p String>) -> Flaw {
        let options = options.map(|words| {
            if words.is_empty() { "an empty line".to_owned() } else { quote(words.as_bytes()) }
        });
        let wanted = options.collect::<Vec<_>>().join(" or ");
        self.input.word(&wanted).err().unwrap_or_else(|| self.input.refuse(&wanted))
    }

    pub(super) fn words(&mut self, options: &'p [String]) -> Read<&'p str> {
        match self.best_match(options.iter().map(|words| (words, words))) {
            Some(words) if words.is_empty() || self.input.accept(words)? => Ok(words),
            // Leniently, blank lines are layout.
            _ if !self.input.is_strict() && options.iter().any(String::is_empty) => Ok(""),
            _ => Err(self.none_of(options.iter())),
        }
    }

    pub(super) fn pattern(&mut self, field: &Field, pattern: &Pattern) -> Read<&'t [u8]> {
        let name = self.name(field.slot);
        let wanted = std::fmt::from_fn(|out| match name.starts_with('`') {
            true => write!(out, "text that matches {}", pattern.words),
            false => write!(out, "{name}, text that matches {}", pattern.words),
        });
        if field.ends_line
            && let Some(text) = self.line_as_it_is(pattern)?
        {
            self.outline_text(field, pattern, text);
            return Ok(text);
        }
        let text = if pattern.has_spaces {
            self.input.rest_of_line(&wanted)?
        } else {
            self.input.word(&wanted)?
        };
        let matched = matches(&pattern.root, text, self.state);
        match self.known(matched, name)? {
            Ok(()) => self.outline_text(field, pattern, text),
            Err(at) if at < text.len() => return Err(self.input.refuse_at(at, &wanted)),
            Err(_) => {
                return Err(self.input.broken(format!(
                    "expected {wanted}, found {} of length {}",
                    quote(text),
                    text.len()
                )));
            }
        }
        Ok(text)
    }

    /// White space is data where the pattern can match it: an empty line, or spaces at either end.
    fn line_as_it_is(&mut self, pattern: &Pattern) -> Read<Option<&'t [u8]>> {
        let line = self.input.line_ahead();
        let is_blank = line.iter().all(u8::is_ascii_whitespace);
        if !pattern.has_spaces && !is_blank {
            return Ok(None);
        }
        let skip = usize::from(self.input.is_mid_line() && line.len() > 1 && line[0] == b' ');
        let whole = (skip > 0 || !self.input.is_mid_line()).then_some((skip, &line[skip..]));
        for (skip, text) in whole.into_iter().chain(is_blank.then_some((0, &line[..0]))) {
            let matched = matches(&pattern.root, text, self.state);
            if self.known(matched, &pattern.words)?.is_ok() {
                self.input.take_bytes(skip, text.len());
                return Ok(Some(text));
            }
        }
        Ok(None)
    }

    /// Its characters are a list. Rows with one width lose the same columns.
    fn outline_text(&mut self, field: &Field, pattern: &Pattern, text: &[u8]) {
        if !self.input.is_outlined() {
            return;
        }
        let counter =
            pattern.root.exact_counts().into_iter().flat_map(|count| count.slots()).next();
        let count = counter.and_then(|slot| self.input.start_list(self.name(slot))?.count);
        let end = self.input.position();
        self.input.end_list(Some(List { count, bounds: (end - text.len()..=end).collect() }));
        if let Node::Repeat { node, least, most: Some(most) } = &pattern.root
            && let (Node::Class(_), None) = (&**node, counter)
            && let Ok((least, most)) = self.state.bounds(least, most, 0)
        {
            self.input.measure(
                &format!("len({})", self.name(field.slot)),
                text.len() as i128,
                least..=most,
            );
        }
    }
}
