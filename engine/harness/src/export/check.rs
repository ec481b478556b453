//! Tries a package's programs as a judge would: away from their sources, with none of hardcase's
//! patches.

use std::path::Path;
use std::time::Duration;

use hardcase_core::{Fault, Judgement, Language};
use hardcase_disk::cannot_write;
use hardcase_package::{Build, Duty, Format, Package, Placed, SuiteTest};
use hardcase_run::{BuildOptions, Limits, Program, Request, Run, needs_unix};

use crate::search::Harness;

/// What the formats expect a judge to give a compiler or a validator.
const LIMITS: Limits = Limits { time: Duration::from_secs(60), memory: 2 << 30 };
const SCRIPT: &str = include_str!("check.sh");

/// A validator or checker that fails is a fault. Gives a warning for any other trouble.
pub(super) fn try_programs(
    harness: &Harness,
    tests: &[SuiteTest],
    format: Format,
    package: &Package,
    scratch: &Path,
) -> Result<Vec<String>, Fault> {
    if let Err(fault) = needs_unix("trying the package's programs as its judge would") {
        return Ok(vec![fault.message]);
    }
    let draft = std::path::absolute(scratch).map_err(cannot_write(scratch))?;
    let is_no_test = |path: &str| {
        let is_kept_apart =
            ["data/", "tests/", "input/", "output/"].iter().any(|folder| path.starts_with(folder));
        !is_kept_apart
            && !(path.starts_with("testdata/") && (path.ends_with(".in") || path.ends_with(".out")))
    };
    package.write_folder(&draft, is_no_test).map_err(cannot_write(&draft))?;
    let warnings = harness.context.map(&package.programs, |program| {
        let (name, mut warnings) = (&program.name, Vec::new());
        let check = ExportCheck { harness, tests, format, program, draft: &draft };
        if program.has_i64 && check.run("i64", None)?.exit == Ok(0) {
            warnings.push(format!("{name} uses %I64, which a judge misreads; write %ll"));
        }
        if let Some(trouble) = check.trouble()? {
            let trouble = format!("{name} fails as it lies in the package: {trouble}");
            program.duty.is_to_answer().then_some(()).ok_or_else(|| Fault::new(&trouble))?;
            warnings.push(trouble);
        }
        Ok(warnings)
    })?;
    Ok(warnings.concat())
}

/// With the system's compiler as it is.
pub(super) fn build(
    harness: &Harness,
    Build { code, standard, links }: &Build,
) -> Result<Vec<u8>, Fault> {
    if let Err(fault) = needs_unix(&format!("building {} for the judge", code.name)) {
        // The warning that nothing was tried covers a mere check.
        return if *links { Err(fault) } else { Ok(Vec::new()) };
    }
    let staged = code.staged.iter().flat_map(|staged| staged.files.iter());
    let files = Vec::from_iter(staged.filter_map(|(name, text)| Some((name.to_str()?, &text[..]))));
    let command = match Language::of(&code.path) == Some(Language::CPP) {
        true => format!("\"${{CXX:-c++}}\" -std={standard} main.cpp"),
        false => "\"${CC:-cc}\" main.c -lm".to_owned(),
    };
    let flags = if *links { "-O2 -static -s -o built" } else { "-fsyntax-only" };
    let shell = harness.context.host.build(Path::new("/bin/sh"), &BuildOptions::default())?;
    let shell = shell.named(&code.name).with_arguments(["-c", &format!("{command} -w {flags}")]);
    let run = Program::new(shell, LIMITS).run(Request {
        files: &files,
        collect: "built",
        ..Request::default()
    })?;
    match run.exit.clone() {
        Ok(0) => Ok(run.collected),
        Ok(code) => Err(Fault::new(format!("the compiler {}", run.describe_exit(code)))),
        Err((_, reason)) => Err(Fault::new(reason)),
    }
}

struct ExportCheck<'a> {
    harness: &'a Harness,
    tests: &'a [SuiteTest],
    format: Format,
    program: &'a Placed,
    draft: &'a Path,
}

impl ExportCheck<'_> {
    fn trouble(&self) -> Result<Option<String>, Fault> {
        let (tests, checker) = (self.tests, &self.harness.subject.checker);
        let sample = tests.iter().min_by_key(|test| (!test.is_sample, test.input.len()));
        let (job, test) = match self.program.duty {
            Duty::Validate => ("validate", sample),
            Duty::Check => ("check", sample),
            Duty::Interact | Duty::Grade => ("prepare", None),
            Duty::Compile => ("build", None),
            Duty::CompileAndCheck => ("judge", sample),
            Duty::Supply => return Ok(None),
            Duty::Answer => ("answer", sample),
            Duty::Finish(place) => ("finish", place.map(|place| &tests[place])),
        };
        let is_idle = test.is_none() && self.program.duty.is_to_answer();
        let run = self.run(if is_idle { "build" } else { job }, test)?;
        let judge = |output: Option<&[u8]>| {
            test.map_or(Ok(Judgement::Right), |SuiteTest { input, answer, .. }| {
                checker.check(input, output.unwrap_or(&answer.answer), &answer.answer)
            })
        };
        Ok(match (self.program.duty, run.exit.clone()) {
            (_, Err((_, reason))) => Some(reason),
            (Duty::Validate | Duty::Check, Ok(42))
            | (Duty::Finish(_) | Duty::Interact | Duty::Grade | Duty::Compile, Ok(0)) => None,
            (Duty::CompileAndCheck, Ok(0 | 7)) => None,
            // An answer file need not be a whole answer.
            (Duty::Check, Ok(43)) | (Duty::CompileAndCheck, Ok(1 | 3))
                if judge(None)? != Judgement::Right =>
            {
                None
            }
            (Duty::Answer, Ok(0)) => match judge(Some(&run.stdout))? {
                Judgement::Right => None,
                Judgement::Wrong(why) | Judgement::BadReference(why) => Some(why),
            },
            (_, Ok(code)) => Some(run.describe_exit(code)),
        })
    }

    fn run(&self, job: &str, test: Option<&SuiteTest>) -> Result<Run, Fault> {
        let language = self.program.language.map_or("", |language| language.endings[0]);
        let language = if self.program.is_python_2 { "py2" } else { language };
        // Kattis does not define it.
        let is_online = self.format.defines_online_judge() || !self.program.duty.is_to_answer();
        let define = if is_online { "-DONLINE_JUDGE" } else { "" };
        let script = format!(
            "unset {}\n{SCRIPT}",
            Language::ALL.map(|language| language.search_paths.join(" ")).join(" ")
        );
        let shell = self
            .harness
            .context
            .host
            .build(Path::new("/bin/sh"), &BuildOptions::default())?
            .named(&self.program.name)
            .reading(self.draft)
            .with_arguments(["-c", &script, "sh", job, language, define])
            .with_arguments([self.draft.join(&self.program.place)]);
        let files = test.map(|test| [("input", &test.input[..]), ("answer", &test.answer.answer)]);
        let files = files.as_ref().map_or(&[][..], |files| files);
        Program::new(shell, LIMITS).run(Request { files, ..Request::default() })
    }
}
