//! What a statement promises of its input.

mod arrangements;
mod chains;
mod phrases;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use crate::formula::{Expr, Name, Relation};
use crate::sections::Heading;
use crate::sentence::{Clause, Piece};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphFact {
    Tree,
    Connected,
    Acyclic,
    NoLoops,
    NoRepeats,
    Loops,
    Repeats,
    Directed,
    /// At most this.
    Degree(i128),
    Depth(i128),
    /// The statement speaks of one.
    Mentioned,
}

/// A promise about rows or text as a whole. The tests show which fields it is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrangement {
    Disjoint,
    Polygon,
    Convex,
    /// Clockwise or anticlockwise, but not either.
    OneWayRound,
    Balanced,
    /// Of a grid's open cells.
    Connected,
}

/// `Compare`, `Holds`, `Graph` and `Cases` say what they are about. The rest are about a claim's names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    Compare(Expr, Relation, Expr),
    /// Comparisons, joined by `and` and `or`.
    Holds(Expr),
    Value(Relation, Expr),
    Magnitude(Relation, Expr),
    Length(Relation, Expr),
    /// Of the values, or of the lengths of text, over all rows or cases.
    Total(Relation, Expr),
    /// Between each row and the next.
    Order(Relation),
    Distinct,
    /// The names make a tuple.
    DistinctTogether,
    Permutation,
    OneOf(Vec<String>),
    Alphabet(BTreeSet<u8>),
    Occurs(String, Relation, Expr),
    Remainder {
        of: i128,
        is: i128,
    },
    Prime,
    /// At most so many after the point, or exactly.
    Places {
        most: usize,
        is_exact: bool,
    },
    /// Some row is of a kind that was not understood, but for this word.
    Exists(Option<String>),
    Graph(GraphFact),
    Arranged(Arrangement),
    Cases(Relation, Expr),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    pub fact: Fact,
    /// If there are none, it is about whatever it suits on its line.
    pub names: Vec<Name>,
    pub line: Option<usize>,
    pub sentence: usize,
    /// If not, it stands in the story, under a condition or with no name, and may mean something else.
    pub is_firm: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sentence {
    pub text: String,
    /// Whether it stands where promises are made, and not in the story.
    pub is_binding: bool,
    /// Whether it looks like a promise of which some part was not understood.
    pub is_unread: bool,
    pub hints: Hints,
    /// The bases of the names in it.
    pub mentions: BTreeSet<String>,
    pub line: Option<usize>,
}

/// What the words that were not understood may be about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hints {
    pub distinct: bool,
    pub order: bool,
    pub once: bool,
}

/// A clause that is being read. What is understood is blanked out of `rest`.
struct Reading<'c> {
    clause: &'c Clause,
    rest: String,
    /// What the input counts, such as "files", with the names of the counts.
    counted: &'c [(String, Vec<Name>)],
    found: Vec<(Fact, Vec<Name>, bool)>,
    has_failed: bool,
}

pub fn read(clauses: &[Clause], lines: &[Option<usize>]) -> (Vec<Claim>, Vec<Sentence>) {
    let (mut claims, mut sentences) = (Vec::new(), Vec::new());
    let input = clauses.iter().filter(|clause| clause.section == Heading::Input);
    let counted = Vec::from_iter(input.flat_map(counts));
    for (clause, &line) in clauses
        .iter()
        .zip(lines)
        .filter(|(it, _)| !matches!(it.section, Heading::Output | Heading::Other))
    {
        let mut reading = Reading {
            clause,
            rest: clause.words.clone(),
            counted: &counted,
            found: Vec::new(),
            has_failed: false,
        };
        let is_conditional = reading.chains();
        reading.phrases();
        let is_assured = regex!(r"guarantee|(?:may|can) (?:safely )?assume|гарантир|保証|保证")
            .is_match(&clause.words);
        let is_binding = clause.section != Heading::Legend || is_assured;
        let is_unread = is_binding && (reading.has_failed || reading.is_left_over(is_assured));
        let existence = regex!(
            r"\b(?:at least one|one or more|two or more|there (?:is|exists|are|exist)
            |not (?:the case that )?all|not empty)\b"
        );
        if is_unread
            && existence.is_match(&clause.words)
            && !regex!(r"\b(?:no|answer|solution|way|path|route)\b").is_match(&clause.words)
        {
            let kind =
                regex!(r"\b(?:even|odd|equal|same|positive|non-?zero)\b").find(&clause.words);
            reading.found.push((
                Fact::Exists(kind.map(|it| it.as_str().to_owned())),
                clause.names(&clause.words),
                false,
            ));
        }
        if !is_unread && reading.found.is_empty() {
            continue;
        }
        let is_of_all = regex!(
            r"\b(?:all|both|each of the|these) (?:the |of the |input |given )*<A>(?:<T>|input)
            |\b(?:numbered|labell?ed|indexed)\b"
        );
        let line =
            line.filter(|_| !is_of_all.is_match(&clause.words) || clause.words.contains("line"));
        let left = if reading.found.is_empty() { clause.text.to_lowercase() } else { reading.rest };
        let hints = Hints {
            distinct: regex!(
                r"distinct|differ|same|unique|twice|once|coincid|overlap|intersect|\\ne|≠|convex
                |polygon|permut|no two"
            )
            .is_match(&left),
            order: regex!(r"order|sort|creas|scend|overlap").is_match(&left),
            once: regex!(r"\b(?:one|once|unique|single)\b").is_match(&left),
        };
        claims.extend(reading.found.into_iter().map(|(fact, names, is_firm)| {
            let is_firm = is_firm
                && is_binding
                && (!is_conditional || matches!(fact, Fact::Compare(..) | Fact::Holds(_)));
            Claim { fact, names, line, sentence: sentences.len(), is_firm }
        }));
        let mentions = mentions(clause);
        sentences.push(Sentence {
            text: quotable(&clause.text),
            is_binding,
            is_unread,
            hints,
            mentions,
            line,
        });
    }
    for (line, class) in marks(clauses, lines) {
        let (fact, line) = (Fact::Alphabet(class), Some(line));
        claims.push(Claim {
            fact,
            names: Vec::new(),
            line,
            sentence: sentences.len(),
            is_firm: false,
        });
        sentences.push(Sentence { line, ..Sentence::default() });
    }
    (claims, sentences)
}

/// Each thing whose number `clause` gives, with the names of that number.
fn counts(clause: &Clause) -> impl Iterator<Item = (String, Vec<Name>)> {
    let gloss = regex!(
        r"(?:(N\d+) (?:\( R\d+ \) )?(?:[,—–-] |is |denoting |giving )+(?:the )?)?
        (?:number|amount) of (\w+)(?: (N\d+))?"
    );
    gloss.captures_iter(&clause.words).map(|found| {
        let name = found.get(1).or(found.get(3)).map_or("", |name| name.as_str());
        (found[2].to_owned(), clause.names(name))
    })
}

/// The characters that are mentioned with each line. As in a legend of cells, they may be all it has.
fn marks(clauses: &[Clause], lines: &[Option<usize>]) -> BTreeMap<usize, BTreeSet<u8>> {
    let mut marks = BTreeMap::<usize, BTreeSet<u8>>::new();
    for (clause, line) in
        clauses.iter().zip(lines).filter_map(|(clause, line)| Some((clause, (*line)?)))
    {
        marks.entry(line).or_default().extend(clause.pieces.iter().filter_map(
            |piece| match piece {
                Piece::Literal(text) if text.len() == 1 => {
                    text.bytes().next().filter(u8::is_ascii_graphic)
                }
                _ => None,
            },
        ));
    }
    marks.retain(|_, class| class.len() > 1);
    marks
}

/// On one line, and without the marks that only helped to read it.
pub fn quotable(text: &str) -> String {
    const MOST_CHARACTERS: usize = 240;
    let words =
        text.split(|one: char| one.is_whitespace() || one.is_control()).filter(|it| !it.is_empty());
    let text = Vec::from_iter(words).join(" ").replace('$', "");
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

fn mentions(clause: &Clause) -> BTreeSet<String> {
    let names = clause.pieces.iter().flat_map(|piece| match piece {
        Piece::Names { slots, .. } => slots.iter().flat_map(|slot| slot.names()).collect(),
        Piece::Value(value) => value.leaves(),
        Piece::Chain(Some(chain)) => chain.groups.iter().flatten().flat_map(Expr::leaves).collect(),
        _ => Vec::new(),
    });
    names.map(|name| name.base.clone()).collect()
}

/// A match that has been blanked out.
struct Taken {
    start: usize,
    end: usize,
    groups: Vec<String>,
}

impl Reading<'_> {
    fn blank(&mut self, start: usize, end: usize) {
        self.rest.replace_range(start..end, &" ".repeat(end - start));
    }

    /// Every match, which stays in place.
    fn find(&self, pattern: &regex_lite::Regex) -> Vec<Taken> {
        let all = pattern.captures_iter(&self.rest).filter_map(|found| {
            let groups =
                found.iter().map(|it| it.map_or("", |it| it.as_str()).to_owned()).collect();
            found.get(0).map(|whole| Taken { start: whole.start(), end: whole.end(), groups })
        });
        all.collect()
    }

    fn take(&mut self, pattern: &regex_lite::Regex) -> Vec<Taken> {
        let all = self.find(pattern);
        all.iter().for_each(|taken| self.blank(taken.start, taken.end));
        all
    }

    /// The names that a phrase is about: those that it introduces, or else the subject before it.
    fn about(&self, taken: &Taken) -> Vec<Name> {
        let (before, after) = (&self.rest[..taken.start], &self.rest[taken.end..]);
        let introduced = regex!(
            r"^ *(?:, )?<A> *(?:(?:<T>|sequence|array|list|points?) )*[,: ]*
            (N\d+(?: *(?:,|and|, and)? +N\d+)*)"
        );
        let groups = regex!(r"N\d+(?: *(?:,|and|, and)? +N\d+)*");
        let verb = regex!(r"\b(?:is|are|consists?|contains?|has|have|be|forms?)\b")
            .find_iter(before)
            .last();
        let subject = verb.and_then(|verb| groups.find_iter(&before[..verb.start()]).last());
        let is_a_noun_between = verb.is_some_and(|verb| groups.is_match(&before[verb.start()..]));
        let found = introduced.captures(after).and_then(|it| it.get(1));
        let found = found
            .or(subject.filter(|_| !is_a_noun_between))
            .or_else(|| groups.find_iter(before).last());
        let mut names = found.map(|it| self.clause.names(it.as_str())).unwrap_or_default();
        names.retain(|name| !name.indexes.is_empty() || !"ij".contains(&name.base));
        names
    }

    /// The formula that a phrase is said of, as in "a + b is even".
    fn formula_before(&self, taken: &Taken) -> Option<Expr> {
        let subject = regex!(r"(E\d+) *$").captures(&self.rest[..taken.start])?;
        let is_a_predicate = regex!(r"^(?:is|are) ").is_match(&taken.groups[0]);
        self.clause.quantity(&subject[1]).filter(|it| is_a_predicate && !it.leaves().is_empty())
    }

    fn claim(&mut self, fact: Fact, taken: &Taken) {
        if let Some(formula) = self.formula_before(taken) {
            let fact = match fact {
                Fact::Value(relation, value) => Fact::Compare(formula, relation, value),
                Fact::Remainder { of, is } => {
                    let rest = Expr::Binary('%', formula.into(), Expr::integer(of).into());
                    Fact::Compare(rest, Relation::Equal, Expr::integer(is))
                }
                _ => return self.has_failed = true,
            };
            return self.found.push((fact, Vec::new(), true));
        }
        let names = self.about(taken);
        let is_firm = !names.is_empty()
            || matches!(fact, Fact::Graph(_) | Fact::Cases(..) | Fact::Alphabet(_));
        // What follows a dash says what the values mean.
        let is_gloss = self.clause.section == Heading::Input
            && self.clause.words[..taken.start].contains(['—', '–']);
        self.found.push((fact, names, is_firm && !is_gloss));
    }

    /// Whether what is left may promise something.
    fn is_left_over(&self, is_assured: bool) -> bool {
        let filler = regex!(
            r"^(?:[NE]\d+|the|a|an|is|are|be|will|it|that|and|all|each|every|both|of|in|for|on
            |over|across|per|with|also|given|inputs?|values?|numbers?|integers?|integral
            |reals?|strings?|elements?|entries|sequences?|arrays?|pairs?|triples?|characters?
            |test|tests|cases?|query|queries|guaranteed|you|we|may|can|safely|assume|assumed
            |note|additionally|additional|constraints?|moreover|furthermore|inclusive
            |satisf\w+|such|holds?|where|whose|which|single|file|graph|undirected|any|its
            |their|there|here|only|other|words|i\.e\.|it's|these|this|those|similarly|as|well
            |too|data|sets?|numeric|points|names|edges|junctions?|cit(?:y|ies)|vertex|nodes?
            |can|from|coordinates|following|kinds?|types?|formats?|first|second|third|ith
            |at|two|three|them|they|described|above|以下|は整数|\W+)$"
        );
        if self.clause.section == Heading::Constraints || is_assured && !self.rest.contains("line")
        {
            return !regex!("整数|整數").is_match(&self.rest)
                && self.rest.split_whitespace().any(|word| {
                    !filler.is_match(word)
                        || (!word.is_ascii() && word.contains(char::is_alphabetic))
                });
        }
        let cue = regex!(
            r"guarantee|assume|\b(?:at (?:most|least)
            |no (?:two|three|more|pair|\w+ (?:is|are|will|appears|has))|distinct|different
            |unique|sorted|increasing|decreasing|ascending|descending|chronological|clockwise
            |counter-?clockwise|convex|exactly|never|always|exceed|will not|won't|does not
            |doesn't|do not|cannot|valid|balanced|random|randomly|reachable|exists?|coincide
            |overlap|intersect|divisible|satisf\w+ (?:the|all|a)|must|there (?:is|are) no)\b"
        );
        cue.is_match(&self.rest)
    }
}
