//! Claims about a shape: polygons, intervals, brackets, regions, and a graph's degree and depth.

use super::{Arrangement, Fact, GraphFact, Reading};
use crate::sections::Heading;

impl Reading<'_> {
    pub(super) fn arrangements(&mut self) {
        use Arrangement::{Balanced, Connected, Convex, Disjoint, OneWayRound, Polygon};
        let words = &self.clause.words;
        // The story also says what the answer must be like.
        let is_promised = self.clause.section != Heading::Legend
            || regex!(r"guarantee|\bgiven (?:an?|the) ").is_match(words);
        let is_doubted = regex!(r"\b(?:not necessarily|may|might|if|whether|non-? ?convex|print|output|find|choose|select)\b").is_match(words);
        let has = |pattern: &regex_lite::Regex| pattern.is_match(words);
        let is_of_a_polygon = has(regex!(r"polygon"));
        let is_either_way = has(regex!(r"clockwise(?: order)? or\b"));
        let patterns = [
            (
                Convex,
                regex!(r"\b(?:strictly )?convex\b"),
                is_of_a_polygon && !has(regex!(r"\b(?:hull|not convex)")),
            ),
            (
                Polygon,
                regex!(
                    r"\b(?:simple )?polygons?\b(?: is simple)?
                    |\b(?:no|non|not|without)[- ]self[- ](?:intersect|cross|touch)\w*"
                ),
                is_of_a_polygon,
            ),
            (
                OneWayRound,
                regex!(r"\b(?:counter|anti)?[- ]?clockwise(?: order| direction)?"),
                !is_either_way && has(regex!(r"polygon|vertices|corners|points")),
            ),
            (
                Disjoint,
                regex!(
                    r"\b(?:(?:do|does|will) not|don't|never|cannot) (?:overlap|intersect)\w*
                    (?: (?:with )?(?:each other|one another))?|\bnon-?(?:overlapping|intersecting)
                    |\b(?:pairwise )?disjoint\b|\bno two (?:\w+ ){1,6}(?:overlap|intersect)\w*"
                ),
                is_promised && !is_of_a_polygon,
            ),
            (
                Balanced,
                regex!(
                    r"\b(?:balanced|regular|correct|valid|well-formed) (?:bracket|parenthes\w+)
                    (?: sequence| string)?|\b(?:brackets|parentheses) are (?:balanced|matched)"
                ),
                is_promised,
            ),
            (
                Connected,
                regex!(
                    r"\b(?:are|is|forms?) (?:a |one |all |single )*(?:4-)?connected\b|\breachable from (?:each|any|every) other"
                ),
                is_promised && has(regex!(r"\b(?:cells?|squares?|tiles?)\b")),
            ),
        ];
        let before = self.found.len();
        for (arrangement, pattern, _) in patterns.into_iter().filter(|own| own.2 && !is_doubted) {
            if !self.take(pattern).is_empty() {
                self.found.push((Fact::Arranged(arrangement), Vec::new(), false));
            }
        }
        if self.found.len() > before {
            self.take(regex!(
                r"\b(?:intervals?|segments?|ranges?|rectangles?|vertices|corners|listed|forms?
                |order|cells?|squares?|empty|free|open|region|component)\b"
            ));
        }
    }

    pub(super) fn degrees(&mut self) {
        let degree = regex!(
            r"\bdegrees?(?: of)?(?: (?:each|every|any|all|the) \w+)?(?: is| are)? (?:at most
            |(?:does|do) not exceed|no more than) (<E>)
            |\b(?:each|every) \w+ (?:has|is (?:connected|adjacent|incident) to) at most
            \x20(<E>) (?:other \w+|neighbou?rs|(?:incident )?edges|roads)"
        );
        let depth = regex!(
            r"\b(?:depth|height) of the tree (?:is at most|does not exceed|is no more than) (<E>)"
        );
        for (pattern, fact) in
            [(degree, GraphFact::Degree as fn(_) -> _), (depth, GraphFact::Depth)]
        {
            for taken in self.find(pattern) {
                let most = taken.groups[1..]
                    .iter()
                    .find_map(|word| self.clause.quantity(word)?.constant());
                if let Some(most) = most {
                    self.blank(taken.start, taken.end);
                    self.claim(Fact::Graph(fact(most)), &taken);
                }
            }
        }
    }
}
