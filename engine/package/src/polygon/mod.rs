//! Polygon's packages.

mod read;
mod write;

use crate::export::Writer;
use crate::read::Reader;

pub const READER: Reader = Reader {
    knows: |path| path.join("problem.xml").is_file(),
    read: read::read,
    parts: &["files", "solutions", "tests"],
};

pub const WRITER: Writer = Writer {
    name: "polygon",
    may_zip: true,
    has_graders: true,
    lay_out: write::lay_out,
    ..Writer::TESTLIB
};
