//! A format from a statement. The tests settle its structure, and veto what they do not keep.
//!
//! `layout` finds structures that follow the statement, `binding` says which fields its names are,
//! `rules` and `terms` turn its claims into rules about fields, and `apply` puts those into a guess from
//! the tests.

mod apply;
mod arranged;
mod binding;
mod bounds;
mod graph;
mod items;
mod kinds;
mod layout;
mod rules;
mod terms;

use std::collections::BTreeSet;

use hardcase_core::Fault;
use hardcase_spec::Spec;
use hardcase_statement::{Fact, Hints, Statement};

use crate::format::{Evidence, Field, Format, Side};
use crate::learn::{accepts, loosen_until_drawn, parse, structures};
use crate::observe::Known;
use crate::references;
use crate::table::Table;
use crate::{Inferred, caution, observe, tidy};
use binding::Layout;
use rules::Stated;

/// The shortest tests are used, up to this much.
const MOST_BYTES_STUDIED: usize = 128 << 10;
/// Of a structure that the tests alone suggest.
const GUESS_COST: usize = 4;

#[derive(Debug)]
pub struct Reading {
    /// What to draw from. Where the statement is silent, it stays near the tests.
    pub inferred: Inferred,
    /// Only what the statement surely says, to check other inputs by.
    pub check: Option<Spec>,
    /// Sentences that look like promises, and are not in the spec.
    pub unread: Vec<String>,
    /// Whether the statement gave the greatest value of every field.
    pub is_whole: bool,
}

/// A layout, with the statement's claims sorted into those that the tests keep and the rest.
struct Attempt {
    layout: Layout,
    guess: Format,
    /// The same, if some fields name earlier rows.
    named: Option<Format>,
    kept: Vec<Stated>,
    /// Sentences, by their places.
    vetoed: BTreeSet<usize>,
    unresolved: BTreeSet<usize>,
}

/// A spec that accepts all the tests, and says what `statement` does.
pub fn read(statement: &Statement, tests: &[&[u8]]) -> Result<Reading, Fault> {
    let mut texts =
        tests.iter().map(|test| tidy::tidy(test, false)).collect::<Result<Vec<_>, _>>()?;
    texts.sort_by(|one, other| (one.len(), one).cmp(&(other.len(), other)));
    texts.dedup();
    let mut bytes = 0;
    texts.retain(|text| {
        bytes += text.len();
        bytes <= MOST_BYTES_STUDIED || bytes == text.len()
    });
    let lines = Vec::from_iter(texts.iter().map(|text| tidy::lines(text)));
    let mut attempts = Vec::<Attempt>::new();
    let attempt = |attempts: &mut Vec<Attempt>, layout: Layout| {
        if attempts.iter().all(|other| other.cost() > layout.cost) {
            attempts.extend(Attempt::new(statement, layout, &texts, &lines));
        }
    };
    layout::search(statement, &lines).into_iter().for_each(|layout| attempt(&mut attempts, layout));
    if !texts.is_empty() && attempts.iter().all(|it| it.cost() > GUESS_COST) {
        for nodes in structures(&texts, &lines).into_iter().take(2) {
            attempt(&mut attempts, Layout::aligned(nodes, statement, GUESS_COST));
        }
    }
    attempts.sort_by_key(Attempt::cost);
    let readings = attempts.iter().filter_map(|attempt| attempt.finish(statement, &texts));
    let mut readings = readings.filter(|reading| !texts.is_empty() || reading.is_whole);
    readings.next().ok_or_else(|| {
        Fault::new(match texts.is_empty() {
            true => "it has no sample, and does not settle the format without one",
            false => "no limit was found in it that fits the tests",
        })
    })
}

impl Attempt {
    fn new(
        statement: &Statement,
        mut layout: Layout,
        texts: &[String],
        lines: &[Vec<&str>],
    ) -> Option<Self> {
        let mut table = Table::read(&layout.nodes, lines).ok()?;
        let is_text =
            |id| table.column(id).iter().any(|cell| crate::shape::decimal(cell.text).is_none());
        layout.adopt(statement, &is_text);
        let mut known =
            Known { kinds: kinds::stated(statement, &layout, &table), ..Known::default() };
        let mut guess = observe::observe(&layout.nodes, &mut table, &known);
        caution::guess(&mut guess, &table);
        // A guess such as `..n` would grow with the statement's n, far past what the tests show.
        for (&id, field) in &mut guess.fields {
            if field.has_range() && field.exactly().is_none() && field.high.value == i128::MAX {
                field.high.value = caution::near(field, table.column(id).len(), Side::High);
            }
        }
        layout.give_names(&mut guess);
        let (rules, mut unresolved) = rules::resolve(statement, &layout, &guess, &table);
        let holds = |rules: &[Stated], texts: &[&String]| {
            let spec = parse(&apply::apply(&guess, rules, &[]), &[]);
            spec.is_some_and(|it| texts.iter().all(|text| accepts(&it.spec, text.as_bytes())))
        };
        let (texts, mut kept, mut vetoed) = (Vec::from_iter(texts), Vec::new(), BTreeSet::new());
        if holds(&rules, &texts) {
            kept = rules;
        } else {
            holds(&[], &texts).then_some(())?;
            for rule in rules {
                kept.push(rule);
                if !holds(&kept, &texts) {
                    vetoed.extend(kept.pop().filter(|it| it.is_firm).and_then(|it| it.sentence));
                }
            }
        }
        let is_kept = |rules: &[Stated]| holds(rules, &texts);
        let (arranged, missed) = arranged::resolve(statement, &guess, &table, &is_kept);
        kept.extend(arranged);
        unresolved.extend(missed);
        known.references = references::find(&guess, &table, None);
        let named = (!known.references.is_empty()).then(|| {
            let mut named = observe::observe(&layout.nodes, &mut table, &known);
            caution::guess(&mut named, &table);
            named
        });
        Some(Self { layout, guess, named, kept, vetoed, unresolved })
    }

    fn cost(&self) -> usize {
        self.layout.cost + 2 * self.vetoed.len() + self.unresolved.len()
    }

    fn finish(&self, statement: &Statement, texts: &[String]) -> Option<Reading> {
        let mut missed = &self.unresolved
            | &graph::unused(&apply::apply(&self.guess, &self.kept, &[]), &self.kept);
        let sentences = || statement.sentences.iter().enumerate();
        missed.extend(sentences().filter(|(_, it)| it.is_unread).map(|(place, _)| place));
        missed.retain(|&place| {
            statement.sentences[place].is_binding && !self.vetoed.contains(&place)
        });
        let doubts = missed.iter().map(|&place| self.doubt(statement, place));
        let mut format = apply::apply(&self.guess, &self.kept, &Vec::from_iter(doubts));
        let is_stated =
            |field: &Field| field.has_stated_class || field.high.from == Evidence::Statement;
        format.fields.values().any(is_stated).then_some(())?;
        let takes_all = |it: &Inferred| texts.iter().all(|text| accepts(&it.spec, text.as_bytes()));
        let named = self.named.as_ref().map(|named| references::adopted(format.clone(), named));
        format = named
            .filter(|named| parse(named, &[]).is_some_and(|own| takes_all(&own)))
            .unwrap_or(format);
        loosen_until_drawn(&mut format)?;

        let mut comments = vec![match texts.len() {
            0 => "Read from the statement, with no test to check it by.".to_owned(),
            count => format!(
                "Read from the statement, and checked on {}.",
                hardcase_core::counted(count as u64, "test")
            ),
        }];
        comments.extend(
            statement.readings.iter().map(|reading| format!("In the pasted text, {reading}.")),
        );
        let mut unread = Vec::new();
        for (why, places) in [
            ("Not understood", &missed),
            ("Not used, as a test breaks what was read from it", &self.vetoed),
        ] {
            for text in places.iter().map(|&place| &statement.sentences[place].text) {
                if !unread.contains(text) {
                    comments.push(format!("{why}: {text}"));
                    unread.push(text.clone());
                }
            }
        }
        let inferred = parse(&format, &comments).filter(takes_all)?;
        let check = parse(&apply::firmly(&self.guess, &self.kept), &[]).filter(takes_all);
        let is_whole = format
            .fields
            .values()
            .all(|field| !field.has_range() || field.bound(Side::High).from == Evidence::Statement);
        Some(Reading { inferred, check: check.map(|it| it.spec), unread, is_whole })
    }

    fn doubt(&self, statement: &Statement, place: usize) -> apply::Doubt {
        let sentence = &statement.sentences[place];
        let is_of_distinct = self.unresolved.contains(&place)
            && statement.claims.iter().any(|it| it.sentence == place && it.fact == Fact::Distinct);
        let bindings = &self.layout.bindings;
        let named = bindings.iter().filter(|it| {
            it.name.as_ref().is_some_and(|name| sentence.mentions.contains(&name.base))
        });
        let mut fields = BTreeSet::from_iter(named.map(|it| it.id));
        if fields.iter().all(|id| self.guess.fields[id].within.is_none()) {
            fields.extend(bindings.iter().map(|it| it.id));
        }
        apply::Doubt {
            fields,
            hints: Hints { distinct: sentence.hints.distinct || is_of_distinct, ..sentence.hints },
        }
    }
}
