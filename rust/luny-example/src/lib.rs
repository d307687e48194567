//! A game library written in Rust. `docs/rust.md` goes through it.
//!
//! - `chest`: a script that is a node class of its own.
//! - `bank`: a module.
//! - `gold`: blocks through which scripts, in Rust and in text, reach that module.
#![forbid(unsafe_code)]

mod bank;
mod chest;
mod gold;
#[cfg(test)]
mod tests;
