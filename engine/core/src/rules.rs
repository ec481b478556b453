//! What a problem is: its types, its text, its limits and what counts as a right answer.

use std::fmt::Debug;
use std::time::Duration;

use crate::check::Judgement;
use crate::text::{Flaw, Reader, Writer};

/// How an input file holds its cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cases {
    One,
    /// A first line with the number of cases.
    Counted {
        most: usize,
    },
    /// Cases, then a terminator line.
    Until {
        terminator: &'static str,
        most: usize,
    },
}

impl Cases {
    pub fn most(self) -> usize {
        match self {
            Self::One => 1,
            Self::Counted { most } | Self::Until { most, .. } => most,
        }
    }
}

/// A limit on a sum over all the cases of a file.
#[derive(Debug)]
pub struct Total<Case> {
    pub name: &'static str,
    pub most: u64,
    pub of: fn(&Case) -> u64,
}

/// A picture of a case, for reports.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Figure {
    /// Labelled points, with y upwards, and labelled lines between them.
    Points { points: Vec<([f64; 2], String)>, lines: Vec<([usize; 2], String)>, directed: bool },
    /// Rows of cells. Cells with the same text get the same colour.
    Board { rows: Vec<Vec<String>> },
}

impl Figure {
    /// A graph, with its labelled vertices on a circle.
    pub fn graph(vertices: Vec<String>, edges: Vec<([usize; 2], String)>, directed: bool) -> Self {
        let step = std::f64::consts::TAU / vertices.len() as f64;
        let place = |vertex: usize| (step * (vertex as f64 + 0.5)).sin_cos().into();
        let points = vertices.into_iter().enumerate().map(|(at, label)| (place(at), label));
        Self::Points { points: points.collect(), lines: edges, directed }
    }
}

/// Judges `output` against `reference` for the cases of one file.
pub type CheckFn<Case> = fn(cases: &[Case], output: &[u8], reference: &[u8]) -> Judgement;

/// The rules of a problem, written for one case. Files of several cases come for free.
pub trait Rules: 'static {
    /// One case, as data.
    type Case: Clone + Debug + PartialEq;
    /// What a solver makes of one case.
    type Answer: Debug + PartialEq;

    /// What commands call the problem. Give its fuzz target the same name.
    const NAME: &'static str;
    /// How a file holds its cases. By default it holds one.
    const CASES: Cases = Cases::One;
    /// A limit over all the cases of a file.
    const TOTAL: Option<Total<Self::Case>> = None;
    /// For one file; 2 s by default.
    const TIME_LIMIT: Duration = Duration::from_secs(2);
    /// For programs that solve it.
    const MEMORY_LIMIT_MIB: u64 = 256;
    /// Needed when a case has more than one right answer. Otherwise tokens are compared.
    const CHECKER: Option<CheckFn<Self::Case>> = None;

    /// Reads one case, and checks every limit and promise.
    ///
    /// Read a list with [`Reader::repeat`], so that it can be shrunk. For a list of operations,
    /// tell them apart with [`Reader::accept`], and generate them with `Source::branch`.
    fn read(input: &mut Reader) -> Result<Self::Case, Flaw>;

    /// Writes one case, exactly as [`read`](Self::read) takes it.
    fn write(case: &Self::Case, out: &mut Writer);

    /// Writes an answer as a program would print it.
    fn write_answer(case: &Self::Case, answer: &Self::Answer, out: &mut Writer);

    /// The kind of answer, such as "impossible", for reporting the mix that a generator gives.
    fn label(_case: &Self::Case, _answer: &Self::Answer) -> Option<&'static str> {
        None
    }

    /// A picture of the case for people, where that says more than its text.
    fn draw(_case: &Self::Case) -> Option<String> {
        None
    }

    /// The case as a diagram, for reports.
    fn figure(_case: &Self::Case) -> Option<Figure> {
        None
    }

    /// An account of an answer for people.
    fn explain(_case: &Self::Case, _answer: &Self::Answer) -> Option<String> {
        None
    }

    /// Offers simpler cases, boldest first, until `take` takes one; then returns true.
    ///
    /// Only moves that need the problem's meaning belong here, such as cropping a board: the
    /// shrinker already drops list items and lowers numbers. Invalid offers are ignored.
    fn simplify(_case: &Self::Case, _take: &mut dyn FnMut(Self::Case) -> bool) -> bool {
        false
    }
}

/// Reads a whole file, hands each case to `visit`, and gives the warnings.
pub fn visit_cases<R: Rules>(
    input: &mut Reader,
    mut visit: impl FnMut(R::Case),
) -> Result<Vec<Flaw>, Flaw> {
    const COUNT: &str = "the number of cases";
    let mut total = 0;
    let mut read_case = |input: &mut Reader| {
        let case = R::read(input)?;
        if let Some(limit) = R::TOTAL {
            total += (limit.of)(&case);
            // A total has no lower limit for an audit to miss.
            let least = if total <= limit.most { total } else { 0 };
            input.limit(limit.name, total, least..=limit.most)?;
        }
        visit(case);
        Ok(())
    };
    match R::CASES {
        Cases::One => read_case(input)?,
        Cases::Counted { most } => {
            let cases = input.int(COUNT, 1..=most)?;
            input.end_line()?;
            input.repeat(COUNT, cases, read_case)?;
        }
        Cases::Until { terminator, most } => {
            let (mut cases, mut list) = (0, input.start_list(""));
            while !(input.comes_next(terminator) || (cases > 0 && input.at_end())) {
                if cases == most {
                    let wanted = format!("`{terminator}`, as a file holds at most {most} cases");
                    input.word(&wanted)?;
                    return Err(input.refuse(wanted));
                }
                read_case(input)?;
                input.end_item(&mut list);
                cases += 1;
            }
            input.end_list(list);
            input.terminator(terminator)?;
            match cases {
                0 => input.warn("the file holds no case"),
                _ => input.limit(COUNT, cases, 1..=most)?,
            }
        }
    }
    input.finish()
}

/// Reads all the cases of a file.
pub fn read_cases<R: Rules>(input: &mut Reader) -> Result<Vec<R::Case>, Flaw> {
    let mut cases = Vec::new();
    visit_cases::<R>(input, |case| cases.push(case))?;
    Ok(cases)
}

/// Writes `cases` as a whole file.
pub fn write_cases<R: Rules>(cases: &[R::Case]) -> Vec<u8> {
    let mut out = Writer::with_capacity(256);
    if let Cases::Counted { .. } = R::CASES {
        out.line([cases.len()]);
    }
    for case in cases {
        R::write(case, &mut out);
    }
    if let Cases::Until { terminator, .. } = R::CASES {
        out.word(terminator).end_line();
    }
    out.into_bytes()
}

/// `most`, its half, and so on down to 1: the sizes of cut that [`Rules::simplify`] should try.
pub fn halvings(most: usize) -> impl Iterator<Item = usize> + Clone {
    std::iter::successors(Some(most), |count| Some(count / 2)).take_while(|&count| count > 0)
}
