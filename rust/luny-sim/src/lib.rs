//! An in-memory engine for testing Luny scripts with `cargo test`, without Godot.
//!
//! ```
//! use luny_sim::{Sim, Vec2};
//!
//! let sim = Sim::new();
//! sim.add_actions(["move_left", "move_right", "move_up", "move_down"]);
//! let player = sim.add_script(
//!     r#"On.Input("Move").Do(Transform.Move(Input.Direction(), 120))
//!        Timer("tired").In(1).Seconds().Do(Debug.Log("phew"))"#,
//! );
//!
//! sim.press("move_right");
//! sim.seconds(1.0);
//!
//! assert_eq!(player.position(), Vec2::new(120.0, 0.0));
//! assert_eq!(sim.take_log(), ["phew"]);
//! ```
//!
//! - [`Sim`] is one game: time, input, scenes, globals and the log.
//! - [`Blueprint`] describes nodes of some [`Kind`], to add at once or to define a scene with.
//! - [`Node`] is a node in the game.
//!
//! Nodes enter, leave, pause and end in Godot's order. Physics is only circles and spheres, with no
//! gravity, and what a player would see or hear is recorded as an [`Effect`].
//!
//! As in Godot, a spawn, `Enable`, `Disable` or scene change that a script asks for outside a frame or a
//! step, say in answer to [`Node::send`], happens at the start of the next one.
//!
//! This crate is for tests, so a request that makes no sense, such as a property that a node
//! lacks, panics at the line that made it.
#![forbid(unsafe_code)]

mod kind;
mod log;

mod project;
mod sim;
mod world;

pub use kind::Kind;
pub use luny_core::{List, Map, Value, Vec2, Vec3};

pub use project::Files;
pub use sim::Sim;
pub use world::{Blueprint, Effect, IntoScript, Node};
