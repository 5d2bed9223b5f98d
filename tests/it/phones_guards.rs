//! What the players' listener refuses.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use dreadrule::service::Request;
use serde_json::json;

use crate::phones::{JSON, Table};
use crate::serve::{exchange, status_and_body};

impl Table {
    fn status(&self, request: &str, body: &str) -> u16 {
        status_and_body(&exchange(&self.host, request, JSON, body)).0
    }

    fn act_line(&self) -> String {
        format!("POST /{}/act/{}", self.key, "a".repeat(32))
    }

    /// A connection that has been sent this, and nothing more.
    fn stalled(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }
}

#[test]
fn nothing_is_served_without_the_key() {
    let mut table = Table::new("use ravenloft\n");
    let (old, mut anya) = (table.key.clone(), table.seated("a", "Anya"));
    table.take_link(json!("change_key"));
    while anya.events.next().is_some() {}
    assert_eq!(anya.act(json!({ "sit": "Anya" })), Err(403));
    for key in ["", &old, &table.key[1..], &format!("{}0", table.key)] {
        for path in ["", "phone.js", &format!("events/{old}")] {
            assert_eq!(table.status(&format!("GET /{key}/{path}"), ""), 403, "{key}/{path}");
        }
    }
    let page = exchange(&table.host, &format!("GET /{}/", table.key), JSON, "");
    assert!(page.starts_with("HTTP/1.1 200") && page.contains("referrer-policy: no-referrer"));
    let mut anya = table.seated("b", "Anya");
    assert!(table.gm(json!("stop")).unwrap()["link"].is_null());
    while anya.events.next().is_some() {}
}

#[test]
fn the_key_opens_nothing_of_the_gms() {
    let table = Table::new("use ravenloft\n");
    let key = &table.key;
    for name in Request::NAMES.iter().chain(&["phones"]) {
        assert_eq!(table.status(&format!("POST /{key}/api/{name}"), "{}"), 404, "{name}");
    }
    for path in ["a.campaign", "mine.rule", "../mine.rule", "workshop", "table.js", "events"] {
        assert_eq!(table.status(&format!("GET /{key}/{path}"), ""), 404, "{path}");
    }
    for body in [json!("change_key"), json!({ "free": "Anya" }), json!({ "line": "odds d20" })] {
        assert_eq!(table.status(&table.act_line(), &body.to_string()), 400, "{body}");
    }
    let form = exchange(&table.host, &table.act_line(), "Content-Type: text/plain", "{}");
    assert_eq!(status_and_body(&form).0, 405);
}

#[test]
fn a_request_is_small() {
    let table = Table::new("use ravenloft\n");
    let padded = |bytes: usize| format!("{:bytes$}", r#"{"sit":"Anya"}"#);
    assert_eq!(table.status(&table.act_line(), &padded(2048)), 200);
    let refusal = exchange(&table.host, &table.act_line(), JSON, &padded(2049));
    let (status, body) = status_and_body(&refusal);
    assert!(status == 413 && body.contains("larger than 2 KiB"), "{refusal}");
    let long = exchange(&table.host, "GET /", &format!("Padding: {}", "x".repeat(9000)), "");
    assert_eq!(status_and_body(&long).0, 431);
}

#[test]
fn an_address_that_asks_too_often_is_refused() {
    let table = Table::new("use ravenloft\n");
    let answered = (0..5000).position(|_| table.status("GET /", "") == 429);
    assert!(answered.unwrap() >= 120);
    table.play(&["note The GM plays on"]);
}

#[test]
fn an_address_has_only_so_many_connections() {
    let table = Table::new("use ravenloft\n");
    let mut phones = Vec::new();
    for _ in 0..32 {
        let mut phone = table.phone("a");
        phone.events.next().unwrap();
        phones.push(phone);
    }
    assert_eq!(exchange(&table.host, "GET /", JSON, ""), "");
    table.play(&["wait 1 hour"]);
    phones[0].until(|view| view["clock"] == "day 1, 01:00");
}

#[test]
fn a_slow_or_idle_connection_is_closed() {
    let table = Table::new("use ravenloft\n");
    let unfinished =
        format!("{} HTTP/1.1\r\n{JSON}\r\nContent-Length: 9\r\n\r\n{{", table.act_line());
    let texts = ["", "GET / HT", "GET / HTTP/1.1\r\nHost: table\r\n\r\n", &unfinished];
    let streams = texts.map(|text| table.stalled(text));
    table.play(&["note The GM plays on"]);
    for (mut stream, start) in streams.into_iter().zip(["", "", "HTTP/1.1 403", "HTTP/1.1 408"]) {
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        assert!(answer.starts_with(start), "{answer}");
    }
}

#[test]
fn a_phone_is_answered_while_the_campaign_is_locked() {
    let table = Table::new("use ravenloft\n");
    let file = rusqlite::Connection::open(table.sandbox.path("a.campaign")).unwrap();
    file.execute_batch("BEGIN EXCLUSIVE").unwrap();
    assert_eq!(table.phone("a").act(json!({ "sit": "Anya" })), Ok(()));
    assert_eq!(table.phone("a").until(|_| true)["name"], "Anya");
}
