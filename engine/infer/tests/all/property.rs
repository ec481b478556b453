//! A spec that is inferred from a random spec's files accepts those files.

use hardcase_core::{Size, Source, Strictness, Validator};
use hardcase_infer::infer;

use crate::{accepts, draw, inferred, parse};

fn value(source: &mut Source) -> &'static str {
    source.pick(&[
        "1..9",
        "0..1",
        "-1e9..1e9",
        "1..n",
        "0..1e18",
        "0.00..99.99",
        "/[a-z]{1,8}/",
        "/[01]{n}/",
        "/[.#\\/\"]{m}/",
        "/[0-9]{1,45}/",
        "\"yes\" | \"no\"",
    ])
}

fn statement(source: &mut Source, name: char) -> String {
    let count = source.pick(&["n", "m", "n-1", "n+1", "2*n"]);
    let (one, two) = (value(source), value(source));
    match source.branch(8) {
        0 => format!("{name}: {one}, {two}"),
        1 => format!("{name}[{count}]: {one}"),
        2 => format!("repeat {count} {{ {one}, {two} }}"),
        3 => format!("repeat n {{ [m]: {one} }}"),
        4 => format!("repeat m {{ k: 0..4, [k]: {one} }}"),
        5 => "tree(n) { u, v }".to_owned(),
        6 => format!("{name}[n]: permutation"),
        _ => format!("repeat m {{\neither {{ \"+\", {one} }}\nor {{ \"?\", 1..n, {two} }}\n}}"),
    }
}

fn random_spec(source: &mut Source) -> String {
    let statements =
        ['a', 'b', 'c'][..source.even(1..=3)].iter().map(|&name| statement(source, name));
    let case = format!("n: 2..40, m: 1..30\n{}\n", Vec::from_iter(statements).join("\n"));
    match source.branch(4) {
        0 => format!("t: 1..5\nrepeat t {{\n{case}}}\n"),
        _ => case,
    }
}

#[test]
fn the_inferred_spec_accepts_the_files() {
    for seed in 0..120 {
        let text = random_spec(&mut Source::uniform(seed, Size::Small));
        let truth = parse(&text);
        let files = Vec::from_iter((0..4).map(|file| draw(&truth, 4 * seed + file, Size::Small)));
        let files = Vec::from_iter(files.iter().map(Vec::as_slice));
        let validator = |input: &[u8]| accepts(&truth, input);
        let inferred = infer(&files, (seed % 4 == 0).then_some(&validator), &[]);
        let inferred = inferred.unwrap_or_else(|fault| panic!("seed {seed}: {fault}\n{text}"));
        for file in files {
            assert!(accepts(&inferred.spec, file), "seed {seed}:\n{text}\n{}", inferred.text);
        }
    }
}

#[test]
fn the_order_of_the_tests_does_not_matter() {
    let tests = ["3\n1 5 5\n", "2\n4 4\n", "3\n9 8 7\n"];
    assert_eq!(inferred(&tests, None).text, inferred(&[tests[2], tests[0], tests[1]], None).text);
}

#[test]
fn any_text_is_accepted_or_refused() {
    let pieces = [
        "0",
        "1",
        "2",
        "3",
        "-",
        ".",
        " ",
        " ",
        "\n",
        "\n",
        "\r\n",
        "a",
        "é",
        "\"",
        "\\",
        "/",
        "]",
        "^",
        "{",
        "999999999999999",
    ];
    let mut accepted = 0;
    for seed in 0..200 {
        let mut source = Source::uniform(seed, Size::Small);
        let test = String::from_iter((0..source.even(0..=24)).map(|_| source.pick(&pieces)));
        if let Ok(inferred) =
            infer(&[test.as_bytes()], (seed % 8 == 0).then_some(&|input| input.len() < 99), &[])
        {
            let mended = String::from_iter(
                test.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ") + "\n"),
            );
            let verdict = inferred.spec.validate(mended.as_bytes(), Strictness::Lenient).unwrap();
            assert!(verdict.is_ok(), "{test:?}\n{}", inferred.text);
            accepted += 1;
        }
    }
    assert!(accepted > 150, "{accepted}");
}
