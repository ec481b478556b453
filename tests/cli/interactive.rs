//! Programs that talk with an interactor.

use crate::needs;
use crate::support::{Desk, checkout};

/// Says its number, and wants the double.
const INTERACTOR: &str = r#"#include <stdio.h>
int main(int count, char **words) {
    int x, y;
    if (fscanf(fopen(words[1], "r"), "%d", &x) != 1) return 3;
    printf("%d\n", x), fflush(stdout);
    if (scanf("%d", &y) != 1) return fprintf(stderr, "no answer\n"), 2;
    return y == 2 * x ? 0 : (fprintf(stderr, "not the double\n"), 1);
}
"#;

fn program(body: &str) -> String {
    let headers = ["stdio", "stdlib", "unistd"].map(|name| format!("#include <{name}.h>\n"));
    format!("{}int main() {{ int x; scanf(\"%d\", &x); {body} }}\n", headers.concat())
}

fn doubling() -> Desk {
    let desk = Desk::new();
    desk.write("p/input.spec", "x: 1..1000\n")
        .write("p/interactor.c", INTERACTOR)
        .write("p/solution.c", program(r#"printf("%d\n", 2 * x);"#))
        .write("p/samples/1.in", "2\n")
        .write("one.in", "1\n");
    desk
}

#[test]
fn a_finding_has_the_smallest_hidden_input_and_the_dialogue() {
    needs!("cc");
    let desk = doubling();
    desk.write("p/wrong/caps.c", program(r#"printf("%d\n", x < 70 ? 2 * x : 0);"#));
    let found = desk.run("stress p --seed 1 --json").exits(1).json();
    assert_eq!(found["findings"][0]["input"], "70\n");
    assert_eq!(found["findings"][0]["transcript"], "<70\n>0\n");
    desk.write("big.in", "900\n");
    desk.run("shrink p p/wrong/caps.c big.in").exits(1).says("| judge:   70\n  | program: 0\n");
    desk.run("report --out page.html").exits(0);
    assert!(desk.read("page.html").contains("judge:   70\nprogram: 0"));
    desk.run("test p").exits(0).says("wrong/caps.c is wrong");
    desk.run("slowest p p/solution.c --cases 20").exits(0);
    desk.run("fuzz p --time 1s").says("caps.c");
    desk.run("solve p one.in").exits(2).says("judged by its interactor");
    desk.run("stress p/input.spec p/solution.c --interactor p/interactor.c --cases 50").exits(0);
}

#[test]
fn each_way_to_end_a_dialogue_has_its_verdict() {
    needs!("cc");
    let desk = doubling();
    for (body, verdict, words) in [
        (r#"for (;;) puts("0");"#, "wrong answer", "not the double"),
        (r#"puts("0"), fflush(stdout); abort();"#, "wrong answer", "not the double"),
        ("abort();", "crash", "SIGABRT"),
        (r#"printf("%d\n", 2 * x), fflush(stdout); return 3;"#, "crash", "3"),
        ("", "wrong answer", "no answer"),
        (r#"printf("%d\n", 2 * x); scanf("%d", &x);"#, "time limit", "flush"),
        (r#"for (;;) printf("%9999s", "");"#, "output limit", ""),
    ] {
        desk.write("a.c", program(body));
        let ran = desk.run("shrink p a.c one.in --time-limit 1000 --json").exits(1).json();
        assert_eq!(ran["findings"][0]["verdict"], verdict, "{body}");
        assert!(ran["findings"][0]["reason"].as_str().unwrap().contains(words), "{body}: {ran}");
    }
}

#[test]
fn an_interactor_that_hangs_or_crashes_is_blamed_and_nothing_survives() {
    needs!("cc");
    let desk = doubling();
    let note = format!(
        r#"FILE *f = fopen("{}", "a"); fprintf(f, "%d\n", getpid()); fclose(f);"#,
        desk.path("ids").display()
    );
    desk.write(
        "a.c",
        program(&format!(
            "if (!fork()) {{ {note} for (;;) pause(); }} usleep(50000); puts(\"0\");"
        )),
    );
    desk.run("shrink p a.c one.in --allow .").exits(1);
    desk.write("p/interactor.c", "#include <stdlib.h>\nint main() { abort(); }\n");
    desk.run("shrink p p/solution.c one.in")
        .exits(2)
        .says("the interactor p/interactor.c failed (crash)");
    desk.write(
        "p/interactor.c",
        format!(
            "#include <stdio.h>\n#include <unistd.h>\nint main() {{ {note} for (;;) pause(); }}\n"
        ),
    );
    desk.run("shrink p p/solution.c one.in --allow .")
        .exits(2)
        .says("the interactor p/interactor.c failed (time limit)");
    for id in desk.read("ids").lines() {
        let state = desk.run_program("ps", &format!("-o stat= -p {id}"), b"").stdout;
        assert!(state.is_empty() || state.starts_with('Z'), "{id} is still there");
    }
}

#[test]
fn a_verdict_is_the_same_on_a_thousand_runs_that_compete_for_the_cores() {
    needs!("cc");
    let desk = doubling();
    desk.write("p/wrong/then_dies.c", program(r#"puts("0"), fflush(stdout); return 1;"#))
        .write("p/wrong/dies.c", program("return 1;"));
    (1..=1000).for_each(|x| {
        _ = desk.write(&format!("t/{x}.in"), format!("{x}\n")).write(&format!("t/{x}.ans"), "")
    });
    let audit = desk.run("audit p t --no-mutants --jobs 8 --json").exits(0).json();
    for (row, verdict) in ["passed", "crash", "wrong answer"].into_iter().enumerate() {
        assert_eq!(audit["programs"][row]["verdicts"], serde_json::json!(vec![verdict; 1000]));
    }
}

#[test]
fn a_checker_judges_what_a_testlib_interactor_wrote() {
    needs!("cc");
    let desk = doubling();
    let relays = INTERACTOR
        .replace("return y ==", r#"return fprintf(fopen(words[2], "w"), "%d\n", y), 0; y =="#);
    desk.write("p/interactor.c", relays).write("a.c", program(r#"printf("%d\n", x + 2);"#)).write(
        "p/checker.c",
        "#include <stdio.h>\nint main(int n, char **w) { int x, y = 0; fscanf(fopen(w[1], \"r\"), \"%d\", &x); \
         fscanf(fopen(w[2], \"r\"), \"%d\", &y); return y != 2 * x; }\n",
    );
    assert_eq!(
        desk.run("stress p a.c --seed 1 --json").exits(1).json()["findings"][0]["input"],
        "1\n"
    );
    desk.run("export p --format kattis --out k --most-tests 3").exits(0);
    desk.run("stress k a.c --cases 20").exits(1);
    desk.run("audit k --no-mutants").exits(0);
}

#[test]
fn the_example_is_exported_in_both_versions_and_opens_again() {
    needs!("g++", "python3");
    let desk = Desk::new();
    for format in ["kattis", "icpc"] {
        let line = format!(
            "export {} --format {format} --out {format} --most-tests 4",
            checkout("examples/guess")
        );
        desk.run(&line).exits(0);
        assert!(
            desk.read(&format!("{format}/data/sample/01-sample.interaction"))
                .starts_with("<10\n>? 5\n<more\n")
        );
        desk.run(&format!("audit {format} --no-mutants")).exits(0).says("killed by");
    }
}

#[test]
fn a_program_is_run_again_on_what_the_validator_writes_for_the_next_pass() {
    needs!("python3");
    let (desk, checker) = (
        Desk::new(),
        "import sys\nword, number = open(sys.argv[1]).read().split()\nsaid = input()\n\
         if word == 'hide':\n    open(sys.argv[3] + '/nextpass.in', 'w').write('show ' + said + '\\n')\n    open(sys.argv[3] + '/.pass', 'w')\n    sys.exit(42)\n\
         open(sys.argv[3] + '/.pass')\n\
         sys.exit(42 if said == open(sys.argv[2]).read().strip() else 43)\n",
    );
    desk.write(
        "k/problem.yaml",
        "problem_format_version: 2025-09\ntype: multi-pass\nlimits: {time_limit: 2}\n",
    )
    .write("k/output_validator/check.py", checker)
    .write("k/data/secret/1.in", "hide 12\n")
    .write("k/data/secret/1.ans", "12\n")
    .write("k/submissions/accepted/mirror.py", "print(input().split()[1][::-1])\n")
    .write("k/submissions/wrong_answer/forgets.py", "print(input().split()[1][0])\n");
    desk.run("audit k --no-mutants").exits(0).says("killed by secret/1.in");
    desk.run("export k --format kattis --out old").exits(2).says("several passes");
    desk.run("export k --format icpc --out new").exits(0);
    assert!(desk.read("new/problem.yaml").contains("multi-pass"));
}
