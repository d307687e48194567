//! Running state as JSON. `docs/snapshots.md` describes the format.

mod codec;
mod globals;
mod instance;

pub(crate) use globals::{decode_globals, encode_globals, load_globals, save_globals};
pub(crate) use instance::{read, save};
use serde_json::{Map, Value as Json};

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
