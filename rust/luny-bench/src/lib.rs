//! What the benchmark in `bench/` needs beyond GDScript: two meters, random numbers and the floor.
//!
//! It is an extension of its own, so that the benchmark measures the very library that is shipped.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

mod floor;
mod meters;
mod random;

use godot::prelude::*;

struct Bench;

// SAFETY: the classes here are used on the main thread only.
#[gdextension(entry_symbol = luny_bench_init)]
unsafe impl ExtensionLibrary for Bench {}
