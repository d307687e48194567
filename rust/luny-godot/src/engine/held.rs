//! What a saved game needs to know of the nodes that hold behaviours.

use godot::prelude::*;
use luny_core::ObjectId;

/// The properties of a `LunyBehaviour` that a node's own script has too, after `luny/`.
pub(super) const SETTINGS: [&str; 5] =
    ["enabled", "order", "input_device", "input_pattern", "input_includes_handled"];

/// What a saved game needs of a node that holds a behaviour.
pub(crate) struct Held {
    /// Whether the script is the node's own.
    pub is_own: bool,
    pub script: Option<ObjectId>,
    /// Whether it is a `LunyBehaviour` that a script in another language extends.
    pub has_other_script: bool,
    /// In the order of [`SETTINGS`]. `None` while all have their first values.
    pub settings: Option<Box<[Variant; 5]>>,
}
