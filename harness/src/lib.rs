//! Searches for inputs on which a program fails. It knows no problem by name.

mod hunt;
mod schedule;
mod tally;

pub use hunt::{Found, Hunt, Inputs, Report};
pub use schedule::Schedule;
pub use tally::Tally;
