//! Validators and checkers as a judge wants them: each a folder with a `build` and a `run`.
//!
//! The main file always gets the same name, and any other word of the user's is quoted.

use std::sync::Arc;

use hardcase_core::{Fault, Language, RulesSource, standalone_source};
use hardcase_disk::{folder_of, sha256};

use super::Dialect;
use super::write::Draft;
use crate::export::adapters::Job;
use crate::export::program::{Carried, Files, no_source};
use crate::export::sources::{is_safe, safe_stem};
use crate::export::stock;
use crate::export::unwritten::Part;
use crate::{CheckerStyle, Code, Duty, Staged, TestGroup};

/// Some tools go by the sources' endings rather than the scripts, and would skip the wrapper.
/// DOMjudge also drops folders. So `lib/a.py` is stored as `lib--a.py.src`.
const UNPACK: &str = r#"for file in *.src; do
    path=$(echo "${file%.src}" | sed 's|--|/|g')
    mkdir -p "$(dirname "$path")" && cp "$file" "$path" || exit 1
done"#;
/// How to call a program that follows the Kattis convention.
const DIRECTLY: &str = "exec START \"$@\"";
const TESTLIB_CHECKER: &str = concat!(include_str!("checker.sh"), include_str!("verdict.sh"));
const TESTLIB_INTERACTOR: &str = concat!(include_str!("interactor.sh"), include_str!("verdict.sh"));

/// A program that validates inputs or checks outputs.
enum JudgeProgram {
    /// Python that follows the Kattis convention.
    Python(String),
    /// Likewise Rust.
    Rust(String),
    /// `call` is shell, in which `START` starts it. `prelude` sets its arguments.
    Own { code: Code, prelude: String, call: &'static str },
}

/// Files, and the commands that build and run them.
#[derive(Default)]
struct Scripted {
    files: Files,
    build: String,
    run: String,
}

impl Draft<'_> {
    pub(super) fn add_validators(&mut self) -> Result<(), Fault> {
        let blueprint = self.export.blueprint;
        let mut jurors = Vec::from_iter(
            blueprint.rules.iter().map(|own| JudgeProgram::Rust(from_rules(own, "validate"))),
        );
        jurors.extend(self.export.spec_validator.clone().map(JudgeProgram::Python));
        let (scripts, programs): (Vec<_>, Vec<_>) =
            blueprint.validators.iter().partition(|validator| validator.code.is_checktestdata());
        let scripts = scripts.into_iter().map(|validator| &validator.code);
        let unchanged = Vec::from_iter(scripts.chain(&blueprint.foreign_validators));
        for validator in programs {
            let code = &validator.code;
            let usual = validator.arguments.usual();
            let own = |group: &TestGroup| match validator.is_packaged {
                true => group.validator_arguments.of(&code.path),
                false => usual.clone(),
            };
            let prelude = self.arguments("", usual, own);
            let call =
                if validator.accepts_with_0 { include_str!("validator.sh") } else { DIRECTLY };
            if code.is_executable() {
                self.package.warn(format!("{} is left out: {}", code.name, no_source(code)));
            } else {
                jurors.push(JudgeProgram::Own { code: code.clone(), prelude, call });
            }
        }
        // DOMjudge refuses a package with a second input validator.
        let is_joined = self.dialect == Dialect::Domjudge;
        if jurors.is_empty() && (is_joined || unchanged.is_empty()) {
            jurors.push(self.exact_validator());
        }
        self.add_jurors(&jurors, is_joined, "input_validators/validator", Duty::Validate)?;
        unchanged.into_iter().try_for_each(|code| self.add_unchanged(code))
    }

    pub(super) fn add_checkers(&mut self) -> Result<(), Fault> {
        let blueprint = self.export.blueprint;
        let mut jurors = Vec::new();
        for (place, checker) in blueprint.judges().enumerate() {
            let job = if place == 0 && self.is_live() { Job::Interact } else { Job::Check };
            let (code, style) = self.export.in_plain_style(&mut self.package, checker, job)?;
            // A package's checker has a meaning for its arguments, so it must get no others.
            let own = |group: &TestGroup| group.checker_arguments.of(&checker.code.path);
            let prelude = (blueprint.data.is_some() || self.judges_apart())
                .then(|| self.arguments(r#" "$1" "$2" "$3""#, checker.arguments.usual(), own));
            let call = match style {
                CheckerStyle::Testlib if job == Job::Interact => TESTLIB_INTERACTOR,
                CheckerStyle::Testlib | CheckerStyle::Hydro => TESTLIB_CHECKER,
                CheckerStyle::Kattis => DIRECTLY,
                CheckerStyle::Cms => concat!(include_str!("cms.sh"), include_str!("verdict.sh")),
            };
            jurors.push(JudgeProgram::Own { code, prelude: prelude.unwrap_or_default(), call });
        }
        if self.needs_stock_checker() {
            let code = stock::checker(Some(*blueprint.comparison.usual())).staged();
            jurors.push(JudgeProgram::Own { code, prelude: String::new(), call: TESTLIB_CHECKER });
        }
        let rules = blueprint.rules.as_ref().filter(|rules| rules.has_checker && jurors.is_empty());
        jurors.extend(rules.map(|rules| JudgeProgram::Rust(from_rules(rules, "check"))));
        let folder =
            if self.is_legacy() { "output_validators/checker" } else { "output_validator" };
        let duty = if blueprint.interactor.is_some() { Duty::Interact } else { Duty::Check };
        let is_joined =
            self.dialect != Dialect::Legacy || duty == Duty::Interact || self.writes_scores();
        self.add_jurors(&jurors, is_joined, folder, duty)
    }

    pub(super) fn add_grader(&mut self) -> Result<(), Fault> {
        let grader = self.export.blueprint.grader.as_ref().filter(|_| self.keeps_its_grading());
        let jurors = grader.map(|code| JudgeProgram::Own {
            code: code.clone(),
            prelude: String::new(),
            call: DIRECTLY,
        });
        self.add_jurors(jurors.as_slice(), true, "graders/grader", Duty::Grade)
    }

    fn is_live(&self) -> bool {
        self.export.blueprint.interactor.as_ref().is_some_and(|interactor| interactor.is_live)
    }

    /// Shell that keeps the arguments `kept`, and adds those of the subtask that the next one names.
    fn arguments(
        &self,
        kept: &str,
        usual: &[String],
        own: impl Fn(&TestGroup) -> Vec<String>,
    ) -> String {
        let set = |words: &[String]| format!("set --{kept}{}", quoted(words));
        let cases = self.groups().filter_map(|(name, group)| {
            let own = own(group);
            (own != usual)
                .then(|| format!("{}) {} ;;\n", quoted(std::slice::from_ref(name)), set(&own)))
        });
        let (cases, next) = (String::from_iter(cases), kept.matches('$').count() + 1);
        match cases.is_empty() {
            true => set(usual) + "\n",
            false => format!("case ${next} in\n{cases} *) {} ;;\nesac\n", set(usual)),
        }
    }

    /// The output validator of a scored problem.
    fn scored(&self, whole: Scripted) -> Scripted {
        let cases = self.folders.iter().filter(|folder| folder.worth != 0.0).map(|folder| {
            let name = folder.subtask.as_ref().unwrap_or(&folder.path);
            format!("{}) worth={} ;;\n", quoted(std::slice::from_ref(name)), folder.worth)
        });
        let (cases, run, score) = (String::from_iter(cases), &whole.run, include_str!("score.sh"));
        let run = match self.writes_scores() {
            true => {
                format!("is_scored=yes\ncase $4 in\n{cases}esac\n({run}\n)\n{}", score.trim_end())
            }
            false => format!("is_scored=yes\n{run}"),
        };
        Scripted { run, ..whole }
    }

    fn exact_validator(&mut self) -> JudgeProgram {
        self.package.warn(format!(
            "{} has no validator's source, so the package's accepts exactly the exported inputs",
            self.export.blueprint.name
        ));
        let hashes = self.export.tests.iter().map(|test| sha256(&test.input));
        JudgeProgram::Python(with_checked(include_str!("input_validator.py"), hashes))
    }

    fn add_unchanged(&mut self, code: &Code) -> Result<(), Fault> {
        self.package.wrote(Part::File(code.path.clone()));
        if self.dialect == Dialect::Domjudge {
            self.package.warn(format!("{} is left out: DOMjudge takes one validator", code.name));
            return Ok(());
        }
        let stem = safe_stem(&code.path);
        let place = self.package.vacant(&format!("input_validators/{stem}"));
        if code.path.is_dir() {
            self.package.add_folder(&place, code.files()?);
        } else {
            let ending = code.path.extension().map(|own| format!(".{}", own.display()));
            let place = place + &ending.unwrap_or_default();
            code.files()?.into_values().for_each(|text| self.package.add(&place, text));
        }
        Ok(())
    }

    /// Each in a numbered folder, or joined as one program that accepts what they all accept.
    fn add_jurors(
        &mut self,
        all: &[JudgeProgram],
        is_joined: bool,
        stem: &str,
        duty: Duty,
    ) -> Result<(), Fault> {
        for (number, jurors) in (1..).zip(all.chunks(if is_joined { usize::MAX } else { 1 })) {
            let folder = if number == 1 { stem.to_owned() } else { format!("{stem}{number}") };
            if let [JudgeProgram::Python(text)] = jurors {
                self.package.add(format!("{folder}/main.py"), text.as_str());
                continue;
            }
            let parts = jurors.iter().map(|juror| self.scripted(juror, &folder, duty));
            let parts = parts.collect::<Result<Vec<_>, _>>()?;
            let is_live = duty == Duty::Interact && self.is_live();
            let mut whole =
                <[_; 1]>::try_from(parts).map_or_else(|all| in_turn(all, is_live), |[only]| only);
            if matches!(duty, Duty::Check | Duty::Interact)
                && self.export.blueprint.grading.is_some()
            {
                whole = self.scored(whole);
            }
            self.package.add_folder(&folder, whole.packed());
        }
        Ok(())
    }

    fn scripted(
        &mut self,
        juror: &JudgeProgram,
        folder: &str,
        duty: Duty,
    ) -> Result<Scripted, Fault> {
        let made = |language: Language, text: &String| {
            let files = Files::from([(language.main_file.to_owned(), text.clone().into())]);
            Ok(Scripted::of(language, "2024", files).called("", DIRECTLY))
        };
        let (code, prelude, call) = match juror {
            JudgeProgram::Python(text) => return made(Language::PYTHON, text),
            JudgeProgram::Rust(text) => return made(Language::RUST, text),
            JudgeProgram::Own { code, prelude, call } => (code, prelude, call),
        };
        let scripted = match self.export.carry(code)? {
            Carried::Sources(sources) => {
                let (language, is_python_2) = (sources.language, sources.is_python_2);
                let files = self.package.place(&code.name, folder, duty, sources);
                let mut scripted = Scripted::of(language, "2021", files);
                if is_python_2 {
                    scripted.run = scripted.run.replace("python3", "python2");
                }
                scripted
            }
            Carried::Scripts(files) => {
                self.package.place_scripts(&code.name, folder, duty);
                Scripted::around(files)
            }
        };
        Ok(scripted.called(prelude, call))
    }
}

impl Scripted {
    fn of(language: Language, edition: &str, files: Files) -> Self {
        let main = if files.contains_key("main.mjs") { "main.mjs" } else { language.main_file };
        let is_linked = |name: &&String| {
            *name != main && Language::of(name.as_ref()).is_some_and(Language::is_c)
        };
        let linked = quoted(&Vec::from_iter(files.keys().filter(is_linked).cloned()));
        let build = language.build.replace("EDITION", edition);
        let build = build.replace(&format!(" {main} "), &format!(" {main}{linked} "));
        Self { files, build, run: language.run.replace("MAIN", main) }
    }

    /// A folder with its own scripts.
    fn around(files: Files) -> Self {
        let files = files.into_iter().map(|(name, text)| (format!("own/{name}"), text)).collect();
        let build = "chmod -R +x own && cd own && if [ -f build ]; then ./build; fi";
        Self { files, build: build.to_owned(), run: "\"$here/own/run\"".to_owned() }
    }

    fn called(self, prelude: &str, call: &str) -> Self {
        Self { run: prelude.to_owned() + &call.trim_end().replace("START", &self.run), ..self }
    }

    /// As one flat folder.
    fn packed(self) -> Files {
        let mut build = format!("#!/bin/sh\ncd \"$(dirname \"$0\")\" || exit 1\n{UNPACK}\n");
        let mut packed = Files::new();
        for (number, (mut name, text)) in self.files.into_iter().enumerate() {
            // Such a name would be unpacked wrongly, or dropped by a judge.
            if !is_safe(&name) || name.replace('/', "-").contains("--") {
                let folder = quoted(&[folder_of(name.as_ref()).display().to_string()]);
                let to = quoted(&[name]);
                build += &format!("mkdir -p --{folder} && mv -- odd{number}{to} || exit 1\n");
                name = format!("odd{number}");
            }
            packed.insert(format!("{}.src", name.replace('/', "--")), text);
        }
        let run = format!("#!/bin/sh\nhere=$(dirname \"$0\")\n{}\n", self.run);
        packed.insert("build".into(), (build + &self.build + "\n").into());
        packed.insert("run".into(), run.into());
        packed
    }
}

/// The programs in a folder that [`Scripted::packed`] made, each with its convention.
/// `None` for any other folder, or if the script holds arguments for them.
pub(crate) fn unpacked(code: &Code) -> Option<Vec<(Code, CheckerStyle)>> {
    let files = code.files().ok().filter(|_| code.path.is_dir())?;
    let [build, run] =
        ["build", "run"].map(|name| files.get(name).map(|text| String::from_utf8_lossy(text)));
    let (build, run) = (build?, run?);
    let has_arguments = run.lines().any(|line| {
        line.contains("set --")
            && line.split("set --").nth(1).is_some_and(|rest| rest.contains('\''))
    });
    (build.contains(UNPACK) && !has_arguments).then_some(())?;
    let scripts = Vec::from_iter(run.split("(here=$here/").skip(1));
    let parts = (1..).zip(if scripts.is_empty() { vec![&*run] } else { scripts.clone() }).map(
        |(number, script)| {
            let prefix = if scripts.is_empty() { String::new() } else { format!("{number}--") };
            let own = files.iter().filter_map(|(name, text)| {
                Some((
                    name.strip_prefix(&prefix)?.strip_suffix(".src")?.replace("--", "/").into(),
                    text.clone(),
                ))
            });
            let staged = Some(Staged { files: Arc::new(own.collect()), entry: Default::default() });
            let style = match script {
                _ if script.contains("exec ") => CheckerStyle::Kattis,
                _ if script.contains("share=$(\"") => CheckerStyle::Cms,
                _ => CheckerStyle::Testlib,
            };
            (Code { staged, ..code.clone() }, style)
        },
    );
    Some(parts.collect())
}

/// Programs as one, each in a folder of its own. If the first `is_live`, the others read what it
/// has written.
fn in_turn(parts: Vec<Scripted>, is_live: bool) -> Scripted {
    let fill = if is_live { "" } else { " && cat >\"$input\"" };
    let run = format!("input=$(mktemp){fill} || exit 1\ntrap 'rm -f \"$input\"' EXIT\n");
    let mut whole = Scripted { run, ..Scripted::default() };
    for (number, Scripted { files, build, run }) in (1..).zip(parts) {
        let files = files.into_iter().map(|(name, text)| (format!("{number}/{name}"), text));
        whole.files.extend(files);
        whole.build += &format!("(cd {number} || exit 1\n{build}) || exit 1\n");
        let from = if is_live && number == 1 { "" } else { " <\"$input\"" };
        whole.run += &format!(
            "(here=$here/{number}\n{run}\n){from}\nstatus=$?\n\
             [ $status = 42 ] || exit $status\n"
        );
    }
    whole.run += "exit 42";
    whole
}

/// A built-in problem's own rules, put to a `job` of `judge.rs`.
pub(crate) fn from_rules(rules: &RulesSource, job: &str) -> String {
    let modules = rules.modules.iter().chain(&[("judge", include_str!("judge.rs"))]);
    let modules =
        String::from_iter(modules.map(|(name, text)| format!("\nmod {name} {{\n{text}}}\n")));
    let call = format!("judge::{job}::<{}>()", rules.type_path);
    let main = format!("fn main() -> std::process::ExitCode {{\n    {call}\n}}\n");
    format!("{}{modules}\n{main}", standalone_source())
}

/// A script with `lines` in its `CHECKED`.
pub(super) fn with_checked(script: &str, lines: impl Iterator<Item = String>) -> String {
    let lines = String::from_iter(lines.map(|line| line + "\n"));
    script.replacen("CHECKED = \"\"\"", &format!("CHECKED = \"\"\"\n{lines}"), 1)
}

/// For the shell, each after a space.
fn quoted(words: &[String]) -> String {
    words.iter().map(|word| format!(" '{}'", word.replace('\'', r"'\''"))).collect()
}
