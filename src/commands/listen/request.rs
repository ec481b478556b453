//! Which HTTP requests are taken. Any page that the browser shows can send one here too.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

const LONGEST_HEAD: usize = 16 << 10;
const LONGEST_BODY: usize = 8 << 20;
const PATIENCE: Duration = Duration::from_secs(3);
const EXTENSIONS: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

pub enum Refusal {
    Silent,
    Malformed(String),
    FromAPage,
    TooLarge,
}

impl Refusal {
    pub fn status(&self) -> &'static str {
        match self {
            Self::Silent | Self::Malformed(_) => "400 Bad Request",
            Self::FromAPage => "403 Forbidden",
            Self::TooLarge => "413 Content Too Large",
        }
    }

    pub fn words(&self) -> Option<String> {
        match self {
            Self::Silent => None,
            Self::Malformed(why) => Some(why.clone()),
            Self::FromAPage => {
                Some("it may come from a web page, and not from the extension".into())
            }
            Self::TooLarge => Some(format!("it is past the limit of {} MiB", LONGEST_BODY >> 20)),
        }
    }
}

pub fn body(stream: &mut TcpStream) -> Result<Vec<u8>, Refusal> {
    let (deadline, mut bytes, mut buffer) = (Instant::now() + PATIENCE, Vec::new(), [0; 4096]);
    let mut read_more = |bytes: &mut Vec<u8>| {
        let timed =
            stream.set_read_timeout(Some(deadline.saturating_duration_since(Instant::now())));
        match timed.and_then(|()| stream.read(&mut buffer)) {
            Ok(length @ 1..) => bytes.extend(&buffer[..length]),
            _ if bytes.is_empty() => return Err(Refusal::Silent),
            _ => return Err(Refusal::Malformed("it ends too early".into())),
        }
        Ok(())
    };
    let (start, length) = loop {
        read_more(&mut bytes)?;
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&bytes).map_err(|error| Refusal::Malformed(error.to_string()))? {
            httparse::Status::Complete(start) => break (start, promised_length(&request)?),
            _ if bytes.len() > LONGEST_HEAD => return Err(Refusal::TooLarge),
            _ => {}
        }
    };
    while bytes.len() < start + length {
        read_more(&mut bytes)?;
    }
    Ok(bytes[start..start + length].to_vec())
}

fn promised_length(request: &httparse::Request) -> Result<usize, Refusal> {
    let header = |name: &str| {
        let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| String::from_utf8_lossy(header.value).trim().to_lowercase())
    };
    let is_extension =
        header("origin").is_none_or(|origin| EXTENSIONS.iter().any(|own| origin.starts_with(own)));
    // A page can have its own name lead to this machine.
    let is_local = header("host")
        .is_none_or(|host| matches!(host.split(':').next(), Some("localhost" | "127.0.0.1")));
    // A page cannot send this type to another site without asking first.
    let is_json = header("content-type")
        .is_some_and(|kind| kind.split(';').next() == Some("application/json"));
    if !(is_extension && is_local && is_json && request.method == Some("POST")) {
        return Err(Refusal::FromAPage);
    }
    let length = header("content-length").and_then(|length| length.parse::<u128>().ok());
    let length = length.ok_or_else(|| Refusal::Malformed("it does not say its length".into()))?;
    if length <= LONGEST_BODY as u128 { Ok(length as usize) } else { Err(Refusal::TooLarge) }
}

/// The sender may be gone already.
pub fn answer(mut stream: TcpStream, status: &str) {
    let _ = write!(stream, "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    let _ = stream.shutdown(Shutdown::Write);
}
