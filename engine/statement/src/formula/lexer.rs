//! The symbols of a formula, however it was written.

use super::Relation;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Number(i128, u32),
    Word(String),
    Relation(Relation),
    /// An operator, a bracket, `,`, `;`, `_`, `^`, `|`, `…`, or `~` for a space that shows.
    /// `⦃` and `⦄` are the braces of a set.
    Sign(char),
    Fraction,
    Sum,
    Unknown,
}

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿ";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉₋ₙᵢⱼₘₖ₊";
const PLAIN: &str = "0123456789-nijmk+";

fn with_braced_scripts(text: &str) -> String {
    let script = |one: char| {
        [('^', SUPERSCRIPTS), ('_', SUBSCRIPTS)].into_iter().find_map(|(sign, all)| {
            Some((sign, PLAIN.chars().nth(all.chars().position(|own| own == one)?)?))
        })
    };
    let all = Vec::from_iter(text.chars().map(|one| script(one).unwrap_or((' ', one))));
    let runs = all.chunk_by(|a, b| a.0 == b.0).map(|run| {
        let text = String::from_iter(run.iter().map(|&(_, one)| one));
        if run[0].0 == ' ' { text } else { format!("{}{{{text}}}", run[0].0) }
    });
    runs.collect()
}

pub fn tokens(text: &str) -> Vec<Token> {
    let text =
        with_braced_scripts(text).replace(r"\_", "_").replace(r"\\{", r"\{").replace(r"\\}", r"\}");
    let styles = regex!(
        r"\\(?:color|hspace|phantom|textcolor)\s*\{[^{}]*\}
        |\\(?:left|right|[bB]igg?[lr]?|displaystyle|textstyle|limits|rm|it|bf|tt|math[a-z]+
        |text[a-z]*|operatorname|boldsymbol|bm|mbox)\b|\\!"
    );
    let text = styles.replace_all(&text, " ");
    let text = regex!(r"^\s*i\s*(?:\\neq?|≠)\s*j\s*(?:\\(?:Longr|R|r)ightarrow|\\implies|⇒|→)")
        .replace(&text, "");
    let text = regex!(r"([^.])[.,]\s*$").replace(&text, "$1");
    let symbols = regex!(
        r"\d{1,3}(?:(?:,|\{,\}|\\[, ;]\s?|\\thinspace\s?|[ '~\x{2009}\x{202f}\x{a0}])\d{3})+\b
        |\d{1,3}(?:\.000)+\b|\d+(?:\.\d+)?(?:e-?\d+)?|\\not\s*=|\\[A-Za-z]+|\\.|[A-Za-z]+'*
        |\.\s?\.(?:\s?\.)*|[<>!]=|==|\S"
    );
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(found) = symbols.find_at(&text, at) {
        let mut symbol = found.as_str();
        // As in TeX, an index without braces is one letter, or as people mean it, one number.
        if matches!(tokens.last(), Some(Token::Sign('_' | '^'))) {
            if symbol.starts_with(|one: char| one.is_ascii_alphabetic()) && symbol != "ij" {
                symbol = &symbol[..1];
            } else if symbol.starts_with(|one: char| one.is_ascii_digit()) {
                symbol = symbol.split(|one: char| !one.is_ascii_digit()).next().unwrap_or(symbol);
            }
        }
        at = found.start() + symbol.len();
        tokens.push(token(symbol));
    }
    tokens
}

fn number(text: &str) -> Option<Token> {
    let is_grouped = regex!(r"^[1-9]\d{1,2}\.000$|\.000\.000").is_match(text);
    let (head, power) = match regex!(r"^([\d.]+)e(-?\d+)$").captures(text) {
        Some(found) => {
            (found[1].to_owned(), found[2].parse::<i32>().ok().filter(|it| it.abs() < 99)?)
        }
        None => (text.to_owned(), 0),
    };
    let places =
        head.split_once('.').filter(|_| !is_grouped).map_or(0, |(_, fraction)| fraction.len());
    let value: i128 = head.replace(|one: char| !one.is_ascii_digit(), "").parse().ok()?;
    Some(match i32::try_from(places).ok()? - power {
        places @ 0..=30 => Token::Number(value, places.unsigned_abs()),
        31.. => return None,
        zeros => Token::Number(value.checked_mul(10_i128.checked_pow(zeros.unsigned_abs())?)?, 0),
    })
}

fn token(symbol: &str) -> Token {
    let command = symbol.strip_prefix('\\');
    let sign = match command.unwrap_or(symbol) {
        _ if symbol.starts_with(|one: char| one.is_ascii_digit()) => {
            return number(symbol).unwrap_or(Token::Unknown);
        }
        _ if symbol.starts_with(|one: char| one.is_ascii_alphabetic()) => {
            return match symbol {
                "and" | "for" | "where" | "if" => Token::Sign(';'),
                "mod" => Token::Sign('%'),
                _ => Token::Word(symbol.to_owned()),
            };
        }
        "le" | "leq" | "leqq" | "leqslant" | "≤" | "≦" | "⩽" | "<=" => {
            return Token::Relation(Relation::AtMost);
        }
        "ge" | "geq" | "geqq" | "geqslant" | "≥" | "≧" | "⩾" | ">=" => {
            return Token::Relation(Relation::AtLeast);
        }
        "lt" | "<" | "＜" => return Token::Relation(Relation::Less),
        "gt" | ">" | "＞" => return Token::Relation(Relation::Greater),
        "=" | "==" => return Token::Relation(Relation::Equal),
        "ne" | "neq" | "≠" | "!=" | "not=" | "not =" => {
            return Token::Relation(Relation::Unequal);
        }
        "in" | "∈" => return Token::Relation(Relation::In),
        "frac" | "dfrac" | "tfrac" => return Token::Fraction,
        "sum" | "∑" | "Σ" | "Sigma" => return Token::Sum,
        word @ ("min" | "max" | "gcd" | "alpha" | "beta" | "gamma" | "delta" | "theta"
        | "lambda" | "mu" | "sigma") => return Token::Word(word.to_owned()),
        greek if greek.starts_with(|one| ('α'..='ω').contains(&one)) => {
            return Token::Word(greek.to_owned());
        }
        "ell" | "ℓ" => return Token::Word("l".to_owned()),
        "times" | "cdot" | "ast" | "×" | "⋅" | "·" | "∗" | "*" => '*',
        "bmod" | "mod" | "%" => '%',
        "−" | "–" => '-',
        "lvert" | "rvert" | "vert" | "mid" | "∣" | "|" => '|',
        "lfloor" | "⌊" => '(',
        "rfloor" | "⌋" => ')',
        "lbrace" => '⦃',
        "rbrace" => '⦄',
        "{" if command.is_some() => '⦃',
        "}" if command.is_some() => '⦄',
        "," | ";" | ":" | " " | "quad" | "qquad" | "space" | "enspace" if command.is_some() => '~',
        "land" | "wedge" | "\\" | "forall" | "∀" => ';',
        "ldots" | "dots" | "cdots" | "vdots" | "dotsc" | "dotsb" | "ddots" | "…" | "⋯" | "⋮"
        | ":" | "：" => '…',
        "，" | "、" => ',',
        "&" => '~',
        dots if dots.len() > 1 && dots.starts_with('.') => '…',
        other => match other.chars().next().filter(|one| "+-/()[]{},;_^~".contains(*one)) {
            Some(sign) => sign,
            None => return Token::Unknown,
        },
    };
    Token::Sign(sign)
}
