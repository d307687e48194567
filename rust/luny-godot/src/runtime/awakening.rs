//! Wakes a behaviour just after its host's `_ready`.
//!
//! The host's `ready` signal says when that is, but a connection is slow to make and leaves the host 300 bytes
//! larger. For most spawns the tree's `tree_changed` says the same: it ends the `add_child` that brought them in.

use std::cell::{Cell, RefCell};

use godot::classes::ClassDb;
use godot::classes::class_db::ApiType;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use luny_core::engine::HostId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Runtime;
use super::attached::Attached;
use crate::engine::handles::{self, id_of};
use crate::engine::raw;

/// The behaviours that wait for their hosts. An index that has been reused does no harm: each way of waking checks.
pub(super) struct Sleepers {
    /// Those that connected to `ready` since the last phase. `set_block_signals` suppresses it.
    connected: RefCell<Vec<HostId>>,
    until_tree_changes: RefCell<Vec<HostId>>,
    on_tree_changed: Callable,
    /// It is connected only in frames that need it, because every node that comes or goes emits it.
    is_listening: Cell<bool>,
    is_engine_class: RefCell<FxHashMap<GString, bool>>,
}

impl Default for Sleepers {
    fn default() -> Self {
        Self {
            connected: RefCell::default(),
            until_tree_changes: RefCell::default(),
            on_tree_changed: Callable::from_fn("Luny's Awake", |_| Runtime::with(tree_changed)),
            is_listening: Cell::new(false),
            is_engine_class: RefCell::default(),
        }
    }
}

impl Sleepers {
    /// A `_ready` of the game's own could change the tree before it ends.
    fn ends_with_tree_change(&self, host: &Gd<Node>) -> bool {
        let is_engine_class = |class: &GString| {
            ClassDb::singleton().class_get_api_type(&StringName::from(class)) == ApiType::CORE
        };
        host.get_script().is_none()
            && host.get_parent().is_some_and(|parent| parent.is_node_ready())
            && *self.is_engine_class.borrow_mut().entry(host.get_class()).or_insert_with_key(is_engine_class)
    }
}

/// The node is in the tree and ready. Its host may not be ready yet.
pub(crate) fn arrive(it: &Attached) {
    let (runtime, id, sleepers) = (it.runtime, it.id, &it.runtime.sleepers);
    let Some(mut host) = it.node.get_parent() else { return };
    if it.behaviour.is_awake() || host.is_node_ready() {
        it.start_activity();
        it.behaviour.awake();
    } else if sleepers.ends_with_tree_change(&host) {
        sleepers.until_tree_changes.borrow_mut().push(id);
        if !sleepers.is_listening.replace(true) {
            runtime.engine.tree().connect("tree_changed", &sleepers.on_tree_changed);
        }
    } else {
        let awaited = Some(id_of(&host));
        let on_ready = move |_: &[&Variant]| {
            if let Some(runtime) =
                Runtime::current().filter(|runtime| runtime.engine.hosts.host(id) == awaited)
            {
                runtime.engine.notified(|| wake(&runtime, id));
            }
        };
        host.connect_flags("ready", &handles::callable("Luny's Awake", on_ready), ConnectFlags::ONE_SHOT);
        sleepers.connected.borrow_mut().push(id);
    }
}

fn tree_changed(runtime: &Runtime) {
    let is_due = |id: HostId| {
        runtime.engine.hosts.host(id).and_then(raw::node).is_none_or(|host| host.is_node_ready())
    };
    // Taken out first, so that a spawn in one's Awake does not wake the next in the middle of it.
    let due: SmallVec<[_; 4]> =
        runtime.sleepers.until_tree_changes.borrow_mut().extract_if(.., |id| is_due(*id)).collect();
    due.into_iter().filter(|id| is_due(*id)).for_each(|id| runtime.engine.notified(|| wake(runtime, id)));
}

pub(super) fn wake_stragglers(runtime: &Runtime) {
    let sleepers = &runtime.sleepers;
    if sleepers.is_listening.take() {
        runtime.engine.tree().disconnect("tree_changed", &sleepers.on_tree_changed);
    }
    let stragglers = sleepers.connected.take().into_iter().chain(sleepers.until_tree_changes.take());
    stragglers.for_each(|id| wake(runtime, id));
}

/// Does not ask whether the host is ready: one that calls `request_ready` in its `_ready` says no.
pub(crate) fn wake(runtime: &Runtime, id: HostId) {
    let is_asleep = runtime.engine.hosts.behaviour(id).is_some_and(|behaviour| !behaviour.is_awake());
    let is_due = |it: &Attached| it.node.is_inside_tree();
    if let Some(it) = is_asleep.then(|| Attached::of(runtime, id)).flatten().filter(is_due) {
        it.start_activity();
        it.behaviour.awake();
    }
}
