//! The program: thin shells over the library, and the only code with a terminal or a socket.

#![allow(clippy::disallowed_methods)]

pub mod cli;
mod lsp;
mod saving;
mod server;
