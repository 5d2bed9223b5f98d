//! HTTP: listening on loopback, refusing other sites, and routing.

use std::io::{self, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use tiny_http::{Header, Method, Request, Response};

use super::{Site, assets, table, workshop};
use crate::{Diagnostic, Problems, base::limits};

/// The same address each time lets the browser keep unsaved text.
const USUAL_PORT: u16 = 6613;
/// Room for a file of the largest size, after JSON has escaped it.
const BODY_BYTES: usize = 2 * limits::FILE_BYTES;

const HEADERS: [(&str, &str); 5] = [
    (
        "Content-Security-Policy",
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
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
            // Otherwise an answer's last packet waits some 40 ms for the one before to be acknowledged.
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
    pub fn serve(self, site: Site) {
        let (site, port) = (Arc::new(site), self.port);
        for mut request in self.http.incoming_requests() {
            let site = site.clone();
            // If no thread can be had, dropping the request answers it with an error.
            _ = std::thread::Builder::new().stack_size(crate::base::threads::STACK_BYTES).spawn(
                move || {
                    let (status, kind, body) = answer(&mut request, &site, port);
                    let mut response = Response::from_data(body)
                        .with_status_code(status)
                        .with_chunked_threshold(usize::MAX);
                    let headers = HEADERS.into_iter().chain([("Content-Type", kind)]);
                    headers
                        .filter_map(|(name, value)| Header::from_bytes(name, value).ok())
                        .for_each(|header| response.add_header(header));
                    _ = request.respond(response);
                },
            );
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

fn answer(request: &mut Request, site: &Site, port: u16) -> (u16, &'static str, Vec<u8>) {
    const JSON: &str = "application/json";
    let failure = |status: u16, Problems(problems): Problems| {
        let first =
            problems.iter().find(|problem| problem.is_error()).map(|problem| &problem.message);
        (
            status,
            JSON,
            serde_json::json!({ "error": first, "problems": problems }).to_string().into_bytes(),
        )
    };
    let refusal = |status: u16, message: &str| failure(status, Diagnostic::error(message).into());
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
    let Some((_, route)) =
        table::ROUTES.iter().chain(workshop::ROUTES).find(|(known, _)| *known == name)
    else {
        return refusal(404, "There is no such request");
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
        Ok(_) => route(site, &body)
            .map_or_else(|problems| failure(422, problems), |text| (200, JSON, text.into_bytes())),
        Err(error) => refusal(400, &format!("The request cannot be read: {error}")),
    }
}
