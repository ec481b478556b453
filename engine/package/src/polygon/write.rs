//! A problem as a full Polygon package.

use std::fmt::Write;

use hardcase_core::{Fault, Language, Verdict, with_unix_lines};
use quick_xml::escape::escape;

use crate::export::adapters::Caller;
use crate::export::score_groups::ScoreGroup;
use crate::export::single::Single;
use crate::export::sources::safe_name;
use crate::export::statement;
use crate::export::stock;
use crate::export::unwritten::Part;
use crate::grading::Aggregation;
use crate::statement::language_word;
use crate::{Duty, Entry, Export, Package, Role, Scale, SelfTest};

/// A test's place among the exported ones, with its group and its points.
type Slot<'a> = (usize, Option<(&'a str, f64)>);

pub(super) fn lay_out(export: &Export) -> Result<Package, Fault> {
    let (blueprint, mut package) = (export.blueprint, Package::default());
    let names = add_statements(export, &mut package)?;
    let testset = testset(export, &mut package)?;
    let (assets, are_adapted) = assets(export, &mut package)?;
    let is_percent =
        are_adapted || blueprint.judges().any(|judge| judge.convention.scale == Scale::Percent);
    let percent = if is_percent { r#" treat-points-from-checker-as-percent="true""# } else { "" };
    package.wrote(Part::FileNames);
    let has_testlib = package.paths().any(|path| path == "files/testlib.h");
    let testlib = if has_testlib { r#"<file path="files/testlib.h" type="h.g++"/>"# } else { "" };
    let resources = testlib.to_owned() + &add_graders(export, &mut package)?;
    let [input, output] = [&blueprint.files.input, &blueprint.files.output]
        .map(|name| name.as_deref().unwrap_or_default());
    let name = safe_name(&blueprint.name).to_lowercase().replace(['_', '.'], "-");
    let xml = format!(
        r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem revision="1" short-name="{name}">
  <names>{names}</names>
  <judging input-file="{input}" output-file="{output}" run-count="1"{percent}>
{testset}  </judging>
  <files><resources>{resources}</resources></files>
  <assets>
{assets}  </assets>
</problem>
"#
    );
    package.add("problem.xml", xml);
    Ok(package)
}

/// Gives their resources.
fn add_graders(export: &Export, package: &mut Package) -> Result<String, Fault> {
    let mut resources = String::new();
    for grader in export.graders()? {
        let (types, kind) = match grader.language {
            Language::C => ("c.*", "c.gcc"),
            Language::JAVA => ("java.*", "java11"),
            Language::PYTHON => ("python.*", "python.3"),
            _ => ("cpp.*", "cpp.g++17"),
        };
        let (is_c, grader) = (grader.language.is_c(), grader.importing("solution"));
        grader.add_to(package, "files");
        for (place, file) in grader.files.iter().enumerate() {
            let kind = if is_c && place > 0 { "h.g++" } else { kind };
            let main = if !is_c && place == 0 { r#" main="true""# } else { "" };
            let _ = write!(
                resources,
                r#"<file for-types="{types}"{main} path="files/{}" type="{kind}"><stages><stage name="compile"/></stages><assets><asset name="solution"/></assets></file>"#,
                text(&file.name)
            );
        }
    }
    Ok(resources)
}

/// Gives the `name` of each language.
fn add_statements(export: &Export, package: &mut Package) -> Result<String, Fault> {
    let (own, main_title) = (&export.blueprint.statement, statement::title(export.blueprint));
    let others = own.translations().map(|version| {
        let alone = version.alone(own);
        (version.title.clone().or_else(|| statement::heading(&alone)), alone)
    });
    let mut names = String::new();
    for (title, statement) in [(None, own.clone())].into_iter().chain(others) {
        let (title, language) =
            (title.unwrap_or(main_title.clone()), safe_name(language_word(statement.language())));
        let (folder, tex) =
            (format!("statement-sections/{language}"), statement::tex(&statement, &title));
        let legend = tex
            .split_once("\\problemname")
            .map_or(&*tex, |(_, rest)| rest.split_once('}').map_or("", |(_, body)| body));
        package.add(format!("{folder}/name.tex"), statement::escaped(&title));
        package.add(format!("{folder}/legend.tex"), legend.trim_start());
        package.copy_all(&folder, &own.pictures)?;
        let _ = write!(names, r#"<name language="{language}" value="{}"/>"#, text(&title));
    }
    for pdf in own.pdfs() {
        let language = safe_name(language_word(&pdf.language));
        package.add(format!("statements/.pdf/{language}/problem.pdf"), &pdf.text[..]);
    }
    own.versions.iter().for_each(|version| package.wrote(Part::File(version.path.clone())));
    package.warnings.extend(statement::warnings_of_pictures(own));
    Ok(names)
}

/// XML has no way to say a control character.
fn text(words: &str) -> String {
    escape(words.replace(char::is_control, " ")).into_owned()
}

/// A test is in one group, so a group depends on each earlier one that it holds whole.
fn untangled(mut score_groups: Vec<ScoreGroup>) -> Vec<ScoreGroup> {
    for place in (0..score_groups.len()).rev() {
        let (earlier, [own, ..]) = score_groups.split_at_mut(place) else { continue };
        let tests = own.tests.clone();
        for (other, score_group) in
            earlier.iter().enumerate().filter(|_| own.aggregation != Aggregation::Sum)
        {
            let is_held = score_group.with_needs(earlier).iter().all(|test| tests.contains(test));
            if is_held && own.tests.iter().any(|test| !score_group.tests.contains(test)) {
                own.tests.retain(|test| !score_group.tests.contains(test));
                own.needs.extend((!own.needs.contains(&other)).then_some(other));
            }
        }
    }
    score_groups
}

fn testset(export: &Export, package: &mut Package) -> Result<String, Fault> {
    let is_scored = export.blueprint.grading.is_some();
    let score_groups = if is_scored { untangled(export.whole_score_groups()?) } else { Vec::new() };
    let (mut slots, mut groups) = (Vec::<Slot>::new(), String::new());
    slots.extend((0..export.tests.len()).filter(|_| !is_scored).map(|place| (place, None)));
    for ScoreGroup { name, points, aggregation, needs, tests, .. } in &score_groups {
        let (points, is_each) = (points.unwrap_or(0.0), *aggregation == Aggregation::Sum);
        let share = |turn| {
            if is_each {
                points / tests.len() as f64
            } else if turn == 0 {
                points
            } else {
                0.0
            }
        };
        slots.extend((0..).zip(tests).map(|(turn, &place)| (place, Some((&**name, share(turn))))));
        let needs = String::from_iter(
            needs
                .iter()
                .map(|&own| format!(r#"<dependency group="{}"/>"#, text(&score_groups[own].name))),
        );
        let (name, policy) = (text(name), if is_each { "each-test" } else { "complete-group" });
        let _ = writeln!(
            groups,
            r#"        <group name="{name}" points="{points}" points-policy="{policy}" feedback-policy="icpc"><dependencies>{needs}</dependencies></group>"#
        );
    }
    slots.sort_by_key(|&(place, _)| !export.tests[place].is_sample);
    let mut tests = String::new();
    for (number, &(place, group)) in (1..).zip(&slots) {
        let (test, is_first) =
            (&export.tests[place], slots[..number - 1].iter().all(|&(other, _)| other != place));
        package.add(format!("tests/{number:02}"), &test.input[..]);
        package.add(format!("tests/{number:02}.a"), with_unix_lines(&test.answer.answer));
        let sample = if test.is_sample && is_first { r#" sample="true""# } else { "" };
        let group =
            group.map(|(name, points)| format!(r#" group="{}" points="{points}""#, text(name)));
        let _ = writeln!(
            tests,
            r#"        <test method="manual" description="{}"{sample}{}/>"#,
            text(&test.name),
            group.unwrap_or_default()
        );
    }
    let (time, memory, count) =
        ((export.seconds()? * 1e3).round(), export.blueprint.memory_limit, slots.len());
    Ok(format!(
        r#"    <testset name="tests">
      <time-limit>{time}</time-limit>
      <memory-limit>{memory}</memory-limit>
      <test-count>{count}</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
{tests}      </tests>
      <groups>
{groups}      </groups>
    </testset>
"#
    ))
}

fn source(export: &Export, path: &str, program: &Single) -> String {
    let kind = match program.code() {
        "c" => "c.gcc",
        // Only the jury's programs are worth a second build.
        "cpp" if path.starts_with("files/") && !export.builds_as(program, "c++17") => {
            "cpp.gcc13-64-winlibs-g++20"
        }
        "cpp" => "cpp.g++17",
        "python2" => "python.2",
        "python3" => "python.3",
        "java" => "java11",
        other => other,
    };
    format!(r#"<source path="{path}" type="{kind}"/>"#)
}

fn tag(entry: &Entry, is_first: bool) -> &'static str {
    let all = |wanted| entry.verdicts.iter().flatten().flatten().all(|&verdict| verdict == wanted);
    match entry.submission.role {
        Role::Right if is_first => "main",
        Role::Right => "accepted",
        Role::Borderline => "time-limit-exceeded-or-accepted",
        Role::Slow if all(Verdict::TimeLimit) => "time-limit-exceeded",
        Role::Wrong if all(Verdict::WrongAnswer) => "wrong-answer",
        _ => "rejected",
    }
}

/// Also whether the checker or the interactor is wrapped, and so gives percentages.
fn assets(export: &Export, package: &mut Package) -> Result<(String, bool), Fault> {
    let judges = export.judges(package, Caller::Polygon, &[])?;
    if export.blueprint.grading.is_some() && export.may_give_points() {
        package.warn("a test may earn a part of its points; see on Polygon that its group counts that as you mean");
    }
    let (interactor, checker) =
        (judges.interactor, judges.checker.unwrap_or_else(|| stock::checker(None)));
    let path = package.add_single("files/check", &checker, Duty::Compile);
    let own_tests = self_tests(export, package, "checker")?;
    let mut xml = format!(
        "    <checker type=\"testlib\">{}{own_tests}</checker>\n",
        source(export, &path, &checker)
    );
    if let Some(interactor) = interactor {
        let path = package.add_single("files/interactor", &interactor, Duty::Compile);
        let _ =
            writeln!(xml, "    <interactor>{}</interactor>", source(export, &path, &interactor));
    }
    xml += "    <validators>\n";
    for (place, validator) in export.validators(package).iter().enumerate() {
        let path = package.add_single("files/validator", validator, Duty::Compile);
        let own_tests =
            if place == 0 { self_tests(export, package, "validator")? } else { String::new() };
        let _ = writeln!(
            xml,
            "      <validator>{}{own_tests}</validator>",
            source(export, &path, validator)
        );
    }
    xml += "    </validators>\n    <solutions>\n";
    for (place, (entry, path, program)) in
        export.add_submissions(package, |_| "solutions".into()).iter().enumerate()
    {
        let _ = writeln!(
            xml,
            "      <solution note=\"{}\" tag=\"{}\">{}</solution>",
            entry.submission.role.name(),
            tag(entry, place == 0),
            source(export, path, program)
        );
    }
    Ok((xml + "    </solutions>\n", judges.are_adapted))
}

fn self_tests(export: &Export, package: &mut Package, part: &str) -> Result<String, Fault> {
    let is_own =
        |test: &&SelfTest| matches!(test, SelfTest::InvalidInput(_)) == (part == "validator");
    let (folder, mut tests, mut count) = (format!("files/tests/{part}-tests"), String::new(), 0);
    for test in export.blueprint.self_tests.iter().filter(is_own) {
        count += 1;
        for (ending, text) in ["", ".a", ".o"].into_iter().zip(export.texts_of(test)?) {
            package.add(format!("{folder}/{count:02}{ending}"), text);
        }
        let verdict = match test {
            SelfTest::InvalidInput(_) => "invalid",
            SelfTest::Output { is_right: true, .. } => "ok",
            SelfTest::Output { .. } => "wrong-answer",
        };
        let _ = write!(tests, r#"<test verdict="{verdict}"/>"#);
    }
    let kinds = [("input", ""), ("output", ".o"), ("answer", ".a")]
        .into_iter()
        .take(if part == "checker" { 3 } else { 1 });
    let patterns = kinds.map(|(kind, ending)| {
        format!("<{kind}-path-pattern>{folder}/%02d{ending}</{kind}-path-pattern>")
    });
    Ok(format!(
        "<testset><test-count>{count}</test-count>{}<tests>{tests}</tests></testset>",
        String::from_iter(patterns)
    ))
}
