//! `quis serve`, by HTTP on loopback. The pages themselves are tested in tests/browser.

mod access;
mod blindness;
mod files;
mod team;

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Command, Stdio},
};

use serde_json::{Value, json};

use crate::support::*;

/// A project in which a reviewer has rated `items` items that have content, and nobody has labelled any.
fn project(items: usize) -> Scratch {
    let evals = with(judged("the-reviewer", &truth(items)), json!({"content": "Some work", "evidence": "its-reasons"}));
    Scratch::project(&evals, &[], "")
}

fn gold_rows(project: &Scratch) -> Vec<Value> {
    project.read("gold.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The id of the item on a screen, or null.
fn name_of(screen: &Value) -> Value {
    screen["item"]["assignment"]["item"].clone()
}

/// A server for ana, ben and cy, which is killed when this is dropped.
struct Server {
    process: Child,
    announced: Value,
    address: String,
}

struct Reply {
    status: u16,
    head: String,
    body: String,
}

impl Server {
    fn start(project: &Scratch, flags: &[&str]) -> Self {
        Self::of(project.command(&[&Self::ARGUMENTS, flags].concat()))
    }

    const ARGUMENTS: [&str; 6] = ["serve", "--port=0", "--as=ana", "--as=ben", "--as=cy", "--threads=1"];

    fn of(mut command: Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let announced = serde_json::from_str::<Value>(&line).unwrap()["serve"].take();
        let address = announced["url"].as_str().expect(&line).split('/').nth(2).unwrap().to_owned();
        Self { process, announced, address }
    }

    /// The path of the link of a person, or of `lead`.
    fn path(&self, name: &str) -> String {
        let link = self.announced["links"].as_array().unwrap().iter().find(|link| link["name"] == name);
        let url = link.unwrap_or(&self.announced)["url"].as_str().unwrap();
        url.split_once(&self.address).unwrap().1.into()
    }

    fn send(&self, request: &str) -> Reply {
        let (mut stream, mut reply) = (TcpStream::connect(&self.address).unwrap(), Vec::new());
        stream.write_all(request.as_bytes()).unwrap();
        // A server that refuses a request part way may reset the connection after its reply.
        let _ = stream.read_to_end(&mut reply);
        let reply = String::from_utf8_lossy(&reply);
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    fn get(&self, path: &str) -> Reply {
        self.send(&format!("GET {path} HTTP/1.1\r\nHost: {}\r\n\r\n", self.address))
    }

    fn post_with(&self, path: &str, headers: &str, body: &Value) -> Reply {
        let body = body.to_string();
        self.send(&format!("POST {path} HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len()))
    }

    fn post(&self, path: &str, body: &Value) -> Reply {
        self.post_with(path, &format!("Host: {}\r\nContent-Type: application/json", self.address), body)
    }

    /// The status and the outcome of an action on `screen`.
    fn act(&self, name: &str, action: &str, screen: &Value, answers: &[&str]) -> (u16, Value) {
        let mut body = json!({"action": action, "answers": answers});
        if let Some(assignment) = screen["item"].get("assignment") {
            body["assignment"] = assignment.clone();
        }
        let reply = self.post(&format!("{}act", self.path(name)), &body);
        (reply.status, serde_json::from_str(&reply.body).expect(&reply.body))
    }

    fn show(&self, name: &str) -> Value {
        self.act(name, "show", &Value::Null, &[]).1["screen"].take()
    }

    fn item_of(&self, name: &str) -> Value {
        name_of(&self.show(name))
    }

    /// Opens the line at `position` in the person's list of labels.
    fn open(&self, name: &str, position: usize) -> Value {
        let line = self.act(name, "list", &Value::Null, &[]).1["history"][position].take();
        self.act(name, "open", &json!({"item": line}), &[]).1["screen"].take()
    }

    /// Answers the person's item, and returns its name.
    #[track_caller]
    fn label(&self, name: &str, answer: &str) -> Value {
        let screen = self.show(name);
        assert_eq!(self.act(name, "answer", &screen, &[answer]).0, 200);
        name_of(&screen)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
