//! The commands about one input: `gen`, `validate`, `solve` and `check`.

use hardcase_core::Strictness;
use hardcase_harness::commands::inputs::{self, Checked, Drawing, Solving, ValidatedFile};

use super::{App, Result, Status};
use crate::args::{Check, Gen, Solve, Validate};
use crate::ui::{BAD, GOOD, plain};

pub fn generate(app: &App, args: &Gen) -> Result<Status> {
    let &Gen { ref family, size, uniform: is_uniform, seed, .. } = args;
    let drawing = Drawing { family: family.as_deref(), size, is_uniform, seed };
    let drawn = inputs::generate(&app.workspace, &args.choice.problem(), &drawing)?;
    app.console.data(&drawn.input, &drawn);
    Ok(Status::Clean)
}

pub fn validate(app: &App, args: &Validate) -> Result<Status> {
    let strictness = if args.strict { Strictness::Strict } else { Strictness::Lenient };
    let validated =
        inputs::validate(&app.workspace, &args.choice.problem(), &args.files, strictness)?;
    let line = |ValidatedFile { file, error, .. }: &ValidatedFile| match error {
        None => format!("{}: {GOOD}valid{GOOD:#}\n", plain(file)),
        Some(flaw) => format!("{}: {BAD}invalid{BAD:#}: {}\n", plain(file), plain(&flaw.words)),
    };
    app.console.result(|| validated.files.iter().map(line).collect(), &validated);
    Ok(app.status(!validated.valid))
}

pub fn solve(app: &App, args: &Solve) -> Result<Status> {
    let how = match (args.brute, args.explain) {
        (true, _) => Solving::ByOracle,
        (_, true) => Solving::Explained,
        _ => Solving::BySolution,
    };
    let solved = inputs::solve(&app.workspace, &args.choice.problem(), &args.file, how)?;
    let account = solved.explanation.as_ref().map(|account| format!("\n{account}"));
    app.console.data(&[&solved.answer, account.unwrap_or_default().as_bytes()].concat(), &solved);
    Ok(Status::Clean)
}

pub fn check(app: &App, Check { choice, input, output, answer }: &Check) -> Result<Status> {
    let checked =
        inputs::check(&app.workspace, &choice.problem(), [input, output], answer.as_deref())?;
    let Checked { file, reason, basis, points, .. } = &checked;
    let verdict = match (reason, points) {
        (None, None) => format!("{GOOD}right{GOOD:#}"),
        (None, Some(points)) => format!("{GOOD}right{GOOD:#}, for {points} points"),
        (Some(why), _) => format!("{BAD}wrong answer{BAD:#}: {}", plain(&format!("{file}: {why}"))),
    };
    app.console.result(|| format!("{verdict} (against the {basis} answer)\n"), &checked);
    Ok(app.status(!checked.right))
}
