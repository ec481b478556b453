//! The arguments of the commands that read or write single inputs.

use std::path::PathBuf;

use hardcase_core::Size;

use super::flags::{Choice, size};

#[derive(Debug, clap::Args)]
pub struct Solve {
    #[command(flatten)]
    pub choice: Choice,
    /// The input; `-` is standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// Use the exhaustive oracle
    #[arg(long)]
    pub brute: bool,
    /// Follow the answer with an account of it
    #[arg(long, conflicts_with = "brute")]
    pub explain: bool,
}

#[derive(Debug, clap::Args)]
pub struct Validate {
    #[command(flatten)]
    pub choice: Choice,
    /// The inputs; `-` is standard input
    #[arg(default_value = "-", value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Check every space and newline too
    #[arg(long)]
    pub strict: bool,
}

#[derive(Debug, clap::Args)]
pub struct Check {
    #[command(flatten)]
    pub choice: Choice,
    /// The input that was answered
    pub input: PathBuf,
    /// The output to judge; `-` is standard input
    #[arg(default_value = "-")]
    pub output: PathBuf,
    /// The reference answer, instead of working one out
    #[arg(long, value_name = "FILE")]
    pub answer: Option<PathBuf>,
}

#[derive(Debug, clap::Args)]
pub struct Gen {
    #[command(flatten)]
    pub choice: Choice,
    /// A named kind of hard input; `show` lists them
    #[arg(long, value_name = "NAME")]
    pub family: Option<String>,
    /// How large an input to make [default: small, or max with --family]
    #[arg(long, value_parser = size())]
    pub size: Option<Size>,
    /// Draw with no bias towards bounds, ties or shapes, for comparison
    #[arg(long)]
    pub uniform: bool,
    /// The same seed gives the same input
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}
