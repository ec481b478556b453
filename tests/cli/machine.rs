//! A verdict is the judge's, whatever this machine is like.

use std::process::Stdio;

use crate::needs;
use crate::support::{Desk, HARDCASE};

#[test]
fn the_users_variables_do_not_reach_a_program() {
    needs!("python3", "node");
    let desk = Desk::adding();
    desk.write("a.py", "assert False\nprint(3)\n")
        .run_after("PYTHONOPTIMIZE=1", "run a.py p")
        .exits(1)
        .says("AssertionError");
    let source =
        "import os, sys\nprint(3 * (not sys.stdout.write_through and 'LOCAL' not in os.environ))\n";
    desk.write("b.py", source).run_after("PYTHONUNBUFFERED=1 LOCAL=1", "run b.py p").exits(0);
    desk.write("c.js", "console.log(3);\n")
        .run_after("FORCE_COLOR=1 NODE_OPTIONS=--nonsense", "run c.js p")
        .exits(0);
}

#[test]
fn a_bug_in_the_order_of_a_set_is_found_and_found_again() {
    needs!("python3");
    for order in ["False", "True"] {
        let desk = Desk::new();
        desk.write("input.spec", "/xy/\n").write("a.py", "print(*set(input()))\n");
        desk.write("brute.py", format!("print(*sorted(input(), reverse={order}))\n"));
        let line = "stress input.spec a.py --oracle brute.py --seed 1 --cases 50";
        let found = desk.run(&format!("{line} --json")).exits(1).says("PYTHONHASHSEED=").json();
        desk.run(line).exits(1).says("it is not fixed");
        desk.run(&format!("run a.py {}", found["findings"][0]["saved"])).exits(1);
    }
}

#[test]
fn nothing_is_printed_after_an_exit_in_a_warm_runtime() {
    needs!("python3", "node", "javac");
    let desk = Desk::adding();
    let script = "const fs = require('fs'), [a, b] = fs.readFileSync(0, 'utf8').split(' ').map(Number);\n\
        try { if (a + b == 77) process.exit(0); } finally { fs.writeSync(1, a + b + '\\n'); }\n";
    let java = "import java.io.*;\npublic class Late { public static void main(String[] words) throws IOException {\n\
        java.util.Scanner in = new java.util.Scanner(System.in); int sum = in.nextInt() + in.nextInt();\n\
        try { if (sum == 77) System.exit(0); } finally { new FileOutputStream(FileDescriptor.out).write((sum + \"\\n\").getBytes()); } } }\n";
    for (name, source) in [("late.js", script), ("Late.java", java)] {
        desk.write(name, source)
            .run(&format!("stress p {name} --seed 1 --cases 2000 -j 1"))
            .exits(1)
            .says("| 77\n");
    }
}

#[test]
fn a_runtime_that_cannot_start_is_not_the_programs_fault() {
    needs!("python3", "javac");
    let desk = Desk::adding();
    desk.write("Main.java", "public class Main { public static void main(String[] words) { System.out.println(3); } }\n");
    desk.run("run Main.java p").exits(0);
    desk.run_after("JAVA=false", "run Main.java p").exits(2).says("its runtime cannot start");
    desk.run_after("ulimit -v 1500000;", "run Main.java p").exits(2).says("ulimit -v");
}

const DEEP: &str = "#include <stdio.h>\nint down(int n) { volatile char frame[1000]; frame[0] = n; \
    return n ? down(n - 1) + frame[0] - frame[0] : 0; }\nint main(void) { printf(\"%d\\n\", 3 + down(DEPTH)); }\n";

#[test]
fn a_low_ceiling_on_the_stack_is_not_the_programs_fault() {
    needs!("gcc");
    let desk = Desk::adding();
    desk.write("deep.c", DEEP.replace("DEPTH", "100000")).run("run deep.c p").exits(0);
    desk.run_after("ulimit -s 16384;", "run deep.c p").exits(2).says("ulimit -Hs");
}

#[test]
fn a_validator_has_as_much_stack_as_a_solution() {
    needs!("gcc");
    let desk = Desk::adding();
    desk.write("p/validator.c", DEEP.replace("DEPTH", "1200000"));
    desk.feed("validate p --memory-limit 2G", "1 2\n").exits(0);
}

#[test]
fn running_out_of_memory_is_an_error_like_any_other() {
    let desk = Desk::new();
    desk.write("big.spec", "/[ab]{100000000}/\n");
    let ran =
        desk.run_after("ulimit -v 150000; RUST_BACKTRACE=1", "gen big.spec --size max --json");
    let ran = ran.exits(2).says("ran out of memory").never_says("backtrace");
    assert!(ran.json()["error"].is_string());
}

#[test]
fn a_search_outlives_its_own_executable() {
    needs!("python3");
    let desk = Desk::adding();
    desk.run_program("cp", &format!("'{HARDCASE}' old"), b"").exits(0);
    // Its failure is confirmed by plain runs, which hardcase's executable starts.
    let source =
        format!("import os\nos.system('rm -f \"{}\"')\nprint(3)\n", desk.path("old").display());
    desk.write("removes.py", source);
    let mut search = desk.command(desk.path("old"), "stress p removes.py --seed 1 --allow .");
    assert_eq!(search.stdout(Stdio::null()).status().unwrap().code(), Some(1));
    assert!(!desk.path("old").exists());
}
