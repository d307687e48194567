use glam::Vec3;

use super::{EngineError, EngineResult, Stored};
use crate::{Foreign, ObjectId, Text, Value};

/// What the player sees and hears. A missing or ambiguous name is an error that lists the candidates.
pub trait Presentation {
    /// The one node of that name in the current scene, for a script of `host`. While a scene ends, the node is looked
    /// for in that one, and one that is missing is `None`.
    fn find_widget(&self, host: Option<ObjectId>, name: &Text) -> EngineResult<Option<ObjectId>>;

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

    /// Each node that a camera follows, with where a 3D camera stands relative to it.
    fn followed(&self) -> Vec<(ObjectId, Option<Vec3>)>;

    /// Makes one of the pairs that [`followed`](Self::followed) gave true again.
    fn follow_at(&self, node: ObjectId, offset: Option<Vec3>) -> EngineResult;

    /// Lets go of this node alone.
    fn unfollow(&self, node: ObjectId);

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

/// How the scene that a node belongs to stands to the current one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SceneRole {
    /// It is the current scene, or there is no other that matters.
    Current,
    /// It is another scene, with this root, which the game may yet make the current one.
    Other(ObjectId),
    /// It has been replaced as the current scene, and runs on.
    Former,
    /// It has been replaced, and is out of the tree or about to be freed.
    Leaving,
}

/// What an engine knows of a game that swaps scenes by itself.
pub trait Scenes {
    /// The role of the scene on whose behalf `node` acts. With no node, of a scene that is entering the tree.
    fn scene_role(&self, _node: Option<ObjectId>) -> SceneRole {
        SceneRole::Current
    }

    /// The root of the scene that the runner was last told has begun, or is being told.
    fn begun_scene(&self) -> Option<ObjectId> {
        None
    }
}

/// Save slots, and the engine's values in saves. A slot's name has been checked to be one plain file name.
pub trait Storage {
    /// Whether the slot has been written.
    fn slot_exists(&self, slot: &str) -> bool;

    /// The text of a slot, or `None` if it has never been written.
    fn read_slot(&self, slot: &str) -> EngineResult<Option<String>>;

    /// Replaces a slot so that a crash leaves either the old text or the new.
    fn write_slot(&self, slot: &str, text: &str) -> EngineResult;

    /// Has the whole game written to a slot when this frame has ended.
    fn write_game(&self, _slot: &str) -> EngineResult {
        Err(EngineError::new("this engine cannot save a whole game"))
    }

    /// Has the game in a slot take the place of the running one when this frame has ended.
    fn read_game(&self, _slot: &str) -> EngineResult {
        Err(EngineError::new("this engine cannot load a whole game"))
    }

    /// Removes a slot, if there is one.
    fn delete_slot(&self, slot: &str) -> EngineResult;

    /// Moves a slot to a place that no other has had and that is no slot, and says where.
    fn set_slot_aside(&self, slot: &str) -> EngineResult<String>;

    /// The names of the slots that have been written, in any order.
    fn slot_names(&self) -> Vec<String>;

    /// The absolute path of a node, also while its scene leaves or the game quits. `None` once it is freed. For
    /// any other object the error is a noun phrase that says what it is.
    fn saved_path(&self, node: ObjectId) -> EngineResult<Option<String>>;

    /// A freed object that is like no other, to stand for one that a save names and that is not there.
    fn stand_in(&self) -> Value;

    /// The resource at a path from a save, or `None` if the project has no such file. A script, and a path outside
    /// the project, are errors.
    fn saved_resource(&self, path: &str) -> EngineResult<Option<Value>>;

    /// Takes a value apart for a save. The error is a noun phrase for the part that cannot be stored.
    fn encode(&self, value: &dyn Foreign) -> EngineResult<Stored>;

    /// Undoes [`encode`](Self::encode). The parts come from a save file, so this must load no file and run no code.
    fn decode(&self, stored: &Stored) -> EngineResult<Value>;
}
