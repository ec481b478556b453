//! The `hardcase` command, with the built-in catalogue.

#[global_allocator]
static ALLOCATOR: hardcase_run::Allocator = hardcase_run::Allocator;

fn main() -> std::process::ExitCode {
    hardcase::main(hardcase::catalogue())
}
