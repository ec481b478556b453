//! A user's interactor, as the referee of every program that answers the problem.

use std::time::Duration;

use hardcase_core::{Award, Fault, Judgement, Observed, Reply, Verdict, decode, printable};
use hardcase_package::{CheckerStyle, Convention, Interactor, PerTest};
use hardcase_run::{
    Dialogue, Executable, Feedback, Limits, Played, Program, Referee, Request, Run, Transcript,
};

use super::blame;
use super::ruling::{Breakdown, arguments, is_refusal, ruling};

/// An interactor gets this long, or this many times the program's limit.
const LEAST_TIME: Duration = Duration::from_secs(10);
const TIMES_THE_LIMIT: u32 = 5;
const NEXT_PASS: &str = "nextpass.in";
const LINES_IN_A_FAULT: usize = 8;

/// The answer file for an input that has none, as the stored tests suggest.
#[derive(Clone)]
pub enum UsualAnswer {
    Always(Vec<u8>),
    TheInput,
}

pub struct InteractorProgram {
    programs: PerTest<Program>,
    convention: Convention,
    is_live: bool,
    most_passes: u32,
    usual_answer: UsualAnswer,
}

/// One run of the program, and what the interactor made of it.
struct Pass {
    program: Run,
    /// `None` if the program failed before its output could be shown.
    interactor: Option<Run>,
    /// The interactor's input.
    said: Vec<u8>,
    met_the_end: bool,
    transcript: Vec<u8>,
}

impl UsualAnswer {
    pub fn of(tests: &[(Vec<u8>, Vec<u8>)]) -> Self {
        match tests.first() {
            Some((_, first))
                if tests.len() > 1 && tests.iter().all(|(_, answer)| answer == first) =>
            {
                Self::Always(first.clone())
            }
            Some(_) if tests.iter().all(|(input, answer)| input == answer) => Self::TheInput,
            _ => Self::Always(Vec::new()),
        }
    }
}

impl InteractorProgram {
    pub fn new(
        interactor: &Interactor,
        executable: &Executable,
        usual_answer: UsualAnswer,
        limits: Limits,
    ) -> Self {
        let Interactor { judge, is_live, most_passes } = interactor.clone();
        let programs = judge.arguments.map(|more| {
            let executable = executable.clone().with_arguments(arguments(&judge.convention));
            Program::new(executable.with_arguments(more), limits)
        });
        Self { programs, convention: judge.convention, is_live, most_passes, usual_answer }
    }

    fn pass(
        &self,
        (program, request): (&Program, Request),
        (judge, own): (&Program, Request),
    ) -> Result<Pass, Fault> {
        if self.is_live {
            let request = Request { stdin: b"", ..request };
            let Dialogue { program, interactor, met_the_end, said, transcript } = program
                .converse(request, (judge, own), &|code| is_refusal(self.convention.style, code))?;
            return Ok(Pass {
                program,
                interactor: Some(interactor),
                said,
                met_the_end,
                transcript,
            });
        }
        let (mut run, mut transcript) = (program.run(request)?, Transcript::default());
        let said = decode(std::mem::take(&mut run.stdout));
        transcript.add(b'<', request.stdin);
        transcript.add(b'>', &said);
        let interactor =
            (run.exit == Ok(0)).then(|| judge.run(Request { stdin: &said, ..own })).transpose()?;
        Ok(Pass {
            program: run,
            interactor,
            said,
            met_the_end: false,
            transcript: transcript.finish(),
        })
    }

    /// The award of a pass that is accepted, or how the program failed.
    fn settle(
        &self,
        pass: &Pass,
        judge: &Program,
        own: Request,
    ) -> Result<Result<Option<Award>, (Verdict, String)>, Fault> {
        let failure = pass.program.clone().into_output().err();
        // Once it has been shown the end, it only complains of what the failure brought about.
        let Some(run) = pass.interactor.as_ref().filter(|_| failure.is_none() || !pass.met_the_end)
        else {
            return Ok(failure.map_or(Ok(None), Err));
        };
        let trouble =
            match ruling(judge, &self.convention, Request { stdin: &pass.said, ..own }, run)? {
                Ok((Judgement::Right, award)) => return Ok(failure.map_or(Ok(award), Err)),
                Ok((Judgement::Wrong(why), _)) => return Ok(Err((Verdict::WrongAnswer, why))),
                Err(Breakdown { failure: (_, reason), exception: Some(exception) })
                    if pass.met_the_end && !exception.is_own_fault() =>
                {
                    let why = format!(
                        "it ended before the dialogue did; the interactor then failed with {reason}"
                    );
                    return Ok(Err((Verdict::WrongAnswer, why)));
                }
                Ok((Judgement::BadReference(words), _)) => {
                    (Verdict::Crash, format!("it says: {words}"))
                }
                Err(breakdown) => breakdown.failure,
            };
        let lines = Vec::from_iter(
            pass.transcript.split_inclusive(|&byte| byte == b'\n').rev().take(LINES_IN_A_FAULT),
        );
        let ending =
            String::from_iter(lines.iter().rev().map(|line| {
                format!("\n{}", printable(line[..line.len().min(200)].trim_ascii_end()))
            }));
        let heading = if ending.is_empty() { "" } else { "\nThe dialogue ended:" };
        Err(Fault::new(format!("{}{heading}{ending}", blame("interactor", judge, trouble))))
    }
}

impl Referee for InteractorProgram {
    fn play(
        &self,
        program: &Program,
        request: Request,
        answer: Option<&[u8]>,
    ) -> Result<Played, Fault> {
        let (test, judge) = (request.stdin, self.programs.of(request.stdin));
        let answer = answer.unwrap_or(match &self.usual_answer {
            UsualAnswer::Always(answer) => answer,
            UsualAnswer::TheInput => test,
        });
        let (mut next, mut feedback) = (None::<Vec<u8>>, Feedback::new());
        let (mut observed, mut passes) = (Observed::default(), Vec::new());
        for _ in 0..self.most_passes {
            let input = next.as_deref().unwrap_or(test);
            let own = Request {
                files: &[("input", input), ("answer", answer)],
                feedback: Some(&feedback),
                collect: "output",
                time: Some(LEAST_TIME.max(program.limits().time.saturating_mul(TIMES_THE_LIMIT))),
                starts_plainly: request.starts_plainly || !program.uses_fork_server(),
                ..Request::default()
            };
            let pass = self.pass((program, Request { stdin: input, ..request }), (judge, own))?;
            let settled = self.settle(&pass, judge, own).map_err(|fault| fault.on(test))?;
            let Pass { program: run, interactor, transcript, said, .. } = pass;
            let lines =
                said.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
            passes.push(transcript);
            observed = Observed {
                cpu: run.cpu.max(observed.cpu),
                memory: run.memory.max(observed.memory),
                transcript: Some(passes.join(&b"---\n"[..])),
                exchanges: observed.exchanges.max(self.is_live.then(|| lines.count() as u64)),
                last_words: interactor
                    .as_ref()
                    .and_then(Run::last_words)
                    .and_then(|words| Some(words.lines().last()?.to_owned())),
                award: settled.clone().unwrap_or_default(),
                ..run.observed()
            };
            let written;
            (written, feedback) =
                interactor.map(|run| (run.collected, run.feedback)).unwrap_or_default();
            next = feedback.remove(NEXT_PASS).filter(|_| self.most_passes > 1);
            let reply = match settled {
                Ok(_) if next.is_some() => continue,
                Ok(_) => {
                    let output = if self.convention.style == CheckerStyle::Kattis {
                        answer.to_vec()
                    } else {
                        written
                    };
                    Reply::Answered { output, label: None, warnings: Vec::new() }
                }
                Err((verdict, reason)) => Reply::Failed { verdict, reason },
            };
            return Ok(Played { reply, observed, collected: run.collected });
        }
        let failure =
            (Verdict::Crash, format!("it asks for more than {} passes", self.most_passes));
        Err(blame("interactor", judge, failure).on(test))
    }
}
