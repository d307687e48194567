//! The tree of nodes and the game as a whole.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use glam::Vec2;
use godot::classes::{Engine, Viewport};
use godot::prelude::*;
use luny_core::engine::{EngineError, EngineResult, Spawn, Tree};
use luny_core::input::Beat;
use luny_core::{ObjectId, Text, Value};

use super::handles::{self, id_of};
use super::nodes::LiveNode;
use super::{GodotEngine, raw};

fn node(id: ObjectId) -> Option<Gd<Node>> {
    raw::node(id)
}

/// The node for an action that only nodes have, or `None` if it is gone.
fn node_for(action: &str, id: ObjectId) -> EngineResult<Option<Gd<Node>>> {
    let refuse =
        |object| EngineError::new(format!("only a node can be {action}, not {}", handles::describe(&object)));
    handles::get::<Object>(id).map(|object| object.try_cast().map_err(refuse)).transpose()
}

/// `node`, its parent, and so on.
pub(crate) fn ancestry(node: Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::successors(Some(node), |node| node.get_parent())
}

pub(crate) fn will_be_freed(node: Gd<Node>) -> bool {
    ancestry(node).any(|node| node.is_queued_for_deletion())
}

/// Counts the changes to the tree's structure.
#[derive(Default)]
pub(super) struct TreeRevision {
    count: Rc<Cell<u64>>,
    /// Connected when the count is first asked for, because every node that comes or goes emits the signal.
    counter: OnceCell<Callable>,
}

impl TreeRevision {
    #[inline]
    fn get(&self, tree: &Gd<SceneTree>) -> u64 {
        self.counter.get_or_init(|| {
            let count = self.count.clone();
            let counter = Callable::from_fn("Luny's tree revision", move |_| count.set(count.get() + 1));
            tree.clone().connect("tree_changed", &counter);
            counter
        });
        self.count.get()
    }

    pub fn close(&self, mut tree: Gd<SceneTree>) {
        if let Some(counter) = self.counter.get() {
            tree.disconnect("tree_changed", counter);
        }
    }
}

impl GodotEngine {
    #[inline]
    pub(super) fn is_doomed(&self, object: ObjectId) -> bool {
        let doomed = self.doomed.borrow();
        !doomed.is_empty() && doomed.contains(&object)
    }

    /// Forgets the doomed nodes that have been freed, or moved out of harm's way.
    pub(super) fn review_doomed(&self) {
        self.doomed.borrow_mut().retain(|id| node(*id).is_some_and(will_be_freed));
    }
}

impl Tree for GodotEngine {
    fn name(&self, object: ObjectId) -> Option<String> {
        Some(match handles::get::<Object>(object)?.try_cast::<Node>() {
            Ok(node) => node.get_name().to_string(),
            Err(object) => object.get_class().to_string(),
        })
    }

    fn path(&self, id: ObjectId) -> Option<String> {
        node(id).filter(|node| node.is_inside_tree()).map(|node| node.get_path().to_string())
    }

    fn path_between(&self, from: ObjectId, to: ObjectId) -> Option<String> {
        let (from, to) = (node(from)?, node(to)?);
        (ancestry(from.clone()).last() == ancestry(to.clone()).last())
            .then(|| from.get_path_to(&to).to_string())
    }

    fn node_at(&self, from: Option<ObjectId>, path: &Text) -> Option<ObjectId> {
        let (is_absolute, path) = (path.starts_with('/'), handles::node_path(path));
        let from = match from {
            Some(from) if !is_absolute => self.nodes.get(from)?,
            _ => self.nodes.get(id_of(&self.root)).filter(|root| self.nodes.is_inside_tree(*root))?,
        };
        self.nodes.at_path(from, path).map(LiveNode::id)
    }

    fn parent(&self, id: ObjectId) -> Option<ObjectId> {
        self.nodes
            .parent(self.nodes.get(id)?)
            .map(LiveNode::id)
            .or_else(|| self.spawning.waiting.parent(id))
            .or_else(|| {
                let mut behaviours = self.behaviours_under(&node(id)?).into_iter();
                behaviours.find_map(|behaviour| self.hosts.kept(self.hosts.id_of(id_of(&behaviour))?)?.parent)
            })
    }

    fn children(&self, id: ObjectId) -> Vec<ObjectId> {
        let children = node(id).map(|node| node.get_children()).unwrap_or_default();
        let others = children.iter_shared().filter(|child| !self.behaviour_nodes.includes(child));
        others.map(|child| id_of(&child)).collect()
    }

    fn find_child(&self, id: ObjectId, name: &Text) -> Option<ObjectId> {
        self.nodes.find_child(self.nodes.get(id)?, name).map(LiveNode::id)
    }

    #[inline]
    fn tree_revision(&self) -> Option<u64> {
        // Godot emits its signal in the middle of a change, and the game's code can run before and after that.
        self.is_at_rest().then(|| self.tree_revision.get(&self.tree))
    }

    fn current_scene(&self) -> Option<ObjectId> {
        Some(id_of(&self.scene()))
    }

    fn is_in_group(&self, id: ObjectId, group: &Text) -> bool {
        self.nodes.get(id).is_some_and(|node| self.nodes.is_in_group(node, group))
    }

    fn group_members(&self, group: &Text, members: &mut Vec<ObjectId>) {
        self.nodes.group_members(group, members);
        self.spawning.waiting.members(&self.nodes, self.log.revision(), group, members);
    }

    fn first_in_group(&self, group: &Text) -> Option<ObjectId> {
        self.nodes.first_in_group(group)
    }

    fn spawn(&self, request: &Spawn<'_>) -> EngineResult<Option<ObjectId>> {
        self.spawn_scene(request)
    }

    fn destroy(&self, id: ObjectId) -> EngineResult {
        let Some(mut top) = node_for("destroyed", id)? else { return Ok(()) };
        if top == self.root {
            return Err(EngineError::new("the root cannot be destroyed; App.Quit() ends the game"));
        }
        if !top.is_queued_for_deletion() {
            top.queue_free();
        }
        let mut behaviours = Vec::new();
        for node in self.nodes.get(id).into_iter().flat_map(|top| self.nodes.subtree(top)).map(LiveNode::id) {
            if node != id {
                self.doomed.borrow_mut().insert(node);
            }
            self.log.note_regrouping(node);
            behaviours.extend(self.hosts.id_of(node).and_then(|behaviour| self.hosts.behaviour(behaviour)));
        }
        behaviours.iter().for_each(|behaviour| behaviour.doom());
        Ok(())
    }

    fn set_enabled(&self, id: ObjectId, enabled: bool) -> EngineResult {
        if node_for(if enabled { "enabled" } else { "disabled" }, id)?.is_some() {
            self.change(move |engine| engine.switch(id, enabled));
        }
        Ok(())
    }

    fn is_paused(&self) -> bool {
        self.tree.is_paused()
    }

    fn set_paused(&self, paused: bool) {
        self.closed(|| self.tree().set_pause(paused));
    }

    fn time_scale(&self) -> f64 {
        Engine::singleton().get_time_scale()
    }

    fn real_delta(&self, beat: Beat) -> f64 {
        self.stopwatch.delta(self.adapter(), beat)
    }

    fn set_time_scale(&self, scale: f64) {
        Engine::singleton().set_time_scale(scale);
        self.touch();
    }

    fn load_scene(&self, scene: Option<&Value>) -> EngineResult {
        self.change_scene(scene)
    }

    fn quit(&self) {
        self.tree().quit();
    }

    fn screen_size(&self) -> Vec2 {
        let root = Some(self.root.clone()).filter(|root| root.is_inside_tree()).map(Gd::cast::<Viewport>);
        root.map_or(Vec2::ZERO, |root| handles::vec2(root.get_visible_rect().size))
    }
}
