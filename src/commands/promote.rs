//! `promote`: makes a finding a regression.

use std::path::{Path, PathBuf};

use hardcase_core::Fault;
use hardcase_harness::store::{StoredFinding, safe_name};
use serde_json::json;

use super::{Result, Status};
use crate::args::Promote;
use crate::ui::{Console, plain};

pub fn run(args: &Promote, console: &Console) -> Result<Status> {
    let kept = StoredFinding::load(&args.finding)?;
    let built_in = Path::new("problems/data").join(safe_name(&kept.record.problem));
    let folder: PathBuf = args.folder.clone().unwrap_or(built_in);
    if !folder.is_dir() {
        let missing =
            args.folder.as_ref().map_or("say which problem it is for".to_owned(), |folder| {
                format!("{} is not a folder", folder.display())
            });
        return Err(Fault::new(format!(
            "{missing}: `promote FINDING FOLDER` writes to FOLDER/regressions"
        )));
    }
    let files =
        Vec::from_iter(kept.promote(&folder)?.iter().map(|path| path.display().to_string()));
    if files.len() == 1 && kept.record.finding.expected.is_some() {
        console.warn("the stored answer is not exactly that of this input, so it is left out");
    }
    console.result(
        || files.iter().map(|path| plain(&format!("wrote {path}\n"))).collect(),
        || json!({ "files": files }),
    );
    Ok(Status::Clean)
}
