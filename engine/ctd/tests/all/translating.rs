use hardcase_core::{Generator, Recipe, Size, Source, Strictness, Validator, derive_seed};
use hardcase_ctd::Script;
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

#[test]
fn a_changed_script_that_translates_exactly_still_agrees() {
    let pieces = ["", "0", "1", "-", "n", "i", "+1", "-1", "*2", "!", " SPACE ", " NEWLINE "];
    let mut compared = 0;
    for (text, seed) in EXACT.iter().flat_map(|text| (0..400).map(move |seed| (text, seed))) {
        let text = damaged(text.as_bytes(), &pieces, seed);
        let Ok(script) = Script::parse("", &text) else { continue };
        let Some(translation) = script.to_spec().filter(|translation| translation.is_exact) else {
            continue;
        };
        let spec = Spec::parse("", translation.text.as_bytes()).unwrap();
        for (generator, seed) in [&script as &dyn Generator, &spec]
            .into_iter()
            .flat_map(|generator| (0..4).map(move |seed| (generator, seed)))
        {
            let choices = Vec::from_iter((0..200).map(|place| derive_seed(seed, place) as i64 % 7));
            let made =
                generator.generate(&mut Source::replay(choices, Size::Small), Recipe::default());
            let Ok(Some(made)) = made else { continue };
            let Ok(verdict) = script.validate(&made.input, Strictness::Strict) else { continue };
            let shown = [&text, &made.input].map(|text| String::from_utf8_lossy(text));
            assert_eq!(
                verdict.is_ok(),
                accepts(&spec, &made.input),
                "{shown:?}\n{}",
                translation.text
            );
            compared += 1;
        }
    }
    assert!(compared > 1_000, "{compared}");
}
