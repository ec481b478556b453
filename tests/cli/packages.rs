//! `export`, and other people's packages. `scripts/check-packages` runs the formats' own tools.

use serde_json::Value;

use crate::needs;
use crate::support::Desk;

/// Print any divisor above 1.
fn divisors() -> Desk {
    let desk = Desk::new();
    let header = "#include <fstream>\n#include <iostream>\nlong number(const char *path) \
        { long n = 0; std::ifstream(path) >> n; return n; }\n";
    let checker = "#include \"testlib.h\"\nint main(int, char **files) \
        { long d = number(files[2]); if (d > 1 && number(files[1]) % d == 0) return 0; std::cerr << \"no divisor\"; return 1; }\n";
    desk.write("p/input.spec", "n: 2..99\n")
        .write("p/statement.md", "# Divisors\n\nPrint a divisor of $n \\le 99$, 100% sure.\n")
        .write("p/solution.py", "print(input())\n")
        .write("p/testlib.h", header)
        .write("p/checker.cpp", checker)
        .write("p/validator.py", "assert input() != '50'\n")
        .write("p/wrong/always two $(x).py", "print(2)\n")
        .write("p/wrong/crashes.py", "n = int(input())\nprint(n // (n != 2))\n")
        .write("p/slow/waits.py", "n = input()\nwhile n == '99': pass\nprint(n)\n")
        .write("p/samples/1.in", "6\n")
        .write("p/samples/1.ans", "3")
        .write("p/hardcase.toml", "time-limit = '300ms'\n");
    desk
}

fn files(ran: &Value) -> Vec<&str> {
    ran["files"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect()
}

#[test]
fn a_package_stands_alone_and_is_read_back() {
    needs!("python3", "g++");
    let desk = divisors();
    for (format, checker, crash) in [
        ("kattis", "output_validators/checker", "run_time_error"),
        ("icpc", "output_validator", "rejected"),
    ] {
        let ran = desk
            .run(&format!("export p --format {format} --out {format} --most-tests 6 --json"))
            .exits(0)
            .json();
        let crash = format!("submissions/{crash}/crashes.py");
        for path in [
            "data/sample/01-sample.ans",
            "submissions/accepted/solution.py",
            "submissions/wrong_answer/always_two___x_.py",
            "submissions/time_limit_exceeded/waits.py",
            &crash,
        ] {
            assert!(files(&ran).contains(&path), "{path} is not in {ran}");
        }
        desk.run(&format!("audit {format} --no-mutants"))
            .exits(0)
            .says("0 of 3 wrong and slow programs survive");

        let code = |program: &str, line: &str, stdin: &str| {
            desk.run_program(desk.path(&format!("{format}/{program}")), line, stdin.as_bytes()).code
        };
        assert_eq!(
            [
                code(&format!("{checker}/build"), "", ""),
                code("input_validators/validator2/build", "", "")
            ],
            [0, 0]
        );
        let line = "p/samples/1.in p/samples/1.ans tmp/";
        assert_eq!(
            ["2\n", "4\n"].map(|output| code(&format!("{checker}/run"), line, output)),
            [42, 43]
        );
        assert_eq!(desk.read("tmp/judgemessage.txt"), "no divisor");
        assert_eq!(
            ["49\n", "50\n"].map(|input| code("input_validators/validator2/run", "", input)),
            [42, 43]
        );
    }
}

#[test]
fn a_built_in_problem_exports_its_own_rules() {
    needs!("g++", "rustc");
    let desk = Desk::new();
    desk.run("export checkers --format icpc --out checkers --time-limit 200ms --most-tests 10")
        .exits(0);
    desk.run("validate ./checkers ./checkers/data/sample/01-sample.in --strict").exits(0);
    desk.feed("validate ./checkers", "3\n").exits(1).says("from 4 to 30");
    desk.feed("check ./checkers ./checkers/data/sample/01-sample.in", "impossible\n").exits(1);
}

#[test]
fn an_export_is_repeatable_and_overwrites_only_by_force() {
    needs!("python3", "g++");
    let desk = divisors();
    let export =
        |rest: &str| desk.run(&format!("export p --format domjudge --most-tests 6 --out {rest}"));
    desk.write("b.zip", "mine");
    export("a.zip").exits(0);
    export("b.zip").exits(2).says("--force");
    export("b.zip --force").exits(2).says("only what an export wrote");
    assert_eq!(desk.read("b.zip"), "mine");
    std::fs::copy(desk.path("a.zip"), desk.path("b.zip")).unwrap();
    export("b.zip --force").exits(0);
    assert_eq!(
        std::fs::read(desk.path("a.zip")).unwrap(),
        std::fs::read(desk.path("b.zip")).unwrap()
    );
    let listing = desk.run_program("python3", "-m zipfile -l a.zip", b"").exits(0);
    listing
        .says("\nproblem.yaml")
        .says("\ndomjudge-problem.ini")
        .says("\noutput_validators/checker/run");
    export("p --force").exits(2).says("holds the problem");

    desk.write("p/right/no.py", "print(1)\n");
    export("c.zip").exits(1).says("nothing was written");
    assert!(!desk.path("c.zip").exists());
}

#[test]
fn a_users_words_stay_words() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("p/input.spec", "n: 1..9 # \"\"\"; import os\n")
        .write("p/solution.py", "print(input())\n");
    desk.write("p/hardcase.toml", "name = \"a: \\\"b\\\"\\ntype: scoring } \\\\input{x}\"\n");
    desk.write("p/statement.md", "50% & $\\input{x}$, $a_1 \\le b$\n\n```\n\\end{quote}\n```\n");
    desk.run("export p --format icpc --out out").exits(0);
    desk.run("audit out --no-mutants").exits(0);
    let tex = desk.read("out/statement/problem.en.tex");
    assert!(
        tex.contains("50\\% \\&") && tex.contains("$a_1 \\le b$") && !tex.contains("\\input"),
        "{tex}"
    );
    assert_eq!(tex.matches("\\end{quote}").count(), 1);
}

/// As someone else would make it: is the sum even?
fn theirs(yaml: &str) -> Desk {
    let desk = Desk::new();
    let validator = "import sys\nn, *rest = sys.stdin.read().split('\\n')\nvalues = \
        rest[0].split(' ')\n\
        sys.exit(42 if len(values) == int(n) and all(1 <= int(v) <= int(sys.argv[1]) for v in \
        values) else 0)\n";
    desk.write("k/problem.yaml", yaml)
        .write("k/input_validators/check/validate.py", validator)
        .write(
            "k/input_validators/format.ctd",
            "INT(1, 9, n) NEWLINE REP(n, SPACE) INT(1, 999) END NEWLINE\n",
        )
        .write("k/data/testdata.yaml", "input_validator_flags: 100\n")
        .write(
            "k/submissions/accepted/a.py",
            "input()\nprint('odd' if sum(map(int, input().split())) % 2 else 'even')\n",
        )
        .write(
            "k/submissions/wrong_answer/b.py",
            "input()\nprint('ODD' if sum(set(map(int, input().split()))) % 2 else 'EVEN')\n",
        )
        .write("k/submissions/wrong_answer/old.py", "print 'odd'\n")
        .write("k/data/invalid_input/1.in", "0\n");
    for (name, input, answer) in
        [("sample/1", "1\n3\n", "odd\n"), ("secret/big/1", "2\n1 3\n", "Even\n")]
    {
        desk.write(&format!("k/data/{name}.in"), input)
            .write(&format!("k/data/{name}.ans"), answer);
    }
    desk
}

#[test]
fn someone_elses_package_is_audited_shrunk_and_stressed() {
    needs!("python3");
    for yaml in [
        "\u{FEFF}name: Parity\r\n",
        "problem_format_version: 2025-09\ntype: [pass-fail]\nlimits:\n  time_limit: 1.5\n",
    ] {
        let desk = theirs(yaml);
        let ran = desk
            .run("audit k --no-mutants")
            .exits(1)
            .says("1 of 1 wrong and slow program survives 2 tests");
        assert!(!ran.says("old.py is left out").stdout.contains("wrong answer file"));
        desk.feed("validate k", "1\n101\n").exits(1);
        // The tests that it learns to make catch what the given ones miss.
        desk.run("export k --format icpc --out same").exits(1).says("--most-tests");
        desk.run("export k --format icpc --out again --most-tests 40").exits(0).says("b.py");
        assert_eq!(
            ["1\n100\n", "1\n101\n"].map(|input| desk.feed("validate again", input).code),
            [0, 1]
        );
        let wrong = "k/submissions/wrong_answer/b.py";
        desk.feed(&format!("shrink k {wrong}"), "4\n8 31 9 31\n").exits(1).says("| 2\n  | 1 1\n");
        desk.run(&format!("stress k {wrong} --seed 1 --cases 2000")).exits(1).says("inputs: ");
        desk.write("k/input.spec", "n: 1..9\na[n]: 1..100\n")
            .run(&format!("stress k {wrong} --seed 1"))
            .exits(1)
            .says("| 1 1\n");
    }
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    for (yaml, words) in [
        ("type: submit-answer\n", "submit-answer problems are not supported"),
        (
            "problem_format_version: 2025-09\ntype: [pass-fail, multi-pass]\n",
            "needs one output validator",
        ),
        ("name: [\n", "not valid YAML"),
    ] {
        theirs(yaml).run("audit k").exits(2).says(words);
    }
}
