use hardcase_core::{Generator, Recipe, Size, Source, Strictness, Validator};
use hardcase_ctd::Script;

use super::scripts::{EXACT, OTHERS, accepts, damaged, made, parse};

#[test]
fn commands_take_these_inputs_and_refuse_those() {
    let rules: [(&str, &[&str], &[&str]); 19] = [
        ("INT(-5,10)", &["-5", "0", "10"], &["", "-0", "01", "+1", "11", "-6", "-", "1 ", "1\n"]),
        ("INT(0,10^20)", &["100000000000000000000"], &["100000000000000000001"]),
        (
            "FLOAT(-1,100)",
            &["1", "-0.0", "1e2", "1.5E+1", "5e-1"],
            &[".5", "1.", "01", "1e01", "1e", "100.00000000000000000001"],
        ),
        ("FLOAT(0,99,x,FIXED)", &["1.5"], &["1e1"]),
        ("FLOAT(0,99,x,SCIENTIFIC)", &["15e-1"], &["1.5"]),
        ("FLOATP(0,99,1,2)", &["1.5", "1.50", "1.5e1"], &["1", "1.500", "0.5e1", "10.5e0"]),
        (r#"STRING("a\101\t\"\\\q")"#, &["aA\t\"\\\\q"], &["a"]),
        ("STRING(\"a\\\r\nb\") # INT(1,1)\r\nNEWLINE\r\n", &["ab\n"], &["ab\r\n"]),
        (r#"REGEX("a|ab|abc") STRING("d")"#, &["ad", "abcd"], &["d"]),
        (r#"REGEX("a*") STRING("a")"#, &[], &["a", "aa"]),
        (r#"REGEX("(a{1,2}b?){2}.")"#, &["aa\n", "aabaabx"], &["ab\n", "aaaaaa"]),
        (r#"REGEX("[]a-c[:digit:]-]+[^\n]\.")"#, &["]b7-x."], &["a\n.", "axx"]),
        (r#"REGEX("(a*)*b{1,1000000}$")"#, &["b", "aabb"], &["aa"]),
        ("REPI(i,3,SPACE) INT(i,i) END INT(-i,-i)", &["0 1 2-3"], &["0 1 2 -3"]),
        ("WHILEI(i,!ISEOF,SPACE) INT(1,9) END ASSERT(i<3)", &["", "1 2"], &["1 ", "1 2 3"]),
        (r#"IF(MATCH("xy")) REGEX(".") ELSE INT(1,1) END"#, &["y", "1"], &["z", ""]),
        (
            "REPI(i,2) INT(1,2,a[i]) SPACE FLOAT(1,2,b[i]) SPACE END ASSERT(UNIQUE(a,b))",
            &["1 1 1 2 "],
            &["1 1.0 1 1 "],
        ),
        (
            "SET(a[0,1]=1,a[7,7]=2,a[0,1]=3) FLOAT(0,9,x) ASSERT(INARRAY(x,a))",
            &["2", "3.0"],
            &["1"],
        ),
        ("SET(a[0]=1) UNSET(a) INT(1,2,a[1]) SET(a[2]=2) ASSERT(UNIQUE(a))", &["1"], &["2"]),
    ];
    for (text, valid, invalid) in rules {
        let script = parse(text);
        for input in valid.iter().chain(invalid) {
            let verdict = script.validate(input.as_bytes(), Strictness::Strict).unwrap();
            assert_eq!(verdict.is_ok(), valid.contains(input), "{text} on {input:?}: {verdict:?}");
        }
    }
}

#[test]
fn arithmetic_is_exact_and_binds_as_in_checktestdata() {
    for fact in [
        "-7/2 == -3 && -7%2 == -1 && 7%-2 == 1 && 7/2.0 == 3.5",
        "-(10^30+1)/10^30 == -1 && -(10^30+1)%10^30 == -1",
        "-2^2 == -4 && 2^3^2 == 64 && 0^0 == 1 && 0.5^2 == 0.25",
        "9223372036854775807+1 == 2^63 && -2^63/-1 == 2^63",
        "0.1+0.2 == 0.3 && 1/3.0*3 == 1 && 1e30 == 10^30",
        "(1+2)*3 == 9 && ((1) < 2) && \"ab\" < \"b\" && STRLEN(\"ab\") == 2",
        "!(1==1 || 1==1 && 1==2)",
        "!1==2 && 1==2",
    ] {
        assert!(accepts(&parse(&format!("ASSERT({fact})")), b""), "{fact}");
        assert!(!accepts(&parse(&format!("ASSERT(!({fact}))")), b""), "{fact}");
    }
}

#[test]
fn a_flaw_has_its_place_and_white_space_can_be_forgiven() {
    let script = parse("INT(1,9,n) NEWLINE REP(n,SPACE) INT(1,5,a) END NEWLINE");
    let flaw = |input: &[u8], strictness| script.validate(input, strictness).unwrap().unwrap_err();
    let words = "line 2, column 3: expected a to be from 1 to 5, found `6`";
    assert_eq!(flaw(b"2\n1 6\n", Strictness::Strict).to_string(), words);
    assert_eq!(flaw(b"2\r\n1 6\r\n", Strictness::Lenient).to_string(), words);
    assert_eq!(flaw(b"2\n1\n", Strictness::Lenient).line(), 2);
    for input in ["2\r\n1 2\r\n", " 2 \n1 \t2", "2\n1 2 \n\n"].map(str::as_bytes) {
        assert!(!accepts(&script, input));
        assert_eq!(script.validate(input, Strictness::Lenient).unwrap().unwrap().len(), 1);
        assert_eq!(script.tidy(input).unwrap(), b"2\n1 2\n");
    }
}

#[test]
fn an_outline_has_limits_and_what_counts_each_list() {
    let script = parse("INT(1,9,n) NEWLINE REP(n-1,SPACE) FLOAT(0,n,a) END NEWLINE");
    let outline = script.outline(b"3\n1.5 2.0\n").unwrap();
    let field = outline.field("a").unwrap();
    assert_eq!([field.lo, field.least, field.greatest, field.hi], [0, 15, 20, 30]);
    assert_eq!(outline.lists[0].bounds, [2, 6, 9]);
    assert_eq!(outline.lists[0].count.as_ref().unwrap().span, 0..1);
    assert_eq!(Vec::from_iter(outline.into_counts().into_iter().map(|field| field.name)), ["n"]);
}

#[test]
fn a_scripts_own_mistake_is_a_fault() {
    for (text, words) in [
        ("\nINT(1,n)", "`INT(1,n)` (test.ctd, line 2) uses `n`, which is not set"),
        ("SET(a[1]=1,b=a[2])", "`a[2]`"),
        ("SET(a=1/0)", "divides by zero"),
        ("INT(0,1e3)", "needs an integer"),
        ("ASSERT(1 == \"1\")", "needs a number"),
        ("REP(-1) END", "needs a count"),
        ("SET(a=2^-1)", "needs an exponent"),
        ("SET(a=9^999999999)", "300000 digits"),
        ("SET(a=2) WHILE(1==1) SET(a=a*a) END", "300000 digits"),
        ("REP(4000000000) END", "limit on steps"),
    ] {
        let fault = parse(text).validate(b"1", Strictness::Lenient).unwrap_err();
        assert!(fault.message.contains(words), "{text}: {fault}");
    }
    let fault = parse("INT(1,n)").generate(&mut Source::random(0, Size::Small), Recipe::default());
    assert!(fault.unwrap_err().message.contains("not set"));
}

#[test]
fn a_bad_or_oversized_script_is_refused() {
    for (text, words) in [
        ("REP(1)".to_owned(), "expected `END`, found the end"),
        ("ELSE".into(), "no block to close"),
        ("INT(010,11)".into(), "cannot start with 0"),
        ("STRING(\"a".into(), "not closed"),
        ("REGEX(\"a{2,1}\")".into(), "bad regex"),
        ("FLOAT(0,1e99999)".into(), "2000 for a float"),
        (" ".repeat(70_000), "65536 bytes"),
        ("EOF ".repeat(2_001), "2000 commands"),
        ("REP(1) ".repeat(40), "32 levels"),
        (format!("SET(a={}1)", "-".repeat(40)), "32 levels"),
        (format!("SET(a={}1)", "a+".repeat(500)), "400 terms"),
        (format!("REGEX(\"{}\")", "(".repeat(40)), "32 levels"),
    ] {
        let flaw = Script::parse("", text.as_bytes()).unwrap_err();
        assert!(flaw.message().contains(words), "{words}: {flaw}");
    }
}

#[test]
fn damaged_scripts_never_panic_and_make_only_valid_inputs() {
    let pieces = ["", "0", "9", "-", "n", "i", ".5", "*", "(", "\"", "!", "^2", " SPACE ", " EOF "];
    let mut parsed = 0;
    for text in EXACT.iter().chain(&OTHERS) {
        let input = made(&parse(text), 0, Size::Small).input;
        for seed in 0..150 {
            let text = damaged(text.as_bytes(), &pieces, seed);
            let Ok(script) = Script::parse("", &text) else { continue };
            parsed += 1;
            let _ = (script.outline(&input), script.to_spec());
            let mut source = Source::from_bytes(&text[text.len() / 3..], Size::Small);
            let made = script.generate(&mut source, Recipe::default()).ok().flatten();
            for input in made.map(|made| made.input).into_iter().chain(script.tidy(&input)) {
                assert!(accepts(&script, &input), "{}", String::from_utf8_lossy(&text));
            }
        }
    }
    assert!(parsed > 200, "{parsed}");
}
