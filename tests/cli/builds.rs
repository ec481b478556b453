//! A build is never stale, is not made twice, and is made by the right tool.

use crate::needs;
use crate::support::{Desk, HARDCASE, Ran};

const PRINTS_VALUE: &str = "\n#include <stdio.h>\nint main(void) { printf(\"%d\\n\", VALUE); }";

/// The right answer is 1.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("input.spec", "n: 1..1").write_executable("one", "#!/bin/sh\necho 1");
    desk
}

/// `settings` are for the environment, as `env` takes them.
fn judge(desk: &Desk, settings: &str, program: &str) -> Ran {
    let line = format!("stress input.spec {program} --oracle one --cases 1");
    desk.run_program("env", &format!("HARDCASE_CACHE=cache {settings} '{HARDCASE}' {line}"), b"")
}

/// Changes a 1 to a 2, and keeps the file's length and time.
fn spoil(desk: &Desk, name: &str) {
    let time = desk.path(name).metadata().unwrap().modified().unwrap();
    desk.write(name, desk.read(name).replace('1', "2"));
    std::fs::File::open(desk.path(name)).unwrap().set_modified(time).unwrap();
}

fn cached(desk: &Desk) -> usize {
    std::fs::read_dir(desk.path("cache")).unwrap().count()
}

/// Checks that the program is right, is then not built again, and is wrong after `change`.
#[track_caller]
fn notices(desk: &Desk, settings: &str, program: &str, change: impl FnOnce()) {
    judge(desk, settings, program).exits(0);
    let before = cached(desk);
    judge(desk, settings, program).exits(0);
    assert_eq!(cached(desk), before);
    change();
    judge(desk, settings, program).exits(1).says("wrong answer");
}

#[test]
fn headers_are_followed_wherever_the_compiler_finds_them() {
    needs!("gcc");
    let desk = desk();
    desk.write("a.c", format!("#define ALL <all.h>\n#include ALL{PRINTS_VALUE}"));
    desk.write("my lib/all.h", "#include <deep/value.h>");
    let restore = || desk.write("my lib/deep/value.h", "#define VALUE 1");
    restore();
    notices(&desk, "'CPATH=my lib'", "a.c", || spoil(&desk, "my lib/deep/value.h"));
    restore();
    let hide = || _ = desk.write("new/deep/value.h", "#define VALUE 2");
    notices(&desk, "", "a.c --flags \"-Inew '-I./my lib'\"", hide);
}

#[test]
fn a_header_that_was_only_asked_after_counts_and_so_does_the_folder() {
    needs!("gcc");
    let desk = desk();
    let asks = "#if __has_include(\"local.h\")\n#define VALUE 2\n#else\n#define VALUE 1\n#endif";
    desk.write("p/a.c", [asks, PRINTS_VALUE].concat()).write("q/a.c", desk.read("p/a.c"));
    notices(&desk, "", "p/a.c", || _ = desk.write("p/local.h", ""));
    judge(&desk, "", "q/a.c").exits(0);
}

#[test]
fn other_sources_and_libraries_count() {
    needs!("gcc", "ar");
    let desk = desk();
    desk.write("a.c", format!("extern int VALUE;{PRINTS_VALUE}"));
    desk.write("lib/b.c", "#include \"b.h\"").write("lib/b.h", "int VALUE = 1;");
    let archive = || {
        let line = "-c 'gcc -c lib/b.c && ar r lib/libb.a b.o'";
        desk.run_program("sh", line, b"").exits(0);
    };
    archive();
    notices(&desk, "", "a.c --flags lib/b.c", || spoil(&desk, "lib/b.h"));
    notices(&desk, "LIBRARY_PATH=lib", "a.c --flags -lb", archive);
}

#[test]
fn a_header_that_is_edited_during_the_build_is_read_again() {
    needs!("gcc");
    let desk = desk();
    desk.write("a.c", format!("#include \"a.h\"{PRINTS_VALUE}")).write("a.h", "#define VALUE 1");
    let edits =
        "#!/bin/sh\ngcc \"$@\" || exit\ncase $* in *-MD*) echo '#define VALUE 2' >a.h; esac";
    desk.write_executable("cc", edits);
    let setting = format!("'CC={}'", desk.path("cc").display());
    judge(&desk, &setting, "a.c --allow a.h").exits(0);
    judge(&desk, &setting, "a.c --allow a.h").exits(1);
}

#[test]
fn rust_follows_included_files_and_variables() {
    needs!("rustc");
    let desk = desk();
    let main =
        r#"#[path = "far/b.rs"] mod b; fn main() { println!("{}", b::TEXT.max(env!("LEAST"))) }"#;
    desk.write("a.rs", main).write("far/text", "1");
    desk.write("far/b.rs", r#"pub const TEXT: &str = include_str!(concat!("te", "xt"));"#);
    judge(&desk, "LEAST=2", "a.rs --no-sandbox").exits(1);
    notices(&desk, "LEAST=0", "a.rs --no-sandbox", || spoil(&desk, "far/text"));
}

#[test]
fn java_follows_its_class_path() {
    needs!("javac");
    let desk = desk();
    let main = "class Main { public static void main(String[] a) { System.out.println(p.B.X); } }";
    desk.write("a.java", main);
    desk.write("lib/p/B.java", "package p; public class B { public static int X = 1; }");
    notices(&desk, "CLASSPATH=lib", "a.java", || spoil(&desk, "lib/p/B.java"));
}

#[test]
fn a_build_script_gets_its_subfolders_and_its_headers_count() {
    needs!("gcc");
    let desk = desk();
    desk.write("a/build", "#!/bin/sh\ngcc src/a.c -o run").write("lib/b.h", "#define B 1");
    desk.write("a/src/a.c", format!("#include <b.h>\n#define VALUE 1 * B{PRINTS_VALUE}"));
    let setting = format!("TMPDIR=/tmp 'CPATH={}'", desk.path("lib").display());
    notices(&desk, &setting, "a", || spoil(&desk, "lib/b.h"));
    desk.write("lib/b.h", "#define B 1");
    notices(&desk, &setting, "a", || spoil(&desk, "a/src/a.c"));
}

#[test]
fn drafts_are_cleared_unless_they_are_in_use() {
    needs!("gcc");
    let desk = desk();
    desk.write("cache/.hardcase-scratch-killed/source", "")
        .write("cache/.hardcase-scratch-in-use/source", "");
    let in_use = std::fs::File::open(desk.path("cache/.hardcase-scratch-in-use")).unwrap();
    in_use.lock_shared().unwrap();
    desk.write("a.c", format!("#define VALUE 1{PRINTS_VALUE}"));
    judge(&desk, "", "a.c").exits(0);
    assert!(
        !desk.path("cache/.hardcase-scratch-killed").exists()
            && desk.path("cache/.hardcase-scratch-in-use").exists()
    );
}

#[test]
fn python_2_is_told_from_a_slip_in_python_3() {
    needs!("python3");
    let desk = desk();
    // It stands in for an interpreter: it names itself, compiles anything, and answers 1.
    desk.write_executable("old", "#!/bin/sh\ncase $1 in -c) echo \"$0\";; *) echo 1; esac");
    let present = format!("'PYTHON2={}'", desk.path("old").display());
    desk.write("a.PY2", "print(2)").write("b.py", "#!/usr/bin/env python2\nprint(2)");
    desk.write("c.py", "n = int(raw_input())\nprint n + 1");
    judge(&desk, &present, "a.PY2 b.py c.py").exits(0);
    for name in ["a.PY2", "c.py"] {
        judge(&desk, "PYTHON2=false", name).exits(2).says("this is Python 2");
    }
    desk.write("slip.py", "n, = input().split()\nprint n").write("colon.py", "if 1\n print(1)");
    judge(&desk, &present, "slip.py").exits(2).says("SyntaxError");
    let ran = judge(&desk, "PYTHON2=false", "colon.py").exits(2).says("SyntaxError");
    assert!(!ran.stderr.contains("Python 2"));
}

#[test]
fn the_cache_sheds_only_its_own_old_entries() {
    needs!("gcc");
    let desk = Desk::new();
    let [old, recent, foreign] =
        ["a".repeat(32), "b".repeat(32), "mine".to_owned()].map(|name| format!("cache/{name}"));
    for folder in [&old, &recent, &foreign] {
        desk.write(&format!("{folder}/file"), vec![b'x'; 2 << 20]);
        let age = std::time::Duration::from_secs(if *folder == recent { 60 } else { 200_000 });
        std::fs::File::open(desk.path(folder))
            .unwrap()
            .set_modified(std::time::SystemTime::now() - age)
            .unwrap();
    }
    desk.write("a.c", "int main() {}").write("1.in", "1\n");
    let mut command = desk.command(env!("CARGO_BIN_EXE_hardcase"), "run a.c 1.in");
    command.env("HARDCASE_CACHE", desk.path("cache")).env("HARDCASE_CACHE_MIB", "1");
    assert!(command.output().unwrap().status.success());
    assert_eq!(
        [old, recent, foreign].map(|folder| desk.path(&folder).exists()),
        [false, true, true]
    );
}
