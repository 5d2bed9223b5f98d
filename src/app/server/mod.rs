//! The GM's screen: a page, and a thin JSON interface to the same library calls as the command line.
//!
//! It answers only this computer's own pages, and touches only the campaign and the `.rule` files of
//! one folder. Each request has a thread and a connection to the campaign of its own, so a slow one
//! holds up no other. The page's source is under `page/`, and `assets/` is built from it.

mod assets;
mod folder;
mod screen;
mod server;
mod site;
mod table;
mod workshop;

pub use server::Server;
pub use site::Site;

use crate::Problems;

/// What a request to `/api/…` gives: a JSON text, or the problems.
type Answer = Result<String, Problems>;

/// A name under `/api/`, and what answers its JSON body.
type Route = (&'static str, fn(&Site, &str) -> Answer);

/// Reads a request's body, does the work, and writes its answer.
fn json<In: serde::de::DeserializeOwned, Out: serde::Serialize>(
    body: &str,
    work: impl FnOnce(In) -> Result<Out, Problems>,
) -> Answer {
    let unreadable = |error: serde_json::Error| {
        crate::Diagnostic::error(format!("The request cannot be read: {error}"))
    };
    Ok(serde_json::to_string(&work(serde_json::from_str(body).map_err(unreadable)?)?)
        .map_err(unreadable)?)
}
