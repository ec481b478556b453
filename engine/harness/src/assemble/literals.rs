//! The words and numbers that a problem mentions. Quotes and numerals look alike in every language.

use std::sync::LazyLock;

use hardcase_package::{Blueprint, Code};
use hardcase_spec::{Literals, Topic};
use regex_lite::{Captures, Regex};

use super::contents;

/// The rest of a long source is a library or a table.
const LONGEST_SOURCE: usize = 64 << 10;
/// A sample's numbers are mostly arbitrary, and would crowd out those of the programs.
const SAMPLE_NUMBERS: usize = 4;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#""((?:[^"\\\n]|\\.)*)"|\B'((?:[^'\\\n]|\\.)*)'|`([^`\n]+)`|\\(?:texttt|t)\{([^{}]*)\}|<(?:code|tt)>([^<]*)<"#,
    )
});
/// Such as `1'000`, `1e9+7`, `10**9` and `(1LL << 30) - 1`.
static NUMERAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(\d(?:[_']?\d)*)(?:e(\d+))?[lLuU]*(?: *(\*\*|<<|\^) *\{?(\d+)\}?)?\b\)?(?: *([+-]) *(\d+)\b)?",
    )
});

fn values(numeral: &Captures) -> Option<[i128; 2]> {
    let number = |group: usize| {
        numeral
            .get(group)
            .map_or(Some(0), |digits| digits.as_str().replace(['_', '\''], "").parse::<i128>().ok())
    };
    let (base, power) = (
        number(1)?.checked_mul(10_i128.checked_pow(number(2)?.try_into().ok()?)?)?,
        number(4)?.try_into().ok()?,
    );
    let value = match numeral.get(3).map(|operator| operator.as_str()) {
        Some("<<") => base.checked_mul(2_i128.checked_pow(power)?)?,
        Some(_) => base.checked_pow(power)?,
        None => base,
    };
    let sign = if numeral.get(5).is_some_and(|sign| sign.as_str() == "-") { -1 } else { 1 };
    Some([value, value.checked_add(sign * number(6)?)?])
}

pub(crate) fn text_of(code: &Code) -> String {
    let bytes = contents(code).unwrap_or_default().concat();
    // An executable has no literals that can be told from the rest.
    let text = bytes[..bytes.len().min(LONGEST_SOURCE)]
        .split(|&byte| byte == 0)
        .next()
        .unwrap_or_default();
    String::from_utf8_lossy(text).into_owned()
}

pub(crate) fn add_source(literals: &mut Literals, text: &str) {
    let quoted =
        QUOTED.captures_iter(text).filter_map(|found| found.iter().skip(1).flatten().next());
    let words =
        quoted.flat_map(|words| [words.as_str()].into_iter().chain(words.as_str().split(' ')));
    let numbers = NUMERAL.captures_iter(text).filter_map(|numeral| values(&numeral)).flatten();
    let numbers = Vec::from_iter(numbers.map(|number| number.to_string()));
    literals.add(words.chain(numbers.iter().map(String::as_str)));
}

/// Of its samples, its statement and the programs that it trusts.
pub(super) fn of_problem(blueprint: &Blueprint) -> Literals {
    let mut literals = Literals::default();
    let inputs = blueprint
        .examples
        .iter()
        .take(8)
        .map(|test| &test.input[..test.input.len().min(LONGEST_SOURCE)]);
    let samples = String::from_iter(inputs.map(String::from_utf8_lossy));
    let (numbers, words): (Vec<_>, Vec<_>) =
        samples.split_whitespace().partition(|token| token.parse::<f64>().is_ok());
    literals.add(words.into_iter().chain(numbers.into_iter().take(SAMPLE_NUMBERS)));
    if let Some(wording) = blueprint.statement.to_read() {
        add_source(
            &mut literals,
            &String::from_utf8_lossy(&wording.text[..wording.text.len().min(LONGEST_SOURCE)]),
        );
    }
    for code in blueprint.solutions.iter().take(2).chain(&blueprint.oracle) {
        add_source(&mut literals, &text_of(code));
    }
    literals
}

/// Whether a program's source has any sign of `topic`. In doubt it has.
pub(crate) fn touches(code: &Code, topic: Topic) -> bool {
    static ASIDES: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^\s*(?:#|//|import |using ).*|[;{}]\s*//.*|/\*[^*]*\*/"));
    static MODULUS: LazyLock<Regex> = LazyLock::new(|| pattern(r"%=?\s*(?:(?i:mod)\w*|[MP]\b)"));
    static ARITHMETIC: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"[%/]=?\s*[A-Za-z_(]|(?i)gcd|sqrt|cbrt|prime|sieve|factor|divi|divmod|\blog\w*\(|pow|\*\*",
        )
    });
    static KEYS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)sort|\b(?:unordered_|multi|hash|tree|btree)?(?:map\s*<|set\b)|dict|counter|= *\{\}",
        )
    });
    let text = text_of(code);
    let bare = QUOTED.replace_all(&text, "");
    let bare = ASIDES.replace_all(&bare, "");
    match topic {
        _ if !text.contains('\n') => true,
        Topic::Arithmetic => ARITHMETIC.is_match(&MODULUS.replace_all(&bare, "")),
        Topic::Keys => KEYS.is_match(&bare),
        Topic::Any => true,
        Topic::Variant => false,
    }
}
