//! The ways in which running other people's programs goes wrong.

use std::process::{Child, Stdio};
use std::time::Duration;

use crate::needs;
use crate::support::{Desk, HARDCASE, Ran};

const HEADERS: &str = "#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include \
    <string.h>\n\
    #include <sys/mman.h>\n#include <sys/resource.h>\n#include <sys/stat.h>\n#include <unistd.h>\n";
/// Prints the answer to the first sample of `expression`.
const ANSWER: &str = r#"puts("0 2\n36 690\n0 0");"#;

fn c_program(body: &str) -> Desk {
    let desk = Desk::new();
    desk.write("my program.c", format!("{HEADERS}int main(void) {{ {body} return 0; }}\n"));
    desk
}

/// Runs a C program on that sample, with and without the fork server, and expects exit `code`.
fn judged(body: &str, flags: &str, code: i32, words: &str) -> Ran {
    let desk = c_program(body);
    let run = |mode| {
        let ran = desk
            .run(&format!("stress expression 'my program.c' --cases 1 --seed 1 {mode} {flags}"));
        assert_nothing_is_left(&desk);
        ran.exits(code).says(words)
    };
    run("--no-fork-server");
    run("")
}

/// Programs run in scratch folders under the desk, so that is where strays would be.
fn strays(desk: &Desk) -> usize {
    let processes = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let folders = processes.filter_map(|process| process.path().join("cwd").read_link().ok());
    folders.filter(|folder| folder.starts_with(desk.path("tmp"))).count()
}

fn leftovers(desk: &Desk) -> (usize, usize) {
    (strays(desk), std::fs::read_dir(desk.path("tmp")).unwrap().count())
}

#[track_caller]
fn assert_nothing_is_left(desk: &Desk) {
    assert_eq!(leftovers(desk), (0, 0));
}

fn wait_until(done: impl Fn() -> bool) {
    let mut tries = (0..3_000).inspect(|_| std::thread::sleep(Duration::from_millis(10)));
    assert!(tries.any(|_| done()), "it never happened");
}

#[test]
fn memory_is_what_the_program_touches() {
    needs!("gcc");
    let touch = |mebibytes| {
        format!(
            "volatile char *p = malloc(1 << 30); for (int i = 0; i < {mebibytes} << 20; i += \
             4096) p[i] = 1; {ANSWER}"
        )
    };
    judged(&touch(12), "--memory-limit 8M", 1, "memory limit");
    judged(&touch(1), "--memory-limit 5M", 0, "no failure");
}

#[test]
fn the_size_of_hardcase_itself_is_not_counted() {
    needs!("g++");
    let twin = crate::support::checkout("problems/data/mortgage/right/editorial.cpp");
    for mode in ["", "--no-fork-server"] {
        Desk::new()
            .run(&format!(
                "stress mortgage {twin} --size max --cases 7 --seed 1 --memory-limit 12M {mode}"
            ))
            .exits(0);
    }
}

#[test]
fn floods_meet_the_output_limit_and_a_megabyte_does_not() {
    needs!("gcc");
    let flood = "static char block[1 << 20]; memset(block, ' ', sizeof block);";
    judged(
        &format!(
            "{flood} signal(SIGXFSZ, SIG_IGN); for (;;) fwrite(block, 1, sizeof block, stdout);"
        ),
        "",
        1,
        "output limit",
    );
    judged(
        &format!(
            "{flood} fwrite(block, 1, sizeof block, stderr); fwrite(block, 1, sizeof block, \
             stdout); {ANSWER}"
        ),
        "",
        0,
        "no failure",
    );
}

#[test]
fn children_do_not_outlive_the_run_even_in_a_session_of_their_own() {
    needs!("gcc");
    judged(
        &format!("if (!fork()) {{ setsid(); if (!fork()) sleep(60); _exit(0); }} {ANSWER}"),
        "",
        0,
        "no failure",
    );
    judged("for (int i = 0; i < 3; i++) fork(); sleep(60);", "--time-limit 40ms", 1, "time limit");
}

#[test]
fn raw_bytes_and_escapes_are_shown_as_text() {
    needs!("gcc");
    let ran = judged(r#"printf("\033[2J\377\r\a");"#, "", 1, r"\x1b[2J\xff\r\x07");
    assert!(ran.stdout.bytes().all(|byte| byte == b'\n' || (b' '..=b'~').contains(&byte)));
}

#[test]
fn programs_get_a_judges_surroundings() {
    needs!("gcc");
    let body = format!(
        r#"struct stat in; struct rlimit stack, core;
        fstat(0, &in); getrlimit(RLIMIT_STACK, &stack); getrlimit(RLIMIT_CORE, &core);
        char *text = mmap(0, in.st_size, PROT_READ, MAP_PRIVATE, 0, 0);
        if (!S_ISREG(in.st_mode) || text[0] != '2' || core.rlim_cur != 0) return 1;
        if (stack.rlim_cur != 128 << 20 && stack.rlim_cur != stack.rlim_max) return 2;
        if (fopen("litter", "r") || !fopen("litter", "w")) return 3;
        {ANSWER}"#
    );
    judged(&body, "", 0, "no failure");
}

#[test]
fn a_program_that_changes_its_mind_is_reported_as_such() {
    needs!("gcc");
    let desk = Desk::new();
    let body = format!(
        r#"FILE *runs = fopen("{}", "a"); fputc('.', runs); if (ftell(runs) % 2 == 0) {ANSWER}"#,
        desk.path("runs").display()
    );
    desk.write("flaky.c", format!("{HEADERS}int main(void) {{ {body} }}"));
    desk.run("stress expression flaky.c --cases 1 --allow .")
        .exits(1)
        .says("nondeterministic")
        .says("answers differently");
}

#[test]
fn sanitizers_show_what_a_plain_build_hides() {
    needs!("g++");
    let desk = Desk::new();
    let program = |body| {
        format!(
            "#include <cstdio>\n#include <vector>\nint main(int n, char**) {{ {body} {ANSWER} }}"
        )
    };
    desk.write("index.cpp", program("std::vector<int> v(1); v.reserve(9); v[n] = 1;"));
    desk.write("overflow.cpp", program("volatile int x = 2147483647; x = x + n;"));
    desk.write("heap.cpp", program("volatile int* p = new int; delete p; *p = n;"));
    desk.write("fine.cpp", program("new int[n];"));
    let line = "stress expression index.cpp overflow.cpp heap.cpp fine.cpp --cases 1";
    desk.run(line).exits(0);
    let ran = desk.run(&format!("{line} --sanitize")).exits(1).says("no failure found: fine.cpp");
    ran.says("out-of-bounds").says("signed integer overflow").says("heap-use-after-free");
}

/// Starts `stress` on a program that is wrong on the sample, and hangs on any other input.
fn stuck_while_shrinking() -> (Desk, Child) {
    let desk = Desk::new();
    let body = format!(
        r#"struct stat in; fstat(0, &in); if (in.st_size != 25) {{ fopen("{}", "w"); fork(); sleep(60); }}"#,
        desk.path("stuck").display()
    );
    desk.write("stuck.c", format!("{HEADERS}int main(void) {{ {body} }}"));
    let mut command =
        desk.command(HARDCASE, "stress expression stuck.c --cases 1 --time-limit 50s --allow .");
    let child = command.stdout(Stdio::piped()).spawn().unwrap();
    wait_until(|| desk.path("stuck").exists());
    (desk, child)
}

#[test]
fn ctrl_c_prints_the_best_so_far_and_leaves_nothing() {
    needs!("gcc");
    let (desk, child) = stuck_while_shrinking();
    desk.run_program("sh", &format!("-c 'kill -INT {}'", child.id()), b"").exits(0);
    let output = child.wait_with_output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    assert!(stdout.contains("| 2+1*0") && stdout.contains("best so far"), "{stdout}");
    assert_eq!(output.status.code(), Some(1));
    assert_nothing_is_left(&desk);
}

#[test]
fn even_sigkill_leaves_nothing() {
    needs!("gcc");
    let (desk, mut child) = stuck_while_shrinking();
    assert_ne!(leftovers(&desk).1, 0);
    child.kill().unwrap();
    child.wait().unwrap();
    wait_until(|| leftovers(&desk) == (0, 0));
}
