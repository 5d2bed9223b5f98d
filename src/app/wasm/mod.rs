//! The WebAssembly module. All but `bindings` is plain Rust, which the tests run natively.

#[cfg(all(feature = "wasm", target_family = "wasm"))]
mod bindings;
mod folder;
mod host;
