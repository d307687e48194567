//! The tests that run real Godot, one module a topic.

mod harness;
