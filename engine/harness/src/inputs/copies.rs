//! Large inputs that keep a promise which nobody has stated: many copies of a sample, side by side.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use hardcase_core::{
    FamilyInfo, Fault, Generated, Generator, List, Number, Outline, Patience, Recipe, Size, Source,
    Validator, spell_scaled,
};

const LONGEST_SAMPLE: usize = 4 << 10;
const LONGEST_FILE: usize = 4 << 20;
/// By size.
const MOST_COPIES: [usize; 4] = [2, 4, 32, usize::MAX];
/// A way that allows fewer copies than this gives way to a plainer one.
const MANY: usize = 16;

/// How one copy differs from the next. Each always has vertices and indexes of its own.
#[derive(Clone, Copy)]
struct Way {
    /// Its points or intervals lie past those of the last.
    moves: bool,
    renames: bool,
}

const WAYS: [Way; 3] = [
    Way { moves: true, renames: true },
    Way { moves: true, renames: false },
    Way { moves: false, renames: false },
];

pub struct Copies {
    name: String,
    sample: Sample,
    format: Arc<dyn Validator>,
    /// By size: how to copy, and the most copies that are valid.
    plans: [OnceLock<(Way, usize)>; 4],
}

impl Copies {
    /// `None` unless two copies are valid.
    pub fn new(name: String, text: &[u8], format: Arc<dyn Validator>) -> Option<Self> {
        let outline = (text.len() <= LONGEST_SAMPLE).then(|| format.outline(text))??;
        let sample = Sample::new(text, outline)?;
        let copies = Self { name, sample, format, plans: Default::default() };
        (copies.plan(Size::Tiny).1 > 1).then_some(copies)
    }

    fn plan(&self, size: Size) -> (Way, usize) {
        *self.plans[size as usize].get_or_init(|| {
            let most = MOST_COPIES[size as usize].min(LONGEST_FILE / self.sample.text.len());
            let mut best = (WAYS[0], 1);
            for way in WAYS {
                if best.1 < most.min(MANY) {
                    let count = self.most_valid(way, most);
                    best = if count > best.1 { (way, count) } else { best };
                }
            }
            best
        })
    }

    /// To within a sixteenth, since each question is a run of the validator on a long input.
    fn most_valid(&self, way: Way, most: usize) -> usize {
        let (mut good, mut bad) = (1, most + 1);
        while bad - good > 1 + good / 16 {
            let count = if good == 1 { 2 } else { (good * 8).min(good.midpoint(bad)) };
            let is_valid = self.format.passes(&self.sample.copied(way, count), Patience::Much);
            *if is_valid { &mut good } else { &mut bad } = count;
        }
        good
    }
}

impl Generator for Copies {
    fn generate(&self, source: &mut Source, _: Recipe) -> Result<Option<Generated>, Fault> {
        let (way, most) = self.plan(source.size());
        let count = if source.size() == Size::Max { most } else { source.even(most.min(2)..=most) };
        Ok(Some(Generated::new(self.sample.copied(way, count))))
    }

    fn families(&self) -> Vec<FamilyInfo> {
        let defeats = "a search through all the parts of an input together".to_owned();
        vec![FamilyInfo { name: self.name.clone(), defeats }]
    }
}

struct Sample {
    text: Vec<u8>,
    /// Of the lists that lie in no other.
    lists: Vec<Range<usize>>,
    /// Each with what a copy adds to it. In a list, that is for each copy before.
    numbers: Vec<(Number, Step)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    Always(i128),
    IfMoved(i128),
}

fn span_of(list: &List) -> Range<usize> {
    list.bounds[0]..list.bounds[list.bounds.len() - 1]
}

/// `u: 1..n-1, v: u+1..n` are two of the same things, so both get the limits 1 and `n`.
fn widen_ordered_pairs(numbers: &mut [Number]) {
    for place in 1..numbers.len() {
        let [.., first, second] = &mut numbers[..=place] else { continue };
        let gap = second.lo.saturating_sub(first.value);
        if (0..=1).contains(&gap) && [first.hi, first.hi.saturating_add(gap)].contains(&second.hi) {
            (second.lo, first.hi) = (first.lo, second.hi);
        }
    }
}

impl Sample {
    fn new(text: &[u8], Outline { mut numbers, lists: all, .. }: Outline) -> Option<Self> {
        widen_ordered_pairs(&mut numbers);
        let mut lists = Vec::from_iter(all.iter().filter(|list| list.bounds.len() > 1));
        lists.sort_by_key(|list| (span_of(list).start, usize::MAX - span_of(list).end));
        lists.dedup_by(|inner, outer| span_of(inner).start < span_of(outer).end);
        let is_listed = |own: &Number| lists.iter().any(|it| span_of(it).contains(&own.span.start));
        let counts = |list: &List, own: &Number| list.count.iter().any(|it| it.span == own.span);
        let (listed, alone): (Vec<_>, Vec<_>) = numbers.iter().partition(|own| is_listed(own));
        let points_into = |label: &Number, size: &Number| {
            (0..=1).contains(&label.lo) && label.hi == size.value + label.lo - 1
        };
        let growth = |size: &Number| match lists.iter().find(|list| counts(list, size)) {
            Some(list) => list.bounds.len() as i128 - 1,
            None if listed.iter().any(|label| points_into(label, size)) => size.value,
            None => 0,
        };
        let size_of = |label: &Number| alone.iter().find(|size| points_into(label, size));
        let is_value =
            |own: &Number| size_of(own).is_none() && !all.iter().any(|it| counts(it, own));
        let first = listed.first().filter(|own| is_value(own));
        let reach = listed.iter().map(|own| own.value.saturating_abs()).max().unwrap_or(0);
        let step = |own: &Number| match size_of(own) {
            _ if !is_listed(own) => Step::Always(growth(own)),
            Some(size) => Step::Always(growth(size)),
            None if is_value(own) && first.is_some_and(|it| (it.lo, it.hi) == (own.lo, own.hi)) => {
                Step::IfMoved(reach.saturating_mul(2).saturating_add(1))
            }
            None => Step::Always(0),
        };
        let numbers = numbers.iter().map(|own| (own.clone(), step(own))).collect();
        let lists = Vec::from_iter(lists.iter().map(|list| span_of(list)));
        (!lists.is_empty()).then(|| Self { text: text.to_vec(), lists, numbers })
    }

    fn copied(&self, way: Way, count: usize) -> Vec<u8> {
        let (mut out, mut done) = (Vec::new(), 0);
        let plain = Way { renames: false, ..way };
        for list in &self.lists {
            self.write(&mut out, done..list.start, plain, count - 1);
            let items = &self.text[list.clone()];
            let is_text =
                items.iter().all(|byte| byte.is_ascii_graphic() && !byte.is_ascii_digit());
            let is_parted = is_text || items.starts_with(b" ") || items.trim_ascii_end() != items;
            for copy in 0..count {
                out.extend((copy > 0 && !is_parted).then_some(b' '));
                self.write(&mut out, list.clone(), way, copy);
            }
            done = list.end;
        }
        self.write(&mut out, done..self.text.len(), plain, count - 1);
        out
    }

    /// The stretch `span`, as it is after so many `steps`.
    fn write(&self, out: &mut Vec<u8>, span: Range<usize>, way: Way, steps: usize) {
        let mut done = span.start;
        let words = |out: &mut Vec<u8>, text: &[u8]| {
            for run in
                text.chunk_by(|one, next| one.is_ascii_lowercase() == next.is_ascii_lowercase())
            {
                out.extend(run);
                let mut rest = if way.renames && run[0].is_ascii_lowercase() { steps } else { 0 };
                while rest > 0 {
                    out.push(b'a' + (rest % 26) as u8);
                    rest /= 26;
                }
            }
        };
        for (number, step) in self.numbers.iter().filter(|(own, _)| span.contains(&own.span.start))
        {
            let step = match *step {
                Step::IfMoved(_) if !way.moves => continue,
                Step::Always(0) => continue,
                Step::Always(step) | Step::IfMoved(step) => step,
            };
            words(out, &self.text[done..number.span.start]);
            let value = number.value.saturating_add(step.saturating_mul(steps as i128));
            out.extend(spell_scaled(value, number.places).bytes());
            done = number.span.end;
        }
        words(out, &self.text[done..span.end]);
    }
}

#[cfg(test)]
mod tests {
    use hardcase_spec::Spec;

    use super::*;

    fn copied(spec: &str, sample: &str, size: Size) -> Option<String> {
        let spec = Arc::new(Spec::parse("a spec", spec.as_bytes()).unwrap());
        let copies = Copies::new(String::new(), sample.as_bytes(), spec)?;
        let made = copies.require(&mut Source::random(1, size), Recipe::default()).unwrap();
        Some(String::from_utf8(made.input).unwrap())
    }

    #[test]
    fn each_copy_has_its_own_vertices_places_and_names() {
        for (spec, sample, twice) in [
            (
                "n: 1..99, m: 1..99\ngraph(n, m) { u, v, w: 1..9 }",
                "3 1\n1 3 7\n",
                "6 2\n1 3 7\n4 6 7\n",
            ),
            (
                "n: 1..99\nrepeat n { x: 0..999, y: 0..999, r: 1..9 }",
                "1\n2 0 4\n",
                "2\n2 0 4\n11 9 4\n",
            ),
            ("n: 1..99\nrepeat n { s: /[a-z]{1,9}/ }", "2\nab\ncd\n", "4\nab\ncd\nabb\ncdb\n"),
            ("n: 1..99\na[n]: 5..7\nk: 1..3", "2\n5 7\n1\n", "4\n5 7 5 7\n1\n"),
            (
                "n: 2..99, m: 1..99\nrepeat m { u: 1..n-1, v: u+1..n }",
                "4 1\n2 3\n",
                "8 2\n2 3\n6 7\n",
            ),
            ("n: 1..99\na[n]: permutation", "2\n2 1\n", "4\n2 1 4 3\n"),
        ] {
            assert_eq!(copied(spec, sample, Size::Tiny).as_deref(), Some(twice), "{spec}");
        }
    }

    #[test]
    fn full_size_is_near_the_limit_and_a_sample_with_no_list_has_no_copies() {
        let large = copied("n: 1..5000\na[n]: 1..1e9 distinct", "2\n3 1\n", Size::Max).unwrap();
        assert!((4_700..=5_000).contains(&large.lines().next().unwrap().parse().unwrap()));
        assert_eq!(copied("n: 1..99", "5\n", Size::Max), None);
    }
}
