//! Nothing of the user's is lost.

use crate::needs;
use crate::support::Desk;

#[test]
fn output_never_replaces_a_source() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("big.in", "5 6\n")
        .write("b.go", "package main")
        .write_executable("run", "#!/bin/sh\n");
    std::os::unix::fs::symlink("times.py", desk.path("link")).unwrap();
    for file in ["times.py", "p/input.spec", "p/samples/1.ans", "b.go", "run", "link"] {
        let before = desk.read(file);
        for line in [
            "stress p times.py --save",
            "slowest p add.py --save",
            "test p --junit",
            "report --out",
        ] {
            desk.run(&format!("{line} {file}")).exits(2).says("never replaces");
        }
        assert_eq!(desk.read(file), before);
    }
    desk.run("shrink p times.py big.in --save ./big.in").exits(2).says("reads it");
}

#[test]
fn a_further_finding_takes_no_file_that_was_not_named() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("zero.py", "print(0)\n").write("bug.2.in", "mine");
    for _ in 0..2 {
        let ran = desk.run("stress p times.py zero.py --save bug.in --json").exits(1).json();
        assert_eq!(ran["findings"][1]["saved"], "bug.3.in");
    }
    assert_eq!([desk.read("bug.2.in"), desk.read("bug.3.in")], ["mine", "1 1\n"]);
}

#[test]
fn a_suite_inside_the_folder_is_not_the_setters_own_and_tests_sort_by_number() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("p/tests/10.in", "10 1\n").write("p/tests/2.in", "2 1\n");
    let manifests = ["p/tests", "p/tests", "p/samples/more", "p/tests"].map(|out| {
        desk.run(&format!("build p --out {out} --most-tests 5")).exits(0);
        desk.read(&format!("{out}/manifest.json"))
    });
    assert!(manifests.iter().all(|manifest| *manifest == manifests[0]));
    assert!(manifests[0].find("tests/2.in").unwrap() < manifests[0].find("tests/10.in").unwrap());
}

#[test]
fn the_next_run_clears_what_a_kill_left_but_not_what_is_in_use() {
    let desk = Desk::new();
    let litter = [
        ".hardcase-scratch-a",
        ".hardcase/findings/.hardcase-scratch-b",
        "tmp/.hardcase-scratch-c/x",
    ];
    litter.iter().for_each(|path| _ = desk.write(path, ""));
    let in_use =
        std::fs::File::open(desk.write(".hardcase-scratch-d", "").path(".hardcase-scratch-d"))
            .unwrap();
    in_use.lock().unwrap();
    desk.run("test expression --junit out.xml").exits(0);
    assert!(litter.iter().all(|path| !desk.path(path).exists()));
    assert!(desk.path(".hardcase-scratch-d").exists());
}

#[test]
fn promote_keeps_bytes_that_are_not_text() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write("oracle.py", "import os\nos.write(1, b'\\xe9\\r\\n')\n");
    let ran = desk.run("stress p/input.spec add.py --oracle oracle.py --json").exits(1).json();
    let files =
        desk.run(&format!("promote {} p --json", ran["findings"][0]["saved"])).exits(0).json();
    assert_eq!(std::fs::read(desk.path(files["files"][1].as_str().unwrap())).unwrap(), b"\xe9\r\n");
}
