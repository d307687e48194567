//! The behaviours that the runner has been given, by [`HostId`], and what the runner tells their nodes.

use std::cell::RefCell;
use std::num::NonZeroU64;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::prelude::*;
use luny_core::engine::{Behaviours, HostId, Lifecycle};
use luny_core::{ObjectId, Text, Value};
use luny_script::{Activity, Behaviour};
use rustc_hash::FxHashMap;

use super::given::Given;
use super::handles::{self, id_of};
use super::held::Held;
use super::locating::LastPlace;
use super::values::to_variant;
use super::{GodotEngine, announcements, raw};

/// The signals of a behaviour's node, with their parameters.
pub(crate) const SIGNALS: [(&str, &[&str]); 3] =
    [("emitted", &["event", "value"]), ("state_changed", &["machine", "from", "to"]), ("destroyed", &[])];
/// Whether Godot has asked any script for each of them, as it does before the first connection. Until then no host is
/// asked for its connections, which would lead back to its script.
pub(crate) static WANTED_SIGNALS: [AtomicBool; 3] = [const { AtomicBool::new(false) }; 3];
const EMITTED: usize = 0;
const STATE_CHANGED: usize = 1;
const DESTROYED: usize = 2;

/// What kind of node a behaviour has.
#[derive(Clone, Copy)]
pub(crate) enum Carrier {
    /// A `LunyBehaviour`, which a GDScript may extend.
    Child { has_script: bool },
    /// The host itself. It has those of the [`SIGNALS`] whose names it does not use otherwise, and is passive if
    /// reading, writing, showing and hiding it run none of the script.
    Host { has_signal: [bool; 3], is_passive: bool },
}

/// What the engine needs of the nodes that behaviours have, which lie above it.
pub(crate) trait BehaviourNodes {
    /// Whether it is a `LunyBehaviour`.
    fn includes(&self, node: &Gd<Node>) -> bool;

    /// Whether it has a Luny script as its own.
    fn has_own_script(&self, node: ObjectId) -> bool;

    /// The value that a variable of the behaviour `node` starts with, if it is known before the script runs.
    fn first_value(&self, node: &Gd<Node>, name: &StringName) -> Option<Variant>;

    /// Gives a variable of the behaviour `node` another first value.
    fn set_first_value(&self, node: &Gd<Node>, name: &StringName, value: Variant);

    /// The variables of these behaviours' scripts, unless one of them has `name`.
    fn variables_besides(&self, nodes: &[Gd<Node>], name: &str) -> Option<Vec<String>>;

    /// `None` for a node that holds no behaviour.
    fn held(&self, node: &Gd<Node>) -> Option<Held>;

    /// The values that the settings start with.
    fn first_settings(&self) -> [Variant; 5];

    /// Hands the behaviour `node` to the runner although it is outside the tree.
    fn attach(&self, node: &Gd<Node>);
}

/// What a host had when it left the tree.
#[derive(Clone, Copy)]
pub(super) struct Kept {
    pub place: Option<LastPlace>,
    pub parent: Option<ObjectId>,
    pub spawn_parent: ObjectId,
}

struct Slot {
    node: ObjectId,
    host: Option<NonZeroU64>,
    behaviour: Option<Behaviour>,
    /// Godot still counts a node as inside the tree while it is leaving. This does not.
    is_inside: bool,
    is_enabled: bool,
    carrier: Carrier,
    /// Destroyed also comes when a behaviour is only given another script.
    is_ending: bool,
    kept: Option<Box<Kept>>,
    /// The script of a `LunyBehaviour` that has its first settings, until either changes.
    plain_script: Option<ObjectId>,
}

#[derive(Default)]
pub(crate) struct Hosts {
    slots: RefCell<Vec<Option<Slot>>>,
    vacant: RefCell<Vec<HostId>>,
    by_node: RefCell<FxHashMap<ObjectId, HostId>>,
    pub(crate) given: Given,
    names: Names,
}

struct Names {
    /// In the order of [`Lifecycle`].
    hooks: [StringName; 8],
    signals: [StringName; 3],
}

impl Default for Names {
    fn default() -> Self {
        let events =
            ["awake", "enabled", "ready", "heartbeat", "update", "late_update", "disabled", "destroyed"];
        Self {
            hooks: events.map(|event| StringName::from(&format!("_on_{event}"))),
            signals: SIGNALS.map(|(name, _)| name.into()),
        }
    }
}

/// Makes room for one more. Doubling would leave each behaviour up to as much again unused.
pub(super) fn grow_by_a_quarter<T>(table: &mut Vec<T>) {
    if table.len() == table.capacity() {
        table.reserve_exact(table.len() / 4 + 16);
    }
}

impl Hosts {
    fn with<T>(&self, HostId(index): HostId, work: impl FnOnce(&mut Slot) -> T) -> Option<T> {
        self.slots.borrow_mut().get_mut(index)?.as_mut().map(work)
    }

    /// Takes an index for the behaviour node `node`.
    pub(crate) fn reserve(
        &self,
        node: ObjectId,
        host: ObjectId,
        is_enabled: bool,
        carrier: Carrier,
    ) -> HostId {
        let mut slots = self.slots.borrow_mut();
        let id = self.vacant.borrow_mut().pop().unwrap_or_else(|| {
            grow_by_a_quarter(&mut slots);
            slots.push(None);
            HostId(slots.len() - 1)
        });
        slots[id.0] = Some(Slot {
            node,
            host: NonZeroU64::new(host.0),
            behaviour: None,
            is_inside: false,
            is_enabled,
            carrier,
            is_ending: false,
            kept: None,
            plain_script: None,
        });
        self.by_node.borrow_mut().insert(node, id);
        id
    }

    /// The index of a behaviour node that the runner has.
    pub(crate) fn id_of(&self, node: ObjectId) -> Option<HostId> {
        self.by_node.borrow().get(&node).copied()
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
        self.with(id, |slot| slot.host)?.map(|host| ObjectId(host.get()))
    }

    fn set_inside(&self, id: HostId, is_inside: bool) {
        self.with(id, |slot| slot.is_inside = is_inside);
    }

    pub(crate) fn set_enabled(&self, id: HostId, is_enabled: bool) {
        self.with(id, |slot| slot.is_enabled = is_enabled);
    }

    pub(crate) fn set_plain_script(&self, id: HostId, script: Option<ObjectId>) {
        self.with(id, |slot| slot.plain_script = script);
    }

    /// Of most `LunyBehaviour`s this is known without binding the node.
    pub(super) fn plainly_held(&self, node: ObjectId) -> Option<Held> {
        let (script, carrier) = self.with(self.id_of(node)?, |slot| (slot.plain_script, slot.carrier))?;
        let has_other_script = matches!(carrier, Carrier::Child { has_script: true });
        Some(Held { is_own: false, script: Some(script?), has_other_script, settings: None })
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
        self.by_node.take();
    }
}

impl GodotEngine {
    /// Notes what kind of node the behaviour has. A live edit may change it.
    pub(crate) fn set_carrier(&self, id: HostId, carrier: Carrier) {
        let node = self.hosts.with(id, |slot| {
            slot.carrier = carrier;
            slot.node
        });
        if let Carrier::Host { is_passive, .. } = carrier
            && let Some(node) = node.and_then(|node| self.records.find(node))
        {
            node.record.has_own_script.set(true);
            node.record.has_passive_script.set(is_passive);
        }
    }

    /// The behaviour has entered the tree under its host.
    pub(crate) fn host_entered(&self, id: HostId) {
        self.touch();
        self.hosts.set_inside(id, true);
        self.hosts.with(id, |slot| slot.kept = None);
        let host = self.hosts.host(id).and_then(|host| self.transforms.object(host));
        self.transforms.hold(id, host.map(|host| self.carried_object(host)));
    }

    /// The behaviour is leaving the tree. Its host is still there, and `farewell` can use it.
    pub(crate) fn host_exiting(&self, id: HostId, farewell: impl FnOnce()) {
        self.hosts.set_inside(id, false);
        farewell();
        let host = self.hosts.host(id).and_then(|host| self.nodes.get(host));
        let kept = host.filter(|host| self.nodes.is_inside_tree(*host)).map(|host| Kept {
            place: self.place_of(id),
            parent: self.nodes.parent(host).map(|parent| parent.id()),
            spawn_parent: self.spawn_parent_for(host),
        });
        self.hosts.with(id, |slot| slot.kept = kept.map(Box::new));
        self.transforms.hold(id, None);
    }

    /// The behaviour is outside the tree, and has been given another host or none.
    pub(crate) fn host_changed(&self, id: HostId, host: Option<ObjectId>) {
        self.hosts.with(id, |slot| slot.host = host.and_then(|host| NonZeroU64::new(host.0)));
    }

    /// Destroys the behaviour, if the runner has one, and frees its index.
    pub(crate) fn release_host(&self, id: HostId) {
        self.hosts.with(id, |slot| slot.is_ending = true);
        let above = [self.hosts.host(id), self.hosts.kept(id).and_then(|kept| kept.parent)];
        self.while_ending(above, || self.hosts.behaviour(id).iter().for_each(Behaviour::destroy));
        let slot = self.hosts.slots.borrow_mut().get_mut(id.0).and_then(Option::take);
        if let Some(slot) = slot {
            self.hosts.by_node.borrow_mut().remove(&slot.node);
            self.transforms.hold(id, None);
            self.records.get(slot.node).inspect(|record| record.disown());
            self.hosts.vacant.borrow_mut().push(id);
        }
    }

    /// Emitting ends the revision, and with it what thousands of other behaviours have looked up.
    fn is_heard(&self, id: HostId, signal: usize) -> bool {
        match self.hosts.with(id, |slot| (slot.node, slot.carrier)) {
            Some((_, Carrier::Host { has_signal, .. }))
                if !has_signal[signal] || !WANTED_SIGNALS[signal].load(Ordering::Relaxed) =>
            {
                false
            }
            slot => slot
                .is_some_and(|(node, _)| self.nodes.has_connections(node, &self.hosts.names.signals[signal])),
        }
    }

    fn emit(&self, id: HostId, signal: usize, arguments: &[Variant]) {
        if let Some(mut node) = self.hosts.node(id) {
            self.closed(|| self.notified(|| node.emit_signal(&self.hosts.names.signals[signal], arguments)));
        }
    }

    fn dormant_nodes(&self, host: ObjectId) -> Vec<Gd<Node>> {
        let mut nodes = raw::node(host).map(|host| self.behaviours_under(&host)).unwrap_or_default();
        nodes.retain(|node| self.hosts.id_of(id_of(node)).is_none());
        nodes
    }
}

impl Behaviours for GodotEngine {
    fn call_hook(&self, id: HostId, event: Lifecycle, delta: f64) {
        if let Some(Carrier::Child { has_script: true }) = self.hosts.with(id, |slot| slot.carrier)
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
        if event == Lifecycle::Destroyed && is_ending() && self.is_heard(id, DESTROYED) {
            self.emit(id, DESTROYED, &[]);
        }
    }

    fn emitted(&self, id: HostId, event: &Text, value: &Value) {
        if self.is_heard(id, EMITTED) {
            self.emit(id, EMITTED, vslice![*handles::name(event), to_variant(value)]);
        }
    }

    fn state_changed(&self, id: HostId, machine: &Text, from: &str, to: &str) {
        if !self.is_heard(id, STATE_CHANGED) {
            return;
        }
        let (from, to) = (handles::string_name(from), handles::string_name(to));
        self.emit(id, STATE_CHANGED, vslice![*handles::name(machine), from, to]);
    }

    fn script_error(&self, message: &str) {
        self.closed(|| announcements::emit("script_error", vslice![handles::string(message)]));
    }

    fn dormant_variable(&self, host: ObjectId, name: &Text) -> Option<Value> {
        let mut nodes = self.dormant_nodes(host).into_iter();
        nodes.find_map(|node| {
            let first = self.behaviour_nodes.first_value(&node, handles::name(name))?;
            Some(self.hosts.given.original(id_of(&node), &first))
        })
    }

    fn dormant_variables_besides(&self, host: ObjectId, name: &Text) -> Option<Vec<String>> {
        self.behaviour_nodes.variables_besides(&self.dormant_nodes(host), name)
    }

    fn set_dormant_variable(&self, host: ObjectId, name: &Text, value: &Value) -> bool {
        let nodes = self.dormant_nodes(host);
        for node in &nodes {
            self.behaviour_nodes.set_first_value(
                node,
                handles::name(name),
                self.hosts.given.give(id_of(node), value),
            );
        }
        !nodes.is_empty()
    }
}
