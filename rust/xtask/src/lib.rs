//! Builds, tests, benchmarks and packages Luny. The test harness draws on the same code.

pub mod addon;
mod apt;
pub mod bench;
mod cache;
pub mod checks;
pub mod console;
pub mod demo;
pub mod devices;
pub mod files;
pub mod godot;
pub mod package;
pub mod platform;
pub mod sandbox;
pub mod shell;
pub mod toolchain;
pub mod workspace;
