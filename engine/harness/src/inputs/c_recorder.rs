//! The copy of a C or C++ generator that records its draws.

use hardcase_run::Executable;

const RECORD_DRAWS: &str = include_str!("record_draws.h");

/// The copies that compile, best first. Each is built only when it is asked for.
pub(super) fn copies(generator: &Executable) -> impl Iterator<Item = Executable> {
    let source = generator.source().unwrap_or_default();
    let header = match testlib_in(&String::from_utf8_lossy(&source)) {
        Some(name) => format!("#define HARDCASE_TESTLIB {name}\n{RECORD_DRAWS}"),
        None => RECORD_DRAWS.to_owned(),
    };
    // Latin-1 keeps each byte, whatever the real encoding is.
    let text: String = source.iter().copied().map(char::from).collect();
    // The library cannot be put in its debug mode once the header has included it.
    let edited = mark_remainders(&text).replace("_GLIBCXX_DEBUG", "HARDCASE_UNUSED");
    let edited = (edited != text).then(|| edited.chars().map(|letter| letter as u8).collect());
    let texts = edited.map(Some).into_iter().chain([None]);
    texts.filter_map(move |text| generator.with_header(&header, text).ok())
}

/// As it is written after `#include`.
fn testlib_in(text: &str) -> Option<&str> {
    text.lines().find_map(|line| {
        let name = line.trim().strip_prefix('#')?.trim().strip_prefix("include")?.trim();
        let name = name.get(..name.get(1..)?.find(['"', '>'])? + 2)?;
        name[..name.len() - 1].ends_with("testlib.h").then_some(name)
    })
}

/// Spells `f() % n` as `HARDCASE_MODULO(f(), n)`, which tells the range of a raw draw.
fn mark_remainders(text: &str) -> String {
    let mut pieces = split(text);
    let is_code = |piece: &str| {
        // A new line may end a macro.
        piece == "\n"
            || !(piece.trim().is_empty() || piece.starts_with("//") || piece.starts_with("/*"))
    };
    let (places, tokens): (Vec<_>, Vec<_>) =
        pieces.iter().copied().enumerate().filter(|(_, piece)| is_code(piece)).unzip();
    let (mut opened, mut closed) = (vec![0; pieces.len()], vec![0; pieces.len()]);
    let loose = loose_macros(&tokens);
    let is_loose = |at| tokens.get(at).is_some_and(|name| loose.contains(name));
    for sign in (0..tokens.len()).filter(|&at| tokens[at] == "%" && !is_loose(at + 1)) {
        let operands = call_start(&tokens[..sign]).zip(operand_length(&tokens[sign + 1..]));
        if let Some((start, length)) = operands {
            opened[places[start]] += 1;
            closed[places[sign + length]] += 1;
            pieces[places[sign]] = ",";
        }
    }
    let marked = pieces.iter().zip(opened).zip(closed);
    marked
        .map(|((piece, opened), closed)| {
            " HARDCASE_MODULO(".repeat(opened) + piece + &")".repeat(closed)
        })
        .collect()
}

/// Those like `#define N 100 + 1`, which are more than one operand.
fn loose_macros<'a>(tokens: &[&'a str]) -> Vec<&'a str> {
    let lines = tokens.split_inclusive(|&token| token == "\n");
    let loose = lines.filter_map(|line| match line {
        ["#", "define", name, body @ ..] if operand_length(body) != body.len().checked_sub(1) => {
            Some(*name)
        }
        _ => None,
    });
    loose.collect()
}

/// Where the call with no arguments starts that ends `tokens`, if it is the whole left operand.
fn call_start(tokens: &[&str]) -> Option<usize> {
    let before = match tokens {
        [before @ .., "std", "::", name, "(", ")"] | [before @ .., name, "(", ")"]
            if is_word(name) =>
        {
            before
        }
        _ => return None,
    };
    let before = without_cast(before);
    let binds_first = ["*", "/", "%", ".", "->", "::", "~", "!"];
    let previous = before.iter().rfind(|token| !["\n", "\\", "+", "-"].contains(token))?;
    (!binds_first.contains(previous)).then_some(before.len())
}

fn without_cast<'a>(tokens: &'a [&'a str]) -> &'a [&'a str] {
    let [rest @ .., ")"] = tokens else { return tokens };
    let end = rest.iter().rposition(|&token| !is_word(token) && token != "::");
    match &rest[..end.map_or(0, |end| end + 1)] {
        // Such as `if (x)` or `#define f(x)`.
        [.., word, "("] if is_word(word) && *word != "return" => tokens,
        [before @ .., "("] => without_cast(before),
        _ => tokens,
    }
}

/// A name, a number or brackets, with any casts before it, and calls, indexes and members after it.
fn operand_length(tokens: &[&str]) -> Option<usize> {
    let (mut depth, mut previous) = (0, ")");
    for (at, &token) in tokens.iter().enumerate() {
        match token {
            "(" | "[" => depth += 1,
            ")" | "]" if depth > 0 => depth -= 1,
            "." | "->" | "::" | "++" | "--" => {}
            _ if depth > 0 || is_word(token) && !is_word(previous) => {}
            _ => return (at > 0).then_some(at),
        }
        previous = token;
    }
    None
}

fn is_word(token: &str) -> bool {
    token.starts_with(|letter: char| letter.is_alphanumeric() || letter == '_')
}

/// Into words, literals, comments and signs, losing nothing.
fn split(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let (piece, rest) = text.split_at(piece_length(text).unwrap_or(text.len()));
        pieces.push(piece);
        text = rest;
    }
    pieces
}

fn piece_length(text: &str) -> Option<usize> {
    let first = text.chars().next()?;
    match text.as_bytes() {
        [b'/', b'/', ..] => text.find('\n'),
        [b'/', b'*', ..] => Some(text[2..].find("*/")? + 4),
        [b'-', b'>' | b'-', ..] | [b'+', b'+', ..] | [b':', b':', ..] => Some(2),
        [b'"' | b'\'', ..] => {
            let mut escaped = false;
            let ends = |letter| {
                let ends = !escaped && (letter == first || letter == '\n');
                escaped = !escaped && letter == '\\';
                ends
            };
            Some(text[1..].find(ends)? + 2)
        }
        _ if is_word(text) => text.find(|letter: char| {
            !(letter.is_alphanumeric() || letter == '_' || letter == '\'' && first.is_ascii_digit())
        }),
        _ => Some(first.len_utf8()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_remainder_of_a_whole_call_is_marked() {
        for (text, marked) in [
            ("x=rand()%n+1;", "x= M(rand(),n)+1;"),
            ("x=std::rand()%(b-a)*2;", "x= M(std::rand(),(b-a))*2;"),
            ("x=v[g()%(int)v.size()];", "x=v[ M(g(),(int)v.size())];"),
            ("#define N 5\nx=(int)g()%N;", "#define N 5\nx= M((int)g(),N);"),
            ("x=g()%(g()%1'000+1);", "x= M(g(),( M(g(),1'000)+1));"),
            ("#define R(n) g()%(n)\nint x;", "#define R(n)  M(g(),(n))\nint x;"),
        ] {
            assert_eq!(mark_remainders(text).replace("HARDCASE_MODULO", "M"), marked);
        }
        for text in [
            "x=2*g()%n;",
            "x=2*(long long)g()%n;",
            "#define N 9+1\nx=g()%N;",
            "x=v.size()%2;",
            r#"f("\" g()%d;");"#,
            "x;// g()%n;",
            "x=g()%",
        ] {
            assert_eq!(mark_remainders(text), text);
        }
    }
}
