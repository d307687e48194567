//! Runs real Godot on throwaway projects, and fails a test on anything unexpected in Godot's log.
//!
//! ```no_run
//! use luny_tests::Project;
//!
//! let project = Project::fixture("greeting"); // a copy of tests/godot/greeting, with the addon
//! let run = project.godot(&["res://main.tscn"]).expecting(&["division by zero"]).run();
//! assert_eq!(run.lines(), ["hello"]);
//! ```
//!
//! The addon is built once for each test process. `LUNY_SKIP_BUILD=1` reuses the last build.
//! Under `cargo xtask platforms` games run on another platform, with the packaged addon.

mod display;
mod launch;
mod library;
mod project;
mod run;

pub use display::Display;
pub use launch::{Launch, Running};
pub use library::{addon_library, library_of};
pub use project::Project;
pub use run::Run;
pub use xtask::workspace::{Profile, root};
