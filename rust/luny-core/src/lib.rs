//! The engine-independent base of Luny.
//!
//! - [`Value`], [`Text`], [`List`] and [`Map`]: what scripts compute with.
//! - [`engine`]: the traits that a game engine implements to run Luny.
//! - [`module`]: systems that live as long as the game, and the dispatcher that drives them.
//! - [`input`]: the module that turns device events into actions.
//! - [`panics`] and [`suggest`]: the two ways in which mistakes become readable messages.
#![forbid(unsafe_code)]

mod beat;
pub mod classes;
pub mod engine;
mod error;
pub mod input;
pub mod module;
pub mod panics;
pub mod suggest;
mod value;

pub use glam::{Vec2, Vec3};
#[doc(hidden)]
pub use inventory;
pub use value::{
    CollectionError, Color, DEEPEST, Foreign, Function, List, MOST_ITEMS, Map, ObjectId, Point, Text, Value,
    WeakCollection,
};
