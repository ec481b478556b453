//! A problem as DMOJ's judge keeps it.

mod cases;
mod read;
mod write;

use crate::export::Writer;
use crate::read::Reader;

const NAME: &str = "dmoj";
const FILE: &str = "init.yml";

pub const READER: Reader = Reader {
    knows: |path| path.join(FILE).is_file(),
    read: read::read,
    parts: &["sources", "tests"],
};

pub const WRITER: Writer =
    Writer { name: NAME, has_graders: true, lay_out: write::lay_out, ..Writer::TESTLIB };
