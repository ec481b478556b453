//! The variables that a program is started with. A judge passes on none of the user's, and many
//! change what a program does, so only those get through that say where things are.

use std::process::Command;

use hardcase_core::Language;

const PLACES: &str = "PATH HOME USER LD_LIBRARY_PATH LD_PRELOAD DYLD_LIBRARY_PATH LIBRARY_PATH \
    PYTHON2 PYTHONHOME PYTHONUSERBASE VIRTUAL_ENV JAVA JAVA_HOME GOROOT GOCACHE CARGO_HOME \
    DOTNET_ROOT GEM_HOME GEM_PATH PERL5LIB SDKROOT DEVELOPER_DIR";
/// Their shims choose the real tool by variables that start so.
const VERSION_MANAGERS: &str = "ASDF_ CONDA_ JENV_ MISE_ NODENV_ PYENV_ RBENV_ RUSTUP_ VOLTA_ XDG_";
/// Whoever sets one of these wants it for the programs under test.
const DEBUGGING: &str = "ASAN_OPTIONS UBSAN_OPTIONS PYTHONHASHSEED";

/// What build scripts and `make` go by, beside a compiler's own settings.
pub(crate) const FOR_SCRIPTS: &str =
    "PATH CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS LDLIBS RUSTFLAGS";

const SETTINGS: [(&str, &str); 3] = [
    ("LANG", "C.UTF-8"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
    // Contest programs free nothing, and the fork server is loaded first.
    ("ASAN_OPTIONS", "detect_leaks=0:print_legend=0:verify_asan_link_order=0"),
];

fn is_passed_on(name: &str) -> bool {
    let of_language = |own: &Language| own.variable == name || own.search_paths.contains(&name);
    PLACES.split_whitespace().chain(DEBUGGING.split_whitespace()).any(|known| known == name)
        || VERSION_MANAGERS.split_whitespace().any(|start| name.starts_with(start))
        || Language::ALL.iter().any(of_language)
}

pub(crate) fn set(command: &mut Command) -> &mut Command {
    let kept = std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_passed_on));
    command.env_clear().envs(SETTINGS).envs(kept)
}

/// It keeps those that it has been given.
pub(crate) fn set_for_a_build(command: &mut Command) {
    let given = Vec::from_iter(
        command.get_envs().filter_map(|(name, value)| Some((name.to_owned(), value?.to_owned()))),
    );
    let names = FOR_SCRIPTS.split(' ').chain(crate::build::COMPILER_SETTINGS.split_whitespace());
    let kept = names
        .chain(["GOFLAGS", "GOAMD64", "GOEXPERIMENT"])
        .filter_map(|name| Some((name, std::env::var_os(name)?)));
    // Its cache is closed to a confined compiler.
    set(command).envs(kept).env("CCACHE_DISABLE", "1").envs(given);
}
