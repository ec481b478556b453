//! From the tests that are studied to a spec that accepts them.

use std::cmp::Reverse;

use hardcase_core::{Fault, Generator, Recipe, Size, Source, Strictness, Validator};
use hardcase_spec::Spec;

use crate::ask::{Asker, LARGE, Probe};
use crate::drawing::Drawing;
use crate::format::{Evidence, Format, Promise, Rule, Side};
use crate::observe::Known;
use crate::shape::{Node, Passes};
use crate::table::Table;
use crate::{
    Inferred, bounds, caution, observe, polish, print, promises, references, search, tidy,
};

/// The structure is sought in the smallest tests, and then in any that it fails on.
const FIRST_TESTS: usize = 10;
const FIRST_BYTES: usize = 16 << 10;
const MOST_SEARCHES: usize = 4;
/// How many tests the questions start from.
const MOST_STARTS: usize = 4;
const MOST_RIVALS_ASKED: usize = 4;
const TRIAL_DRAWS: u64 = 12;

/// `texts` are tidy, and the smallest comes first. They stand for `total` tests.
pub fn learn(
    texts: &[String],
    total: usize,
    asker: Option<&Asker>,
    names: &[Vec<String>],
) -> Result<Inferred, Fault> {
    let tests = Vec::from_iter(texts.iter().map(|text| tidy::lines(text)));
    let mut structures = structures(texts, &tests);
    let starts = asker.map(|asker| starts(texts, asker)).unwrap_or_default();
    let starts = Vec::from_iter(starts.into_iter().map(|test| tests[test].clone()));
    let mut comments = Vec::new();
    if asker.is_some() && starts.is_empty() {
        comments.push(
            "The validator refuses the tests, so it was not asked about anything else.".to_owned(),
        );
    }
    let asker = asker.filter(|_| !starts.is_empty());
    structures.truncate(MOST_RIVALS_ASKED);
    structures.extend(search::flat(&tests).filter(|flat| !structures.contains(flat)));
    match asker {
        Some(asker) if structures.len() > 1 => {
            structures.sort_by_cached_key(|nodes| doubt(nodes, &starts, asker));
        }
        // Tests of one length do not show that the input may go on.
        None if tests.iter().all(|test| test.len() == tests[0].len()) => {
            structures.sort_by_key(|nodes| {
                matches!(nodes.last(), Some(Node::Repeat { passes: Passes::Open(None), .. }))
            });
        }
        _ => {}
    }
    let specs = structures.iter().filter_map(|nodes| {
        let mut table = Table::read(nodes, &tests).ok()?;
        let mut format = match asker {
            Some(asker) => asked(nodes, &mut table, &starts, &Drawing { asker, texts }),
            None => {
                let mut format = observed(nodes, &mut table, None, false);
                caution::guess(&mut format, &table);
                format
            }
        };
        polish::polish(&mut format);
        format.from = if asker.is_some() { Evidence::ValidatorAnswers } else { Evidence::Tests };
        format.adopt_names(names);
        let spec = loosen_until_drawn(&mut format)?;
        let comments = [comments.clone(), header(&spec, total, asker)].concat();
        let chance = asker.is_none().then(|| crate::chance::find(&format)).flatten();
        let inferred = Inferred { chance, ..parse(&format, &comments)? };
        texts.iter().all(|text| accepts(&inferred.spec, text.as_bytes())).then_some(inferred)
    });
    specs.into_iter().next().ok_or_else(|| {
        Fault::new(
            "no structure explains the tests: their lines do not follow counts, or one format",
        )
    })
}

/// All that the tests keep, with the names of earlier rows taken as their indexes.
fn observed(
    nodes: &[Node],
    table: &mut Table,
    asking: Option<(&[Vec<&str>], &Asker)>,
    has_no_graph: bool,
) -> Format {
    let known = Known { has_no_graph, ..Known::default() };
    let format = observe::observe(nodes, table, &known);
    let probe = asking.map(|(starts, asker)| probe(&format, starts, asker));
    match references::find(&format, table, probe.as_ref()) {
        none if none.is_empty() => format,
        references => observe::observe(nodes, table, &Known { references, ..known }),
    }
}

/// As much of that as the validator bears out.
fn asked(nodes: &[Node], table: &mut Table, starts: &[Vec<&str>], drawing: &Drawing) -> Format {
    let mut ask = |has_no_graph| {
        let mut format = observed(nodes, table, Some((starts, drawing.asker)), has_no_graph);
        let probe = probe(&format, starts, drawing.asker);
        promises::check(&probe, &mut format, table);
        bounds::find(&probe, &mut format, table);
        drawing.refine(&mut format, table);
        format
    };
    let format = ask(false);
    // Intervals that may not overlap pass for the edges of a simple graph.
    let may_be_intervals = format
        .graphs
        .values()
        .any(|graph| graph.rules.contains(&Rule::Ascending) && !graph.is_tree());
    if !may_be_intervals || drawing.refusals(&format, 1) == 0 {
        return format;
    }
    Some(ask(true)).filter(|plain| drawing.refusals(plain, 1) == 0).unwrap_or(format)
}

/// Least for the structure with the most counts that can change, and then the fewest that cannot.
fn doubt(nodes: &[Node], starts: &[Vec<&str>], asker: &Asker) -> (Reverse<usize>, usize) {
    let Ok(mut table) = Table::read(nodes, starts) else { return (Reverse(0), usize::MAX) };
    let format = observed(nodes, &mut table, Some((starts, asker)), false);
    let (stuck, free) = promises::stuck_and_free(&probe(&format, starts, asker), &format);
    (Reverse(free), stuck)
}

/// A test that is too costly to check is not held against the spec.
pub fn accepts(spec: &Spec, test: &[u8]) -> bool {
    !matches!(spec.validate(test, Strictness::Lenient), Ok(Err(_)))
}

/// The likeliest first.
pub fn structures(texts: &[String], tests: &[Vec<&str>]) -> Vec<Vec<Node>> {
    let mut bytes = 0;
    let small = texts.iter().take(FIRST_TESTS).take_while(|text| {
        bytes += text.len();
        bytes <= FIRST_BYTES
    });
    let mut searched = tests[..small.count().max(1)].to_vec();
    for _ in 0..MOST_SEARCHES {
        let mut found = search::structures(&searched);
        let Some(best) = found.first() else { break };
        match tests.iter().find(|test| !crate::read::explains(best, test)) {
            Some(test) => searched.push(test.clone()),
            None => {
                found
                    .retain(|nodes| searched.iter().all(|test| crate::read::explains(nodes, test)));
                return found;
            }
        }
    }
    Vec::new()
}

/// Valid tests, spread over the small ones.
fn starts(texts: &[String], asker: &Asker) -> Vec<usize> {
    let small = texts.iter().take_while(|text| text.len() <= LARGE / 16).count().max(1);
    let spread = (0..small).step_by(small.div_ceil(MOST_STARTS));
    let is_valid = |&test: &usize| asker.ask(texts[test].as_bytes()) == Some(true);
    let starts = Vec::from_iter(spread.filter(is_valid));
    if starts.is_empty() {
        (0..texts.len().min(FIRST_TESTS)).find(is_valid).into_iter().collect()
    } else {
        starts
    }
}

fn probe<'a>(format: &Format, starts: &'a [Vec<&'a str>], asker: &'a Asker<'a>) -> Probe<'a> {
    let tables = starts.chunks(1).filter_map(|test| Table::read(&format.nodes, test).ok());
    let mut tests = Vec::from_iter(tables);
    tests.iter_mut().for_each(|test| test.measure(format));
    Probe { asker, tests }
}

pub fn parse(format: &Format, comments: &[String]) -> Option<Inferred> {
    let text = print::print(format, comments);
    Spec::parse("the inferred spec", text.as_bytes()).ok().map(|spec| Inferred {
        text,
        spec,
        chance: None,
    })
}

fn draw(spec: &Spec, seed: u64, size: Size) -> Option<Vec<u8>> {
    Some(spec.generate(&mut Source::random(seed, size), Recipe::default()).ok()??.input)
}

/// Promises that no draw can keep together are given up, the last first.
pub fn loosen_until_drawn(format: &mut Format) -> Option<Spec> {
    loop {
        let spec = parse(format, &[])?.spec;
        if (0..3).all(|seed| draw(&spec, seed, Size::Small).is_some()) {
            return Some(spec);
        }
        let is_hard = |promise: &Promise| !matches!(promise, Promise::Sorted(_));
        let is_tied =
            |id: &usize| format.fields[id].is_integer() && format.fields[id].low.tie().is_some();
        let id = match format.promises.iter().rposition(is_hard) {
            Some(last) => format.promises.remove(last).field(),
            None => match format.ids().into_iter().rfind(is_tied) {
                Some(id) => {
                    let low = format.field_mut(id).bound_mut(Side::Low);
                    (low.ties, low.value) = (Vec::new(), low.seen);
                    id
                }
                None => return Some(spec),
            },
        };
        format.field_mut(id).notes.insert("the tests keep a promise that could not be drawn");
    }
}

/// What the spec rests on.
fn header(spec: &Spec, tests: usize, asker: Option<&Asker>) -> Vec<String> {
    let tests = if tests == 1 { "1 test".to_owned() } else { format!("{tests} tests") };
    let Some(asker) = asker else {
        return vec![
            format!(
                "A guess from {tests}, with no validator. Each range stays near their values, and each"
            ),
            "promise is one that they happen to keep. Correct both, or give --statement."
                .to_owned(),
        ];
    };
    let mut lines = vec![format!("Inferred from {tests}, and by asking the validator.")];
    let sizes =
        (0..TRIAL_DRAWS).map(|seed| (seed, if seed % 4 == 3 { Size::Medium } else { Size::Small }));
    let inputs = sizes.filter_map(|(seed, size)| draw(spec, seed, size));
    let answers = Vec::from_iter(inputs.filter_map(|input| asker.ask(&input)));
    let refused = answers.iter().filter(|&&is_accepted| !is_accepted).count();
    if refused > 0 {
        let drawn = answers.len();
        lines.push(format!(
            "It refused {refused} of {drawn} draws, so it has a promise that is not said here."
        ));
    }
    if asker.ran_out.get() {
        lines.push(
            "The questions ran out, so some ranges may be narrower than the true ones.".to_owned(),
        );
    }
    lines
}
