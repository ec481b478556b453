//! Claims about text: its length, its alphabet, and the words that it may be.

use std::collections::BTreeSet;

use super::chains::word;
use super::{Fact, Reading};
use crate::formula::{Expr, Relation};
use crate::sentence::Piece;

impl Reading<'_> {
    /// What a placeholder is, taken as text in the input.
    fn literal(&self, placeholder: &str) -> Option<String> {
        match self.clause.piece(placeholder)? {
            Piece::Literal(text) => Some(text.clone()),
            _ => word(&self.clause.quantity(placeholder)?),
        }
    }

    pub(super) fn occurrences(&mut self) {
        let pattern = regex!(
            r"\b(?:(?:contains?|has|have) )?(exactly|at least
            |at most) (<E>) (?:occurrences? of |characters? |letters? |symbols? |cells? |of |each of )*
            (<C>(?:(?: ,| and| , and)+(?: exactly)?(?: one)? <C>)*)(?: ' s)?
            |(<C>(?:(?: ,| and| , and)+ <C>)*) (?:each )?(?:appears?|occurs?) (exactly
            |at least|at most) once"
        );
        for taken in self.take(pattern) {
            let [_, how, count, marks, other_marks, other_how] = &taken.groups[..] else {
                continue;
            };
            let relation = match &*(how.clone() + other_how) {
                "exactly" => Relation::Equal,
                "at least" => Relation::AtLeast,
                _ => Relation::AtMost,
            };
            let count = self.clause.quantity(count).unwrap_or(Expr::integer(1));
            for mark in Vec::from_iter(
                (marks.clone() + other_marks)
                    .split(' ')
                    .filter(|it| it.starts_with('C'))
                    .filter_map(|it| self.literal(it)),
            ) {
                self.claim(Fact::Occurs(mark, relation, count.clone()), &taken);
            }
        }
    }

    pub(super) fn lengths(&mut self) {
        let exact = regex!(
            r"\b(?:of|with|has|have|having) (?:the |a )?(?:same |equal )?lengths? (?:of )?(<E>)
            |\blengths? (?:of <N> )?(?:is|are|equals?) (?:equal to )?(<E>)
            |(E\d+) - (?:character|letter|digit) |\b(?:of|with|contains?
            |has) (<E>) <A>(?:characters|letters|symbols|digits)\b"
        );
        for taken in self.find(exact) {
            let Some(length) = taken.groups[1..].iter().find_map(|word| self.clause.quantity(word))
            else {
                continue;
            };
            let mut names = self.clause.names(
                taken.groups[0]
                    .split(" is ")
                    .next()
                    .filter(|_| !taken.groups[2].is_empty())
                    .unwrap_or_default(),
            );
            // The alphabet is still to be read from "of n lowercase letters".
            let end =
                taken.groups[0].find(&taken.groups[4]).filter(|_| !taken.groups[4].is_empty());
            match end {
                Some(at) => self.blank(taken.start + at, taken.start + at + taken.groups[4].len()),
                None => self.blank(taken.start, taken.end),
            }
            if names.is_empty() {
                names = self.about(&taken);
            }
            if !taken.groups[3].is_empty() && taken.groups[0].contains("digit") {
                self.found.push((Fact::Alphabet((b'0'..=b'9').collect()), names.clone(), true));
            }
            let is_of_text =
                regex!(r"string|word|character|letter|digit|symbol|length of|has length")
                    .is_match(&self.clause.words);
            let is_firm = !names.is_empty() && is_of_text;
            self.found.push((Fact::Length(Relation::Equal, length), names, is_firm));
        }
        for taken in self.take(regex!(r"\bnon-?empty\b")) {
            self.claim(Fact::Length(Relation::AtLeast, Expr::integer(1)), &taken);
        }
        for taken in self.take(regex!(
            r"\b(?:have|are of|of) (?:the )?(?:same|equal) lengths?
            |^the lengths of (<N>) are (?:equal|the same)"
        )) {
            let names = Some(self.clause.names(&taken.groups[1])).filter(|it| !it.is_empty());
            match &names.unwrap_or_else(|| self.about(&taken))[..] {
                [first, others @ ..] if !others.is_empty() => {
                    let length = Expr::Call("abs", vec![Expr::Leaf(first.clone())]);
                    self.found.push((Fact::Length(Relation::Equal, length), others.to_vec(), true));
                }
                _ => self.has_failed = true,
            }
        }
    }

    pub(super) fn alphabets(&mut self) {
        let start = regex!(
            r"\b(?:consist(?:s|ing)?(?: only| solely| entirely)? +(?:of|from)
            |composed(?: only)? of|made(?: up)? of|contain(?:s|ing)? only
            |only contain(?:s|ing)?|(?:strings?|words?|sequence) +of
            |(?:characters|symbols|letters) +(?:,|each|from|C\d)
            |(?:is|are) an? (?:lower|upper)|(?:lower|upper)[- ]?case|small (?:english|latin)
            |capital|binary string|英小文字|英大文字)"
        );
        let Some(first) = self.find(start).into_iter().next() else { return };
        let list = &self.rest[first.start..];
        let end = regex!(
            r" (?:—|–|;|-|:) (?:the|a|an)\b| (?:where|denoting|describing|representing|whose
            |which is|and has)\b"
        )
        .find(list);
        let end = first.start + end.map_or(list.len(), |end| end.start());
        let list = self.rest[first.start..end].to_owned();
        let has = |pattern: &regex_lite::Regex| pattern.is_match(&list);
        let (lower, upper) = (
            has(regex!(r"\blower|\bsmall|小文字")),
            has(regex!(r"\bupper|\bcapital|\bbig\b|大文字")),
        );
        let mut class = BTreeSet::new();
        let mut ranges = Vec::new();
        for found in regex!(r"([CNE]\d+) (?:to|-|–|through|, …,?|\.\.\.|, [NE]\d+ ,) ([CNE]\d+)")
            .captures_iter(&list)
        {
            if let [Some(from), Some(to)] = [1, 2].map(|at| self.literal(&found[at]))
                && from.len() == 1
                && to.len() == 1
                && from < to
            {
                ranges.push(from.as_bytes()[0]..=to.as_bytes()[0]);
            }
        }
        // With no markup, `A` and `0` look like a name and a number.
        let bare = regex!(
            r"\b(?:of|characters|letters|symbols|digits|only|from|either
            |each) ([NE]\d+(?:(?: ,| and| or| /)* [NE]\d+)*) *(?:$|[^a-z ]|only|and|where)"
        );
        let bare = bare.captures(&list).filter(|_| !list.contains('C') && !lower && !upper);
        let is_listed = bare.is_some();
        let bare = bare.as_ref().map_or("", |found| &found[1]).split(' ');
        let letters = self
            .clause
            .names(&Vec::from_iter(bare.clone()).join(" "))
            .into_iter()
            .filter(|it| it.indexes.is_empty());
        let placeholders = list.split(' ').filter(|word| word.starts_with('C')).chain(bare);
        for literal in
            placeholders.filter_map(|word| self.literal(word)).chain(letters.map(|it| it.base))
        {
            match literal.as_bytes() {
                &[one] => _ = class.insert(one),
                &[from, b'-', to] => ranges.push(from..=to),
                all if has(regex!(r"\b(?:from|among|set)\b")) => class.extend(all),
                _ => {}
            }
        }
        if ranges.is_empty()
            && (class.len() < 2 || !is_listed && has(regex!(r"letters (?:,|and|or)|english|latin")))
        {
            let any = !lower && !upper && has(regex!(r"\bletters\b|alphabet|latin|alphanumeric"));
            ranges.extend((lower || any).then_some(b'a'..=b'z'));
            ranges.extend((upper || any).then_some(b'A'..=b'Z'));
        }
        let lists_digits = class.iter().any(u8::is_ascii_digit);
        ranges.extend(
            (has(regex!(r"\bdigits\b|alphanumeric")) && !lists_digits).then_some(b'0'..=b'9'),
        );
        ranges.extend(has(regex!(r"\bbinary\b|\bzeroe?s and ones")).then_some(b'0'..=b'1'));
        let marks = [
            ("spaces", b' '),
            ("underscores", b'_'),
            ("dots", b'.'),
            ("periods", b'.'),
            ("commas", b','),
            ("hyphens", b'-'),
            ("question marks", b'?'),
            ("asterisks", b'*'),
            ("parentheses", b'('),
            ("parentheses", b')'),
        ];
        let is_named =
            |name: &str| list.contains(name) && !has(regex!(r"(?:by|without|no) spaces"));
        class.extend(marks.into_iter().filter(|(name, _)| is_named(name)).map(|(_, mark)| mark));
        class.extend(ranges.into_iter().flatten());
        if class.len() < 2 || !class.iter().all(|byte| (b' '..=b'~').contains(byte)) {
            return;
        }
        let mut names = self.about(&first);
        if names.is_empty() && (lower || upper) {
            names = self.clause.names(&list);
        }
        if has(regex!(r"^is an? .*\b(?:letter|character)\b")) && !list.contains("string") {
            self.found.push((Fact::Length(Relation::Equal, Expr::integer(1)), names.clone(), true));
        }
        self.blank(first.start, end);
        self.found.push((Fact::Alphabet(class), names, true));
    }

    /// "s is `L` or `R`".
    pub(super) fn choices(&mut self) {
        for taken in self.take(regex!(r"^(<N>) (?:is|are) (<C>) *$")) {
            let word = Vec::from_iter(self.literal(&taken.groups[2]));
            self.found.push((Fact::OneOf(word), self.clause.names(&taken.groups[1]), true));
        }
        let choice = regex!(
            r"\b(?:is|are|be|equals?|either|one of(?: the)?(?: following)?(?: \w+)?)(?: equal to
            | either| one of| :)* ([CEN]\d+(?:(?: \([^()]*\))?(?: ,| or| , or| and
            | , and)+(?: N\d+ is)? [CEN]\d+)+)"
        );
        for taken in self.find(choice) {
            let list = regex!(r"\([^()]*\)|N\d+ is").replace_all(&taken.groups[1], "");
            let values = list.split(' ').filter(|word| self.clause.piece(word).is_some());
            let is_a_choice = regex!(r"\bor\b|one of").is_match(&taken.groups[0]);
            if let Some(words) =
                values.map(|it| self.literal(it)).collect::<Option<_>>().filter(|_| is_a_choice)
            {
                self.blank(taken.start, taken.end);
                self.claim(Fact::OneOf(words), &taken);
            }
        }
    }
}
