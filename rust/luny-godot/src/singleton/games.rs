//! Whole games, for GDScript.

use godot::global::Error;
use godot::prelude::*;
use luny_script::SavedGame;

use super::{Luny, running};
use crate::engine::game::Load;
use crate::json;
use crate::runtime::Runtime;
use crate::runtime::rewind::Rewind;

#[godot_api(secondary)]
impl Luny {
    /// Returns the whole running game, in a form that survives `JSON.stringify` and `JSON.parse_string`. Inside a Luny
    /// handler or between two scenes it reports an error and returns an empty dictionary.
    #[func(gd_self)]
    fn save_game(_this: Gd<Self>) -> VarDictionary {
        match running("Luny.save_game").map(|runtime| runtime.save_game()) {
            Some(Ok(captured)) => return json::to_dictionary(&captured.saved.to_json()),
            Some(Err(reason)) => godot_error!("Luny.save_game: {reason}"),
            None => {}
        }
        VarDictionary::new()
    }

    /// Replaces the running game with one that `save_game` returned, when this frame has ended. A damaged or newer
    /// state is reported at once and changes nothing.
    #[func(gd_self)]
    fn load_game(_this: Gd<Self>, state: AnyDictionary) -> Error {
        let method = "Luny.load_game";
        let Some(runtime) = running(method) else { return Error::ERR_UNAVAILABLE };
        json::load(method, &state.to_variant(), |state| {
            let plan = SavedGame::from_json(state).and_then(|saved| runtime.plan_game(saved));
            plan.map(|plan| runtime.engine.games.requests.load(Load::Plan(plan.into())))
        })
    }

    /// Records for the debugger's timeline without a debugger, so that the benchmark can measure that. Returns the number
    /// of moments that were kept.
    #[func(gd_self, rename = _set_rewind_recording)]
    fn set_rewind_recording(_this: Gd<Self>, on: bool) -> i64 {
        Rewind::with(|rewind| {
            let kept = rewind.moments.len() as i64;
            rewind.set_recording(on);
            kept
        })
    }

    /// Returns whether a game is being loaded. A `_ready` can then leave out what it must not do twice.
    #[func(gd_self)]
    fn is_loading_game(_this: Gd<Self>) -> bool {
        Runtime::current().is_some_and(|runtime| runtime.is_loading_game())
    }
}
