//! A dialogue as text, in the form of a Kattis `.interaction` file.

/// Of a longer one, this many bytes are kept from each end.
const KEPT: usize = 32 << 10;

#[derive(Default)]
pub struct Transcript {
    text: Vec<u8>,
    /// The mark of the line that has not ended.
    speaker: Option<u8>,
    is_cut: bool,
}

impl Transcript {
    pub fn add(&mut self, mark: u8, words: &[u8]) {
        for line in words.split_inclusive(|&byte| byte == b'\n') {
            if self.speaker != Some(mark) {
                self.text.extend(self.speaker.map(|_| b'\n'));
                self.text.push(mark);
            }
            self.text.extend_from_slice(line);
            self.speaker = (!line.ends_with(b"\n")).then_some(mark);
        }
        if self.text.len() > 4 * KEPT {
            self.text.drain(KEPT..self.text.len() - KEPT);
            self.is_cut = true;
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.text.extend(self.speaker.map(|_| b'\n'));
        if self.is_cut {
            let rest = self.text[KEPT..].iter().position(|&byte| byte == b'\n').unwrap_or(0);
            self.text.splice(KEPT..KEPT + rest, *b"\n...");
        }
        self.text
    }
}
