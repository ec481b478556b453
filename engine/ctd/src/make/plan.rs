//! What a generator needs to know ahead: which numbers are sizes, and what to draw again.

use crate::program::{Action, Command, Expr, Loop, Names, Numeral, Program, Test, Times};

/// How far ahead a number looks for the assertions that it must meet.
const MOST_LOOKAHEAD: usize = 40;
/// A larger number that bounds others is no count of things.
const MOST_LABELS: i64 = 10_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Value,
    Size,
    /// The number of cases in the file.
    Cases,
}

/// What is known of one command. Places are within its block.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub role: Role,
    /// The later commands that can judge its value before anything else is read.
    pub guards: Vec<usize>,
    /// Whether its value decides if a `WHILE` goes on; or, of a `WHILE`, whether any does.
    pub steers: bool,
    /// If it is the first command to draw again when an assertion fails, the place of that.
    pub retried_through: Option<usize>,
    /// Of a `WHILE`: the limit that an assertion puts on a counter in it.
    pub most_passes: Option<usize>,
}

#[derive(Debug)]
pub struct Plan {
    /// By command.
    pub facts: Vec<Facts>,
    /// By table: whether it is asserted to be unique.
    pub is_unique: Vec<bool>,
}

fn numeral(command: &Command) -> Option<(&Numeral, usize)> {
    let Action::Number(numeral) = &command.action else { return None };
    Some((numeral, numeral.target.as_ref()?.name))
}

impl Plan {
    pub fn new(program: &Program) -> Self {
        let all = Vec::from_iter(program.commands.iter().flat_map(Command::all));
        let asserted = Vec::from_iter(all.iter().flat_map(|command| match &command.action {
            Action::Assert(test) => test.conjuncts(),
            _ => Vec::new(),
        }));
        let mut plan = Self {
            facts: vec![Facts::default(); program.command_count],
            is_unique: vec![false; program.tables.len()],
        };
        for test in &asserted {
            if let Test::Unique(table) = test {
                plan.is_unique[*table] = true;
            }
        }
        plan.block(program, &program.commands);
        for command in &all {
            match &command.action {
                Action::Loop(repeat) => {
                    plan.block(program, &repeat.body);
                    plan.steer(program, command, &asserted);
                }
                Action::If(_, then, otherwise) => {
                    plan.block(program, then);
                    plan.block(program, otherwise);
                }
                _ => {}
            }
        }
        plan.find_sizes(&program.commands, &mut Names::new());
        plan.find_cases(program);
        plan
    }

    pub fn has_cases(&self) -> bool {
        self.facts.iter().any(|facts| facts.role == Role::Cases)
    }

    /// Goes backwards. `wanted` has the variables that some size below depends on.
    fn find_sizes(&mut self, commands: &[Command], wanted: &mut Names) {
        let mut labelled = Names::new();
        for command in commands.iter().rev() {
            match &command.action {
                Action::Number(Numeral { lo, hi, target: Some(target), float: None }) => {
                    let is_modest = matches!(hi, Expr::Constant(hi)
                        if hi.small().is_some_and(|hi| hi <= MOST_LABELS));
                    let is_label = labelled.remove(&target.name) && is_modest;
                    if wanted.contains(&target.name) || is_label {
                        self.facts[command.id].role = Role::Size;
                        wanted.retain(|&name| name != target.name || !target.indices.is_empty());
                        wanted.extend(lo.names());
                    }
                }
                Action::Set(pairs) => {
                    for (target, value) in pairs.iter().rev() {
                        if wanted.contains(&target.name) {
                            wanted.extend(value.names());
                        }
                    }
                }
                Action::Loop(repeat) => {
                    if let Times::While(test) = &repeat.times
                        && !self.facts[command.id].steers
                    {
                        let changed = command.writes();
                        let limits = test.atoms().into_iter().flat_map(|atom| match atom {
                            Test::Compare(_, sides) => sides.iter().flat_map(Expr::names).collect(),
                            _ => Names::new(),
                        });
                        wanted.extend(limits.filter(|name| !changed.contains(name)));
                    }
                    self.find_sizes(&repeat.body, wanted);
                    if let Times::Count(count) = &repeat.times {
                        wanted.extend(count.names());
                    }
                    labelled.extend(labels(command));
                }
                Action::If(_, then, otherwise) => {
                    let mut other = wanted.clone();
                    self.find_sizes(then, wanted);
                    self.find_sizes(otherwise, &mut other);
                    wanted.extend(other);
                }
                Action::Assert(test) => wanted.extend(lengths(test)),
                _ => {}
            }
        }
    }

    /// The file's only number outside its only loop, if the passes have sizes of their own.
    fn find_cases(&mut self, program: &Program) {
        let mut parts = program.commands.iter().filter(|command| {
            !command.is_silent() && !matches!(command.action, Action::Newline | Action::Eof)
        });
        if let (Some(count), Some(cases), None) = (parts.next(), parts.next(), parts.next())
            && let Some((_, name)) = numeral(count)
            && let Action::Loop(Loop { times: Times::Count(times), body, .. }) = &cases.action
            && times.names().contains(&name)
            && body.iter().all(|command| !command.uses(program).contains(&name))
            && cases.all().iter().any(|command| self.facts[command.id].role == Role::Size)
        {
            self.facts[count.id].role = Role::Cases;
        }
    }

    fn steer(&mut self, program: &Program, command: &Command, asserted: &[&Test]) {
        let Action::Loop(Loop { times: Times::While(test), body, .. }) = &command.action else {
            return;
        };
        let (names, changed) = (test.names(program), command.writes());
        self.facts[command.id].steers = test.peeks();
        for inner in body.iter().filter(|_| !test.peeks()) {
            if numeral(inner).is_some_and(|(_, name)| names.contains(&name)) {
                self.facts[inner.id].steers = true;
                self.facts[command.id].steers = true;
            }
        }
        let is_read =
            |name| command.all().into_iter().filter_map(numeral).any(|(_, read)| read == name);
        self.facts[command.id].most_passes = asserted.iter().find_map(|test| match test {
            Test::Compare(relation, [Expr::Variable(counter), Expr::Constant(most)])
                if changed.contains(&counter.name)
                    && !relation.holds(std::cmp::Ordering::Greater)
                    && !is_read(counter.name) =>
            {
                usize::try_from(most.small()?).ok()
            }
            _ => None,
        });
    }

    fn block(&mut self, program: &Program, commands: &[Command]) {
        let uses = Vec::from_iter(commands.iter().map(|command| command.uses(program)));
        let writes = Vec::from_iter(commands.iter().map(Command::writes));
        let silent = Vec::from_iter(commands.iter().map(Command::is_silent));
        let tables = program.tables.iter().zip(&self.is_unique).filter(|(_, is)| **is);
        let unique = Names::from_iter(tables.flat_map(|(names, _)| names).copied());
        for (place, command) in commands.iter().enumerate() {
            let asserts =
                command.all().iter().any(|inner| matches!(inner.action, Action::Assert(_)));
            let is_read = matches!(command.action, Action::Number(_) | Action::Regex(..));
            if silent[place] && asserts {
                let mut wanted = uses[place].clone();
                let chooser = (0..place).rev().find(|&earlier| {
                    let matters = !writes[earlier].is_disjoint(&wanted);
                    if matters && silent[earlier] {
                        wanted.extend(&uses[earlier]);
                    }
                    matters && !silent[earlier]
                });
                if let Some(chooser) = chooser {
                    self.facts[commands[chooser].id].retried_through = Some(place);
                }
            } else if is_read && !writes[place].is_empty() {
                let (mut unknown, mut derived) = (Names::new(), writes[place].clone());
                for later in (place + 1..commands.len()).take(MOST_LOOKAHEAD) {
                    if !silent[later] || !uses[later].is_disjoint(&unknown) {
                        unknown.extend(&writes[later]);
                    } else if !uses[later].is_disjoint(&derived) || !writes[later].is_empty() {
                        derived.extend(&writes[later]);
                        self.facts[command.id].guards.push(later);
                    }
                }
                let guards = &mut self.facts[command.id].guards;
                let can_fail = |&guard: &usize| {
                    !matches!(commands[guard].action, Action::Set(_) | Action::Unset(_))
                        || !writes[guard].is_disjoint(&unique)
                };
                guards.truncate(guards.iter().rposition(can_fail).map_or(0, |last| last + 1));
            }
        }
    }
}

/// The variables that bound integers from above inside `command`, as `n` does for vertices.
fn labels(command: &Command) -> Names {
    let names = command.all().into_iter().flat_map(|inner| match &inner.action {
        Action::Number(Numeral { hi, float: None, .. }) => hi.names(),
        _ => Names::new(),
    });
    names.collect()
}

/// The variables that `test` compares with a length.
fn lengths(test: &Test) -> Names {
    let names = test.conjuncts().into_iter().flat_map(|test| match test {
        Test::Compare(_, [Expr::Length(_), other] | [other, Expr::Length(_)]) => other.names(),
        _ => Names::new(),
    });
    names.collect()
}
