//! A problem as the harness sees it: parts that work on text, whether they are Rust functions or
//! a user's programs.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::check::{Award, Judgement};
use crate::example::{Example, ExampleKind};
use crate::fault::Fault;
use crate::problem::Fill;
use crate::rules::Figure;
use crate::source::Source;
use crate::text::{Field, Flaw, NO_LIMIT, Outline, Strictness};
use crate::trial::{Observed, Protocol};

/// What kind of input to make. The source has the size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Recipe {
    pub method: Method,
    pub fill: Fill,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    #[default]
    General,
    /// The family at this place in [`Generator::families`].
    Family(usize),
    /// An input built around a known answer, if the generator can; else a general one.
    Planted,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Generated {
    pub input: Vec<u8>,
    /// The answer that it was built around.
    pub planted: Option<Vec<u8>>,
    pub shortfall: Option<Shortfall>,
}

/// How an input differs from the size or the family that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shortfall {
    pub kind: ShortfallKind,
    /// The rule or the refusal that is the cause.
    pub words: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ShortfallKind {
    /// It is what was asked for, as far as one file can hold that.
    HeldDown,
    OtherSize,
    OtherShape,
    /// Its generator knows no sizes, which is nobody's fault.
    AnySize,
}

impl ShortfallKind {
    pub fn because(self, words: impl Into<String>) -> Shortfall {
        Shortfall { kind: self, words: words.into() }
    }
}

impl Generated {
    pub fn new(input: Vec<u8>) -> Self {
        Self { input, planted: None, shortfall: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FamilyInfo {
    pub name: String,
    pub defeats: String,
}

pub trait Generator: Send + Sync {
    /// `None` if these choices make no input.
    fn generate(&self, source: &mut Source, recipe: Recipe) -> Result<Option<Generated>, Fault>;

    /// For a random source, where making no input is the generator's fault.
    fn require(&self, source: &mut Source, recipe: Recipe) -> Result<Generated, Fault> {
        let made = self.generate(source, recipe)?;
        made.ok_or_else(|| Fault::new("the generator discarded every try"))
    }

    fn families(&self) -> Vec<FamilyInfo> {
        Vec::new()
    }

    /// The input of its tiny domain that these choices make, if any.
    fn enumerate(&self, odometer: &mut Source) -> Result<Option<Generated>, Fault> {
        self.generate(odometer, Recipe::default())
    }

    /// In words, what it makes at size tiny, if that can be enumerated.
    fn tiny_domain(&self) -> Option<String> {
        None
    }

    /// Whether each call starts a process.
    fn is_program(&self) -> bool {
        false
    }

    /// Whether the source's size means anything to it.
    fn knows_sizes(&self) -> bool {
        true
    }

    /// Whether the same choices give the same input.
    fn is_repeatable(&self) -> bool {
        true
    }

    /// Whether its inputs can be shrunk through their choices. A bare seed cannot.
    fn shows_its_choices(&self) -> bool {
        true
    }
}

/// The warnings about a valid input, or the first flaw in an invalid one.
pub type Validity = Result<Vec<Flaw>, Flaw>;

/// Knows which texts are inputs, and perhaps their structure.
pub trait Validator: Send + Sync {
    fn validate(&self, input: &[u8], strictness: Strictness) -> Result<Validity, Fault>;

    /// Whether a draw, which may be nonsense, is valid. To hang or crash on it is to refuse it.
    fn passes(&self, input: &[u8], _: Patience) -> bool {
        matches!(self.validate(input, Strictness::Strict), Ok(Ok(warnings)) if warnings.is_empty())
    }

    /// Why a draw has not [passed](Self::passes), if that is known without another long wait.
    fn objection(&self, input: &[u8]) -> Option<String> {
        Some(self.validate(input, Strictness::Strict).ok()?.err()?.message().to_owned())
    }

    /// The structure of a valid input.
    fn outline(&self, _input: &[u8]) -> Option<Outline> {
        None
    }

    /// The same in one reading with [`passes`](Self::passes). `None` says nothing about the input.
    fn outline_if_it_passes(&self, _input: &[u8]) -> Option<Outline> {
        None
    }

    /// Whether an outline's limits are the problem's own, rather than guesses.
    fn knows_limits(&self) -> bool {
        true
    }

    /// A leniently valid input in the exact layout.
    fn tidy(&self, _input: &[u8]) -> Option<Vec<u8>> {
        None
    }

    /// Offers simpler inputs until `take` takes one; then returns true.
    fn simplify(&self, _input: &[u8], _take: &mut dyn FnMut(Vec<u8>) -> bool) -> bool {
        false
    }

    /// Whether each call starts a process.
    fn is_program(&self) -> bool {
        false
    }

    /// Why an input that it accepts may be illegal all the same.
    fn doubt(&self) -> Option<String> {
        None
    }

    /// A diagram of each case that has one.
    fn figures(&self, _input: &[u8]) -> Vec<Figure> {
        Vec::new()
    }

    /// A picture of the input for people.
    fn draw(&self, _input: &[u8]) -> Option<String> {
        None
    }
}

/// The ways in which a program can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    WrongAnswer,
    Crash,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    /// Right on one run and not on another, with the same input.
    Unstable,
}

impl Verdict {
    pub const ALL: [Self; 6] = [
        Self::WrongAnswer,
        Self::Crash,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
        Self::Unstable,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::WrongAnswer => "wrong answer",
            Self::Crash => "crash",
            Self::TimeLimit => "time limit",
            Self::MemoryLimit => "memory limit",
            Self::OutputLimit => "output limit",
            Self::Unstable => "nondeterministic",
        }
    }
}

/// How long an oracle or a validator may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patience {
    /// It is one input of thousands.
    Little,
    /// Someone asked for this very answer.
    Much,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    Answered {
        output: Vec<u8>,
        /// The kind of answer that the first case has.
        label: Option<&'static str>,
        warnings: Vec<Flaw>,
    },
    /// The input is past an oracle's reach.
    OutOfReach,
    Unreadable(Flaw),
    Failed {
        verdict: Verdict,
        reason: String,
    },
}

/// A solver, an oracle or a program under test.
pub trait Answerer: Send + Sync {
    /// What reports call it, such as "the oracle".
    fn name(&self) -> String;

    fn answer(&self, input: &[u8], patience: Patience) -> Result<Reply, Fault>;

    /// As a program under test: its reply, and what else was seen of the run.
    fn observe(&self, input: &[u8]) -> Result<(Reply, Observed), Fault> {
        Ok((self.answer(input, Patience::Much)?, Observed::default()))
    }

    /// The same with another time limit, if it has one.
    fn observe_within(&self, input: &[u8], _: Duration) -> Result<(Reply, Observed), Fault> {
        self.observe(input)
    }

    /// The same before an interactor, which is given the test's `answer` file.
    fn confront(&self, input: &[u8], _answer: Option<&[u8]>) -> Result<(Reply, Observed), Fault> {
        self.observe(input)
    }

    /// Tests its answers to `input` by relations. `None` if it has none.
    fn check_relations(&self, _input: &[u8]) -> Option<Result<(), (Verdict, String)>> {
        None
    }

    /// Whether each call starts a process. A program does not check its input.
    fn is_program(&self) -> bool {
        false
    }

    /// An account of its answer for people.
    fn explain(&self, _input: &[u8]) -> Option<String> {
        None
    }

    /// In words, the inputs that it can answer.
    fn reach(&self) -> Option<String> {
        None
    }
}

pub trait Checker: Send + Sync {
    fn check(&self, input: &[u8], output: &[u8], reference: &[u8]) -> Result<Judgement, Fault>;

    /// The same, with what a right output earns.
    fn mark(
        &self,
        input: &[u8],
        output: &[u8],
        reference: &[u8],
    ) -> Result<(Judgement, Option<Award>), Fault> {
        Ok((self.check(input, output, reference)?, None))
    }

    /// Whether it does no more than compare tokens, and so can give way to a laxer comparison.
    fn compares_tokens(&self) -> bool {
        false
    }
}

/// A problem's parts. A command asks only for those that it needs.
#[derive(Clone)]
pub struct Subject {
    pub name: String,
    /// The real path of its folder, spec or generator, which tells problems of one name apart.
    pub path: Option<PathBuf>,
    pub time_limit: Duration,
    /// In bytes.
    pub memory_limit: u64,
    pub examples: Vec<Example>,
    pub generator: Option<Arc<dyn Generator>>,
    pub validator: Option<Arc<dyn Validator>>,
    pub solver: Option<Arc<dyn Answerer>>,
    pub oracle: Option<Arc<dyn Answerer>>,
    pub checker: Arc<dyn Checker>,
    pub protocol: Arc<dyn Protocol>,
}

impl Subject {
    pub fn samples(&self) -> impl Iterator<Item = &Example> {
        self.examples.iter().filter(|example| example.kind == ExampleKind::Sample)
    }

    /// A learned format may fail to read a valid input, and then only guesses its outline.
    fn known_outline(&self, input: &[u8]) -> Outline {
        let validator = self.validator.as_ref().filter(|it| it.knows_limits());
        let outline = validator.and_then(|it| it.outline(input));
        outline
            .filter(|own| own.fields.iter().all(|field| field.hi != NO_LIMIT))
            .unwrap_or_default()
    }

    /// Each field of `input` with its limits, if those are known.
    pub fn fields(&self, input: &[u8]) -> Vec<Field> {
        self.known_outline(input).fields
    }

    /// The same for a generator's `input`, which [must be fair](Self::require_fair).
    pub fn fair_fields(&self, input: &[u8]) -> Result<Vec<Field>, Fault> {
        match self.validator.as_ref().and_then(|own| own.outline_if_it_passes(input)) {
            Some(outline) => Ok(outline.fields),
            None => self.require_fair(input).map(|()| self.fields(input)),
        }
    }

    /// The fields of `input` that say how large it is: counts of lists, and lengths.
    pub fn counts(&self, input: &[u8]) -> Vec<Field> {
        self.known_outline(input).into_counts()
    }

    pub fn require_generator(&self) -> Result<&dyn Generator, Fault> {
        self.generator.as_deref().ok_or_else(|| {
            self.lacks("generator", "samples, an input.spec or a generator.* in its folder")
        })
    }

    /// `None` unless `recipe` is for a family.
    pub fn family_of(&self, recipe: Recipe) -> Option<String> {
        let Method::Family(place) = recipe.method else { return None };
        Some(self.generator.as_ref()?.families().into_iter().nth(place)?.name)
    }

    /// Names the family that was being made, if any, as the culprit.
    pub fn blame_family(&self, recipe: Recipe, fault: Fault) -> Fault {
        let Some(name) = self.family_of(recipe) else { return fault };
        let remedy = "if hardcase.toml declares that family, mend its generator or its `args`";
        Fault { message: format!("in the family {name}, {fault}\n{remedy}"), ..fault }
    }

    pub fn require_validator(&self) -> Result<&dyn Validator, Fault> {
        self.validator.as_deref().ok_or_else(|| self.lacks("validator", "--validator"))
    }

    pub fn require_solver(&self) -> Result<&dyn Answerer, Fault> {
        self.solver.as_deref().ok_or_else(|| self.lacks("solution", "--solution"))
    }

    pub fn require_oracle(&self) -> Result<&dyn Answerer, Fault> {
        self.oracle.as_deref().ok_or_else(|| self.lacks("oracle", "--oracle"))
    }

    /// Something must be able to say what the right answer is.
    pub fn require_reference(&self) -> Result<(), Fault> {
        let any =
            self.oracle.is_some() || self.solver.is_some() || !self.protocol.needs_a_reference();
        any.then_some(()).ok_or_else(|| self.lacks("oracle or solution", "--oracle or --solution"))
    }

    pub fn lacks(&self, part: &str, remedy: &str) -> Fault {
        Fault::new(format!("{} has no {part}; give one with {remedy}", self.name))
    }
}
