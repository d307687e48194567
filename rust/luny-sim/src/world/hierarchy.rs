//! Building, adding, removing and freeing nodes, with notifications in Godot's order.

use luny_core::engine::EngineResult;
use luny_core::{ObjectId, Text};

use super::node_data::{Fate, NodeData, remove_last};
use super::{World, refuse};
use crate::Blueprint;

impl World {
    pub fn instantiate(&self, blueprint: &Blueprint) -> EngineResult<ObjectId> {
        let node = self.nodes.borrow_mut().insert(NodeData::new(blueprint));
        for (name, value) in &blueprint.properties {
            self.define_property(node, name, value)?;
        }
        for child in &blueprint.children {
            self.add_child(node, self.instantiate(child)?)?;
        }
        Ok(node)
    }

    /// The blueprint of a node as it is now. A behaviour gives its overrides, not its state.
    pub(super) fn blueprint_of(&self, node: ObjectId) -> Option<Blueprint> {
        let nodes = self.nodes.borrow();
        let data = nodes.get(node)?;
        let mut blueprint = Blueprint::new(&data.name, data.kind);
        let computed = ["position", "rotation", "scale", "process_mode"].into_iter();
        let computed = computed.filter_map(|name| Some((name.into(), self.whole_property(node, name)?)));
        blueprint.properties = computed.chain(data.properties.iter().cloned()).collect();
        blueprint.groups = data.groups.clone();
        blueprint.signals = data.signals.iter().map(|(signal, _)| signal.clone()).collect();
        blueprint.methods = data.methods.clone();
        blueprint.clips = data.clips.clone();
        blueprint.radius = data.body.radius;
        blueprint.children = data.children.iter().filter_map(|&child| self.blueprint_of(child)).collect();
        if let Some(behaviour) = &data.behaviour {
            blueprint.script = behaviour.script.clone();
            blueprint.overrides = behaviour.overrides.clone();
        }
        Some(blueprint)
    }

    fn is_busy(&self, node: ObjectId) -> bool {
        self.is(node, |data| data.busy > 0)
    }

    fn while_busy(&self, node: ObjectId, work: impl FnOnce()) {
        self.write(node, |data| data.busy += 1);
        work();
        self.write(node, |data| data.busy -= 1);
    }

    fn notify_children(&self, node: ObjectId, is_reversed: bool, notify: fn(&Self, ObjectId)) {
        let mut children = self.read(node, |data| data.children.clone()).unwrap_or_default();
        if is_reversed {
            children.reverse();
        }
        self.while_busy(node, || children.into_iter().for_each(|child| notify(self, child)));
    }

    pub fn add_child(&self, parent: ObjectId, child: ObjectId) -> EngineResult {
        if self.is_busy(parent) {
            return refuse(format!("{} is busy with its children", self.describe(parent)));
        }
        if !self.is(child, |data| data.parent.is_none()) || !self.is(parent, |_| true) {
            return refuse("only a node without a parent can be added, and only to a node that exists");
        }
        if self.nodes.borrow().lineage(parent).any(|(ancestor, _)| ancestor == child) {
            return refuse(format!("{} cannot be added below itself", self.describe(child)));
        }
        self.link(parent, child);
        self.arrive(parent, child);
        Ok(())
    }

    /// Lets a node that has just been given its parent enter the tree and become ready.
    pub(super) fn arrive(&self, parent: ObjectId, child: ObjectId) {
        self.behaviour_changed_host(child);
        if self.is(parent, |data| data.is_in_tree) {
            self.enter_tree(child);
            if self.is(parent, |data| data.is_ready_to_adopt) {
                self.become_ready(child);
            }
        }
    }

    pub(super) fn link(&self, parent: ObjectId, child: ObjectId) {
        self.write(parent, |data| data.children.push(child));
        if let Some(name) = self.write(child, |data| {
            data.parent = Some(parent);
            data.name.clone()
        }) {
            self.claim_name(child, name);
        }
    }

    pub(super) fn rename(&self, node: ObjectId, name: Text) {
        if let Some(key) = self.read(node, |data| Some((data.parent?, data.name.clone()))).flatten() {
            self.nodes.borrow_mut().by_name.remove(&key);
        }
        self.claim_name(node, name);
    }

    /// Names a node. Like Godot, it makes up a name where a sibling has that one.
    fn claim_name(&self, node: ObjectId, mut name: Text) {
        self.bump_revision();
        if let Some(parent) = self.read(node, |data| data.parent).flatten() {
            let mut nodes = self.nodes.borrow_mut();
            if nodes.by_name.contains_key(&(parent, name.clone())) {
                name = format!("@{name}@{}", self.change_log.revision()).into();
            }
            nodes.by_name.insert((parent, name.clone()), node);
        }
        self.write(node, |data| data.name = name);
    }

    fn enter_tree(&self, node: ObjectId) {
        if !self.is(node, |data| !data.is_in_tree) {
            return;
        }
        self.nodes.borrow_mut().set_in_tree(node, true);
        self.bump_revision();
        self.behaviour_entered(node);
        self.emit(node, "tree_entered", &[]);
        self.notify_children(node, false, Self::enter_tree);
    }

    fn become_ready(&self, node: ObjectId) {
        self.write(node, |data| data.is_ready_to_adopt = true);
        self.notify_children(node, false, Self::become_ready);
        if self.write(node, |data| std::mem::replace(&mut data.has_been_ready, true)) == Some(false) {
            self.call_if_defined(node, "_ready", &[]);
            self.awake_behaviours_of(node);
            self.emit(node, "ready", &[]);
        }
        self.closed(|| self.behaviour_arrived(node));
    }

    pub fn remove_from_parent(&self, node: ObjectId) -> EngineResult {
        match self.read(node, |data| data.parent).flatten() {
            Some(parent) if self.is_busy(parent) => {
                refuse(format!("{} is busy with its children", self.describe(parent)))
            }
            _ => {
                self.unlink(node);
                Ok(())
            }
        }
    }

    pub(super) fn unlink(&self, node: ObjectId) {
        let Some(parent) = self.read(node, |data| data.parent).flatten() else { return };
        self.while_busy(parent, || self.exit_tree(node));
        let mut nodes = self.nodes.borrow_mut();
        if let Some(name) = nodes.get_mut(node).and_then(|data| data.parent.take().map(|_| data.name.clone()))
        {
            nodes.by_name.remove(&(parent, name));
        }
        if let Some(data) = nodes.get_mut(parent) {
            remove_last(&mut data.children, node);
        }
        drop(nodes);
        self.bump_revision();
        self.behaviour_changed_host(node);
    }

    pub(super) fn exit_tree(&self, node: ObjectId) {
        if !self.is(node, |data| data.is_in_tree) {
            return;
        }
        self.notify_children(node, true, Self::exit_tree);
        self.emit(node, "tree_exiting", &[]);
        // A handler may have freed the node by now.
        if self.is(node, |data| data.is_in_tree) {
            self.remember_place(node);
            self.nodes.borrow_mut().set_in_tree(node, false);
            self.bump_revision();
            self.refresh_activity(node);
        }
    }

    pub fn free(&self, node: ObjectId) {
        let earlier = self.write(node, |data| std::mem::replace(&mut data.fate, Fate::BeingFreed));
        if earlier.is_none_or(|fate| fate == Fate::BeingFreed) {
            return;
        }
        self.destroy_behaviour(node);
        self.unlink(node);
        while let Some(child) = self.read(node, |data| data.children.last().copied()).flatten() {
            self.free(child);
            // Needed for a child whose own end, further up the stack, led here.
            self.unlink(child);
        }
        self.bump_revision();
        let removed = self.nodes.borrow_mut().remove(node);
        drop(removed);
    }

    pub fn queue_free(&self, node: ObjectId) {
        self.bump_revision();
        self.write(node, |data| data.fate = data.fate.max(Fate::Queued));
        self.queued_for_deletion.borrow_mut().push_back(node);
    }

    pub(super) fn free_queued(&self) {
        let next = || self.queued_for_deletion.borrow_mut().pop_front();
        while let Some(node) = next() {
            self.free(node);
        }
    }
}
