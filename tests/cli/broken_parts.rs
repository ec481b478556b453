//! A part that has failed never counts as having answered.

use crate::needs;
use crate::support::Desk;

/// It exits with `code` after its worker has died.
fn dying(code: i32) -> String {
    format!(
        "import sys, threading\nworker = threading.Thread(target=lambda: [][0])\n\
         worker.start()\nworker.join()\nsys.exit({code})\n"
    )
}

#[test]
fn each_part_that_dies_in_a_thread_is_named() {
    needs!("python3");
    for (part, code) in
        [("oracle", 0), ("validator", 0), ("validator", 42), ("checker", 0), ("generator", 0)]
    {
        let desk = Desk::adding();
        desk.write(&format!("p/{part}.py"), dying(code));
        desk.run("stress p add.py --cases 5")
            .exits(2)
            .says(&format!("{part}.py"))
            .says("IndexError");
    }
    let desk = Desk::adding();
    desk.write("p/checker.py", dying(43))
        .run("stress p add.py --checker-style kattis")
        .exits(2)
        .says("checker.py");
    let desk = Desk::adding();
    desk.write("p/solution.py", dying(0)).run("build p --out suite").exits(2).says("IndexError");
    assert!(!desk.path("suite/manifest.json").exists());
}

#[test]
fn a_stack_overflow_in_a_java_or_a_panic_in_a_rust_thread_is_seen() {
    needs!("python3", "javac");
    let desk = Desk::adding();
    let java = "public class Deep { static int descendForEver(int n) { return descendForEver(n + 1) + 1; }\n\
        public static void main(String[] words) { new Thread(null, () -> descendForEver(0), \"main\", 1 << 20).start(); } }\n";
    desk.write("Deep.java", java)
        .run("stress p add.py --oracle Deep.java")
        .exits(2)
        .says("StackOverflowError");
    desk.write(
        "deep.rs",
        "fn main() { let _ = std::thread::spawn(|| panic!(\"lost\")).join(); }\n",
    );
    desk.run("stress p add.py --oracle deep.rs").exits(2).says("a thread of it died");
}

#[test]
fn a_submission_whose_thread_dies_is_judged_by_its_output() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("late.py", desk.read("add.py") + &dying(0))
        .run("stress p late.py --cases 10")
        .exits(0);
    desk.write("early.py", dying(0)).run("run early.py p").exits(1).says("wrong answer");
}

#[test]
fn nobody_is_blamed_on_the_word_of_a_reference_that_fails_a_sample() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("input.spec", "2..50\n")
        .write("samples/1.in", "6\n")
        .write("samples/1.ans", "1 5\n");
    desk.write("a.py", "print(1, int(input()) - 1)\n")
        .write("b.py", "print(int(input()) - 1, 1)\n")
        .write("7.txt", "7\n");
    for line in [
        "stress . a.py --oracle b.py",
        "stress . a.py --solution b.py",
        "shrink . a.py 7.txt --oracle b.py",
        "run a.py 7.txt --oracle b.py",
    ] {
        desk.run(line)
            .exits(2)
            .says("b.py fails the sample samples/1.in")
            .says("--checker")
            .never_says("wrong answer:");
    }
    desk.write("b.py", "n = int(input())\nprint(1, n - 1 - (n == 6))\n");
    desk.write("input.spec", "6..50\n")
        .write("a.py", "n = int(input())\nassert n == 6\nprint(1, 5)\n");
    desk.run("stress . a.py --oracle b.py").exits(1).says("fails the sample").says("crash: a.py");
}
