//! Other people's packages mean what their specifications say.

use crate::needs;
use crate::support::Desk;

const AT_MOST: &str =
    "import sys\nsys.exit(42 if int(input()) <= int((sys.argv + ['{{most}}'])[1]) else 43)\n";

/// Echo a number.
fn package(yaml: &str) -> Desk {
    let desk = Desk::new();
    desk.write(
        "k/problem.yaml",
        format!("{yaml}\nlimits: {{time_limit: 2}}\nconstants: {{most: {{value: 50, low: 5}}}}\n"),
    )
    .write("k/input_validators/bounds.py", AT_MOST)
    .write("k/submissions/accepted/a.py", "print(input())\n");
    for (name, text) in [("sample/1", "1\n"), ("secret/1", "4\n")] {
        desk.write(&format!("k/data/{name}.in"), text).write(&format!("k/data/{name}.ans"), text);
    }
    desk
}

#[test]
fn validators_get_their_constants_and_each_tests_own_arguments() {
    needs!("python3");
    let desk = package("problem_format_version: 2025-09");
    let verdicts = || ["5\n", "6\n", "51\n"].map(|input| desk.feed("validate k", input).code);
    assert_eq!(verdicts(), [0, 0, 1]);
    for (arguments, wanted) in [
        ("input_validator_args: {bounds: ['{{most.low}}']}", [0, 1, 1]),
        ("input_validator_args: {other: ['5']}", [0, 0, 1]),
        ("input_validator_flags: {name: bounds.py, flags: 60}", [0, 0, 0]),
    ] {
        desk.write("k/data/secret/test_group.yaml", arguments);
        assert_eq!(verdicts(), wanted, "{arguments}");
    }
    desk.write("k/data/secret/1.yaml", "input_validator_args: ['3']");
    desk.run("audit k --no-mutants").exits(1).says("secret/1.in: invalid");
}

#[test]
fn every_output_validator_must_accept_and_is_held_to_the_packages_own_tests() {
    needs!("python3");
    let desk = package("validation: custom");
    let refusing = |word| format!("import sys\nsys.exit(42 + ('{word}' in sys.stdin.read()))\n");
    desk.write("k/output_validators/a/v.py", refusing("7"))
        .write("k/output_validators/b.py", refusing("8"));
    let check = |output| desk.feed("check k k/data/sample/1.in", output).code;
    assert_eq!(["1", "7", "8"].map(check), [0, 1, 1]);
    desk.write("k/data/invalid_input/big.in", "51\n").run("audit k --no-mutants").exits(0);
    for (ending, text) in [("in", "2\n"), ("ans", "2\n"), ("out", "3\n")] {
        desk.write(&format!("k/data/invalid_output/x.{ending}"), text);
    }
    desk.run("audit k --no-mutants").exits(1).says("x.out should be refused");
}

#[test]
fn submissions_get_included_files_and_entry_points() {
    needs!("python3", "gcc");
    let desk = package("problem_format_version: 2025-09");
    desk.write("k/include/default/given.py", "ZERO = {{most}} - 50\n")
        .write("k/submissions/accepted/a.py", "import given\nprint(int(input()) + given.ZERO)\n")
        .write("k/submissions/accepted/two/a.py", "")
        .write("k/submissions/accepted/two/b.py", "print(input())\n")
        .write("k/submissions/submissions.yaml", "accepted/t*: {entrypoint: b.py}\n")
        .write("k/include/c/main.c", "#include <stdio.h>\nint f(int);\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", f(n)); }")
        .write("k/submissions/accepted/f.c", "int f(int n) { return n; }");
    let ran = desk.run("audit k --no-mutants --json").exits(0).json();
    assert_eq!(ran["programs"].as_array().unwrap().len(), 3, "{ran}");
}

#[test]
fn an_included_driver_is_the_entry_point_even_in_a_folder_of_its_own() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("k/problem.yaml", "limits: {time_limit: 5}\n")
        .write("k/data/sample/1.in", "1\n")
        .write("k/data/sample/1.ans", "driven\n")
        .write("k/include/python3/inner/main.py", "print('driven')\n")
        .write("k/submissions/accepted/a.py", "print('alone')\n");
    desk.run("run k/submissions/accepted/a.py k").exits(0).says("passed 1 of 1");
}
