//! The input language. A [`Spec`] describes a problem's input once, and is then its generator, its
//! validator and its shrinker.
//!
//! ```
//! use hardcase_core::{Generator, Recipe, Size, Source, Strictness, Validator};
//!
//! let spec = hardcase_spec::Spec::parse("input.spec", b"n: 1..9\np[n]: permutation\n").unwrap();
//! let made = spec.require(&mut Source::random(1, Size::Small), Recipe::default()).unwrap();
//! assert!(spec.validate(&made.input, Strictness::Strict).unwrap().is_ok());
//! assert!(spec.validate(b"2\n1 1\n", Strictness::Strict).unwrap().is_err());
//! ```

mod figure;
mod literals;
mod long;
mod make;
mod pieces;
mod program;
mod promises;
mod read;
mod seen;
mod simplify;
mod state;
mod syntax;
mod value;

use hardcase_core::{
    FamilyInfo, Fault, Figure, Fill, Flaw, Generated, Generator, Method, Outline, Reader, Recipe,
    ShortfallKind, Size, Source, Strictness, Validator, Validity, Writer, printable, quote,
    with_unix_lines,
};

pub use literals::Literals;
use make::{
    Failure, Family, MOST_FILE_TRIES, MOST_VALUES, Plan, Scale, Shortfall, Style, Why, Wishes,
};
pub use make::{Pattern, Topic};
use program::Program;
use read::Walker;
use state::{MOST_STEPS, State};
use syntax::Slip;
pub use syntax::constants::Constants;
use syntax::constants::Filled;

#[derive(Debug)]
pub struct Spec {
    /// What messages call it.
    name: String,
    text: Vec<u8>,
    program: Program,
    plan: Plan,
    families: Vec<Family>,
}

/// What is wrong with a spec, and what to do about it.
#[derive(Clone, Debug)]
pub struct Mistake {
    pub flaw: Flaw,
    pub hint: String,
}

/// A line of a spec, with `words` added to the comment at its end. One that says nothing gets none.
pub fn with_comment(line: &str, words: &str) -> String {
    let start = line.trim_start();
    if start.is_empty() || start.starts_with('#') || start == "}" {
        line.to_owned()
    } else if line.contains("  # ") {
        format!("{line}; {words}")
    } else {
        format!("{line}  # {words}")
    }
}

impl Spec {
    pub fn parse(name: &str, text: &[u8]) -> Result<Self, Mistake> {
        Self::parse_with(name, text, &Constants::new())
    }

    /// Where names may stand for `constants`.
    pub fn parse_with(name: &str, text: &[u8], constants: &Constants) -> Result<Self, Mistake> {
        Self::with_promise(name, text, None, constants)
    }

    /// The same inputs, but only those that keep `promise` too. A mistake's place is in `promise`.
    pub fn narrowed(
        &self,
        name: &str,
        promise: &str,
        constants: &Constants,
    ) -> Result<Self, Mistake> {
        let own = [self.text.trim_ascii_end(), b"\n# and also: "].concat();
        Self::with_promise(
            name,
            &[&own, promise.trim().as_bytes()].concat(),
            Some(own.len()),
            constants,
        )
    }

    fn with_promise(
        name: &str,
        text: &[u8],
        promise: Option<usize>,
        constants: &Constants,
    ) -> Result<Self, Mistake> {
        let skipped = promise.unwrap_or(0);
        let mistake = |Slip { span, message, hint }| {
            let span = span.start.saturating_sub(skipped)..span.end.saturating_sub(skipped);
            Mistake { flaw: Flaw::new(&text[skipped..], span, message), hint }
        };
        let filled = Filled::new(text, skipped, constants).map_err(mistake)?;
        let program = syntax::parse(&filled.text, promise.unwrap_or(filled.text.len()));
        let program = program.map_err(|slip| {
            mistake(Slip {
                span: filled.origin(slip.span.start)..filled.origin(slip.span.end),
                ..slip
            })
        })?;
        let plan = Plan::new(&program);
        Ok(Self {
            name: name.to_owned(),
            text: filled.text,
            families: make::families(&program, &plan),
            plan,
            program,
        })
    }

    /// A Python program with the same verdicts as strict validation, for a judge: it reads stdin,
    /// and exits with 42 or 43. Given the name of one of `subtasks`, it holds to that one.
    pub fn python_validator(&self, subtasks: &[(&str, &Self)]) -> String {
        let all = [("", self)].into_iter().chain(subtasks.iter().copied());
        let all =
            std::collections::BTreeMap::from_iter(all.map(|(name, own)| (name, &own.program)));
        let json = serde_json::to_string(&all).and_then(|json| serde_json::to_string(&json));
        let program = format!("PROGRAMS = {}", json.expect("a program is plain data"));
        let comments =
            String::from_iter(printable(&self.text).lines().map(|line| format!("#   {line}\n")));
        format!(
            "#!/usr/bin/env python3\n#\n{comments}\n{}",
            include_str!("validator.py").replacen("PROGRAMS = \"{}\"", &program, 1)
        )
    }

    /// One that is a few edits from `parent`, or else any. `None` if the input has no lists.
    pub fn pattern(&self, parent: Option<&Pattern>, random: &mut Source) -> Option<Pattern> {
        let field_roles =
            Some(&self.plan.field_roles).filter(|field_roles| !field_roles.lists.is_empty())?;
        Some(match parent {
            Some(parent) => parent.clone().mutated(field_roles, random),
            None => Pattern::random(field_roles, random),
        })
    }

    /// The input whose counts are in proportion to `size`, and the least size at which a limit
    /// would stop one of them.
    pub fn follow(&self, pattern: &Pattern, size: usize) -> Option<(Vec<u8>, usize)> {
        let (scale, source) = (Scale::new(pattern, size), &mut Source::uniform(0, Size::Max));
        let wishes = Wishes { style: Some(Style::PLAIN), scale: Some(&scale), ..Wishes::default() };
        let (input, _) =
            make::make(&self.program, &self.plan, source, Fill::One, wishes).ok()??;
        Some((input, scale.limit.get()))
    }

    /// An input with some of `literals` in it, or with near misses of them.
    pub fn draw_with(&self, literals: &Literals, source: &mut Source) -> Option<Vec<u8>> {
        let wishes = Wishes { literals: Some(literals), ..Wishes::default() };
        Some(make::make(&self.program, &self.plan, source, Fill::Any, wishes).ok()??.0)
    }

    /// Of any list or text.
    pub fn greatest_count(&self) -> i128 {
        let roles = &self.plan.field_roles;
        roles.sizes.iter().map(|&slot| roles.greatest[slot]).max().unwrap_or(0)
    }

    /// As at full size, but with no count above `longest`. Past the last family, it is a random input.
    pub fn draw_up_to(
        &self,
        longest: usize,
        family: usize,
        source: &mut Source,
    ) -> Option<Vec<u8>> {
        let style = self.families.get(family).map(|family| family.style);
        let wishes = Wishes { style, longest: Some(longest as i128), ..Wishes::default() };
        Some(
            source
                .at_size(Size::Max, |source| {
                    make::make(&self.program, &self.plan, source, Fill::One, wishes)
                })
                .ok()??
                .0,
        )
    }

    /// What a program must do for the family called `name` to mean anything to it.
    pub fn topic(&self, name: &str) -> Topic {
        self.families
            .iter()
            .find(|family| family.name == name)
            .map_or(Topic::Any, |family| family.topic)
    }

    fn read<'p, T>(
        &'p self,
        input: Reader,
        read: impl FnOnce(Walker<'p, '_, '_>) -> T,
    ) -> Result<T, Fault> {
        let mut state = State::new(&self.program, input.bytes_left());
        let result = read(Walker::new(&self.program, &mut state, input));
        match state.is_exhausted() {
            true => Err(Fault::new(format!(
                "{} takes more than the limit of {MOST_STEPS} steps to check this input",
                self.name
            ))),
            false => Ok(result),
        }
    }

    /// With the warnings.
    fn outlined(&self, input: &[u8], strictness: Strictness) -> Option<(Outline, Vec<Flaw>)> {
        let read = self.read(Reader::new(input, strictness).outlined(), |mut walker| {
            walker.file().ok().map(|warnings| (walker.input.into_outline(), warnings))
        });
        read.ok()?
    }

    /// Strictly if it can be, since white space may be data; then with only its line ends mended;
    /// else leniently.
    fn read_somehow<'p, T>(
        &'p self,
        input: &[u8],
        read: impl Fn(Walker<'p, '_, '_>) -> Result<T, Flaw>,
    ) -> Result<Result<T, Flaw>, Fault> {
        if let Ok(found) = self.read(Reader::new(input, Strictness::Strict), &read)? {
            return Ok(Ok(found));
        }
        match self.read(Reader::new(&with_unix_lines(input), Strictness::Strict), &read)? {
            Err(_) => self.read(Reader::new(input, Strictness::Lenient), &read),
            found => Ok(found),
        }
    }

    fn admit(&self, shortfall: Shortfall) -> hardcase_core::Shortfall {
        let kind = match shortfall {
            Shortfall::Smaller(_) => ShortfallKind::OtherSize,
            Shortfall::HeldDown(..) => ShortfallKind::HeldDown,
            Shortfall::Values(_) | Shortfall::Family(_) => ShortfallKind::OtherShape,
        };
        let (span, words) = match shortfall {
            Shortfall::Smaller(span) => {
                (span, "was not kept at full size, so the input is smaller".into())
            }
            Shortfall::HeldDown(span, values) => {
                (span, format!("was held down, to keep the file to about {values} values"))
            }
            Shortfall::Values(span) => {
                (span, "rules out the family's values, so it has others".into())
            }
            Shortfall::Family(span) => {
                (span, "rules out the family, so the input is a random one".into())
            }
        };
        let (part, line) = (&self.text[span.clone()], Flaw::new(&self.text, span, "").line());
        let part = quote(part.strip_suffix(b":").unwrap_or(part));
        kind.because(format!("{}, line {line}: {part} {words}", self.name))
    }

    fn explain(&self, Failure { span, why }: Failure) -> Fault {
        let (part, line) =
            (quote(&self.text[span.clone()]), Flaw::new(&self.text, span, "").line());
        let tried = format!("in up to {MOST_FILE_TRIES} tries at each size");
        let message = match why {
            Why::Broken => {
                format!("{part} never held {tried}; narrow the ranges, or write a generator")
            }
            Why::EmptyRange => format!("the range of {part} was always empty {tried}"),
            Why::TooLarge => {
                format!("{part} needs more than the limit of {MOST_VALUES} values in a file")
            }
            Why::TooFewRows => format!("{part} needs more distinct rows than there are"),
            Why::NoRoom => format!("the ranges have too little room for the promise of {part}"),
            Why::NoSuchGraph => {
                format!("no graph was found for {part} {tried}; check its number of edges")
            }
            Why::LooksLikeTheEnd => format!("every pass of {part} starts with its own last line"),
            Why::NoValue(trouble) => format!("cannot work out {part}: {}", trouble.words()),
        };
        Fault::new(format!("{}, line {line}: {message}", self.name))
    }
}

impl Generator for Spec {
    fn generate(&self, source: &mut Source, recipe: Recipe) -> Result<Option<Generated>, Fault> {
        let family =
            if let Method::Family(index) = recipe.method { self.families.get(index) } else { None };
        let wishes = Wishes { style: family.map(|family| family.style), ..Wishes::default() };
        let made = make::make(&self.program, &self.plan, source, recipe.fill, wishes);
        Ok(made.map_err(|failure| self.explain(failure))?.map(|(input, shortfall)| Generated {
            shortfall: shortfall.map(|shortfall| self.admit(shortfall)),
            ..Generated::new(input)
        }))
    }

    fn families(&self) -> Vec<FamilyInfo> {
        self.families
            .iter()
            .map(|it| FamilyInfo { name: it.name.clone(), defeats: it.defeats.into() })
            .collect()
    }

    fn tiny_domain(&self) -> Option<String> {
        let domain = "one case; counts up to 3, or one above their least; each field's three \
            values nearest zero; two characters of each class; trees whose parents come first";
        Some(domain.to_owned())
    }
}

impl Validator for Spec {
    fn validate(&self, input: &[u8], strictness: Strictness) -> Result<Validity, Fault> {
        match strictness {
            Strictness::Strict => {
                self.read(Reader::new(input, strictness), |mut walker| walker.file())
            }
            Strictness::Lenient => self.read_somehow(input, |mut walker| walker.file()),
        }
    }

    fn outline(&self, input: &[u8]) -> Option<Outline> {
        let mut outlines = [Strictness::Strict, Strictness::Lenient].into_iter();
        outlines.find_map(|strictness| Some(self.outlined(input, strictness)?.0))
    }

    fn outline_if_it_passes(&self, input: &[u8]) -> Option<Outline> {
        let (outline, warnings) = self.outlined(input, Strictness::Strict)?;
        warnings.is_empty().then_some(outline)
    }

    fn tidy(&self, input: &[u8]) -> Option<Vec<u8>> {
        let copy = self.read_somehow(input, |mut walker| {
            walker.copy = Some(Writer::with_capacity(input.len()));
            walker.file().map(|_| walker.copy)
        });
        copy.ok()?.ok()?.map(Writer::into_bytes)
    }

    fn figures(&self, input: &[u8]) -> Vec<Figure> {
        let sketches = self.read(Reader::new(input, Strictness::Strict), |mut walker| {
            walker.sketches = Some(Vec::new());
            walker.file().ok().and(walker.sketches)
        });
        sketches
            .iter()
            .flatten()
            .flatten()
            .filter_map(|it| it.figure(&self.program, input))
            .collect()
    }

    fn simplify(&self, input: &[u8], take: &mut dyn FnMut(Vec<u8>) -> bool) -> bool {
        let texts = self.read(Reader::new(input, Strictness::Strict), |mut walker| {
            walker.texts = Some(Vec::new());
            walker.file().ok().and(walker.texts)
        });
        texts.ok().flatten().is_some_and(|texts| simplify::simplify(input, &texts, take))
    }
}
