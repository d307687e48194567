//! What a `LunyBehaviour` node tells the runner, and the runner tells it.

use luny_core::engine::{Behaviours, EngineError, EngineResult, HostId, Lifecycle};
use luny_core::{ObjectId, Text, Value};
use luny_script::{Activity, Behaviour, Script, Setup};

use super::World;
use super::node_data::{NodeData, ProcessMode, named, put};
use crate::Blueprint;

pub(super) struct BehaviourData {
    pub script: Option<Script>,
    pub overrides: Vec<(Text, Value)>,
    /// From its first entry into the tree.
    attached: Option<(HostId, Behaviour)>,
}

impl BehaviourData {
    pub fn new(blueprint: &Blueprint) -> Self {
        let overrides =
            blueprint.overrides.iter().map(|(name, value)| (name.clone(), value.deep_copy())).collect();
        Self { script: blueprint.script.clone(), overrides, attached: None }
    }
}

/// Hands a free `HostId` out again at once, so that a runner which goes on using one is found out.
#[derive(Default)]
pub(super) struct Seats {
    nodes: Vec<ObjectId>,
    free: Vec<HostId>,
}

impl Seats {
    fn take(&mut self, node: ObjectId) -> HostId {
        let id = self.free.pop().unwrap_or(HostId(self.nodes.len()));
        self.nodes.resize(self.nodes.len().max(id.0 + 1), node);
        self.nodes[id.0] = node;
        id
    }
}

impl NodeData {
    pub(super) fn integer(&self, property: &str) -> i64 {
        self.stored(property).and_then(Value::as_number).unwrap_or(0.0) as i64
    }

    fn input_pattern(&self) -> String {
        self.stored("input_pattern").map(Value::to_string).unwrap_or_default()
    }
}

impl World {
    pub fn handle(&self, node: ObjectId) -> Option<Behaviour> {
        self.read(node, |data| Some(data.behaviour.as_ref()?.attached.as_ref()?.1.clone()))?
    }

    fn node_of(&self, id: HostId) -> ObjectId {
        self.seats.borrow().nodes[id.0]
    }

    pub(super) fn host_of(&self, id: HostId) -> Option<ObjectId> {
        self.read(self.node_of(id), |data| data.parent)?
    }

    fn behaviours_under(&self, host: ObjectId) -> Vec<ObjectId> {
        let mut children = self.read(host, |data| data.children.clone()).unwrap_or_default();
        children.retain(|&child| self.is(child, |data| data.behaviour.is_some()));
        children
    }

    /// The node itself if it is a behaviour, else its first.
    pub fn first_behaviour(&self, node: ObjectId) -> Option<ObjectId> {
        let is_behaviour = self.read(node, |data| data.behaviour.is_some())?;
        if is_behaviour { Some(node) } else { self.behaviours_under(node).first().copied() }
    }

    pub(super) fn behaviour_entered(&self, node: ObjectId) {
        // It may have been taken out of something that a script had destroyed.
        if !self.nodes.borrow().lineage(node).any(|(_, data)| data.is_queued()) {
            self.handle(node).iter().for_each(Behaviour::reprieve);
        }
        self.attach_behaviour(node);
    }

    /// Gives the behaviour to the runner, unless that has it.
    pub(super) fn attach_behaviour(&self, node: ObjectId) {
        let setup = self.read(node, |data| {
            let behaviour = data.behaviour.as_ref().filter(|behaviour| behaviour.attached.is_none())?;
            let mut setup = Setup::new(self.seats.borrow_mut().take(node), node);
            setup.host = data.parent;
            setup.hooks = vec![Lifecycle::Destroyed];
            setup.script = behaviour.script.clone();
            setup.overrides = behaviour.overrides.clone();
            setup.order = data.integer("order");
            setup.input_device = data.integer("input_device");
            setup.input_pattern = data.input_pattern();
            Some(setup)
        });
        if let Some(setup) = setup.flatten() {
            let id = setup.id;
            let attached = self.runner.attach(setup).map(|handle| (id, handle));
            self.write(node, |data| data.behaviour.as_mut().map(|behaviour| behaviour.attached = attached));
            self.behaviour_property_changed(node, "input_includes_handled");
        }
    }

    pub(super) fn behaviour_changed_host(&self, node: ObjectId) {
        if let Some(handle) = self.handle(node) {
            handle.set_host(self.read(node, |data| data.parent).flatten());
        }
    }

    pub(super) fn awake_behaviours_of(&self, host: ObjectId) {
        self.behaviours_under(host).into_iter().for_each(|node| self.awake_if_host_is_ready(node));
    }

    /// Everything that came with the node is in the tree now.
    pub(super) fn behaviour_arrived(&self, node: ObjectId) {
        self.refresh_activity(node);
        self.awake_if_host_is_ready(node);
    }

    fn awake_if_host_is_ready(&self, node: ObjectId) {
        let Some(handle) = self.handle(node).filter(|handle| !handle.is_awake()) else { return };
        let host = self.read(node, |data| data.parent.filter(|_| data.is_in_tree)).flatten();
        if host.is_some_and(|host| self.is(host, |data| data.has_been_ready)) {
            handle.awake();
        }
    }

    pub(super) fn refresh_activity(&self, node: ObjectId) {
        let Some(handle) = self.handle(node) else { return };
        let mode = self.nodes.borrow().effective_mode(node);
        let is_switched_off = self.is(node, |data| data.stored("enabled") == Some(&false.into()));
        let activity = if !self.is(node, |data| data.is_in_tree) {
            Activity::OutOfTree
        } else if is_switched_off || mode == ProcessMode::Disabled {
            Activity::Disabled
        } else if mode.runs(self.is_paused.get()) {
            Activity::Stepping
        } else {
            Activity::Paused
        };
        self.closed(|| handle.set_activity(activity));
    }

    pub(super) fn behaviours_in(&self, top: ObjectId) -> Vec<ObjectId> {
        self.nodes.borrow().select(top, |data| data.behaviour.is_some())
    }

    pub(super) fn refresh_activity_in(&self, top: ObjectId) {
        self.behaviours_in(top).into_iter().for_each(|node| self.refresh_activity(node));
    }

    pub(super) fn behaviour_property_changed(&self, node: ObjectId, property: &str) {
        let Some(handle) = self.handle(node) else { return };
        let integer = |name| self.read(node, |data| data.integer(name)).unwrap_or(0);
        match property {
            "enabled" => self.refresh_activity(node),
            "order" => handle.set_order(integer("order")),
            "input_device" | "input_pattern" => {
                let pattern = self.read(node, NodeData::input_pattern).unwrap_or_default();
                handle.set_input(integer("input_device"), &pattern);
            }
            "input_includes_handled" => handle.set_input_includes_handled(
                self.is(node, |data| data.stored(property) == Some(&true.into())),
            ),
            _ => {}
        }
    }

    pub(super) fn destroy_behaviour(&self, node: ObjectId) {
        let Some(handle) = self.handle(node) else { return };
        self.closed(|| handle.destroy());
        if let Some(Some((id, _))) = self.write(node, |data| data.behaviour.as_mut()?.attached.take()) {
            self.seats.borrow_mut().free.push(id);
        }
    }

    pub fn variable(&self, node: ObjectId, name: &str) -> Value {
        match self.handle(node) {
            Some(handle) => handle.variable(name),
            None => self.first_value(node, name).unwrap_or_default(),
        }
    }

    /// What a variable will start as: its override, else the default of its export.
    fn first_value(&self, node: ObjectId, name: &str) -> Option<Value> {
        self.read(node, |data| {
            let behaviour = data.behaviour.as_ref()?;
            named(&behaviour.overrides, name).cloned().or_else(|| {
                let exports = &behaviour.script.as_ref()?.outline().exports;
                exports.iter().find(|export| export.name == name).map(|export| export.default.to_value())
            })
        })?
    }

    pub fn set_variable(&self, node: ObjectId, name: &str, value: Value) -> EngineResult {
        let handle = self.handle(node);
        if !handle.as_ref().is_some_and(Behaviour::is_awake) {
            let keep =
                |behaviour: &mut Box<BehaviourData>| put(&mut behaviour.overrides, name, value.clone());
            self.write(node, |data| data.behaviour.as_mut().map(keep));
        }
        handle.map_or(Ok(()), |handle| handle.set_variable(name, value).map_err(EngineError::new))
    }

    fn dormant_under(&self, host: ObjectId) -> Vec<ObjectId> {
        let mut nodes = self.behaviours_under(host);
        nodes.retain(|&node| self.handle(node).is_none());
        nodes
    }
}

impl Behaviours for World {
    /// Destroyed is the only hook that a simulated behaviour asks for.
    fn call_hook(&self, behaviour: HostId, _event: Lifecycle, _delta: f64) {
        self.emit(self.node_of(behaviour), "destroyed", &[]);
    }

    fn emitted(&self, behaviour: HostId, event: &Text, value: &Value) {
        self.emit(self.node_of(behaviour), "emitted", &[event.clone().into(), value.clone()]);
    }

    fn state_changed(&self, behaviour: HostId, machine: &Text, from: &str, to: &str) {
        let node = self.node_of(behaviour);
        // The names are copied only for a listener.
        if self.is(node, |data| named(&data.signals, "state_changed").is_some()) {
            self.emit(node, "state_changed", &[machine.clone().into(), from.into(), to.into()]);
        }
    }

    /// The log has the message already.
    fn script_error(&self, _message: &str) {}

    fn dormant_variable(&self, host: ObjectId, name: &Text) -> Option<Value> {
        self.dormant_under(host).into_iter().find_map(|node| self.first_value(node, name))
    }

    fn dormant_variables_besides(&self, host: ObjectId, name: &Text) -> Option<Vec<String>> {
        let script = |node| self.read(node, |data| data.behaviour.as_ref()?.script.clone())?;
        let scripts: Vec<_> = self.dormant_under(host).into_iter().filter_map(script).collect();
        let outlines = scripts.iter().filter(|it| !it.has_errors()).map(|it| it.outline());
        luny_script::Outline::variables_besides(outlines, name)
    }

    fn set_dormant_variable(&self, host: ObjectId, name: &Text, value: &Value) -> bool {
        let dormant = self.dormant_under(host).into_iter();
        dormant.filter(|&node| self.set_variable(node, name, value.clone()).is_ok()).count() > 0
    }
}
