//! What was written for version 0.1.0, or stored by it, keeps working.
//!
//! The files in `tests/release` are frozen. If one of these tests fails, mend the product.

mod interface;
mod library;
mod stored;

use crate::support::{Desk, checkout};

/// A copy of `tests/release`, with its state where hardcase looks for it.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.run_program("cp", &format!("-R {} .", checkout("tests/release/.")), b"").exits(0);
    std::fs::rename(desk.path("state"), desk.path(".hardcase")).unwrap();
    desk
}

/// Makes `logs.c` write to `log` on the desk.
fn aim_the_log(desk: &Desk) {
    let source = desk.read("logs.c");
    desk.write("logs.c", format!("#define INPUT_LOG {:?}\n{source}", desk.path("log")));
}
