//! `listen`, as the browser extension and as a web page would call it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::json;

use crate::needs;
use crate::support::{Desk, HARDCASE};

const JSON: &str = "Content-Type: application/json\r\n";

fn status(address: &str, headers: &str, length: usize, body: &str) -> String {
    let (mut stream, mut status) = (TcpStream::connect(address).unwrap(), [0; 12]);
    let request = format!("POST / HTTP/1.1\r\n{headers}Content-Length: {length}\r\n\r\n{body}");
    stream.write_all(request.as_bytes()).unwrap();
    stream.read_exact(&mut status).unwrap();
    String::from_utf8_lossy(&status[9..]).into_owned()
}

#[test]
fn the_extensions_problems_become_folders_and_nothing_else_does() {
    needs!("python3");
    let desk = Desk::adding();
    let mut command = desk.command(HARDCASE, "listen in --port 0 --once");
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    let first = lines.next().unwrap().unwrap();
    let address = first.split([' ', ';']).find(|word| word.starts_with("127.0.0.1:")).unwrap();
    let parcel = |answer: &str| {
        let (name, tests) =
            ("../A. \"Sum\"\n$(x)", [json!({ "input": "1 2\r\n", "output": answer })]);
        json!({ "name": name, "timeLimit": 1500, "memoryLimit": 64, "tests": tests, "batch": { "size": 3 } }).to_string()
    };
    let (one, other, _idle) = (parcel("3"), parcel("4"), TcpStream::connect(address).unwrap());
    for headers in ["Origin: https://example.com\r\n", "Origin: null\r\n", "Host: example.com\r\n"]
    {
        assert_eq!(status(address, &format!("{JSON}{headers}"), one.len(), &one), "403");
    }
    assert_eq!(status(address, "Content-Type: text/plain\r\n", one.len(), &one), "403");
    assert_eq!(status(address, JSON, 1 << 30, ""), "413");
    assert_eq!(status(address, JSON, 2, "{}"), "400");
    assert!(!desk.path("in").exists());
    let extension = format!("{JSON}Host: localhost:1\r\nOrigin: moz-extension://abc\r\n");
    for body in [&one, &one, &other] {
        assert_eq!(status(address, &extension, body.len(), body), "200");
    }
    assert!(child.wait().unwrap().success());
    assert_eq!(std::fs::read_dir(desk.path("in")).unwrap().count(), 2);
    assert_eq!(desk.run("show in/a-sum-x --json").json()["time_limit_seconds"], 1.5);
    desk.run("run add.py in/a-sum-x").exits(0);
    desk.run("run add.py in/a-sum-x-2").exits(1);
}
