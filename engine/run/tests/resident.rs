//! Runs that share a process must each be as a fresh one is.

use hardcase_core::Cancel;
use hardcase_run::*;

/// Gives how many of 40 runs shared a process. Each must give what a plain run does.
fn resident_runs(name: &str, text: &str) -> u64 {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    let helper =
        Some(std::env::current_exe().unwrap().with_file_name("").join("../examples/helper"));
    let cache = Some(concat!(env!("CARGO_TARGET_TMPDIR"), "/resident").into());
    let host =
        Host::with(Cancel::default(), HostOptions { cache, system: Some(System::Native), helper });
    let program =
        Program::new(host.build(&path, &BuildOptions::default()).unwrap(), Limits::TRUSTED);
    let outcome = |program: &Program, input: &str| {
        let run = program.run(Request::reading(input.as_bytes())).unwrap();
        (String::from_utf8(run.stdout).unwrap(), run.exit.map_err(|(verdict, _)| verdict))
    };
    let inputs = ["3 unread\n", "1\n", "2"];
    let expected = inputs.map(|input| outcome(&program.plain(), input));
    assert_ne!(expected[0], expected[1]);
    for turn in 0..40 {
        assert_eq!(outcome(&program, inputs[turn % 3]), expected[turn % 3], "run {turn}");
    }
    program.resident_runs()
}

fn is_installed(tool: &str) -> bool {
    std::process::Command::new(tool).arg("--version").output().is_ok()
}

const CAN_RESET: bool = cfg!(all(target_os = "linux", target_arch = "x86_64"));

#[test]
fn cpp_finds_its_memory_streams_and_handlers_fresh() {
    let text = r#"#include <cfenv>
        #include <cstdlib>
        #include <iostream>
        int counter = 5, large[10000000];
        thread_local int local;
        struct Last { ~Last() { std::cout << " end"; } } last;
        int deep(int depth) { volatile int room[99999]; int old = room[0]; room[0] = 7; return depth ? deep(depth - 1) + old : 0; }
        int main() {
            std::ios::sync_with_stdio(false);
            int n, *small = (int *)calloc(99, 4), *huge = (int *)malloc(1 << 24);
            std::cin >> n;
            std::cout << n << " " << counter++ << large[9999999]++ << local++ << small[9]++ << huge[99999]++;
            std::cout << " " << rand() << " " << deep(3) << std::fegetround() << std::hex << std::cin.eof();
            std::fesetround(FE_UPWARD);
            atexit([] { std::cout << " bye"; });
            return n;
        }"#;
    assert_eq!(resident_runs("a.cpp", text) > 20, CAN_RESET);
}

#[test]
fn what_cannot_be_undone_goes_back_to_forks() {
    for deed in [
        "pthread_t thread; pthread_create(&thread, 0, idle, 0); pthread_join(thread, 0);",
        "if (!fork()) _exit(0); wait(0);",
        r#"n += open("/dev/null", O_WRONLY);"#,
        "n += signal(SIGUSR1, SIG_IGN) == SIG_IGN;",
        "n += mmap((void *)0x10000000, 4096, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0) == (void *)0x10000000;",
        "n += clock() > CLOCKS_PER_SEC;",
        "dup2(1, 2);",
    ] {
        let headers = "fcntl pthread signal stdio sys/mman sys/wait time unistd".split(' ');
        let headers = String::from_iter(headers.map(|header| format!("#include <{header}.h>\n")));
        let main = format!(
            r#"int main() {{ int n; scanf("%d", &n); printf("early"); fflush(0); {deed} printf("%d", n); }}"#
        );
        assert_eq!(
            resident_runs(
                "a.c",
                &format!("{headers}void *idle(void *own) {{ return own; }}\n{main}")
            ),
            0,
            "{deed}"
        );
    }
}

#[test]
fn files_and_closed_streams_are_as_new() {
    let text = r#"#include <fcntl.h>
        #include <stdio.h>
        #include <unistd.h>
        int main() {
            int n;
            scanf("%d", &n);
            int old = access("note", F_OK), note = open("note", O_WRONLY | O_CREAT, 0600);
            close(0);
            printf("%d %d %d %d", n, old, note, open("/dev/null", O_RDONLY));
            fclose(stdout);
        }"#;
    assert_eq!(resident_runs("a.c", text) > 20, CAN_RESET);
}

#[test]
fn python_has_fresh_modules_and_ends_as_usual() {
    let start = "import atexit, builtins, math, sys\nn = int(open(0).read()[0])\n\
        math.runs = getattr(math, 'runs', 0) + 1\nbuiltins.__dict__.setdefault('seen', []).append(n)\n\
        print(n, math.runs, seen, __name__, sys.getrecursionlimit(), sum(list(range(99999))))\n\
        sys.setrecursionlimit(5000)\natexit.register(print, 'bye')\n";
    for end in [
        "",
        "sys.exit(41 + n)",
        "sys.exit('words')",
        "assert n == 1",
        "import colorsys; print(colorsys.rgb_to_hsv(n, 1, 1))",
        "class Last:\n  def __del__(self): print('last')\nlast = Last()",
        "out = open(1, 'w'); sys.stdout.flush(); out.write('unflushed')",
    ] {
        for python in ["python3", "pypy3"].into_iter().filter(|python| is_installed(python)) {
            let runs = resident_runs("a.py", &format!("#!/usr/bin/env {python}\n{start}{end}\n"));
            assert_eq!(runs > 20, CAN_RESET, "{python}: {end}");
        }
    }
}

#[test]
fn python_with_a_thread_or_at_its_recursion_limit_is_forked() {
    for text in [
        "import threading\nthreading.Thread(target=lambda: print(input())).start()",
        "def deep(n): return n and deep(n - 1)\nprint(input(), deep(998))",
    ] {
        assert_eq!(resident_runs("a.py", text), 0, "{text}");
    }
}

#[test]
fn a_crash_between_resident_runs_is_still_a_crash() {
    let text =
        "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", 6 / (n - 1)); }";
    assert_eq!(resident_runs("a.c", text) > 0, CAN_RESET);
}

#[test]
fn a_failed_assertion_needs_no_new_process() {
    let text = "#include <assert.h>\n#include <stdio.h>\nint main() { assert(getchar() == '1'); }";
    assert_eq!(resident_runs("a.c", text) > 30, CAN_RESET);
}

#[test]
fn rust_is_reset_too() {
    let text = r#"static RUNS: std::sync::Mutex<Vec<u8>> = std::sync::Mutex::new(Vec::new());
        fn main() {
            RUNS.lock().unwrap().push(1);
            let keys = std::collections::HashSet::from([1]);
            print!("{:?} {:?} {keys:?}", std::io::stdin().lines().next(), RUNS.lock().unwrap());
        }"#;
    assert_eq!(resident_runs("a.rs", text) > 20, CAN_RESET);
}

#[test]
fn java_has_fresh_statics_and_may_exit_or_close_its_output() {
    let text = r#"public class Main {
        static long runs = 1L << 40;
        public static void main(String[] words) {
            int n = new java.util.Scanner(System.in).nextInt();
            new Thread(() -> {
                java.io.PrintWriter out = new java.io.PrintWriter(System.out);
                out.println(n + " " + runs++ + System.setProperty("seen", "yes"));
                out.close();
                try { if (n == 2) System.exit(42); } finally { System.out.print("late"); }
            }).start();
        }
    }"#;
    if is_installed("javac") {
        assert_eq!(resident_runs("Main.java", text) > 20, cfg!(target_os = "linux"));
    }
}

#[test]
fn node_has_fresh_globals_and_prototypes() {
    let text = r#"Array.prototype.runs = ([].runs || 0) + 1;
        const lines = require("readline").createInterface({ input: process.stdin });
        lines.on("line", (line) => { console.log(line, [].runs, typeof seen); seen = 1; });
        lines.on("close", () => process.exit(3));"#;
    if is_installed("node") {
        assert_eq!(resident_runs("a.js", text) > 20, cfg!(target_os = "linux"));
    }
}
