//! From the editor to hardcase and back, and what a newcomer's machine lacks.

use crate::needs;
use crate::support::{Desk, has};

const STRESS: &str = "stress a.py --oracle add.py --seed 1 --to-editor";

/// `a.py` is wrong on just one input.
fn contest() -> Desk {
    let desk = Desk::new();
    desk.write("input.spec", "a: 1..2, b: 2..2\n")
        .write("add.py", "print(sum(map(int, input().split())))\n")
        .write("a.py", "print(3)\n");
    desk
}

#[test]
fn a_finding_joins_the_file_of_cph_and_no_other_byte_changes() {
    needs!("python3");
    let (desk, name) = (contest(), ".cph/.a.py_0123456789abcdef0123456789abcdef.prob");
    let start = "\u{FEFF}{\"name\": \"tests\\u00e9 ]\",\r\n \"tests\": [{\"id\":1700000000000,\"input\":\"1 2\",\"output\":\"3\"}";
    let end = "\r\n ], \"timeLimit\":2e3,\"batch\":{\"tests\":[]}}";
    desk.write(name, [start, end].concat());
    for _ in 0..2 {
        desk.run(STRESS).exits(1).says("added to your tests: .cph/.a.py_");
        let added = r#",{"id":1700000000001,"input":"2 2\n","output":"4\n"}"#;
        assert_eq!(desk.read(name), [start, added, end].concat());
    }
    desk.run("run a.py").exits(1).says("passed 1 of 2");
}

#[test]
fn a_finding_joins_the_files_of_cp_editor_or_oj_once() {
    needs!("python3");
    for (old, new, ending) in [("a_3", "a_4", "ans"), ("test/sample-1", "test/hardcase-1", "out")] {
        let desk = contest();
        desk.write(&format!("{old}.in"), "1 2\n").write(&format!("{old}.{ending}"), "3\n");
        desk.run(STRESS).exits(1).says(&format!("{new}.in"));
        desk.feed("shrink . a.py --oracle add.py --to-editor", "2 2\n")
            .exits(1)
            .says(&format!("{new}.in"));
        assert_eq!(desk.read(&format!("{new}.{ending}")), "4\n");
        desk.run("run a.py").exits(1).says("passed 1 of 2");
    }
    contest().run(STRESS).exits(2).says("finds no tests");
}

#[test]
fn a_program_alone_finds_its_problem_and_takes_typed_input() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("p/wrong/a.py", "print(3)\n").run("stress p/wrong/a.py").exits(1).says("on p\n");
    desk.feed("run times.py -", "6 7\n").exits(0).says("| 42\n").says("ran on 1 test");
    desk.feed("run times.py - --oracle add.py", "6 7\n").exits(1).says("13");
}

#[test]
fn doctor_tries_what_is_there_and_gives_a_remedy_for_the_rest() {
    needs!("python3", "g++");
    let desk = Desk::new();
    let checks = desk.run_after("CXX=no-such-compiler", "doctor --json").exits(0).json();
    let check =
        |name| checks["checks"].as_array().unwrap().iter().find(|own| own["name"] == name).unwrap();
    assert!(check("Python")["ok"] == true && check("cache")["ok"] == true);
    assert!(
        check("C++")["ok"] == false && check("C++")["remedy"].as_str().unwrap().contains("CXX")
    );
    desk.write_executable(
        "g++",
        "#!/bin/sh\n[ $1 = --version ] || { echo no linker >&2; exit 1; }\n",
    );
    desk.run_after("CXX=./g++", "doctor").exits(0).says("no linker");
    desk.write("file", "")
        .run_after("HARDCASE_CACHE=file/cache", "doctor")
        .says("set HARDCASE_CACHE");
}

#[test]
#[ignore = "needs clang with libc++"]
fn gccs_header_and_its_helpers_work_with_the_library_of_macos() {
    if !has("clang++") {
        return;
    }
    let desk = Desk::adding();
    let source = "#include <bits/stdc++.h>\nusing namespace std;\n\
        int main() { optional<int> a = __gcd(6, 4); cout << *a + __lg(3) + popcount(0u) << endl; }\n";
    desk.write("a.cpp", source)
        .run_after("CXX=clang++", "run a.cpp p --flags=-stdlib=libc++")
        .exits(0);
}
