//! The tests that run real Godot, one module a topic.

mod bench;
mod binding;
mod chaos;
mod cli;
mod collisions;
mod editor;
mod export;
mod games;
mod harness;
mod manual;
mod modules;
mod package;
mod presentation;
mod rust_api;
mod saves;
mod scenarios;
mod spine;
mod suspend;
mod typing;
