//! Running state as JSON. `docs/formats.md` describes the format.

mod camera;
mod codec;
pub(crate) mod game;
mod globals;
mod instance;
mod parts;
mod sharing;
mod slots;

pub(crate) use globals::{load_globals, save_globals};
pub(crate) use instance::{load, read, save};
use luny_core::Value;
use luny_core::engine::{Engine, Stored};
use serde_json::{Map, Value as Json};
pub(crate) use slots::{delete_slot, read_slot, remember_nodes, reset_saved, write_slot};

const VERSION: u32 = 1;

/// Why saved state was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StateError {
    /// It is not what Luny saves.
    #[error("the saved state is damaged: {0}")]
    Damaged(String),
    /// A later release of Luny saved it.
    #[error("the saved state has format version {0}, and this release of Luny reads up to version {VERSION}")]
    Newer(u32),
}

type Decoded<T> = Result<T, StateError>;

fn damaged<T>(reason: impl Into<String>) -> Decoded<T> {
    Err(StateError::Damaged(reason.into()))
}

fn check_header(state: &Json, format: &str) -> Decoded<()> {
    if state["format"] != format {
        return damaged(format!("its \"format\" is not \"{format}\""));
    }
    // Godot's JSON parser makes every number a float.
    match state["version"].as_f64().filter(|version| version.fract() == 0.0 && *version >= 1.0) {
        Some(version) if version > VERSION.into() => Err(StateError::Newer(version as u32)),
        Some(_) => Ok(()),
        None => damaged("it has no \"version\""),
    }
}

fn section<'a>(state: &'a Json, name: &str) -> Decoded<&'a Map<String, Json>> {
    state[name].as_object().map_or_else(|| damaged(format!("\"{name}\" is missing or not a dictionary")), Ok)
}

/// Whether a value that a save lacks is one that it could not hold, and so stays on a load.
///
/// The first release wrote no `unsaved`, and left out every resource and whatever held an object.
fn was_left_out(state: &Json, name: &str, value: &Value, engine: &dyn Engine) -> bool {
    match (state["unsaved"].as_array(), value) {
        (Some(names), _) => names.iter().any(|unsaved| unsaved == name),
        (None, Value::Foreign(value)) => !matches!(engine.encode(value.as_ref()), Ok(Stored::Data(_))),
        (None, _) => false,
    }
}
