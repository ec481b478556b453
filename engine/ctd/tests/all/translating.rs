use hardcase_core::Size;
use hardcase_spec::Spec;

use super::scripts::{EXACT, OTHERS, accepts, damaged, made, parse};

#[test]
fn an_exact_translation_agrees_with_its_script() {
    for text in EXACT {
        let script = parse(text);
        let translation = script.to_spec().expect(text);
        assert!(translation.is_exact, "{}", translation.text);
        let spec = Spec::parse("", translation.text.as_bytes()).unwrap();
        for seed in 0..60 {
            for input in
                [made(&script, seed, Size::Small).input, made(&spec, seed, Size::Small).input]
            {
                let pieces = ["", "0", "1", "2", "3", "9", "-", " ", "\n", "a", "."];
                let copies = (0..10).map(|copy| damaged(&input, &pieces, seed * 10 + copy));
                for input in copies.chain([input.clone()]) {
                    let shown = String::from_utf8_lossy(&input);
                    assert_eq!(
                        accepts(&script, &input),
                        accepts(&spec, &input),
                        "{}{shown:?}",
                        translation.text
                    );
                }
            }
        }
    }
}

#[test]
fn a_translation_keeps_names_bounds_and_promises() {
    let spec = "t: 1..1e4\nrepeat t {\n  n: 1..2e5\n  a[n]: 0..9\n}\nrequire sum(n) <= 2e5\n";
    assert_eq!(parse(EXACT[6]).to_spec().unwrap().text, spec);
    assert!(
        parse(EXACT[7])
            .to_spec()
            .unwrap()
            .text
            .ends_with("require distinct(min(a, b), max(a, b))\n")
    );
}

#[test]
fn what_cannot_be_said_is_a_comment_or_no_spec() {
    for (text, comment) in [
        (OTHERS[0], "# The true bounds are those of INT(1,10^40)."),
        (OTHERS[6], "# Not said: ASSERT(INARRAY(x,a))"),
        (OTHERS[8], "# Not said: ASSERT(a/2 == 0)"),
        ("INT(0,3,k) SPACE REP(k,SPACE) INT(1,2) END NEWLINE", "beside an empty array"),
        ("FLOAT(0,1) NEWLINE", "other ways to write"),
    ] {
        let translation = parse(text).to_spec().expect(text);
        assert!(!translation.is_exact && translation.text.contains(comment), "{translation:?}");
    }
    for text in ["INT(1,2)", "INT(1,2) STRING(\",\") INT(1,2) NEWLINE", OTHERS[2]] {
        assert_eq!(parse(text).to_spec(), None, "{text}");
    }
}
