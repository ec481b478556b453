use hardcase::{Flaw, Problem, Reader, Rules, Source, Writer};

/// The greatest sum of one or more neighbouring values.
pub struct BestStretch;

impl Rules for BestStretch {
    type Case = Vec<i64>;
    type Answer = i64;

    const NAME: &'static str = "best-stretch";

    fn read(input: &mut Reader) -> Result<Vec<i64>, Flaw> {
        let n = input.int("n", 1..=100_000)?;
        input.end_line()?;
        let values = input.repeat("n", n, |input| input.int("a value", -1_000..=1_000))?;
        input.end_line()?;
        Ok(values)
    }

    fn write(values: &Vec<i64>, out: &mut Writer) {
        out.line([values.len()]);
        out.line(values.iter().copied());
    }

    fn write_answer(_: &Vec<i64>, best: &i64, out: &mut Writer) {
        out.line([*best]);
    }
}

impl Problem for BestStretch {
    type Rules = Self;

    fn generate(source: &mut Source) -> Option<Vec<i64>> {
        let longest = source.scale([4, 8, 200, 100_000]);
        let largest = source.scale([2, 1_000, 1_000, 1_000]);
        Some(source.list(1..=longest, |source| source.int(-largest..=largest)))
    }

    fn solve(values: &Vec<i64>) -> i64 {
        let best_endings = values.iter().scan(0, |sum: &mut i64, value| {
            *sum = (*sum).max(0) + value;
            Some(*sum)
        });
        best_endings.max().unwrap()
    }

    fn oracle(values: &Vec<i64>) -> i64 {
        let stretches = (1..=values.len()).flat_map(|length| values.windows(length));
        stretches.map(|stretch| stretch.iter().sum()).max().unwrap()
    }

    fn oracle_steps(values: &Vec<i64>) -> f64 {
        (values.len() as f64).powi(3)
    }
}
