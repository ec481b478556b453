//! What a program may touch. Each promise is tried on what the test itself has made.

#![cfg(target_os = "linux")]

use std::net::TcpListener;

use crate::needs;
use crate::support::Desk;

/// Whether the kernel lacks something that hardcase then says it cannot enforce.
fn lacks(desk: &Desk, what: &str) -> bool {
    desk.run("run add.py p").stderr.contains(what)
}

/// Ends the test on a kernel with no Landlock.
macro_rules! desk {
    () => {{
        needs!("python3", "g++");
        let desk = Desk::adding();
        if lacks(&desk, "all your files") {
            return assert!(std::env::var_os("CI").is_none(), "this kernel has no Landlock");
        }
        desk
    }};
}

#[test]
fn no_answer_can_be_read_and_no_file_written_warm_or_fresh() {
    let desk = desk!();
    let [answer, notes] = ["p/samples/1.ans", "notes.txt"].map(|name| desk.path(name));
    desk.write("notes.txt", "mine\n")
        .write("p/reads.py", format!("print(open({answer:?}).read())\n"));
    desk.run("run p/reads.py p").exits(1).says("the sandbox refuses").says("1.ans");
    desk.run("run p/reads.py p --no-sandbox").exits(0);
    desk.run("run p/reads.py p --allow p/samples").exits(0);
    let source = format!(
        "#include <cstdio>\n#include <unistd.h>\nint main() {{ int a, b; scanf(\"%d %d\", &a, &b);\n\
         if (FILE *f = fopen({notes:?}, \"w\")) fclose(f);\n\
         truncate({notes:?}, 0); remove({notes:?});\n\
         if (fopen(\"scratch\", \"w\")) printf(\"%d\\n\", a + b); }}\n"
    );
    desk.write("writes.cpp", source).run("stress p writes.cpp --cases 60").exits(0);
    assert_eq!(desk.read("notes.txt"), "mine\n");
    let log = desk.path("new.log");
    desk.write(
        "logs.c",
        format!("#include <stdio.h>\nint main() {{ return !fopen({log:?}, \"w\"); }}\n"),
    );
    desk.run("run logs.c p").exits(1).says("the sandbox refuses").says("new.log");
}

#[test]
fn there_is_no_network_and_no_signal_to_another_process() {
    let desk = desk!();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    desk.write(
        "calls.py",
        format!("import socket\nsocket.create_connection(('127.0.0.1', {port}))\nprint(3)\n"),
    );
    desk.run("run calls.py p").exits(1).says("the sandbox allows no network");
    assert!(listener.accept().is_err());
    desk.run("run calls.py p --no-sandbox").exits(0);
    assert!(listener.accept().is_ok());
    if lacks(&desk, "signal") {
        return;
    }
    let mut sleeper = desk.command("sleep", "60").spawn().unwrap();
    desk.write("kills.py", format!("import os\nos.kill({}, 9)\nprint(3)\n", sleeper.id()));
    let (ran, ended) = (desk.run("run kills.py p"), sleeper.try_wait().unwrap());
    sleeper.kill().and_then(|()| sleeper.wait()).unwrap();
    ran.exits(1).says("the sandbox");
    assert_eq!(ended, None);
}

#[test]
fn a_build_reads_its_headers_and_no_answer_or_other_file() {
    let desk = desk!();
    let program = |name: &str| {
        format!("#include <cstdio>\nint main() {{ printf(\"%d\\n\",\n#include \"{name}\"\n); }}\n")
    };
    desk.write("p/three.h", "3\n").write("elsewhere/three.h", "3\n");
    desk.write("p/right/a.cpp", program("../three.h")).run("run p/right/a.cpp p").exits(0);
    for closed in ["../samples/1.ans", "../../elsewhere/three.h"] {
        desk.write("p/right/a.cpp", program(closed));
        desk.run("run p/right/a.cpp p --no-sandbox").exits(0);
        desk.run("run p/right/a.cpp p").exits(2).says("the sandbox refuses");
    }
    desk.run("run p/right/a.cpp p --allow elsewhere").exits(0);
    let script = format!("#!/bin/sh\necho > '{}'\n", desk.path("marker").display());
    desk.write("folder/build", script).write("folder/run", "#!/bin/sh\necho 3\n");
    desk.run("run folder p").exits(2).says("the sandbox refuses");
    assert!(!desk.path("marker").exists());
}

#[test]
fn a_refusal_is_no_verdict_on_an_oracle_and_only_the_user_can_lift_it() {
    let desk = desk!();
    let table = desk.path("elsewhere/table");
    let oracle = format!("open({table:?})\nprint(sum(map(int, input().split())))\n");
    desk.write("elsewhere/table", "").write("p/oracle.py", oracle);
    desk.run("stress p add.py --cases 9").exits(2).says("cannot run p/oracle.py").says("--allow");
    desk.run("stress p times.py --allow elsewhere").exits(1).says("--allow=elsewhere");
    desk.write("p/hardcase.toml", "no-sandbox = true\n")
        .run("stress p times.py")
        .exits(2)
        .says("unknown field");
}

#[test]
fn a_virtual_environment_in_the_working_folder_needs_no_setting() {
    let desk = desk!();
    desk.run_program("python3", "-m venv --without-pip .venv", b"").exits(0);
    let code = "-c 'import sysconfig; print(sysconfig.get_path(\"purelib\"))'";
    let packages = desk.run_program(desk.path(".venv/bin/python"), code, b"").stdout;
    desk.write(&format!("{}/three.py", packages.trim()), "VALUE = 3\n");
    desk.write("a.py", "import three\nprint(three.VALUE)\n");
    desk.run_after("PATH=$PWD/.venv/bin:$PATH", "run a.py p").exits(0);
}

#[test]
fn a_system_that_cannot_confine_says_so_once_and_hacks_only_when_told_to() {
    needs!("python3");
    let desk = Desk::adding();
    let ran = desk.run_after("HARDCASE_SYSTEM=portable", "stress p add.py --cases 3").exits(0);
    assert_eq!(ran.stderr.matches("cannot confine a program").count(), 1);
    desk.write("s/a.py", "print(3)\n");
    desk.run_after("HARDCASE_SYSTEM=portable", "hack p s --out o").exits(2).says("--no-sandbox");
    desk.run_after("HARDCASE_SYSTEM=portable", "hack p s --out o --cases 9 --no-sandbox").exits(1);
}
