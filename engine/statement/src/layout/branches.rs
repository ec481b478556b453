//! The kinds of query, wherever the statement shows them.

use super::block::row_of;
use super::{Branch, slots};
use crate::markup::Kind;
use crate::sections::{Heading, Passage};

const MOST_BRANCHES: usize = 40;

/// Those under the input come first. Any that no sample bears out may be something else.
pub fn read(passages: &[Passage]) -> Vec<Branch> {
    let mut branches = Vec::<Branch>::new();
    for section in [Heading::Input, Heading::Legend] {
        for passage in passages.iter().filter(|passage| passage.section == section) {
            let text = passage.marked_lines().join("\n").replace("``", " ");
            let start = regex!(
                r#"^[\s"“]*(?:[Tt]ype \S+ ?: )?((?:\$[^$]+\$|`[^`]+`|[-+?!]|[A-Z]{2,}\b|[ "“])+)"#
            );
            let shown = match passage.kind {
                Kind::Verbatim => Vec::from_iter(passage.text.lines()),
                _ => Vec::from_iter(
                    start.captures(&text).and_then(|it| it.get(1)).map(|it| it.as_str()),
                ),
            };
            let quoted = regex!(r#"`[^`]+ [^`]+`(?: \$[^$]+\$)*|["“][^"”]+ [^"”]+["”]"#)
                .find_iter(&text)
                .map(|it| it.as_str());
            let is_alone = passage.kind != Kind::Paragraph || row_of(&text).is_some();
            for branch in
                shown.into_iter().chain(quoted).filter_map(|shown| branch(shown, is_alone))
            {
                if branches.len() < MOST_BRANCHES
                    && branches.iter().all(|own| own.word != branch.word)
                {
                    branches.push(branch);
                }
            }
        }
    }
    // Words alone are a choice of words.
    if branches.iter().all(|branch| branch.slots.is_empty()) { Vec::new() } else { branches }
}

/// `is_alone` says that a word with no names after it may be a query too.
fn branch(shown: &str, is_alone: bool) -> Option<Branch> {
    let is_literal = shown.trim_start_matches([' ', '"', '“']).starts_with('`');
    let text =
        regex!(r#"[$`"“”~]|\\[ ,;:]|\\quad|\\(?:texttt|tt|mathtt|text)\b"#).replace_all(shown, " ");
    let text = text.trim();
    let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
    let word = word.trim_matches(['{', '}']);
    let is_a_key = regex!(r"^(?:\d{1,2}|[-+?!*]|[A-Z]{2,}|[a-z]{3,})$").is_match(word)
        || (is_literal && !word.is_empty());
    let slots = match rest.trim() {
        "" => is_alone.then(Vec::new)?,
        rest => slots(&row_of(rest)?)?,
    };
    is_a_key.then(|| Branch { word: word.to_owned(), slots })
}
