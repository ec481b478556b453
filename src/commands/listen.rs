//! `listen`: problems from the Competitive Companion browser extension.

mod request;

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::mpsc;
use std::time::Duration;

use hardcase_core::Fault;
use hardcase_package::{CompanionProblem, Delivery};
use serde_json::json;

use super::{App, Result, Status};
use crate::args::Listen;
use crate::ui::{GOOD, counted, plain, shell_line};

/// The extension sends to all of these, each of which some other tool may hold.
const PORTS: [u16; 7] = [10043, 10045, 27121, 1327, 4244, 6174, 10042];
const READERS: usize = 8;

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
    while problems.len() < awaited && !app.context.is_cancelled() {
        let Ok((body, stream)) = requests.recv_timeout(Duration::from_millis(100)) else {
            continue;
        };
        let parcel = body.and_then(|body| {
            CompanionProblem::parse(&body)
                .map_err(|fault| request::Refusal::Malformed(fault.message))
        });
        let parcel = match parcel {
            Ok(parcel) => parcel,
            Err(refusal) => {
                refusal
                    .words()
                    .iter()
                    .for_each(|why| app.console.warn(&format!("a request was refused: {why}")));
                request::answer(stream, refusal.status());
                continue;
            }
        };
        let delivery = parcel.deliver(&args.folder)?;
        app.console.announce(&line(&parcel, &delivery));
        request::answer(stream, "200 OK");
        problems.push(
            json!({ "name": parcel.name, "folder": delivery.folder, "samples": delivery.samples }),
        );
        awaited = if args.once { parcel.batch_size() } else { awaited };
    }
    app.console.result(String::new, || json!({ "problems": problems }));
    Ok(Status::Clean)
}

fn line(parcel: &CompanionProblem, Delivery { folder, samples, is_new }: &Delivery) -> String {
    let (verb, program) = (if *is_new { "wrote" } else { "kept" }, folder.join("a.cpp"));
    let advice = match parcel.interactive {
        Some(true) => {
            "it is interactive, so it needs an interactor and its samples are left out".to_owned()
        }
        _ => format!(
            "{}; next: {}",
            counted(*samples as u64, "sample"),
            shell_line(["run".to_owned(), program.display().to_string()])
        ),
    };
    format!("{GOOD}{verb}{GOOD:#} {}\n", plain(&format!("{}: {advice}", folder.display())))
}
