//! What the usual search tries, and what the large tests of a suite are worth.

use std::collections::HashSet;

use crate::needs;
use crate::support::Desk;

fn input_of(desk: &Desk, line: &str) -> String {
    let ran = desk.run(&format!("{line} --json")).exits(1);
    ran.json()["findings"][0]["input"].as_str().unwrap().to_owned()
}

#[test]
fn a_programs_words_and_numbers_are_tried() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("word.spec", "s: /[a-z]{1,50}/\n")
        .write("number.spec", "x: 1..1e12\n")
        .write("right.py", "input()\nprint(1)\n")
        .write("word.py", "print(2 if 'quartz' in input() else 1)\n")
        .write("number.py", "print(2 if int(input()) - 1 == 73_914_552 else 1)\n");
    for (name, input) in [("word", "quartz\n"), ("number", "73914553\n")] {
        let line = format!("stress {name}.spec {name}.py --oracle right.py --seed 1 --cases 4000");
        assert_eq!(input_of(&desk, &line), input);
    }
}

#[test]
fn no_input_is_run_twice() {
    needs!("gcc", "python3");
    let desk = Desk::new();
    let logging = format!(
        "#include <stdio.h>\nint main(void) {{ int a, b; scanf(\"%d%d\", &a, &b);\n\
         FILE *log = fopen({:?}, \"a\"); fprintf(log, \"%d %d\\n\", a, b); fclose(log);\n\
         printf(\"%d\\n\", a + b); }}",
        desk.path("log")
    );
    desk.write("in.spec", "a: 1..4, b: 1..4\n")
        .write("add.py", "print(sum(map(int, input().split())))\n")
        .write("logging.c", logging);
    desk.run(
        "stress in.spec logging.c --oracle add.py --seed 1 --cases 600 --no-fork-server --allow .",
    )
    .exits(0);
    let log = desk.read("log");
    assert_eq!((HashSet::<&str>::from_iter(log.lines()).len(), log.lines().count()), (16, 16));
}

#[test]
fn a_reference_that_fails_on_some_inputs_does_not_end_the_search() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("in.spec", "x: 1..1000\n")
        .write("oracle.py", "x = int(input())\nassert x > 100\nprint(x)\n")
        .write("right.py", "print(input())\n")
        .write("wrong.py", "x = int(input())\nprint(x + (x % 50 == 37))\n");
    let stress = |name| format!("stress in.spec {name} --oracle oracle.py --seed 1 --cases 900");
    let ran = desk.run(&(stress("wrong.py") + " --json")).exits(1).says("which went unchecked");
    let found: u32 = ran.json()["findings"][0]["input"].as_str().unwrap().trim().parse().unwrap();
    assert!(found > 100 && found % 50 == 37, "{found}");
    desk.run(&stress("right.py")).exits(2).says("oracle.py");
}

#[test]
fn a_time_limit_does_not_hide_a_small_wrong_answer() {
    needs!("python3");
    let desk = Desk::new();
    let program = "n = int(input())\na = list(map(int, input().split()))\n\
                   while n > 150: pass\nprint(sum(a) + (n == 7 and sum(a) % 5 == 3))\n";
    desk.write("in.spec", "n: 1..1000\na[n]: 1..9\n")
        .write("right.py", "input()\nprint(sum(map(int, input().split())))\n")
        .write("both.py", program);
    let line = "stress in.spec both.py --solution right.py --seed 1 --cases 900 --time-limit 300ms";
    assert!(input_of(&desk, line).starts_with("7\n"));
}

#[test]
fn an_input_is_grown_under_a_promise_that_no_spec_states() {
    needs!("python3");
    let desk = Desk::new();
    let validator = "import sys\nlines = sys.stdin.read().split('\\n')\nn = int(lines[0])\n\
        assert 1 <= n <= 3000 and len(lines) == n + 2\n\
        a = sorted(int(line) for line in lines[1:-1])\n\
        assert 1 <= a[0] and a[-1] <= 100000\n\
        assert all(y - x >= 7 for x, y in zip(a, a[1:]))\n";
    desk.write("p/validator.py", validator)
        .write("p/samples/1.in", "2\n12\n3\n")
        .write("p/samples/1.ans", "2\n")
        .write("p/solution.py", "print(input())\n");
    let longest = (1..=2).map(|seed| {
        let input = desk.run(&format!("gen p --size max --seed {seed}")).exits(0).stdout;
        desk.feed("validate p -", &input).exits(0);
        input.lines().count()
    });
    assert!(longest.max() > Some(2500));
}

#[test]
fn copies_of_a_graph_are_grown_side_by_side() {
    needs!("python3");
    let desk = Desk::new();
    let validator = "import sys\nn, *rows = [list(map(int, line.split())) for line in sys.stdin]\n\
        assert n == [len(rows)] and 1 <= len(rows) <= 900\n\
        ends = sorted(end for u, v in rows for end in (u, v) if u != v)\n\
        assert ends == sorted(2 * list(range(1, len(rows) + 1)))\n";
    desk.write("p/validator.py", validator).write("p/samples/1.in", "3\n1 2\n3 2\n1 3\n");
    let input = desk.run("gen p --size max").exits(0).stdout;
    assert!(input.lines().count() > 800, "{input}");
}

#[test]
fn a_rare_answer_is_sought_next_to_a_sample() {
    needs!("gcc");
    let program = |also: &str| {
        format!(
            "#include <stdio.h>\nint main() {{ int a[8], is_a_run = 1;\n\
             for (int i = 0; i < 8; i++) scanf(\"%d\", a + i), is_a_run &= a[i] - a[0] == i * i;\n\
             puts(is_a_run {also} ? \"Yes\" : \"No\"); }}\n"
        )
    };
    let desk = Desk::new();
    desk.write("p/input.spec", "a[8]: 1..1e9\n")
        .write("p/samples/1.in", "2 3 6 11 18 27 38 51\n")
        .write("p/samples/1.ans", "Yes\n")
        .write("p/solution.c", program(""))
        .write("even.c", program("&& a[0] % 2 == 0"));
    desk.run("stress p even.c --seed 1 --cases 2000").exits(1).says("| Yes");
}

#[test]
fn a_misread_layout_forbids_nothing_that_the_validator_accepts() {
    let desk = Desk::new();
    desk.write("p/statement.md", "## Input\n\nOne line with an integer $x$ ($1 \\le x \\le 9$).\n")
        .write("p/validator.ctd", "FLOATP(1, 9, 0, 2) NEWLINE\n")
        .write("p/samples/1.in", "3\n");
    let draw =
        |seed| desk.run(&format!("gen p --seed {seed}")).exits(0).never_says("forbids").stdout;
    assert!((1..9).map(draw).any(|input| input.contains('.')));
}

/// How many values are at most `k`, where nearly every `k` gives none or all.
fn counting() -> Desk {
    let desk = Desk::new();
    let count = "n, k = map(int, input().split())\n\
                 print(sum(int(x) + 7 * 10**11 <= k for x in input().split()))\n";
    desk.write("p/input.spec", "n: 1..2000, k: 1..1e18\na[n]: 1..1e5\n")
        .write("p/solution.py", count);
    desk
}

#[test]
fn a_threshold_is_chosen_so_that_large_answers_differ() {
    needs!("python3");
    let desk = counting();
    desk.run("build p --out suite").exits(0).never_says("constant answer");
    let spread = &desk.run("audit p suite --no-mutants --json").exits(0).json()["large_answers"];
    let [tests, trivial] = ["tests", "trivial"].map(|key| spread[key].as_u64().unwrap());
    assert!(tests - trivial >= 5 && spread["warning"].is_null(), "{spread}");
}

#[test]
fn audit_says_when_a_constant_passes_the_large_tests() {
    needs!("python3");
    let desk = counting();
    for value in [500, 600, 700] {
        let values = vec![value.to_string(); 2000].join(" ");
        desk.write(&format!("weak/{value}.in"), format!("2000 9\n{values}\n"))
            .write(&format!("weak/{value}.ans"), "0\n");
    }
    desk.run("audit p weak --no-mutants").says("the constant answer `0` passes the 3 large tests");
}

#[test]
fn no_long_test_is_spent_on_primes_where_values_are_only_compared() {
    needs!("python3");
    for (body, has_primes) in [("max(a)", false), ("sum(a[0] % x == 0 for x in a)", true)] {
        let desk = Desk::new();
        let solution = format!("input()\na = list(map(int, input().split()))\nprint({body})\n");
        desk.write("p/input.spec", "n: 1..4000\na[n]: 1..1e9\n").write("p/solution.py", solution);
        desk.run("build p --out suite").exits(0);
        let mut names = std::fs::read_dir(desk.path("suite")).unwrap().flatten();
        let is_prime = |name: String| name.contains("prime") || name.contains("composite");
        assert_eq!(names.any(|file| is_prime(file.file_name().into_string().unwrap())), has_primes);
    }
}

#[test]
fn a_failure_that_needs_a_hub_shrinks_to_it_on_every_seed() {
    needs!("gcc");
    let program = |most| {
        format!(
            "#include <stdio.h>\nint edges[50001];\nint main(void) {{ int n, u, v, over = 0;\n\
             scanf(\"%d\", &n);\n\
             while (--n) scanf(\"%d%d\", &u, &v), over |= ++edges[u] > {most} || ++edges[v] > {most};\n\
             printf(\"%d\\n\", over); }}"
        )
    };
    let desk = Desk::new();
    desk.write("in.spec", "n: 2..50000\ntree(n) { u, v }\n")
        .write("right.c", program(99_999))
        .write("wrong.c", program(299));
    let least = 4 + (2..=301).map(|leaf| format!("1 {leaf}\n").len()).sum::<usize>();
    for seed in 1..=3 {
        let line = format!(
            "stress in.spec wrong.c --solution right.c --seed {seed} --cases 9000 --no-stored"
        );
        let bytes = input_of(&desk, &line).len();
        assert!(2 * bytes <= 3 * least, "seed {seed}: {bytes} bytes, where {least} will do");
    }
}

#[test]
fn validators_are_spared_agreements_and_still_have_the_last_word() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("p/input.spec", "a: 1..1e6, b: 1..1e6\n")
        .write("p/validator.py", "assert int(input().split()[0]) % 16 != 3\n")
        .write("lax.py", "a, b = map(int, input().split())\nprint(a + b + (a % 16 == 3))\n");
    let result = desk.run("stress p lax.py --time 4s --jobs 1 --json").exits(0).json();
    let [spared, all] = ["unvalidated", "cases"].map(|field| result[field].as_u64().unwrap());
    assert!(0 < spared && spared < all, "{result}");
}

#[test]
fn many_small_cases_are_packed_into_one_file() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("in.spec", "t: 1..10000\nrepeat t {\n n: 1..1000\n a[n]: 1..9\n}\n")
        .write("right.py", "print(input())\n")
        .write(
            "wrong.py",
            "t = int(input())\nprint(t + (t in range(90, 110) and len(open(0).read()) < 9999))\n",
        );
    let input = input_of(&desk, "stress in.spec wrong.py --oracle right.py --seed 1 --cases 1300");
    assert!(input.lines().count() > 180, "{input}");
}

#[test]
fn a_plain_bug_does_not_wait_for_the_jury_to_be_timed() {
    needs!("python3");
    let desk = Desk::adding();
    let slow = "import time\na, b = map(int, input().split())\ntime.sleep(50 * (a > 9999))\nprint(a + b)\n";
    desk.write("k/problem.yaml", "name: Add\n")
        .write("k/submissions/accepted/add.py", slow)
        .write("k/input_validators/any.py", "a, b = map(int, input().split())\nexit(42)\n")
        .write("k/data/sample/1.in", "2 2\n")
        .write("k/data/sample/1.ans", "4\n")
        .write("k/data/secret/1.in", "10000 2\n")
        .write("k/data/secret/1.ans", "10002\n");
    desk.run("stress k times.py").exits(1).says("wrong answer").never_says("of the secret tests");
}
