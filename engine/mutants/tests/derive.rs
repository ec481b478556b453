use std::process::Command;

use hardcase_core::SWITCH;
use hardcase_mutants::{Grammar, Kind, derive, with_switches};

const CPP: &str = r#"#include <stdio.h>
#define LAST 9
typedef long long wide;
int seen[20];
int main() { // 1 < 2
    wide sum = 0;
    for (int i = 0; i < LAST; i++) if (i > 2 && i != 5) sum += i * 3; else seen[i]++;
    printf("%d < 7\n", (int) sum + seen[1]);
    return 0;
}
"#;

fn changed_lines(source: &str, grammar: Grammar) -> Vec<(Kind, String)> {
    let last_line = |diff: String| diff.lines().last().unwrap()[1..].trim().to_owned();
    derive(source, grammar).iter().map(|it| (it.kind, last_line(it.diff(source)))).collect()
}

#[test]
fn each_kind_is_made_in_cpp_and_comments_and_strings_are_left_alone() {
    let lines = changed_lines(CPP, Grammar::Cpp);
    for (kind, part) in [
        (Kind::Comparison, "i <= LAST"),
        (Kind::OffByOne, "i < LAST - 1"),
        (Kind::Constant, "#define LAST 8"),
        (Kind::Logic, "i > 2 || i != 5"),
        (Kind::NarrowerType, "typedef int wide"),
        (Kind::DroppedStatement, "else ;"),
        (Kind::SmallerArray, "seen[(20 / 2)]"),
    ] {
        assert!(lines.iter().any(|it| it.0 == kind && it.1.contains(part)), "{part}: {lines:#?}");
    }
    for mutant in derive(CPP, Grammar::Cpp) {
        assert!(
            ["// 1 < 2", "\"%d < 7", "return 0"].iter().all(|it| mutant.apply(CPP).contains(it))
                || mutant.kind == Kind::DroppedStatement
        );
    }
}

#[test]
fn each_kind_is_made_in_python() {
    let source = "'''1 < 2'''\nseen = [0] * n\nfor i in range(n + 5):\n    if 0 < i <= n or \
        i:\n        total += i // 2\n";
    let lines = changed_lines(source, Grammar::Python);
    for (kind, line) in [
        (Kind::Comparison, "if 0 < i < n or i:"),
        (Kind::OffByOne, "for i in range((n + 5) - 1):"),
        (Kind::Constant, "total += i // 3"),
        (Kind::Logic, "if 0 < i <= n and i:"),
        (Kind::NarrowerType, "total += int(i / 2)"),
        (Kind::DroppedStatement, "pass"),
        (Kind::SmallerArray, "seen = [0] * (n - 1)"),
    ] {
        assert!(lines.contains(&(kind, line.to_owned())), "{line}: {lines:#?}");
    }
}

#[test]
fn a_switched_mutant_behaves_like_its_own_build() {
    // tree-sitter needed a C compiler, so there is one.
    let run = |source: &str, number: usize| {
        let path = format!("{}/switched.c", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(&path, source).unwrap();
        let built = Command::new("cc")
            .args([&path, "-w", &format!("-D{SWITCH}={number}"), "-o", &format!("{path}.out")])
            .status();
        assert!(built.unwrap().success(), "{source}");
        Command::new(format!("{path}.out")).output().unwrap().stdout
    };
    let mutants = derive(CPP, Grammar::Cpp);
    let numbered: Vec<_> = (1..).zip(&mutants).filter(|it| it.1.is_switchable).collect();
    let switched = with_switches(CPP, &numbered);
    assert!(numbered.len() > 15);
    assert_eq!(run(&switched, 0), run(CPP, 0));
    for (number, mutant) in numbered {
        assert_eq!(run(&switched, number), run(&mutant.apply(CPP), 0), "{}", mutant.diff(CPP));
    }
}
