//! Claims that are written in English: bounds, orders, and the rules of a graph.

use super::{Fact, GraphFact, Reading, Taken};
use crate::formula::{Expr, Relation};
use crate::sentence::Piece;

impl Reading<'_> {
    pub(super) fn phrases(&mut self) {
        self.arrangements();
        self.degrees();
        self.graphs();
        self.permutations();
        self.occurrences();
        self.bounds();
        self.lengths();
        self.alphabets();
        self.choices();
        self.orders();
        self.numbers();
    }

    fn graphs(&mut self) {
        use GraphFact::{Acyclic, Connected, Directed, Loops, NoLoops, NoRepeats, Repeats, Tree};
        if regex!(r"\b(?:graphs?|edges?|roads?|vertices|nodes|cities|bridges|tunnels|friends)\b")
            .is_match(&self.rest)
        {
            self.found.push((Fact::Graph(GraphFact::Mentioned), Vec::new(), false));
        }
        let mentions = self.found.len();
        let is_denied = |before: &str| {
            regex!(r"\b(?:no|not|without|neither|nor|never|\w+n't)\b").is_match(before)
        };
        let loops = regex!(r"\b(?:self[- ]?)?loops?\b|\b(?:to|with|and) itself");
        let repeats = regex!(
            r"\b(?:multiple|multi|parallel|duplicate|repeated|double)[- ]?(?:edges?|roads|arcs)
            |more than one (?:edge|road|\w+ between)"
        );
        for (pattern, denied, allowed) in [(loops, NoLoops, Loops), (repeats, NoRepeats, Repeats)] {
            for taken in self.take(pattern) {
                let fact =
                    if is_denied(&self.clause.words[..taken.start]) { denied } else { allowed };
                self.claim(Fact::Graph(fact), &taken);
            }
        }
        let rules: [(_, &[_]); 6] = [
            (
                regex!(
                    r"\b(?:forms? |describes? |is )?(?:a |the )?
                    (?:valid |rooted |undirected |weighted )*tree\b
                    |(?:exactly one|a unique) (?:simple )?(?:path|route|way) between.*"
                ),
                &[Tree],
            ),
            (
                regex!(
                    r"\bsimple (?:,|and|connected|undirected|directed|weighted|graph)
                    |graph.* is simple\b"
                ),
                &[NoLoops, NoRepeats],
            ),
            (
                regex!(
                    r"at most one (?:direct )?(?:edge|road|\w+) (?:between
                    |connect\w*)(?: (?:any|each|every|a|two|pair|of|cities|vertices|nodes))*
                    |\b(?:each|every|any|no) (?:unordered )?pair\b.*\b(?:at most
                    |more than) (?:once|one \w+)|no two (?:edges|roads) connect the same.*"
                ),
                &[NoRepeats],
            ),
            (
                regex!(
                    r"\b(?:is|are|be|and|a|simple|undirected
                    |,) +connected(?: +(?:,|and|undirected|weighted|simple|graph)|$)
                    |^ *connected|\b(?:reach|reached|get|travel|go|move|walk|reachable
                    |path)\b.*\b(?:any|every|each|all) (?:other |two |pair of )?\w+.*"
                ),
                &[Connected],
            ),
            (
                regex!(
                    r"\bacyclic\b|\bdag\b|(?:\bno|not (?:contain
                    |have)(?: any)?) (?:directed )?cycles?"
                ),
                &[Acyclic],
            ),
            (regex!(r"\b(?:directed|one-way|unidirectional)\b"), &[Directed]),
        ];
        let is_doubted = regex!(
            r"not necessarily|may not be|might not|not guaranteed
            |\bnot (?:be )?(?:connected|simple)"
        )
        .is_match(&self.rest);
        for (pattern, facts) in rules.into_iter().filter(|_| !is_doubted) {
            for taken in self.take(pattern) {
                facts.iter().for_each(|&fact| self.claim(Fact::Graph(fact), &taken));
            }
        }
        if self.found.len() > mentions {
            self.take(regex!(
                r"\b(?:no|not|does|doesn't|without|neither|nor|or|contains?|has|have|may|be
                |edges|roads|vertices|one|possible|to)\b"
            ));
        }
    }

    fn permutations(&mut self) {
        let of = regex!(
            r"\b(?:forms? )?(?:a )?permutations?(?: of (?:the )?(?:integers|numbers|length
            |size)? ?(?:(?:from|between) )?(?:<E> (?:to|and|through) )?(?:<E>)?)?"
        );
        let each = regex!(
            r"\b(?:each|every) (?:of the )?(?:number|integer|value)s? (?:from|between) <E> (?:to
            |and|through) <E> (?:appears|occurs) exactly once"
        );
        for taken in self.take(of).into_iter().chain(self.take(each)) {
            self.claim(Fact::Permutation, &taken);
        }
    }

    /// Each phrase such as "between 1 and 9" or "at most 9".
    fn bounds(&mut self) {
        let range = regex!(
            r"\b(?:between|from|range(?: from| of)?|numbered|labell?ed|indexed|of
            |contains?) (<E>) (?:\( inclusive \) )?(?:and|to|through) (<E>)
            |\b(?:in|from)(?: the range| the interval)? (E\d+)"
        );
        for taken in self.find(range) {
            let ends = match self.clause.quantity(&taken.groups[3]) {
                Some(Expr::Call("range", ends)) => ends,
                _ => Vec::from_iter(
                    taken.groups[1..3].iter().filter_map(|word| self.clause.quantity(word)),
                ),
            };
            // "An edge between u and v" is no range.
            let is_a_list = regex!(r"^(?:of|contain).* and ").is_match(&taken.groups[0]);
            let or_none =
                regex!(r"^ (?:\( inclusive \) |, inclusive ,? ?)?(?:, )?or (?:is )?(E\d+)")
                    .captures(&self.rest[taken.end..]);
            let or_none = or_none
                .filter(|it| self.clause.quantity(&it[1]).and_then(|it| it.constant()) == Some(-1))
                .map(|it| it[0].len());
            if let (Some(more), [low, high]) = (or_none, &ends[..])
                && matches!(low.constant(), Some(0 | 1))
            {
                let gap =
                    (low.constant() == Some(1)).then_some((Relation::Unequal, Expr::integer(0)));
                let limits =
                    [(Relation::AtLeast, Expr::integer(-1)), (Relation::AtMost, high.clone())];
                self.bound(
                    &Taken { end: taken.end + more, ..taken },
                    &Vec::from_iter(limits.into_iter().chain(gap)),
                );
            } else if let [low, high] = &ends[..]
                && low.leaves().is_empty()
                && !is_a_list
            {
                self.bound(
                    &taken,
                    &[(Relation::AtLeast, low.clone()), (Relation::AtMost, high.clone())],
                );
            }
        }
        let limit = regex!(
            r"\b(?:(at most|up to|(?:a )?maximum of|(?:less|smaller) than or equal to
            |(?:(?:does|do|will|shall) )?(?:not|never|no|doesn't|don't|won't|cannot)(?: be
            | have| contain)? (?:exceed|exceeds|exceeding
            |(?:more|greater|larger|longer|bigger|higher) than)|bounded by)
            |(at least|(?:greater|larger) than or equal to
            |(?:not|no) (?:less|smaller|fewer|shorter) than)
            |(?:strictly )?((?:less|smaller|fewer|shorter) than|below)
            |(?:strictly )?((?:greater|larger|more|longer) than)|(exactly)) (<E>)"
        );
        let relations = [
            Relation::AtMost,
            Relation::AtLeast,
            Relation::Less,
            Relation::Greater,
            Relation::Equal,
        ];
        for taken in self.find(limit) {
            let relation =
                relations.into_iter().zip(&taken.groups[1..]).find(|(_, words)| !words.is_empty());
            if let (Some((relation, _)), Some(value)) =
                (relation, self.clause.quantity(&taken.groups[6]))
            {
                self.bound(&taken, &[(relation, value)]);
            }
        }
    }

    /// The words around a bound say what it is a bound of.
    fn bound(&mut self, taken: &Taken, limits: &[(Relation, Expr)]) {
        let words = &self.clause.words;
        let (before, after) = (&words[..taken.start], &words[taken.end..]);
        let near = before.rsplit([';', '—', '–']).next().unwrap_or(before);
        let places = regex!(
            r"^ (?:decimal )?(?:digits? (?:after|past|following
            |behind) the(?: decimal)?(?: point| separator)?|decimals?(?: places?| digits?)?
            |places)"
        );
        let unit = regex!(
            r"^ (?:and (?:at most|no more than) <E> )?(?:[,(] inclusive \)? ?,? )?<A>
            (?:characters?|letters?|symbols?|digits|chars)\b(?: long| in length)?"
        );
        let cases = regex!(r"^ (?:test ?cases|cases|tests|(?:data ?)?sets|lines)\b");
        let is_bare = regex!(
            r"^(?: *$| [^a-zC]| (?:inclusive|in|and|by|each|for|over|across|that|which
            |consist\w*|contain\w*|denot\w+|represent\w+|giving|describing|indicating|where
            |with|separated|the)\b)"
        )
        .is_match(after);
        let is_length =
            regex!(r"\blengths?\b(?: N\d+ ,| [\w']+){0,9} (?:, )?(?:in the )?$").is_match(near);
        let is_magnitude = regex!(r"absolute value|magnitude|modul").is_match(words);
        let (make, tail): (fn(Relation, Expr) -> Fact, _) = if let Some(tail) = places.find(after) {
            let Some(most) =
                limits[limits.len() - 1].1.constant().and_then(|it| it.try_into().ok())
            else {
                return;
            };
            self.blank(taken.start, taken.end + tail.end());
            return self
                .claim(Fact::Places { most, is_exact: limits[0].0 == Relation::Equal }, taken);
        } else if regex!(r"\b(?:sums?|total|summary)\b").is_match(near)
            && (is_bare || unit.is_match(after))
        {
            return self.total(taken, limits);
        } else if let Some((noun, names)) = self
            .counted
            .iter()
            .find(|(noun, _)| after.split(' ').nth(1) == Some(noun) && !unit.is_match(after))
            && !noun.starts_with("test")
        {
            self.blank(taken.start, taken.end + 1 + noun.len());
            let facts =
                limits.iter().map(|(relation, value)| Fact::Value(*relation, value.clone()));
            return self.found.extend(
                facts
                    .filter(|it| !matches!(it, Fact::Value(Relation::Equal, _)))
                    .map(|fact| (fact, names.clone(), false)),
            );
        } else if let Some(tail) = cases.find(after) {
            (Fact::Cases, tail.end())
        } else if regex!(
            r"number of (?:test ?cases|cases|tests|(?:data ?)?sets) (?:is |will be )?$"
        )
        .is_match(near)
        {
            self.take(regex!(r"number of (?:data ?)?\w+"));
            (Fact::Cases, 0)
        } else if unit.is_match(after) || (is_bare && is_length) {
            self.take(regex!(r"\b(?:lengths?|long)\b"));
            (Fact::Length, 0)
        } else if !is_bare
            || regex!(
                r"\b(?:answer|result|product|difference|distance
                |number of \w+ (?:is|will|does))\b"
            )
            .is_match(near)
        {
            return;
        } else if is_magnitude {
            self.take(regex!(r"(?:by )?(?:absolute values?|magnitude)"));
            (Fact::Magnitude, 0)
        } else {
            (Fact::Value, 0)
        };
        self.blank(taken.start, taken.end + tail);
        for (relation, value) in limits {
            self.claim(make(*relation, value.clone()), taken);
        }
    }

    /// "The sum of n over all test cases", whose term may be a formula.
    fn total(&mut self, taken: &Taken, limits: &[(Relation, Expr)]) {
        self.blank(taken.start, taken.end);
        let sum = regex!(
            r"\b(?:total sum|sums?|total|summary)(?: (?:of|the|all|values?|lengths?|numbers?
            |strings?))*((?: (?:and|,|[NE]\d+))*)"
        );
        let is_of_file =
            regex!(r"\b(?:tests?|cases|sets|input|testcases)\b").is_match(&self.clause.words);
        let mut terms = Vec::new();
        if let Some(found) = self.find(sum).into_iter().rfind(|it| it.start < taken.start) {
            self.blank(found.start, found.end);
            let words = found.groups[1].split(' ');
            terms.extend(words.flat_map(|word| match self.clause.piece(word) {
                Some(Piece::Value(value)) => vec![value.clone()],
                _ => self.clause.names(word).into_iter().map(Expr::Leaf).collect(),
            }));
        }
        for (relation, value) in limits {
            let sum = |term: &Expr| match term {
                Expr::Call("sum", parts) => Expr::Call("total", parts.clone()),
                _ => Expr::Call(if is_of_file { "total" } else { "sum" }, vec![term.clone()]),
            };
            let sums = terms.iter().map(|term| Fact::Compare(sum(term), *relation, value.clone()));
            self.found.extend(sums.map(|fact| (fact, Vec::new(), true)));
            if terms.is_empty() {
                self.claim(Fact::Total(*relation, value.clone()), taken);
            }
        }
    }

    fn orders(&mut self) {
        let order = regex!(
            r"\b(?:(?:sorted|given|listed|ordered) )?(?:in )?(strictly )?
            (?:(non-?decreasing|non-?descending)|(non-?increasing)|(increasing|ascending)
            |(decreasing|descending))(?: order)?|\bsorted\b"
        );
        for taken in self.take(order) {
            let has = |group: usize| !taken.groups[group].is_empty();
            let rising =
                if has(1) && !has(2) && !has(3) { Relation::Less } else { Relation::AtMost };
            let relation = if has(3) || has(5) { rising.mirrored() } else { rising };
            self.claim(Fact::Order(relation), &taken);
        }
        let distinct = regex!(
            r"\b(?:pairwise |mutually |all )?(?:distinct|different
            |unique)\b(?: from each other)?|\bno two\b.*\b(?:same|equal|identical
            |coincide)\b.*|\b(?:no|not|never)\b.* (?:twice|more than once)|\bat most once
            |\bno (?:duplicates|repeated \w+)"
        );
        for taken in self.take(distinct) {
            let words = &self.clause.words;
            if regex!(r"(?:number of|necessarily|not|how many) $").is_match(&words[..taken.start]) {
                continue;
            }
            let is_tuple =
                self.clause.pieces.iter().any(
                    |it| matches!(it, Piece::Names { is_tuple: true, slots } if slots.len() > 1),
                );
            let is_of_points = regex!(
                r"\b(?:pairs|points|positions|locations|cells|coordinates|edges|triples
                |segments)\b"
            )
            .is_match(words);
            let is_together = is_tuple || (is_of_points && self.about(&taken).is_empty());
            self.claim(if is_together { Fact::DistinctTogether } else { Fact::Distinct }, &taken);
        }
    }

    fn numbers(&mut self) {
        let kinds = regex!(
            r"\b(?:(?:is|are|be) (?:an? |always |all )?(positive|non-?negative|even|odd|prime
            |non-?zero)s?\b(?: numbers?| integers?)?
            |(positive|natural|non-?negative|even|odd|prime|non-?zero)\b)"
        );
        for taken in self.find(kinds) {
            let after = &self.clause.words[taken.end..];
            let is_a_predicate = taken.groups[2].is_empty()
                && regex!(r"^(?: *$| [^a-z]| (?:and|between|satisfying|such|not|less|at|with)\b)")
                    .is_match(after);
            let before = &self.clause.words[..taken.start];
            let is_an_adjective = regex!(r"^ (?:, )?<A>(?:integers?|numbers?|reals?)\b")
                .is_match(after)
                && !regex!(r"(?:least one|number of|or) $").is_match(before);
            let fact = match &*(taken.groups[1].clone() + &taken.groups[2]).replace('-', "") {
                _ if !is_a_predicate && !is_an_adjective => continue,
                "positive" | "natural" => Fact::Value(Relation::Greater, Expr::integer(0)),
                "nonnegative" => Fact::Value(Relation::AtLeast, Expr::integer(0)),
                "nonzero" => Fact::Value(Relation::Unequal, Expr::integer(0)),
                "prime" => Fact::Prime,
                parity => Fact::Remainder { of: 2, is: i128::from(parity == "odd") },
            };
            self.blank(taken.start, taken.end);
            self.claim(fact, &taken);
        }
        for taken in
            self.take(regex!(r"\b(odd|even)[- ]length\b|\blength (?:of N\d+ )?is (odd|even)"))
        {
            let (is, names) = (
                i128::from(taken.groups[0].contains("odd")),
                self.clause.names(&self.clause.words),
            );
            self.found.push((
                Fact::Remainder { of: 2, is },
                names.into_iter().take(1).collect(),
                true,
            ));
        }
        for taken in
            self.take(regex!(r"\b(?:is|are) (?:a multiple of|multiples of|divisible by) (<E>)"))
        {
            match self
                .clause
                .quantity(&taken.groups[1])
                .and_then(|it| it.constant())
                .filter(|&of| of > 0)
            {
                Some(of) => self.claim(Fact::Remainder { of, is: 0 }, &taken),
                None => self.has_failed = true,
            }
        }
    }
}
