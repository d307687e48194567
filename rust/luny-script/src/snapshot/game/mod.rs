//! A whole game as JSON. `docs/formats.md` describes the format.
//!
//! The engine fills in and rebuilds the nodes. The behaviours, the globals and the checks are here.

mod format;
mod load;
mod save;

pub use format::{Count, SavedGame, SavedNode, WrittenGame};
pub(crate) use format::{FORMAT, SavedBehaviour};
pub(crate) use load::{Loader, check};
use luny_core::ObjectId;
use luny_core::engine::{EngineError, EngineResult, Stored};
pub(crate) use save::save;
use serde_json::Value as Json;

use super::codec::Codec;
use super::slots::{explain, fits, set_aside};
use super::{Decoded, StateError};
use crate::state::{Game, SlotHistory};

/// The parser refuses text that is nested 128 deep, and a game wraps a value up to six times.
const DEEPEST_VALUE: usize = 120;
const TOO_DEEP: &str = "lists or maps that are nested too deep";

/// Turns the engine's values into those of a saved game, and back.
pub struct GameValues<'a>(&'a Codec<'a>);

impl GameValues<'_> {
    /// The error is a noun phrase for the part that cannot be saved.
    pub fn encode(&self, stored: &Stored) -> EngineResult<Json> {
        let json = self.0.encode_stored(stored)?;
        if fits(&json, DEEPEST_VALUE) { Ok(json) } else { Err(EngineError::new(TOO_DEEP)) }
    }

    /// Says that a node brings this resource back, so that an export which holds it is not left out.
    pub fn note_saved_with_node(&self, resource: ObjectId) {
        self.0.nodes.inspect(|nodes| _ = nodes.covered.borrow_mut().insert(resource));
    }

    /// Undoes [`encode`](Self::encode). A node or resource that is not there is null.
    pub fn decode(&self, json: &Json) -> Result<Stored, StateError> {
        self.0.decode_stored(json, 0)
    }
}

fn parse_checked(game: &Game, text: &str) -> Decoded<SavedGame> {
    let saved = SavedGame::parse(text)?;
    check(game, &saved)?;
    Ok(saved)
}

/// `None` for a slot that has never been written. `accept` is the engine's own check.
pub(crate) fn read_slot<T>(
    game: &Game,
    slot: &str,
    text: Option<String>,
    accept: impl FnOnce(SavedGame) -> Decoded<T>,
) -> Result<Option<T>, String> {
    let text =
        if text.is_some() { text } else { game.engine.read_slot(slot).map_err(|error| error.to_string())? };
    let Some(text) = text else { return Ok(None) };
    let accepted = parse_checked(game, &text).and_then(accept).map_err(|error| explain(slot, error))?;
    game.globals.slots.note(&SlotHistory::key_of_game(slot), &text);
    Ok(Some(accepted))
}

/// What the slot holds is first moved out of the way, unless it could be loaded.
pub(crate) fn write_slot<T>(
    game: &Game,
    slot: &str,
    saved: &WrittenGame,
    accept: impl FnOnce(SavedGame) -> Decoded<T>,
) -> Result<(), String> {
    let (history, key) = (&game.globals.slots, SlotHistory::key_of_game(slot));
    let refusal = match game.engine.read_slot(slot) {
        Ok(Some(text)) if !history.is_sound(&key, &text) => {
            parse_checked(game, &text).and_then(accept).err().map(|error| explain(slot, error))
        }
        Err(error) if game.engine.slot_exists(slot) => Some(error.to_string()),
        _ => None,
    };
    if let Some(refusal) = refusal {
        set_aside(game, slot, &refusal)?;
    }
    let text = saved.to_text();
    game.engine.write_slot(slot, &text).map_err(|error| error.to_string())?;
    history.note(&key, &text);
    Ok(())
}
