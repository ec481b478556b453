//! `listen`: problems from the Competitive Companion browser extension.

mod request;

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::mpsc;
use std::time::Duration;

use hardcase_core::Fault;
use hardcase_harness::commands::shell_line;
use hardcase_package::{CompanionProblem, Delivery};
use serde::Serialize;

use super::{App, Result, Status};
use crate::args::Listen;
use crate::ui::{GOOD, counted, plain};

/// The extension sends to all of these, each of which some other tool may hold.
const PORTS: [u16; 7] = [10043, 10045, 27121, 1327, 4244, 6174, 10042];
const READERS: usize = 8;

#[derive(Serialize)]
struct Heard {
    problems: Vec<Delivered>,
}

#[derive(Serialize)]
struct Delivered {
    name: String,
    folder: String,
    samples: usize,
}

pub fn run(app: &App, args: &Listen) -> Result<Status> {
    let ports = if args.port.is_some() { args.port.as_slice() } else { &PORTS };
    let addresses = Vec::from_iter(ports.iter().map(|&port| (Ipv4Addr::LOCALHOST, port).into()));
    let cannot = |error| Fault::new(format!("cannot listen on a port of {ports:?}: {error}"));
    let listener = TcpListener::bind(&addresses[..]).map_err(cannot)?;
    let (sender, requests) = mpsc::sync_channel(0);
    // A browser may open a connection and say nothing on it.
    for _ in 0..READERS {
        let (listener, sender) = (listener.try_clone().map_err(cannot)?, sender.clone());
        let read = |mut stream: TcpStream| (request::body(&mut stream), stream);
        std::thread::spawn(move || {
            listener.incoming().flatten().try_for_each(|own| sender.send(read(own))).is_ok()
        });
    }
    app.catch_interrupts();
    let address = listener.local_addr().map_err(cannot)?;
    app.console.announce(&format!(
        "listening on {address}; click the extension's plus on a problem or a contest\n"
    ));
    let (mut problems, mut awaited) = (Vec::new(), usize::MAX);
    while problems.len() < awaited && !app.is_cancelled() {
        let Ok((body, stream)) = requests.recv_timeout(Duration::from_millis(100)) else {
            continue;
        };
        let problem = body.and_then(|body| {
            CompanionProblem::parse(&body)
                .map_err(|fault| request::Refusal::Malformed(fault.message))
        });
        let problem = match problem {
            Ok(problem) => problem,
            Err(refusal) => {
                refusal
                    .words()
                    .iter()
                    .for_each(|why| app.console.warn(&format!("a request was refused: {why}")));
                request::answer(stream, refusal.status());
                continue;
            }
        };
        let delivery = problem.deliver(&args.folder)?;
        app.console.announce(&line(&problem, &delivery));
        request::answer(stream, "200 OK");
        if args.once {
            awaited = problem.batch_size();
        }
        let folder = delivery.folder.display().to_string();
        problems.push(Delivered { name: problem.name, folder, samples: delivery.samples });
    }
    app.console.result(String::new, &Heard { problems });
    Ok(Status::Clean)
}

fn line(problem: &CompanionProblem, Delivery { folder, samples, is_new }: &Delivery) -> String {
    let (verb, program) = (if *is_new { "wrote" } else { "kept" }, folder.join("a.cpp"));
    let advice = match problem.interactive {
        Some(true) => {
            "it is interactive, so it needs an interactor and its samples are left out".to_owned()
        }
        _ => format!(
            "{}; for `stress`, save the page as {}; next: {}",
            counted(*samples as u64, "sample"),
            folder.join("statement.html").display(),
            shell_line(["run".to_owned(), program.display().to_string()])
        ),
    };
    format!("{GOOD}{verb}{GOOD:#} {}\n", plain(&format!("{}: {advice}", folder.display())))
}
