//! The `hardcase` crate. Most of this is checked by being compiled.

#[path = "../../release/example.rs"]
mod example;

use std::borrow::Cow;
use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{Range, RangeInclusive};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::process::ExitCode;
use std::time::Duration;

use example::BestStretch;
use hardcase::{
    AnswerOf, Case, CaseOf, Cases, CheckFn, Family, Figure, File, Flaw, Int, Judgement, Plant,
    Problem, Reader, Relation, RelationFn, Rules, Size, Solve, Source, Strictness, Subject, Total,
    Writer,
};

type Read<T> = Result<T, Flaw>;

macro_rules! signatures {
    ($($function:expr => $signature:ty;)*) => { $(let _: $signature = $function;)* };
}

macro_rules! implements {
    ($($kind:ty),+ => $($bounds:tt)+) => {{
        fn check<T: $($bounds)+>() {}
        $(check::<$kind>();)+
    }};
}

/// `'a` is of a borrow, `'t` of a reader's text, and `N` is any integer.
#[expect(dead_code, clippy::type_complexity)]
fn functions<'a, 't: 'a, N: Int, T: Clone, P: Problem>() {
    type Draw<T> = fn(&mut Source) -> T;
    signatures! {
        hardcase::main => fn(Vec<Subject>) -> ExitCode;
        hardcase::catalogue => fn() -> Vec<Subject>;
        hardcase::assert_verified::<P> => fn();
        hardcase::expect_same => fn(&u8, &u8) -> Result<(), String>;
        hardcase::compare_tokens_by => fn(&[u8], &[u8], fn(&[u8], &[u8]) -> bool) -> Judgement;
        hardcase::compare_answers => fn(
            &[T], &[u8], &[u8], fn(&T, &mut Reader) -> Read<N>, fn(&T, &N, &N) -> Judgement,
        ) -> Judgement;
        Subject::of::<P> => fn() -> Subject;
        Subject::named => fn(Subject, &str) -> Subject;
        Case::generate => Draw<Option<Case<P>>>;
        Case::cases => fn(&Case<P>) -> &[CaseOf<P>];
        Case::text => fn(&Case<P>) -> Vec<u8>;
        Case::agrees => fn(&Case<P>) -> bool;
        Case::assert_agrees => fn(&Case<P>);
        Cases::most => fn(Cases) -> usize;
        Figure::graph => fn(Vec<String>, Vec<([usize; 2], String)>, bool) -> Figure;
        File::all_in => fn(&'a str) -> Vec<File>;
        File::all_in => fn(std::path::PathBuf) -> Vec<File>;
        Flaw::new => fn(&[u8], Range<usize>, &'a str) -> Flaw;
        Flaw::span => fn(&Flaw) -> Range<usize>;
        Flaw::line => fn(&Flaw) -> usize;
        Flaw::column => fn(&Flaw) -> usize;
        Flaw::message => fn(&Flaw) -> &str;
        Size::ALL => [Size; 4];
        Size::name => fn(Size) -> &'static str;
        Size::named => fn(&str) -> Option<Size>;

        Source::random => fn(u64, Size) -> Source;
        Source::replay => fn(Vec<i64>, Size) -> Source;
        Source::is_uniform => fn(&Source) -> bool;
        Source::size => fn(&Source) -> Size;
        Source::scale => fn(&Source, [N; 4]) -> N;
        Source::int => fn(&mut Source, RangeInclusive<N>) -> N;
        Source::count => fn(&mut Source, RangeInclusive<N>) -> N;
        Source::even => fn(&mut Source, RangeInclusive<N>) -> N;
        Source::branch => fn(&mut Source, usize) -> usize;
        Source::pick => fn(&mut Source, &[T]) -> T;
        Source::chance => fn(&mut Source, u32, u32) -> bool;
        Source::shuffle => fn(&mut Source, &mut [P]);
        Source::list => fn(&mut Source, RangeInclusive<usize>, Draw<P>) -> Vec<P>;
        Source::repeat => fn(&mut Source, usize, Draw<P>) -> Vec<P>;
        Source::span => fn(&mut Source, Draw<P>) -> P;
        Source::bulk => fn(&mut Source, Draw<P>) -> P;
        Source::seed => Draw<u64>;
        Source::at_size => fn(&mut Source, Size, Draw<P>) -> P;
        Source::attempt => fn(&mut Source, u32, Draw<Option<P>>) -> Option<P>;

        Reader::new => fn(&'t [u8], Strictness) -> Reader<'t>;
        Reader::finish => fn(&mut Reader<'t>) -> Read<Vec<Flaw>>;
        Reader::int => fn(&mut Reader<'t>, &str, RangeInclusive<N>) -> Read<N>;
        Reader::decimal => fn(&mut Reader<'t>, &str, usize, RangeInclusive<i128>) -> Read<i128>;
        Reader::int_within => fn(&mut Reader<'t>, &str, Range<usize>, RangeInclusive<N>) -> Read<N>;
        Reader::word => fn(&mut Reader<'t>, &'a str) -> Read<&'t [u8]>;
        Reader::rest_of_line => fn(&mut Reader<'t>, &'a str) -> Read<&'t [u8]>;
        Reader::accept => fn(&mut Reader<'t>, &str) -> Read<bool>;
        Reader::comes_next => fn(&Reader<'t>, &str) -> bool;
        Reader::at_end => fn(&Reader<'t>) -> bool;
        Reader::end_line => fn(&mut Reader<'t>) -> Read<()>;
        Reader::terminator => fn(&mut Reader<'t>, &str) -> Read<()>;
        Reader::is_strict => fn(&Reader<'t>) -> bool;
        Reader::allow_empty_line => fn(&mut Reader<'t>);
        Reader::allow_extra_spaces => fn(&mut Reader<'t>);
        Reader::line_ahead => fn(&Reader<'t>) -> &'t [u8];
        Reader::line_is => fn(&Reader<'t>, &str) -> bool;
        Reader::repeat
            => fn(&mut Reader<'t>, &str, usize, fn(&mut Reader<'t>) -> Read<P>) -> Read<Vec<P>>;
        Reader::limit => fn(&mut Reader<'t>, &str, N, RangeInclusive<N>) -> Read<()>;
        Reader::token_span => fn(&Reader<'t>) -> Range<usize>;
        Reader::flaw => fn(&Reader<'t>, Range<usize>, &'a str) -> Flaw;
        Reader::refuse => fn(&Reader<'t>, &'a str) -> Flaw;
        Reader::refuse_at => fn(&Reader<'t>, usize, &'a str) -> Flaw;
        Reader::broken => fn(&Reader<'t>, String) -> Flaw;
        Reader::warn => fn(&mut Reader<'t>, String);
        Reader::unexpected => fn(&Reader<'t>, &'a str) -> Flaw;

        Writer::with_capacity => fn(usize) -> Writer;
        Writer::int => fn(&mut Writer, N) -> &mut Writer;
        Writer::decimal => fn(&mut Writer, i128, usize) -> &mut Writer;
        Writer::word => fn(&'a mut Writer, &'a str) -> &'a mut Writer;
        Writer::glue => fn(&mut Writer, Vec<u8>) -> &mut Writer;
        Writer::glue_int => fn(&mut Writer, N) -> &mut Writer;
        Writer::end_line => fn(&mut Writer);
        Writer::line => fn(&mut Writer, Vec<N>);
        Writer::into_bytes => fn(Writer) -> Vec<u8>;
    }
}

/// Every item of the traits, and each alias as what it stands for.
#[expect(dead_code, clippy::type_complexity)]
fn traits<R: Rules<Case = C, Answer = A>, P: Problem<Rules = R>, C, A>() {
    signatures! {
        R::NAME => &'static str;
        R::CASES => Cases;
        R::TOTAL => Option<Total<C>>;
        R::TIME_LIMIT => Duration;
        R::MEMORY_LIMIT_MIB => u64;
        R::CHECKER => Option<CheckFn<C>>;
        R::label => fn(&C, &A) -> Option<&'static str>;
        R::draw => fn(&C) -> Option<String>;
        R::figure => fn(&C) -> Option<Figure>;
        R::explain => fn(&C, &A) -> Option<String>;
        R::simplify => fn(&C, &mut dyn FnMut(C) -> bool) -> bool;
        [P::TINY_DOMAIN, P::ORACLE_REACH] => [&'static str; 2];
        P::FAMILIES => &'static [Family<R>];
        P::RELATIONS => &'static [Relation<R>];
        P::PLANT => Option<Plant<R>>;
        P::solve => fn(&CaseOf<P>) -> AnswerOf<P>;
        P::files => fn() -> Vec<File>;
        None::<CheckFn<C>> => Option<fn(&[C], &[u8], &[u8]) -> Judgement>;
        None::<Plant<R>> => Option<fn(&mut Source) -> Option<(C, A)>>;
        None::<Solve<R>> => Option<fn(&C) -> A>;
        None::<RelationFn<R>> => Option<fn(&C, &A, Solve<R>, &mut Source) -> Result<(), String>>;
        |name, defeats| Family { name, defeats, generate: P::generate }
            => fn(&'static str, &'static str) -> Family<R>;
        |name, holds| Relation { name, holds } => fn(&'static str, RelationFn<R>) -> Relation<R>;
        |name, most, of| Total { name, most, of }
            => fn(&'static str, u64, fn(&C) -> u64) -> Total<C>;
    }
}

/// Users build these with literals and match them without a wildcard, so they cannot grow.
#[expect(dead_code, clippy::type_complexity)]
fn data(judgement: Judgement, cases: Cases, size: Size, strictness: Strictness) {
    let _: Option<String> = match judgement {
        Judgement::Right => None,
        Judgement::Wrong(why) | Judgement::BadReference(why) => Some(why),
    };
    let _: (&'static str, usize) = match cases {
        Cases::One => ("", 1),
        Cases::Counted { most } => ("", most),
        Cases::Until { terminator, most } => (terminator, most),
    };
    let (Size::Tiny | Size::Small | Size::Medium | Size::Max) = size;
    let (Strictness::Lenient | Strictness::Strict) = strictness;
    signatures! {
        |path, contents| File { path, contents } => fn(String, Cow<'static, [u8]>) -> File;
        |rows| Figure::Board { rows } => fn(Vec<Vec<String>>) -> Figure;
        |points, lines, directed| Figure::Points { points, lines, directed }
            => fn(Vec<([f64; 2], String)>, Vec<([usize; 2], String)>, bool) -> Figure;
    }
    implements!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize => Int);
    implements!(Cases, Size, Strictness => Copy + Debug + Eq + Send + Sync);
    implements!(File, Flaw, Judgement => Clone + Debug + Eq + Send + Sync);
    implements!(Figure, Source, Writer, Case<BestStretch> => Clone + Debug + Send + Sync);
    implements!(Reader, Source, Writer, Total<u8> => Debug + UnwindSafe + RefUnwindSafe);
    implements!(Case<BestStretch> => quickcheck::Arbitrary);
    implements!(Figure => PartialEq);
    implements!(Flaw => std::error::Error);
    implements!(Size => Ord + Hash);
    implements!(Subject => Clone + Send + Sync);
    implements!(Writer => Default);
}

#[test]
fn the_example_is_verified() {
    hardcase::assert_verified::<BestStretch>();
}
