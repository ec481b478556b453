//! Source text around a program, which lets one judge call what was written for another.

use std::collections::BTreeMap;
use std::sync::Arc;

use hardcase_core::{Fault, Language};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::single::Single;
use crate::yaml::scalar;
use crate::{CheckerStyle, Code, Convention, Staged};

const BEFORE_PROGRAM: &str = "/* The program itself. */\n";
const AFTER_PROGRAM: &str = "/* The end of the program. */\n";
const IN_PYTHON: &str = "PROGRAM = \"\"\"";
/// What an adapter for a checker or an interactor says first, in this release and in the last.
const HEADINGS: [&str; 2] = [
    "Lets one judge call a checker or an interactor",
    "Lets CMS call a program that follows testlib",
];

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Job {
    Check,
    Interact,
}

/// Who calls the adapted program.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Caller {
    /// The scripts that a Kattis package has around a program that follows testlib.
    Kattis,
    Polygon,
    Dmoj,
    Cms,
    Hydro,
}

/// How the program inside an adapter is called.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Calling {
    pub convention: Convention,
    pub arguments: Vec<String>,
}

/// What an adapter knows of a test that its judge does not tell it.
pub(crate) struct Known<'a> {
    pub input: &'a [u8],
    pub points: f64,
    pub answer: &'a str,
}

enum Constant {
    Flag(bool),
    Word(String),
    Words(Vec<String>),
    /// C has them in one list, each ended by 0.
    Rows(Vec<Vec<String>>),
}

/// As a literal that C and Python both read.
fn literal(word: &str) -> String {
    let escape = |letter: char| match letter {
        '\\' | '"' => format!("\\{letter}"),
        // Two question marks start a trigraph.
        _ if letter.is_ascii_control() || letter == '?' => format!("\\{:03o}", letter as u8),
        _ => letter.to_string(),
    };
    format!("\"{}\"", String::from_iter(word.chars().map(escape)))
}

fn listed(words: &[String]) -> String {
    words.iter().map(|word| literal(word) + ", ").collect()
}

impl Constant {
    fn word(value: impl Serialize) -> Self {
        Self::Word(scalar(&json!(value)))
    }

    fn in_c(&self) -> String {
        match self {
            Self::Flag(flag) => u8::from(*flag).to_string(),
            Self::Word(word) => literal(word),
            Self::Words(words) => listed(words) + "0",
            Self::Rows(rows) => rows.iter().map(|row| listed(row) + "0, ").collect(),
        }
    }

    fn in_python(&self) -> String {
        match self {
            Self::Words(words) => format!("[{}]", listed(words)),
            Self::Rows(rows) => {
                format!(
                    "[{}]",
                    String::from_iter(rows.iter().map(|row| format!("({}), ", listed(row))))
                )
            }
            Self::Flag(_) | Self::Word(_) => self.in_c(),
        }
    }
}

fn wrapped(
    mut program: Single,
    [c, python]: [&str; 2],
    constants: &[(&str, Constant)],
) -> Result<Single, Fault> {
    if program.language.is_c() {
        let defines = constants
            .iter()
            .map(|(name, value)| format!("#define HARDCASE_{name} {}\n", value.in_c()));
        let (before, after) = c.split_once(BEFORE_PROGRAM).unwrap_or_default();
        let (head, rest) = before.split_once("\nSETTINGS\n").unwrap_or_default();
        let before = format!("{head}\n{}{rest}{BEFORE_PROGRAM}", String::from_iter(defines));
        program.text = [before.as_bytes(), &program.text, after.as_bytes()].concat();
    } else if program.language == Language::PYTHON {
        let text =
            String::from_utf8_lossy(&program.text).replace('\\', "\\\\").replace('"', "\\\"");
        let lines = python.lines().map(|line| {
            let name = line.split(" = ").next();
            match constants.iter().find(|(own, _)| Some(*own) == name) {
                Some((name, value)) => format!("{name} = {}\n", value.in_python()),
                None if line.starts_with(IN_PYTHON) => format!("{IN_PYTHON}{text}\"\"\"\n"),
                None if line.starts_with("#!") && program.is_python_2 => {
                    line.replace('3', "2") + "\n"
                }
                None => format!("{line}\n"),
            }
        });
        program.text = String::from_iter(lines).into();
    } else {
        return Err(not_adapted(&program, program.language.name));
    }
    Ok(program)
}

fn not_adapted(program: &Single, language: &str) -> Fault {
    Fault::new(format!(
        "{} must be called in another way by this judge, and only C, C++ and Python 3 are adapted, not {language}",
        program.name
    ))
}

/// One that follows Kattis, so that it is called as testlib's are. Each of `groups` is a name and
/// its arguments, and the first is for any other input.
pub(crate) fn validator(
    program: Single,
    accepts_with_0: bool,
    groups: &[(&str, Vec<String>)],
) -> Result<Single, Fault> {
    let rows = groups.iter().map(|(name, words)| [&[name.to_string()], &words[..]].concat());
    let constants = [
        ("ACCEPTS_WITH_0", Constant::Flag(accepts_with_0)),
        ("ROWS", Constant::Rows(rows.collect())),
    ];
    wrapped(
        program,
        [include_str!("adapters/validator.h"), include_str!("adapters/validator.py")],
        &constants,
    )
}

/// A checker or an interactor, so that `caller` can call it and gets its verdict and its points.
pub(crate) fn judge(
    program: Single,
    (job, caller): (Job, Caller),
    calling: &Calling,
    is_scored: bool,
    tests: &[Known],
) -> Result<Single, Fault> {
    if program.is_python_2 {
        return Err(not_adapted(&program, "Python 2"));
    }
    let most = tests.iter().map(|test| test.points).fold(0.0, f64::max);
    let rows = tests.iter().map(|Known { input, points, answer }| {
        // Judges add a line's end to an input, or change it.
        let text = &input[..input.iter().rposition(|&byte| byte > b' ').map_or(0, |last| last + 1)];
        let answer = match *answer {
            "" => String::new(),
            _ if answer.as_bytes() == *input => "input".to_owned(),
            _ => format!("={answer}"),
        };
        vec![format!("{} {}", text.len(), crc32fast::hash(text)), points.to_string(), answer]
    });
    let rows = [vec![String::new(), most.to_string(), String::new()]].into_iter().chain(rows);
    let Calling { convention, arguments } = calling;
    let constants = [
        ("JOB", Constant::word(job)),
        ("JUDGE", Constant::word(caller)),
        ("STYLE", Constant::word(convention.style)),
        ("SCALE", Constant::word(convention.scale)),
        ("IS_SCORED", Constant::Flag(is_scored)),
        ("HAS_FEEDBACK", Constant::Flag(convention.style == CheckerStyle::Kattis)),
        (
            "FILES",
            Constant::Words(convention.files().iter().map(|file| scalar(&json!(file))).collect()),
        ),
        ("ARGUMENTS", Constant::Words(arguments.clone())),
        ("TESTS", Constant::Rows(rows.collect())),
    ];
    let [c, python] = [include_str!("adapters/judge.h"), include_str!("adapters/judge.py")]
        .map(|text| text.replacen("CONVENTION", &json!(calling).to_string(), 1));
    wrapped(program, [&c, &python], &constants)
}

/// The program inside what [`judge`] made, if `code` is that.
pub(crate) fn unwrapped(code: &Code) -> Option<(Code, Calling)> {
    let mut files = code.files().ok()?;
    let header = files
        .remove("testlib.h")
        .or_else(|| std::fs::read(code.path.with_file_name("testlib.h")).ok());
    let (name, text) = files.pop_first()?;
    let text = String::from_utf8_lossy(&hardcase_core::with_unix_lines(&text)).into_owned();
    let head = || text.lines().take(3);
    head().find(|line| HEADINGS.iter().any(|heading| line.contains(heading)))?;
    let calling = head().find_map(|line| serde_json::from_str(&line[line.find('{')?..]).ok());
    let own = if text.starts_with("#!") {
        let (own, _) = text.split_once(IN_PYTHON)?.1.rsplit_once("\"\"\"\nJOB")?;
        Vec::from_iter(own.split("\\\\").map(|piece| piece.replace("\\\"", "\""))).join("\\")
    } else {
        let (_, own) = text.split_once(BEFORE_PROGRAM)?;
        own.rsplit_once(AFTER_PROGRAM).map_or(own, |(own, _)| own).to_owned()
    };
    let header = header.map(|text| ("testlib.h".into(), text));
    let files = BTreeMap::from_iter(header.into_iter().chain([(name.clone().into(), own.into())]));
    let staged = Some(Staged { files: Arc::new(files), entry: name.into() });
    Some((Code { staged, ..code.clone() }, calling.unwrap_or_default()))
}
