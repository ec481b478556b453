//! A sentence as plain words, with a placeholder for each formula and literal.
//!
//! "Then $n$ lines follow, each with $x_i$ ($0 \le x_i$)." becomes `then E0 lines follow , each with
//! N1 ( R2 )`, so that patterns over words can read it.

use crate::formula::{self, Chain, Expr, Name, Relation};
use crate::layout::{Slot, slots};
use crate::markup::Kind;
use crate::sections::{Heading, Passage};

/// A longer sentence is not understood.
const MOST_BYTES: usize = 1500;
const NUMBERS: &str = "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve";
/// What a number may count, and the words that may stand before that.
const THINGS: &str = "integers?|numbers?|reals?|values?|elements?|tokens?|floats?|coordinates\
    |indices|pairs?|strings?|words?|names?|characters?|symbols?|letters?|digits?|chars?";
const ADJECTIVES: &str = r"(?:(?:space|whitespace|blank)[- ](?:separated|delimited)|single
    |only|distinct|different
    |unique|pairwise|positive|non-?negative|nonzero
    |non-zero|non-?empty|natural|integer|real
    |decimal|floating[- ]point|even|odd
    |prime|binary|lowercase|uppercase|lower-case|upper-case
    |small|capital|english
    |latin|sorted|more|additional|further|subsequent|following|next
    |remaining
    |consecutive|separate|non-decreasing|increasing) (?:, )?";

/// Patterns may say `<E>` for a quantity, `<N>` for names in a list, `<C>` for a literal, `<A>` for
/// any adjectives, and `<T>` for a thing that is counted. They may go on in an indented line.
pub fn expand(pattern: &str) -> String {
    let pattern = pattern
        .replace("<E>", &format!(r"\b(?:[EN]\d+|{NUMBERS})\b"))
        .replace("<N>", r"N\d+(?:(?: ,| and| , and)? N\d+)*")
        .replace("<C>", r"C\d+")
        .replace("<A>", &format!("(?:{ADJECTIVES})*"))
        .replace("<T>", &format!(r"(?:{THINGS})\b"));
    let mut lines = pattern.split("\n    ");
    lines.next().into_iter().chain(lines.map(str::trim_start)).collect()
}

#[derive(Clone, Debug)]
pub enum Piece {
    /// `N`. Whether they stood in brackets, as a point does.
    Names { slots: Vec<Slot>, is_tuple: bool },
    /// `E`.
    Value(Expr),
    /// `R`, or `None` if it was not understood.
    Chain(Option<Chain>),
    /// `C`.
    Literal(String),
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub section: Heading,

    pub is_item: bool,
    /// As it can be quoted.
    pub text: String,
    pub words: String,
    pub pieces: Vec<Piece>,
}

impl Clause {
    pub fn piece(&self, word: &str) -> Option<&Piece> {
        self.pieces.get(word.strip_prefix(['N', 'E', 'R', 'C'])?.parse::<usize>().ok()?)
    }

    /// What `<E>` matched.
    pub fn quantity(&self, word: &str) -> Option<Expr> {
        match self.piece(word) {
            Some(Piece::Value(value)) => Some(value.clone()),
            Some(Piece::Names { slots, .. }) => match &slots[..] {
                [Slot::One(name)] => Some(Expr::Leaf(name.clone())),
                _ => None,
            },
            _ => NUMBERS.split('|').position(|own| own == word).map(|at| Expr::integer(at as i128)),
        }
    }

    /// Of the `N`s among `words`.
    pub fn slots(&self, words: &str) -> Vec<Slot> {
        let pieces = words
            .split(' ')
            .filter(|word| word.starts_with('N'))
            .filter_map(|word| self.piece(word));
        let slots = pieces.flat_map(|piece| match piece {
            Piece::Names { slots, .. } => slots.clone(),
            _ => Vec::new(),
        });
        slots.collect()
    }

    pub fn names(&self, words: &str) -> Vec<Name> {
        self.slots(words).iter().flat_map(Slot::names).cloned().collect()
    }

    fn push(&mut self, piece: Piece) {
        let letter = match piece {
            Piece::Names { .. } => 'N',
            Piece::Value(_) => 'E',
            Piece::Chain(_) => 'R',
            Piece::Literal(_) => 'C',
        };
        self.words += &format!("{letter}{} ", self.pieces.len());
        self.pieces.push(piece);
    }

    fn push_formula(&mut self, text: &str) {
        if let Some(found) =
            regex!(r"^\s*\\(?:texttt|mathtt|tt|t)\s*\{([^{}]*)\}\s*$").captures(text)
        {
            return self.push(Piece::Literal(found[1].replace('\\', "")));
        }
        let row =
            formula::items(text).filter(|items| items.iter().all(|it| it.constant().is_none()));
        if let Some(slots) = row.and_then(|items| slots(&items)) {
            return self.push(Piece::Names { slots, is_tuple: false });
        }
        if text.trim_end().ends_with('=')
            && let Some(slots) =
                formula::items(text.trim_end().trim_end_matches('=')).and_then(|it| slots(&it))
        {
            self.push(Piece::Names { slots, is_tuple: false });
            return self.words += "is ";
        }
        let is_aside = regex!(r"^\s*(?:\\left)?\(.*\)\s*$|^[^=<>\\]*\(.*\)\s*$").is_match(text);
        for chain in formula::parse(text) {
            match chain.as_ref().and_then(names_or_values) {
                Some(list) => self.push_list(list),
                None if is_aside => {
                    self.words += "( ";
                    self.push(Piece::Chain(chain));
                    self.words += ") ";
                }
                None => self.push(Piece::Chain(chain)),
            }
        }
    }

    fn push_list(&mut self, list: &[Expr]) {
        let (items, is_tuple) = match list {
            [Expr::Call("tuple" | "set" | "range", items)] => (&items[..], true),
            _ => (list, false),
        };
        let are_names = items.iter().all(|item| item.name().is_some() || item.is_dots());
        match slots(items).filter(|_| are_names) {
            Some(slots) => self.push(Piece::Names { slots, is_tuple }),
            None if list.iter().any(Expr::is_dots) => {
                self.push(Piece::Value(Expr::Call("set", list.to_vec())))
            }
            None => list.iter().for_each(|value| self.push(Piece::Value(value.clone()))),
        }
    }

    fn finish(mut self) -> Self {
        // It is quoted if it stands where promises do.
        if self.words.len() > MOST_BYTES {
            (self.words, self.pieces) = ("R0".to_owned(), vec![Piece::Chain(None)]);
        }
        let ordinals = regex!(r"(?:\( )?[NE]\d+ (?:\) )?(?:[-:] )?(?:th|st|nd)\b");
        let words = ordinals.replace_all(self.words.trim(), "ith");
        // A name that counts or measures is a quantity here, and no part of the line.
        let counts = regex!(
            r"N(\d+ (?:- )?<A>(?:<T>|lines|rows|columns|test cases|cases|queries|times|vertices
            |nodes|edges|points|cities|roads|segments|intervals))"
        );
        let words = counts.replace_all(&words, "E$1");
        let measures = regex!(
            r"\b(of (?:length|size)|length of exactly|than|most|least|exceeds?|exceeding|exactly
            |to|through|between|between <E> and) N(\d+)"
        );
        let words = measures.replace_all(&words, "$1 E$2");
        self.words = measures.replace_all(&words, "$1 E$2").into_owned();
        self.text = self.text.trim().to_owned();
        self
    }
}

/// The members of a list, also where it is given a name, as in `A = (A_1, ..., A_N)`.
fn names_or_values(chain: &Chain) -> Option<&[Expr]> {
    match (&chain.groups[..], &chain.relations[..]) {
        ([list], []) => Some(list),
        ([_, list], [Relation::Equal]) => match &list[..] {
            [Expr::Call(_, items)] if items.iter().any(Expr::is_dots) => Some(list),
            _ => None,
        },
        _ => None,
    }
}

pub fn parse(passage: &Passage) -> Vec<Clause> {
    let blank = Clause {
        section: passage.section,

        is_item: passage.kind == Kind::Item,
        text: String::new(),
        words: String::new(),
        pieces: Vec::new(),
    };
    let spans = regex!(
        r"`([^`]*)`|\$\$([^$]+)\$\$|\$([^$]+)\$|(?:i\.\s?e|e\.\s?g|resp|etc)\.
        |([.!?]+[)\x22]?(?:\s+|$)|。)|[A-Za-z]+(?:[-'’][A-Za-z]+)*|[^\x00-\x7f\s—–。]+|\S|\s+"
    );
    let mut clauses = Vec::new();
    // `$a_1$, $a_2$, ..., $a_n$` is one list.
    let runs = regex!(r"`[^`]*`|\$\$[^$]+\$\$|\$[^$]+\$(?:[, ]*\$[^$]+\$)*");
    let joined = |run: &regex_lite::Captures| {
        let is_a_list = regex!(r"^\$[^=<>]*\$[, ]*\$[, ]*(?:\\[lc]?dots|…|\.\.\.)[^=<>]*$")
            .is_match(&run[0])
            && !regex!(r"\\[lg]e|≤").is_match(&run[0]);
        if is_a_list { format!("${}$", run[0].replace('$', " ")) } else { run[0].to_owned() }
    };
    for line in passage.marked_lines() {
        let line = runs.replace_all(&line, joined);
        let mut clause = blank.clone();
        for found in spans.captures_iter(&line) {
            clause.text += &found[0];
            if let Some(literal) = found.get(1) {
                clause.push(Piece::Literal(literal.as_str().to_owned()));
            } else if let Some(formula) = found.get(2).or(found.get(3)) {
                clause.push_formula(formula.as_str());
            } else if found.get(4).is_some() {
                clauses.push(std::mem::replace(&mut clause, blank.clone()).finish());
            } else if !found[0].trim().is_empty() {
                clause.words += &(found[0].to_lowercase().replace('’', "'") + " ");
            }
        }
        clauses.push(clause.finish());
    }
    clauses.retain(|clause| !clause.text.is_empty());
    clauses
}
