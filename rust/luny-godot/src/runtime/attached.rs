//! Keeps a running behaviour in step with its node: its host, and whether it is active.

use godot::classes::node::ProcessMode;
use godot::prelude::*;
use luny_core::engine::HostId;
use luny_script::{Activity, Behaviour};

use super::Runtime;
use crate::engine::handles::id_of;
use crate::engine::{self, GodotEngine};

/// A behaviour that the runner has, with its node.
pub(crate) struct Attached<'a> {
    pub runtime: &'a Runtime,
    pub id: HostId,
    pub node: Gd<Node>,
    pub behaviour: Behaviour,
}

impl<'a> Attached<'a> {
    pub fn of(runtime: &'a Runtime, id: HostId) -> Option<Self> {
        let hosts = &runtime.engine.hosts;
        Some(Self { runtime, id, behaviour: hosts.behaviour(id)?, node: hosts.node(id)? })
    }

    pub fn engine(&self) -> &GodotEngine {
        &self.runtime.engine
    }

    pub fn adopt(&self) {
        let host = self.node.get_parent().as_ref().map(id_of);
        if self.engine().hosts.host(self.id) != host {
            self.engine().host_changed(self.id, host);
            self.behaviour.set_host(host);
        }
    }

    pub fn enter_again(&self) {
        if self.engine().hosts.host(self.id) != Some(id_of(&self.node)) {
            self.adopt();
        }
        self.engine().host_entered(self.id);
        // It may have been taken out of something that a script had destroyed.
        if !engine::will_be_freed(self.node.clone()) {
            self.behaviour.reprieve();
        }
    }

    pub fn exit(&self) {
        self.engine().host_exiting(self.id, || self.behaviour.set_activity(Activity::OutOfTree));
    }

    pub fn refresh_activity(&self) {
        self.set_activity(|| self.activity_by_mode());
    }

    /// Like [`refresh_activity`](Self::refresh_activity) but faster, for a node that has just entered the tree.
    pub fn start_activity(&self) {
        self.set_activity(
            || if self.node.can_process() { Activity::Stepping } else { self.activity_by_mode() },
        );
    }

    fn set_activity(&self, by_mode: impl FnOnce() -> Activity) {
        self.behaviour.set_activity(self.engine().hosts.hindrance(self.id).unwrap_or_else(by_mode));
    }

    /// `can_process` fails while a new process mode is on its way down the tree, and handlers run then.
    fn activity_by_mode(&self) -> Activity {
        let mut modes = engine::ancestry(self.node.clone()).map(|node| node.get_process_mode());
        match (modes.find(|mode| *mode != ProcessMode::INHERIT), self.engine().tree().is_paused()) {
            (Some(ProcessMode::DISABLED), _) => Activity::Disabled,
            (Some(ProcessMode::ALWAYS), _) | (Some(ProcessMode::WHEN_PAUSED), true) => Activity::Stepping,
            (Some(ProcessMode::WHEN_PAUSED), false) | (_, true) => Activity::Paused,
            (_, false) => Activity::Stepping,
        }
    }
}
