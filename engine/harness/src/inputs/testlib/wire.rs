//! What hardcase orders from a validator that runs backwards, and what that reports. `tries.h` has
//! the same records, all of 64-bit words.

use hardcase_core::Size;

/// Defines each enum for Rust, and `ENUMS` to define them all for C++.
macro_rules! shared_enums {
    ($($(#[$about:meta])* $name:ident { $($(#[$note:meta])* $variant:ident),* $(,)? })*) => {
        $(
            $(#[$about])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub enum $name { $($(#[$note])* $variant),* }

            impl $name {
                #[allow(dead_code, reason = "only some of them are ever reported")]
                fn numbered(number: i64) -> Option<Self> {
                    [$(Self::$variant),*].get(usize::try_from(number).ok()?).copied()
                }
            }
        )*
        pub const ENUMS: &str = concat!(
            "namespace hardcase {\nenum Size { Tiny, Small, Medium, Max };\n",
            $("enum ", stringify!($name), " { ", $(stringify!($variant), ", ",)* "};\n",)*
            "}\n"
        );
    };
}

shared_enums! {
    Mode {
        Random,
        /// A failed `ensure` is counted, and the run goes on.
        Lenient,
        /// The same, but it stops there.
        Halting,
        Replay,
    }
    /// All but the first two make every count as large as it may be.
    Style { Biased, Even, Biggest, Smallest, Largest, Path, Star }
    Outcome { Refused, Accepted, TooLarge, Slow }
    Kind { Integer, Real, Patterned, Unpatterned, Letter, Ending }
    Role {
        Value,
        /// It limits later values, as a number of vertices does.
        Bound,
        Count,
        /// The count of parts that have counts of their own.
        Cases,
    }
    /// A way to choose that keeps some promise.
    Constraint {
        Free, NotZero, NotTop,
        NotNext,
        NotAboveNext, BelowNext, NotAboveSecond, BelowSecond,
        AtMostOther, BelowOther, AtLeastOther,
        Distinct,
        /// A new pair, with the number before it.
        Pairs,
        /// With the next number: a new edge, or a new one that leads to a higher vertex.
        Simple, Forward,
        /// A spanning tree and then new edges: shuffled, with the parent first, or with it last.
        Tree, TreeDown, TreeUp,
        Parent, Rising, Increasing, Falling, Decreasing, Convex, Concave,
        Odd, Double, Prime, PowerOfTwo,
        /// From 1 to so many, for a read that leaves its limits to an `ensure`.
        Billion, UpTo1e5, Hundred,
        Index, Constant, Least, Most,
        /// A token that is parsed by hand as a count.
        Tally,
        Signed, Natural, Digits, Upper, Binary, Balanced, Blank,
        /// Any of the letters of the rule's word, that very word, or any word.
        Letters, Spelt, Words,
    }
}

/// How one site chooses. A site is a place in the validator that reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    pub key: i64,
    pub role: Role,
    pub constraint: Constraint,
    /// A place in the vocabulary.
    pub word: usize,
    /// The key of the site that gives its limit or its length, or 0.
    pub other: i64,
}

#[derive(Clone, Copy, Debug)]
pub struct Order<'a> {
    pub seed: u64,
    pub mode: Mode,
    pub style: Style,
    pub size: Size,
    /// The most that a count may be, and the most cases.
    pub cap: i64,
    pub cases: i64,
    /// The most values in all.
    pub budget: i64,
    pub tries: i64,
    pub milliseconds: i64,
    /// The key of a site that always takes the value `probe`, or 0.
    pub probed: i64,
    pub probe: i64,
    /// The role of a site that has no rule.
    pub unknown: Role,
    /// Whether cases go on until one that is all zeros.
    pub closes: bool,
    pub rules: &'a [Rule],
    pub replayed: &'a [i64],
}

impl Order<'_> {
    pub fn encode(&self, vocabulary: &[String]) -> Vec<u8> {
        let mut words = vec![self.seed as i64, self.mode as i64, self.style as i64];
        words.extend([self.size as i64, self.cap, self.cases, self.budget, self.tries]);
        words.extend([self.milliseconds, self.probed, self.probe, self.unknown as i64]);
        words.extend([self.closes.into(), self.rules.len() as i64]);
        for rule in self.rules {
            let Rule { key, role, constraint, word, other } = *rule;
            words.extend([key, role as i64, constraint as i64, word as i64, other]);
        }
        words.push(self.replayed.len() as i64);
        words.extend(self.replayed);
        let text = vocabulary.join("\0") + "\0";
        words.push(text.len() as i64);
        words.into_iter().flat_map(i64::to_ne_bytes).chain(text.into_bytes()).collect()
    }
}

/// What one run saw of a site.
#[derive(Clone, Debug)]
pub struct Site {
    pub key: i64,
    pub kind: Kind,
    pub visits: i64,
    /// The widest bounds that it was given.
    pub lo: i64,
    pub hi: i64,
    pub last: i64,
    /// The greatest length that it could choose, or 0.
    pub longest: i64,
    pub name: String,
}

#[derive(Clone, Debug)]
pub struct Report {
    pub outcome: Outcome,
    /// Failed assertions, in a lenient run.
    pub flaws: i64,
    /// A bit for each assertion that failed.
    pub broken: u64,
    /// Reads and letters.
    pub weight: i64,
    /// Whether the order kept some count below its limit, and whether a refusal cut one down.
    pub was_capped: bool,
    pub was_cut: bool,
    /// The place in `sites` of the last read before the first flaw.
    pub blamed: usize,
    /// In order of first use.
    pub sites: Vec<Site>,
    /// Each as value, least and greatest.
    pub draws: Vec<[i64; 3]>,
    pub input: Vec<u8>,
}

impl Report {
    pub fn decode(report: &[u8], input: Vec<u8>) -> Option<Self> {
        let ([outcome, flaws, broken, values, letters, capped, cut, blamed, count, _], mut rest) =
            words(report)?;
        let mut sites = Vec::new();
        for _ in 0..count {
            let ([key, kind, visits, lo, hi, last, longest], after) = words(rest)?;
            let name;
            (name, rest) = after.split_first_chunk::<40>()?;
            let name = String::from_utf8_lossy(name).trim_end_matches('\0').to_owned();
            let kind = Kind::numbered(kind)?;
            sites.push(Site { key, kind, visits, lo, hi, last, longest, name });
        }
        let draws = rest.chunks(24).filter_map(words).map(|(draw, _)| draw).collect();
        let (outcome, weight) = (Outcome::numbered(outcome)?, values + letters);
        let (broken, blamed) = (broken as u64, blamed as usize);
        let (was_capped, was_cut) = (capped != 0, cut != 0);
        Some(Self {
            outcome,
            flaws,
            broken,
            weight,
            was_capped,
            was_cut,
            blamed,
            sites,
            draws,
            input,
        })
    }

    /// For a run that broke down before it could report.
    pub fn of_nothing(outcome: Outcome) -> Self {
        let (flaws, broken, weight, was_capped, was_cut, blamed, sites, draws, input) =
            Default::default();
        Self { outcome, flaws, broken, weight, was_capped, was_cut, blamed, sites, draws, input }
    }

    pub fn is_valid(&self) -> bool {
        self.outcome == Outcome::Accepted && self.flaws == 0
    }

    pub fn site(&self, key: i64) -> Option<&Site> {
        self.sites.iter().find(|site| site.key == key)
    }
}

fn words<const N: usize>(bytes: &[u8]) -> Option<([i64; N], &[u8])> {
    let (head, rest) = bytes.split_at_checked(8 * N)?;
    Some((head.as_chunks::<8>().0.first_chunk::<N>()?.map(i64::from_ne_bytes), rest))
}
