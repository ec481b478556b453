//! Draw the face of a clock in characters.

use std::time::Duration;

use hardcase_core::{Cases, CheckFn, Flaw, Judgement, Reader, Rules, Writer, quote};

pub const SIDE: usize = 51;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Time {
    pub hour: u8,
    pub minute: u8,
}

/// The rows from the top, frame included.
pub type Face = [[u8; SIDE]; SIDE];

pub struct Clock;

impl Rules for Clock {
    type Case = Time;
    type Answer = Face;

    const NAME: &'static str = "clock";
    const CASES: Cases = Cases::Until { terminator: "END", most: 1_440 };
    const TIME_LIMIT: Duration = Duration::from_secs(5);
    const MEMORY_LIMIT_MIB: u64 = 128;
    const CHECKER: Option<CheckFn<Time>> = Some(compare_lines);

    fn read(input: &mut Reader) -> Result<Time, Flaw> {
        const WANTED: &str = "a time, H:MM";
        let token = input.word(WANTED)?;
        let [hours @ .., b':', tens @ b'0'..=b'5', units @ b'0'..=b'9'] = token else {
            return Err(input.refuse(WANTED));
        };
        let hour = input.int_within("H", 0..hours.len(), 0..=23)?;
        let minute = (tens - b'0') * 10 + (units - b'0');
        input.limit("MM", minute, 0..=59)?;
        input.end_line()?;
        Ok(Time { hour, minute })
    }

    fn write(time: &Time, out: &mut Writer) {
        out.int(time.hour)
            .glue(":")
            .glue_int(time.minute / 10)
            .glue_int(time.minute % 10)
            .end_line();
    }

    fn write_answer(_: &Time, face: &Face, out: &mut Writer) {
        for row in face {
            out.word(row).end_line();
        }
        out.end_line();
    }

    fn simplify(time: &Time, take: &mut dyn FnMut(Time) -> bool) -> bool {
        (0..time.minute).any(|minute| take(Time { minute, ..*time }))
    }
}

/// Spaces inside a line count. Empty lines and the white space that ends a line do not.
fn compare_lines(_: &[Time], output: &[u8], reference: &[u8]) -> Judgement {
    let lines = |text| {
        let lines = <[u8]>::split(text, |&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
        (1..).zip(lines).filter(|(_, line)| !line.is_empty())
    };
    let mut found = lines(output);
    for (_, expected) in lines(reference) {
        let Some((number, line)) = found.next() else {
            return Judgement::Wrong("expected more rows, found the end of the file".into());
        };
        if line != expected {
            let same = line.iter().zip(expected).take_while(|(a, b)| a == b).count();
            let [expected, found] = [expected, line]
                .map(|it| it.get(same..=same).map_or("the end of the line".into(), quote));
            let column = same + 1;
            return Judgement::Wrong(format!(
                "line {number}, column {column}: expected {expected}, found {found}"
            ));
        }
    }
    found.next().map_or(Judgement::Right, |(number, line)| {
        Judgement::Wrong(format!(
            "line {number}: expected the end of the file, found {}",
            quote(line)
        ))
    })
}
