//! The tests that run real Godot, one module a topic.

mod bench;
mod binding;
mod chaos;
mod cli;
mod export;
mod harness;
mod manual;
mod modules;
mod package;
mod spine;
mod suspend;
mod typing;
