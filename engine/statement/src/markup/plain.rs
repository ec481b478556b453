//! Finds the formulas and literals that stand in prose with no markup of their own.

use regex_lite::Captures;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Atom {
    /// A number, or a name that is no English word.
    Term,
    Operator,
    /// A short word, which is a name if it stands by an operator.
    Short,
    /// It may join the parts of a formula.
    Joint,
    Prose,
}

/// `text` with dollars around its formulas and backquotes around its literals, where they had none.
pub fn mark(text: &str) -> String {
    let text = regex!(r"(?s)\\[(\[](.*?)\\[)\]]").replace_all(text, "$$$1$$");
    let text = regex!(r#"["'“‘«](`[^`]*`)["'”’»]"#).replace_all(&text, "$1");
    let marked =
        regex!(r#"`[^`]*`|\$\$[^$]+\$\$|\$[^$]+\$|\B["'“‘«]([^\s"'”’`$]{1,26}| )["'”’»]\B"#);
    let (mut out, mut at) = (String::new(), 0);
    for found in marked.captures_iter(&text) {
        let Some(whole) = found.get(0) else { continue };
        out += &in_prose(&text[at..whole.start()]);
        out += &literal(&found);
        at = whole.end();
    }
    out + &in_prose(&text[at..])
}

fn literal(found: &Captures) -> String {
    found.get(1).map_or(found[0].to_owned(), |quoted| format!("`{}`", quoted.as_str()))
}

fn atom(text: &str) -> Atom {
    match text {
        "a" | "A" | "I" | "hi" => Atom::Short,
        "," | "(" | ")" | "-" | "−" | "[" | "]" | "/" | "|" | "{" | "}" => Atom::Joint,
        _ if text.trim().is_empty() => Atom::Joint,
        _ if regex!(r"^(?:[≤≥⩽⩾≦≧≠<>=+×⋅·∈∑∣…⋯⋮^]|\. ?\. ?\.|!=)$").is_match(text) => {
            Atom::Operator
        }
        _ if regex!(r"^\d+(?:st|nd|rd|th)$|['’]|^.\..\.$").is_match(text) => Atom::Prose,
        _ if regex!(r"^(?:\d|\\|[A-Za-z](?:[ij]|ij|\d+)?$|[A-Za-z]+[_^⁰-₟ᵢ¹²³])")
            .is_match(text) =>
        {
            Atom::Term
        }
        _ if regex!(r"^(?:[A-Za-z]{2}|min|max|gcd|\*)$").is_match(text) => Atom::Short,
        _ => Atom::Prose,
    }
}

fn in_prose(text: &str) -> String {
    let atoms = regex!(
        r"[A-Za-z]\.[a-z]\.|[A-Za-z]+['’][a-z]+|\\[A-Za-z]+|\d+(?:st|nd|rd|th)\b
        |(?:\d+(?:\.\d+)?(?:e-?\d+)?|[A-Za-zÀ-ÖØ-öø-ɏ]+\d*)(?:[_^](?:\{[^{}]*\}|-?\w+)
        |[⁰-₟ᵢ¹²³])*|\. ?\. ?\.|!=|\s+|(?s:.)"
    );
    let texts = Vec::from_iter(atoms.find_iter(text).map(|found| found.as_str()));
    let mut kinds = Vec::from_iter(texts.iter().map(|text| atom(text)));
    let is_wordless = !kinds.contains(&Atom::Prose)
        && kinds.iter().any(|&it| it != Atom::Short && it != Atom::Joint);
    for at in 0..texts.len() {
        let is_solid = |&other: &usize| !texts[other].trim().is_empty();
        let (before, after) = ((0..at).rfind(is_solid), (at + 1..texts.len()).find(is_solid));
        let is_by = |place: Option<usize>, kind| place.is_some_and(|place| kinds[place] == kind);
        let is_a_name = match texts[at] {
            _ if kinds[at] != Atom::Short => continue,
            "*" => is_by(before, Atom::Term) && is_by(after, Atom::Term),
            "a" | "A" => {
                after.map_or(is_wordless, |next| {
                    [",", ".", "(", ")", "and", "or", "is", "are"].contains(&texts[next])
                }) || (is_wordless && is_by(after, Atom::Term))
            }
            "min" | "max" | "gcd" => after.is_some_and(|next| texts[next] == "("),
            word if word.starts_with(char::is_uppercase) && word.ends_with(char::is_uppercase) => {
                is_wordless
            }
            _ => at > 1 && texts[at - 1] == "," && kinds[at - 2] != Atom::Prose,
        };
        let is_common = ["is", "of", "to", "in", "if", "or", "on", "by", "be"].contains(&texts[at]);
        let follows_dots =
            before.filter(|&it| texts[it] == ",").and_then(|it| (0..it).rfind(is_solid));
        let is_operand =
            [before, after, follows_dots].into_iter().any(|it| is_by(it, Atom::Operator));
        kinds[at] = if is_a_name || (is_operand && !is_common) { Atom::Term } else { Atom::Prose };
    }
    let (mut out, mut at) = (String::new(), 0);
    for run in kinds.chunk_by(|a, b| (*a == Atom::Prose) == (*b == Atom::Prose)) {
        out += &with_dollars(&texts[at..at + run.len()], run);
        at += run.len();
    }
    out
}

/// Leaves out the joints at the ends of a run, but for signs, bars and brackets that belong to it.
fn with_dollars(texts: &[&str], kinds: &[Atom]) -> String {
    let is_core = |kind: &Atom| matches!(kind, Atom::Term | Atom::Operator);
    let (Some(mut start), Some(last)) =
        (kinds.iter().position(is_core), kinds.iter().rposition(is_core))
    else {
        return texts.concat();
    };
    let mut end = last + 1;
    if start > 0
        && ["-", "−"].contains(&texts[start - 1])
        && (start > 1 || !texts[start].starts_with(char::is_alphabetic))
    {
        start -= 1;
    }
    let count = |range: std::ops::Range<usize>, marks: &str| {
        texts[range].iter().filter(|it| marks.contains(**it)).count()
    };
    while start > 0
        && "|([{".contains(texts[start - 1])
        && (texts[start - 1] != "("
            || count(start..end, ")") > count(start..end, "(")
            || texts[start..end].contains(&",") && texts.get(end) == Some(&")"))
    {
        start -= 1;
    }
    while end < texts.len()
        && "|)]}".contains(texts[end])
        && (texts[end] != ")" || count(start..end, "(") > count(start..end, ")"))
    {
        end += 1;
    }
    format!("{}${}${}", texts[..start].concat(), texts[start..end].concat(), texts[end..].concat())
}
