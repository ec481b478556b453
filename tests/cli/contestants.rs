//! `stress` with as little as a contestant has written so far.

use crate::needs;
use crate::support::Desk;

const READ: &str = "import sys\na, b = map(int, input().split())\n";

#[test]
fn with_no_oracle_crashes_are_found_and_answers_are_said_to_be_unchecked() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("fragile.py", format!("{READ}print('so far', a)\nassert a < 50, 'too large'\n"));
    let ran = desk.run("stress p/input.spec fragile.py --seed 1").exits(1);
    ran.says("| 50 1\n").says("stdout ends:\n  | so far 50").says("too large");
    let result = desk.run("stress p/input.spec times.py --cases 1 --json").exits(0).json();
    assert!(
        result["caveats"]
            .as_array()
            .unwrap()
            .iter()
            .any(|own| own["kind"] == "answers not checked")
    );
    desk.run("stress p/input.spec times.py --cases 1").says("\n1 case (1 unchecked) in ");
    desk.feed("shrink p/input.spec fragile.py", "77 77\n").exits(1).says("| 50 1\n");
}

#[test]
fn a_checker_alone_judges_unless_it_wants_an_answer() {
    needs!("python3");
    let desk = Desk::adding();
    let words = "import sys\ngiven, output, answer = (open(name).read().split() for name in sys.argv[1:])\n";
    desk.write("alone.py", format!("{words}sys.exit(output != [str(sum(map(int, given)))])\n"));
    desk.write(
        "compares.py",
        format!("{words}sys.exit(any(a != b for a, b in zip(output or ['?'], answer)))\n"),
    );
    desk.run("stress p/input.spec times.py --checker alone.py").exits(1).says("| 1 1\n");
    let passed = desk.run("stress p/input.spec add.py --checker alone.py --cases 30").exits(0);
    assert!(!passed.says("(30 checker)").stdout.contains("not checked"));
    desk.run("stress p/input.spec times.py --checker compares.py --cases 30")
        .exits(0)
        .says("answers not checked");
}

#[test]
fn arguments_and_files_are_served_and_reproduced() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("gen.py", "import random, sys\nrandom.seed(sys.argv[3])\nprint(*(random.randint(int(sys.argv[1]), int(sys.argv[2])) for _ in 'ab'))\n");
    desk.write("filed.py", "a, b = map(int, open('sum.in').read().split())\nprint(a + b + (a > 60), file=open('sum.out', 'w'))\n");
    let line = "stress gen.py filed.py --oracle add.py --args '50 99 {seed}' --files sum --seed 1";
    desk.run(line).exits(1).says("| 61 50\n").says("--args='50 99 {seed}' --files=sum");
    desk.run("stress p add.py --args 5").exits(2).says("--args is for a generator");
    desk.run("run filed.py p").exits(1);
    desk.write("p/hardcase.toml", "files = \"sum\"\n").run("run filed.py p").exits(0);
}

#[test]
fn an_earlier_finding_is_tried_first_and_marked_once_it_is_fixed() {
    needs!("python3");
    let desk = Desk::adding();
    let wrong = format!("{READ}print('a is', a, file=sys.stderr)\nprint(a + b + (a == 37))\n");
    desk.write("a.py", &wrong)
        .run("stress p a.py --seed 1 --cases 9000")
        .exits(1)
        .says("stderr ends:\n  | a is 37");
    desk.run("stress p ./a.py --cases 1").exits(1).says("| 37 1\n").says("it is not fixed");
    desk.run("stress p a.py --cases 1 --no-stored").exits(0);
    // With nothing to check its answer, a pass says nothing of it.
    desk.run_program("rm", "p/oracle.py p/solution.py", b"").exits(0);
    desk.run("stress p a.py --cases 1").exits(0).says("not settled");
    desk.write("p/oracle.py", desk.read("add.py"));
    desk.write("a.py", desk.read("add.py"))
        .run("stress p a.py --cases 1")
        .exits(0)
        .says("passes 1 earlier finding");
    desk.run("report --out page.html").exits(0);
    assert!(desk.read("page.html").contains("1 finding fixed"));
    desk.write("a.py", &wrong).run("stress p a.py --cases 1").exits(1).says("fails again");
    desk.run("report --out page.html").exits(0);
    assert!(!desk.read("page.html").contains("fixed"));
}

#[test]
fn an_earlier_finding_is_left_alone_when_the_problem_has_changed() {
    needs!("python3");
    let desk = Desk::adding();
    let draw = |least: u32| {
        format!(
            "import random, sys\nrandom.seed(sys.argv[1])\nprint(random.randint({least}, 99), 1)\n"
        )
    };
    desk.write("a.py", format!("{READ}print(a + b + (a < 50))\n"));
    for (problem, first, then) in
        [("gen.py", draw(1), draw(50)), ("in.spec", "1..99, 1".into(), "50..99, 1".into())]
    {
        let line = format!("stress {problem} a.py --oracle add.py --cases 40");
        desk.write(problem, first).run(&line).exits(1);
        assert!(!desk.write(problem, then).run(&line).exits(0).stdout.contains("fixed"));
    }
}

#[test]
fn slips_get_the_command_that_was_meant() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("brute.py", desk.read("add.py"));
    desk.run("stress times.py brute.py")
        .exits(2)
        .says("hardcase stress times.py --oracle brute.py");
    desk.write("gen.py", "print(1, 2)\n")
        .run("stress gen.py --oracle brute.py")
        .exits(2)
        .says("name a PROGRAM");
    desk.run("stress p/input.spec times.py brute.py")
        .exits(2)
        .says("hardcase stress p/input.spec times.py --oracle brute.py");
    desk.run("stress p/input.spec times.py add.py --cases 1")
        .exits(0)
        .says("times.py --oracle add.py");
    desk.run("test times.py").exits(2).says("hardcase run times.py");
    desk.write("input.spec", "1..9\n").run("test --time 1ms").exits(0).says("hardcase test .");
}
