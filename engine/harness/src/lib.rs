//! Joins the other crates: builds a problem's parts, searches for inputs on which programs fail,
//! and keeps what it finds. It knows no problem by name.

mod assemble;
mod campaign;
mod cargo_fuzz;
pub mod checks;
pub mod commands;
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

pub use assemble::{Fate, Retried, Weakness};
use assemble::{Needs, Part, Task, read};
pub use context::{Context, Event, Sink};
use export::{Exported, Tests};
