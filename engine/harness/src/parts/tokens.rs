//! Judging an output by its tokens, when there is no checker.

use std::sync::Once;

use bigdecimal::BigDecimal;
use hardcase_core::{Checker, Fault, Judgement, compare_tokens_by, quote};
use hardcase_package::Comparison;

use crate::context::Context;

/// Exact arithmetic on a number with more places than this could take any time.
const MOST_PLACES: u64 = 100_000;

/// `None` unless both are numbers, and there is a tolerance.
fn are_close(comparison: Comparison, found: &str, expected: &str) -> Option<bool> {
    comparison.absolute.or(comparison.relative)?;
    let (absolute, relative) =
        (comparison.absolute.unwrap_or(0.0), comparison.relative.unwrap_or(0.0));
    let (near_found, near_expected) = (found.parse::<f64>().ok()?, expected.parse::<f64>().ok()?);
    let allowed = absolute.max(relative * near_expected.abs());
    let excess = (near_found - near_expected).abs() - allowed;
    // Doubles decide, unless their rounding could matter.
    let rounding = 8.0 * f64::EPSILON * (near_found.abs() + near_expected.abs() + allowed);
    if excess.abs() > rounding + f64::MIN_POSITIVE {
        return Some(excess < 0.0);
    }
    let exact = |text: &str| {
        let number = text.parse::<BigDecimal>().ok()?;
        (number.fractional_digit_count().unsigned_abs() <= MOST_PLACES).then_some(number)
    };
    let (found, expected) = (exact(found)?, exact(expected)?);
    let allowed = exact(&absolute.to_string())?.max(exact(&relative.to_string())? * expected.abs());
    Some((found - expected).abs() <= allowed)
}

pub struct TokenChecker {
    comparison: Comparison,
    context: Context,
    warned: Once,
}

impl TokenChecker {
    /// It warns the first time that the tolerance lets a whole number pass for another.
    pub fn new(comparison: Comparison, context: Context) -> Self {
        Self { comparison, context, warned: Once::new() }
    }

    fn are_close(&self, found: &[u8], expected: &[u8]) -> bool {
        let (Ok(found), Ok(expected)) = (str::from_utf8(found), str::from_utf8(expected)) else {
            return false;
        };
        let is_close = are_close(self.comparison, found, expected) == Some(true);
        let within_a_half = Comparison { absolute: Some(0.5), ..Comparison::default() };
        let is_whole = expected.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit());
        if is_close && is_whole && are_close(within_a_half, found, expected) == Some(false) {
            let [found, expected] = [found, expected].map(|number| quote(number.as_bytes()));
            self.warned.call_once(|| {
                self.context.warn(&format!(
                    "the tolerance lets {found} pass for the whole number {expected}, as it would \
                     on a judge; if such answers must be exact, use a checker or no tolerance"
                ));
            });
        }
        is_close
    }
}

impl Checker for TokenChecker {
    fn check(&self, _: &[u8], output: &[u8], reference: &[u8]) -> Result<Judgement, Fault> {
        if output == reference {
            return Ok(Judgement::Right);
        }
        let judgement = compare_tokens_by(output, reference, |found, expected| {
            found == expected
                || (self.comparison.ignores_case && found.eq_ignore_ascii_case(expected))
                || self.are_close(found, expected)
        });
        Ok(match judgement {
            Judgement::Right if !self.comparison.spacing.allows(output, reference) => {
                Judgement::Wrong("its white space differs, and this problem minds that".to_owned())
            }
            judgement => judgement,
        })
    }

    fn compares_tokens(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::Comparison;

    #[test]
    fn numbers_keep_all_their_digits() {
        let long = format!("1{}", "0".repeat(400));
        for (tolerance, found, expected, are_close) in [
            (0.0, "1000000000000000008", "1000000000000000000", false),
            (0.0, "0.10000000000000000001", "0.1", false),
            (0.0, "1e-400", "0", false),
            (0.0, "+1.50", "15e-1", true),
            (0.0, "-0", ".0", true),
            (1e-18, "1.000000000000000002", "1", false),
            (1e-6, "0.300001", "0.3", true),
            (1e-6, "0.30000100000000000001", "0.3", false),
            (1e-6, "1000000008", "1000000007", true),
            (1e-6, "1.0000001e400", &long, true),
            (1e-6, "2e400", &long, false),
            (0.5, "1e999999999999", "1", false),
            (0.5, "inf", "1", false),
            (0.5, "nan", "1", false),
        ] {
            let (absolute, relative) = (Some(tolerance), Some(tolerance));
            let comparison = Comparison { absolute, relative, ..Comparison::default() };
            assert_eq!(
                super::are_close(comparison, found, expected) == Some(true),
                are_close,
                "{found}"
            );
        }
    }
}
