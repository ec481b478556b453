use serde_json::Value;

use crate::needs;
use crate::support::{Desk, checkout};

/// Each program is right on one number, and prints the first number twice otherwise.
fn assert_finds_the_bug(file: &str, source: &str) {
    let desk = Desk::new();
    desk.write(file, source).write("one.in", "7\r\nEND").write("sum.in", "5\n1+7\nEND\n");
    desk.run(&format!("shrink expression '{file}' one.in")).exits(0).says("nothing to shrink");
    let found = desk.run(&format!("shrink expression '{file}' sum.in --json")).exits(1).json();
    assert_eq!(
        found["findings"][0]["input"].as_str().unwrap().len(),
        "0+1\nEND\n".len(),
        "{found}"
    );
}

#[test]
fn old_style_cpp_works() {
    needs!("g++");
    let source = r#"#include <bits/stdc++.h>
        using namespace std;
        char data[999];
        int main() {
        #ifndef ONLINE_JUDGE
            freopen("input.txt", "r", stdin);
        #endif
            for (long long x; gets(data) && sscanf(data, "%I64d", &x) == 1;) printf("%I64d %I64d\n", x + (1LL << 40) >> 40 ? x : 0, x);
        }"#;
    assert_finds_the_bug("old one.cpp", &format!("\u{FEFF}{}", source.replace('\n', "\r\n")));
}

#[test]
fn rust_works() {
    let source = r#"fn main() {
        for line in std::io::stdin().lines().map(Result::unwrap).take_while(|line| line != "END") {
            println!("{0} {0}", line.split(['+', '*']).next().unwrap());
        }
    }"#;
    assert_finds_the_bug("my prog.rs", source);
}

#[test]
fn python_works_with_threads_neighbours_and_unflushed_files() {
    needs!("python3");
    let source = "import re, threading\nout = open(1, 'w')\ndef main():\n  for line in \
        open(0).read().split()[:-1]:\n    print(*re.findall('[0-9]+', line)[:1] * 2, file=out)\nif \
        __name__ == '__main__':\n  threading.Thread(target=main).start()\n";
    assert_finds_the_bug("mine.py", source);
}

#[test]
fn java_works_when_the_class_is_named_unlike_its_file() {
    needs!("javac");
    let source = r#"package contest;
        public class Solver { public static void main(String[] arguments) {
            java.util.Scanner in = new java.util.Scanner(System.in);
            for (String line; !(line = in.next()).equals("END");) {
                String first = line.split("[+*]")[0];
                System.out.println(first + " " + first);
        } } }"#;
    assert_finds_the_bug("attempt-2.java", source);
}

#[test]
fn javascript_works() {
    needs!("node");
    let source = "for (const line of require('fs').readFileSync(0, \
        'utf8').trim().split('\\n').slice(0, -1))\n\
        console.log(`${parseInt(line)} ${parseInt(line)}`);";
    assert_finds_the_bug("mine.js", source);
}

#[test]
fn any_executable_works_and_no_shell_sees_its_name() {
    let desk = Desk::new();
    desk.write_executable("a; b $(c)", "#!/bin/sh\necho 0 0\n");
    let found = desk.run("stress expression 'a; b $(c)' --json").exits(1).json();
    assert_eq!(found["findings"][0]["input"], "1\nEND\n");
    desk.write_executable("broken", "#!/no/such/interpreter\n");
    desk.run("stress expression broken").exits(2).says("cannot run broken");
}

#[test]
fn build_trouble_is_exit_2_in_the_compilers_words() {
    needs!("g++", "python3");
    let desk = Desk::new();
    desk.write("bad.cpp", "int main() {\n  oops;\n}\n")
        .write("bad.py", "print(1\n")
        .write("notes.txt", "");
    desk.run("stress expression bad.cpp").exits(2).says("bad.cpp:2:3").says("oops");
    desk.run("stress expression bad.py").exits(2).says("SyntaxError");
    desk.run("stress expression notes.txt").exits(2).says("neither executable nor");
    desk.run("stress expression gone.cpp").exits(2).says("cannot read gone.cpp");
    let line =
        format!("CXX=no-such-compiler '{}' stress expression bad.cpp", crate::support::HARDCASE);
    desk.run_program("env", &line, b"").exits(2).says("`no-such-compiler` is not installed");
}

#[test]
fn the_cache_follows_flags_and_included_files() {
    needs!("gcc");
    let desk = Desk::new();
    desk.write(
        "mine.c",
        "#include <stdio.h>\n#include \"mine.h\"\nint main(void) \
        { printf(\"0 2 36 690 0 %d\", A + B); }",
    );
    let run = |flags| {
        let _ = std::fs::remove_dir_all(desk.path(".hardcase"));
        desk.run(&format!("stress expression mine.c --cases 1 --flags '{flags}'"))
    };
    desk.write("mine.h", "#define A 0\n");
    run("-DB=0 -O0").exits(0);
    run("-DB=1 -O0").exits(1);
    desk.write("mine.h", "#define A -1\n");
    run("-DB=1 -O0").exits(0);
}

#[test]
fn a_finding_is_saved_reproduced_and_the_same_at_any_jobs() {
    needs!("g++");
    let desk = Desk::new();
    let program = checkout("problems/data/polygon/wrong/lobes_share_a_vertex.cpp");
    let finding = |line: &str| {
        // An earlier finding would be tried first.
        let _ = std::fs::remove_dir_all(desk.path(".hardcase"));
        desk.run(&format!("{line} --json")).exits(1).json()["findings"][0].clone()
    };
    let first = finding(&format!("stress polygon {program} --seed 3 -j 1"));
    assert_eq!(first, finding(&format!("stress polygon {program} --seed 3 -j 5")));
    assert_eq!(
        first,
        finding(first["reproduce"].as_str().unwrap().strip_prefix("hardcase ").unwrap())
    );

    let saved = first["saved"].as_str().unwrap();
    let record: Value = serde_json::from_str(&desk.read(&saved.replace(".in", ".json"))).unwrap();
    assert_eq!((&record["version"], &record["reproduce"]), (&1.into(), &first["reproduce"]));
    finding(&format!("stress polygon {program} --seed 3 --save 'bug one.in'"));
    assert_eq!(desk.read("bug one.in"), first["input"]);
    desk.run(&format!("validate polygon --strict {saved}")).exits(0);
    desk.run(&format!("stress polygon {program} --save no/such/folder"))
        .exits(2)
        .says("does not exist");
}

#[test]
fn a_file_of_megabytes_is_shrunk() {
    needs!("g++");
    let desk = Desk::new();
    let large = desk.run("gen gradient --size max --seed 1").stdout;
    assert!(large.len() > 2_000_000, "{}", large.len());
    desk.write("large.in", large.replace('\n', "\r\n"));
    let program = checkout("problems/data/gradient/wrong/side_printed.cpp");
    desk.run(&format!("shrink gradient {program} large.in --save small.in")).exits(1);
    assert!(desk.read("small.in").len() <= "2 2\n0 0\n0 0\n0 0\n".len());
}

#[test]
fn every_wrong_program_is_caught_and_no_right_one_is_blamed() {
    needs!("g++", "python3");
    let desk = Desk::new();
    for subject in hardcase_catalogue::built_ins() {
        let stress = |folder: &str, cases: u32| {
            let files = (subject.files)()
                .into_iter()
                .filter(|file| file.path.starts_with(folder) && !file.path.ends_with(".in"));
            let paths: Vec<_> = files
                .map(|file| checkout(&format!("problems/data/{}/{}", subject.name, file.path)))
                .collect();
            desk.run(&format!(
                "stress {} {} --seed 1 --cases {cases} --json",
                subject.name,
                paths.join(" ")
            ))
        };
        stress("right/", 790).exits(0);
        assert_eq!(stress("wrong/", 20_000).exits(1).json()["passed"], Value::Array(Vec::new()));
    }
}
