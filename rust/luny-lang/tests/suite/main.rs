//! The language as its users meet it: through `build`, `report` and the editor services.

mod docs;
mod editor;
mod files;
mod fuzzing;
mod limits;
mod names;
mod seeded;
mod snapshots;

use std::alloc::System;
use std::path::{Path, PathBuf};

use cap::Cap;

/// A limit that stopped working would otherwise use up the machine before its test failed.
#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, 1 << 30);

/// The smallest stack that Luny promises to work on.
const SMALL_STACK: usize = 512 * 1024;

fn on_small_stack(test: impl FnOnce() + Send) {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(SMALL_STACK).spawn_scoped(scope, test).unwrap();
    });
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The path and text of each file with that extension in a folder of the repository.
fn files(folder: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let paths = repository().join(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<PathBuf> =
        paths.filter(|path| path.extension().is_some_and(|other| other == extension)).collect();
    paths.sort();
    paths.into_iter().map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// Each diagnostic as `line:column: message`.
fn mistakes(source: &str) -> Vec<String> {
    let script = luny_lang::build("test.luny", source);
    script
        .diagnostics()
        .iter()
        .map(|found| format!("{}:{}: {}", found.line, found.column, found.message))
        .collect()
}

/// What a script logs in its first three frames.
fn log(source: &str) -> Vec<String> {
    let sim = luny_sim::Sim::new();
    sim.add_script(source);
    sim.frames(3);
    sim.take_log()
}
