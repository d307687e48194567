//! `Enable` and `Disable`.

use godot::classes::node::ProcessMode;
use godot::prelude::*;
use luny_core::ObjectId;

use super::live::LiveNode;
use super::records::Traits;
use super::tree::ancestry;
use super::{GodotEngine, raw};

/// Where a disabled node keeps the process mode that it had. The inspector hides a name that starts so.
const FORMER_MODE: &str = "_luny_process_mode";
/// Where disabled terrain keeps what made it solid.
const FORMER_COLLISION: &str = "_luny_collision";
/// These collide whatever their process mode.
const SHAPES: [&str; 4] =
    ["CollisionShape2D", "CollisionPolygon2D", "CollisionShape3D", "CollisionPolygon3D"];

impl GodotEngine {
    pub(super) fn switch(&self, id: ObjectId, enabled: bool) {
        let is_shape = |node: &Gd<Node>| SHAPES.iter().any(|class| node.is_class(*class));
        if let Some(mut shape) = raw::node(id).filter(is_shape) {
            shape.set("disabled", &(!enabled).to_variant());
        }
        if let Some(node) = raw::node(id) {
            let (mut node, visible) = (node.to_variant(), StringName::from("visible"));
            self.closed(|| raw::set_named(&mut node, &visible, &enabled.to_variant()));
        }
        if let Some(node) = raw::node(id) {
            self.switch_processing(node, enabled);
        }
        let below = self.nodes.get(id).into_iter().flat_map(|top| self.nodes.subtree(top)).map(LiveNode::id);
        let is_terrain =
            |id: &ObjectId| self.records.find(*id).is_some_and(|node| node.traits().has(Traits::TERRAIN));
        for terrain in Vec::from_iter(below.filter(is_terrain)).into_iter().filter_map(raw::node) {
            self.closed(|| review_terrain(terrain));
        }
    }

    fn switch_processing(&self, mut node: Gd<Node>, enabled: bool) {
        let mode = match (node.get_process_mode(), enabled) {
            (ProcessMode::DISABLED, true) if node.has_meta(FORMER_MODE) => {
                let former = node.get_meta(FORMER_MODE);
                node.remove_meta(FORMER_MODE);
                former.try_to().unwrap_or(ProcessMode::INHERIT)
            }
            (ProcessMode::DISABLED, true) => ProcessMode::INHERIT,
            (ProcessMode::DISABLED, false) | (_, true) => return,
            (ProcessMode::INHERIT, false) => ProcessMode::DISABLED,
            (former, false) => {
                node.set_meta(FORMER_MODE, &former.to_variant());
                ProcessMode::DISABLED
            }
        };
        self.closed(|| node.set_process_mode(mode));
    }
}

/// Godot takes a disabled body out of the world. It leaves terrain in, which would be an unseen wall.
fn review_terrain(mut terrain: Gd<Node>) {
    let (property, off) = if terrain.is_class("TileMapLayer") {
        ("collision_enabled", false.to_variant())
    } else {
        ("collision_layer", 0.to_variant())
    };
    let mut modes = ancestry(terrain.clone()).map(|node| node.get_process_mode());
    let is_disabled = modes.find(|mode| *mode != ProcessMode::INHERIT) == Some(ProcessMode::DISABLED);
    let now = terrain.get(property);
    if is_disabled && now != off {
        terrain.set_meta(FORMER_COLLISION, &now);
        terrain.set(property, &off);
    } else if !is_disabled && terrain.has_meta(FORMER_COLLISION) {
        let former = terrain.get_meta(FORMER_COLLISION);
        terrain.remove_meta(FORMER_COLLISION);
        // What the game has set in the meantime stays.
        if now == off {
            terrain.set(property, &former);
        }
    }
}
