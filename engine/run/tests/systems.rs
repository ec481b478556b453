//! The same cases on each system, warm and plain.

use std::time::Duration;

use hardcase_core::{Answerer, Cancel, Verdict};
use hardcase_run::*;

const HEADERS: &str =
    "#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n";
const BRIEF: Limits = Limits { time: Duration::from_millis(150), ..Limits::TRUSTED };

/// Calls `test` with `text` built for each way of running it.
fn each_way(name: &str, text: &str, limits: Limits, test: impl Fn(&Program)) {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    for system in [System::Native, System::Portable] {
        let helper =
            Some(std::env::current_exe().unwrap().with_file_name("").join("../examples/helper"));
        let options =
            HostOptions { cache: Some(folder.path().join("cache")), system: Some(system), helper };
        let built = Host::with(Cancel::default(), options).build(&path, &BuildOptions::default());
        let program = Program::new(built.unwrap(), limits);
        test(&program);
        if program.uses_fork_server() {
            assert_eq!(system, System::Native);
            test(&program.plain());
        }
    }
}

fn in_c(body: &str, limits: Limits, test: impl Fn(&Program)) {
    each_way("my program.c", &format!("{HEADERS}int main(void) {{ {body} }}\n"), limits, test);
}

fn run(program: &Program) -> Run {
    program.run(Request::default()).unwrap()
}

fn fails(body: &str, limits: Limits, verdict: Verdict, words: &str) {
    in_c(body, limits, |program| {
        let run = run(program);
        assert_eq!(run.aborted(), words.contains("SIGABRT"));
        let (given, reason) = run.into_output().unwrap_err();
        assert!(given == verdict && reason.contains(words), "{given:?}: {reason}");
    });
}

#[test]
fn a_crash_says_how_it_ended() {
    let noisy = r#"for (int i = 0; i < 99; i++) fprintf(stderr, "%d\n", i); abort();"#;
    fails(noisy, Limits::TRUSTED, Verdict::Crash, "SIGABRT; stderr ends:\n87\n");
    fails("return 3;", Limits::TRUSTED, Verdict::Crash, "exit code 3");
    fails("kill(0, SIGKILL);", Limits::TRUSTED, Verdict::Crash, "killed the process that started");
}

#[test]
fn a_spinner_is_stopped_by_its_cpu_time_and_a_sleeper_is_noticed() {
    in_c("for (volatile int i = 0;;) i = 1;", BRIEF, |program| {
        let run = run(program);
        assert!(run.cpu > BRIEF.time && program.timeouts() == 1, "{run:?}");
        assert_eq!(run.exit.unwrap_err().1, "it used more than 0.15 s of CPU time");
    });
    fails("pause();", BRIEF, Verdict::TimeLimit, "it slept or waited");
}

#[test]
fn a_hog_is_stopped_while_it_runs() {
    let hog = "volatile char *p = malloc(1 << 30); for (int i = 0; i < 6000; i++) p[i << 12] = 1;";
    let limits = Limits { memory: 8 << 20, ..Limits::TRUSTED };
    fails(&format!("{hog} pause();"), limits, Verdict::MemoryLimit, "more than 8 MiB");
}

#[test]
fn an_orphan_does_not_outlive_its_run() {
    in_c(
        r#"int child = fork(); if (child) printf("%d", child); else sleep(60);"#,
        Limits::TRUSTED,
        |program| {
            let orphan = String::from_utf8(run(program).stdout).unwrap();
            let mut ps = std::process::Command::new("ps");
            ps.args(["-o", "state=", "-p", &orphan.parse::<u32>().unwrap().to_string()]);
            let mut tries = (0..500).inspect(|_| std::thread::sleep(Duration::from_millis(10)));
            assert!(tries.any(|_| matches!(ps.output().unwrap().stdout[..], [] | [b'Z', ..])));
        },
    );
}

#[test]
fn a_probe_shows_what_was_asked_of_it() {
    in_c(
        "int c; while ((c = getchar()) > 0) if (c == 77) puts(\"M\");",
        Limits::TRUSTED,
        |program| {
            let trace = |program: &Program, input: &[u8]| {
                program.probed(Setting::WATCH, None).observe(input).unwrap().1.trace
            };
            let [counted, covered] = [Probe::Blocks, Probe::Coverage]
                .map(|probe| program.with_probe(probe).unwrap().unwrap());
            assert_eq!(trace(program, b"a").blocks, 0);
            assert!(trace(&counted, b"aaaa").blocks > trace(&counted, b"a").blocks);
            let seen = trace(&covered, b"a");
            assert!(seen.constants.contains(&77) && !seen.edges.is_empty());
        },
    );
}

#[test]
fn an_uncaught_exception_is_told_from_a_printed_one() {
    let script = "import traceback\ntry: 1 / int(input())\n\
        except ZeroDivisionError: traceback.print_exc(); exit(1)\nassert False";
    each_way("a.py", script, Limits::TRUSTED, |program| {
        let is_assertion = [b"0", b"1", b"x"].map(|input| {
            let request = Request::reading(input);
            let thrown = program.uncaught_exception(request, &program.run(request).unwrap());
            thrown.unwrap().map(|exception| exception.is_assertion())
        });
        assert_eq!(is_assertion, [None, Some(true), Some(false)]);
    });
}
