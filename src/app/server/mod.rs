//! The page and the service, over HTTP.
//!
//! It answers only this computer's own pages, and touches only the campaigns and `.rule` files of
//! one folder. Each request has a thread, so slow odds hold up nothing else. `assets/` is built
//! from `../page`.

mod assets;
mod folder;
mod http;

pub use folder::Folder;
pub use http::Server;
