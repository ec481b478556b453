//! Choose the blocks that leave the defender best off.

use std::cmp::Ordering;

use hardcase_core::{CheckFn, Flaw, Judgement, Reader, Rules, Writer, compare_answers};

pub const MOST_CREATURES: usize = 16;
/// The limit on both power and toughness.
pub const LARGEST_STAT: u16 = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Creature {
    pub power: u16,
    pub toughness: u16,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fight {
    pub attackers: Vec<Creature>,
    pub defenders: Vec<Creature>,
}

/// For each defender, the attacker that it blocks, counted from 0.
pub type Blocks = Vec<Option<u8>>;

impl Creature {
    /// What the creature counts for in the score.
    pub fn worth(self) -> i32 {
        i32::from(self.power) + i32::from(self.toughness)
    }
}

pub struct Combat;

impl Rules for Combat {
    type Case = Fight;
    type Answer = Blocks;

    const NAME: &'static str = "combat";
    const CHECKER: Option<CheckFn<Fight>> = Some(|fights, output, reference| {
        compare_answers(fights, output, reference, read_blocks, compare_scores)
    });

    fn read(input: &mut Reader) -> Result<Fight, Flaw> {
        let attackers = read_side(input, "the number of attackers")?;
        let defenders = read_side(input, "the number of defenders")?;
        Ok(Fight { attackers, defenders })
    }

    fn write(fight: &Fight, out: &mut Writer) {
        for side in [&fight.attackers, &fight.defenders] {
            out.glue("[");
            for (index, creature) in side.iter().enumerate() {
                out.glue(if index == 0 { "[" } else { ", [" }).glue_int(creature.power);
                out.glue(", ").glue_int(creature.toughness).glue("]");
            }
            out.glue("]").end_line();
        }
    }

    fn write_answer(_: &Fight, blocks: &Blocks, out: &mut Writer) {
        for (defender, block) in blocks.iter().enumerate() {
            if let Some(attacker) = *block {
                out.glue("[").glue_int(defender).glue(", ").glue_int(attacker).glue("]").end_line();
            }
        }
    }

    fn label(_: &Fight, blocks: &Blocks) -> Option<&'static str> {
        let blocked = blocks.iter().flatten().fold(0_u32, |set, attacker| set | 1 << attacker);
        Some(match blocks.iter().flatten().count() {
            0 => "no block",
            blockers if blockers == blocked.count_ones() as usize => "single blocks",
            _ => "ganging up",
        })
    }

    fn explain(fight: &Fight, blocks: &Blocks) -> Option<String> {
        let (mut account, mut damage) = (String::new(), 0);
        for (index, &attacker) in fight.attackers.iter().enumerate() {
            let clash = Clash::new(fight, blocks, index);
            account += &format!("{} {}\n", describe("attacker", index, attacker), clash.fate());
            for (place, &blocker) in clash.blockers.iter().enumerate() {
                let name = describe("defender", blocker, fight.defenders[blocker]);
                let fate = if clash.victims >> place & 1 == 1 { "dies" } else { "survives" };
                account += &format!("  {name} blocks it and {fate}\n");
            }
            damage += clash.damage_to_player;
        }
        let score = halve(doubled_score(fight, blocks));
        Some(format!("{account}damage to the player: {damage}\nscore: {score}\n"))
    }

    fn simplify(fight: &Fight, take: &mut dyn FnMut(Fight) -> bool) -> bool {
        let cuts = cuts(&fight.attackers).flat_map(|attackers| {
            cuts(&fight.defenders)
                .map(move |defenders| Fight { attackers: attackers.clone(), defenders })
        });
        let divided = [100, 30, 10, 5, 3, 2]
            .map(|by| map_stats(fight, |it| (it.power.div_ceil(by), it.toughness.div_ceil(by))));
        // Lowering one number alone tends to change who dies.
        let trimmed = [9, 7, 5].map(|parts| {
            map_stats(fight, |it| {
                (it.power - it.power / parts, it.toughness - it.toughness / parts)
            })
        });
        cuts.chain(divided).chain(trimmed).filter(|simpler| simpler != fight).any(take)
    }
}

/// The side without a half, without one creature, and whole. None of them is empty.
fn cuts(side: &[Creature]) -> impl Iterator<Item = Vec<Creature>> + use<'_> {
    let halves = side.chunks(side.len().div_ceil(2).max(1)).filter(|_| side.len() > 2);
    let without_one = (0..side.len()).map(|index| [&side[..index], &side[index + 1..]].concat());
    let all = halves.map(<[_]>::to_vec).chain(without_one).chain([side.to_vec()]);
    all.filter(|side| !side.is_empty())
}

fn map_stats(fight: &Fight, change: impl Fn(&Creature) -> (u16, u16)) -> Fight {
    let changed = |side: &[Creature]| {
        side.iter().map(&change).map(|(power, toughness)| Creature { power, toughness }).collect()
    };
    Fight { attackers: changed(&fight.attackers), defenders: changed(&fight.defenders) }
}

fn read_side(input: &mut Reader, count: &str) -> Result<Vec<Creature>, Flaw> {
    let mut list = ListReader { input, word: b"", at: 0 };
    let mut side = Vec::with_capacity(MOST_CREATURES);
    list.expect(b'[', "`[`")?;
    while !list.accept(b']', "the rest of the list")? {
        if side.len() == MOST_CREATURES {
            let wanted = format!("`]`, as a side has at most {MOST_CREATURES} creatures");
            return Err(list.input.refuse_at(list.at, wanted));
        }
        if !side.is_empty() {
            list.expect(b',', "`,` or `]`")?;
        }
        side.push(list.creature()?);
    }
    if list.at < list.word.len() {
        return Err(list.input.refuse_at(list.at, "the end of the line"));
    }
    input.limit(count, side.len(), 0..=MOST_CREATURES)?;
    if side.is_empty() {
        input.warn(format!("{count} is 0"));
    }
    input.end_line()?;
    Ok(side)
}

/// Reads brackets, commas and numbers, wherever the spaces between them fall.
struct ListReader<'input, 'text> {
    input: &'input mut Reader<'text>,
    word: &'text [u8],
    at: usize,
}

impl ListReader<'_, '_> {
    fn creature(&mut self) -> Result<Creature, Flaw> {
        self.expect(b'[', "`[`")?;
        let power = self.stat("a power", 0)?;
        self.expect(b',', "`,`")?;
        let toughness = self.stat("a toughness", 1)?;
        self.expect(b']', "`]`")?;
        Ok(Creature { power, toughness })
    }

    fn stat(&mut self, name: &str, least: u16) -> Result<u16, Flaw> {
        let length = self.rest(name)?.iter().take_while(|byte| !b"[],".contains(byte)).count();
        self.at += length;
        self.input.int_within(name, self.at - length..self.at, least..=LARGEST_STAT)
    }

    fn expect(&mut self, mark: u8, wanted: &str) -> Result<(), Flaw> {
        if self.accept(mark, wanted)? { Ok(()) } else { Err(self.input.refuse_at(self.at, wanted)) }
    }

    fn accept(&mut self, mark: u8, wanted: &str) -> Result<bool, Flaw> {
        let found = self.rest(wanted)?.first() == Some(&mark);
        self.at += usize::from(found);
        Ok(found)
    }

    /// What is left of this word, or else the next word.
    fn rest(&mut self, wanted: &str) -> Result<&[u8], Flaw> {
        if self.at == self.word.len() {
            (self.word, self.at) = (self.input.word(wanted)?, 0);
        }
        Ok(&self.word[self.at..])
    }
}

fn read_blocks(fight: &Fight, output: &mut Reader) -> Result<Blocks, Flaw> {
    let (mut blocks, mut waiting) = (vec![None; fight.defenders.len()], None);
    while !output.at_end() {
        let (word, mut at) = (output.word("a block")?, 0);
        while at < word.len() {
            let length = number_length(word, at);
            if length == 0 && !word[at].is_ascii_punctuation() {
                return Err(output.refuse_at(at, "a number or punctuation"));
            }
            if length > 0 {
                if fight.attackers.is_empty() || blocks.is_empty() {
                    return Err(output.refuse("no block, as a side is empty"));
                }
                let part = at..at + length;
                if let Some(defender) = waiting.take() {
                    let last = fight.attackers.len() as u8 - 1;
                    blocks[defender] = Some(output.int_within("an attacker", part, 0..=last)?);
                } else {
                    let defender = output.int_within("a defender", part, 0..=blocks.len() - 1)?;
                    if blocks[defender].is_some() {
                        return Err(output.broken(format!("defender {defender} blocks twice")));
                    }
                    waiting = Some(defender);
                }
            }
            at += length.max(1);
        }
    }
    match waiting {
        Some(defender) => Err(output.broken(format!(
            "expected the attacker that defender {defender} blocks, found the end of the file"
        ))),
        None => Ok(blocks),
    }
}

/// The length of the number at `at`, or 0. The dash in `0-1` is punctuation; in `0,-1` it is a
/// sign.
fn number_length(word: &[u8], at: usize) -> usize {
    let sign = usize::from(word[at] == b'-' && (at == 0 || b"[({,".contains(&word[at - 1])));
    let digits = word[at + sign..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    if digits == 0 { 0 } else { sign + digits }
}

fn compare_scores(fight: &Fight, found: &Blocks, reference: &Blocks) -> Judgement {
    let [found, best] = [found, reference].map(|blocks| doubled_score(fight, blocks));
    let why = |how| format!("the blocks score {}, {how} {}", halve(found), halve(best));
    match found.cmp(&best) {
        Ordering::Equal => Judgement::Right,
        Ordering::Less => Judgement::Wrong(why("but the best score is")),
        Ordering::Greater => Judgement::BadReference(why("which beats the reference's")),
    }
}

/// Twice the defender's score, which is a whole number.
pub fn doubled_score(fight: &Fight, blocks: &Blocks) -> i32 {
    let costs = fight.attackers.iter().enumerate().map(|(index, attacker)| {
        let clash = Clash::new(fight, blocks, index);
        let survivor = if clash.attacker_dies { 0 } else { attacker.worth() };
        2 * (survivor + clash.worth_of_victims) + clash.damage_to_player
    });
    2 * fight.defenders.iter().map(|it| it.worth()).sum::<i32>() - costs.sum::<i32>()
}

/// What comes of one attacker's attack, when it splits its damage as well as it can.
struct Clash {
    blockers: Vec<usize>,
    /// A bit for each of the `blockers`.
    victims: u32,
    worth_of_victims: i32,
    attacker_dies: bool,
    damage_to_player: i32,
}

impl Clash {
    fn new(fight: &Fight, blocks: &Blocks, index: usize) -> Self {
        let Creature { power, toughness } = fight.attackers[index];
        let blockers =
            Vec::from_iter((0..blocks.len()).filter(|&it| blocks[it] == Some(index as u8)));
        let (worth_of_victims, victims) = best_split(power, &blockers, &fight.defenders);
        let damage_taken: u16 = blockers.iter().map(|&it| fight.defenders[it].power).sum();
        let damage_to_player = if blockers.is_empty() { power.into() } else { 0 };
        let attacker_dies = damage_taken >= toughness;
        Self { blockers, victims, worth_of_victims, attacker_dies, damage_to_player }
    }

    fn fate(&self) -> String {
        match (self.blockers.is_empty(), self.attacker_dies) {
            (true, _) => format!("is not blocked and deals {}", self.damage_to_player),
            (false, true) => "dies".to_owned(),
            (false, false) => "survives".to_owned(),
        }
    }
}

/// The most worth that `damage` can kill, and a bit for each of the `blockers` that it takes.
fn best_split(damage: u16, blockers: &[usize], defenders: &[Creature]) -> (i32, u32) {
    let Some((&last, others)) = blockers.split_last() else { return (0, 0) };
    let spared = best_split(damage, others, defenders);
    let Some(left) = damage.checked_sub(defenders[last].toughness) else { return spared };
    let (worth, victims) = best_split(left, others, defenders);
    spared.max((worth + defenders[last].worth(), victims | 1 << others.len()))
}

fn describe(role: &str, index: usize, creature: Creature) -> String {
    format!("{role} {index} ({}/{})", creature.power, creature.toughness)
}

fn halve(doubled: i32) -> f64 {
    f64::from(doubled) / 2.0
}
