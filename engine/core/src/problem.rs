//! A problem's rules together with its generator, solver and oracle.

use std::borrow::Cow;
use std::fmt::Debug;
use std::path::Path;

use crate::bytes::decode;
use crate::rules::Rules;
use crate::source::{Size, Source};

/// How often a generator may discard a case in a row before it is blamed.
pub(crate) const MOST_TRIES: u32 = 200;

const MOST_PACKED_CASES: usize = 3_000;

/// One case of problem `P`.
pub type CaseOf<P> = <<P as Problem>::Rules as Rules>::Case;
/// The answer to one case of problem `P`.
pub type AnswerOf<P> = <<P as Problem>::Rules as Rules>::Answer;

/// Builds a case around an answer that is known without solving it.
pub type Plant<R> = fn(&mut Source) -> Option<(<R as Rules>::Case, <R as Rules>::Answer)>;
/// A solver, as handed to a [`Relation`].
pub type Solve<R> = fn(&<R as Rules>::Case) -> <R as Rules>::Answer;
/// Tests the solver's answer to a case, and says what is wrong.
pub type RelationFn<R> =
    fn(&<R as Rules>::Case, &<R as Rules>::Answer, Solve<R>, &mut Source) -> Result<(), String>;

/// A named kind of hard case.
pub struct Family<R: Rules> {
    pub name: &'static str,
    /// What kind of program it breaks.
    pub defeats: &'static str,
    pub generate: fn(&mut Source) -> Option<R::Case>,
}

/// Something true of every right solver that takes no oracle to test, such as "mirroring the
/// picture changes nothing".
pub struct Relation<R: Rules> {
    pub name: &'static str,
    pub holds: RelationFn<R>,
}

/// For relations: an error unless the two are equal.
pub fn expect_same<T: Debug + PartialEq>(expected: &T, found: &T) -> Result<(), String> {
    if expected == found {
        return Ok(());
    }
    let brief = |value: &T| format!("{value:?}").chars().take(200).collect::<String>();
    Err(format!("expected {}, found {}", brief(expected), brief(found)))
}

/// A file of a problem, named as in a problem folder, such as `samples/1.in`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub path: String,
    pub contents: Cow<'static, [u8]>,
}

impl File {
    /// The files in `samples/` and `regressions/` of `folder`, for [`Problem::files`].
    ///
    /// # Panics
    /// If `folder` is missing, or a file cannot be read.
    pub fn all_in(folder: impl AsRef<Path>) -> Vec<Self> {
        let (folder, mut files) = (folder.as_ref(), Vec::new());
        assert!(folder.is_dir(), "{} is not a folder", folder.display());
        for inner in ["regressions", "samples"] {
            let entries = std::fs::read_dir(folder.join(inner)).into_iter().flatten().flatten();
            for entry in entries.filter(|entry| entry.path().is_file()) {
                let path = format!("{inner}/{}", entry.file_name().display());
                let bytes = std::fs::read(entry.path());
                let bytes = bytes.unwrap_or_else(|error| panic!("cannot read {path}: {error}"));
                files.push(Self { path, contents: decode(bytes).into() });
            }
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files
    }
}

/// Everything needed to fuzz and verify a problem.
pub trait Problem: 'static {
    /// The format. It is often `Self`.
    type Rules: Rules;

    /// In words, exactly what [`generate`](Self::generate) can make at [`Size::Tiny`].
    const TINY_DOMAIN: &'static str = "whatever the generator makes at size tiny";
    /// In words, how far the oracle reaches.
    const ORACLE_REACH: &'static str = "small inputs";
    /// Hard cases by name, which are generated beside the general ones.
    const FAMILIES: &'static [Family<Self::Rules>] = &[];
    /// Checks of the solver for inputs past the oracle's reach.
    const RELATIONS: &'static [Relation<Self::Rules>] = &[];
    /// A generator of cases whose answers are known at any size.
    const PLANT: Option<Plant<Self::Rules>> = None;

    /// Makes one valid case. `None` discards the try, and should be rare.
    fn generate(source: &mut Source) -> Option<CaseOf<Self>>;

    /// The optimised solution.
    fn solve(case: &CaseOf<Self>) -> AnswerOf<Self>;

    /// The rules, written literally.
    fn oracle(case: &CaseOf<Self>) -> AnswerOf<Self>;

    /// Roughly how many nanosecond-sized steps the oracle takes, which decides where it is used:
    /// a search asks it up to 5 million.
    fn oracle_steps(case: &CaseOf<Self>) -> f64;

    /// The statement, samples, regressions and programs. Stored inputs are tried before any other,
    /// and [`File::all_in`] reads them from the folder that `hardcase promote` writes to.
    fn files() -> Vec<File> {
        Vec::new()
    }
}

/// Fills a file with cases from `generate`, as many as suit the source's size.
pub(crate) fn generate_cases<R: Rules>(
    source: &mut Source,
    generate: impl Fn(&mut Source) -> Option<R::Case>,
    fill: Fill,
) -> Option<Vec<R::Case>> {
    let most = R::CASES.most();
    let (count, sizes): (usize, &[Size]) = match (fill, source.size()) {
        _ if most == 1 => (1, &[source.size()]),
        (Fill::Full, Size::Max) => (most, &[Size::Max]),
        (Fill::Full, size) => (most.min(MOST_PACKED_CASES), &[size]),
        (Fill::One, size) | (_, size @ Size::Tiny) => (1, &[size]),
        (_, Size::Small) => (source.pick(&[1, 1, 1, 2, 2, 3]).min(most), &[Size::Small]),
        (_, Size::Medium) => (source.count(1..=most.min(12)), &[Size::Medium, Size::Small]),
        (Fill::Any, Size::Max) => match source.branch(4) {
            0 => (source.even(1..=2), &[Size::Max]),
            1 => (source.even(2..=most.min(5)), &[Size::Max, Size::Small]),
            2 => (most, &[Size::Small, Size::Medium]),
            _ => (most, &[Size::Max]),
        },
    };
    let (mut room, mut made) = (R::TOTAL.map_or(u64::MAX, |total| total.most), 0);
    let cases = source.repeat(count, |source| {
        // Sizes alternate, so that state left over from a large case spoils a small one.
        let size = sizes[made % sizes.len()];
        made += 1;
        if room == 0 {
            return None;
        }
        let case = source.at_size(size, |source| source.attempt(MOST_TRIES, &generate))?;
        let weight = R::TOTAL.map_or(0, |total| (total.of)(&case));
        let fits = weight <= room;
        room = room.saturating_sub(weight);
        fits.then_some(case)
    });
    let cases: Vec<_> = cases.into_iter().flatten().collect();
    (!cases.is_empty()).then_some(cases)
}

/// How many cases a generated file holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fill {
    /// The source decides.
    #[default]
    Any,
    One,
    /// As many as the limits allow; below [`Size::Max`], up to a few thousand.
    Full,
}
