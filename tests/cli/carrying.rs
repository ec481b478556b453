//! What a problem has goes along to a package, or is named.

use crate::needs;
use crate::support::Desk;

fn package() -> Desk {
    let desk = Desk::new();
    let about = "problem_format_version: 2025-09\nname: {en: Add, sv: Addera}\nkeywords: [easy]\n\
        credits: {authors: Ann, testers: Bo}\nlimits: {time_limit: 2, memory: 256, output: 16}\n";
    desk.write("p/problem.yaml", about)
        .write("p/statement/problem.en.md", "Add them. ![Two](figure.png)\n")
        .write("p/statement/problem.sv.tex", "\\problemname{Addera} Addera dem.\n")
        .write("p/statement/figure.png", "picture")
        .write("p/attachments/tool.py", "print()\n")
        .write("p/solution/solution.en.md", "Use plus.\n")
        .write(
            "p/submissions/accepted/add.py",
            "import sys\nprint(sum(map(int, input().split() + sys.argv[1:])))\n",
        )
        .write("p/data/sample/1.in", "1 2\n")
        .write("p/data/sample/1.ans", "3\n")
        .write("p/data/secret/a.in", "40 2\n")
        .write("p/data/secret/a.ans", "42\n")
        .write("p/data/secret/b.in", "5 2\n")
        .write("p/data/secret/b.ans", "7\n");
    desk
}

#[test]
fn kattis_to_kattis_loses_nothing() {
    needs!("python3");
    let desk = package();
    desk.write(
        "p/data/secret/a.yaml",
        "description: large\noutput_validator_args: [float_absolute_tolerance, '0.5']\n",
    )
    .write("p/data/secret/a.ans", "42.25\n")
    .write("p/data/secret/a.png", "drawing");
    desk.run("export p --format icpc --out k").exits(0).never_says("no place");
    for name in [
        "attachments/tool.py",
        "statement/problem.en.md",
        "statement/problem.sv.tex",
        "statement/figure.png",
        "solution/solution.en.md",
        "data/secret/a.png",
    ] {
        assert_eq!(desk.read(&format!("k/{name}")), desk.read(&format!("p/{name}")), "{name}");
    }
    let about = desk.read("k/problem.yaml");
    assert!(
        ["Addera", "easy", "testers", "output: 16"].iter().all(|word| about.contains(word)),
        "{about}"
    );
    desk.run("export k --format kattis --out legacy").exits(0).says("`credits` of problem.yaml");
    assert_eq!(desk.read("legacy/data/secret/arguments1/a.desc"), "large\n");
    desk.write("near", "7.25\n");
    for problem in ["k", "legacy"] {
        desk.run(&format!("audit {problem} --no-mutants")).exits(0);
        desk.run(&format!("check {problem} p/data/secret/b.in near")).exits(1);
    }
    desk.run("export p --format dmoj --out d").exits(2).says("in a way of their own");
    desk.run("export p --format domjudge --out j.zip")
        .exits(2)
        .says("data/secret/a.in has its own arguments");
}

#[test]
fn a_test_may_give_the_program_arguments() {
    needs!("python3");
    let desk = package();
    desk.write("p/data/secret/a.yaml", "args: ['100']\n").write("p/data/secret/a.ans", "142\n");
    desk.run("export p --format icpc --out k").exits(0);
    desk.run("audit k --no-mutants").exits(0);
    desk.run("export p --format kattis --out legacy").exits(2).says("give programs `args`");
    desk.write("p/data/secret/b.in", "40 2\n");
    desk.run("show p").exits(2).says("only in its `args`");
}

#[test]
fn a_group_may_need_the_samples() {
    needs!("python3");
    let desk = package();
    desk.write("p/problem.yaml", desk.read("p/problem.yaml") + "type: scoring\n")
        .write("p/data/secret/test_group.yaml", "require_pass: sample\n")
        .write(
            "p/submissions/rejected/late.py",
            "a, b = map(int, input().split())\nprint(a + b + (a == 1))\n",
        );
    for format in ["icpc", "dmoj", "cms", "hydro", "polygon"] {
        desk.run(&format!("export p --format {format} --out {format}")).exits(0);
        let audit = desk.run(&format!("audit {format} --no-mutants --json")).json();
        assert_eq!(
            [&audit["programs"][0]["score"], &audit["programs"][1]["score"]],
            [100.0, 0.0],
            "{format}"
        );
    }
    desk.run("export p --format kattis --out legacy")
        .exits(2)
        .says("has points for each test and needs samples");
}

#[test]
fn other_formats_take_what_they_have_a_place_for() {
    needs!("python3");
    let desk = package();
    let hydro = desk.run("export p --format hydro --out h").exits(0);
    hydro.says("solution/solution.en.md").says("`keywords` of problem.yaml").never_says("tool.py");
    assert_eq!(desk.read("h/problem_en.md"), "Add them. ![Two](file://figure.png)\n");
    desk.run("export h --format cms --out c").exits(0);
    assert_eq!(
        [desk.read("c/att/tool.py"), desk.read("c/statement/figure.png")],
        ["print()\n", "picture"]
    );
    desk.run("export p --format polygon --out g")
        .exits(0)
        .says("attachments/tool.py")
        .says("the author");
    assert!(desk.read("g/statement-sections/swedish/legend.tex").contains("Addera dem"));
    assert_eq!(desk.read("g/statement-sections/english/figure.png"), "picture");
    desk.run("export p --files input.txt, --format dmoj --out d")
        .exits(0)
        .says("problem.sv.tex")
        .says("no files such as input.txt");
}

#[test]
fn a_folders_pictures_are_shown_or_named() {
    needs!("python3");
    let desk = Desk::adding();
    desk.write(
        "p/statement.md",
        "![One](./img/a.png) ![Two](b.svg) ![Three](gone.png) ![Four](../add.py)\n",
    )
    .write("p/img/a.png", "one")
    .write("p/b.svg", "two");
    let exported = desk
        .run("export p --format kattis --out k --most-tests 3")
        .exits(0)
        .never_says("play no part");
    exported
        .says("b.svg is copied, but not shown")
        .says("picture gone.png is not")
        .says("picture ../add.py is not");
    assert_eq!(desk.read("k/problem_statement/img/a.png"), "one");
    assert!(
        desk.read("k/problem_statement/problem.en.tex").contains("keepaspectratio]{img/a.png}")
    );
}
