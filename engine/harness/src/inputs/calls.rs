//! The calls that made a package's tests, made again with fresh seeds and smaller numbers.

use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use hardcase_core::{FamilyInfo, Fault, Generated, Generator, Method, Recipe, Size, Source};
use hardcase_package::Call;
use hardcase_run::{Executable, Limits, Program, Request};

/// By size: the greatest number that a call is given, and the longest test of one that has none.
const GREATEST: [u64; 4] = [4, 10, 300, u64::MAX];
const LONGEST: [u64; 4] = [200, 2 << 10, 100 << 10, u64::MAX];
/// Numbers up to this are more likely to choose a mode than to give a size.
const GREATEST_MODE: u64 = 3;
/// Numbers that no longer fit together can make a generator loop for ever.
const SHORT_TIME: Duration = Duration::from_millis(400);
const MOST_HANGS: u32 = 3;

struct Known {
    call: Call,
    /// Its place among the programs.
    program: usize,
    /// The numbers in its arguments that may be sizes, each once and in order.
    sizes: Vec<u64>,
    bytes: u64,
}

pub struct Calls {
    /// Each with the number of times that it has hung.
    programs: Vec<(Executable, AtomicU32)>,
    calls: Vec<Known>,
}

/// What comes before the number that ends `word`, as in `-n=100`, and that number.
fn number_in(word: &str) -> Option<(&str, u64)> {
    let (name, digits) = word.split_at(word.rfind('=').map_or(0, |at| at + 1));
    Some((name, digits.parse().ok().filter(|&number| number > GREATEST_MODE)?))
}

impl Calls {
    /// `programs` are named as the calls name theirs. `data` holds the tests that these made.
    pub fn new(calls: &[Call], programs: Vec<Executable>, data: Option<&Path>) -> Option<Self> {
        let known = calls.iter().filter_map(|call| {
            let program = programs.iter().position(|built| built.name == call.program.name)?;
            let words =
                call.arguments.iter().enumerate().filter(|(place, _)| !call.seeds.contains(place));
            let mut sizes = Vec::from_iter(words.filter_map(|(_, word)| Some(number_in(word)?.1)));
            sizes.sort_unstable();
            sizes.dedup();
            let test = data
                .zip(call.test.as_ref())
                .and_then(|(data, test)| data.join(test).metadata().ok());
            Some(Known {
                call: call.clone(),
                program,
                sizes,
                bytes: test.map_or(u64::MAX, |file| file.len()),
            })
        });
        let calls = Vec::from_iter(known);
        let programs = programs.into_iter().map(|built| (built.plain(), 0.into())).collect();
        (!calls.is_empty()).then_some(Self { programs, calls })
    }
}

impl Known {
    /// Smaller numbers keep the order of the old ones, and equal ones stay equal.
    fn arguments(&self, source: &mut Source, is_scaled: bool) -> Vec<String> {
        let mut sizes = self.sizes.clone();
        if is_scaled {
            let greatest = source.scale(GREATEST);
            sizes.iter_mut().for_each(|size| *size = source.count(1..=greatest.min(*size)));
            sizes.sort_unstable();
        }
        let seed = source.seed() % (1 << 31);
        let words =
            self.call.arguments.iter().enumerate().map(|(place, word)| match number_in(word) {
                _ if self.call.seeds.contains(&place) => {
                    format!(
                        "{}{seed}",
                        word.trim_end_matches(|letter: char| letter.is_ascii_digit())
                    )
                }
                Some((name, size)) => {
                    format!("{name}{}", sizes[self.sizes.partition_point(|&own| own < size)])
                }
                None => word.clone(),
            });
        // testlib takes its seed from all the arguments, whether they are read or not.
        words.chain(self.call.seeds.is_empty().then(|| seed.to_string())).collect()
    }
}

impl Generator for Calls {
    fn generate(&self, source: &mut Source, recipe: Recipe) -> Result<Option<Generated>, Fault> {
        let (longest, is_full) = (source.scale(LONGEST), source.size() == Size::Max);
        let fitting = self.calls.iter().filter(|known| {
            let is_meant =
                !matches!(recipe.method, Method::Family(place) if place != known.program);
            is_meant && (known.bytes <= longest || !known.sizes.is_empty())
        });
        let fitting = Vec::from_iter(fitting);
        let Some(last) = fitting.len().checked_sub(1) else { return Ok(None) };
        let known = fitting[source.even(0..=last)];
        let (built, hangs) = &self.programs[known.program];
        let arguments = known.arguments(source, !is_full);
        if !is_full && hangs.load(Relaxed) >= MOST_HANGS {
            return Ok(None);
        }
        let program = Program::new(built.clone().with_arguments(arguments), Limits::TRUSTED);
        let time =
            (!is_full).then_some(if built.starts_slowly() { 4 * SHORT_TIME } else { SHORT_TIME });
        let mut run =
            program.run(Request { collect: &known.call.file, time, ..Request::default() })?;
        hangs.fetch_add(program.timeouts() as u32, Relaxed);
        let written = std::mem::take(&mut run.collected);
        let input = run
            .into_output()
            .ok()
            .map(|printed| if written.is_empty() { printed } else { written });
        // A size that a call does not name may still be large.
        let most = longest.saturating_mul(20);
        Ok(input.filter(|input| input.len() as u64 <= most).map(Generated::new))
    }

    fn families(&self) -> Vec<FamilyInfo> {
        let family = |(built, _): &(Executable, _)| FamilyInfo {
            name: Path::new(&built.name).file_stem().unwrap_or_default().display().to_string(),
            defeats: String::new(),
        };
        self.programs.iter().map(family).collect()
    }

    fn is_program(&self) -> bool {
        true
    }
}
