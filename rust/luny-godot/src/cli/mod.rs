//! The commands of `addons/luny/cli.gd`.

mod arguments;
mod check;
mod junit;
mod suite;
mod trial;
pub(crate) mod uses;

use godot::prelude::*;

use arguments::{Request, USAGE};
pub(crate) use check::stray_test;
use trial::Trial;

const RUNNING: i32 = -1;
const FAILED: i32 = 1;
const MISUSED: i32 = 2;

/// The native half of `addons/luny/cli.gd`. A game has no use for it.
#[derive(GodotClass)]
#[class(init, base = RefCounted)]
struct LunyCommand {
    script_path: String,
    arguments: Vec<String>,
    trial: Option<Trial>,
}

#[godot_api]
impl LunyCommand {
    /// Takes the command line. Called before the tree starts.
    #[func]
    fn begin(&mut self, script_path: String, arguments: PackedStringArray) {
        self.script_path = script_path;
        self.arguments = arguments.as_slice().iter().map(GString::to_string).collect();
        self.trial = Trial::begin(&self.arguments);
    }

    /// Called in every frame with the errors so far. Returns the exit code, or -1 while the command goes on.
    #[func]
    fn advance(&mut self, errors: PackedStringArray) -> i32 {
        if let Some(trial) = &mut self.trial {
            return if trial.advance(errors.get(0).map(String::from)) { 0 } else { RUNNING };
        }
        // By the first frame the autoloads are ready, and have added their input actions.
        let outcome = Request::parse(&self.arguments).and_then(|request| match request {
            Request::Check(options) => Ok(check::run(&options)),
            Request::Test(options) => suite::run(&self.script_path, &options),
            Request::Help => {
                godot_print!("{USAGE}");
                Ok(true)
            }
        });
        match outcome {
            Ok(true) => 0,
            Ok(false) => FAILED,
            Err(message) => {
                godot::global::printerr(vslice![message]);
                MISUSED
            }
        }
    }
}

/// A path as terminals and CI services know it: from the project's folder.
fn local(path: &str) -> &str {
    path.strip_prefix("res://").unwrap_or(path)
}
