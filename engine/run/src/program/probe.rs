//! A run with a look inside: what `probe.c` counted.

use std::time::Duration;

use hardcase_core::{Answerer, Fault, Observed, Patience, Reply, Trace};

use crate::{Probe, Program, Request};

const FILE: &str = "hardcase-probe";
const HEADER: usize = 24;
const CONSTANTS: usize = 256;
pub const EDGES: usize = 4096;

/// For a program that was built with a probe.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// The run ends here.
    pub most_blocks: u64,
    pub mutant: usize,
}

impl Setting {
    pub const WATCH: Self = Self { most_blocks: u64::MAX, mutant: 0 };
}

/// A program whose runs are traced.
#[derive(Clone, Copy)]
pub struct Probed<'a> {
    program: &'a Program,
    setting: Setting,
    time: Option<Duration>,
}

impl Program {
    /// `time` is instead of the program's own limit. With no probe, that is the only change.
    pub fn probed(&self, setting: Setting, time: Option<Duration>) -> Probed<'_> {
        Probed { program: self, setting, time }
    }
}

impl Answerer for Probed<'_> {
    fn name(&self) -> String {
        self.program.name()
    }

    fn is_program(&self) -> bool {
        true
    }

    fn answer(&self, input: &[u8], _: Patience) -> Result<Reply, Fault> {
        self.observe(input).map(|(reply, _)| reply)
    }

    fn observe(&self, input: &[u8]) -> Result<(Reply, Observed), Fault> {
        self.confront(input, None)
    }

    fn confront(&self, input: &[u8], answer: Option<&[u8]>) -> Result<(Reply, Observed), Fault> {
        let executable = self.program.executable();
        let header = [self.setting.most_blocks, self.setting.mutant as u64].map(u64::to_ne_bytes);
        let files = [(FILE, header.as_flattened())];
        let plain = Request { time: self.time, ..Request::reading(input) };
        let probed = Request { files: &files, collect: FILE, ..plain };
        let played =
            self.program.play(if executable.has_probe() { probed } else { plain }, answer)?;
        let trace = read_trace(&played.collected, executable.options.probe).unwrap_or_default();
        Ok((played.reply, Observed { trace, ..played.observed }))
    }
}

/// `None` if the program ended before the probe began.
fn read_trace(shared: &[u8], probe: Probe) -> Option<Trace> {
    let (header, rest) = shared.split_at_checked(HEADER)?;
    let blocks = u64::from_ne_bytes(*header.last_chunk()?);
    if probe != Probe::Coverage {
        return Some(Trace { blocks, ..Trace::default() });
    }
    let (constants, rest) = rest.split_at_checked(8 * CONSTANTS)?;
    let (widths, edges) = rest.split_at_checked(CONSTANTS)?;
    let widths = (0..).zip(widths.iter().copied()).filter(|&(_, bits)| bits > 0).collect();
    let constants = constants.as_chunks().0.iter().copied().map(i64::from_ne_bytes);
    let counts = edges.as_chunks().0.iter().copied().map(u32::from_ne_bytes);
    let edges = (0..EDGES as u16).zip(counts).filter(|&(_, count)| count > 0).collect();
    Some(Trace {
        blocks,
        edges,
        widths,
        constants: constants.filter(|&constant| constant != 0).collect(),
    })
}
