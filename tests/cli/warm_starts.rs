//! A warm start behaves as a plain run does.

use crate::needs;
use crate::support::{Desk, HARDCASE};

/// Each stands for a way to end, or to look at its surroundings. They are parted by `---`.
const PYTHON: &str = r#"
class Out:
    def __init__(self): self.me = self
    def __del__(self): os.write(1, text)
text, out = b"from a cycle", Out()
---
import helper
helper.kept.text = "from another module"
---
import math
class Out:
    def __del__(self): print(text)
text, math.kept = "from a standard module", Out()
---
import atexit, io
sys.stdout = buffer = io.StringIO()
atexit.register(lambda: os.write(1, buffer.getvalue().encode()))
print(os.read(0, os.fstat(0).st_size))
---
import threading, time
threading.Thread(target=lambda: (time.sleep(0.005), print("late"))).start()
threading.Thread(target=time.sleep, args=[60], daemon=True).start()
---
import io
class Fast(io.IOBase):
    def __init__(self): self.held = io.BytesIO()
    def write(self, text): self.held.write(text.encode())
    def flush(self): os.write(1, self.held.getvalue()); self.__init__()
sys.stdout = Fast()
print(open(0).read())
---
out = open(1, "w")
def main(): out.write("never flushed")
main()
---
import io
sys.stdout = io.TextIOWrapper(sys.stdout.detach())
print("detached")
---
print("closed"); sys.stdout.close()
---
def waiting():
    try: yield
    finally: print("finally")
held = waiting(); next(held)
---
import weakref
class Thing: pass
thing = Thing()
sys.watch = weakref.ref(thing, lambda _, write=os.write: write(1, b"gone"))
---
import gc
out = open(1, "w"); out.write("frozen"); gc.freeze()
---
import ctypes
ctypes.CDLL(None).printf(b"from C")
---
print(sorted(globals()), __spec__, type(__loader__), sys._getframe().f_back, len(sys.argv))
print(__file__ == sys.argv[0], sys.path, [name for name in os.environ if "HARDCASE_F" in name])
print(os.environ.get("PYTHONPATH"))
---
print("quit"); quit()
---
print("unflushed"); os._exit(0)
---
sys.exit(256 + 3)
---
raise SystemExit("words")
---
sys.excepthook = lambda *_: None
1 / 0
---
import atexit
atexit.register(lambda: (print("lost"), os.close(1)))
"#;

#[test]
fn python_ends_as_it_does_alone() {
    needs!("python3");
    let desk = Desk::new();
    let helper = "class Kept:\n def __del__(self): print(self.text)\nkept = Kept()";
    desk.write("helper.py", helper).write("1.in", "1\n").write("input.spec", "n: 1..1");
    let python = desk.run_program("python3", "-c 'import sys; print(sys.executable)'", b"").stdout;
    let mut cases = Vec::new();
    for (number, text) in PYTHON.split("---").enumerate() {
        let name = format!("case{number}.py");
        desk.write(&name, format!("import os, sys{text}"));
        let mut alone = desk.command(python.trim(), "-B");
        alone
            .arg(desk.path(&name).canonicalize().unwrap())
            .stdin(std::fs::File::open(desk.path("1.in")).unwrap());
        let alone = alone.env_remove("PYTHONUNBUFFERED").output().unwrap();
        cases.push((name, alone.status.code().unwrap(), String::from_utf8(alone.stdout).unwrap()));
    }
    assert_eq!(cases.iter().filter(|(_, code, _)| *code != 0).count(), 4);
    // The oracle's run is warm, as this one shows.
    desk.write(
        "warm.py",
        "import os; print(os.path.samefile('/proc/self/exe', f'/proc/{os.getppid()}/exe'))",
    );
    cases.push(("warm.py".into(), 0, "True".into()));
    for (name, code, output) in cases {
        let mut command =
            desk.command(HARDCASE, &format!("solve input.spec 1.in --brute --oracle {name}"));
        command.env_remove("PYTHONUNBUFFERED");
        let said = command.env("PYTHON", python.trim()).output().unwrap();
        let words = String::from_utf8([said.stdout, said.stderr].concat()).unwrap();
        let agrees = if code == 0 {
            said.status.success() && words.trim_end() == output.trim_end()
        } else {
            words.contains(&format!("exit code {code}"))
        };
        assert!(agrees && !words.contains("fork server"), "{name}: {words}");
    }
}

fn desk_for_sums() -> Desk {
    let desk = Desk::new();
    desk.write("input.spec", "a: 1..1000, b: 1..1000");
    desk.write("sum.c", summing("", "a + b"));
    desk
}

fn summing(before: &str, answer: &str) -> String {
    format!(
        r#"#include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        {before}
        int main(void) {{ int a, b; scanf("%d %d", &a, &b); printf("%d\n", {answer}); }}"#
    )
}

#[test]
fn all_constructors_run_after_the_fork_and_the_server_leaves_no_trace() {
    needs!("gcc");
    let desk = desk_for_sums();
    let early = "__attribute__((constructor(101))) static void early(void)";
    desk.write("early.c", format!("int getpid(void), pid; {early} {{ pid = getpid(); }}"));
    desk.run_program("gcc", "-shared -fPIC early.c -o early.so", b"").exits(0);
    let own = format!("extern int pid; int own; {early} {{ own = getpid(); }}");
    let answer = r#"pid != getpid() || own != pid || getenv("LD_BIND_NOW") ? 0 : a + b"#;
    desk.write("a.c", summing(&own, answer));
    let flags = format!("--flags \"'{}'\"", desk.path("early.so").display());
    let ran = desk.run(&format!("stress input.spec a.c --oracle sum.c --cases 9 {flags}")).exits(0);
    assert!(!ran.stderr.contains("fork server"), "{ran:?}");
}

#[test]
fn a_program_that_is_right_only_when_warm_does_not_pass() {
    needs!("gcc");
    let desk = desk_for_sums();
    // A forked run has its parent's executable.
    let is_warm = r#"int is_warm(void) { char path[99]; sprintf(path, "/proc/%d/exe", getppid());
        return !__builtin_strcmp(realpath(path, 0), realpath("/proc/self/exe", 0)); }"#;
    desk.write("a.c", summing(is_warm, "is_warm() ? a + b : 0"));
    desk.run("stress input.spec sum.c --oracle a.c --cases 9").exits(0);
    desk.run("stress input.spec a.c --oracle sum.c --cases 9").exits(1);
}

#[test]
fn a_generator_that_is_seeded_by_an_address_still_varies() {
    needs!("gcc");
    let desk = desk_for_sums();
    let generator = r#"#include <stdio.h>
        #include <stdlib.h>
        int main(void) { printf("%zu 1\n", ((size_t)malloc(1) >> 12) * 48271 % 997); }"#;
    desk.write("gen.c", generator).write("a.c", summing("", "a + b + (a % 16 == 0)"));
    let ran = desk.run("stress gen.c a.c --oracle sum.c --cases 900 --jobs 1 --seed 1");
    ran.exits(1).says("the same seed gave different inputs");
}

#[test]
fn draws_are_recorded_however_a_generator_ends() {
    needs!("gcc", "python3");
    let desk = desk_for_sums();
    desk.write("a.c", summing("", "a + b + (a > 500)"));
    let line = "b'%d 1\\n' % random.randint(1, 1000)";
    let late = format!("class Late:\n def __del__(self): os.write(1, {line})\nlate = Late()");
    for ending in [late, format!("os.chdir('/'); os.write(1, {line}); os._exit(0)")] {
        desk.write("gen.py", format!("import os, random\n{ending}"));
        let ran = desk.run("stress gen.py a.c --oracle sum.c --cases 99 --seed 1");
        ran.exits(1).says("hardcase seeds `random` for it").says("501 1");
    }
}

#[test]
fn an_overrun_crashes_as_under_the_documented_command() {
    needs!("gcc");
    let desk = desk_for_sums();
    let overrun = "int all[100]; int fill(void) { volatile int *at = all;
        for (int i = 0; i < 5000; i++) at[i] = 0; _exit(0); }";
    desk.write("a.c", summing(overrun, "fill()"));
    desk.run("stress input.spec a.c --oracle sum.c --cases 1").exits(1).says("SIGSEGV");
}

#[test]
fn node_recurses_deeply_under_any_memory_limit() {
    needs!("gcc", "node");
    let desk = desk_for_sums();
    desk.write(
        "a.JS",
        "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' ').map(Number);
        const depth = n => n ? depth(n - 1) + 1 : 0; console.log(a + b + depth(50000) - 50000);",
    );
    for limit in ["1M", "2G", "8G", "1T"] {
        desk.run(&format!(
            "stress input.spec a.JS --oracle sum.c --cases 1 --memory-limit {limit}"
        ))
        .exits(0);
    }
}
