//! `validate`: limits and promises, and on request the exact layout.

use hardcase_core::Strictness;
use hardcase_disk::Loaded;
use hardcase_harness::Part;
use serde_json::json;

use super::{App, Result, Status};
use crate::args::Validate;
use crate::ui::{BAD, GOOD, Severity, flaw_json, plain};

pub fn run(app: &App, args: &Validate) -> Result<Status> {
    let subject = app.open(&args.choice, &[Part::Validator])?.harness.subject;
    let validator = subject.require_validator()?;
    let (mut lines, mut files, mut all_valid) = (String::new(), Vec::new(), true);
    for path in &args.files {
        let (file, strictness) = match args.strict {
            true => (Loaded::raw(path)?, Strictness::Strict),
            false => (Loaded::pasted(path)?, Strictness::Lenient),
        };
        let validity = validator.validate(&file.bytes, strictness)?;
        let name = plain(&file.name);
        match &validity {
            Ok(warnings) => {
                app.console.warnings(&file, warnings);
                lines += &format!("{name}: {GOOD}valid{GOOD:#}\n");
            }
            Err(flaw) => {
                app.console.flaw(Severity::Error, &file, flaw);
                lines += &format!("{name}: {BAD}invalid{BAD:#}: {}\n", plain(&flaw.to_string()));
            }
        }
        all_valid &= validity.is_ok();
        let warnings = validity.iter().flatten().map(|warning| flaw_json(&file.name, warning));
        files.push(json!({
            "file": file.name,
            "valid": validity.is_ok(),
            "error": validity.as_ref().err().map(|flaw| flaw_json(&file.name, flaw)),
            "warnings": Vec::from_iter(warnings),
        }));
    }
    app.console.result(|| lines, || json!({ "valid": all_valid, "files": files }));
    Ok(app.status(!all_valid))
}
