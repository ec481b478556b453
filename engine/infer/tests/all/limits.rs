use std::cell::Cell;

use hardcase_core::{Size, derive_seed, fingerprint};
use hardcase_infer::{MOST_BYTES_STUDIED, MOST_QUESTIONS, MOST_TESTS, infer};

use crate::{accepts, draw, inferred, parse};

fn refusal(tests: &[&[u8]]) -> String {
    infer(tests, None, &[]).unwrap_err().message
}

#[test]
fn what_cannot_be_used_is_refused() {
    assert!(refusal(&[]).contains("not 0"));
    assert!(refusal(&vec![&b"1\n"[..]; MOST_TESTS + 1]).contains("not 5001"));
    assert!(refusal(&[&vec![b'1'; MOST_BYTES_STUDIED + 1]]).contains("limit of 32 MiB"));
    assert!(refusal(&[b"1 \xff\n"]).contains("not text"));
    assert!(refusal(&[b"1\0\n"]).contains("not text"));
}

#[test]
fn ragged_numbers_have_no_structure() {
    let line = |row| "77 ".repeat(1 + derive_seed(1, row) as usize % 9) + "\n";
    let ragged = String::from_iter((0..200).map(line));
    assert!(refusal(&[ragged.as_bytes()]).contains("no structure"));
}

#[test]
fn a_fickle_validator_gets_only_so_many_questions() {
    let widths = [6, 5, 4, 6, 3, 5, 6, 2, 4, 6, 5, 3, 6, 4];
    let (test, questions) =
        (String::from_iter(widths.map(|width| ["707"; 6][..width].join(" ") + "\n")), Cell::new(0));
    let validator = |input: &[u8]| {
        questions.set(questions.get() + 1);
        input == test.as_bytes() || (input.len() < 999 && !fingerprint(input).is_multiple_of(3))
    };
    let inferred = inferred(&[&test], Some(&validator));
    assert!(accepts(&inferred.spec, test.as_bytes()));
    assert!(
        inferred.text.contains("The questions ran out"),
        "{} {}",
        questions.get(),
        inferred.text
    );
    assert_eq!(questions.get(), MOST_QUESTIONS);
}

#[test]
fn large_tests_are_accepted_though_few_are_studied() {
    let truth = parse("n: 1..5e4\na[n]: -1e9..1e9");
    let large = (0..12).map(|seed| draw(&truth, seed, Size::Max));
    let tests = Vec::from_iter(large.chain([b"3\n1 2 3\n".to_vec()]));
    assert!(tests.iter().map(Vec::len).sum::<usize>() > 2 << 20);
    let spec = inferred(&tests, None).spec;
    assert!(tests.iter().all(|test| accepts(&spec, test)));
}
