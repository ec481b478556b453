//! Five problems of the public shrinking challenge (github.com/jlink/shrinking-challenge). Each
//! must reach Hypothesis's result from every start, in no more test calls than its mean.

use std::collections::HashSet;
use std::fmt::Debug;
use std::hash::Hash;

use hardcase_core::{Experiment, Size, Source, shrink_choices};

const STARTS: usize = 100;

struct Challenge<T> {
    generate: fn(&mut Source) -> Option<T>,
    fails: fn(&T) -> bool,
    calls: usize,
}

impl<T: Hash + Eq> Experiment for Challenge<T> {
    type Made = T;

    fn generate(&mut self, source: &mut Source) -> Option<T> {
        (self.generate)(source)
    }

    fn fails(&mut self, made: &T) -> bool {
        self.calls += 1;
        (self.fails)(made)
    }
}

fn assert_shrinks<T: Hash + Eq + Debug>(
    generate: fn(&mut Source) -> Option<T>,
    fails: fn(&T) -> bool,
    smallest: T,
    mean_calls: usize,
) {
    let mut challenge = Challenge { generate, fails, calls: 0 };
    let starts = (0..).filter_map(|seed| {
        let mut source = Source::random(seed, Size::Small).recorded();
        generate(&mut source).filter(fails).map(|_| source.into_recording().values())
    });
    for values in starts.take(STARTS) {
        assert_eq!(shrink_choices(&mut challenge, values, Size::Small).as_ref(), Some(&smallest));
    }
    println!("mean calls: {:.1}", challenge.calls as f64 / STARTS as f64);
    assert!(challenge.calls <= mean_calls * STARTS);
}

fn integers(source: &mut Source) -> Vec<i64> {
    source.list(0..=20, |source| source.int(i64::MIN..=i64::MAX))
}

#[test]
fn reverse() {
    let differs = |list: &Vec<i64>| !list.iter().eq(list.iter().rev());
    assert_shrinks(|source| Some(integers(source)), differs, vec![0, 1], 46);
}

#[test]
fn lengthlist() {
    assert_shrinks(
        |source| {
            let length = source.int(1..=100);
            Some(source.repeat(length, |source| source.int(0..=1_000)))
        },
        |list| list.iter().any(|&value| value >= 900),
        vec![900],
        85,
    );
}

#[test]
fn bound5() {
    fn sum<'a>(values: impl IntoIterator<Item = &'a i16>) -> i16 {
        values.into_iter().fold(0, |sum, &value| sum.wrapping_add(value))
    }
    assert_shrinks(
        |source| {
            let list = |source: &mut Source| source.list(0..=10, |it| it.int(i16::MIN..=i16::MAX));
            let lists = source.repeat(5, list);
            lists.iter().all(|list| sum(list) < 256).then_some(lists)
        },
        |lists| sum(lists.iter().flatten()) >= 5 * 256,
        vec![vec![], vec![], vec![], vec![-1], vec![-32_768]],
        137,
    );
}

#[test]
fn large_union_list() {
    assert_shrinks(
        |source| Some(source.list(0..=20, integers)),
        |lists| lists.iter().flatten().collect::<HashSet<_>>().len() >= 5,
        vec![vec![0, 1, -1, 2, -2]],
        341,
    );
}

#[derive(Debug, PartialEq, Eq, Hash)]
enum Term {
    Number(i64),
    Add(Box<Term>, Box<Term>),
    Divide(Box<Term>, Box<Term>),
}

/// `None` if it would divide by a literal zero.
fn term(source: &mut Source, depth: usize) -> Option<Box<Term>> {
    source.span(|source| {
        Some(Box::new(match source.branch(if depth == 0 { 1 } else { 3 }) {
            0 => Term::Number(source.int(i64::MIN..=i64::MAX)),
            1 => Term::Add(term(source, depth - 1)?, term(source, depth - 1)?),
            _ => Term::Divide(
                term(source, depth - 1)?,
                term(source, depth - 1).filter(|divisor| **divisor != Term::Number(0))?,
            ),
        }))
    })
}

fn evaluate(term: &Term) -> Option<i128> {
    match term {
        Term::Number(value) => Some((*value).into()),
        Term::Add(a, b) => Some(evaluate(a)? + evaluate(b)?),
        Term::Divide(a, b) => evaluate(a)?.checked_div(evaluate(b)?),
    }
}

#[test]
fn calculator() {
    let zero = || Box::new(Term::Number(0));
    let smallest = Box::new(Term::Divide(zero(), Box::new(Term::Add(zero(), zero()))));
    assert_shrinks(|source| term(source, 5), |term| evaluate(term).is_none(), smallest, 341);
}
