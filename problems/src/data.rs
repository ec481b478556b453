//! Each problem's statement, samples, regressions and programs, laid out as a problem folder.

use hardcase_core::File;
use include_dir::{Dir, include_dir};

static DATA: Dir = include_dir!("$CARGO_MANIFEST_DIR/data");

/// The files of the problem called `name`, sorted by path.
pub fn files(name: &str) -> Vec<File> {
    let mut files = Vec::new();
    // `get_dir` would search every folder.
    let mut folders = Vec::from_iter(DATA.dirs().find(|it| it.path().as_os_str() == name));
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(folder.files().map(|file| File {
            path: file.path().to_string_lossy()[name.len() + 1..].to_owned(),
            contents: file.contents().into(),
        }));
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files
}

/// The name and the text of `module`, and of each module that it uses.
pub fn sources(module: &'static str) -> Vec<(&'static str, &'static str)> {
    static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src");
    let text = |name: &str| SOURCES.get_file(format!("{name}.rs"))?.contents_utf8();
    let imports =
        text(module).unwrap_or_default().lines().take_while(|line| !line.starts_with("pub "));
    let used = imports.filter_map(|line| line.strip_prefix("use crate::")?.split("::").next());
    [module].into_iter().chain(used).filter_map(|name| Some((name, text(name)?))).collect()
}
