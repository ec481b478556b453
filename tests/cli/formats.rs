//! Packages in formats other than Kattis's.

use serde_json::{Value, json};

use crate::needs;
use crate::support::Desk;

const ADD: &str = "print(sum(map(int, input().split())))\n";
const SMALL_ONLY: &str = "a, b = map(int, input().split())\nprint(a + b if a <= 10 else 0)\n";
const CHECKER: &str = "import sys\nout, ans = (open(path).read().split() for path in sys.argv[2:4])\nsys.exit(out != ans)\n";
const VALIDATOR: &str = "import re, sys\nsys.exit(not re.fullmatch(r'[1-9]\\d{0,2} [1-9]\\d{0,2}\\n', sys.stdin.read()))\n";

fn polygon(tests: &str) -> Desk {
    let desk = Desk::new();
    let xml = format!(
        r#"<problem short-name="sum"><judging><testset name="tests"><time-limit>1500</time-limit>
        <memory-limit>67108864</memory-limit><input-path-pattern>tests/%02d</input-path-pattern>
        <answer-path-pattern>tests/%02d.a</answer-path-pattern><tests><test sample="true"/>{tests}</tests></testset></judging>
        <files><executables><executable><source path="files/gen.py"/></executable></executables></files>
        <assets><checker><source path="files/check.py"/></checker>
        <validators><validator><source path="files/val.py"/></validator></validators><solutions>
        <solution tag="wrong-answer"><source path="solutions/small.py"/></solution>
        <solution tag="main"><source path="solutions/add.py"/></solution></solutions></assets></problem>"#
    );
    desk.write("p/problem.xml", xml)
        .write("p/tests/01", "1 2\r\n")
        .write("p/files/gen.py", "import sys\nprint(sys.argv[1], sys.argv[2])\n")
        .write("p/files/check.py", CHECKER)
        .write("p/files/val.py", VALIDATOR)
        .write("p/solutions/add.py", ADD)
        .write("p/solutions/small.py", SMALL_ONLY);
    desk
}

#[test]
fn a_polygon_packages_calls_are_made_and_feed_the_search() {
    needs!("python3");
    let desk = polygon(r#"<test cmd="gen 5 6"/><test cmd="gen 700 8"/>"#);
    let audit = desk.run("audit p --no-mutants --json").exits(0).json();
    assert_eq!((&audit["time_limit"], &audit["weaknesses"]), (&json!(1.5), &json!([])));
    assert_eq!(audit["programs"][1]["verdicts"], json!(["passed", "passed", "wrong answer"]));
    assert!(!desk.path("p/tests/02").exists());
    let made = desk.run("gen p --family gen").exits(0).says("the calls of 1 generator").stdout;
    assert!(["5 6\n", "700 8\n"].contains(&&*made), "{made}");

    desk.run("export p --format polygon --out sum.zip").exits(0).says("with 3 tests");
    assert_eq!(desk.feed("solve sum.zip", "20 22\n").exits(0).stdout, "42\n");
    desk.run("export sum.zip --format polygon --out sum.zip --force")
        .exits(2)
        .says("holds the problem");
    desk.write("p/files/gen.py", "raise SystemExit(3)\n");
    desk.run("audit p").exits(2).says("cannot make secret/02.in").says("gen.py");
}

#[test]
fn an_xml_file_reaches_nothing_outside_and_expands_no_entity() {
    let desk = polygon("");
    let xml = desk.read("p/problem.xml");
    desk.write("p/problem.xml", xml.replace("files/check.py", "../check.py"))
        .write("check.py", CHECKER);
    desk.run("show p").exits(2).says("leads out of its package");
    let entities = (1..10)
        .map(|depth| format!("<!ENTITY e{depth} \"{}\">", format!("&e{};", depth - 1).repeat(10)));
    let bomb =
        format!("<!DOCTYPE problem [<!ENTITY e0 \"1\">{}]>{xml}", String::from_iter(entities));
    desk.write("p/problem.xml", bomb.replace("1500", "&e9;"));
    desk.run("show p").exits(2).says("problem.xml");
    desk.write(
        "p/problem.xml",
        xml.replace("<judging>", &format!("{}<judging>", "<a>".repeat(200_000))),
    );
    desk.run("show p").exits(2).says("problem.xml");
}

#[test]
fn a_library_checker_problem_is_held_to_its_hashes() {
    needs!("g++");
    let desk = Desk::new();
    let program = |body: &str| {
        format!("#include <stdio.h>\nint main(int, char **words) {{ int a, b; {body} }}\n")
    };
    desk.write("q/sum/info.toml", "timelimit = 2.0\n[[tests]]\nname = 'example.in'\nnumber = 1\n[[tests]]\nname = 'big.cpp'\nnumber = 2\n[params]\nMOST = 90\n")
        .write("common/show.h", "#define SHOW(a, b) printf(\"%lld %s\\n\", a, b)\n")
        .write("q/sum/gen/example_00.in", "1 2\n")
        .write("q/sum/gen/big.cpp", "#include \"show.h\"\n#include \"../params.h\"\n".to_owned() + &program("SHOW(MOST, words[1]);"))
        .write("q/sum/sol/correct.cpp", program(r#"scanf("%d%d", &a, &b); printf("%d\n", a + b);"#))
        .write("q/sum/verifier.cpp", program(r#"return scanf("%d%d", &a, &b) != 2;"#))
        .write("q/sum/checker.cpp", program(r#"return fscanf(fopen(words[2], "r"), "%d", &a) + fscanf(fopen(words[3], "r"), "%d", &b) != 2 || a != b;"#));
    let hash = desk.run_program("sha256sum", "", b"90 1\n").stdout[..64].to_owned();
    desk.write("q/sum/hash.json", json!({ "big_00.in": hash, "big_01.in": hash }).to_string());
    let exported =
        desk.run("export q/sum --format dmoj --out out").exits(0).says("secret/big_00.in");
    assert!(!exported.stderr.contains("big_01"), "{}", exported.stderr);
    assert_eq!(
        ["in", "out"].map(|ending| desk.read(&format!("out/tests/big_01.{ending}"))),
        ["90 1\n", "91\n"]
    );
}

#[test]
fn generators_yaml_gives_the_seeds_and_names_of_bapctools() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("p/problem.yaml", "problem_format_version: 2025-09\nname: Sum\nlimits: {time_limit: 1}\n")
        .write("p/submissions/accepted/add.py", ADD)
        .write("p/generators/g.py", "import sys\nprint(*sys.argv[1:])\n")
        .write("p/generators/generators.yaml", "data:\n  sample:\n    data:\n      - one: {in: 1 2}\n  secret:\n    data:\n      - seeded: g.py 1 {seed}\n      - many: {generate: 'g.py {count} 0', count: 2}\n");
    desk.run("export p --format hydro --out out").exits(0);
    let digest = desk.run_program("sha512sum", "", b"g.py 1 {seed}").stdout;
    let seed = u32::from_str_radix(&digest[120..128], 16).unwrap() % (1 << 31);
    assert_eq!(desk.read("out/testdata/1-seeded.in"), format!("1 {seed}\n"));
    assert_eq!(desk.read("out/testdata/3-many-2.out"), "2\n");
}

#[test]
fn generators_yaml_has_quotes_constants_and_includes_of_later_tests() {
    needs!("python3");
    let desk = Desk::new();
    let rules = r#"data:
  secret:
    data:
      early: {include: [quoted]}
      late:
        data:
          quoted: g.py '{{five}} 1'
          written: {in: "1 2 {{five}}", ans: "3"}
"#;
    desk.write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\nconstants: {five: 5}\nlimits: {time_limit: 1}\n",
    )
    .write("p/submissions/accepted/add.py", "print(sum(map(int, input().split()[:2])))\n")
    .write("p/generators/g.py", "import sys\nprint(sys.argv[1])\n")
    .write("p/generators/generators.yaml", rules);
    desk.run("export p --format kattis --out out").exits(0);
    assert_eq!(desk.read("out/data/secret/quoted.in"), "5 1\n");
    assert_eq!(desk.read("out/data/secret/written.in"), "1 2 {{five}}\n");
}

#[test]
fn verdicts_and_scores_survive_every_conversion() {
    needs!("python3");
    let desk = Desk::adding();
    let subtasks = "[[subtasks]]\nname = 'small'\npoints = 30\nrequire = 'a <= 10'\nsolved-by = ['partial/small.py']\n[[subtasks]]\nname = 'all'\npoints = 70\n";
    desk.write("p/hardcase.toml", subtasks)
        .write("p/partial/small.py", SMALL_ONLY)
        .write("p/checker.py", CHECKER)
        .write("p/wrong/zero.py", "print(0)\n");
    let mut from = "p --most-tests 3";
    for format in ["polygon", "cms", "kattis", "dmoj", "icpc", "hydro"] {
        desk.run(&format!("export ./{from} --format {format} --out {format}")).exits(0);
        let audit = desk.run(&format!("audit ./{format} --no-mutants --json")).exits(0).json();
        let programs = audit["programs"].as_array().unwrap().iter();
        let results = Value::from_iter(programs.map(|own| json!([own["role"], own["score"]])));
        assert_eq!(
            results,
            json!([["right", 100.0], ["wrong", 0.0], ["partial", 30.0]]),
            "{format}"
        );
        from = format;
    }
}
