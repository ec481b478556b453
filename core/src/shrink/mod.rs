//! Making a failing input small.

use crate::subject::Subject;

/// The fair inputs that are one step simpler than `input`, boldest first.
pub(crate) fn neighbours(subject: &Subject, input: &[u8]) -> Vec<Vec<u8>> {
    let mut found = Vec::new();
    if let Some(validator) = &subject.validator {
        validator.simplify(input, &mut |simpler| {
            if simpler.len() < input.len() && subject.unfair(&simpler) == Ok(None) {
                found.push(simpler);
            }
            false
        });
    }
    found
}
