//! The parts of a [`Subject`] for a problem that is written in Rust.

use std::marker::PhantomData;
use std::sync::Arc;

use crate::check::{Judgement, compare_tokens};
use crate::example::Example;
use crate::fault::Fault;
use crate::panics::catch;
use crate::problem::{AnswerOf, CaseOf, File, MOST_TRIES, Problem, generate_cases};
use crate::rules::{Figure, Rules, read_cases, visit_cases, write_cases};
use crate::source::{Size, Source};
use crate::subject::{
    Answerer, Checker, FamilyInfo, Generated, Generator, Method, Patience, Recipe, Reply, Subject,
    Validator, Validity, Verdict,
};
use crate::text::{Outline, Reader, Strictness, Writer};
use crate::trial::Batch;

/// The oracle's steps for one file: a few milliseconds' worth, and about half a minute's.
const FEW_STEPS: f64 = 5e6;
const MANY_STEPS: f64 = 3e10;

/// A problem that is written in Rust. Nothing of it is made until it is asked for.
#[derive(Clone)]
pub struct BuiltIn {
    pub name: String,
    pub subject: fn() -> Subject,
    pub files: fn() -> Vec<File>,
    /// For a judge's validator and checker.
    pub rules: Option<fn() -> RulesSource>,
}

/// The text of a problem's [`Rules`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RulesSource {
    /// The path of the type, from the root of these modules.
    pub type_path: &'static str,
    /// Each one's name and text.
    pub modules: Vec<(&'static str, &'static str)>,
    pub has_checker: bool,
}

impl BuiltIn {
    pub fn of<P: Problem>() -> Self {
        let name = P::Rules::NAME.to_owned();
        Self { name, subject: Subject::without_files::<P>, files: P::files, rules: None }
    }
}

impl Subject {
    pub fn of<P: Problem>() -> Self {
        Self { examples: Example::among(&P::files()), ..Self::without_files::<P>() }
    }

    pub(crate) fn without_files<P: Problem>() -> Self {
        let parts = Arc::new(Native::<P>(PhantomData));
        Self {
            name: P::Rules::NAME.to_owned(),
            path: None,
            time_limit: P::Rules::TIME_LIMIT,
            memory_limit: P::Rules::MEMORY_LIMIT_MIB << 20,
            examples: Vec::new(),
            generator: Some(parts.clone()),
            validator: Some(parts.clone()),
            solver: Some(parts.clone()),
            oracle: Some(Arc::new(Oracle::<P>(PhantomData))),
            checker: parts,
            protocol: Arc::new(Batch),
        }
    }
}

struct Native<P>(PhantomData<fn() -> P>);
struct Oracle<P>(PhantomData<fn() -> P>);

fn cases_of<P: Problem>(input: &[u8]) -> Option<Vec<CaseOf<P>>> {
    read_cases::<P::Rules>(&mut Reader::new(input, Strictness::Lenient)).ok()
}

fn trusted<T>(part: &str, work: impl FnOnce() -> T) -> Result<T, Fault> {
    catch(work).map_err(|panic| Fault::new(format!("the {part} {panic}")))
}

impl<P: Problem> Generator for Native<P> {
    fn generate(&self, source: &mut Source, recipe: Recipe) -> Result<Option<Generated>, Fault> {
        trusted("generator", || {
            let generate = match (recipe.method, P::PLANT) {
                (Method::Planted, Some(plant)) => {
                    let (case, answer) = source.attempt(MOST_TRIES, plant)?;
                    let mut planted = Writer::default();
                    P::Rules::write_answer(&case, &answer, &mut planted);
                    let input = write_cases::<P::Rules>(&[case]);
                    let planted = Some(planted.into_bytes());
                    return Some(Generated { planted, ..Generated::new(input) });
                }
                (Method::Family(index), _) => P::FAMILIES[index].generate,
                _ => P::generate,
            };
            let cases = generate_cases::<P::Rules>(source, generate, recipe.fill)?;
            Some(Generated::new(write_cases::<P::Rules>(&cases)))
        })
    }

    fn families(&self) -> Vec<FamilyInfo> {
        let families = P::FAMILIES.iter();
        families.map(|it| FamilyInfo { name: it.name.into(), defeats: it.defeats.into() }).collect()
    }

    fn tiny_domain(&self) -> Option<String> {
        Some(P::TINY_DOMAIN.to_owned())
    }
}

impl<P: Problem> Validator for Native<P> {
    fn validate(&self, input: &[u8], strictness: Strictness) -> Result<Validity, Fault> {
        trusted("reader", || visit_cases::<P::Rules>(&mut Reader::new(input, strictness), drop))
            .map_err(|fault| fault.on(input))
    }

    fn outline(&self, input: &[u8]) -> Option<Outline> {
        let mut reader = Reader::new(input, Strictness::Lenient).outlined();
        visit_cases::<P::Rules>(&mut reader, drop).ok()?;
        Some(reader.into_outline())
    }

    fn tidy(&self, input: &[u8]) -> Option<Vec<u8>> {
        Some(write_cases::<P::Rules>(&cases_of::<P>(input)?))
    }

    fn simplify(&self, input: &[u8], take: &mut dyn FnMut(Vec<u8>) -> bool) -> bool {
        let Some(mut cases) = cases_of::<P>(input) else { return false };
        if blank_cases::<P>(&cases, take) {
            return true;
        }
        (0..cases.len()).any(|index| {
            let original = cases[index].clone();
            let taken = P::Rules::simplify(&original, &mut |simpler| {
                cases[index] = simpler;
                take(write_cases::<P::Rules>(&cases))
            });
            cases[index] = original;
            taken
        })
    }

    fn figures(&self, input: &[u8]) -> Vec<Figure> {
        cases_of::<P>(input).iter().flatten().filter_map(P::Rules::figure).collect()
    }

    fn draw(&self, input: &[u8]) -> Option<String> {
        let pictures: Option<Vec<_>> = cases_of::<P>(input)?.iter().map(P::Rules::draw).collect();
        Some(pictures?.join("\n"))
    }
}

/// Where the number of cases matters and their contents do not, offers the generator's simplest
/// case in place of whole stretches of them.
fn blank_cases<P: Problem>(cases: &[CaseOf<P>], take: &mut dyn FnMut(Vec<u8>) -> bool) -> bool {
    let blank =
        (cases.len() > 3).then(|| P::generate(&mut Source::replay(Vec::new(), Size::Small)));
    let Some(blank) = blank.flatten() else { return false };
    let (count, last) = (cases.len(), cases.len() - 1);
    let halves = (1..=count.ilog2()).flat_map(|level| {
        let length = count.div_ceil(1 << level);
        (0..count).step_by(length).map(move |from| from..count.min(from + length))
    });
    let stretches = [0..count, 1..last].into_iter().chain(halves);
    stretches.filter(|it| cases[it.clone()].iter().any(|case| *case != blank)).take(32).any(
        |stretch| {
            let mut blanked = cases.to_vec();
            blanked[stretch].fill(blank.clone());
            take(write_cases::<P::Rules>(&blanked))
        },
    )
}

/// Answers each case as it is read, so that only one is in memory. `None` gives up on the file.
fn answer_with<P: Problem>(
    input: &[u8],
    mut solve: impl FnMut(&CaseOf<P>) -> Option<AnswerOf<P>>,
) -> Reply {
    let (mut out, mut label, mut gave_up) = (Writer::with_capacity(128), None, false);
    let read = catch(|| {
        visit_cases::<P::Rules>(&mut Reader::new(input, Strictness::Lenient), |case| {
            match if gave_up { None } else { solve(&case) } {
                Some(answer) => {
                    label = label.or_else(|| P::Rules::label(&case, &answer));
                    P::Rules::write_answer(&case, &answer, &mut out);
                }
                None => gave_up = true,
            }
        })
    });
    match read {
        Err(reason) => Reply::Failed { verdict: Verdict::Crash, reason },
        Ok(Err(flaw)) => Reply::Unreadable(flaw),
        Ok(Ok(_)) if gave_up => Reply::OutOfReach,
        Ok(Ok(warnings)) => Reply::Answered { output: out.into_bytes(), label, warnings },
    }
}

impl<P: Problem> Answerer for Native<P> {
    fn name(&self) -> String {
        "the solver".to_owned()
    }

    fn answer(&self, input: &[u8], _: Patience) -> Result<Reply, Fault> {
        Ok(answer_with::<P>(input, |case| Some(P::solve(case))))
    }

    fn check_relations(&self, input: &[u8]) -> Option<Result<(), (Verdict, String)>> {
        if P::RELATIONS.is_empty() {
            return None;
        }
        let check_case = |case: &CaseOf<P>| {
            let answer = P::solve(case);
            P::RELATIONS.iter().try_for_each(|relation| {
                // A fixed seed makes the result depend on the case alone, as shrinking needs.
                (relation.holds)(case, &answer, P::solve, &mut Source::random(0, Size::Max))
                    .map_err(|why| format!("the relation \"{}\" fails: {why}", relation.name))
            })
        };
        let cases = cases_of::<P>(input)?;
        Some(match catch(|| cases.iter().try_for_each(check_case)) {
            Ok(held) => held.map_err(|why| (Verdict::WrongAnswer, why)),
            Err(panic) => Err((Verdict::Crash, panic)),
        })
    }

    fn explain(&self, input: &[u8]) -> Option<String> {
        let explain = |case| P::Rules::explain(case, &P::solve(case));
        let cases = cases_of::<P>(input)?;
        Some(cases.iter().map(explain).collect::<Option<Vec<_>>>()?.join("\n"))
    }
}

impl<P: Problem> Answerer for Oracle<P> {
    fn name(&self) -> String {
        "the oracle".to_owned()
    }

    fn answer(&self, input: &[u8], patience: Patience) -> Result<Reply, Fault> {
        let mut steps_left = if patience == Patience::Little { FEW_STEPS } else { MANY_STEPS };
        Ok(answer_with::<P>(input, |case| {
            steps_left -= P::oracle_steps(case);
            (steps_left >= 0.0).then(|| P::oracle(case))
        }))
    }

    fn reach(&self) -> Option<String> {
        Some(P::ORACLE_REACH.to_owned())
    }
}

impl<P: Problem> Checker for Native<P> {
    fn check(&self, input: &[u8], output: &[u8], reference: &[u8]) -> Result<Judgement, Fault> {
        let Some(check) = P::Rules::CHECKER else { return Ok(compare_tokens(output, reference)) };
        let cases =
            cases_of::<P>(input).ok_or_else(|| Fault::new("the input is invalid").on(input))?;
        trusted("checker", || check(&cases, output, reference)).map_err(|fault| fault.on(input))
    }

    fn compares_tokens(&self) -> bool {
        P::Rules::CHECKER.is_none()
    }
}
