//! The WebAssembly module. All but `bindings` is plain Rust, which the tests run natively.

#[cfg(feature = "wasm")]
mod bindings;
mod folder;
mod host;
mod library;
mod outcome;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod typescript;
