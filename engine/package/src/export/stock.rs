//! The checker that a package gets where its judge would compare outputs in another way.

use hardcase_core::Language;
use hardcase_disk::sha256;

use super::single::Single;
use crate::{Code, Comparison, Spacing};

const TOKENS: &str = include_str!("adapters/tokens.cpp");
const NO_CHECK: &str = "// The interactor has given the verdict.\nint main() {}\n";
/// The hash of the last release's, without its settings.
const RELEASED: &str = "45d85fe3cf4a0125432638cb35788824eb5591f8937b98d6fc53cf2d270c202e";

/// With no comparison, it accepts anything.
pub(crate) fn checker(comparison: Option<Comparison>) -> Single {
    let text = comparison.map_or(
        NO_CHECK.to_owned(),
        |Comparison { absolute, relative, ignores_case, spacing }| {
            let [absolute, relative] = [absolute, relative].map(|own| own.unwrap_or(-1.0));
            TOKENS.replace(
                "SETTINGS",
                &format!("{absolute:e}L, {relative:e}L, {ignores_case}, {spacing:?}"),
            )
        },
    );
    Single::of("the checker", Language::CPP, text)
}

/// What [`checker`] was given, if `code` is what it made.
pub(crate) fn comparison_of(code: &Code) -> Option<Option<Comparison>> {
    let (_, text) = code.files().ok()?.into_iter().find(|(name, _)| name != "testlib.h")?;
    let text = String::from_utf8_lossy(&text).replace('\r', "");
    if text == NO_CHECK {
        return Some(None);
    }
    let (settings, _) = text.split_once("} rules = {")?.1.split_once('}')?;
    let bare = text.replacen(settings, "", 1);
    let is_stock = bare == TOKENS.replace("SETTINGS", "") || sha256(bare.as_bytes()) == RELEASED;
    let [absolute, relative, case, spacing] = Vec::from_iter(settings.split(", "))[..] else {
        return None;
    };
    let [absolute, relative] = [absolute, relative]
        .map(|own| own.trim_end_matches('L').parse().ok().filter(|own: &f64| *own >= 0.0));
    let spacing = match spacing {
        "false" => Spacing::Free,
        "true" => Spacing::Exact,
        name => serde_json::from_value(name.into()).ok()?,
    };
    is_stock.then_some(Some(Comparison {
        absolute,
        relative,
        ignores_case: case == "true",
        spacing,
    }))
}
