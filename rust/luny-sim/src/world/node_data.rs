//! What is stored of nodes, and the questions about them that run no other code.

use std::rc::Weak;

use glam::{Affine3A, EulerRot, Quat};
use luny_core::{Color, ObjectId, Text, Value, Vec3};
use rustc_hash::FxHashMap;
use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use super::behaviours::BehaviourData;
use super::blueprint::Method;
use super::objects::Listener;
use super::physics::Body;
use crate::kind::Dimension;
use crate::{Blueprint, Kind};

/// In the order of Godot's numbers for them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ProcessMode {
    Inherit,
    Pausable,
    WhenPaused,
    Always,
    Disabled,
}

impl ProcessMode {
    pub const ALL: [Self; 5] =
        [Self::Inherit, Self::Pausable, Self::WhenPaused, Self::Always, Self::Disabled];

    pub fn runs(self, is_paused: bool) -> bool {
        self == Self::Always || self == if is_paused { Self::WhenPaused } else { Self::Pausable }
    }
}

/// How near a node is to being freed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fate {
    Living,
    Queued,
    /// Queued by Luny, which takes everything below it out of play at once.
    Destroyed,
    BeingFreed,
}

/// A 2D node lies in the XY plane and turns about Z.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pose {
    pub position: Vec3,
    pub rotation: Vec3,
    pub scale: Vec3,
}

impl Pose {
    pub fn matrix(self) -> Affine3A {
        let turn = Quat::from_euler(EulerRot::YXZ, self.rotation.y, self.rotation.x, self.rotation.z);
        Affine3A::from_scale_rotation_translation(self.scale, turn, self.position)
    }
}

pub(super) struct NodeData {
    pub name: Text,
    pub kind: Kind,
    pub parent: Option<ObjectId>,
    pub children: Vec<ObjectId>,
    pub is_in_tree: bool,
    /// Whether a new child gets its `_ready` at once, and not with this node's.
    pub is_ready_to_adopt: bool,
    /// True from the start of its first `_ready`.
    pub has_been_ready: bool,
    /// How many notifications are on their way through its children, which must not change meanwhile.
    pub busy: u32,
    pub fate: Fate,
    pub mode: ProcessMode,
    /// What `Enable` gives back after `Disable`.
    pub former_mode: ProcessMode,
    pub pose: Pose,
    /// The parent that it last left the tree with, and that parent's world transform then.
    pub left_behind: Option<(ObjectId, Affine3A)>,
    pub groups: Vec<Text>,
    /// The properties that are only stored.
    pub properties: Vec<(Text, Value)>,
    pub methods: Vec<(Text, Method)>,
    pub signals: Vec<(Text, Vec<Weak<Listener>>)>,
    pub clips: Vec<Text>,
    pub body: Body,
    pub behaviour: Option<Box<BehaviourData>>,
}

impl NodeData {
    /// The node without its properties and children.
    pub fn new(blueprint: &Blueprint) -> Self {
        let kind = blueprint.kind;
        Self {
            name: blueprint.name.clone(),
            kind,
            parent: None,
            children: Vec::new(),
            is_in_tree: false,
            is_ready_to_adopt: false,
            has_been_ready: false,
            busy: 0,
            fate: Fate::Living,
            mode: ProcessMode::Inherit,
            former_mode: ProcessMode::Inherit,
            pose: Pose { position: Vec3::ZERO, rotation: Vec3::ZERO, scale: Vec3::ONE },
            left_behind: None,
            groups: blueprint.groups.clone(),
            properties: stored_properties(kind),
            methods: blueprint.methods.clone(),
            signals: blueprint.signals.iter().map(|signal| (signal.clone(), Vec::new())).collect(),
            clips: blueprint.clips.clone(),
            body: Body::new(blueprint.radius),
            behaviour: (kind == Kind::LunyBehaviour).then(|| Box::new(BehaviourData::new(blueprint))),
        }
    }

    pub fn is_queued(&self) -> bool {
        matches!(self.fate, Fate::Queued | Fate::Destroyed)
    }

    pub fn stored(&self, property: &str) -> Option<&Value> {
        named(&self.properties, property)
    }
}

pub(super) fn named<'a, T>(entries: &'a [(Text, T)], name: &str) -> Option<&'a T> {
    entries.iter().find(|(other, _)| other.as_str() == name).map(|(_, entry)| entry)
}

pub(super) fn put(entries: &mut Vec<(Text, Value)>, name: &str, value: Value) {
    match entries.iter_mut().find(|(other, _)| other.as_str() == name) {
        Some((_, entry)) => *entry = value,
        None => entries.push((name.into(), value)),
    }
}

fn stored_properties(kind: Kind) -> Vec<(Text, Value)> {
    let mut properties: Vec<(&str, Value)> = match kind {
        Kind::Label | Kind::Button => vec![("text", "".into())],
        Kind::ProgressBar => vec![("value", 0.into()), ("max_value", 100.into())],
        Kind::AnimationPlayer => vec![("current_animation", "".into())],
        Kind::AudioStreamPlayer => vec![("playing", false.into())],
        Kind::LunyBehaviour => vec![
            ("enabled", true.into()),
            ("order", 0.into()),
            ("input_device", (-1).into()),
            ("input_pattern", "".into()),
            ("input_includes_handled", false.into()),
        ],
        _ => Vec::new(),
    };
    if kind.dimension().is_some() {
        properties.push(("visible", true.into()));
    }
    if kind.dimension() == Some(Dimension::Flat) {
        properties.extend([("modulate", Color([1.0; 4]).into()), ("z_index", 0.into())]);
    }
    if kind.collider().is_some() {
        properties.extend([("collision_layer", 1.into()), ("collision_mask", 1.into())]);
    }
    properties.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

#[derive(Default)]
pub(super) struct Nodes {
    all: SlotMap<DefaultKey, NodeData>,
    /// Each child by its parent and name.
    pub by_name: FxHashMap<(ObjectId, Text), ObjectId>,
    /// The nodes in the tree that have methods, in the order they entered it.
    pub scripted: Vec<ObjectId>,
    /// The areas and bodies in the tree, in that order too.
    pub colliders: Vec<ObjectId>,
}

impl Nodes {
    pub fn insert(&mut self, data: NodeData) -> ObjectId {
        ObjectId(self.all.insert(data).data().as_ffi())
    }

    pub fn remove(&mut self, node: ObjectId) -> Option<NodeData> {
        self.all.remove(KeyData::from_ffi(node.0).into())
    }

    pub fn get(&self, node: ObjectId) -> Option<&NodeData> {
        self.all.get(KeyData::from_ffi(node.0).into())
    }

    pub fn get_mut(&mut self, node: ObjectId) -> Option<&mut NodeData> {
        self.all.get_mut(KeyData::from_ffi(node.0).into())
    }

    pub fn parentless(&self) -> Vec<ObjectId> {
        let parentless = self.all.iter().filter(|(_, data)| data.parent.is_none());
        parentless.map(|(key, _)| ObjectId(key.data().as_ffi())).collect()
    }

    /// The node, its parent, and so on up.
    pub fn lineage(&self, node: ObjectId) -> impl Iterator<Item = (ObjectId, &NodeData)> {
        let entry = |id| Some((id, self.get(id)?));
        std::iter::successors(entry(node), move |(_, data)| entry(data.parent?))
    }

    /// Visits the node and everything below it, in tree order.
    pub fn walk(&self, node: ObjectId, visit: &mut impl FnMut(ObjectId, &NodeData)) {
        let Some(data) = self.get(node) else { return };
        visit(node, data);
        data.children.iter().for_each(|&child| self.walk(child, visit));
    }

    /// The node and those below it for which `test` holds, in tree order.
    pub fn select(&self, node: ObjectId, test: impl Fn(&NodeData) -> bool) -> Vec<ObjectId> {
        let mut selected = Vec::new();
        self.walk(node, &mut |id, data| selected.extend(test(data).then_some(id)));
        selected
    }

    pub fn effective_mode(&self, node: ObjectId) -> ProcessMode {
        let mut modes = self.lineage(node).map(|(_, data)| data.mode);
        modes.find(|mode| *mode != ProcessMode::Inherit).unwrap_or(ProcessMode::Pausable)
    }

    /// Marks a node as inside or outside the tree, and keeps the lists of those inside true.
    pub fn set_in_tree(&mut self, node: ObjectId, is_inside: bool) {
        let Some(data) = self.all.get_mut(KeyData::from_ffi(node.0).into()) else { return };
        data.is_in_tree = is_inside;
        data.is_ready_to_adopt = false;
        let lists = [
            (&mut self.scripted, !data.methods.is_empty()),
            (&mut self.colliders, data.kind.collider().is_some()),
        ];
        for (list, _) in lists.into_iter().filter(|(_, belongs)| *belongs) {
            if is_inside { list.push(node) } else { remove_last(list, node) }
        }
    }

    pub fn set_in_group(&mut self, node: ObjectId, group: &Text, is_member: bool) {
        let Some(data) = self.get_mut(node).filter(|data| data.groups.contains(group) != is_member) else {
            return;
        };
        data.groups.retain(|other| other != group);
        data.groups.extend(is_member.then(|| group.clone()));
    }
}

/// Searches from the end, because a tree is taken down from its last child.
pub(super) fn remove_last(list: &mut Vec<ObjectId>, node: ObjectId) {
    if let Some(index) = list.iter().rposition(|other| *other == node) {
        list.remove(index);
    }
}
