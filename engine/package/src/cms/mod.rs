//! A task in CMS's Italian format.

mod read;
mod scoring;
mod write;

use crate::export::Writer;
use crate::read::Reader;

const NAME: &str = "cms";
const FILE: &str = "task.yaml";

pub const READER: Reader = Reader {
    knows: |path| path.join(FILE).is_file(),
    read: read::read,
    parts: &["input", "output", "check", "sources"],
};

pub const WRITER: Writer = Writer {
    name: NAME,
    defines_online_judge: false,
    has_graders: true,
    lay_out: write::lay_out,
    ..Writer::TESTLIB
};
