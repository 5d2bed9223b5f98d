//! The Language Server Protocol over standard input and output: a thin layer over
//! [`crate::authoring::editor`].
//!
//! Messages are taken in order, and files are checked only when none is waiting, so an edit that a
//! later one has overtaken costs nothing. A message that makes no sense gets an error, and the
//! server goes on.

mod convert;
mod documents;
mod problems;
mod requests;
mod wire;

use std::error::Error;
use std::io;
use std::sync::mpsc::{
    TryRecvError, {self},
};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::{LspNotificationMethod as Method, MessageType, Range, ShowMessageParams};
use serde::Deserialize;
use serde_json::{Value, from_value, json};

use crate::base::diagnostic::Diagnostic;
use crate::base::source::Files;
use documents::Documents;
use problems::Checker;

#[derive(Clone, Copy, PartialEq, Eq)]
enum ServerState {
    Starting,
    Serving,
    ShutDown,
}

struct Server<'a> {
    state: ServerState,
    documents: Documents<'a>,
    checker: Checker,
    /// Whether the editor can be asked to report changes to files that are not open.
    can_watch: bool,
}

/// Serves until the editor says `exit` or goes away.
pub fn serve(disk: &dyn Files) -> Result<(), Diagnostic> {
    let mut server = Server {
        state: ServerState::Starting,
        documents: Documents::new(disk),
        checker: Checker::default(),
        can_watch: false,
    };
    match server.run() {
        Err(error) => Err(Diagnostic::error(format!("The editor cannot be answered: {error}"))),
        Ok(()) if server.state == ServerState::ShutDown => Ok(()),
        Ok(()) => Err(Diagnostic::error("The editor left without saying `shutdown`")),
    }
}

impl Server<'_> {
    fn run(&mut self) -> io::Result<()> {
        let (sender, inbox) = mpsc::channel();
        std::thread::spawn(move || {
            let mut input = io::stdin().lock();
            while wire::receive(&mut input).is_some_and(|message| sender.send(message).is_ok()) {}
        });
        loop {
            let message = match inbox.try_recv() {
                Err(TryRecvError::Empty)
                    if self.checker.has_work() && self.state == ServerState::Serving =>
                {
                    for report in self.checker.check_next(&self.documents) {
                        wire::send(Notification::new(
                            Method::TextDocumentPublishDiagnostics.into(),
                            report,
                        ))?;
                    }
                    continue;
                }
                waiting => waiting.or_else(|_| inbox.recv()),
            };
            match message {
                Err(_) => return Ok(()),
                Ok(Err(refusal)) => wire::refuse(&refusal)?,
                Ok(Ok(Message::Request(request))) => wire::send(self.respond(request))?,
                Ok(Ok(Message::Notification(note))) if note.method == Method::Exit.as_str() => {
                    return Ok(());
                }
                Ok(Ok(Message::Notification(note))) if self.state == ServerState::Serving => {
                    if note.method == Method::Initialized.as_str() && self.can_watch {
                        wire::send(watch_request())?;
                    }
                    if let Err(error) = self.handle_notification(&note.method, note.params) {
                        // A notification has no answer in which to say that it made no sense.
                        let message =
                            format!("dreadrule cannot use the editor's `{}`: {error}", note.method);
                        let shown = ShowMessageParams { kind: MessageType::Error, message };
                        wire::send(Notification::new(Method::WindowShowMessage.into(), shown))?;
                    }
                }
                Ok(Ok(_)) => {}
            }
        }
    }

    fn respond(&mut self, Request { id, method, params }: Request) -> Response {
        let answer = match (self.state, method.as_str()) {
            (ServerState::Starting, "initialize") => Ok(self.initialize(&params)),
            (ServerState::Starting, _) => {
                Err((ErrorCode::ServerNotInitialized, "`initialize` comes first".into()))
            }
            (ServerState::ShutDown, _) => {
                Err((ErrorCode::InvalidRequest, "The server has shut down".into()))
            }
            (_, "initialize") => {
                Err((ErrorCode::InvalidRequest, "The server has started already".into()))
            }
            (_, "shutdown") => {
                self.state = ServerState::ShutDown;
                Ok(Value::Null)
            }
            _ => requests::answer(&self.documents, &method, params),
        };
        match answer {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        }
    }

    /// Reads only what it needs, so that an odd capability elsewhere does not stop the start.
    fn initialize(&mut self, params: &Value) -> Value {
        self.state = ServerState::Serving;
        let watching = &params["capabilities"]["workspace"]["didChangeWatchedFiles"];
        self.can_watch = watching["dynamicRegistration"] == true;
        let folders = params["workspaceFolders"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|folder| &folder["uri"]);
        let uris = folders.chain([&params["rootUri"]]).filter_map(|uri| uri.as_str());
        self.documents.folders = uris.filter_map(|uri| convert::path_of(&uri.into())).collect();
        json!({
            "capabilities": requests::capabilities(),
            "serverInfo": { "name": "dreadrule", "version": env!("CARGO_PKG_VERSION") },
        })
    }

    fn handle_notification(&mut self, method: &str, params: Value) -> Result<(), Box<dyn Error>> {
        let changed = match method.into() {
            Method::TextDocumentDidOpen => vec![self.documents.open(from_value(params)?)],
            Method::TextDocumentDidChange => {
                // A change with a malformed range would otherwise be read as replacing the whole
                // text.
                for change in params["contentChanges"].as_array().into_iter().flatten() {
                    Option::<Range>::deserialize(&change["range"])?;
                }
                vec![self.documents.change(from_value(params)?)?]
            }
            Method::TextDocumentDidClose => vec![self.documents.close(&from_value(params)?)],
            Method::WorkspaceDidChangeWatchedFiles => {
                let events = from_value::<lsp_types::DidChangeWatchedFilesParams>(params)?.changes;
                events.iter().map(|event| self.documents.address(&event.uri)).collect()
            }
            _ => Vec::new(),
        };
        for file in &changed {
            self.checker.changed(file, &self.documents);
        }
        Ok(())
    }
}

fn watch_request() -> Request {
    let options = json!({ "watchers": [{ "globPattern": "**/*.rule" }] });
    let method = Method::WorkspaceDidChangeWatchedFiles;
    let watch = json!({ "id": "rules", "method": method, "registerOptions": options });
    Request::new(0.into(), "client/registerCapability".into(), json!({ "registrations": [watch] }))
}
