//! The promises are checked here, on the text, and not by the validators that made it.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use hardcase_core::{Cancel, Generated, Generator, Method, Recipe, Size, Source};
use hardcase_run::{BuildOptions, Host, HostOptions, System};
use tempfile::TempDir;

use super::TestlibGenerator;
use crate::{Context, Event};

struct Turn {
    generator: Option<TestlibGenerator>,
    warnings: Vec<String>,
    _folder: TempDir,
}

/// The plain build, which nothing runs, leaves `code` out.
fn turn(include: &str, code: &str) -> Turn {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("testlib.h", include_str!("tiny_testlib.h"));
    write("own.h", "#include \"testlib.h\"\n");
    write(
        "v.cpp",
        &format!("#include {include}\n#ifdef inf\n{code}\n#else\nint main() {{}}\n#endif\n"),
    );
    // Warm runs need a helper only as a janitor.
    let (cache, helper) = (Some(folder.path().join("cache")), Some("true".into()));
    let host =
        Host::with(Cancel::default(), HostOptions { cache, helper, system: Some(System::Native) });
    let validator = host.build(&folder.path().join("v.cpp"), &BuildOptions::default()).unwrap();
    let warnings = Arc::new(Mutex::new(Vec::new()));
    let heard = Arc::clone(&warnings);
    let sink = move |event: Event| {
        if let Event::Warning(words) = event {
            heard.lock().unwrap().push(words.to_owned());
        }
    };
    let context = Context { host, sink: Arc::new(sink), jobs: 1 };
    let generator = TestlibGenerator::new(&context, &validator, &[], &[]).unwrap();
    Turn { generator, warnings: warnings.lock().unwrap().clone(), _folder: folder }
}

impl Turn {
    fn make(&self, source: &mut Source, method: Method) -> Generated {
        let recipe = Recipe { method, ..Recipe::default() };
        self.generator.as_ref().unwrap().require(source, recipe).unwrap()
    }

    /// Each is also made again from its choices.
    fn texts(&self, size: Size, count: u64) -> BTreeSet<String> {
        let text = |seed| {
            let mut source = Source::random(seed, size).recorded();
            let made = self.make(&mut source, Method::General);
            let mut again = Source::replay(source.into_recording().values(), size);
            assert_eq!(self.make(&mut again, Method::General), made);
            String::from_utf8(made.input).unwrap()
        };
        (0..count).map(text).collect()
    }

    fn family(&self, place: usize) -> (String, Option<String>) {
        let made = self.make(&mut Source::random(1, Size::Max), Method::Family(place));
        (String::from_utf8(made.input).unwrap(), made.shortfall.map(|shortfall| shortfall.words))
    }
}

fn numbers(line: &str) -> Vec<usize> {
    line.split(' ').map(|word| word.parse().unwrap()).collect()
}

const TREES: &str = r#"
#include <cassert>
int vertex(InStream &in, int n) { return in.readInt(1, n, "v"); }
int main() {
    registerValidation();
    int cases = inf.readInt(1, 1000, "t"), total = 0;
    inf.readEoln();
    while (cases--) {
        int n = inf.readInt(2, 3000, "n");
        total += n;
        inf.readEoln();
        std::vector<int> uses(n + 1), up(n + 1);
        for (int label : inf.readInts(n, 1, n, "p")) ensuref(!uses[label]++, "%d twice", label);
        inf.readEoln();
        auto root = [&](int at) { while (up[at]) at = up[at]; return at; };
        for (int edge = 1; edge < n; edge++) {
            int from = root(vertex(inf, n));
            inf.readSpace();
            int to = root(vertex(inf, n));
            inf.readEoln();
            assert(from != to);
            if (from != to) up[from] = to;
        }
    }
    ensure(total <= 3000);
    inf.readEof();
}"#;

/// For each case, the degrees of its vertices.
fn degrees(text: &str) -> Vec<Vec<usize>> {
    let mut lines = text.lines().map(numbers);
    let mut next = || lines.next().unwrap();
    let cases = next()[0];
    let case = |_| {
        let n = next()[0];
        assert_eq!(BTreeSet::from_iter(next()), (1..=n).collect());
        let (mut parts, mut degrees) = (Vec::from_iter(0..n), vec![0; n]);
        for ends in (1..n).map(|_| next()) {
            let [kept, joined] = [parts[ends[0] - 1], parts[ends[1] - 1]];
            assert_ne!(kept, joined, "a cycle in {text}");
            parts.iter_mut().filter(|part| **part == joined).for_each(|part| *part = kept);
            ends.iter().for_each(|end| degrees[end - 1] += 1);
        }
        degrees
    };

    (0..cases).map(case).collect()
}

#[test]
fn cases_of_permutations_and_trees_come_in_every_size() {
    let turn = turn("\"own.h\"", TREES);
    for (size, most, variety) in
        [(Size::Tiny, 3, 10), (Size::Small, 8, 30), (Size::Medium, 200, 35)]
    {
        let texts = turn.texts(size, 40);
        assert!(texts.len() >= variety, "{} at {size:?}", texts.len());
        assert_eq!(
            texts.iter().flat_map(|text| degrees(text)).map(|tree| tree.len()).max(),
            Some(most)
        );
    }
    turn.texts(Size::Max, 3).iter().for_each(|text| drop(degrees(text)));
    let generator = turn.generator.as_ref().unwrap();
    let names = Vec::from_iter(generator.families().into_iter().map(|family| family.name));
    assert_eq!(names, ["one-biggest-case", "all-smallest", "all-largest", "path", "star"]);
    for (place, highest) in [(3, 2), (4, 2999)] {
        let (text, shortfall) = turn.family(place);
        let [tree] = &degrees(&text)[..] else { panic!("not one case") };
        assert_eq!((tree.len(), tree.iter().max(), shortfall), (3000, Some(&highest), None));
    }
}

const TEXT: &str = r#"
int main() {
    int width = inf.readInt(1, 5000), depth = 0;
    ensure(width <= 500);
    inf.readSpace();
    inf.readStrictDouble(-1.5, 2.25, 2, 2);
    inf.readSpace();
    inf.readUnsignedLong(1ULL << 63, ~0ULL);
    inf.readEoln();
    std::string row = inf.readToken();
    ensure(int(row.size()) == width);
    for (char cell : row) ensure(cell == '.' || cell == '#');
    inf.readEoln();
    inf.readLine("[A-C]{2}\\ x+");
    while (!inf.eof()) {
        depth += inf.readWord("push|pop") == "push" ? 1 : -1;
        if (depth < 0 || depth > 1000) quitf(_fail, "the stack");
        inf.readEoln();
    }
    inf.readEof();
}"#;

#[test]
fn text_keeps_to_patterns_and_to_checks_by_hand() {
    let turn = turn("\"testlib.h\"", TEXT);
    let texts = turn.texts(Size::Small, 60);
    for text in &texts {
        let lines = Vec::from_iter(text.lines());
        let [width, real, huge] = Vec::from_iter(lines[0].split(' '))[..] else { panic!("{text}") };
        assert!((-1.5..=2.25).contains(&real.parse::<f64>().unwrap()));
        assert_eq!(real.split_once('.').unwrap().1.len(), 2);
        assert!(huge.parse::<u64>().unwrap() >= 1 << 63);
        assert_eq!(lines[1].matches(['.', '#']).count().to_string(), width);
        assert!(lines[2].trim_start_matches(['A', 'B', 'C']).starts_with(" x"), "{text}");
        let mut stack = 0_u32;
        for &line in &lines[3..] {
            stack = if line == "push" { stack + 1 } else { stack.checked_sub(1).unwrap() };
        }
    }
    assert!(texts.iter().filter(|text| text.contains("pop")).count() >= 10);
    let (biggest, shortfall) = turn.family(0);
    assert!(biggest.starts_with("500 ") && shortfall.is_some(), "{shortfall:?}");
}

#[test]
fn only_a_testlib_validator_that_cannot_be_turned_gets_a_warning() {
    let other = turn("<cstdio>", "");
    assert!(other.generator.is_none() && other.warnings.is_empty());
    for (code, why) in [
        ("int main() { inf.readSomethingNew(); }", "readSomethingNew"),
        ("int main() { inf.readInt(1, 9); return 3; }", "refused all"),
    ] {
        let Turn { generator, warnings, .. } = turn("\"testlib.h\"", code);
        assert!(generator.is_none() && warnings.concat().contains(why), "{warnings:?}");
    }
}
