//! Command lines that were surely meant otherwise, each with the one that was.

use std::path::{Path, PathBuf};

use hardcase_core::{Fault, Language};
use hardcase_disk::is_executable;
use hardcase_package::{Blueprint, Maker, is_problem, problem_of};

use super::{Result, Workspace, shell_line};
use crate::inputs::reads_its_input;

/// What people call an oracle.
const ORACLES: [&str; 6] = ["brute", "naive", "oracle", "slow", "stupid", "correct"];

fn command(words: &[&str]) -> String {
    shell_line(words.iter().map(|&word| word.to_owned()))
}

/// The program that was typed where the problem belongs, if nothing else says what is right.
fn lone_program(blueprint: &Blueprint) -> Option<&Path> {
    let Some(Maker::Program(code)) = &blueprint.generator else { return None };
    (blueprint.folder.is_none() && code.path.is_file()).then_some(&code.path)
}

fn has_a_reference(blueprint: &Blueprint) -> bool {
    blueprint.oracle.is_some() || blueprint.rules.is_some() || !blueprint.solutions.is_empty()
}

impl Workspace {
    /// The problem and the programs of `stress`, where a program may stand alone for both.
    pub fn problem_and_programs(
        &self,
        typed: &str,
        programs: &[PathBuf],
    ) -> (String, Vec<PathBuf>) {
        let path = Path::new(typed);
        let is_program = path.is_file() && (Language::of(path).is_some() || is_executable(path));
        // One that is named like a generator is no program under test, unless it reads.
        let is_generator = || {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            stem.contains("gen") && !reads_its_input(&self.context, path)
        };
        let is_spec = path.extension() == Some("spec".as_ref());
        if programs.is_empty() && is_program && !is_spec && !is_generator() {
            return (problem_of(path).display().to_string(), vec![path.to_owned()]);
        }
        (typed.to_owned(), programs.to_vec())
    }
    pub(super) fn check_stress(
        &self,
        typed: &str,
        blueprint: &Blueprint,
        programs: &[PathBuf],
    ) -> Result<()> {
        let is_unjudged = !has_a_reference(blueprint)
            && blueprint.judges().next().is_none()
            && self.built_in(typed).is_none();
        let names = Vec::from_iter(programs.iter().map(|path| path.display().to_string()));
        let first = lone_program(blueprint).filter(|_| is_unjudged);
        if first.is_some_and(|path| reads_its_input(&self.context, path)) {
            let oracle = blueprint.oracle.as_ref().map(|code| &code.name).or(names.first());
            let oracle = Vec::from_iter(oracle.into_iter().flat_map(|name| ["--oracle", name]));
            let [guessed, exact] = [&["stress", typed][..], &["stress", "input.spec", typed]]
                .map(|start| command(&[start, &oracle[..]].concat()));
            return Err(Fault::new(format!(
                "the first argument says what the inputs are, and {typed} reads input, so it is no generator\n\
                 With samples in this folder: {guessed}\nWith a spec, or a generator in its place: {exact}"
            )));
        }
        let is_named_so = |name: &&String| {
            let stem =
                Path::new(name).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            ORACLES.iter().any(|word| stem.contains(word))
        };
        let Some(last) = names.last().filter(|_| is_unjudged && names.len() > 1) else {
            return Ok(());
        };
        let oracle = names.iter().rfind(is_named_so);
        let others =
            names.iter().filter(|&name| name != oracle.unwrap_or(last)).map(String::as_str);
        let words = Vec::from_iter(
            ["stress", typed].into_iter().chain(others).chain(["--oracle", oracle.unwrap_or(last)]),
        );
        let hint = format!(
            "programs are not compared with each other; to hold them to one that is right: {}",
            command(&words)
        );
        if oracle.is_some() {
            return Err(Fault::new(hint));
        }
        self.context.warn(&hint);
        Ok(())
    }

    pub(super) fn check_test(&self, typed: &str, blueprint: &Blueprint) -> Result<()> {
        if has_a_reference(blueprint)
            || self.built_in(typed).is_some()
            || blueprint.right().next().is_some()
        {
            return Ok(());
        }
        let program = if lone_program(blueprint).is_some() { typed } else { "PROGRAM" };
        Err(Fault::new(format!(
            "`test` checks a setter's problem, and {typed} has no solution or oracle; give one with --solution\n\
             To run a program on its samples: {}",
            command(&["run", program])
        )))
    }

    /// For a command that takes the whole catalogue when no problem is named.
    pub fn mind_this_folder(&self, name: &str, problems: &[String]) {
        // A crate's own problems are its catalogue.
        if problems.is_empty() && is_problem(Path::new(".")) && !Path::new("Cargo.toml").exists() {
            self.context.warn(&format!(
                "with no PROBLEM this is about the catalogue, and ignores the problem in this folder; for that one: {}",
                command(&[name, "."])
            ));
        }
    }
}
