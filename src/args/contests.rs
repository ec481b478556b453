//! The arguments of the commands for contestants.

use std::path::PathBuf;

use super::{Compile, Overrides};

#[derive(Debug, clap::Args)]
pub struct Run {
    /// A source file or an executable
    pub program: PathBuf,
    /// Inputs, folders of tests, or problems; `-` is what you type [default: the samples beside the program]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub overrides: Overrides,
    #[command(flatten)]
    pub compile: Compile,
}

#[derive(Debug, clap::Args)]
pub struct Listen {
    /// Where to write the problems' folders
    #[arg(default_value = ".")]
    pub folder: PathBuf,
    /// On this machine; 0 takes any [default: the first free one that the extension sends to]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Stop after one click, which brings a problem or a whole contest
    #[arg(long)]
    pub once: bool,
}
