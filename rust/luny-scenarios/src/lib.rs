//! Reads the scenarios in `tests/scenarios`, whose README gives the format, and judges a run of one.
//!
//! It knows no engine: `luny-sim`'s tests and the driver in Godot each carry out the [`Command`]s.
#![forbid(unsafe_code)]

mod command;
mod judge;
mod parse;
mod words;

use std::fs;
use std::path::{Path, PathBuf};

pub use command::{Command, Input, Literal, NodeSpec};
pub use judge::{Output, assert_none_failed};

/// One game, from an empty scene on.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// `topic/file: title`.
    pub name: String,
    /// What happens, in order.
    pub steps: Vec<Step>,
    /// Whether it needs a process in which nothing has run before.
    pub is_alone: bool,
    /// Whether it is about a `LunyBehaviour` as a node, and so cannot be played with a node's own script.
    pub needs_child: bool,
}

/// One command as it is written, and what it must print and report.
#[derive(Clone, Debug)]
pub struct Step {
    /// `file:line: command`.
    pub place: String,
    /// What the line stands for.
    pub commands: Vec<Command>,
    /// Its errors and warnings are patterns.
    pub expected: Output,
}

impl Scenario {
    /// The commands of all its steps.
    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.steps.iter().flat_map(|step| &step.commands)
    }

    /// Whether it ends the game.
    pub fn quits(&self) -> bool {
        self.commands().any(|command| *command == Command::Quit)
    }
}

/// Every scenario whose name holds the text in `LUNY_SCENARIO`.
///
/// # Panics
/// If one of their files is malformed, or there are none.
pub fn selected() -> Vec<Scenario> {
    let filter = std::env::var("LUNY_SCENARIO").unwrap_or_default();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/scenarios");
    let mut scenarios = Vec::new();
    for topic in entries(&folder).iter().filter(|entry| entry.is_dir()) {
        for file in entries(topic).iter().filter(|file| file.extension().is_some_and(|end| end == "scenario"))
        {
            let name = format!("{}/{}", stem(topic), stem(file));
            let parsed = parse::file(&name, &fs::read_to_string(file).unwrap());
            scenarios.extend(parsed.unwrap_or_else(|mistake| panic!("{mistake}")));
        }
    }
    scenarios.retain(|scenario| scenario.name.contains(&filter));
    assert!(!scenarios.is_empty(), "no scenario's name holds {filter:?}");
    scenarios
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<PathBuf> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    entries
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
