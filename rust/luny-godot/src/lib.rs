//! Luny as a Godot 4 extension.
//!
//! Each layer uses only those below it:
//!
//! | Module | Job |
//! |---|---|
//! | `entry`, `stages` | Load and unload the library. |
//! | `language` | Luny as a script language, for Godot's editor and debugger. |
//! | `editor`, `cli`, `debug` | Behind the feature `editor`: the editor's tools, the commands, the debugger. |
//! | `survey` | Behind that feature too: the index of the project's files. |
//! | `behaviour`, `singleton`, `adapter` | The nodes and the singleton that Godot calls. |
//! | `runtime` | Starts the modules, and hands them Godot's frames, scenes and input. |
//! | `script`, `module`, `json`, `logging`, `reentrant` | Scripts as resources, modules in GDScript, and conversions. |
//! | `engine` | The engine traits of `luny-core`. |
//!
//! A game written in Rust imports the [`prelude`], and its `cdylib` takes the place of the addon's library.
//! One that wants its own entry point turns the feature `entry` off, and calls [`on_stage_init`] and
//! [`on_stage_deinit`] from its own `ExtensionLibrary`.
#![deny(unsafe_code)]

mod adapter;
mod behaviour;
#[cfg(feature = "editor")]
mod cli;
#[cfg(feature = "editor")]
mod debug;
#[cfg(feature = "editor")]
mod editor;
mod engine;
mod entry;
mod json;
mod language;
mod logging;
mod module;
mod payload;
pub mod prelude;
mod reentrant;
mod runtime;
mod script;
mod singleton;
mod stages;
#[cfg(feature = "editor")]
mod survey;

pub use behaviour::LunyBehaviour;
#[doc(hidden)]
pub use behaviour::classes::NodeClass;
#[doc(hidden)]
pub use engine::interface::adapt as adapt_interface;
pub use script::LunyScript;
pub use stages::{on_stage_deinit, on_stage_init};
pub use {godot, luny_core, luny_script, tracing};
