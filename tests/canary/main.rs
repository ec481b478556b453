//! The whole command line, over wrong solvers: `cargo run --example canary -- verify`.

mod problem;

use hardcase::Subject;
use problem::Canary;

fn main() -> std::process::ExitCode {
    hardcase::main(vec![
        Subject { name: "wrong".into(), ..Subject::of::<Canary>() },
        Subject { name: "panicking".into(), ..Subject::of::<Canary<true>>() },
    ])
}
