//! What the runner tells the nodes of behaviours, and asks of those that it has not been given.

use std::sync::atomic::Ordering;

use godot::prelude::*;
use luny_core::engine::{Behaviours, HostId, Lifecycle};
use luny_core::{ObjectId, Text, Value};

use super::{Carrier, WANTED_SIGNALS};
use crate::engine::handles::{self, id_of};
use crate::engine::values::to_variant;
use crate::engine::{GodotEngine, announcements, raw};

// Their places in `SIGNALS`.
const EMITTED: usize = 0;
const STATE_CHANGED: usize = 1;
const DESTROYED: usize = 2;

impl GodotEngine {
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
