//! What `export` promises of a package: it follows its format, stands alone, and harms nothing.

use std::fs;

use crate::needs;
use crate::support::{Desk, Ran};

const ADD: &str = "print(sum(map(int, input().split())))\n";

fn adding() -> Desk {
    let desk = Desk::new();
    desk.write("p/input.spec", "a: 1..100, b: 1..100\n")
        .write("p/statement.md", "Add two numbers.\n")
        .write("p/solution.py", ADD)
        .write("p/samples/1.in", "1 2\n")
        .write("p/samples/1.ans", "3\n");
    desk
}

fn export(desk: &Desk, format: &str, rest: &str) -> Ran {
    desk.run(&format!("export p --format {format} --most-tests 6 --json --out {rest}"))
}

fn list(ran: &Ran, field: &str) -> Vec<String> {
    serde_json::from_value(ran.json()[field].clone()).unwrap()
}

fn names_in(desk: &Desk, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(desk.path(folder)).unwrap();
    let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name()));
    names.sort();
    names.into_iter().map(|name| name.into_string().unwrap()).collect()
}

/// Builds the validator or checker in `folder`, and gives its exit code for each input.
fn codes<const N: usize>(desk: &Desk, folder: &str, line: &str, inputs: [&str; N]) -> [i32; N] {
    let script = |name: &str| format!("{folder}/{name} {line}");
    desk.run_program("sh", &format!("{folder}/build"), b"").exits(0);
    inputs.map(|input| desk.run_program("sh", &script("run"), input.as_bytes()).code)
}

#[test]
fn the_settings_follow_the_format() {
    needs!("python3");
    let desk = adding();
    desk.write("p/hardcase.toml", "license = 'cc by'\nauthor = ' '\n");
    export(&desk, "icpc", "a").exits(2).says("rights owner");
    desk.write("p/hardcase.toml", "license = 'cc by'\nsource = '2024'\ntime-limit = '1500ms'\n");
    export(&desk, "icpc", "a").exits(0);
    let yaml = desk.read("a/problem.yaml");
    let hash = hardcase_disk::sha256(b"pAdd two numbers.\n");
    let [a, b, c, d, e] = [0..8, 8..12, 12..15, 15..18, 18..30].map(|digits| &hash[digits]);
    let uuid = format!("uuid: '{a}-{b}-8{c}-a{d}-{e}'");
    for line in ["rights_owner: '2024'", "time_limit: 1.5", "time_resolution: 1.5", &uuid] {
        assert!(yaml.contains(line), "{line} is not in {yaml}");
    }
    desk.write("p/hardcase.toml", "license = 'public domain'\nauthor = 'Ann'\n");
    export(&desk, "kattis", "b").exits(0);
    assert!(!desk.read("b/problem.yaml").contains("rights_owner"));
}

#[test]
fn a_family_named_sample_stays_secret() {
    needs!("python3");
    let desk = adding();
    desk.write("p/hardcase.toml", "[families.sample]\ngenerator = 'family.py'\ndefeats = 'x'\n")
        .write("p/family.py", "print(77, 78)\n")
        .write("p/tests/sample2.in", "5 6\n");
    export(&desk, "kattis", "a").exits(0);
    assert_eq!(names_in(&desk, "a/data/sample"), ["01-sample.ans", "01-sample.in"]);
    assert!(names_in(&desk, "a/data/secret").iter().any(|name| name.contains("sample")));
}

#[test]
fn a_program_goes_by_its_worst_verdict() {
    needs!("python3");
    let desk = adding();
    let slow = "line = input()\nassert len(line) < 7\nwhile True: pass\n";
    desk.write("p/hardcase.toml", "time-limit = '300ms'\n")
        .write("p/tests/long.in", "100 100\n")
        .write("p/slow/late.py", slow);
    let files = list(&export(&desk, "kattis", "a").exits(0), "files");
    assert!(files.contains(&"submissions/run_time_error/late.py".to_owned()), "{files:?}");
    assert_eq!(desk.read("a/data/testdata.yaml"), "on_reject: 'continue'\n");
}

#[test]
fn programs_take_along_what_they_use() {
    needs!("python3", "cc", "rustc", "node", "javac");
    let desk = adding();
    let python = "import os, sys\nsys.path.append(os.path.dirname(__file__) + '/..')\n\
        from lib import (\n    sums)\nprint(sums.add(input()), end=f'{{x}}'[:0])\n";
    let c = "#include <stdio.h>\n#include \"../lib/add.c\"\n\
        int main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\", add(a, b)); }\n";
    let rust = "#[path = \"../lib/sums/mod.rs\"]\nmod sums;\nfn main() { sums::inner::run() }\n";
    let inner = "pub fn run() { let line = std::io::stdin().lines().next().unwrap().unwrap();\n\
        print!(\"{}\", line.split(' ').map(|n| n.parse::<i32>().unwrap()).sum::<i32>()) }\n";
    let script = "console.log(require('../lib/add')(require('fs').readFileSync(0, 'utf8')))\n";
    let java = "public class Sum { public static void main(String[] words) {\n\
        var in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); } }\n";
    desk.write("p/right/py.py", python)
        .write(
            "p/lib/sums.py",
            "from .deep.words import numbers\nadd = lambda s: sum(numbers(s))\n",
        )
        .write("p/lib/deep/words.py", "numbers = lambda line: map(int, line.split())\n")
        .write("p/right/c.c", c)
        .write("p/lib/add.c", "#include \"deep/add.h\"\nint add(int a, int b) { return ADD; }\n")
        .write("p/lib/deep/add.h", "#define ADD a + b\n")
        .write("p/right/rs.rs", rust)
        .write("p/lib/sums/mod.rs", "pub mod inner;\n")
        .write("p/lib/sums/inner.rs", inner)
        .write("p/right/js.js", script)
        .write("p/lib/add.js", "module.exports = s => +s.split(' ')[0] + +s.split(' ')[1]\n")
        .write("p/right/java.java", java);
    let ran = export(&desk, "icpc", "a").exits(0);
    assert_eq!(list(&ran, "warnings"), [""; 0]);
    let names = |program: &str| names_in(&desk, &format!("a/submissions/accepted/{program}"));
    assert_eq!(names("py"), ["__main__.py", "lib", "main.py"]);
    assert_eq!(names("c"), ["add.c.h", "add.h", "main.c"]);
    assert_eq!(names("java"), ["Main.java", "Sum.java"]);
    assert_eq!(desk.read("a/submissions/accepted/py/__main__.py"), python);
    fs::remove_dir_all(desk.path("p")).unwrap();
    let ran = desk.run_program("python3", "a/submissions/accepted/py/main.py", b"4 5\n");
    assert_eq!(ran.stdout, "9");
}

#[test]
fn a_program_that_needs_hardcase_is_named() {
    needs!("python3", "cc");
    let desk = adding();
    let c = |read: &str| {
        format!(
            "#include <stdio.h>\nint main() {{ long long a, b; char line[99]; {read}; \
             printf(\"%lld\", a * b); }}\n"
        )
    };
    desk.write("p/wrong/old.c", c("sscanf(gets(line), \"%lld%lld\", &a, &b)"))
        .write("p/wrong/windows.c", c("scanf(\"%I64d%I64d\", &a, &b)"))
        .write("p/wrong/remark.c", c("scanf(\"%lld%lld\", &a, &b) /* not %I64d */"))
        .write("p/helper.py", "")
        .write("p/solution.py", format!("__import__('hel' + 'per')\n{ADD}"));
    let warnings = list(&export(&desk, "kattis", "a --allow p/helper.py").exits(0), "warnings");
    assert!(warnings[0].ends_with("no part: helper.py"), "{warnings:?}");
    let named =
        Vec::from_iter(warnings[1..].iter().filter_map(|warning| warning.split(' ').next()));
    assert_eq!(named, ["solution.py", "wrong/old.c", "wrong/windows.c"], "{warnings:?}");

    fs::remove_dir_all(desk.path("p/wrong")).unwrap();
    for judge in ["p/validator.py", "p/checker.py"] {
        desk.write(judge, "__import__('hel' + 'per')\n");
        export(&desk, "kattis", "b --allow p/helper.py")
            .exits(2)
            .says(&format!("{judge} fails"))
            .says("helper");
        fs::remove_file(desk.path(judge)).unwrap();
    }
    assert_eq!(names_in(&desk, ""), ["a", "p", "tmp"]);
}

#[test]
fn domjudge_gets_one_flat_validator_and_a_crash_is_no_verdict() {
    needs!("python3");
    let desk = adding();
    let validator = "import os\nfrom lib.rules import BAD\nline = input()\nassert line != BAD\n\
        if line == '61 61': os.kill(os.getpid(), 11)\nif line == '62 62': import absent\n";
    let checker = "import sys\nfrom lib.rules import BAD\n\
        mine, right = (int(open(name).read()) for name in sys.argv[2:])\nsys.exit(mine != right)\n";
    desk.write("p/validator.py", validator)
        .write("p/checker.py", checker)
        .write("p/lib/rules.py", "BAD = '60 60'\n")
        .write("p/solution.py", format!("import lib.rules\n{ADD}"));
    export(&desk, "domjudge", "a.zip").exits(0).says("solution.py imports from a folder");
    let listing = desk.run_program("python3", "-m zipfile -l a.zip", b"");
    listing.says("\nsubmissions/accepted/solution/ ").says("\nproblem_statement/problem.txt");
    desk.run_program("python3", "-m zipfile -e a.zip a", b"").exits(0);
    assert!(desk.read("a/submissions.json").contains("__main__.py"));
    assert_eq!(names_in(&desk, "a/input_validators"), ["validator"]);
    let (validator, checker) = ("a/input_validators/validator", "a/output_validators/checker");
    assert_eq!(names_in(&desk, checker), ["__main__.py.src", "build", "lib--rules.py.src", "run"]);
    let inputs = ["1 2\n", "0 2\n", "60 60\n", "61 61\n", "62 62\n"];
    assert_eq!(codes(&desk, validator, "", inputs), [42, 43, 43, 139, 1]);
    let line = "p/samples/1.in p/samples/1.ans tmp/";
    assert_eq!(codes(&desk, checker, line, ["3\n", "4\n", "x\n"]), [42, 43, 1]);
}

#[test]
fn force_replaces_only_a_package() {
    needs!("python3");
    let desk = adding();
    desk.write("p/wrong/zero.py", "print(0)\n").write("mine.py", ADD).write("work/a.cpp", "");
    export(&desk, "kattis", "a").exits(0);
    std::os::unix::fs::symlink("a", desk.path("link")).unwrap();
    let places = ["p/wrong", "p/wrong/zero.py", "p/tests/new", "p/statement.md", "p/.."];
    for place in places.into_iter().chain(["mine.py", "work", "link", "link/"]) {
        export(&desk, "kattis", &format!("{place} --force")).exits(2);
    }
    assert_eq!(
        names_in(&desk, "p"),
        ["input.spec", "samples", "solution.py", "statement.md", "wrong"]
    );
    for stray in [".git", "notes.md", "input.spec", "data/secret/make.py"] {
        desk.write(&format!("a/{stray}"), "");
        export(&desk, "kattis", "a --force").exits(2).says(stray);
        fs::remove_file(desk.path(&format!("a/{stray}"))).unwrap();
    }
    export(&desk, "icpc", "a --force").exits(0);
    assert!(!desk.path("a/.timelimit").exists());
}

#[test]
fn one_export_has_a_place_and_clears_up_after_a_killed_one() {
    needs!("python3");
    let desk = adding();
    desk.write(".hardcase-export-a/old/problem.yaml", "name: Old\n")
        .write(".hardcase-export-a/new/problem.yaml", "name: New\n");
    let lock = fs::File::open(desk.path(".hardcase-export-a")).unwrap();
    lock.lock().unwrap();
    export(&desk, "kattis", "a --force").exits(2).says("another export");
    lock.unlock().unwrap();
    export(&desk, "kattis", "a").exits(2).says("exists already");
    assert_eq!(desk.read("a/problem.yaml"), "name: Old\n");
    assert_eq!(names_in(&desk, ""), ["a", "p", "tmp"]);
}
