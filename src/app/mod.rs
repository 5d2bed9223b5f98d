//! Thin shells over the library: the program, which alone has a terminal or a socket, and the
//! WebAssembly module.

#![allow(clippy::disallowed_methods)]

#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "cli")]
mod lsp;
#[cfg(feature = "cli")]
mod saving;
#[cfg(feature = "cli")]
mod server;
#[cfg(any(feature = "wasm", test))]
#[cfg_attr(not(feature = "wasm"), allow(dead_code))]
mod wasm;
