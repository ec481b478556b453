//! Building and running the mutants of the right programs.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use hardcase_core::{Answerer, Fault, Observed, Patience, Reply, Size, Source, fingerprint, lock};
use hardcase_disk::Loaded;
use hardcase_mutants::{Mutant as Change, derive, with_switches};
use hardcase_package::Role;
use hardcase_run::{BuildOptions, Probe, Program, Request, Setting};

use super::LabelledProgram;
use crate::context::Context;
use crate::search::Budget;

/// Many mutants never stop, so one is too slow at this many times its original, plus the leeway.
const SLOWDOWN: u32 = 20;
const LEEWAY: Duration = Duration::from_millis(300);
/// Builds of all the switches at once, each without the lines that the last one's errors named.
const MOST_JOINT_BUILDS: usize = 4;

pub struct Mutant {
    /// The program's name, and the mutant's place among all of its mutants.
    pub id: String,
    pub original: String,
    pub line: usize,
    pub kind: &'static str,
    pub diff: String,
    program: Arc<Program>,
    switch: Option<usize>,
    pace: Arc<OriginalTimes>,
}

/// The original, and how long it takes on recent inputs.
struct OriginalTimes {
    program: Program,
    times: Mutex<HashMap<u64, Duration>>,
}

impl OriginalTimes {
    fn allowance(&self, input: &[u8]) -> Result<Duration, Fault> {
        let key = fingerprint(input);
        let known = lock(&self.times).get(&key).copied();
        let time = known.map_or_else(
            || self.program.play(Request::reading(input), None).map(|run| run.observed.cpu),
            Ok,
        )?;
        lock(&self.times).insert(key, time);
        // Switches cost time too, so the true limit is doubled.
        Ok((time * SLOWDOWN + LEEWAY).min(self.program.limits().time.saturating_mul(2)))
    }
}

impl Answerer for Mutant {
    fn name(&self) -> String {
        self.id.clone()
    }

    fn answer(&self, input: &[u8], _: Patience) -> Result<Reply, Fault> {
        self.confront(input, None).map(|(reply, _)| reply)
    }

    fn confront(&self, input: &[u8], answer: Option<&[u8]>) -> Result<(Reply, Observed), Fault> {
        let setting = Setting { mutant: self.switch.unwrap_or(0), ..Setting::WATCH };
        self.program.probed(setting, Some(self.pace.allowance(input)?)).confront(input, answer)
    }
}

/// Up to `most` mutants of the right programs in C, C++ and Python, the kinds in equal shares.
/// Those that do not compile are left out.
pub fn make_mutants(
    context: &Context,
    labelled_programs: &[LabelledProgram],
    most: usize,
    seed: u64,
) -> Result<Vec<Arc<Mutant>>, Fault> {
    let _activity = context.begin("building mutants", Budget::default());
    let right =
        labelled_programs.iter().filter(|labelled| labelled.role() == Role::Right && most > 0);
    let programs = right.filter_map(|right| right.submission.program.as_deref());
    let originals: Vec<_> = programs
        .filter(|program| program.executable().path().is_file())
        .filter_map(|program| Some((program, program.executable().language?.grammar?)))
        .collect();
    let mut mutants = Vec::new();
    for (done, &(program, grammar)) in originals.iter().enumerate() {
        let source = Loaded::text(program.executable().path())?.bytes;
        let source = String::from_utf8_lossy(&source).replace("\r\n", "\n");
        let changes = derive(&source, grammar);
        let share = (most - mutants.len()).div_ceil(originals.len() - done);
        mutants.extend(
            build_all(context, program, &source, &sample(&changes, share, seed))?
                .into_iter()
                .map(Arc::new),
        );
    }
    Ok(mutants)
}

/// Each with its number, from 1.
fn sample(changes: &[Change], most: usize, seed: u64) -> Vec<(usize, &Change)> {
    let mut numbered: Vec<_> = (1..).zip(changes).collect();
    Source::uniform(seed, Size::Small).shuffle(&mut numbered);
    let mut counts = BTreeMap::new();
    let mut ranked: Vec<_> = numbered
        .into_iter()
        .map(|it| (*counts.entry(it.1.kind).and_modify(|count| *count += 1).or_insert(0), it))
        .collect();
    ranked.sort_by_key(|it| it.0);
    let mut chosen: Vec<_> = ranked.into_iter().take(most).map(|it| it.1).collect();
    chosen.sort_by_key(|it| it.0);
    chosen
}

fn build_all(
    context: &Context,
    program: &Program,
    source: &str,
    changes: &[(usize, &Change)],
) -> Result<Vec<Mutant>, Fault> {
    let original = program.executable();
    let build = |text: String, probe| {
        let built = context.host.build_edited(
            original.path(),
            text.into_bytes(),
            &BuildOptions { probe, grader: original.grader(), ..BuildOptions::default() },
        );
        built.map(|executable| Arc::new(program.sibling(executable)))
    };
    let mut switched: Vec<_> = changes.iter().copied().filter(|it| it.1.is_switchable).collect();
    let mut joint = None;
    for _ in 0..MOST_JOINT_BUILDS {
        match (!switched.is_empty()).then(|| build(with_switches(source, &switched), Probe::Switch))
        {
            Some(Err(error)) => {
                switched.retain(|it| !error.message.contains(&format!(":{}:", it.1.line)))
            }
            built => {
                joint = built.and_then(Result::ok);
                break;
            }
        }
    }
    let pace = Arc::new(OriginalTimes {
        program: program.sibling(original.clone()),
        times: Mutex::default(),
    });
    let mutants = context.map(changes, |&(number, change)| {
        let shared = joint.clone().filter(|_| switched.iter().any(|it| it.0 == number));
        let switch = shared.as_ref().map(|_| number);
        Ok(shared.or_else(|| build(change.apply(source), Probe::None).ok()).map(|program| Mutant {
            id: format!("{}#{number}", original.name),
            original: original.name.clone(),
            line: change.line,
            kind: change.kind.name(),
            diff: change.diff(source),
            program,
            switch,
            pace: pace.clone(),
        }))
    })?;
    Ok(mutants.into_iter().flatten().collect())
}
