//! `init`: a small problem folder that works at once.

use std::path::Path;

use hardcase_core::Fault;
use hardcase_disk::cannot_write;
use serde_json::json;

use super::{Result, Status};
use crate::ui::{Console, plain, shell_line};

const WRONG: &str = "wrong/allows_empty.py";

const FILES: [(&str, &str); 8] = [
    ("hardcase.toml", include_str!("template/hardcase.toml")),
    ("statement.md", include_str!("template/statement.md")),
    ("input.spec", include_str!("template/input.spec")),
    ("solution.py", include_str!("template/solution.py")),
    ("oracle.py", include_str!("template/oracle.py")),
    (WRONG, include_str!("template/allows_empty.py")),
    ("samples/1.in", "5\n2 -3 4 -1 2\n"),
    ("samples/1.ans", "5\n"),
];

pub fn run(folder: &Path, console: &Console) -> Result<Status> {
    let paths = FILES.map(|(name, _)| folder.join(name));
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Fault::new(format!(
            "{} exists already, so nothing was written",
            taken.display()
        )));
    }
    for (path, (_, contents)) in paths.iter().zip(FILES) {
        let written = std::fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| std::fs::write(path, contents));
        written.map_err(cannot_write(path))?;
    }
    let problem = folder.display().to_string();
    let files = paths.map(|path| path.display().to_string());
    let verify = shell_line(["verify".into(), problem.clone()]);
    let stress = shell_line(["stress".into(), problem, folder.join(WRONG).display().to_string()]);
    console.result(
        || plain(&format!("wrote:\n  {}\ntry:\n  {verify}\n  {stress}\n", files.join("\n  "))),
        || json!({ "files": files }),
    );
    Ok(Status::Clean)
}
