//! Arrange a message so that reading every Nth letter gives it back.

use std::time::Duration;

use hardcase_core::{Cases, Flaw, Reader, Rules, Writer, halvings};

pub const LARGEST_STEP: usize = 1_000;
pub const LONGEST_TEXT: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub step: usize,
    /// Letters of either case, and spaces.
    pub text: Vec<u8>,
}

/// Capital letters.
pub type Ciphertext = Vec<u8>;

pub struct Encryption;

impl Rules for Encryption {
    type Case = Message;
    type Answer = Ciphertext;

    const NAME: &'static str = "encryption";
    const CASES: Cases = Cases::Until { terminator: "0", most: 150 };
    const TIME_LIMIT: Duration = Duration::from_secs(5);
    const MEMORY_LIMIT_MIB: u64 = 128;

    fn read(input: &mut Reader) -> Result<Message, Flaw> {
        let step = input.int("N", 1..=LARGEST_STEP)?;
        input.end_line()?;
        let line = input.rest_of_line("a message")?;
        input.limit("the length of a message", line.len(), 1..=LONGEST_TEXT)?;
        let mut text = line.to_vec();
        if !input.is_strict() {
            text.iter_mut().for_each(|byte| *byte = if *byte == b'\t' { b' ' } else { *byte });
        }
        let allowed = |byte: &u8| ((byte | 0x20).wrapping_sub(b'a') < 26) | (*byte == b' ');
        // With no early exit, many bytes are tested at once.
        if !text.iter().fold(true, |all, byte| all & allowed(byte)) {
            return Err(input.refuse_at(
                text.iter().take_while(|it| allowed(it)).count(),
                "a letter or a space",
            ));
        }
        if text.trim_ascii().is_empty() {
            return Err(input.broken("expected a message with a letter, found only spaces"));
        }
        input.end_line()?;
        Ok(Message { step, text })
    }

    fn write(message: &Message, out: &mut Writer) {
        out.line([message.step]);
        out.word(&message.text).end_line();
    }

    fn write_answer(_: &Message, ciphertext: &Ciphertext, out: &mut Writer) {
        out.word(ciphertext).end_line();
    }

    fn label(message: &Message, ciphertext: &Ciphertext) -> Option<&'static str> {
        let reordered = (2..ciphertext.len()).contains(&message.step);
        Some(if reordered { "reordered" } else { "order kept" })
    }

    fn simplify(message: &Message, take: &mut dyn FnMut(Message) -> bool) -> bool {
        let mut offer = |text| take(Message { text, ..*message });
        let text = &message.text;
        // Only the ends of a long text are cut finely: its length is what matters then.
        let mut cuts = halvings(text.len() / 2).flat_map(|count| {
            let starts = (0..=text.len() - count).rev().step_by(count).take(16).chain([0]);
            starts.map(move |from| [&text[..from], &text[from + count..]].concat())
        });
        let alphabet = text.iter().zip((b'A'..=b'Z').cycle());
        cuts.any(&mut offer)
            || offer(alphabet.map(|(&old, new)| if old == b' ' { old } else { new }).collect())
    }
}
