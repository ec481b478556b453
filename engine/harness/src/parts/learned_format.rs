//! The validator of a problem that has no spec.

use std::sync::Arc;

use hardcase_core::{
    Fault, Figure, Flaw, Outline, Patience, Strictness, Validator, Validity, guess_outline,
    simplify_blindly, tidy_white_space,
};
use hardcase_spec::Spec;

/// The problem's own validators say what is valid, and a learned spec what the structure is.
#[derive(Default)]
pub struct LearnedFormat {
    /// With none, `spec` is a guess that has to do.
    pub rules: Option<Arc<dyn Validator>>,
    pub spec: Option<Arc<Spec>>,
    /// What the statement surely says. Draws keep it.
    pub statement: Option<Arc<Spec>>,
    /// Whether any input that breaks that is invalid.
    pub is_statement_binding: bool,
    pub has_stated_limits: bool,
    /// Inputs that the user has said are illegal.
    pub discarded: Arc<[Vec<u8>]>,
    pub doubt: Option<String>,
}

impl LearnedFormat {
    /// Spacing is not the statement's to judge. Nor are the tokens' number and kinds where there is
    /// a validator, as the statement is the likelier to be misread.
    fn flaw_by_statement(&self, input: &[u8]) -> Option<Flaw> {
        let flaw = self.statement.as_ref()?.validate(input, Strictness::Lenient).ok()?.err();
        flaw.filter(|flaw| self.rules.is_none() || !flaw.is_malformed())
    }

    fn is_discarded(&self, input: &[u8]) -> bool {
        self.discarded.iter().any(|own| own == input)
    }
}

impl Validator for LearnedFormat {
    fn validate(&self, input: &[u8], strictness: Strictness) -> Result<Validity, Fault> {
        if strictness == Strictness::Strict {
            let discarded = self
                .is_discarded(input)
                .then(|| Flaw::new(input, 0..0, "it was discarded as illegal"));
            if let Some(flaw) = discarded
                .or_else(|| self.is_statement_binding.then(|| self.flaw_by_statement(input))?)
            {
                return Ok(Err(flaw));
            }
        }
        match (&self.rules, &self.spec) {
            (Some(rules), _) => rules.validate(input, strictness),
            (None, Some(spec)) if strictness == Strictness::Strict => {
                spec.validate(input, strictness)
            }
            // A guess is no ground for refusing what the user brings.
            (None, _) => Ok(Ok(Vec::new())),
        }
    }

    fn passes(&self, input: &[u8], patience: Patience) -> bool {
        let guess = || self.spec.as_ref().is_some_and(|spec| spec.passes(input, patience));
        !self.is_discarded(input)
            && self.flaw_by_statement(input).is_none()
            && self.rules.as_ref().map_or_else(guess, |rules| rules.passes(input, patience))
    }

    fn objection(&self, input: &[u8]) -> Option<String> {
        let own = match &self.rules {
            Some(rules) => rules.objection(input),
            None => self.spec.as_ref()?.objection(input),
        };
        own.or_else(|| {
            Some(format!("by the statement, {}", self.flaw_by_statement(input)?.message()))
        })
    }

    fn outline(&self, input: &[u8]) -> Option<Outline> {
        let stated = self.rules.as_ref().filter(|rules| rules.knows_limits());
        (stated.and_then(|rules| rules.outline(input)))
            .or_else(|| self.spec.as_ref()?.outline(input))
            .or_else(|| Some(guess_outline(input)))
    }

    fn knows_limits(&self) -> bool {
        let is_known = |rules: &Arc<dyn Validator>| rules.knows_limits() || self.spec.is_some();
        self.rules.as_ref().map_or(self.has_stated_limits, is_known)
    }

    fn tidy(&self, input: &[u8]) -> Option<Vec<u8>> {
        self.rules.as_ref().map_or(Some(tidy_white_space(input)), |rules| rules.tidy(input))
    }

    fn simplify(&self, input: &[u8], take: &mut dyn FnMut(Vec<u8>) -> bool) -> bool {
        self.spec.as_ref().is_some_and(|spec| spec.simplify(input, take))
            || simplify_blindly(input, take)
    }

    fn is_program(&self) -> bool {
        self.rules.as_ref().is_some_and(|rules| rules.is_program())
    }

    fn figures(&self, input: &[u8]) -> Vec<Figure> {
        self.spec.as_ref().map_or(Vec::new(), |spec| spec.figures(input))
    }

    fn draw(&self, input: &[u8]) -> Option<String> {
        self.spec.as_ref()?.draw(input)
    }

    fn doubt(&self) -> Option<String> {
        self.doubt.clone()
    }
}
