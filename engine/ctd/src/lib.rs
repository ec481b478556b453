//! Scripts in the checktestdata language. A [`Script`] is a validator, is a generator when it is
//! run forwards, and can often be said as a spec.

mod make;
mod pattern;
mod program;
mod read;
mod state;
mod store;
mod syntax;
mod translate;
mod value;

use hardcase_core::{
    FamilyInfo, Fault, Flaw, Generated, Generator, Method, Outline, Recipe, ShortfallKind, Size,
    Source, Strictness, Validator, Validity, quote, simplify_blindly, with_unix_lines,
};

use make::{Family, Plan, Shortfall};
use program::{Program, Span};
use read::{Notes, Stop, Walker};
pub use translate::Translation;
use value::Trouble;

#[derive(Debug)]
pub struct Script {
    /// What messages call it.
    name: String,
    text: Vec<u8>,
    program: Program,
    plan: Plan,
    families: Vec<Family>,
}

impl Script {
    pub fn parse(name: &str, text: &[u8]) -> Result<Self, Flaw> {
        let program = syntax::parse(text)?;
        let plan = Plan::new(&program);
        let families = Family::all(&program, &plan);
        Ok(Self { name: name.to_owned(), text: text.to_vec(), program, plan, families })
    }

    /// `None` if a spec cannot say its structure.
    pub fn to_spec(&self) -> Option<Translation> {
        translate::translate(self)
    }

    /// A command, and where it is.
    fn cite(&self, span: &Span) -> String {
        let line = Flaw::new(&self.text, span.clone(), "").line();
        format!("{} ({}, line {line})", quote(&self.text[span.clone()]), self.name)
    }

    fn fault(&self, trouble: &Trouble, span: Option<Span>) -> Fault {
        let culprit = span.map_or_else(|| self.name.clone(), |span| self.cite(&span));
        Fault::new(format!("{culprit} {trouble}"))
    }

    fn check(&self, input: &[u8]) -> Result<Result<(), Flaw>, Fault> {
        match Walker::new(self, input, false).file() {
            Ok(()) => Ok(Ok(())),
            Err(Stop::Invalid(flaw)) => Ok(Err(flaw)),
            Err(Stop::Troubled(trouble, span)) => Err(self.fault(&trouble, span).on(input)),
        }
    }

    /// The valid input that differs from an invalid one in white space alone, or else the flaw
    /// that remains when white space is forgiven.
    fn mended(&self, input: &[u8]) -> Result<Vec<u8>, Option<Flaw>> {
        let is_valid = |text: &[u8]| matches!(self.check(text), Ok(Ok(())));
        let unix = with_unix_lines(input);
        if unix != input && is_valid(&unix) {
            return Ok(unix);
        }
        let mut walker = Walker::new(self, &unix, true);
        match walker.file() {
            Ok(()) => walker.cursor.copy.filter(|copy| is_valid(copy)).ok_or(None),
            Err(Stop::Invalid(flaw)) => Err(Some(moved(&flaw, &unix, input))),
            Err(Stop::Troubled(..)) => Err(None),
        }
    }

    fn admit(&self, shortfall: Shortfall) -> hardcase_core::Shortfall {
        let kind = match shortfall {
            Shortfall::Smaller(_) => ShortfallKind::OtherSize,
            Shortfall::HeldDown(_) => ShortfallKind::HeldDown,
            Shortfall::OtherValues(_) => ShortfallKind::OtherShape,
        };
        let values = make::VALUES[Size::Max as usize];
        let (span, words) = match shortfall {
            Shortfall::Smaller(span) => {
                (span, "was not kept at full size, so the input is smaller".into())
            }
            Shortfall::HeldDown(span) => {
                (span, format!("was held down, to keep the file to about {values} values"))
            }
            Shortfall::OtherValues(span) => {
                (span, "cannot have the family's values, so it has others".into())
            }
        };
        kind.because(format!("{} {words}", self.cite(&span)))
    }
}

/// A flaw in `unix`, at the same line and column of `original`.
fn moved(flaw: &Flaw, unix: &[u8], original: &[u8]) -> Flaw {
    let line = unix[..flaw.span().start].iter().filter(|&&byte| byte == b'\n').count();
    let lines = original.split_inclusive(|&byte| byte == b'\n').take(line);
    let dropped = lines.filter(|line| line.ends_with(b"\r\n")).count();
    let [start, end] =
        [flaw.span().start, flaw.span().end].map(|at| original.len().min(at + dropped));
    Flaw::new(original, start..end, flaw.message())
}

impl Validator for Script {
    fn validate(&self, input: &[u8], strictness: Strictness) -> Result<Validity, Fault> {
        Ok(match (self.check(input)?, strictness) {
            (Ok(()), _) => Ok(Vec::new()),
            (Err(flaw), Strictness::Strict) => Err(flaw),
            (Err(flaw), Strictness::Lenient) => match self.mended(input) {
                Ok(_) => Ok(vec![flaw]),
                Err(remaining) => Err(remaining.unwrap_or(flaw)),
            },
        })
    }

    fn outline(&self, input: &[u8]) -> Option<Outline> {
        [false, true].into_iter().find_map(|is_lenient| {
            let mut walker = Walker::new(self, input, is_lenient);
            walker.notes = Some(Notes::default());
            walker.file().ok().and(walker.notes).map(|notes| notes.outline)
        })
    }

    fn tidy(&self, input: &[u8]) -> Option<Vec<u8>> {
        match self.check(input).ok()? {
            Ok(()) => Some(input.to_vec()),
            Err(_) => self.mended(input).ok(),
        }
    }

    fn simplify(&self, input: &[u8], take: &mut dyn FnMut(Vec<u8>) -> bool) -> bool {
        simplify_blindly(input, take)
    }
}

impl Generator for Script {
    fn generate(&self, source: &mut Source, recipe: Recipe) -> Result<Option<Generated>, Fault> {
        let family = match recipe.method {
            Method::Family(index) => self.families.get(index).copied(),
            Method::General | Method::Planted => None,
        };
        let made = make::make(self, source, recipe.fill, family);
        Ok(made.map_err(|(trouble, span)| self.fault(&trouble, span))?.map(|file| Generated {
            shortfall: file.shortfall.map(|shortfall| self.admit(shortfall)),
            ..Generated::new(file.input)
        }))
    }

    fn families(&self) -> Vec<FamilyInfo> {
        self.families.iter().map(|family| family.info()).collect()
    }
}
