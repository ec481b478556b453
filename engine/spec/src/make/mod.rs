//! Makes an input as a spec describes it.

mod aims;
mod arranging;
mod direction;
mod draft;
mod estimate;
mod families;
mod field_roles;
mod gap;
mod graph;
mod killers;
mod long;
mod loops;
mod network;
mod numbers;
mod order;
mod pace;
mod pattern;
mod pieces;
mod plan;
mod planting;
mod quantifiers;
mod repair;
mod script;
mod search;
mod shortfall;
mod text;
mod wording;

use hardcase_core::{Fill, Odometer, Size, Source};

use crate::Literals;

use crate::program::{Block, Field, Form, Program, Span, Step, TableId};
use crate::state::{MOST_STEPS, State};
use crate::value::{Trouble, Worked};
use estimate::{Estimate, Guess, Measure, VALUE_WEIGHT};
pub use families::{Family, Style, Topic, families};
pub use pattern::{Pattern, Scale};
pub use plan::Plan;
pub use shortfall::Shortfall;

/// No file is made with more values than this, where 8 characters of text count as one.
pub const MOST_VALUES: i128 = 16_000_000;
/// How often the whole file is drawn again at one size, and how often one pass of a loop.
pub const MOST_FILE_TRIES: u32 = 20_000;
const MOST_PASS_TRIES: u32 = 1_000;
/// By size: the values in a file, unless its least sizes need more.
const USUAL_VALUES: [i128; 4] = [100, 120, 3_000, 2_000_000];
/// Where counts are held down, a file has room for this many values for each of the greatest count.
const VALUES_FOR_A_COUNT: i128 = 12;
/// A file that is packed with small cases holds about this many.
const PACKED_CASES: i128 = 100;
/// By size: the values that may be thrown away before that size is given up.
const MOST_WASTE: [i128; 4] = [2_000, 500_000, 200_000, 4_000_000];

/// By size: after how many tries numbers are moved to keep a promise.
const STUCK_AFTER: [u32; 4] = [u32::MAX, MOST_FILE_TRIES / 2, 100, 8];
/// Sizes are chosen to stay this far below the limit on a file's values, as estimates are rough.
const MARGIN: i128 = 10_000;

/// Why a pass must be drawn again.
#[derive(Clone, Debug)]
pub struct Failure {
    pub span: Span,
    pub why: Why,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Why {
    Broken,
    EmptyRange,
    TooLarge,
    TooFewRows,
    NoRoom,
    NoSuchGraph,
    LooksLikeTheEnd,
    NoValue(Trouble),
}

type Made<T = ()> = Result<T, Failure>;

fn fail<T>(span: &Span, why: Why) -> Made<T> {
    Err(Failure { span: span.clone(), why })
}

#[inline]
fn known<T>(worked: Worked<T>, span: &Span) -> Made<T> {
    worked.or_else(|trouble| fail(span, Why::NoValue(trouble)))
}

#[inline]
fn spell(out: &mut Vec<u8>, value: i128, places: usize) {
    match (places, i64::try_from(value)) {
        (0, Ok(value)) => out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
        _ => out.extend_from_slice(hardcase_core::spell_scaled(value, places).as_bytes()),
    }
}

/// What an input should be like, beyond its size.
#[derive(Clone, Copy, Default)]
pub struct Wishes<'a> {
    pub style: Option<Style>,
    pub scale: Option<&'a Scale<'a>>,
    pub literals: Option<&'a Literals>,
    /// At full size: the greatest count, in place of the limits.
    pub longest: Option<i128>,
}

/// The most that a measure may have reached when the current pass ends.
#[derive(Clone, Copy, Debug)]
struct Ceiling {
    measure: Measure,
    most: i128,
}

struct Maker<'p> {
    program: &'p Program,
    plan: &'p Plan,
    state: State<'p>,
    size: Size,
    fill: Fill,
    style: Option<Style>,
    scale: Option<&'p Scale<'p>>,
    literals: Option<&'p Literals>,
    longest: i128,
    script: script::Script,
    /// Whether queries are aimed at what they ask about.
    aims: bool,
    /// What reading the file will spend on its promises.
    steps: u64,
    /// The current pass of the innermost loop, from 0, and its number of passes.
    place: (i128, i128),
    /// Every token is followed by a space, which the end of its line replaces.
    out: Vec<u8>,
    weight: i128,
    ceilings: Vec<Ceiling>,
    /// Whether values keep near zero, as brute force often needs.
    modest: bool,
    /// Whether values are drawn without bias, to get away from a collision.
    spread: bool,
    /// Values for the next fields, last first.
    given: Vec<i128>,
    /// Supplies the columns of a table, when its distinct rows are being counted through.
    keys: Option<(TableId, Source)>,
    odometers: Vec<Odometer>,
    /// For each field of text, once it has been made.
    alphabets: Vec<Option<text::Alphabet>>,
    /// How many real choices have been made: with none, drawing again is no use.
    draws: u64,
    waste: i128,
    /// Earlier tries at the file, and the most at any pass that is being made.
    file_tries: u32,
    tries: u32,
    shortfall: Option<Shortfall>,
    /// The first size that there was no room for.
    held_down: Option<Span>,
    /// The weight of the most that a failure has thrown away, and its cause.
    loss: Option<(i128, Span)>,
}

/// `Ok(None)` if these choices make no input.
pub fn make(
    program: &Program,
    plan: &Plan,
    source: &mut Source,
    fill: Fill,
    Wishes { style, scale, literals, longest }: Wishes,
) -> Made<Option<(Vec<u8>, Option<Shortfall>)>> {
    // A promise that one size cannot keep by luck, another often can.
    let wanted = source.size();
    let smaller = Size::ALL.into_iter().rev().filter(|&size| size < wanted && size > Size::Tiny);
    let larger = Size::ALL.into_iter().filter(|&size| size > wanted);
    let (mut failure, mut loss, mut cause) = (None::<Failure>, None, None);
    for size in [wanted].into_iter().chain(smaller).chain(larger) {
        let (mut waste, mut tries) = (0, 0);
        let mut cap = longest
            .filter(|_| size == Size::Max)
            .map(|count| count * VALUES_FOR_A_COUNT * VALUE_WEIGHT);
        let made = source.at_size(size, |source| {
            source.attempt(if scale.is_some() { 1 } else { MOST_FILE_TRIES }, |source| {
                let mut maker = Maker::new(program, plan, source, fill);
                (maker.style, maker.scale, maker.literals) = (style, scale, literals);
                maker.longest = longest.unwrap_or(i128::MAX);
                maker.aims = size > Size::Tiny
                    && !plan.aims.is_empty()
                    && !source.is_uniform()
                    && (style.is_some() || source.chance(2, 3));
                (maker.waste, maker.file_tries, maker.loss) = (waste, tries, loss.take());
                maker.ceilings[0].most = cap.unwrap_or(maker.ceilings[0].most);
                if let Some(span) = &cause {
                    maker.give_way(span);
                }
                let Err(why) = maker.block(&program.body, source) else {
                    let cause = cause.clone().filter(|_| size != wanted || cap.is_some());
                    let shortfall = cause.map(Shortfall::Smaller).or_else(|| maker.shortfall());
                    return Some(Some((maker.out, shortfall)));
                };
                maker.note_loss(maker.weight, &why);
                cause = Some(why.span.clone());
                cap = maker.lighter(why.why).or(cap);
                failure = Some(why);
                maker.discard(0, 0);
                (waste, tries, loss) = (maker.waste, tries + 1, maker.loss.take());
                (maker.draws == 0 || maker.has_wasted_too_much()).then_some(None)
            })
        });
        match made.flatten() {
            None if source.is_random() && scale.is_none() => {}
            made => return Ok(made),
        }
    }
    failure.map_or(Ok(None), Err)
}

impl<'p> Maker<'p> {
    fn new(program: &'p Program, plan: &'p Plan, source: &mut Source, fill: Fill) -> Self {
        let size = source.size();
        let mut most = source.scale(USUAL_VALUES) * VALUE_WEIGHT;
        if fill == Fill::Full && plan.loops.iter().any(|it| it.holds_cases) {
            most *= PACKED_CASES;
        }
        if size == Size::Max {
            most = USUAL_VALUES[size as usize] * VALUE_WEIGHT;
            most = plan.largest_case.clamp(most, (MOST_VALUES - MARGIN) * VALUE_WEIGHT);
        }
        Self {
            program,
            plan,
            state: State::new(program, (MOST_VALUES / 4) as usize),
            size,
            fill,
            style: None,
            scale: None,
            literals: None,
            longest: i128::MAX,
            script: script::Script::default(),
            aims: false,
            steps: 0,
            place: (0, 1),
            out: Vec::new(),
            weight: 0,
            ceilings: vec![Ceiling { measure: Measure::Weight, most }],
            modest: size == Size::Small && !source.is_uniform() && source.chance(1, 3),
            spread: false,
            given: Vec::new(),
            keys: None,
            odometers: vec![Odometer::new(); program.tables.len()],
            alphabets: vec![None; program.variables.len()],
            draws: 0,
            waste: 0,
            file_tries: 0,
            tries: 0,
            shortfall: None,
            held_down: None,
            loss: None,
        }
    }

    #[inline]
    fn block(&mut self, block: &'p Block, source: &mut Source) -> Made {
        self.state.start_pass(block);
        let outer = self.ceilings.len();
        for &table in &block.tables {
            self.odometers[table] = Odometer::new();
            if self.plan.budgets[table].is_some() {
                self.ceilings.push(Ceiling { measure: Measure::Sum(table), most: i128::MAX });
            }
        }
        let start = self.start(block, source);
        let made = (0..block.steps.len()).try_for_each(|at| {
            match (self.step(&block.steps[at], &block.steps[at + 1..], source), &start) {
                (Err(_), Some(start)) if self.repair(block, at, start, source) => Ok(()),
                (made, _) => made,
            }
        });
        self.ceilings.truncate(outer);
        made
    }

    /// `rest` is what follows in the same block, for which room must be left.
    #[inline]
    fn step(&mut self, step: &'p Step, rest: &'p [Step], source: &mut Source) -> Made {
        match step {
            Step::Field(field) => self.field(field, rest, source),
            Step::EndLine => {
                self.out.pop_if(|last| *last == b' ');
                self.out.push(b'\n');
                self.weight += 1;
                Ok(())
            }
            Step::Loop(repeat) => self.repeat(repeat, rest, source),
            Step::Either(branches) => {
                self.draws += 1;
                let drawn = source.branch(branches.len());
                let mut in_turn = branches[drawn..].iter().chain(&branches[..drawn]);
                let branch = in_turn.find(|branch| self.size < Size::Max || self.affords(branch));
                self.block(branch.unwrap_or(&branches[drawn]), source)
            }
            Step::If(fork) => {
                let holds = known(self.state.holds(&fork.condition), &fork.span)?;
                self.block(&fork.branches[usize::from(!holds)], source)
            }
            Step::Assign(assign) => known(self.state.assign(assign), &assign.span),
            Step::Require(require) => {
                let before = self.state.steps_left;
                let holds = known(self.state.holds(&require.promise), &require.span)?;
                self.steps += if holds { before - self.state.steps_left } else { 0 };
                match holds {
                    true if self.steps > MOST_STEPS + self.out.len() as u64 => {
                        fail(&require.span, Why::NoValue(Trouble::TooMuchWork))
                    }
                    true => Ok(()),
                    false => fail(&require.span, Why::Broken),
                }
            }
        }
    }

    #[inline]
    fn field(&mut self, field: &'p Field, rest: &'p [Step], source: &mut Source) -> Made {
        if let Some((table, mut keys)) =
            self.keys.take_if(|it| self.program.is_column(field.slot, it.0))
        {
            let made = self.key_field(field, &mut keys);
            self.keys = Some((table, keys));
            return made;
        }
        let Form::Number { lo, hi, places } = &field.form else {
            return self.text(field, rest, source);
        };
        if let Some(value) = self.given.pop() {
            return self.write_number(field, value, *places);
        }
        let range = self.plan.range(&mut self.state, field.slot, lo, hi, *places);
        let range = self.paced(field, known(range, &field.span)?)?;
        let whole = self.within_cell(field, range);
        let range = self.scripted_range(field, whole, source);
        let range = self.aimed_range(field.slot, range, source);
        let mut value = match self.planted_number(field.slot, range, source) {
            Some(value) => value,
            None => self.number(field, range, rest, source)?,
        };
        if self.plan.primes.contains(&field.slot) && self.size > Size::Tiny {
            value = arranging::nearest_prime(value, whole);
        }
        match field.may_be_short {
            true => self.write_short(field, value, range, *places, source),
            false => self.write_number(field, value, *places),
        }
    }

    /// With any number of places, and now and then with zeros at the end.
    fn write_short(
        &mut self,
        field: &Field,
        value: i128,
        (lo, hi): (i128, i128),
        places: usize,
        source: &mut Source,
    ) -> Made {
        let is_free = self.size > Size::Tiny && self.style.is_none();
        let kept = source.branch(if self.size > Size::Tiny { places + 2 } else { 1 }).min(places);
        let rounded = value - value % 10_i128.pow((places - kept) as u32);
        let value = if is_free && (lo..=hi).contains(&rounded) { rounded } else { value };
        let least = if kept > 0 && source.chance(1, 8) { kept } else { 0 };
        self.out.extend(hardcase_core::spell_short(value, places, least).bytes().chain(*b" "));
        self.weight += VALUE_WEIGHT;
        known(self.state.set(field.slot, value), &field.span)
    }

    /// Draws from the whole range, with no regard for size or style.
    fn key_field(&mut self, field: &'p Field, keys: &mut Source) -> Made {
        let Form::Number { lo, hi, places } = &field.form else {
            return self.key_text(field, keys);
        };
        let (lo, hi) = known(self.state.bounds(lo, hi, *places), &field.span)?;
        if lo > hi {
            return fail(&field.span, Why::EmptyRange);
        }
        self.write_number(field, numbers::draw(lo, hi, |range| keys.even(range)), *places)
    }

    #[inline]
    fn write_number(&mut self, field: &Field, value: i128, places: usize) -> Made {
        if let Some(names) = field.names {
            let name = known(self.state.name(names, value), &field.span)?;
            // A name that is listed twice is read as the first.
            if self.state.index_of(names, &name) != Some(value)
                || name.is_empty()
                || name.contains(&b' ')
            {
                return fail(&field.span, Why::Broken);
            }
            self.out.extend(name);
        } else {
            spell(&mut self.out, value, places);
        }
        self.note_target(field.slot, value);
        self.out.push(b' ');
        self.weight += VALUE_WEIGHT;
        known(self.state.set(field.slot, value), &field.span)
    }

    fn estimate(&mut self, measure: Measure, guess: Guess) -> Estimate<'_, 'p> {
        Estimate { program: self.program, plan: self.plan, state: &mut self.state, measure, guess }
    }

    /// How much the measure of ceiling number `index` may still grow, now that the variables up to
    /// `known` have values. `None` if nothing limits it yet.
    fn room(&mut self, index: usize, known: usize) -> Option<i128> {
        let Ceiling { measure, mut most } = self.ceilings[index];
        let Measure::Sum(table) = measure else { return Some(most - self.weight) };
        let scale = self.program.scale_of(table);
        if most == i128::MAX {
            let budget =
                self.plan.budgets[table].as_ref().filter(|it| it.most.is_decided_by(known))?;
            let limit = self.state.work_out(&budget.most).ok()?;
            most = if budget.strictly {
                limit.ceiling(scale).ok()?.saturating_sub(1)
            } else {
                limit.floor(scale).ok()?
            };
        }
        Some(most.saturating_sub(self.state.aggregate(table).ok()?.ceiling(scale).ok()?))
    }

    /// Whether the sums that are limited have room for the branch.
    fn affords(&mut self, branch: &'p Block) -> bool {
        let known = branch.fields().next().map_or(0, |first| first.slot.saturating_sub(1));
        (1..self.ceilings.len()).all(|index| {
            let least = self.estimate(self.ceilings[index].measure, Guess::Least).of(&branch.steps);
            least <= 0 || self.room(index, known).is_none_or(|room| least <= room)
        })
    }

    /// Goes back to an earlier length and weight.
    fn discard(&mut self, length: usize, weight: i128) {
        self.waste += 2 + (self.weight - weight) / VALUE_WEIGHT;
        self.out.truncate(length);
        self.weight = weight;
    }

    /// Whether drawing again has been tried enough. Only a random source can draw again.
    fn is_stuck(&self, source: &Source) -> bool {
        let size = self.size as usize;
        self.size > Size::Tiny
            && (!source.is_random()
                || self.tries.max(self.file_tries) >= STUCK_AFTER[size]
                || self.size == Size::Small && self.waste > MOST_WASTE[size] / 2)
    }

    fn has_wasted_too_much(&self) -> bool {
        self.waste > MOST_WASTE[self.size as usize]
    }
}
