//! Joins the other crates: builds a problem's parts, searches for inputs on which programs fail,
//! and keeps what it finds. It knows no problem by name.

mod assemble;
pub mod campaign;
mod cargo_fuzz;
pub mod checks;
mod context;
mod export;
mod parts;
pub mod search;
pub mod store;
pub mod suite;
#[cfg(test)]
mod tests;

pub use assemble::{Assembly, Fate, Needs, Part, Retried, Weakness, read};
pub use context::{Context, Event, Sink};
pub use export::{Exported, Tests};
pub use parts::reads_its_input;
