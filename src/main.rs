//! The `hardcase` command, with the built-in catalogue.

fn main() -> std::process::ExitCode {
    hardcase::main(hardcase::catalogue())
}
