//! Lines that are described in words: "Each of the next n lines contains two integers x and y."

use super::{Count, Line, Part, Slot};
use crate::formula::{Expr, Name};
use crate::sections::Heading;
use crate::sentence::{Clause, Piece};

const MOST_PARTS: usize = 30;

#[derive(Default)]
struct Reader {
    parts: Vec<Part>,
    has_cases: bool,
}

/// The parts, and for each clause the line that it is about.
pub fn read(clauses: &[Clause]) -> (Vec<Part>, Vec<Option<usize>>) {
    let input = || clauses.iter().filter(|clause| clause.section == Heading::Input);
    let is_english = input().any(|clause| !cuts(&clause.words).is_empty());
    let is_counted = input().any(|clause| counts_cases(&clause.words));
    let mut reader = Reader::default();
    let lines = clauses.iter().map(|clause| {
        if clause.section != Heading::Input || reader.parts.len() > MOST_PARTS {
            return None;
        }
        let several = regex!(
            r"\b(?:several|multiple|many|number of|or more|most E\d+|sequence of
            |series of) (?:test ?cases|cases|tests|(?:data ?)?sets)
            |end[- ]of[- ](?:the )?(?:file|input)|\beof\b"
        );
        if !is_counted && !reader.has_cases && several.is_match(&clause.words) {
            reader.parts.insert(0, Part::Repeat { count: Count::Open, first: 1, is_sure: false });
            reader.has_cases = true;
        }
        reader.clause(clause, is_english);
        reader.last().map(|line| line.id)
    });
    let lines = lines.collect();
    (reader.parts, lines)
}

fn counts_cases(words: &str) -> bool {
    regex!(
        r"\b(?:number|amount|count) (?:N\d+ )?of (?:the |input |independent )?(?:test[ -]?cases
        |tests|cases|scenarios|data ?sets|sets of|instances)|количество наборов|数据组数"
    )
    .is_match(words)
        && !regex!(r"does not exceed|consists of a number of|at most")
            .is_match(words.split("number").next().unwrap_or(words))
        && regex!(r"[NR]\d|\bline\b|integer").is_match(words)
}

/// Where the description of each line starts.
fn cuts(words: &str) -> Vec<usize> {
    let cue = regex!(
        r"(?:\b(?:each|ith|every|one) (?:one |line )?of )?(?:the |these |those )?
        (?:(?:next|following|last|remaining|subsequent|final|first|other) )?(?:<E> <A>)?
        (?:lines|rows)\b|\b(?:first|second|third|fourth|fifth|sixth|next|last|following|final
        |only|single|one|a|another|each|every|ith|this|that|such|subsequent
        |input) (?:input |and only |and last |such |single |following |subsequent )?line\b
        |\bline E\d+|^(?:the )?input (?:file |data )?(?:contains|consists|starts|begins|is|has
        |will)|\b(?:each|every|a|the) (?:test ?case|case|test
        |data ?set) (?:description )?(?:contains|consists|starts|begins
        |is (?:described|given|represented))|^(?:then|next|finally|after (?:that|this|which)
        |(?:this|it|that) is followed|you (?:are|will be) given)\b
        |\bthe (?:second|third|fourth|fifth) (?:one )?(?:is|contains|has)\b"
    );
    let is_descriptive = |at: usize, found: &str| {
        found.ends_with("rows") && !regex!(r"\b(?:next|following|follow|then)\b").is_match(words)
            || regex!(r"(?:number|amount|count) of $|(?:on|in) the same $").is_match(&words[..at])
    };
    cue.find_iter(words)
        .filter(|it| !is_descriptive(it.start(), it.as_str()))
        .map(|it| it.start())
        .collect()
}

impl Reader {
    fn last(&mut self) -> Option<&mut Line> {
        self.parts.iter_mut().rev().find_map(|part| match part {
            Part::Line(line) => Some(line),
            _ => None,
        })
    }

    fn open_cases(&mut self) {
        if !std::mem::replace(&mut self.has_cases, true) {
            self.parts.push(Part::Repeat { count: Count::Unknown, first: 1, is_sure: false });
        }
    }

    fn clause(&mut self, clause: &Clause, is_english: bool) {
        let words = &*clause.words;
        let mut cuts = cuts(words);
        if !is_english && regex!(r"N\d").is_match(words) {
            cuts.push(0);
        }
        if cuts.is_empty() {
            let more = mentions(clause, words);
            if let Some(line) = self.last() {
                let is_sure = line.slots.is_empty() || clause.is_item;
                line.width = line.width.or(more.width.filter(|_| is_sure));
                add(line, more.slots.into_iter().map(|(slot, own)| (slot, own && is_sure)));
            }
        } else {
            cuts[0] = 0;
            cuts.push(words.len());
        }
        for pair in cuts.windows(2) {
            let words = &words[pair[0]..pair[1]];
            if regex!(
                r"line of (?:each|every|a|the|ith|the ith) (?:test ?case|case|test|data ?set
                |scenario)\b"
            )
            .is_match(words)
                && !self.parts.is_empty()
                && words.contains("case")
            {
                self.open_cases();
            }
            self.line(clause, words);
        }
        if counts_cases(words) && self.last().is_some() {
            self.open_cases();
        }
    }

    /// `words` describe one line, or say more of the last.
    fn line(&mut self, clause: &Clause, words: &str) {
        let counted = regex!(
            r"(<E>) <A>(?:lines|rows)\b|^(?:then|next|after that|finally)\b.*?(E\d+) (?:queries
            |edges|pairs)"
        )
        .captures(words);
        let count = counted.and_then(|it| clause.quantity(it.get(1).or(it.get(2))?.as_str()));
        let rows = match count {
            Some(count) if count.constant() != Some(1) => Count::Of(count),
            None if regex!(r"\b(?:lines|rows)\b|\bith line").is_match(words) => Count::Unknown,
            _ => Count::Once,
        };
        let new = Line { id: self.parts.len() + 1, rows, ..mentions(clause, words) };
        let is_ordinal = regex!(
            r"\b(?:first|second|third|fourth|fifth|next|last|final|following
            |another) (?:input |and only )?line\b"
        )
        .is_match(words);
        let refers_back = regex!(
            r"\b(?:each|every|ith|this|that|such|these|those)\b (?:\w+ ){0,3}(?:lines?|rows)\b"
        )
        .is_match(words);
        let is_first_of_group =
            regex!(r"first (?:line|of)\b.*\b(?:each|every|ith|them|which|these)\b").is_match(words);
        if let Some(Part::Line(last)) = self.parts.last_mut() {
            let is_bare = last.slots.iter().all(|(_, is_sure)| !is_sure) && last.width.is_none();
            let is_repeated = last.rows != Count::Once;
            let is_same = match &new.rows {
                Count::Once if regex!(r"^\W*(?:each|one|a) .*line\W*$").is_match(words) => true,
                Count::Once => !is_ordinal && (refers_back || (is_bare && is_repeated)),
                Count::Unknown => is_repeated && (is_bare || !words.contains("next")),
                rows => *rows == last.rows && is_bare,
            };
            let is_overview = is_bare
                && last.slots.is_empty()
                && !is_repeated
                && clause.words.contains(words)
                && !is_ordinal;
            if is_same || is_overview && words.len() < clause.words.len() {
                last.width = new.width.or(last.width);
                if !is_repeated {
                    last.rows = new.rows;
                }
                let old = std::mem::replace(&mut last.slots, new.slots);
                let (sure, others): (Vec<_>, Vec<_>) =
                    old.into_iter().partition(|(_, is_sure)| *is_sure);
                let new = std::mem::replace(&mut last.slots, sure);
                return add(last, new.into_iter().chain(others));
            }
            if is_bare
                && is_repeated
                && is_first_of_group
                && !matches!(&last.rows, Count::Of(it) if it.constant().is_some())
            {
                self.parts.pop();
                self.parts.push(Part::Repeat { count: Count::Unknown, first: 1, is_sure: false });
            }
        }
        self.parts.push(Part::Line(new));
    }
}

/// A name is mentioned once, and the first with an index names a list that has none.
fn add(line: &mut Line, slots: impl IntoIterator<Item = (Slot, bool)>) {
    for (slot, is_sure) in slots {
        let is_same = |own: &Name| {
            slot.names().iter().any(|name| {
                let is_literal = |name: &Name| {
                    !name.indexes.is_empty()
                        && name
                            .indexes
                            .iter()
                            .all(|it| it.name().is_none_or(|it| !"ijk".contains(&it.base)))
                };
                name == own || (name.base == own.base && !(is_literal(name) && is_literal(own)))
            })
        };
        let known = line.slots.iter().position(|(own, _)| own.names().iter().any(is_same));
        let unnamed = line.slots.iter().position(|(own, _)| own.names().is_empty());
        match (known, unnamed.map(|at| &mut line.slots[at].0), &slot) {
            (Some(at), ..) => {
                line.slots[at].1 |= is_sure;
                if let (Slot::One(own), Slot::List { .. }) = (&line.slots[at].0, &slot)
                    && own.indexes.is_empty()
                {
                    line.slots[at].0 = slot;
                }
            }
            (_, Some(Slot::List { names, .. }), Slot::One(name))
                if is_sure || !name.indexes.is_empty() =>
            {
                names.push(name.clone())
            }
            (_, Some(list), Slot::List { names, .. }) if !names.is_empty() => *list = slot,
            _ => line.slots.push((slot, is_sure)),
        }
    }
}

/// The values that `words` mention.
fn mentions(clause: &Clause, words: &str) -> Line {
    let mut line = Line::default();
    let mention = regex!(
        r"(?:(<E>) <A>(<T>)|\b(<T>|contains?|containing|with|of))?
        (?: (?:numbers?|integers?|values))?(?: [,:(—–-])* ?
        (N\d+(?:(?: \( R\d+[^()]*\))?(?: ,| and| , and)? N\d+)*)|(<E>) <A>(<T>)|(R\d+)"
    );

    for found in mention.captures_iter(words) {
        let text = |at: usize| found.get(at).map_or("", |it| it.as_str());
        let count = clause.quantity(text(1)).or_else(|| clause.quantity(text(5)));
        let (noun, mut slots) = (format!("{}{}", text(2), text(6)), clause.slots(text(4)));
        // `i` and `j` count rows, unless they are called numbers.
        if count.is_none() && text(3).len() < 5 {
            slots.retain(|slot| {
                ["i", "j"].iter().all(|index| *slot != Slot::One(Name::plain(index)))
            });
        }
        let is_word = regex!("^(?:char|symbol|letter|digit)").is_match(&noun);
        let width = count.as_ref().and_then(Expr::constant).and_then(|it| usize::try_from(it).ok());
        let is_sure = count.is_some() || !["", "of"].contains(&text(3));
        match (&mut slots[..], width) {
            ([Slot::List { is_word: own, .. }], _) => *own = is_word,
            (_, Some(width)) if width <= 1 || (width <= 8 && !is_word) => {
                line.width = Some(line.width.unwrap_or(0) + width);
            }
            (all, _) if count.is_some() => {
                let most = if noun.starts_with("pair") { 2 } else { 1 };
                let names = all.iter().flat_map(Slot::names).take(most).cloned().collect();
                slots = vec![Slot::List { names, count, first: 1, is_word }];
            }
            _ => {}
        }
        add(
            &mut line,
            slots.into_iter().map(|slot| {
                let is_list = matches!(slot, Slot::List { .. });
                (slot, is_sure || is_list)
            }),
        );
        for word in found[0].split(' ') {
            if let Some(Piece::Chain(Some(chain))) = clause.piece(word) {
                let ends = if chain.groups.len() > 2 { 1 } else { 0 };
                let middle = chain.groups[ends..chain.groups.len() - ends].iter().flatten();
                let bounded = middle.flat_map(Expr::leaves).filter(|it| !"ij".contains(&it.base));
                add(&mut line, bounded.map(|name| (Slot::One(name.clone()), true)));
            }
        }
    }

    line
}
