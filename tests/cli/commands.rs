use crate::support::{Desk, HARDCASE};

const BOARD: &str = "4\n-K-+\n+-o-\n-+-+\n+-+-\n";

#[test]
fn show_has_rulings_families_and_a_drawn_sample() {
    Desk::new().run("show invasion").exits(0).says("Rulings").says("Families").says("7 6 3 3");
    Desk::new().run("show checkers").exits(0).says("Drawn:");
}

#[test]
fn a_mistyped_name_gets_a_suggestion() {
    Desk::new().run("show expresion").exits(2).says("did you mean `expression`?");
    Desk::new().run("gen expression --family many-zero").exits(2).says("`many-zeros`");
}

#[test]
fn solve_prints_the_answer_alone() {
    let desk = Desk::new();
    desk.write("board.in", BOARD);
    assert_eq!(desk.run("solve checkers board.in").exits(0).stdout, "1 2\n3 4\n");
    assert_eq!(desk.feed("solve checkers --brute", BOARD).exits(0).stdout, "1 2\n3 4\n");
    assert_eq!(desk.feed("solve checkers - --json", BOARD).json()["answer"], "1 2\n3 4\n");
}

#[test]
fn the_oracle_refuses_what_it_cannot_reach() {
    let formula = format!("{}1\nEND\n", "1+".repeat(99));
    Desk::new().feed("solve expression --brute", formula).exits(2).says("past the reach");
}

#[test]
fn bad_input_names_the_place_and_both_sides() {
    let desk = Desk::new();
    desk.write("bad.in", "1 0 1 1\n1\n2 1 1 1\n1 2 500\n1\n0 0 0 0\n");
    let ran = desk.run("solve invasion bad.in").exits(2).says("bad.in:4:5").says("^^^");
    assert_eq!(ran.says("from 1 to 100, found `500`").stdout, "");
    desk.run("validate invasion bad.in").exits(1).says("bad.in:4:5");
    assert_eq!(desk.run("solve invasion bad.in --json").exits(2).json()["line"], 4);
    desk.run("validate invasion missing.in").exits(2).says("cannot read missing.in");
}

#[test]
fn a_huge_header_is_refused() {
    Desk::new().feed("solve invasion", "5 99999999999 1 1\n").exits(2).says("<stdin>:1:3");
    Desk::new().feed("solve checkers-gold", "4000000000\n").exits(2).says("from 4 to 500");
}

#[test]
fn escapes_in_a_file_never_reach_the_terminal() {
    let ran = Desk::new().feed("solve expression", b"1+\x1b[31m\xff\n").exits(2).says("\\x1b");
    assert!(!ran.stderr.contains('\x1b'));
}

#[test]
fn check_tells_right_from_wrong_from_a_bad_reference() {
    let desk = Desk::new();
    desk.write("in", BOARD).write("right", "1 2\r\n3 4").write("wrong", "impossible\n");
    desk.run("check checkers in right").exits(0).says("oracle");
    desk.run("check checkers in wrong").exits(1).says("wrong answer");
    desk.run("check checkers in right --answer wrong")
        .exits(2)
        .says("the reference answer is wrong");
    desk.run("check checkers wrong right").exits(2).says("wrong:1:1");
}

#[test]
fn gen_depends_on_the_seed_alone() {
    let desk = Desk::new();
    let input = |flags| desk.run(&format!("gen invasion --size medium {flags}")).exits(0).stdout;
    assert_eq!(input(""), input("--seed 0"));
    assert_ne!(input("--seed 1"), input("--seed 2"));
    desk.feed("validate invasion --strict", input("--seed 3")).exits(0);
}

#[test]
fn every_command_has_an_example_and_is_completed() {
    let desk = Desk::new();
    let help = desk.run("--help").exits(0).stdout;
    let listed = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|it| !it.is_empty());
    let names: Vec<_> =
        listed.filter_map(|it| it.split_whitespace().next()).filter(|&it| it != "help").collect();
    assert!(names.contains(&"stress"));
    desk.write("completions", desk.run("completions bash").exits(0).stdout);
    let complete = |words: &str| {
        let script = format!(
            "source completions; COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))\n\
             _hardcase hardcase \"${{COMP_WORDS[-1]}}\" \"${{COMP_WORDS[-2]}}\"; echo \
             \"${{COMPREPLY[@]}}\""
        );
        desk.run_program("bash", "", script.as_bytes()).exits(0)
    };
    for name in names {
        let help = desk.run(&format!("{name} --help")).exits(0).stdout;
        assert!(
            help.split("Example: ")
                .nth(1)
                .is_some_and(|it| it.contains(&format!("hardcase {name}"))),
            "{help}"
        );
        complete(&format!("hardcase {}", &name[..name.len() - 1])).says(name);
    }
    assert_eq!(complete("hardcase stress --ora").stdout, "--oracle\n");
}

#[test]
fn no_color_wins_and_a_closed_pipe_is_no_error() {
    let desk = Desk::new();
    let is_coloured = |variables: &[(&str, &str)]| {
        let mut command = desk.command(HARDCASE, "show clock");
        command.env_remove("NO_COLOR").envs(variables.iter().copied());
        command.output().unwrap().stdout.contains(&0x1b)
    };
    assert!(is_coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = desk.command(HARDCASE, "gen clock").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}
