//! `promote`: makes a finding a regression.

use std::path::{Path, PathBuf};

use hardcase_harness::disk::{cannot_write, clear_litter, write_whole};
use serde_json::json;

use super::Status;
use crate::args::Promote;
use crate::error::{Error, Result};
use crate::state::findings;
use crate::ui::{Console, plain};

pub fn run(args: &Promote, console: &Console) -> Result<Status> {
    let finding = findings::load(&args.finding)?;
    let built_in = Path::new("problems/data")
        .join(findings::safe_name(finding.record["problem"].as_str().unwrap_or_default()));
    let folder: PathBuf = args.folder.clone().unwrap_or(built_in);
    if !folder.is_dir() {
        let missing = args.folder.as_ref().map_or("say which problem it is for".to_owned(), |it| {
            format!("{} is not a folder", it.display())
        });
        return Err(Error::new(format!(
            "{missing}: `promote FINDING FOLDER` writes to FOLDER/regressions"
        )));
    }
    let stem = folder.join("regressions").join(finding.name());
    let input = std::fs::read(&finding.path).unwrap_or_else(|_| finding.input.clone());
    let answer = finding.expected.as_deref().filter(|_| input == finding.input);
    if answer.is_none() && finding.record["expected"].is_string() {
        console.warn("the stored answer is not exactly that of this input, so it is left out");
    }
    clear_litter(&folder.join("regressions"));
    let files: Vec<_> = [("in", Some(&input[..])), ("ans", answer)]
        .into_iter()
        .filter_map(|(ending, bytes)| Some((stem.with_added_extension(ending), bytes?)))
        .collect();
    if let Some((path, _)) = files.iter().find(|(path, bytes)| {
        path.symlink_metadata().is_ok() && !std::fs::read(path).is_ok_and(|held| held == *bytes)
    }) {
        return Err(Error::new(format!("{} exists already, and differs", path.display())));
    }
    for (path, bytes) in &files {
        let written = std::fs::create_dir_all(folder.join("regressions"))
            .and_then(|()| write_whole(path, bytes));
        written.map_err(cannot_write(path))?;
    }
    let files: Vec<_> = files.iter().map(|it| it.0.display().to_string()).collect();
    console.result(
        || files.iter().map(|path| plain(&format!("wrote {path}\n"))).collect(),
        || json!({ "files": files }),
    );
    Ok(Status::Clean)
}
