//! No false pass, and no false blame.

use crate::needs;
use crate::support::{Desk, HARDCASE};

fn caveats(desk: &Desk, line: &str) -> Vec<String> {
    let json = desk.run(&format!("{line} --json")).exits(0).json();
    let kinds = json["caveats"].as_array().unwrap().iter();
    kinds.map(|caveat| caveat["kind"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_short_search_reaches_full_size_or_says_that_it_did_not() {
    needs!("python3");
    let desk = Desk::new();
    let greatest = "print(max(map(int, input().split())))\n";
    desk.write("input.spec", "n: 1..3000\na[n]: -9..9\n")
        .write("oracle.py", format!("input()\n{greatest}"))
        .write("a.py", format!("assert int(input()) < 2000\n{greatest}"))
        .write("gen.py", "import sys\nprint(1)\nprint(int(sys.argv[1]) % 9)\n");
    let line = "stress input.spec a.py --oracle oracle.py --seed 1";
    let ran = desk.run(&format!("{line} --cases 9")).exits(0).says("and may be 3000");
    assert!(ran.stdout.ends_with("; few cases, limits not reached\n"), "{}", ran.stdout);
    desk.run(&format!("{line} --cases 12")).exits(1).says("| 2000\n");
    assert_eq!(
        caveats(&desk, "stress gen.py a.py --oracle oracle.py --cases 9"),
        ["few cases", "limits unknown"]
    );
    assert_eq!(caveats(&desk, "verify checkers --seed 1 --cases 5000"), [""; 0]);
}

#[test]
fn agreement_on_nothing_or_with_itself_is_no_evidence() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("quiet.py", "")
        .write("q/input.spec", "1..9\n")
        .write("q/solution.py", "")
        .write("q/oracle.py", "");
    for line in
        ["stress q quiet.py --cases 9", "verify q --cases 9", "build q --out t", "fuzz q --time 1s"]
    {
        desk.run(line).exits(2).says("every output was empty");
    }
    assert!(
        caveats(&desk, "stress p p/oracle.py --cases 9").contains(&"answers not checked".into())
    );
}

#[test]
fn nothing_in_a_folder_is_skipped_in_silence() {
    needs!("python3");
    let desk = Desk::adding();
    let strays = ["right/a.pas", "wrong/b.cpp.txt", "samples/2.ans", "checker.rb", "Slow/c.py"];
    strays.iter().for_each(|path| _ = desk.write(&format!("p/{path}"), ""));
    let ran =
        desk.run("verify p --cases 2").exits(0).says("files left out\n").says("no part: Slow\n");
    assert!(strays[..4].iter().all(|path| ran.stderr.contains(path)), "{}", ran.stderr);
    desk.write("p/tests/deep/input1.txt", "2 2\n").write("p/tests/deep/output1.txt", "5\n");
    desk.run("verify p --cases 2").exits(1).says("first seen on: tests/deep/input1.txt");
}

#[test]
fn a_checker_that_accepts_junk_is_named() {
    needs!("python3");
    let desk = Desk::adding();
    let lax = "import sys\nfound, wanted = (open(path).read().split() for path in sys.argv[2:])\n\
        sys.exit(any(a != b for a, b in zip(found, wanted)))\n";
    desk.write("lax.py", lax)
        .run("stress p add.py --cases 2 --checker lax.py")
        .exits(0)
        .says("lax.py accepts an empty output");
    desk.write("p/checker.py", "").run("test p").exits(1).says("checker.py accepts `");
}

#[test]
fn a_validator_that_is_itself_at_fault_is_not_an_invalid_file() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("in", "7 8\n");
    for (source, code) in [
        ("import no_such_module", 2),
        ("input(); misspelt()", 2),
        ("import sys; open(sys.argv[1])", 2),
        ("import sys; sys.exit('usage: v FILE')", 2),
        ("input().size", 2),
        ("import os; os.execlp('sh', 'sh', '-c', 'no-such-tool')", 2),
        ("assert input() == '1 2'", 1),
        ("int(input().replace('1 ', ''))", 1),
        ("import sys; sys.exit(open('/dev/stdin').read() != '1 2\\n')", 1),
        ("import sys; sys.exit(43)", 1),
    ] {
        let ran = desk.write("v.py", source).run("validate p in --validator v.py");
        assert_eq!(ran.code, code, "{source}: {ran:?}");
    }
}

#[test]
fn a_checkers_exit_code_counts_whatever_it_printed() {
    needs!("python3");
    let desk = Desk::adding();
    let check = "check p p/samples/1.in p/samples/1.ans --checker c.py --checker-style";
    for (style, exit, code) in
        [("testlib", 1, 1), ("testlib", 2, 1), ("kattis", 42, 0), ("kattis", 43, 1)]
    {
        let source = format!(
            "import traceback\ntry: 1 / 0\nexcept Exception: traceback.print_exc()\nexit({exit})\n"
        );
        desk.write("c.py", source).run(&format!("{check} {style}")).exits(code);
    }
    desk.write("c.py", "1 / 0").run(&format!("{check} testlib")).exits(2);
}

#[test]
fn every_part_is_run_plainly_to_confirm_and_on_request() {
    needs!("python3");
    let desk = Desk::adding();
    let is_forked = "import os\nforked = 'python' in os.readlink(f'/proc/{os.getppid()}/exe')\n";
    let add = "print(sum(map(int, input().split())) + forked)";
    let check =
        "import sys\nsys.exit(forked or open(sys.argv[2]).read() != open(sys.argv[3]).read())";
    for (flag, body) in [("oracle", add), ("checker", check)] {
        desk.write("part.py", format!("{is_forked}{body}\n"));
        let line = format!("stress p add.py --cases 4 --{flag} part.py");
        assert_eq!(desk.run(&format!("{line} --no-fork-server")).exits(0).stderr, "");
        if cfg!(target_os = "linux") {
            desk.run(&line).exits(0).says("not in a plain run");
        }
    }
    desk.write("moody.py", "import os\nprint(os.urandom(9).hex())\n");
    desk.run("stress p/input.spec add.py --oracle moody.py")
        .exits(2)
        .says("moody.py answers differently");
}

#[test]
fn an_interrupted_shrink_reports_only_an_input_that_fails() {
    needs!("python3");
    let desk = Desk::new();
    // The shrunk input is tried twice: against a short limit, and then against the real one.
    let source = format!(
        "import os, time\nn = int(input())\nif n == 2:\n    log = open({:?}, 'a')\n    \
         if log.tell(): os.kill(int(open({:?}).read()), 2)\n    print(file=log, flush=True)\n\
         while time.process_time() < (0, 0, 0.25, 9)[n]: pass\nprint(n)\n",
        desk.path("tries"),
        desk.path("pid")
    );
    desk.write("input.spec", "n: 1..3\n")
        .write("a.py", source)
        .write("o.py", "print(input())")
        .write("in", "3\n");
    let line =
        "shrink input.spec a.py in --oracle o.py --time-limit 0.6s --save small.in --no-sandbox";
    desk.write("go", format!("echo $$ > pid; exec '{HARDCASE}' {line}"));
    desk.run_program("sh", "go", b"").exits(1).says("best so far");
    assert_eq!(desk.read("small.in"), "3\n");
}

#[test]
fn comparison_has_settings_and_is_the_same_in_every_command() {
    needs!("python3");
    let desk = Desk::adding();
    let check = |output: &str, answer: &str, flags: &str| {
        desk.write("out", output).write("ans", answer);
        desk.run(&format!("check p p/samples/1.in out --answer ans {flags}"))
    };
    check("Yes", "YES", "").exits(1);
    check("Yes", "YES", "--ignore-case").exits(0);
    check("1000000008", "1000000007", "--tolerance 1e-6").exits(0).says("lets `1000000008` pass");
    assert_eq!(check("7.0000001", "7", "--tolerance 1e-6").exits(0).stderr, "");
    check("\u{FEFF}3\r\n", "3", "").exits(0);
    desk.write(
        "marked.py",
        "import os\nos.write(1, str(sum(map(int, input().split()))).encode('utf-8-sig'))",
    );
    desk.run("stress p marked.py --cases 3").exits(0).says("byte-order mark");
    desk.run("stress p add.py --oracle marked.py --cases 3").exits(0);
    desk.write("p/hardcase.toml", "ignore-case = true\n");
    check("Yes", "YES", "").exits(0);
}
