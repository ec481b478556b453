//! What a validator's source calls the values that it reads.

use std::path::Path;

use hardcase_core::Language;
use hardcase_disk::files_below;
use hardcase_package::Code;

/// The functions that read a value, in testlib and in the headers that Kattis packages use.
const NUMBER_READS: &str = "readInt readInts readInteger readIntegers readLong readLongs readDouble \
    readDoubles readReal readReals readStrictDouble readStrictDoubles readStrictReal readStrictReals \
    read_integer read_integers read_float read_floats read_string read_strings Int Float SpacedInts \
    SpacedFloats Word Line";
/// The first literal that these are given is a pattern.
const TEXT_READS: &str =
    "readToken readTokens readWord readWords readString readStrings readLine readLines";

/// One for each read, in the order of the source. It is empty where the value gets no name.
pub(super) fn names_in(code: &Code) -> Vec<String> {
    let mut files = files_below(&code.path).unwrap_or_default();
    files.retain(|path| Language::of(path).is_some());
    let [path] = &files[..] else { return Vec::new() };
    let source = std::fs::read(path).unwrap_or_default();
    names_of(path, &String::from_utf8_lossy(&source))
}

fn names_of(path: &Path, source: &str) -> Vec<String> {
    match Language::of(path) {
        Some(Language::PYTHON) => in_python(source),
        Some(language) if language.is_c() => in_c(source),
        _ => Vec::new(),
    }
}

fn is_in_a_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// `a` for `a[i]` and for `a_i`.
pub(super) fn bare(name: &str) -> Option<&str> {
    let name = name.split('[').next()?.trim().trim_end_matches("_i");
    (name.starts_with(char::is_alphabetic) && name.chars().all(is_in_a_name)).then_some(name)
}

fn in_c(source: &str) -> Vec<String> {
    let code = Vec::from_iter(source.lines().filter_map(|line| line.split("//").next())).join("\n");
    let calls = code.match_indices('(').filter_map(|(at, _)| {
        let head = code[..at].trim_end();
        let head = head
            .strip_suffix('>')
            .and_then(|head| head.rsplit_once('<'))
            .map_or(head, |(head, _)| head);
        let before = head.trim_end_matches(is_in_a_name);
        let is_among =
            |reads: &str| reads.split_whitespace().any(|read| read == &head[before.len()..]);
        let patterns = usize::from(is_among(TEXT_READS));
        (is_among(NUMBER_READS) || patterns > 0).then(|| {
            let mut literals = arguments(&code[at..]).split('"').skip(1).step_by(2).skip(patterns);
            literals.find_map(bare).or_else(|| assigned(before)).unwrap_or_default().to_owned()
        })
    });
    calls.collect()
}

/// Of the call whose bracket starts `text`.
fn arguments(text: &str) -> &str {
    let mut depth = 0;
    let end = text.find(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth == 0
    });
    &text[..end.unwrap_or(0)]
}

/// The variable that is given the value of a call which comes after `before`.
fn assigned(before: &str) -> Option<&str> {
    let before = before.trim_end_matches(|letter| is_in_a_name(letter) || ".:".contains(letter));
    let target = before.trim_end().strip_suffix('=')?.trim_end();
    let target = if target.ends_with(']') { &target[..target.rfind('[')?] } else { target };
    bare(&target[target.trim_end_matches(is_in_a_name).len()..])
}

fn in_python(source: &str) -> Vec<String> {
    let assignments = source.lines().filter_map(|line| line.split('#').next()?.split_once(" = "));
    let reads = assignments.flat_map(|(targets, value)| {
        let is_number =
            ["int(", "(int,", "float(", "(float,"].iter().any(|word| value.contains(word));
        let is_read = ["input(", "readline(", ".split("].iter().any(|word| value.contains(word));
        // A line that is taken apart later is no value itself.
        let is_raw = [format!("{}.split(", targets.trim()), format!("int({}", targets.trim())];
        let is_text = is_read && !is_raw.iter().any(|usage| source.contains(usage));
        targets.split(',').filter(move |_| is_number || is_text)
    });
    reads
        .map(|target| {
            bare(target.trim_matches([' ', '\t', '(', ')'])).unwrap_or_default().to_owned()
        })
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_value_is_named_by_its_literal_or_else_by_its_variable() {
        let cpp = r#"int towns = inf.readInt(1, f(9), "N"), m = inf.readLong(0, 5); // x = inf.readInt()
            auto a = inf.readInts(n, 1, 9, "a[i]"); w[i] = Int(1, 9); all.push_back(inf.readInt(1, 2));
            string s = inf.readToken("yes"); inf.readToken("[a-z]+", "t_i"); auto p = SpacedInts<int>(n, 1, 2);"#;
        assert_eq!(super::names_of("v.cpp".as_ref(), cpp), ["N", "m", "a", "w", "", "s", "t", "p"]);
        let python = "line = input()\nn, k = map(int, line.split())\nseen = set()\nfor _ in range(n):\n    s = input()\n";
        assert_eq!(super::names_of("v.py".as_ref(), python), ["n", "k", "s"]);
    }
}
