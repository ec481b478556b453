//! Each problem's statement, samples, regressions and programs, laid out as a problem folder.

use hardcase_core::File;
use include_dir::{Dir, include_dir};

static DATA: Dir = include_dir!("$CARGO_MANIFEST_DIR/data");

/// The files of the problem called `name`, sorted by path.
pub fn files(name: &str) -> Vec<File> {
    let mut files = Vec::new();
    // `get_dir` would search every folder, and this runs at each start.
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

/// The source of `module` and of the modules that it uses, as `rules/MODULE.rs`.
pub fn sources(module: &str) -> Vec<File> {
    static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src");
    let source = |name: &str| {
        let path = format!("{name}.rs");
        SOURCES.files().find(|file| *file.path().as_os_str() == *path)
    };
    let own = source(module).and_then(|file| file.contents_utf8()).unwrap_or_default();
    let imports = own.lines().take_while(|line| !line.starts_with("pub "));
    let used = imports.filter_map(|line| line.strip_prefix("use crate::")?.split("::").next());
    let files = [module].into_iter().chain(used).filter_map(source);
    files
        .map(|file| File {
            path: format!("rules/{}", file.path().display()),
            contents: file.contents().into(),
        })
        .collect()
}
