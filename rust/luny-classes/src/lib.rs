//! Godot's classes, built-in types, global functions and constants, from the `extension_api.json` of the oldest Godot
//! that Luny supports. Nothing here needs Godot to run.
#![forbid(unsafe_code)]

pub mod api;
mod database;

pub use database::{GodotClasses, forms_of};
