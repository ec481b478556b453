//! What a checker or an interactor means by the way that it ends.

use hardcase_core::{Award, Fault, Judgement, Verdict, quote};
use hardcase_package::{CheckerStyle, Convention, JudgeFile, Scale};
use hardcase_run::{Exception, FEEDBACK, Program, Request, Run};

/// Its files and folder, in the order of its arguments.
pub(super) fn arguments(convention: &Convention) -> impl Iterator<Item = &'static str> {
    convention.files().iter().map(|file| match file {
        JudgeFile::Input => "input",
        JudgeFile::Output => "output",
        JudgeFile::Answer => "answer",
        JudgeFile::Feedback => FEEDBACK,
    })
}

/// It has given no verdict.
pub(super) struct Breakdown {
    pub failure: (Verdict, String),
    pub exception: Option<Exception>,
}

pub(super) type Ruling = Result<(Judgement, Option<Award>), Breakdown>;

/// Whether an exit code rules out that the output is accepted.
pub(super) fn is_refusal(style: CheckerStyle, code: i32) -> bool {
    match style {
        CheckerStyle::Testlib | CheckerStyle::Hydro => matches!(code, 1..=4 | 8),
        CheckerStyle::Kattis => code != 42,
        CheckerStyle::Cms => code != 0,
    }
}

/// `run` is what `judge` made of `request`.
pub(super) fn ruling(
    judge: &Program,
    &Convention { style, scale, .. }: &Convention,
    request: Request,
    run: &Run,
) -> Result<Ruling, Fault> {
    let broken = |failure, exception| Ok(Err(Breakdown { failure, exception }));
    let code = match run.exit.clone() {
        Ok(code) => code,
        Err(failure) => return broken(failure, None),
    };
    // Runtimes exit with 1 on an uncaught exception, which testlib takes for a verdict.
    let exception = judge.uncaught_exception(request, run)?;
    if exception.as_ref().is_some_and(|exception| !exception.is_assertion()) {
        return broken((Verdict::Crash, run.describe_exit(code)), exception);
    }
    let award = match style {
        CheckerStyle::Hydro if code == 0 || !run.stderr.trim().is_empty() => {
            return Ok(Ok(by_words(&run.stderr, &judge.executable().name)));
        }
        CheckerStyle::Hydro => None,
        CheckerStyle::Testlib => testlib_award(code, &run.stderr, scale),
        CheckerStyle::Kattis => kattis_award(run).filter(|_| code == 42),
        CheckerStyle::Cms => {
            (code == 0).then(|| score(&String::from_utf8_lossy(&run.stdout)).map(Award::Share))
        }
    };
    let words =
        || run.last_words().unwrap_or_else(|| format!("{} refuses it", judge.executable().name));
    Ok(Ok(match (style, code, award) {
        (.., Some(Err(why))) => return broken((Verdict::Crash, why), None),
        (CheckerStyle::Cms, _, Some(Ok(Award::Share(..=0.0)))) => (Judgement::Wrong(words()), None),
        (CheckerStyle::Cms, _, Some(Ok(Award::Share(1.0..)))) => (Judgement::Right, None),
        (.., Some(Ok(award))) => (Judgement::Right, Some(award)),
        (CheckerStyle::Testlib, 0, _) | (CheckerStyle::Kattis, 42, _) => (Judgement::Right, None),
        (CheckerStyle::Testlib, 1 | 2 | 4 | 8, _) | (CheckerStyle::Kattis, 43, _) => {
            (Judgement::Wrong(words()), None)
        }
        (CheckerStyle::Testlib, 3, _) => (Judgement::BadReference(words()), None),
        _ => {
            let is_kattis = style == CheckerStyle::Testlib && matches!(code, 42 | 43);
            let hint = if is_kattis { " (is it checker-style = \"kattis\"?)" } else { "" };
            return broken((Verdict::Crash, run.describe_exit(code) + hint), exception);
        }
    }))
}

fn score(text: &str) -> Result<f64, String> {
    let score = text.trim().parse().ok().filter(|score: &f64| score.is_finite());
    score.ok_or_else(|| format!("it gave the score {}, which is no number", quote(text.as_bytes())))
}

/// Hydro goes by the start of stderr alone. Points are a share up to 1, and a percentage above.
fn by_words(stderr: &str, name: &str) -> (Judgement, Option<Award>) {
    let first = stderr.lines().next().unwrap_or_default();
    let award =
        ["points ", "partially correct ("].iter().find_map(|start| first.strip_prefix(start));
    match award.map(|rest| score(rest.split([' ', ')']).next().unwrap_or_default()).unwrap_or(0.0))
    {
        Some(points) => {
            let share = if points > 1.0 { points / 100.0 } else { points };
            (Judgement::Right, Some(Award::Share(share.clamp(0.0, 1.0))))
        }
        None if first.starts_with("ok ") => (Judgement::Right, None),
        None if first.starts_with("FAIL ") => (Judgement::BadReference(first.to_owned()), None),
        None if first.starts_with("wrong ") => (Judgement::Wrong(first.to_owned()), None),
        None => {
            let said = quote(first.as_bytes());
            (
                Judgement::Wrong(format!(
                    "{name} says {said}, and Hydro accepts only what starts with `ok `"
                )),
                None,
            )
        }
    }
}

/// `quitp` gives points on `scale`, and `_pc` a percentage, which is its exit code too.
fn testlib_award(code: i32, stderr: &str, scale: Scale) -> Option<Result<Award, String>> {
    let after = |start: &str| stderr.lines().rev().find_map(|line| line.trim().strip_prefix(start));
    if let Some((percent, _)) = after("partially correct (").and_then(|rest| rest.split_once(')')) {
        return Some(score(percent).map(|percent| Award::Share((percent / 100.0).clamp(0.0, 1.0))));
    }
    (code == 7).then(|| {
        let words =
            after("points ").ok_or("it exited with 7, and printed no `points X` to stderr")?;
        let points = score(words.split_whitespace().next().unwrap_or_default())?.max(0.0);
        Ok(match scale {
            Scale::Percent => Award::Share((points / 100.0).min(1.0)),
            Scale::ShareOrPoints if points <= 1.0 => Award::Share(points),
            Scale::ShareOrPoints | Scale::Points => Award::Points(points),
        })
    })
}

fn kattis_award(run: &Run) -> Option<Result<Award, String>> {
    let read =
        |name: &str| run.feedback.get(name).map(|text| score(&String::from_utf8_lossy(text)));
    Some(match (read("score.txt"), read("score_multiplier.txt")) {
        (None, None) => return None,
        (Some(points), None) => points.map(Award::Points),
        (None, Some(Ok(share))) if !(0.0..=1.0).contains(&share) => {
            Err(format!("it gave the score multiplier {share}, which is not from 0 to 1"))
        }
        (None, Some(share)) => share.map(Award::Share),
        (Some(_), Some(_)) => Err("it wrote both score.txt and score_multiplier.txt".to_owned()),
    })
}
