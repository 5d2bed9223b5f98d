//! What JavaScript sees.

mod host;
mod library;
