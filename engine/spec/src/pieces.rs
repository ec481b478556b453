//! Cutting a text into stretches that occur in another, with that one's suffix automaton.

struct Node {
    longest: usize,
    link: usize,
    /// Few nodes have many.
    next: Vec<(u8, usize)>,
}

impl Node {
    fn after(&self, character: u8) -> Option<usize> {
        self.next.iter().find(|&&(own, _)| own == character).map(|&(_, node)| node)
    }
}

pub struct Substrings(Vec<Node>);

const NOWHERE: usize = usize::MAX;

impl Substrings {
    pub fn of(text: &[u8]) -> Self {
        let (mut nodes, mut last) = (vec![Node { longest: 0, link: NOWHERE, next: Vec::new() }], 0);
        for &character in text {
            let (new, mut at) = (nodes.len(), last);
            nodes.push(Node { longest: nodes[last].longest + 1, link: 0, next: Vec::new() });
            last = new;
            while at != NOWHERE && nodes[at].after(character).is_none() {
                nodes[at].next.push((character, new));
                at = nodes[at].link;
            }
            let Some(old) = nodes.get(at).and_then(|node| node.after(character)) else { continue };
            let longest = nodes[at].longest + 1;
            if nodes[old].longest == longest {
                nodes[new].link = old;
                continue;
            }
            let twin = nodes.len();
            nodes.push(Node { longest, link: nodes[old].link, next: nodes[old].next.clone() });
            while let Some(node) = nodes.get_mut(at)
                && let Some(arc) = node.next.iter_mut().find(|arc| **arc == (character, old))
            {
                (*arc, at) = ((character, twin), node.link);
            }
            (nodes[old].link, nodes[new].link) = (twin, twin);
        }
        Self(nodes)
    }

    /// The least number of them that make up `text`. Taking the longest each time is best.
    pub fn fewest_pieces(&self, text: &[u8]) -> Option<usize> {
        let (Self(nodes), mut at, mut pieces) = (self, 0, usize::from(!text.is_empty()));
        for &character in text {
            let next = nodes[at].after(character);
            pieces += usize::from(next.is_none());
            at = next.or_else(|| nodes[0].after(character))?;
        }
        Some(pieces)
    }
}

#[cfg(test)]
mod tests {
    use hardcase_core::{Size, Source};

    use super::*;

    fn by_every_cut(text: &[u8], whole: &[u8]) -> Option<usize> {
        let occurs = |end: &usize| whole.windows(*end).any(|part| part == &text[..*end]);
        let cuts =
            (1..=text.len()).filter(occurs).filter_map(|end| by_every_cut(&text[end..], whole));
        if text.is_empty() { Some(0) } else { cuts.min().map(|rest| rest + 1) }
    }

    #[test]
    fn it_agrees_with_trying_every_cut() {
        for seed in 0..2_000 {
            let source = &mut Source::uniform(seed, Size::Small);
            let [text, whole] = [8, 14].map(|most| source.list(0..=most, |own| own.even(0..=2_u8)));
            assert_eq!(Substrings::of(&whole).fewest_pieces(&text), by_every_cut(&text, &whole));
        }
    }
}
