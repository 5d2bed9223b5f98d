//! Reading and writing the protocol's messages as bytes.
//!
//! `lsp_server`'s own reader ends the session at the first bad message, so the frames are read
//! here.

use std::io::{
    BufRead, Read, Write, {self},
};

use lsp_server::{ErrorCode, Message};
use serde::Deserialize;
use serde_json::{Value, json};

/// The next message, or else the error to answer it with. `None` at the end of the input.
pub fn receive(input: &mut impl BufRead) -> Option<Result<Message, Value>> {
    let refusal = |id: &Value, code: ErrorCode, why: &str| {
        let error = json!({ "code": code as i32, "message": why });
        json!({ "jsonrpc": "2.0", "id": id, "error": error })
    };
    let (mut length, mut has_header) = (None, false);
    loop {
        let mut line = Vec::new();
        input.read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // After a frame with a wrong length, the next header follows stray text.
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse::<u64>().ok();
        }
        if !line.trim().is_empty() {
            has_header = true;
        } else if has_header {
            break;
        }
    }
    let Some(length) = length else {
        return Some(Err(refusal(
            &Value::Null,
            ErrorCode::ParseError,
            "The header gives no `Content-Length`",
        )));
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    Some(match serde_json::from_slice::<Value>(&body) {
        Err(error) => Err(refusal(&Value::Null, ErrorCode::ParseError, &error.to_string())),
        Ok(value) => match Message::deserialize(&value) {
            Ok(message @ Message::Request(_)) => Ok(message),
            Ok(message @ Message::Notification(_)) if value["id"].is_null() => Ok(message),
            Ok(message @ Message::Response(_)) if value["method"].is_null() => Ok(message),
            _ => Err(refusal(&value["id"], ErrorCode::InvalidRequest, "This is not a request")),
        },
    })
}

pub fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

/// Sends an error whose id may be null, which a [`Message`] cannot hold.
pub fn refuse(refusal: &Value) -> io::Result<()> {
    let (mut out, body) = (io::stdout().lock(), refusal.to_string());
    write!(out, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    out.flush()
}
