//! Builds programs and runs them under limits. It knows no problem.

mod build;
mod environment;
mod executable;
mod host;
mod janitor;
mod os;
mod program;
mod sandbox;
mod start;

pub use build::{BuildError, BuildOptions, Probe};
pub use executable::Executable;
pub use host::{Host, HostOptions, serve_if_asked};
pub use janitor::Janitor;
pub use os::allocator::Allocator;
pub use os::signals::{Group, catch_interrupts};
pub use os::{Gaps, System, dedicate_thread};
pub use program::{
    Arguments, Dialogue, EDGES, Exception, FEEDBACK, Feedback, Limits, Played, Probed, Program,
    Referee, Request, Run, Seeded, Setting, Transcript,
};
pub use sandbox::Sandbox;
pub use start::Start;
