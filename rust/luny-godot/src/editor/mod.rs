//! Luny inside Godot's editor. The screens are the GDScript in `addons/luny/editor/`.

mod export;
mod plugin;
mod service;
pub(crate) mod warnings;
