//! `completions`: a script that teaches a shell the commands and flags.

use clap::{CommandFactory, ValueHint};
use clap_complete::Shell;
use hardcase_harness::commands::program_name;
use serde_json::json;

use super::Status;
use crate::args::Args;
use crate::ui::{Console, text};

pub fn run(shell: Shell, console: &Console) -> Status {
    // A problem may be a file or a folder, though it is not parsed as a path.
    let mut command = Args::command().mut_subcommands(|command| {
        command
            .mut_args(|it| if it.is_positional() { it.value_hint(ValueHint::AnyPath) } else { it })
    });
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, program_name(), &mut script);
    console.data(&script, &json!({ "script": text(&script) }));
    Status::Clean
}
