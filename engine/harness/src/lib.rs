//! Joins the other crates: builds a problem's parts, searches for inputs on which programs fail,
//! and keeps what it finds. It knows no problem by name.

mod assemble;
pub mod campaign;
mod cargo_fuzz;
pub mod checks;
mod context;
mod export;
mod inputs;
mod judge;
mod parts;
pub mod search;
pub mod store;
pub mod suite;
#[cfg(test)]
mod tests;

pub use assemble::{Fate, Needs, Part, Retried, Task, Weakness, read};
pub use context::{Context, Event, Sink};
pub use export::{Exported, Tests};
pub use inputs::reads_its_input;
