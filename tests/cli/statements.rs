//! A statement as the evidence for a format, and what is said where there is none.

use crate::needs;
use crate::support::{Desk, Ran};

const SUM: &str = "input()\nprint(sum(map(int, input().split())))\n";
const OVERFLOWS: &str = "input()\nprint(sum(map(int, input().split())) % 2**31)\n";
const SUM_OF_SET: &str = "input()\nprint(sum(set(map(int, input().split()))))\n";

fn statement(promise: &str, output: &str) -> String {
    format!(
        "# Sum\n\n## Input\n\nThe first line has $n$ ($1 \\le n \\le 50$). The second line has $n$ integers \
         $a_i$ ($1 \\le a_i \\le 10^9$). {promise}\n\n## Output\n\nThe sum. {output}\n\n\
         ## Sample Input\n\n```\n3\n1 5 2\n```\n\n## Sample Output\n\n```\n8\n```\n"
    )
}

fn programs() -> Desk {
    let desk = Desk::new();
    desk.write("brute.py", SUM).write("a.py", OVERFLOWS).write("set.py", SUM_OF_SET);
    desk
}

fn stress(desk: &Desk, rest: &str) -> Ran {
    desk.run(&format!("stress {rest} --oracle brute.py --seed 1 --cases 160 -j 1"))
}

#[test]
fn a_statement_alone_gives_samples_limits_and_promises() {
    needs!("python3");
    let desk = programs();
    desk.write("statement.md", statement("They are distinct.", ""));
    for line in ["run a.py", "run a.py ."] {
        desk.run(line).exits(0).says("the statement's sample 1");
    }
    desk.run("infer .").exits(0).says("a[n]: 1..1e9 distinct  # from the statement");
    stress(&desk, ". a.py").exits(1).says("read from the statement");
    stress(&desk, ". set.py").exits(0).never_says("illegal");
    stress(&desk, "statement.md a.py").exits(1);
}

#[test]
fn a_paste_is_kept_for_the_command_that_reproduces_its_finding() {
    needs!("python3");
    let desk = programs();
    let line = "stress . a.py --oracle brute.py --seed 1 --statement - --json";
    let found = desk.feed(line, statement("", "").as_bytes()).exits(1).json();
    let again =
        found["findings"][0]["reproduce"].as_str().unwrap().strip_prefix("hardcase ").unwrap();
    let second = desk.run(&format!("{again} --no-stored --json")).exits(1).json();
    assert_eq!(second["findings"][0]["input"], found["findings"][0]["input"]);
    desk.feed(line, b"").exits(2).says("was empty");
    desk.write("s.pdf", "%PDF-1.4").run("infer . --statement s.pdf").exits(2).says("copy its text");
}

#[test]
fn what_was_not_understood_stands_beside_a_finding_and_a_pass() {
    needs!("python3");
    let (desk, promise) = (programs(), "It is guaranteed that the sum is small.");
    desk.write("statement.md", statement(promise, ""));
    stress(&desk, ". a.py").exits(1).says(promise);
    stress(&desk, ". brute.py").exits(0).says(promise);
    desk.run("infer .").exits(0).says(&format!("# Not understood: {promise}"));
}

#[test]
fn nobody_is_blamed_for_another_right_answer() {
    needs!("python3");
    let desk = programs();
    desk.write("near.py", "input()\nprint(sum(map(int, input().split())) + 1e-7)\n");
    desk.write("statement.md", statement("", "The absolute or relative error may be $10^{-6}$."));
    desk.run("run near.py").exits(0);
    stress(&desk, ". near.py").exits(0);
    desk.write("statement.md", statement("", "If there are several, print any of them."));
    stress(&desk, ". near.py").exits(2).says("--checker is needed").says("print any of them");
    desk.write(
        "crash.py",
        "input()\nvalues = input().split()\nprint(sum(map(int, values)) + 0 * int(values[2]))\n",
    );
    stress(&desk, ". crash.py").exits(1).says("IndexError");
}

#[test]
fn problems_that_share_a_folder_have_their_own_spec_or_statement() {
    needs!("python3");
    let desk = programs();
    desk.write("statement.md", statement("", ""));
    stress(&desk, ". set.py --no-stored").exits(1);
    stress(&desk, ". a.py --no-stored").exits(1);
    desk.write("set.statement.md", statement("They are distinct.", ""))
        .write("a.spec", "n: 1..5\na[n]: 1..9\n");
    stress(&desk, ". set.py").exits(0);
    stress(&desk, ". a.py").exits(0);
    desk.run("infer set.py").exits(0).says("distinct");
}

fn samples_alone() -> Desk {
    let desk = programs();
    desk.write("samples/1.in", "3\n1 5 2\n").write("samples/1.out", "8\n");
    desk.write("samples/2.in", "4\n7 3 4 9\n").write("samples/2.out", "23\n");
    desk
}

#[test]
fn a_finding_names_the_promise_of_chance_that_it_breaks_and_can_be_discarded() {
    needs!("python3");
    let desk = samples_alone();
    let found =
        stress(&desk, ". set.py --json").exits(1).says("the values of a are distinct").json();
    let finding = &found["findings"][0];
    let again = finding["reproduce"].as_str().unwrap().strip_prefix("hardcase ").unwrap();
    assert_eq!(
        desk.run(&format!("{again} --no-stored --json")).exits(1).json()["findings"][0]["input"],
        finding["input"]
    );
    stress(&desk, ". set.py").exits(1).says("an earlier run found this");
    let discard = format!("discard {}", finding["saved"].as_str().unwrap());
    desk.run(&discard).exits(0).says(".hardcase/discarded/");
    stress(&desk, ". set.py").exits(0);
    desk.run("discard samples/1.in").exits(2).says("no stored finding");
}

#[test]
fn a_pass_on_a_guess_names_its_ranges_and_single_letters_stay_single() {
    needs!("python3");
    stress(&samples_alone(), ". a.py").exits(0).says("`a[n]: 1..10");
    let desk = Desk::new();
    desk.write("samples/1.in", "N E S\n").run("infer .").exits(0).never_says("{");
}

/// Its validator bounds a vertex by the number of edges, and n by less than the statement.
fn lax_package() -> Desk {
    let desk = Desk::new();
    let validator = "import sys\nrows = [list(map(int, line.split(' '))) for line in sys.stdin]\n(n, m), *ends = rows\n\
        assert 1 <= n <= 40 and 1 <= m <= 30 and len(ends) == m\nassert all(1 <= v <= max(n, m) for (v,) in ends)\nsys.exit(42)\n";
    let tex = "\\section*{Input}\nThe first line has $n$ and $m$ ($1 \\le n \\le 900$, $1 \\le m \\le 30$).\n\
        Each of the next $m$ lines has a vertex $v$ ($1 \\le v \\le n$).\n";
    desk.write("p/problem.yaml", "name: P\nlimits:\n  time_limit: 2\n")
        .write("p/problem_statement/problem.en.tex", tex)
        .write("p/input_validators/v.py", validator)
        .write("p/data/sample/1.in", "3 4\n1\n3\n1\n2\n")
        .write("p/data/sample/1.ans", "3\n")
        .write("p/submissions/accepted/a.py", "n, m = map(int, input().split())\nprint(len({input() for _ in range(m)}))\n")
        .write("marks.py", "n, m = map(int, input().split())\nseen = [0] * n\nfor _ in range(m):\n    seen[int(input()) - 1] = 1\nprint(sum(seen))\n");
    desk
}

#[test]
fn inputs_keep_a_promise_that_the_validator_lacks() {
    needs!("python3");
    let (desk, line) = (lax_package(), "stress p marks.py --seed 1 --cases 150 --no-stored");
    desk.run(line).exits(0).says("the validator accepts inputs that the statement forbids");
    desk.write("p/problem_statement/problem.en.tex", "No limits.").run(line).exits(1);
}

#[test]
fn an_audit_shows_where_the_statement_and_the_spec_differ() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("p/statement.md", statement("", "")).write("p/solution.py", SUM);
    desk.write("t/1.in", "1\n5\n").write("t/1.ans", "5\n");
    let differences = |spec: &str| {
        let audit = desk.write("p/input.spec", spec).run("audit p t --no-mutants --json").json();
        let own =
            audit["weaknesses"].as_array().unwrap().iter().filter(|it| it["part"] == "statement");
        Vec::from_iter(
            own.map(|it| ["reason", "input"].map(|key| it[key].as_str().unwrap().to_owned())),
        )
    };
    assert!(differences("n: 1..50\na[n]: 1..1e9\n").is_empty());
    let [[reason, input]] = &differences("n: 1..50\na[n]: 0..1e9\n")[..] else { panic!() };
    assert!(
        reason.contains("accepts what the statement forbids")
            && input.split_whitespace().any(|it| it == "0")
    );
    let [[reason, input]] = &differences("n: 1..40\na[n]: 1..1e9\n")[..] else { panic!() };
    assert!(reason.contains("refuses what the statement allows"));
    assert!(input.lines().next().unwrap().parse::<u32>().unwrap() > 40);
}
