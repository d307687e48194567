//! Luny as a Godot 4 extension.
//!
//! | Module | Job |
//! |---|---|
//! | `adapter`, `runtime` | Start the modules, and hand them Godot's frames, scenes and input. |
//! | `behaviour`, `script`, `module`, `singleton` | The classes that users meet. |
//! | `engine` | The engine traits of `luny-core`. |
//! | `cli`, `editor`, `debug` | Behind the feature `editor`: the commands, the editor's tools, the debugger. |
//! | `logging`, `stages` | Godot's output, and loading and unloading the library. |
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
#[cfg(feature = "entry")]
mod entry;
mod json;
mod logging;
mod module;
mod payload;
pub mod prelude;
mod runtime;
mod script;
mod singleton;
mod stages;

pub use behaviour::LunyBehaviour;
#[doc(hidden)]
pub use behaviour::classes::NodeClass;
pub use script::LunyScript;
pub use stages::{on_stage_deinit, on_stage_init};
pub use {godot, luny_core, luny_script, tracing};
