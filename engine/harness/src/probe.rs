//! A run with a look inside: its time, and what `probe.c` counted.

use std::sync::Mutex;
use std::time::Duration;

use hardcase_core::{Answerer, Fault, Outcome, Patience, Reference, Reply, Subject};

use crate::lock;
use crate::run::{Program, Request};

const FILE: &str = "hardcase-probe";
const HEADER: usize = 24;
const CONSTANTS: usize = 256;
pub(crate) const EDGES: usize = 4096;

/// For a program that was built with a probe.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setting {
    /// The run ends here.
    pub(crate) most_blocks: u64,
    pub(crate) mutant: usize,
}

impl Setting {
    pub(crate) const WATCH: Self = Self { most_blocks: u64::MAX, mutant: 0 };
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Trace {
    pub(crate) cpu: Duration,
    shared: Vec<u8>,
}

impl Trace {
    fn part(&self, from: usize, length: usize) -> &[u8] {
        self.shared.get(from..from + length).unwrap_or_default()
    }

    pub(crate) fn blocks(&self) -> u64 {
        self.part(HEADER - 8, 8).try_into().map_or(0, u64::from_ne_bytes)
    }

    pub(crate) fn constants(&self) -> impl Iterator<Item = i64> {
        self.part(HEADER, 8 * CONSTANTS)
            .as_chunks()
            .0
            .iter()
            .map(|&word| i64::from_ne_bytes(word))
            .filter(|&it| it != 0)
    }

    /// Each edge that was taken, and how often.
    pub(crate) fn edges(&self) -> impl Iterator<Item = (usize, u32)> {
        let counts = self.part(HEADER + 8 * CONSTANTS, 4 * EDGES).as_chunks().0.iter();
        counts.map(|&word| u32::from_ne_bytes(word)).enumerate().filter(|it| it.1 > 0)
    }
}

/// A program that keeps the trace of its latest run.
pub(crate) struct Traced<'a> {
    program: &'a Program,
    setting: Option<Setting>,
    time: Option<Duration>,
    trace: Mutex<Trace>,
}

impl<'a> Traced<'a> {
    /// `time` is instead of the program's own limit.
    pub(crate) fn new(
        program: &'a Program,
        setting: Option<Setting>,
        time: Option<Duration>,
    ) -> Self {
        Self { program, setting, time, trace: Mutex::default() }
    }

    pub(crate) fn run(self, input: &[u8]) -> Result<(Reply, Trace), Fault> {
        Ok((self.answer(input, Patience::Much)?, std::mem::take(&mut lock(&self.trace))))
    }

    pub(crate) fn judge(
        self,
        subject: &Subject,
        input: &[u8],
        known: Option<Reference>,
    ) -> Result<(Outcome, Trace), Fault> {
        Ok((subject.judge(&self, input, known)?, std::mem::take(&mut lock(&self.trace))))
    }
}

impl Answerer for Traced<'_> {
    fn name(&self) -> String {
        self.program.name()
    }

    fn answer(&self, input: &[u8], _: Patience) -> Result<Reply, Fault> {
        let header =
            self.setting.map(|it| [it.most_blocks, it.mutant as u64].map(u64::to_ne_bytes));
        let file = header.as_ref().map(|header| (FILE, header.as_flattened()));
        let collect = file.map_or("", |it| it.0);
        let mut run = self.program.run(Request {
            files: file.as_slice(),
            collect,
            time: self.time,
            ..Request::reading(input)
        })?;
        *lock(&self.trace) = Trace { cpu: run.cpu, shared: std::mem::take(&mut run.collected) };
        Ok(run.into_reply())
    }
}
