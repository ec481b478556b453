//! The README's commands, as a reader would type them.

use std::path::Path;

use crate::needs;
use crate::support::{Desk, HARDCASE, checkout};

const README: &str = include_str!("../../README.md");

fn blocks(language: &str) -> Vec<&'static str> {
    let fenced = README.split("```").skip(1).step_by(2);
    let blocks: Vec<_> = fenced.filter_map(|it| it.strip_prefix(language)).collect();
    assert!(!blocks.is_empty(), "the README has no {language} block");
    blocks
}

fn shell(desk: &Desk, script: &str) -> crate::support::Ran {
    let folder = Path::new(HARDCASE).parent().unwrap().display();
    desk.write("script", format!("set -e\nPATH='{folder}':$PATH\n{script}\n"));
    desk.run_program("bash", "script", b"")
}

#[test]
fn a_session_prints_what_is_shown() {
    needs!("g++", "python3");
    let desk = Desk::new();
    desk.run_program("cp", &format!("-R {} .", checkout("examples")), b"").exits(0);
    for block in blocks("console\n") {
        let (commands, shown): (Vec<_>, Vec<_>) =
            block.lines().partition(|it| it.starts_with("$ "));
        let script = String::from_iter(commands.iter().map(|line| format!("{}\n", &line[2..])));
        shell(&desk, &script).exits(1).says(&(shown.join("\n") + "\n"));
    }
}

/// CI runs the `cargo` lines.
#[test]
fn every_other_command_succeeds() {
    needs!("python3");
    let desk = Desk::new();
    for line in
        blocks("sh\n").iter().flat_map(|it| it.lines()).filter(|it| !it.starts_with("cargo "))
    {
        shell(&desk, line).exits(0);
    }
}
