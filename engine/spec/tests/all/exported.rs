//! The Python validator gives the same verdicts as hardcase's own.

use std::io::Write;
use std::process::{Command, Stdio};

use hardcase_core::{Generator, Recipe, Size, Source, Strictness, Validator};

use super::promises::KEPT_AT_FULL_SIZE;
use super::specs::{RULES, SPECS, parse};

/// Reads a validator and its inputs as JSON, and prints a digit for each input.
const DRIVER: &str = "import json, sys
for line in sys.stdin:
    source, inputs = json.loads(line)
    validator = {'__name__': 'validator'}
    exec(source, validator)
    print(''.join(str(int(validator['complaint'](bytes(it)) is None)) for it in inputs))";

fn damaged(input: &[u8], source: &mut Source) -> Vec<u8> {
    let mut parts: Vec<_> =
        input.split_inclusive(|byte| ends_a_part(*byte, input.len())).map(<[u8]>::to_vec).collect();
    parts.extend(parts.is_empty().then(Vec::new));
    let [at, other] = [(); 2].map(|()| source.even(0..=parts.len() - 1));
    let junk: &[u8] = source.pick(&[
        &b" "[..],
        b"\n",
        b"\r",
        b"\t",
        b"0",
        b"1",
        b"2",
        b"9",
        b"-",
        b"+",
        b".",
        b"a",
        b"S",
        b"\x80",
        b"\0",
        b"9223372036854775808",
    ]);
    let place = source.even(0..=parts[at].len());
    let end = parts[at].len().min(place + source.even(0..=1));
    match source.even(0..=6) {
        0 => drop(parts.remove(at)),
        1 => parts.insert(at, parts[other].clone()),
        2 => parts.swap(at, other),
        3 => parts[at] = parts[other].clone(),
        4 => drop(parts[at].drain(place..end)),
        _ => drop(parts[at].splice(place..end, junk.iter().copied())),
    }
    parts.concat()
}

/// Some inputs are damaged by the token, and others by the line.
fn ends_a_part(byte: u8, length: usize) -> bool {
    byte == b'\n' || (byte == b' ' && length.is_multiple_of(2))
}

#[test]
fn it_agrees_on_valid_and_on_damaged_inputs() {
    let Ok(mut python) = Command::new("python3")
        .args(["-c", DRIVER])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
    else {
        assert!(std::env::var_os("CI").is_none(), "python3 is not installed");
        return writeln!(std::io::stderr(), "SKIPPED: python3 is not installed").unwrap();
    };
    let known = RULES
        .iter()
        .map(|rule| (rule.0, vec![rule.1.as_bytes().to_vec(), rule.2.as_bytes().to_vec()]));
    let mut batches = Vec::new();
    for (text, mut inputs) in
        known.chain(SPECS.iter().chain(KEPT_AT_FULL_SIZE).map(|&text| (text, Vec::new())))
    {
        let spec = parse(text);
        let made = (0..12).map(|seed| {
            spec.require(&mut Source::random(seed, Size::Small), Recipe::default()).unwrap().input
        });
        inputs.extend(made.filter(|input| input.len() < 2_000));
        let mut source = Source::uniform(1, Size::Small);
        for index in 0..inputs.len() {
            inputs.extend(Vec::from_iter((0..25).map(|_| damaged(&inputs[index], &mut source))));
        }
        writeln!(
            python.stdin.as_mut().unwrap(),
            "{}",
            serde_json::json!([spec.python_validator(&[]), inputs])
        )
        .unwrap();
        batches.push((text, spec, inputs));
    }
    let output = String::from_utf8(python.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(output.lines().count(), batches.len());
    for ((text, spec, inputs), verdicts) in batches.iter().zip(output.lines()) {
        for (input, verdict) in inputs.iter().zip(verdicts.chars()) {
            let ours = spec.validate(input, Strictness::Strict).unwrap();
            assert_eq!(
                ours.is_ok(),
                verdict == '1',
                "{text}\n{:?}\n{ours:?}",
                String::from_utf8_lossy(input)
            );
        }
    }
    assert!(['0', '1'].iter().all(|&verdict| output.matches(verdict).count() > 2_000));
}
