//! An in-memory engine for testing Luny scripts without Godot.
