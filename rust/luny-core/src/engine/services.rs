use super::EngineResult;
use crate::{ObjectId, Text, Value};

/// What the player sees and hears. A missing or ambiguous name is an error that lists the candidates.
pub trait Presentation {
    /// The one node of that name in the current scene.
    fn find_widget(&self, name: &Text) -> EngineResult<ObjectId>;

    /// Whether a node's own visibility is on.
    fn is_visible(&self, node: ObjectId) -> EngineResult<bool>;

    /// Shows or hides a node.
    fn set_visible(&self, node: ObjectId, visible: bool) -> EngineResult;

    /// Shows a value: as plain `text` on a label or button, as a number on a bar.
    fn display(&self, widget: ObjectId, value: &Value, text: &str) -> EngineResult;

    /// Plays a clip on the first animation player or animated sprite at or below `host`, unless that
    /// clip is playing. Without a clip, stops it.
    fn animate(&self, host: ObjectId, clip: Option<&Text>) -> EngineResult;

    /// Plays the sound player of that name under `host`, else in the scene, else the sound file of
    /// that name or a loaded sound, which outlives the host.
    fn play_sound(&self, host: Option<ObjectId>, sound: &Value) -> EngineResult;

    /// Stops what [`play_sound`](Self::play_sound) would have started.
    fn stop_sound(&self, host: Option<ObjectId>, sound: &Value) -> EngineResult;

    /// Makes the current camera follow a node from now on, or nothing.
    fn follow(&self, node: Option<ObjectId>) -> EngineResult;

    /// Shakes the current camera by up to `strength` units, fading over `seconds`.
    fn shake(&self, strength: f64, seconds: f64) -> EngineResult;
}

/// The game's named input actions.
pub trait InputMap {
    /// Whether the action exists now.
    fn has_action(&self, action: &Text) -> bool;

    /// The names of all actions.
    fn action_names(&self) -> Vec<String>;

    /// The strength from which an existing action counts as down.
    fn dead_zone(&self, action: &Text) -> f32;

    /// Shows an action that a script simulates to the game's other code and its UI. Zero is a release. The
    /// input service has it already, so it must not be fed back.
    fn announce_action(&self, _action: &Text, _strength: f32) {}
}

/// Save slots. A name has been checked to be one plain file name.
pub trait Storage {
    /// Whether the slot has been written.
    fn slot_exists(&self, slot: &str) -> bool;

    /// The text of a slot, or `None` if it has never been written.
    fn read_slot(&self, slot: &str) -> EngineResult<Option<String>>;

    /// Replaces a slot so that a crash leaves either the old text or the new.
    fn write_slot(&self, slot: &str, text: &str) -> EngineResult;
}
