//! `fuzz` on folders, `test`, `promote`, shards and `merge`. CI runs `fuzz` with cargo-fuzz.

use std::process::Stdio;
use std::time::Duration;

use crate::needs;
use crate::support::{Desk, HARDCASE, example};

/// The answer is the sum, and the solution forgets repeats.
fn broken() -> Desk {
    let desk = Desk::new();
    desk.write("p/input.spec", "n: 1..9\na[n]: 1..9\n")
        .write("p/oracle.py", "input()\nprint(sum(map(int, input().split())))\n")
        .write("p/solution.py", "input()\nprint(sum(set(map(int, input().split()))))\n");
    desk
}

fn tree(desk: &Desk, folder: &str) -> String {
    desk.run_program(
        "sh",
        &format!(
            "-c 'cd {folder} && find . -type f | sort | xargs grep -v \\\"saved\\\" /dev/null'"
        ),
        b"",
    )
    .exits(0)
    .stdout
}

#[test]
fn a_campaign_groups_its_findings_and_one_becomes_a_regression() {
    needs!("python3");
    let desk = broken();
    let ran = desk.run("fuzz p --time 2s --seed 1 --json").exits(1).json();
    assert_eq!(
        (ran["findings"].as_array().unwrap().len(), &ran["findings"][0]["input"]),
        (1, &"2\n1 1\n".into())
    );
    let promoted =
        desk.run(&format!("promote {} p --json", ran["findings"][0]["saved"])).exits(0).json();
    assert_eq!(desk.read(promoted["files"][1].as_str().unwrap()), "2\n");
    desk.run("stress p p/solution.py --cases 1").exits(1).says("first seen on: regressions/");
    desk.run("fuzz").exits(2).says("cargo fuzz init");
}

#[test]
fn a_killed_campaign_resumes_and_two_can_share_a_folder() {
    needs!("python3", "g++");
    let desk = broken();
    std::fs::remove_file(desk.path("p/solution.py")).unwrap();
    desk.write("p/solution.cpp", "#include <cstdio>\nint main() \
        { int n, a, s = 0; scanf(\"%d\", &n); while (n--) scanf(\"%d\", &a), s += a; printf(\"%d\\n\", s); }\n");
    let start = |time: &str| {
        desk.command(HARDCASE, &format!("fuzz p --jobs 1 --time {time}"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    let count = |folder: &str| {
        std::fs::read_dir(desk.path(folder))
            .into_iter()
            .flatten()
            .flatten()
            .filter(|it| it.path().extension().is_some())
            .count()
    };
    let mut killed = start("5s");
    while count(".hardcase/runs") == 0 {
        assert!(killed.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(50));
    }
    killed.kill().and_then(|()| killed.wait()).unwrap();
    assert!(count(".hardcase/choices/p") > 0);

    let mut beside = start("1s");
    let ran = desk.run("fuzz p --jobs 1 --time 1s --json").exits(0).json();
    assert!(beside.wait().unwrap().success());
    assert!(ran["problems"][0]["cases_in_all"].as_u64() > ran["cases"].as_u64(), "{ran}");
    assert_eq!(count(".hardcase/runs"), 3);
    desk.write(".hardcase/runs/later.json", "{\"version\": 2}")
        .run("fuzz p")
        .exits(2)
        .says("version 2");
}

#[test]
fn shards_split_a_search_exactly() {
    let desk = Desk::new();
    for (flags, all) in [("--exhaustive", 1_440), ("--seed 1 --cases 100", 100)] {
        let shard = |index| {
            let ran = desk.run(&format!("verify clock {flags} --shard {index}/3 --json"));
            ran.exits(0).json()["cases"].as_u64().unwrap()
        };
        assert_eq!((1..=3).map(shard).sum::<u64>(), all);
    }
    desk.run("verify clock --shard 0/3").exits(2).says("from 1 to N");
}

#[test]
fn merging_does_not_depend_on_order_or_repeats_and_names_what_is_missing() {
    let desk = Desk::new();
    let canary = |line: &str| desk.run_program(example("canary"), line, b"");
    (1..=2).for_each(|index| {
        drop(
            canary(&format!("verify --seed 1 --cases 3000 --shard {index}/3 --state s{index}"))
                .exits(1),
        )
    });
    let one = desk
        .run("merge s1 s2 s3 --state one --json")
        .exits(1)
        .says("s3 holds no state")
        .says("shard 3/3 of verify is missing")
        .json();
    desk.run("merge s2 s1 s2 --state two").exits(1);
    let two = desk.run("merge s1 --state two --json").exits(1).json();
    assert_eq!((&one["cases"], tree(&desk, "one")), (&two["cases"], tree(&desk, "two")));
}

#[test]
fn test_checks_the_catalogue() {
    Desk::new().run("test expression polygon").exits(0).says("0 of 2 checks failed");
}

#[test]
fn test_reports_a_changed_verdict_to_junit_and_to_github() {
    needs!("python3");
    let desk = broken();
    desk.run("test p").exits(1).says("FAILED  p: samples").says("| 1 1\n");
    desk.write("p/wrong/forgets.py", desk.read("p/solution.py"))
        .write("p/solution.py", desk.read("p/oracle.py"));
    desk.write("p/slow/<b>,crashes.py", "1 / 0\n");
    let output = desk
        .command(HARDCASE, "test p --junit out.xml")
        .env("GITHUB_ACTIONS", "true")
        .output()
        .unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    assert!(
        stdout.contains("ok      p: wrong/forgets.py is wrong\n")
            && stdout.contains("\n::error file=p/slow/<b>%2Ccrashes.py,"),
        "{stdout}"
    );
    let count = "-c \"import xml.etree.ElementTree as x; print([f.get('message') for f in \
        x.parse('out.xml').iter('failure')])\"";
    desk.run_program("python3", count, b"").exits(0).says("['its verdict is `crash`']");
}

#[test]
#[ignore = "needs Chromium; scripts/check-all runs it"]
fn a_report_draws_findings_and_keeps_their_text_as_text() {
    needs!("python3", "chromium");
    let desk = broken();
    desk.run("report").exits(2).says("nothing to report");
    desk.write("<i>.py", "print('<script>document.title=1</script>')\n");
    desk.run("stress polygon '<i>.py' --seed 1").exits(1);
    desk.write("t/1.in", "2\n1 1\n").run("audit p t --no-mutants").exits(1);
    desk.run("report --out page.html").exits(0);
    let is_root = desk.run_program("id", "-u", b"").stdout == "0\n";
    let flags = "--headless --disable-gpu --disable-background-networking \
        --disable-component-update --no-first-run --user-data-dir=profile";
    let line =
        format!("{flags} {} --dump-dom page.html", if is_root { "--no-sandbox" } else { "" });
    let dom =
        desk.run_program("chromium", &line, b"").exits(0).says("<title>hardcase report</title>");
    let dom = dom
        .says("&lt;script&gt;")
        .says("&lt;i&gt;.py")
        .says("<circle")
        .says("1.in: wrong answer")
        .stdout;
    assert!(!dom.contains("<script") && !dom.contains("<i>"));
}

#[test]
fn a_piped_test_shows_progress_and_after_ctrl_c_what_it_has_done() {
    let desk = Desk::new();
    desk.write("p/input.spec", "1..1e9\n")
        .write_executable("p/solution.sh", "#!/bin/sh\nsleep 0.5; echo 1\n");
    let mut command = desk.command(HARDCASE, "test collatz p --jobs 1 --junit out.xml");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = std::io::BufRead::lines(std::io::BufReader::new(child.stderr.take().unwrap()));
    assert!(lines.any(|line| line.unwrap().contains(" s, p: ")));
    desk.run_program("kill", &format!("-INT {}", child.id()), b"").exits(0);
    let output = child.wait_with_output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    assert!(stdout.starts_with("ok      collatz: ") && stdout.contains("interrupted"), "{stdout}");
    assert_eq!(output.status.code(), Some(130));
    assert!(
        ["classname=\"collatz\"", "<skipped"]
            .iter()
            .all(|mark| desk.read("out.xml").contains(mark))
    );
}
