//! Source text around a program, which lets one judge call what was written for another.

use std::collections::BTreeMap;
use std::sync::Arc;

use hardcase_core::{Fault, Language};

use super::single::Single;
use crate::{Blueprint, Code, Comparison, Interactor, PerTest, Staged};

const TOKENS: &str = include_str!("adapters/tokens.cpp");
const NO_CHECK: &str = "// The interactor has given the verdict.\nint main() {}\n";
const OWN_TEXT: &str = "/* The program itself. */\n";
const IN_PYTHON: &str = "PROGRAM = \"\"\"";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Job {
    Validate,
    /// Exit code 0 accepts too.
    ValidateLoosely,
    Check,
    Interact,
}

/// As a literal that C and Python both read.
fn literal(word: &str) -> String {
    let escape = |letter: char| match letter {
        '\\' | '"' => format!("\\{letter}"),
        _ if letter.is_ascii_control() => format!("\\{:03o}", letter as u8),
        _ => letter.to_string(),
    };
    format!("\"{}\"", String::from_iter(word.chars().map(escape)))
}

/// `rows` are the arguments for each group, the first for any other input.
fn wrapped(
    mut program: Single,
    job: Job,
    rows: &[(&str, Vec<String>)],
    [c, python]: [&str; 2],
) -> Result<Single, Fault> {
    let rows = rows.iter().map(|(name, words)| {
        Vec::from_iter([literal(name)].into_iter().chain(words.iter().map(|word| literal(word))))
            .join(", ")
    });
    let job = ["validate", "validate loosely", "check", "interact"][job as usize];
    if program.language.is_c() {
        let rows = String::from_iter(rows.map(|row| row + ", 0, "));
        let whole = c.replace("JOB", &literal(job)).replace("ROWS", &rows);
        let (before, after) = whole.split_once(OWN_TEXT).unwrap_or_default();
        program.text =
            [before.as_bytes(), OWN_TEXT.as_bytes(), &program.text, after.as_bytes()].concat();
    } else if program.language == Language::PYTHON {
        let text =
            String::from_utf8_lossy(&program.text).replace('\\', "\\\\").replace('"', "\\\"");
        let rows =
            format!("ROWS = [{}]", Vec::from_iter(rows.map(|row| format!("[{row}]"))).join(", "));
        let whole = python
            .replace("JOB = \"\"", &format!("JOB = {}", literal(job)))
            .replace("ROWS = [[\"\"]]", &rows);
        let whole =
            if program.is_python_2 { whole.replacen("python3", "python2", 1) } else { whole };
        program.text = whole.replacen(IN_PYTHON, &format!("{IN_PYTHON}{text}"), 1).into();
    } else {
        let (name, language) = (&program.name, program.language.name);
        return Err(Fault::new(format!(
            "{name} follows another judge's convention, and only C, C++ and Python are adapted, not {language}"
        )));
    }
    Ok(program)
}

/// So that it is called as testlib's programs are.
pub(crate) fn from_kattis(
    program: Single,
    job: Job,
    rows: &[(&str, Vec<String>)],
) -> Result<Single, Fault> {
    wrapped(
        program,
        job,
        rows,
        [include_str!("adapters/from_kattis.h"), include_str!("adapters/from_kattis.py")],
    )
}

/// Of one that follows testlib.
pub(crate) fn for_cms(program: Single, job: Job) -> Result<Single, Fault> {
    wrapped(
        program,
        job,
        &[],
        [include_str!("adapters/for_cms.h"), include_str!("adapters/for_cms.py")],
    )
}

/// The program inside what [`for_cms`] made, if `code` is that.
pub(crate) fn out_of_cms(code: &Code) -> Option<Code> {
    let (name, text) = code.files().ok()?.pop_first()?;
    let text = String::from_utf8_lossy(&text).into_owned();
    text.contains("Lets CMS call a program that follows testlib").then_some(())?;
    let own = match text.split_once(OWN_TEXT).filter(|_| !text.starts_with("#!")) {
        Some((_, own)) => own.to_owned(),
        None => {
            let (_, rest) = text.split_once(IN_PYTHON)?;
            let (own, _) = rest.rsplit_once("\"\"\"\nJOB")?;
            Vec::from_iter(own.split("\\\\").map(|piece| piece.replace("\\\"", "\""))).join("\\")
        }
    };
    let header =
        std::fs::read(code.path.with_file_name("testlib.h")).map(|text| ("testlib.h".into(), text));
    let files = BTreeMap::from_iter(header.into_iter().chain([(name.clone().into(), own.into())]));
    Some(Code {
        staged: Some(Staged { files: Arc::new(files), entry: name.into() }),
        ..code.clone()
    })
}

/// With no comparison, it accepts anything.
pub(crate) fn stock_checker(comparison: Option<Comparison>) -> String {
    let Some(Comparison { absolute, relative, ignores_case, minds_spaces }) = comparison else {
        return NO_CHECK.to_owned();
    };
    let [absolute, relative] = [absolute, relative].map(|own| own.unwrap_or(-1.0));
    let settings = format!("{absolute:e}, {relative:e}, {ignores_case}, {minds_spaces}");
    TOKENS.replace("SETTINGS", &settings)
}

/// What [`stock_checker`] was given, if `code` is what it made.
fn stock_comparison(code: &Code) -> Option<Option<Comparison>> {
    let (_, text) = code.files().ok()?.into_iter().find(|(name, _)| name != "testlib.h")?;
    let text = String::from_utf8_lossy(&text).replace('\r', "");
    let (before, after) = TOKENS.split_once("SETTINGS")?;
    if text == NO_CHECK {
        return Some(None);
    }
    let [absolute, relative, case, spaces] =
        Vec::from_iter(text.strip_prefix(before)?.strip_suffix(after)?.split(", "))[..]
    else {
        return None;
    };
    let [absolute, relative] =
        [absolute, relative].map(|own| own.parse().ok().filter(|own: &f64| *own >= 0.0));
    Some(Some(Comparison {
        absolute,
        relative,
        ignores_case: case == "true",
        minds_spaces: spaces == "true",
    }))
}

impl Blueprint {
    /// Of a package, in its own convention.
    pub(crate) fn add_judges(
        &mut self,
        interactor: Option<Code>,
        checker: Option<Code>,
    ) -> Result<(), Fault> {
        if let Some(missing) = interactor.iter().chain(&checker).find(|code| !code.path.exists()) {
            return Err(Fault::new(format!(
                "{} is missing, so outputs cannot be judged",
                missing.name
            )));
        }
        self.interactor = interactor.map(|code| Interactor {
            judge: self.checker(code),
            is_live: true,
            most_passes: 1,
        });
        match checker.as_ref().and_then(stock_comparison) {
            Some(comparison) => self.comparison = PerTest::always(comparison.unwrap_or_default()),
            None => self.checkers = Vec::from_iter(checker.map(|code| self.checker(code))),
        }
        Ok(())
    }
}
