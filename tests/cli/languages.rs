//! Languages beyond the usual ones, and the user's own.

use crate::needs;
use crate::support::Desk;

const SETTINGS: &str = "config/hardcase/languages.toml";

#[test]
#[ignore = "needs Go; scripts/check-all runs it"]
fn go_is_built_and_its_errors_name_the_file() {
    needs!("go", "python3");
    let desk = Desk::adding();
    let source = |answer| {
        format!(
            "package main\nimport \"fmt\"\nfunc main() {{\nvar a, b int\nfmt.Scan(&a, &b)\nfmt.Println({answer})\n}}\n"
        )
    };
    desk.write("a_test.go", source("a + b")).run("run a_test.go p").exits(0);
    desk.write("a_test.go", source("a + b + 0/(a-7)"))
        .run("stress p a_test.go --seed 1")
        .exits(1)
        .says("| 7 1\n");
    desk.write("a_test.go", source("c")).run("run a_test.go p").exits(2).says("a_test.go:6");
}

#[test]
#[ignore = "needs Kotlin; scripts/check-all runs it"]
fn kotlin_is_built() {
    needs!("kotlinc", "python3");
    let source = "fun main() { println(readLine()!!.split(\" \").sumBy { it.toInt() }) }\n";
    Desk::adding().write("my sum.kt", source).run("run 'my sum.kt' p").exits(0);
}

#[test]
#[ignore = "needs PyPy; scripts/check-all runs it"]
fn pypy_runs_a_script_that_asks_for_it_and_all_if_it_is_set() {
    needs!("pypy3", "python3");
    let (desk, source) =
        (Desk::adding(), "import __pypy__\nprint(sum(map(int, input().split())))\n");
    desk.write("a.py", format!("#!/usr/bin/env pypy3\n{source}"))
        .run("stress p a.py --cases 30")
        .exits(0);
    desk.write("a.py", source).run("run a.py p").exits(1);
    desk.write(SETTINGS, "[languages.py]\ntool = \"pypy3\"\n").run("run a.py p").exits(0);
}

#[test]
fn a_compile_command_can_be_changed_and_int64_compiles() {
    needs!("g++", "python3");
    let desk = Desk::adding();
    let main = "int main() { unsigned __int64 a, b; scanf(\"%I64u %I64u\", &a, &b); printf(\"%I64u\\n\", a SIGN b); }\n";
    desk.write("a.cc", format!("#include <cstdio>\n#include \"sign.h\"\n{main}"))
        .write("sign.h", "");
    desk.write(SETTINGS, "[languages.cpp]\nflags = \"-DSIGN=+\"\n").run("run a.cc p").exits(0);
    desk.write(SETTINGS, "[languages.cpp]\ncompile = \"g++ {source} -o {program}\"\n");
    desk.write("b.cpp", "#include <cstdio>\n#include \"sign.h\"\nint main() { puts(ANSWER); }\n");
    desk.write("sign.h", "#define ANSWER \"3\"\n").run("run b.cpp p").exits(0);
    desk.write("sign.h", "#define ANSWER \"4\"\n").run("run b.cpp p").exits(1);
}

#[test]
fn a_new_language_serves_in_every_role() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("q/input.spec", "1..9, 1..9\n").write("q/oracle.awk", "{ print $1 + $2 }\n");
    desk.write("q/wrong/times.awk", "{ print $1 * $2 }\n");
    desk.run("run q/oracle.awk p").exits(2).says("languages.toml");
    desk.write(SETTINGS, "[languages.awk]\nrun = \"awk -f {source}\"\n");
    assert_eq!(desk.run("stress q --json").exits(1).json()["warnings"], serde_json::json!([]));
    desk.write(SETTINGS, "[languages.awk]\nflags = \"-x\"\n")
        .run("stress q")
        .exits(2)
        .says("needs `compile` or `run`");
}
