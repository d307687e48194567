//! The behaviours that the runner has been given, by [`HostId`], and what the runner tells their nodes.

use std::cell::{Cell, RefCell};

use godot::prelude::*;
use luny_core::engine::{Behaviours, HostId, Lifecycle, Space, Target, Transforms};
use luny_core::{ObjectId, Point, Text, Value};
use luny_script::{Activity, Behaviour};

use super::handles::{self, id_of};
use super::values::{from_variant, to_variant};
use super::{GodotEngine, raw, transforms};
use crate::behaviour::LunyBehaviour;
use crate::singleton::Luny;

/// What a host had when it left the tree.
#[derive(Clone, Copy)]
pub(super) struct Kept {
    pub position: Option<Point>,
    pub forward: Option<Point>,
    pub parent: Option<ObjectId>,
    pub spawn_parent: ObjectId,
}

struct Slot {
    node: ObjectId,
    host: Option<ObjectId>,
    behaviour: Option<Behaviour>,
    /// Godot still counts a node as inside the tree while it is leaving. This does not.
    is_inside: bool,
    is_enabled: bool,
    /// Whether a GDScript extends the node.
    has_script: bool,
    /// Destroyed also comes when a behaviour is only given another script.
    is_ending: bool,
    kept: Option<Box<Kept>>,
}

#[derive(Default)]
pub(crate) struct Hosts {
    slots: RefCell<Vec<Option<Slot>>>,
    vacant: RefCell<Vec<HostId>>,
    /// How many slots are inside the tree.
    inside: Cell<usize>,
    names: Names,
}

struct Names {
    /// In the order of [`Lifecycle`].
    hooks: [StringName; 8],
    emitted: StringName,
    state_changed: StringName,
    destroyed: StringName,
}

impl Default for Names {
    fn default() -> Self {
        let events =
            ["awake", "enabled", "ready", "heartbeat", "update", "late_update", "disabled", "destroyed"];
        Self {
            hooks: events.map(|event| StringName::from(&format!("_on_{event}"))),
            emitted: "emitted".into(),
            state_changed: "state_changed".into(),
            destroyed: "destroyed".into(),
        }
    }
}

impl Hosts {
    fn with<T>(&self, HostId(index): HostId, work: impl FnOnce(&mut Slot) -> T) -> Option<T> {
        self.slots.borrow_mut().get_mut(index as usize)?.as_mut().map(work)
    }

    /// Takes an index for the behaviour node `node`.
    pub(crate) fn reserve(
        &self,
        node: ObjectId,
        host: ObjectId,
        is_enabled: bool,
        has_script: bool,
    ) -> HostId {
        let mut slots = self.slots.borrow_mut();
        let id = self.vacant.borrow_mut().pop().unwrap_or_else(|| {
            slots.push(None);
            HostId(slots.len() as u32 - 1)
        });
        slots[id.0 as usize] = Some(Slot {
            node,
            host: Some(host),
            behaviour: None,
            is_inside: false,
            is_enabled,
            has_script,
            is_ending: false,
            kept: None,
        });
        id
    }

    pub(crate) fn fill(&self, id: HostId, behaviour: Behaviour) {
        self.with(id, |slot| slot.behaviour = Some(behaviour));
    }

    pub(crate) fn behaviour(&self, id: HostId) -> Option<Behaviour> {
        self.with(id, |slot| slot.behaviour.clone())?
    }

    pub(crate) fn node(&self, id: HostId) -> Option<Gd<Node>> {
        raw::node(self.with(id, |slot| slot.node)?)
    }

    pub(crate) fn host(&self, id: HostId) -> Option<ObjectId> {
        self.with(id, |slot| slot.host)?
    }

    fn set_inside(&self, id: HostId, is_inside: bool) {
        if let Some(was_inside) = self.with(id, |slot| std::mem::replace(&mut slot.is_inside, is_inside)) {
            self.inside.set(self.inside.get() + usize::from(is_inside) - usize::from(was_inside));
        }
    }

    pub(crate) fn has_any_outside(&self) -> bool {
        self.inside.get() + self.vacant.borrow().len() < self.slots.borrow().len()
    }

    pub(crate) fn set_enabled(&self, id: HostId, is_enabled: bool) {
        self.with(id, |slot| slot.is_enabled = is_enabled);
    }

    /// What keeps the behaviour from being active, whatever its process mode.
    pub(crate) fn hindrance(&self, id: HostId) -> Option<Activity> {
        match self.with(id, |slot| (slot.is_inside, slot.is_enabled)) {
            Some((true, true)) => None,
            Some((true, false)) => Some(Activity::Disabled),
            _ => Some(Activity::OutOfTree),
        }
    }

    /// The virtual method for `event`.
    pub(crate) fn hook_name(&self, event: Lifecycle) -> &StringName {
        &self.names.hooks[event as usize]
    }

    pub(super) fn kept(&self, id: HostId) -> Option<Kept> {
        self.with(id, |slot| slot.kept.as_deref().copied())?
    }

    pub(super) fn clear(&self) {
        drop(self.slots.take());
        self.vacant.take();
        self.inside.take();
    }
}

impl GodotEngine {
    /// The behaviour has entered the tree under its host.
    pub(crate) fn host_entered(&self, id: HostId) {
        self.hosts.set_inside(id, true);
        self.hosts.with(id, |slot| slot.kept = None);
        self.binds.hold(id, self.hosts.host(id));
    }

    /// The behaviour is leaving the tree. Its host is still there, and `farewell` can use it.
    pub(crate) fn host_exiting(&self, id: HostId, farewell: impl FnOnce()) {
        self.hosts.set_inside(id, false);
        farewell();
        let kept =
            self.hosts.host(id).and_then(raw::node).filter(|host| host.is_inside_tree()).map(|host| Kept {
                position: self.position(Target::Host(id), Space::World),
                parent: host.get_parent().as_ref().map(id_of),
                spawn_parent: id_of(&self.spawn_parent_for(&host)),
                forward: transforms::forward_of(host),
            });
        self.hosts.with(id, |slot| slot.kept = kept.map(Box::new));
        self.binds.hold(id, None);
    }

    /// The behaviour is outside the tree, and has been given another host or none.
    pub(crate) fn host_changed(&self, id: HostId, host: Option<ObjectId>) {
        self.hosts.with(id, |slot| slot.host = host);
    }

    /// Destroys the behaviour, if the runner has one, and frees its index.
    pub(crate) fn release_host(&self, id: HostId) {
        self.hosts.with(id, |slot| slot.is_ending = true);
        self.hosts.behaviour(id).iter().for_each(Behaviour::destroy);
        self.hosts.set_inside(id, false);
        let slot = self.hosts.slots.borrow_mut().get_mut(id.0 as usize).and_then(Option::take);
        if slot.is_some() {
            self.binds.hold(id, None);
            self.hosts.vacant.borrow_mut().push(id);
        }
    }

    fn is_heard(&self, id: HostId, signal: &StringName) -> bool {
        self.hosts.with(id, |slot| slot.node).is_some_and(|node| self.binds.has_connections(node, signal))
    }

    fn emit(&self, id: HostId, signal: &StringName, arguments: &[Variant]) {
        if let Some(mut node) = self.hosts.node(id) {
            self.closed(|| self.notified(|| node.emit_signal(signal, arguments)));
        }
    }
}

/// The behaviour nodes whose host is `host`.
pub(super) fn behaviour_nodes(host: &Gd<Node>) -> Vec<Gd<LunyBehaviour>> {
    let children = host.get_children_ex().include_internal(true).done();
    children.iter_shared().filter_map(|child| child.try_cast().ok()).collect()
}

fn dormant_nodes(host: ObjectId) -> Vec<Gd<LunyBehaviour>> {
    let mut nodes = handles::get(host).as_ref().map(behaviour_nodes).unwrap_or_default();
    nodes.retain(|node| LunyBehaviour::id(node).is_none());
    nodes
}

impl Behaviours for GodotEngine {
    fn call_hook(&self, id: HostId, event: Lifecycle, delta: f64) {
        if self.hosts.with(id, |slot| slot.has_script) == Some(true)
            && let Some(node) = self.hosts.node(id)
        {
            let has_delta = matches!(event, Lifecycle::Heartbeat | Lifecycle::Update | Lifecycle::LateUpdate);
            let (method, arguments) = (self.hosts.hook_name(event), [delta.to_variant()]);
            let arguments = &arguments[..usize::from(has_delta)];
            let outcome = self.closed(|| raw::call(&node.to_variant(), method, arguments));
            if let Some(fault) = outcome.err().filter(|fault| !fault.is_missing_method()) {
                tracing::error!("{}", fault.explain("the behaviour", &method.to_string(), arguments));
            }
        }
        let is_ending =
            || self.spawning.is_quitting() || self.hosts.with(id, |slot| slot.is_ending) == Some(true);
        if event == Lifecycle::Destroyed && is_ending() && self.is_heard(id, &self.hosts.names.destroyed) {
            self.emit(id, &self.hosts.names.destroyed, &[]);
        }
    }

    fn emitted(&self, id: HostId, event: &Text, value: &Value) {
        self.emit(id, &self.hosts.names.emitted, vslice![*handles::name(event), to_variant(value)]);
    }

    fn state_changed(&self, id: HostId, machine: &Text, from: &str, to: &str) {
        // Emitting ends the revision, and with it what thousands of other behaviours have looked up.
        if !self.is_heard(id, &self.hosts.names.state_changed) {
            return;
        }
        let (from, to) = (StringName::from(&handles::string(from)), StringName::from(&handles::string(to)));
        self.emit(id, &self.hosts.names.state_changed, vslice![*handles::name(machine), from, to]);
    }

    fn script_error(&self, message: &str) {
        self.closed(|| Luny::emit("script_error", vslice![handles::string(message)]));
    }

    fn dormant_variable(&self, host: ObjectId, name: &Text) -> Option<Value> {
        let mut nodes = dormant_nodes(host).into_iter();
        nodes
            .find_map(|node| LunyBehaviour::first_value(&node, handles::name(name)))
            .as_ref()
            .map(from_variant)
    }

    fn set_dormant_variable(&self, host: ObjectId, name: &Text, value: &Value) -> bool {
        let nodes = dormant_nodes(host);
        nodes
            .iter()
            .for_each(|node| LunyBehaviour::set_override(node, handles::name(name), to_variant(value)));
        !nodes.is_empty()
    }
}
