//! Validators that must all accept.

use std::sync::Arc;

use hardcase_core::{Fault, Figure, Outline, Patience, Strictness, Validator, Validity};

/// A format, and a program that adds promises to it.
pub struct BothValidators {
    pub format: Arc<dyn Validator>,
    pub extra: Arc<dyn Validator>,
}

impl Validator for BothValidators {
    fn validate(&self, input: &[u8], strictness: Strictness) -> Result<Validity, Fault> {
        let warnings = match self.format.validate(input, strictness) {
            Ok(Ok(warnings)) => warnings,
            // One of a package's validators may count on another to have checked the layout.
            Err(fault) => {
                return self
                    .extra
                    .validate(input, strictness)?
                    .map_or_else(|flaw| Ok(Err(flaw)), |_| Err(fault));
            }
            refusal => return refusal,
        };
        let tidy = (strictness == Strictness::Lenient).then(|| self.format.tidy(input)).flatten();
        Ok(self
            .extra
            .validate(tidy.as_deref().unwrap_or(input), Strictness::Strict)?
            .map(|_| warnings))
    }

    fn passes(&self, input: &[u8], patience: Patience) -> bool {
        self.format.passes(input, patience) && self.extra.passes(input, patience)
    }

    fn objection(&self, input: &[u8]) -> Option<String> {
        self.format.objection(input).or_else(|| self.extra.objection(input))
    }

    fn outline(&self, input: &[u8]) -> Option<Outline> {
        self.format.outline(input)
    }

    fn knows_limits(&self) -> bool {
        self.format.knows_limits()
    }

    fn tidy(&self, input: &[u8]) -> Option<Vec<u8>> {
        self.format.tidy(input)
    }

    fn simplify(&self, input: &[u8], take: &mut dyn FnMut(Vec<u8>) -> bool) -> bool {
        self.format.simplify(input, take)
    }

    fn figures(&self, input: &[u8]) -> Vec<Figure> {
        self.format.figures(input)
    }

    fn draw(&self, input: &[u8]) -> Option<String> {
        self.format.draw(input)
    }

    fn doubt(&self) -> Option<String> {
        self.format.doubt().or_else(|| self.extra.doubt())
    }

    fn is_program(&self) -> bool {
        self.format.is_program() || self.extra.is_program()
    }
}
