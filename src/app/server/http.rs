//! HTTP: listening on loopback, refusing other sites, and routing.

use std::io::{self, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use tiny_http::{Header, Method, Request, Response};

use super::assets;
use crate::base::diagnostic::{Diagnostic, ErrorKind, Problems};
use crate::base::{limits, threads};
use crate::service::{self, Failure, Role, Service};

const JSON: &str = "application/json";
/// The same address each time lets the browser keep unsaved text.
const USUAL_PORT: u16 = 6613;
/// Room for a file of the largest size, after JSON has escaped it.
const BODY_BYTES: usize = 2 * limits::FILE_BYTES;

const HEADERS: [(&str, &str); 5] = [
    (
        "Content-Security-Policy",
        "default-src 'self'; style-src 'self' 'unsafe-inline'; \
         img-src 'self' data: blob:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    ),
    ("X-Content-Type-Options", "nosniff"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Referrer-Policy", "same-origin"),
    ("Cache-Control", "no-store"),
];

pub struct Server {
    http: tiny_http::Server,
    port: u16,
}

impl Server {
    pub fn bind(port: Option<u16>) -> Result<Self, Diagnostic> {
        let listen = |port: u16| -> io::Result<Self> {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            // Otherwise an answer's last packet waits some 40 ms for an acknowledgement.
            _ = socket2::SockRef::from(&listener).set_tcp_nodelay(true);
            Ok(Self {
                port: listener.local_addr()?.port(),
                http: tiny_http::Server::from_listener(listener, None).map_err(io::Error::other)?,
            })
        };
        port.map_or_else(|| listen(USUAL_PORT).or_else(|_| listen(0)), listen).map_err(|error| {
            Diagnostic::error(format!(
                "Port {} cannot be listened on: {error}",
                port.unwrap_or(USUAL_PORT)
            ))
            .help("Choose another with `--port`, or leave that out.")
        })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Answers requests until the process is stopped.
    pub fn serve(self, service: Service) {
        let (service, port) = (Arc::new(service), self.port);
        for mut request in self.http.incoming_requests() {
            let service = service.clone();
            // If no thread can be had, dropping the request answers it with an error.
            _ = std::thread::Builder::new().stack_size(threads::STACK_BYTES).spawn(move || {
                let (status, kind, body) = answer(&mut request, &service, port);
                let mut response = Response::from_data(body)
                    .with_status_code(status)
                    .with_chunked_threshold(usize::MAX);
                for (name, value) in HEADERS.into_iter().chain([("Content-Type", kind)]) {
                    if let Ok(header) = Header::from_bytes(name, value) {
                        response.add_header(header);
                    }
                }
                _ = request.respond(response);
            });
        }
    }
}

fn values<'r>(request: &'r Request, name: &'static str) -> Vec<&'r str> {
    request
        .headers()
        .iter()
        .filter(|header| header.field.equiv(name))
        .map(|header| header.value.as_str())
        .collect()
}

/// Whether it comes from this server's own pages, or from a program that is no browser.
fn is_own(request: &Request, port: u16) -> bool {
    let is_here = |host: &str| {
        let name = host.strip_suffix(&format!(":{port}")).or((port == 80).then_some(host));
        name.is_some_and(|name| {
            ["127.0.0.1", "localhost"].iter().any(|own| name.eq_ignore_ascii_case(own))
        })
    };
    matches!(values(request, "Host")[..], [host] if is_here(host))
        && values(request, "Origin")
            .iter()
            .all(|origin| origin.strip_prefix("http://").is_some_and(is_here))
}

/// A status, a content type and a body.
type Answer = (u16, &'static str, Vec<u8>);

fn status_of(kind: ErrorKind) -> u16 {
    match kind {
        ErrorKind::Usage => 400,
        ErrorKind::Forbidden => 403,
        ErrorKind::NotFound => 404,
        ErrorKind::Exists | ErrorKind::Stale => 409,
        ErrorKind::Rules => 422,
        ErrorKind::Internal => 500,
        ErrorKind::Storage => 503,
    }
}

fn json(status: u16, body: &impl serde::Serialize) -> Answer {
    (status, JSON, serde_json::to_vec(body).expect("every key of a response is text"))
}

fn failure(problems: impl Into<Problems>) -> Answer {
    let failure = Failure::from(problems);
    json(status_of(failure.kind), &failure)
}

/// For a request that does not reach the service.
fn refusal(status: u16, message: &str) -> Answer {
    let kind = match status {
        403 => ErrorKind::Forbidden,
        404 => ErrorKind::NotFound,
        _ => ErrorKind::Usage,
    };
    json(status, &Failure::from(Diagnostic::error(message).of_kind(kind)))
}

/// What `work` gives, or an error if it panics.
fn guarded(work: impl FnOnce() -> Result<service::Response, Problems>) -> Answer {
    let answer = || work().map_or_else(failure, |response| json(200, &response));
    catch_unwind(AssertUnwindSafe(answer)).unwrap_or_else(|_| {
        let problem = Diagnostic::error("dreadrule has met a fault of its own");
        failure(problem.of_kind(ErrorKind::Internal).help("What the log shows is saved."))
    })
}

fn answer(request: &mut Request, service: &Service, port: u16) -> Answer {
    if !is_own(request, port) {
        return refusal(403, "Only this computer's own dreadrule page is answered");
    }
    let path = request.url().split('?').next().unwrap_or_default().to_owned();
    let Some(name) = path.strip_prefix("/api/") else {
        let found =
            assets::find(&path).filter(|_| matches!(request.method(), Method::Get | Method::Head));
        return found.map_or_else(
            || refusal(404, "There is no such page"),
            |(kind, text)| (200, kind, text.into()),
        );
    };
    // No form on another site can send this.
    if *request.method() != Method::Post
        || !values(request, "Content-Type").iter().any(|kind| kind.starts_with(JSON))
    {
        return refusal(405, "A request is JSON, sent with POST");
    }
    let mut body = String::new();
    match request.as_reader().take(BODY_BYTES as u64 + 1).read_to_string(&mut body) {
        Ok(length) if length > BODY_BYTES => {
            refusal(413, &format!("The request is larger than {} MiB", BODY_BYTES >> 20))
        }
        Ok(_) => guarded(|| service.answer(Role::Gm, service::Request::from_json(name, &body)?)),
        Err(error) => refusal(400, &format!("The request cannot be read: {error}")),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_is_answered_as_an_internal_error() {
        let (status, _, body) = super::guarded(|| panic!("on purpose"));
        let body: serde_json::Value = serde_json::from_slice(&body).unwrap();
        assert_eq!((status, body["kind"].as_str()), (500, Some("internal")));
    }
}
