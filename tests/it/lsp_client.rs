//! An editor, as far as the tests of `dreadrule lsp` need one.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout};

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Marks the cursor in a text that is given to [`Client::open`].
const CURSOR: char = '‸';

pub struct Client {
    pub sandbox: Sandbox,
    server: Child,
    output: BufReader<ChildStdout>,
    texts: BTreeMap<String, String>,
    /// The document and position that requests are about.
    cursor: Value,
}

impl Client {
    pub fn new() -> Self {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command("lsp --stdio");
        command.env("XDG_CACHE_HOME", sandbox.path(".cache")).env("HOME", sandbox.path(".home"));
        let mut server = command.spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut client =
            Self { sandbox, server, output, texts: BTreeMap::new(), cursor: Value::Null };
        client.request("initialize", json!({ "capabilities": {}, "rootUri": client.uri("") }));
        client.notify("initialized", json!({}));
        client
    }

    pub fn uri(&self, name: &str) -> String {
        let path =
            self.sandbox.path(name).display().to_string().replace(std::path::MAIN_SEPARATOR, "/");
        format!("file:///{}", path.trim_start_matches('/')).replace(' ', "%20")
    }

    pub fn send_bytes(&mut self, body: &[u8]) {
        let frame = [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat();
        self.server.stdin.as_mut().unwrap().write_all(&frame).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_bytes(
            json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string().as_bytes(),
        );
    }

    /// Skips messages until one is wanted.
    pub fn receive(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let header: Vec<_> = (&mut self.output)
                .lines()
                .map(Result::unwrap)
                .take_while(|line| !line.is_empty())
                .collect();
            let length = header
                .first()
                .expect("the server has ended")
                .strip_prefix("Content-Length: ")
                .unwrap();
            let message =
                serde_json::from_reader((&mut self.output).take(length.parse().unwrap())).unwrap();
            if wanted(&message) {
                return message;
            }
        }
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send_bytes(
            json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })
                .to_string()
                .as_bytes(),
        );
        self.receive(|message| message["id"] == 1)
    }

    /// The result of a request at the cursor, or else its error's message.
    pub fn ask(&mut self, method: &str, more: Value) -> Value {
        let mut params = self.cursor.clone();
        params.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
        let response = self.request(&format!("textDocument/{method}"), params);
        response.get("result").unwrap_or(&response["error"]["message"]).clone()
    }

    pub fn open(&mut self, name: &str, marked: &str) {
        let (text, uri) = (marked.replace(CURSOR, ""), self.uri(name));
        let before = marked.split(CURSOR).next().unwrap();
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": character });
        self.cursor = json!({
            "textDocument": { "uri": uri },
            "position": position,
            "range": { "start": position, "end": position },
        });
        let document = json!({ "uri": uri, "languageId": "dreadrule", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.texts.insert(uri, text);
    }

    /// The next diagnostics that are sent for a file.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        let uri = self.uri(name);
        self.receive(|message| message["params"]["uri"] == uri)["params"]["diagnostics"]
            .as_array()
            .unwrap()
            .clone()
    }

    /// A file's text after some edits.
    pub fn edited(&self, name: &str, edits: &Value) -> String {
        let on_disk = || std::fs::read_to_string(self.sandbox.path(name)).unwrap();
        let mut units: Vec<u16> = self
            .texts
            .get(&self.uri(name))
            .cloned()
            .unwrap_or_else(on_disk)
            .encode_utf16()
            .collect();
        for edit in edits.as_array().unwrap_or_else(|| panic!("no edits for {name}")).iter().rev() {
            let [start, end] = ["start", "end"].map(|end| {
                let [line, column] = ["line", "character"]
                    .map(|part| edit["range"][end][part].as_u64().unwrap() as usize);
                units
                    .split_inclusive(|&unit| unit == 10)
                    .take(line)
                    .map(<[u16]>::len)
                    .sum::<usize>()
                    + column
            });
            units.splice(start..end, edit["newText"].as_str().unwrap().encode_utf16());
        }
        String::from_utf16(&units).unwrap()
    }

    pub fn changed(&self, name: &str, workspace_edit: &Value) -> String {
        assert!(workspace_edit.is_object(), "{workspace_edit}");
        self.edited(name, &workspace_edit["changes"][self.uri(name)])
    }

    pub fn exit(&mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
