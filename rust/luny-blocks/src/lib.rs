//! Luny's vocabulary and its typed Rust builders, one module a topic.
//!
//! Import everything: the methods of a chain are in traits. A block's Rust name is its name in text in snake
//! case, with an underscore after a keyword, and several actions or tasks go in a tuple.
#![forbid(unsafe_code)]

mod collisions;
mod colours;
mod debug;
mod duration;
mod events;
mod flow;
mod groups;
mod heard;
mod input;
mod lean;
mod lifecycle;
mod lists;
mod machines;
mod math;
mod media;
mod members;
mod mouse;
pub mod names;
mod navigation;
mod objects;
mod others;
mod physics;
mod prefab;
mod random;
mod routines;
mod save;
mod scenes;
mod spot;
mod tasks;
mod testing;
mod time;
mod transform;
mod ui;
mod uses;
mod variables;
mod vectors;

pub use collisions::*;
pub use colours::*;
pub use debug::*;
pub use duration::Amount;
pub use events::*;
pub use flow::*;
pub use groups::*;
pub use input::*;
pub use lifecycle::*;
pub use lists::*;
pub use machines::*;
pub use math::*;
pub use media::*;
pub use members::*;
pub use mouse::*;
pub use navigation::*;
pub use objects::*;
pub use others::*;
pub use physics::*;
pub use prefab::*;
pub use random::*;
pub use routines::*;
pub use save::*;
pub use scenes::*;
pub use tasks::*;
pub use testing::*;
pub use time::*;
pub use transform::*;
pub use ui::*;
pub use variables::*;
pub use vectors::*;
