//! Programs that supply only a function.

use crate::needs;
use crate::support::Desk;

const JAVA: &str = "public class grader {\n  public static void main(String[] words) {\n    \
    java.util.Scanner in = new java.util.Scanner(System.in);\n    \
    System.out.println(Add.add(in.nextInt(), in.nextInt()));\n  }\n}\n";

fn graded() -> Desk {
    let (desk, cpp) =
        (Desk::new(), "#include \"add.h\"\nint add(Pair p) { return 1 + p.a + p.b - 1; }\n");
    desk.write("p/input.spec", "a: 1..100, b: 1..100\n")
        .write("p/add.h", "struct Pair { int a, b; };\nint add(Pair);\n")
        .write("p/grader.cpp", "#include <cstdio>\n#include \"add.h\"\nint main() { Pair p; scanf(\"%d%d\", &p.a, &p.b); printf(\"%d\\n\", add(p)); }\n")
        .write("p/grader.py", "import sys\nfrom solution import add\nprint(add(*map(int, sys.stdin.read().split())))\n")
        .write("p/solution.cpp", cpp)
        .write("p/oracle.py", "def add(a, b): return sum([1] * a + [1] * b)\n")
        .write("p/right/plain.py", "def add(a, b): return 1 + a + b - 1\n")
        .write("p/wrong/times.cpp", cpp.replace("a + p", "a * p"))
        .write("p/wrong/capped.py", "def add(a, b): return min(a + b, 150)\n")
        .write("p/samples/1.in", "2 2\n")
        .write("p/samples/1.ans", "4\n");
    desk
}

#[test]
fn every_command_builds_a_program_with_its_languages_grader() {
    needs!("g++", "python3");
    let desk = graded();
    desk.run("run p/wrong/times.cpp").exits(0).never_says("play no part");
    desk.run("verify p --cases 50").exits(0);
    let found = desk.run("stress p --seed 1 --cases 300 --json").exits(1).json();
    assert_eq!(found["findings"].as_array().unwrap().len(), 2);
    desk.run("build p --most-tests 5").exits(0);
    let audit = desk.run("audit p --most-mutants 4 --time 1s --json").exits(0).json();
    let mutated = Vec::from_iter(
        audit["mutants"].as_array().unwrap().iter().filter(|own| own["killed"] == true),
    );
    for program in ["solution.cpp", "right/plain.py"] {
        assert!(mutated.iter().any(|mutant| mutant["program"] == program), "{audit}");
    }
    desk.run("export p --format kattis --out kattis").exits(2).says("this format has no graders");
}

#[test]
fn java_takes_a_grader_too() {
    needs!("javac", "g++", "python3");
    let desk = graded();
    desk.write("p/grader.java", JAVA)
        .write(
            "p/right/any.java",
            "public class Add { static int add(int a, int b) { return a + b; } }\n",
        )
        .write("minus.java", "class Add { static int add(int a, int b) { return a - b; } }\n");
    desk.run("run p/right/any.java").exits(0);
    desk.run("run minus.java p").exits(1).says("wrong answer");
    desk.run("export p --format polygon --out out --most-tests 4").exits(0);
    desk.run("audit out --no-mutants").exits(0).says("Add.java");
}

#[test]
fn graders_go_to_a_judges_format_and_come_back() {
    needs!("g++", "python3");
    let desk = graded();
    desk.run("build p --most-tests 5").exits(0);
    for format in ["polygon", "cms", "dmoj"] {
        desk.run(&format!("export p --format {format} --out {format}")).exits(0);
        let audit = desk.run(&format!("audit {format} --no-mutants --json")).exits(0).json();
        assert_eq!(audit["programs"].as_array().unwrap().len(), 4, "{format}: {audit}");
    }
    // As somebody else's would be.
    for format in ["cms", "dmoj"] {
        std::fs::remove_dir_all(desk.path(&format!("{format}/sources"))).unwrap();
    }
    desk.run("run p/right/plain.py p/samples cms").exits(0);
    desk.write("bare.cpp", "int add(Pair p) { return p.a + p.b; }\nint main() { return 1; }\n");
    desk.run("run bare.cpp p/samples dmoj").exits(0);
}
