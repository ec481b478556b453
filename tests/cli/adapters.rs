//! An exported checker or interactor works as its judge runs it.

use crate::needs;
use crate::support::{Desk, Ran};

const ADD: &str = "print(sum(map(int, input().split())))\n";
/// Each gives 5 points for an answer that is one too large.
const VALIDATORS: [(&str, &str); 2] = [
    (
        "check.py",
        "import pathlib, sys\nown, right = int(input()), int(open(sys.argv[2]).read())\n\
         print('thinking', file=sys.stderr)\n(pathlib.Path(sys.argv[3]) / 'judgemessage.txt').write_text('seen')\n\
         if own == right + 1: open(sys.argv[3] + '/score.txt', 'w').write(sys.argv[4])\nsys.exit(42 if own - right in (0, 1) else 43)\n",
    ),
    (
        "check.cpp",
        "#include <fstream>\n#include <iostream>\n#include <optional>\n#define int long long\nstd::ofstream score;\n\
         signed main(signed, char **words) { std::optional<int> own = 0, right = 0; std::cin >> *own; std::ifstream(words[2]) >> *right;\n\
         std::cerr << \"thinking\"; std::ofstream(std::string(words[3]) + \"judgemessage.txt\") << \"seen\";\n\
         if (own == *right + 1) score.open(std::string(words[3]) + \"/score.txt\"), score << words[4];\n\
         return own == right || own == *right + 1 ? 42 : 43; }\n",
    ),
];

fn package(kind: &str, (name, validator): (&str, &str)) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.yaml", format!("problem_format_version: 2025-09\ntype: {kind}\nlimits: {{time_limit: 2, memory: 256}}\n"))
        .write("p/submissions/accepted/add.py", ADD)
        .write("p/data/secret/test_group.yaml", "output_validator_args: ['5']\n")
        .write("p/data/secret/1.in", "40 2\n")
        .write("p/data/secret/1.ans", "42\n")
        .write("p/data/secret/2.in", "1 2\n")
        .write("p/data/secret/2.ans", "3\n")
        .write(&format!("p/output_validator/{name}"), validator);
    desk
}

/// Runs `command` in a folder that has been removed, with files named for what they hold.
fn with_no_folder(desk: &Desk, command: &str) -> Ran {
    desk.write("in", "40 2\r\n").write("41", "41\n").write("42", "42\n").write("43", "43\n");
    let words = command.split(' ').map(|word| match desk.path(word).exists() {
        true => format!("'{}'", desk.path(word).display()),
        false => word.to_owned(),
    });
    let script = format!(
        "mkdir gone && cd gone && rmdir ../gone && exec {}",
        Vec::from_iter(words).join(" ")
    );
    desk.run_program("sh", &format!("-c {}", shlex::try_quote(&script).unwrap()), b"")
}

#[test]
fn a_checker_says_each_judges_own_words_and_writes_nowhere() {
    needs!("python3", "g++");
    for validator in VALIDATORS {
        let desk = package("scoring", validator);
        for format in ["hydro", "dmoj", "cms"] {
            desk.run(&format!("export p --format {format} --out {format}")).exits(0);
        }
        let [hydro, dmoj] = ["hydro/testdata", "dmoj/judge"].map(|folder| {
            if validator.0.ends_with("py") {
                // A version manager's shim does not start in a folder that is gone.
                desk.write("which.py", "import sys\nprint(sys.executable)\n");
                let python = desk.run_program("python3", "which.py", b"").stdout;
                return format!("{} {folder}/checker.py", python.trim());
            }
            desk.run_program(
                "g++",
                &format!("-std=c++17 {folder}/checker.cpp -o {folder}/built"),
                b"",
            )
            .exits(0);
            format!("{folder}/built")
        });
        let said = |program: &str, output: u32| {
            let Ran { code, stderr, .. } =
                with_no_folder(&desk, &format!("{program} in {output} 42"));
            (code, stderr)
        };
        assert_eq!(said(&hydro, 42), (0, "ok seen\n".into()));
        assert_eq!(said(&hydro, 41), (1, "wrong answer seen\n".into()));
        assert_eq!(said(&hydro, 43), (7, "points 0.1000000000001 seen\n".into()));
        assert_eq!(said(&dmoj, 43), (7, "partial 100000000/1000000000\nseen\n".into()));
        let shares = [41, 42, 43].map(|output| {
            with_no_folder(&desk, &format!("cms/check/checker in 42 {output}")).exits(0).stdout
        });
        assert_eq!(shares, ["0\n", "1\n", "0.1\n"]);
        let needs_more = desk.read("hydro/testdata/config.yaml").contains("cc.cc20o2");
        assert_eq!(needs_more, validator.0.ends_with("cpp"));
    }
}

#[test]
fn a_manager_has_one_process_and_holds_the_answers() {
    needs!("python3", "g++");
    let python = "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\nsys.exit(42 if input() == open(sys.argv[2]).read().strip() else 43)\n";
    let c = "#include <stdio.h>\nint main(int count, char **words) { int a, b, own, right;\n\
        fscanf(fopen(words[1], \"r\"), \"%d%d\", &a, &b), fscanf(fopen(words[2], \"r\"), \"%d\", &right);\n\
        printf(\"%d %d\\n\", a, b), fflush(stdout); return scanf(\"%d\", &own) == 1 && own == right ? 42 : 43; }\n";
    for validator in [("talk.py", python), ("talk.c", c)] {
        let desk = package("interactive", validator);
        desk.run("export p --format cms --out add.v2").exits(0);
        assert!(desk.path("add.v2/sol").is_dir());
        for (heard, share) in [("42\n", "1\n"), ("3\n", "0\n"), ("", "0\n")] {
            desk.write("input.txt", "40 2\n").write("heard", heard).write("told", "");
            let ran =
                desk.run_program(desk.path("add.v2/check/manager"), "heard told", b"").exits(0);
            assert_eq!((&*ran.stdout, &*desk.read("told")), (share, "40 2\n"));
        }
        let source = desk.read(&format!("add.v2/check/{}", validator.0.replace("talk", "manager")));
        assert!(!source.contains("fork"));
        desk.run("audit add.v2 --no-mutants").exits(0);
    }
}

#[test]
fn the_stock_checker_agrees_with_hardcase_on_white_space() {
    use hardcase_package::Spacing::*;
    needs!("g++");
    let desk = Desk::new();
    // The rules become a variable, so that one build serves for all.
    let source = include_str!("../../engine/package/src/export/adapters/tokens.cpp")
        .replace("const struct", "struct")
        .replace("SETTINGS", "-1, -1, false, Free")
        .replace("int main(", "int check(");
    let main = "int main(int, char **words) { for (int pair = 0; pair < atoi(words[1]); pair++) for (int own = 0; own <= Exact; own++) {\n\
        char output[20], answer[20], *paths[] = {0, 0, output, answer}; sprintf(output, \"%d.out\", pair), sprintf(answer, \"%d.ans\", pair);\n\
        rules.spacing = Spacing(own), printf(\"%d\", check(4, paths)); } }\n";
    desk.write("all.cpp", source + main)
        .run_program("g++", "-std=c++14 all.cpp -o all", b"")
        .exits(0);
    let (source, mut wanted) =
        (&mut hardcase_core::Source::uniform(1, hardcase_core::Size::Small), String::new());
    let (gaps, pairs) = (["", "\n", " ", "\n", "\n\n", " \n", "\n ", "\n \n", "\t", "\r\n"], 60);
    for pair in 0..pairs {
        let tokens = source.even(0..=2);
        let answer = Vec::from_iter(
            (0..=tokens)
                .map(|place| source.pick(&gaps[usize::from(0 < place && place < tokens)..])),
        );
        let mut output = answer.clone();
        output[source.even(0..=tokens)] = source.pick(&gaps[1..]);
        let [output, answer] = [output, answer].map(|gaps| gaps.join("x"));
        desk.write(&format!("{pair}.out"), &output).write(&format!("{pair}.ans"), &answer);
        let all = [Free, Lines, BlankLines, Gaps, GapsAndLastLines, AllButLastBreak, Exact];
        wanted.extend(all.map(|spacing| {
            if spacing.allows(output.as_bytes(), answer.as_bytes()) { '0' } else { '1' }
        }));
    }
    assert_eq!(desk.run_program(desk.path("all"), &pairs.to_string(), b"").stdout, wanted);
}
