//! Finds the nodes that carry behaviours: `LunyBehaviour`s, and nodes with a Luny script of their own.

use godot::prelude::*;
use luny_core::ObjectId;
use luny_script::Behaviour;

use super::handles::id_of;
use super::nodes::LiveNode;
use super::{GodotEngine, raw};

impl GodotEngine {
    /// The nodes of the behaviours whose host is `host`, itself first.
    pub(super) fn behaviours_under(&self, host: &Gd<Node>) -> Vec<Gd<Node>> {
        let own = self.behaviour_nodes.has_own_script(id_of(host)).then(|| host.clone());
        let children = host.get_children_ex().include_internal(true).done();
        own.into_iter()
            .chain(children.iter_shared().filter(|child| self.behaviour_nodes.includes(child)))
            .collect()
    }

    /// The node and the host of each behaviour whose host is `top` or is below it.
    pub(super) fn behaviours_in(&self, top: ObjectId) -> Vec<(ObjectId, ObjectId)> {
        let with_host = |live: LiveNode| match live.id() {
            node if self.behaviour_nodes.has_own_script(node) => Some((node, node)),
            node if node != top && self.behaviour_nodes.includes(&raw::node(node)?) => {
                Some((node, self.nodes.parent(live)?.id()))
            }
            _ => None,
        };
        self.nodes
            .get(top)
            .into_iter()
            .flat_map(|top| self.nodes.subtree(top))
            .filter_map(with_host)
            .collect()
    }

    /// The running side of a behaviour's node, which is made now if the node has not been in the tree.
    pub(super) fn attach_early(&self, node: ObjectId) -> Option<Behaviour> {
        if self.hosts.id_of(node).is_none() {
            self.behaviour_nodes.attach(&raw::node(node)?);
        }
        self.hosts.behaviour(self.hosts.id_of(node)?)
    }

    /// The running side of an object's own Luny script. Through it lists stay references, where Godot would copy them.
    pub(super) fn own_script(&self, object: ObjectId) -> Option<Behaviour> {
        self.behaviour_nodes.has_own_script(object).then(|| self.attach_early(object))?
    }
}
