//! DMOJ's test cases and batches.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hardcase_core::Fault;
use serde::Deserialize;
use serde_json::Value;

use super::read::Init;
use crate::Origin;
use crate::archive::{names_in, within};
use crate::extras::Keys;
use crate::grading::Aggregation;
use crate::plan::{Batch, Listed};
use crate::sidecar::{Sidecar, joined, place_of};
use crate::yaml::scalar;

/// A test or a batch. What it does not say, it has from the batch or the file that holds it.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Case {
    r#in: Value,
    out: Value,
    points: Option<f64>,
    batched: Option<Vec<Case>>,
    dependencies: Vec<usize>,
    checker: Value,
    generator: Value,
    symlinks: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Search {
    case_points: Vec<f64>,
    input_format: Value,
    output_format: Value,
}

struct Lister<'a> {
    folder: &'a Path,
    zip: Option<PathBuf>,
    zipped: Vec<String>,
    tests: Vec<(String, Listed)>,
}

impl Case {
    fn inside(self, outer: &Self) -> Self {
        let nearest = |own: Value, far: &Value| if own.is_null() { far.clone() } else { own };
        Self {
            r#in: nearest(self.r#in, &outer.r#in),
            out: nearest(self.out, &outer.out),
            points: self.points.or(outer.points),
            checker: nearest(self.checker, &outer.checker),
            generator: nearest(self.generator, &outer.generator),
            symlinks: nearest(self.symlinks, &outer.symlinks),
            ..self
        }
    }
}

impl Lister<'_> {
    /// A file beside the archive wins.
    fn origin(&self, name: &Value) -> Result<Option<Origin>, Fault> {
        if name.is_null() {
            return Ok(None);
        }
        let (path, name) = (within(self.folder, &scalar(name))?, scalar(name));
        Ok(Some(match &self.zip {
            Some(zip) if !path.exists() && self.zipped.contains(&name) => {
                Origin::Zipped { zip: zip.clone(), name }
            }
            _ => Origin::File(path),
        }))
    }

    fn add(&mut self, case: &Case, top: &Case, keys: &Keys) -> Result<usize, Fault> {
        let own = [
            ("checker", case.checker != top.checker),
            ("generator", !case.generator.is_null()),
            ("symlinks", !case.symlinks.is_null()),
            ("batched", case.batched.is_some()),
        ];
        if let Some((key, _)) = own.iter().find(|(_, is_own)| *is_own) {
            return Err(keys.refuse(format!("a test case with its own `{key}`")));
        }
        let input = self.origin(&case.r#in)?.unwrap_or(Origin::Text(Vec::new()));
        let answer = self.origin(&case.out)?;
        let file = if case.r#in.is_null() { "empty".to_owned() } else { scalar(&case.r#in) };
        place_of(&mut self.tests, &file, |name| {
            Ok(Listed { name, input, answer, is_sample: false })
        })
    }
}

pub(super) fn read(
    init: &Init,
    keys: &mut Keys,
    sidecar: &Sidecar,
    folder: &Path,
) -> Result<(Vec<Listed>, Vec<Batch>), Fault> {
    let zip = init.archive.as_ref().map(|name| within(folder, name)).transpose()?;
    let zipped = zip.as_deref().map(names_in).transpose()?.unwrap_or_default();
    let cases = match &init.test_cases {
        list @ Value::Array(_) => keys.read_part("test_cases", list)?,
        other => {
            let search: Search = keys.read_part("test_cases", other)?;
            if !search.input_format.is_null() || !search.output_format.is_null() {
                return Err(keys.refuse("an `input_format` or an `output_format`"));
            }
            found_among(&zipped, &search.case_points)
        }
    };
    let (r#in, out, checker) = (init.r#in.clone(), init.out.clone(), init.checker.clone());
    let top = Case { r#in, out, checker, points: init.points.or(Some(1.0)), ..Case::default() };
    let pretests = init.pretest_test_cases.iter().cloned().map(|case| Case {
        points: if case.batched.is_some() { case.points } else { Some(0.0) },
        ..case
    });
    let mut lister = Lister { folder, zip, zipped, tests: Vec::new() };
    // A failed test of no points ends the judging, so all that follows needs it.
    let (mut batches, mut numbered, mut gates) = (Vec::new(), Vec::<String>::new(), Vec::new());
    for case in pretests.chain(cases).map(|case| case.inside(&top)) {
        let name = format!("batch{}", batches.len() + 1);
        let mut batch = match &case.batched {
            None => Batch::single(name, case.points.unwrap_or(0.0), lister.add(&case, &top, keys)?),
            Some(inner) => {
                let inner = Vec::from_iter(inner.iter().map(|own| own.clone().inside(&case)));
                let tests = inner
                    .iter()
                    .map(|own| lister.add(own, &top, keys))
                    .collect::<Result<_, _>>()?;
                let points = inner.iter().filter_map(|own| own.points).reduce(f64::min);
                let needs = case.dependencies.iter().map(|number| {
                    let needed = number.checked_sub(1).and_then(|place| numbered.get(place));
                    needed.cloned().ok_or_else(|| {
                        keys.refuse(format!(
                            "a batch that depends on {number}, which is no earlier batch"
                        ))
                    })
                });
                let needs = needs.collect::<Result<_, _>>()?;
                numbered.push(name.clone());
                Batch { needs, ..Batch::whole(name, points.unwrap_or(0.0), tests) }
            }
        };
        if batch.points == 0.0 {
            gates.push(batch.name.clone());
        } else {
            batch.needs.retain(|name| !gates.contains(name));
            batch.needs.splice(..0, gates.iter().cloned());
        }
        batches.push(batch);
    }
    if !sidecar.names_each(&batches) {
        batches = in_runs(batches);
    }
    Ok((lister.tests.into_iter().map(|(_, test)| test).collect(), batches))
}

/// Neighbouring tests of equal points become one batch, and all are numbered anew.
fn in_runs(batches: Vec<Batch>) -> Vec<Batch> {
    let mut all = joined(batches, |run, next| {
        let are_loose = [run, next].iter().all(|own| own.aggregation == Aggregation::Sum);
        are_loose && (run.points / run.tests.len() as f64 - next.points).abs() < 1e-9
    });
    let old = Vec::from_iter(all.iter().map(|batch| batch.name.clone()));
    for name in all.iter_mut().flat_map(|batch| batch.needs.iter_mut().chain([&mut batch.name])) {
        *name = format!("batch{}", old.iter().take_while(|own| *own != name).count() + 1);
    }
    all
}

/// A name's last number is its test's. A number before that is its batch's, unless a letter or `_`
/// comes right before it.
fn numbers_in(name: &str) -> Option<(Option<u64>, u64)> {
    let is_other = |letter: char| !letter.is_ascii_digit();
    let last_number = |text: &'_ str| {
        let text = text.trim_end_matches(is_other);
        let before = text.trim_end_matches(|letter| !is_other(letter));
        Some((before.len(), text[before.len()..].parse().ok()?))
    };
    let (start, case) = last_number(name)?;
    let batch = last_number(&name[..start]).filter(|&(start, _)| {
        !name[..start].ends_with(|letter: char| letter.is_alphanumeric() || letter == '_')
    });
    Some((batch.map(|(_, batch)| batch), case))
}

/// The tests that DMOJ finds in an archive by their names.
fn found_among(names: &[String], points: &[f64]) -> Vec<Case> {
    let mut groups = BTreeMap::<u64, (bool, BTreeMap<u64, Case>)>::new();
    for name in names {
        let Some((batch, number)) = numbers_in(name) else { continue };
        let lower = name.to_lowercase();
        for kind in ["in", "out"] {
            if lower.starts_with(kind) || lower.contains(&format!(".{kind}")) {
                let (is_batch, cases) = groups.entry(batch.unwrap_or(number)).or_default();
                let case = cases.entry(number).or_default();
                *is_batch |= batch.is_some();
                *(if kind == "in" { &mut case.r#in } else { &mut case.out }) = name.clone().into();
            }
        }
    }
    let cases = groups.into_values().enumerate().map(|(place, (is_batch, cases))| {
        let (mut cases, points) = (Vec::from_iter(cases.into_values()), points.get(place).copied());
        match is_batch {
            true => Case { points, batched: Some(cases), ..Case::default() },
            false => Case { points, ..cases.remove(0) },
        }
    });
    cases.collect()
}
