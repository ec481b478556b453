//! The whole command line, over wrong solvers: `cargo run --example canary -- verify`.

mod problem;

use hardcase::Subject;
use problem::Canary;

fn main() -> std::process::ExitCode {
    hardcase::main(vec![
        Subject::of::<Canary>().named("wrong"),
        Subject::of::<Canary<true>>().named("panicking"),
    ])
}
