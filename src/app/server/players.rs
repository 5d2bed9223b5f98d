//! The players' listener. Every path starts with the key, and leads only to [`Phones`].
//!
//! [`Phones`]: crate::service::phones::Phones

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::StatusCode;
use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Router};
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio::time::{Instant, timeout, timeout_at};

use super::hub::Hub;
use super::limits::{self, Connections, Rate};
use super::{assets, http};

/// How often a quiet stream shows that it is alive. `phone/connection.ts` counts on it.
const HEARTBEAT: Duration = Duration::from_secs(15);
/// The length of the secret that a phone makes up for itself.
const DEVICE_LETTERS: usize = 32;

struct Site {
    hub: Arc<Hub>,
    key: watch::Receiver<String>,
    rate: Rate,
}

impl Site {
    fn has_key(&self, key: &str) -> bool {
        self.key.borrow().as_bytes().ct_eq(key.as_bytes()).into()
    }
}

/// Answers phones for as long as it is polled.
pub async fn serve(socket: TcpListener, hub: Arc<Hub>, key: watch::Receiver<String>) {
    let site = Arc::new(Site { hub, key, rate: limits::rate() });
    let router = Router::new().fallback(respond).layer(DefaultBodyLimit::max(limits::BODY_BYTES));
    let (router, mut connections) = (router.with_state(site.clone()), Connections::default());
    loop {
        let (stream, peer) = http::accept(&socket).await;
        let Some(permit) = connections.admit(peer.ip()) else { continue };
        site.rate.retain_recent();
        // Linux would go on sending to a phone that has gone for a quarter of an hour.
        #[cfg(target_os = "linux")]
        let _ = socket2::SockRef::from(&stream).set_tcp_user_timeout(Some(2 * HEARTBEAT));
        let router = router.clone().layer(Extension(peer.ip()));
        tokio::spawn(async move {
            http::converse(limits::settings(), stream, router).await;
            drop(permit);
        });
    }
}

async fn respond(
    State(site): State<Arc<Site>>,
    Extension(peer): Extension<IpAddr>,
    request: Request,
) -> Response {
    let response = if site.rate.check_key(&peer).is_ok() {
        let too_slow = |_| http::refusal(StatusCode::REQUEST_TIMEOUT, "The request took too long");
        timeout(limits::PATIENCE, route(site, request)).await.unwrap_or_else(too_slow)
    } else {
        http::refusal(StatusCode::TOO_MANY_REQUESTS, "Too many requests. Wait a moment.")
    };
    // The key is in the page's address.
    http::with_headers(response, "no-referrer")
}

fn wrong_key() -> Response {
    (StatusCode::FORBIDDEN, "This link does not work. Scan the GM's code again.").into_response()
}

async fn route(site: Arc<Site>, request: Request) -> Response {
    let whole = request.uri().path().trim_start_matches('/').to_owned();
    let (key, path) = whole.split_at(whole.find('/').unwrap_or(0));
    if !site.has_key(key) {
        return wrong_key();
    }
    let device_after = |start| path.strip_prefix(start).filter(|it| it.len() == DEVICE_LETTERS);
    if let Some(device) = device_after("/act/") {
        let too_large = format!("The request is larger than {} KiB", limits::BODY_BYTES >> 10);
        let body = match http::json_text(request, &too_large).await {
            Ok(body) => body,
            Err(refusal) => return refusal,
        };
        // The key may have changed while the body was on its way.
        return if site.has_key(key) { act(&site.hub, device, &body) } else { wrong_key() };
    }
    if !http::is_reading(&request) {
        return http::no_such_page();
    }
    match device_after("/events/") {
        Some(device) => Listening::new(site, key, device).into_response(),
        None => assets::find(assets::PHONE, path).unwrap_or_else(http::no_such_page),
    }
}

fn act(hub: &Hub, device: &str, body: &str) -> Response {
    http::guarded(|| {
        if hub.phones.answer_player(&hub.service, device, http::parse(body)?)? {
            hub.announce();
        }
        Ok(())
    })
}

/// One phone's stream. Each event is its whole view, so one that has missed some has lost nothing.
struct Listening {
    site: Arc<Site>,
    key: String,
    device: String,
    changes: watch::Receiver<()>,
    sent: String,
}

impl Listening {
    fn new(site: Arc<Site>, key: &str, device: &str) -> Self {
        site.hub.phones.connect(device);
        site.hub.to_gm.send_replace(());
        let changes = site.hub.to_phones.subscribe();
        Self { site, key: key.into(), device: device.into(), changes, sent: String::new() }
    }

    /// A change that leaves the view as it is sends nothing, and does not move the heartbeat.
    async fn next(&mut self) -> Option<Event> {
        let beat = Instant::now() + HEARTBEAT;
        while self.site.has_key(&self.key) {
            let view = self.site.hub.phones.shown_to(&self.device);
            if view != self.sent {
                self.sent = view;
                return Some(Event::default().data(&self.sent));
            }
            match timeout_at(beat, self.changes.changed()).await {
                Ok(changed) => changed.ok()?,
                Err(_) => return Some(Event::default().event("alive").data("yes")),
            }
        }
        None
    }
}

impl IntoResponse for Listening {
    fn into_response(self) -> Response {
        let stream = futures_util::stream::unfold(self, |mut listening| async {
            Some((Ok::<_, Infallible>(listening.next().await?), listening))
        });
        Sse::new(stream).into_response()
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        self.site.hub.phones.disconnect(&self.device);
        self.site.hub.to_gm.send_replace(());
    }
}
