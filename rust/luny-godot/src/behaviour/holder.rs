//! A node that holds a script, in either way.

use std::sync::Arc;

use godot::prelude::*;
use luny_core::ObjectId;
use luny_script::{Behaviour, Outline, Script};

use super::LunyBehaviour;
use super::own::{self, Instance};
use super::settings::Settings;
use crate::engine::handles::id_of;
use crate::engine::{BehaviourNodes, Held};
use crate::runtime::Runtime;

pub(crate) enum Holder {
    Child(Gd<LunyBehaviour>),
    Host(Arc<Instance>),
}

impl Holder {
    /// What `node` itself holds.
    pub fn of(node: &Gd<Node>) -> Option<Self> {
        own::of(id_of(node)).map(Self::Host).or_else(|| node.clone().try_cast().ok().map(Self::Child))
    }

    /// A `LunyBehaviour` stands for itself. Any other node stands for its own script, and then its behaviours.
    pub fn all_of(node: &Gd<Node>) -> Vec<Self> {
        let mut all = Vec::from_iter(Self::of(node));
        if !matches!(all[..], [Self::Child(_)]) {
            let children = node.get_children_ex().include_internal(true).done();
            all.extend(children.iter_shared().filter_map(|child| child.try_cast().ok().map(Self::Child)));
        }
        all
    }

    pub fn program(&self) -> Option<Script> {
        match self {
            Self::Child(node) => LunyBehaviour::program(node),
            Self::Host(instance) => Some(instance.program()),
        }
    }

    /// Whether the runner has it.
    pub fn is_attached(&self) -> bool {
        match self {
            Self::Child(node) => LunyBehaviour::id(node).is_some(),
            Self::Host(instance) => instance.id().is_some(),
        }
    }

    /// Its running side. A node's own script gets one when it is first asked, also outside the tree.
    pub fn behaviour(&self) -> Option<Behaviour> {
        match self {
            Self::Child(node) => LunyBehaviour::handle(node),
            Self::Host(instance) => instance.behaviour(&*Runtime::current()?),
        }
    }

    pub fn first_value(&self, name: &StringName) -> Option<Variant> {
        match self {
            Self::Child(node) => LunyBehaviour::first_value(node, name),
            Self::Host(instance) => instance.first_value(name),
        }
    }

    pub fn set_first_value(&self, name: &StringName, value: Variant) {
        match self {
            Self::Child(node) => LunyBehaviour::set_override(node, name, value),
            Self::Host(instance) => instance.set_first_value(name, value),
        }
    }
}

/// The engine's way to every [`Holder`].
pub(crate) struct Nodes;

impl BehaviourNodes for Nodes {
    fn includes(&self, node: &Gd<Node>) -> bool {
        node.clone().try_cast::<LunyBehaviour>().is_ok()
    }

    fn has_own_script(&self, node: ObjectId) -> bool {
        own::of(node).is_some()
    }

    fn first_value(&self, node: &Gd<Node>, name: &StringName) -> Option<Variant> {
        Holder::of(node)?.first_value(name)
    }

    fn set_first_value(&self, node: &Gd<Node>, name: &StringName, value: Variant) {
        Holder::of(node).inspect(|holder| holder.set_first_value(name, value));
    }

    fn variables_besides(&self, nodes: &[Gd<Node>], name: &str) -> Option<Vec<String>> {
        let scripts: Vec<Script> = nodes.iter().filter_map(|node| Holder::of(node)?.program()).collect();
        Outline::variables_besides(scripts.iter().filter(|it| !it.has_errors()).map(Script::outline), name)
    }

    fn held(&self, node: &Gd<Node>) -> Option<Held> {
        Some(match Holder::of(node)? {
            Holder::Child(own) => {
                let read = |node: &mut LunyBehaviour| (node.settings(), node.luny_script.as_ref().map(id_of));
                let ((settings, script), has_other_script) =
                    (LunyBehaviour::with(&own, read), own::has_other_script(node));
                Held { is_own: false, script, has_other_script, settings: settings.changed() }
            }
            Holder::Host(instance) => {
                let script = node.get_script().as_ref().map(id_of);
                Held {
                    is_own: true,
                    script,
                    has_other_script: false,
                    settings: instance.settings().changed(),
                }
            }
        })
    }

    fn first_settings(&self) -> [Variant; 5] {
        Settings::default().all()
    }

    fn attach(&self, node: &Gd<Node>) {
        match Holder::of(node).zip(Runtime::current()) {
            Some((Holder::Child(node), runtime)) => LunyBehaviour::with(&node, |node| node.attach(&runtime)),
            Some((Holder::Host(instance), runtime)) => drop(instance.behaviour(&runtime)),
            None => {}
        }
    }
}
