//! Specs, generators and folders.

use crate::needs;
use crate::support::{Desk, checkout};

/// Its arithmetic is its own, so its draws cannot be recorded.
const GENERATOR_C: &str = r#"#include <stdio.h>
    #include <stdlib.h>
    unsigned long long state;
    int draw(void) { return (state = state * 6364136223846793005 + 1442695040888963407) >> 33; }
    int main(int count, char **words) {
        state = SEED;
        int n = 20 + draw() % 20;
        printf("%d\n", n);
        for (int i = 1; i <= n; i++) printf("%d%c", 100 + draw() % 900, i < n ? ' ' : '\n');
    }"#;
const VALIDATOR: &str = "n = int(input())\nvalues = input().split(' ')\n\
    assert len(values) == n >= 1 and all(1 <= int(v) <= 1000 for v in values), 'bad values'\n";

/// The answer is the sum. `mine.py` forgets repeats.
fn sums() -> Desk {
    let desk = Desk::new();
    desk.write("input.spec", "n: 1..100\na[n]: 1..1000\n")
        .write("brute.py", "input()\nprint(sum(map(int, input().split())))\n")
        .write("mine.py", "input()\nprint(sum(set(map(int, input().split()))))\n");
    desk
}

fn smallest(desk: &Desk, line: &str) -> String {
    let json = desk.run(&format!("{line} --json")).exits(1).json();
    json["findings"][0]["input"].as_str().unwrap().to_owned()
}

#[test]
fn a_spec_and_an_oracle_are_enough() {
    needs!("python3");
    let desk = sums();
    assert_eq!(smallest(&desk, "stress input.spec mine.py --oracle brute.py --seed 1"), "2\n1 1\n");
    desk.write("big.in", "\u{FEFF}5\r\n17  900 3 900 44 \r\n");
    assert_eq!(smallest(&desk, "shrink input.spec mine.py big.in --oracle brute.py"), "2\n1 1\n");
    desk.run("stress input.spec mine.py --cases 9").exits(0).says("not checked").says("--oracle");
}

#[test]
fn a_mistake_in_a_spec_has_a_line_a_caret_and_a_hint() {
    let desk = Desk::new();
    desk.write("input.spec", "count: 1..9\na[cuont]: 1..9\n");
    desk.run("gen input.spec")
        .exits(2)
        .says("input.spec:2:3")
        .says("^^^^^")
        .says("hint")
        .says("`count`");
}

#[test]
fn a_python_generator_is_shrunk_through_its_draws_and_stays_valid() {
    needs!("python3");
    let desk = sums();
    let body = "n = randint(3, 40)\nvalues = [2 * randint(1, 200) for _ in \
        range(n)]\nshuffle(values)\nprint(n)\nprint(*values)\n";
    desk.write("gen.py", format!("import sys\nfrom random import *\nseed(sys.argv[1])\n{body}"));
    assert_eq!(smallest(&desk, "stress gen.py mine.py --oracle brute.py --seed 1"), "3\n2 2 2\n");

    desk.write("unseeded.py", format!("from random import *\n{body}"));
    desk.run("stress unseeded.py mine.py --oracle brute.py")
        .exits(1)
        .says("ignores its seed")
        .says("| 2 2 2\n");
}

#[test]
fn another_generator_is_shrunk_under_a_validator_or_else_says_why_not() {
    needs!("python3", "gcc");
    let desk = sums();
    desk.write("gen.c", GENERATOR_C.replace("SEED", "atoi(words[1])")).write("valid.py", VALIDATOR);
    let line = "stress gen.c mine.py --oracle brute.py --seed 1";
    assert_eq!(smallest(&desk, &format!("{line} --validator valid.py")), "2\n1 1\n");
    desk.run(&format!("{line} --state fresh"))
        .exits(1)
        .says("| 20\n")
        .says("only other seeds were tried");
}

#[test]
fn a_generator_that_ignores_its_seed_is_noticed_and_its_input_is_kept() {
    needs!("python3", "gcc");
    let desk = sums();
    desk.write(
        "gen.c",
        format!("#include <unistd.h>\n{}", GENERATOR_C.replace("SEED", "getpid()")),
    );
    let ran =
        desk.run("stress gen.c mine.py --oracle brute.py --json").exits(1).says("ignores its seed");
    let reproduce = ran.json()["findings"][0]["reproduce"].as_str().unwrap().to_owned();
    assert!(reproduce.starts_with("hardcase shrink "), "{reproduce}");
    desk.run(reproduce.strip_prefix("hardcase ").unwrap()).exits(1);
    desk.write("same.c", GENERATOR_C.replace("SEED", "1"));
    desk.run("gen same.c").exits(0).says("different seeds gave the same input");
}

#[test]
fn a_slow_oracle_is_kept_within_its_reach() {
    needs!("python3");
    let desk = sums();
    desk.write(
        "slow.py",
        "n = int(input())\nwhile n > 30: pass\nprint(sum(map(int, input().split())))\n",
    );
    let ran = desk
        .run("stress input.spec brute.py --oracle slow.py --seed 1 --cases 900 --json")
        .exits(0);
    let bases = ran.says("past the reach of the oracle slow.py").json()["bases"].clone();
    assert!(
        bases["oracle"].as_u64() > Some(700) && bases["unchecked"].as_u64() > Some(0),
        "{bases}"
    );
}

#[test]
fn a_part_that_crashes_is_named() {
    needs!("python3");
    let desk = sums();
    desk.write("broken.py", "1 / 0\n");
    for (line, culprit) in [
        ("input.spec brute.py --oracle broken.py", "the oracle broken.py"),
        ("broken.py brute.py --oracle brute.py", "the generator broken.py"),
        ("input.spec brute.py --oracle brute.py --checker broken.py", "the checker broken.py"),
    ] {
        desk.run(&format!("stress {line}")).exits(2).says(culprit).says("ZeroDivisionError");
    }
}

#[test]
fn a_validator_adds_to_a_spec() {
    needs!("python3");
    let desk = sums();
    desk.write("odd.py", "raise SystemExit(42 if int(input()) % 2 else 43)\n");
    let line = "stress input.spec mine.py --oracle brute.py --validator odd.py --seed 1";
    assert_eq!(smallest(&desk, line), "3\n1 1 1\n");
    desk.feed("validate input.spec --validator odd.py", "2\n1 1\n").exits(1).says("odd.py refuses");
}

#[test]
fn checkers_follow_either_convention_and_numbers_have_a_tolerance() {
    needs!("python3");
    let desk = sums();
    desk.write("in", "1\n5\n")
        .write("ans", "5\n")
        .write("near", "5.0004\n")
        .write("far", "6\n")
        .write("nan", "nan\n");
    let same = "import sys\nsame = lambda a, b: int(float(a.read())) == int(open(b).read())\n";
    desk.write(
        "testlib.py",
        format!("{same}sys.exit(0 if same(open(sys.argv[2]), sys.argv[3]) else 'too far')\n"),
    );
    let kattis = "open(sys.argv[3] + 'judgemessage.txt', 'w').write('too far')\nsys.exit(43 - \
        same(sys.stdin, sys.argv[2]))\n";
    desk.write("kattis.py", format!("{same}{kattis}"));
    let check =
        |output, flags| desk.run(&format!("check input.spec in {output} --answer ans {flags}"));
    for flags in ["--checker testlib.py", "--checker kattis.py --checker-style kattis"] {
        check("near", flags).exits(0);
        check("far", flags).exits(1).says("too far");
    }
    check("near", "--tolerance 1e-4").exits(0);
    check("near", "--tolerance 1e-5").exits(1);
    check("nan", "--tolerance 0.5").exits(1);
}

#[test]
fn init_writes_a_folder_that_works_at_once_and_overwrites_nothing() {
    needs!("python3");
    let desk = Desk::new();
    desk.run("init 'my problem'").exits(0);
    desk.run("verify 'my problem' --cases 200").exits(0);
    desk.run("show 'my problem'").exits(0).says("Best stretch");
    assert_eq!(desk.feed("solve 'my problem'", "2\r\n3 4").exits(0).stdout, "7\n");
    desk.feed("solve 'my problem' --brute", "2\n3\n").exits(2).says("<stdin>:2:2");
    assert_eq!(
        smallest(&desk, "stress 'my problem' 'my problem/wrong/allows_empty.py'"),
        "1\n-1\n"
    );
    desk.write("my problem/oracle.py", "mine")
        .run("init 'my problem'")
        .exits(2)
        .says("exists already");
    assert_eq!(desk.read("my problem/oracle.py"), "mine");
}

#[test]
fn settings_are_checked_and_can_add_families() {
    let desk = sums();
    let with = |settings: &str| desk.write("hardcase.toml", settings).run("gen . --family ones");
    with("name = 'x'\ntime-limt = '1s'\n").exits(2).says("hardcase.toml:2:1").says("time-limt");
    with("time-limit = 'soon'\n").exits(2).says("`soon`");
    with("version = 2\n").exits(2).says("reads version 1");
    desk.write("ones.spec", "\"2\"\na[2]: 1..1\n");
    let settings =
        "\u{FEFF}version = 1\r\ntime-limit = 1.5\r\n[families.ones]\r\ngenerator = 'ones.spec'\r\n";
    assert_eq!(with(settings).exits(0).stdout, "2\n1 1\n");
    assert_eq!(desk.run("show . --json").json()["time_limit_seconds"], 1.5);
}

#[test]
fn every_example_verifies_and_its_wrong_program_is_caught() {
    needs!("python3", "g++");
    let desk = Desk::new();
    for folder in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples")).unwrap() {
        let folder = folder.unwrap();
        // A contestant's folder has no solution. The README's session runs it.
        if folder.path().join("brute.py").exists() {
            continue;
        }
        let problem = checkout(&format!("examples/{}", folder.file_name().display()));
        desk.run(&format!("verify {problem} --seed 1 --cases 200")).exits(0);
        let is_package = folder.path().join("problem.yaml").exists();
        let wrong = if is_package { "submissions/wrong_answer" } else { "wrong" };
        let files = std::fs::read_dir(folder.path().join(wrong)).into_iter().flatten();
        let paths = files.map(|file| file.unwrap().path());
        for program in paths.filter(|path| path.extension().unwrap() != "in") {
            let found = smallest(
                &desk,
                &format!("stress {problem} '{}' --seed 1 --cases 5000", program.display()),
            );
            let written = match is_package {
                true => "2\n0 0\n".len(),
                false => program.with_extension("in").metadata().unwrap().len() as usize,
            };
            assert!(found.len() * 4 <= written * 5, "{program:?}:\n{found}");
        }
    }
}

#[test]
fn a_newcomers_slips_in_a_folder_are_not_passed_over() {
    needs!("python3");
    let desk = Desk::new();
    desk.run("init p").exits(0);
    desk.write("p/hardcase.toml", "license = \"MIT\"\n");
    desk.run("export p --format icpc --out q").exits(2).says("`mit`");
    desk.write("p/check.py", "").write("p/samples/2.in", "1\n5\n").write("p/samples/2.out", "6\n");
    desk.run("verify p --cases 2").exits(1).says("samples/2.in").says("check.py is not used");
    desk.write("p/checker.py", "1 / 0\n")
        .run("verify p --cases 1")
        .exits(2)
        .says("The output was `5");
    desk.write("p/hardcase.toml", "[families.f]\ngenerator = \"f.spec\"\ndefeats = \"\"\n");
    desk.write("p/f.spec", "\"x\"\n").run("gen p --family f").exits(2).says("an invalid input");
}
