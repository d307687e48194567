//! The behaviours that the runner has been given, by [`HostId`].

mod requests;

use std::cell::RefCell;
use std::num::NonZeroU64;
use std::sync::atomic::AtomicBool;

use godot::prelude::*;
use luny_core::ObjectId;
use luny_core::engine::{HostId, Lifecycle};
use luny_script::{Activity, Behaviour};
use rustc_hash::FxHashMap;

use super::given::Given;
use super::held::Held;
use super::locating::LastPlace;
use super::{GodotEngine, raw};

/// The signals of a behaviour's node, with their parameters.
pub(crate) const SIGNALS: [(&str, &[&str]); 3] =
    [("emitted", &["event", "value"]), ("state_changed", &["machine", "from", "to"]), ("destroyed", &[])];
/// Whether Godot has asked any script for each of them, as it does before the first connection. Until then no host is
/// asked for its connections, which would lead back to its script.
pub(crate) static WANTED_SIGNALS: [AtomicBool; 3] = [const { AtomicBool::new(false) }; 3];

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
    /// A node's own script. That of a `LunyBehaviour` is here while it has its first settings, until either changes.
    script: Option<NonZeroU64>,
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
            script: None,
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

    pub(crate) fn set_script(&self, id: HostId, script: Option<ObjectId>) {
        self.with(id, |slot| slot.script = script.and_then(|script| NonZeroU64::new(script.0)));
    }

    /// Of most `LunyBehaviour`s this is known without binding the node.
    pub(super) fn plainly_held(&self, node: ObjectId) -> Option<Held> {
        let (script, carrier) = self.with(self.id_of(node)?, |slot| (slot.script, slot.carrier))?;
        let Carrier::Child { has_script: has_other_script } = carrier else { return None };
        Some(Held { is_own: false, script: Some(ObjectId(script?.get())), has_other_script, settings: None })
    }

    /// The Luny script of a node that the runner has as its own host.
    pub(super) fn own_script_of(&self, node: ObjectId) -> Option<ObjectId> {
        self.with(self.id_of(node)?, |slot| slot.script)?.map(|script| ObjectId(script.get()))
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
}
