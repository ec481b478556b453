//! Reading and writing problem text. Nothing here depends on another crate.

mod flaw;
mod number;
mod outline;
mod reader;
mod writer;

pub use flaw::{Flaw, printable, quote};
pub use number::{Int, spell_scaled, spell_short};
pub(crate) use number::{narrow, widen};
pub(crate) use outline::NO_LIMIT;
pub use outline::{Field, List, Number, Outline};
pub use reader::{Reader, Strictness};
pub use writer::Writer;
