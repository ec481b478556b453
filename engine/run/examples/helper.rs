//! The launcher and janitor of tests, whose own executables cannot be those.

fn main() -> std::process::ExitCode {
    hardcase_run::serve_if_asked().unwrap_or(std::process::ExitCode::FAILURE)
}
