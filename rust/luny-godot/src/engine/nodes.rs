//! The questions about objects and the tree that scripts ask in every frame, through cached binds.
//!
//! None but `emit_signal` runs the game's code, so a node that was alive before one is alive after it.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::mem::MaybeUninit;
use std::rc::Rc;

use godot::global::Error;
use godot::prelude::*;
use godot::sys;
use luny_core::{ObjectId, Text};
use smallvec::{SmallVec, smallvec};

use super::binds::{Bind, Method};
pub(crate) use super::live::LiveNode;
use super::raw::{self, ObjectPointer};
use super::records::Records;
use super::{api, handles};

type NodeResult = Option<ObjectPointer>;

pub(crate) struct Nodes {
    records: Rc<Records>,
    /// It outlives the engine.
    tree: ObjectPointer,
    is_queued_for_deletion: Method<(), bool>,
    script: Method<(), Variant>,
    /// Making and dropping a variant would be two more calls into Godot.
    null: RefCell<Variant>,
    /// The same for an array.
    empty: RefCell<VarArray>,
    has_connections: Method<(StringName,), bool>,
    has_user_signal: Method<(StringName,), bool>,
    emit_signal: Bind,
    has_method: Method<(StringName,), bool>,
    incoming_connections: Method<(), VarArray>,
    meta_list: Method<(), VarArray>,
    groups: Method<(), VarArray>,
    is_inside_tree: Method<(), bool>,
    is_in_group: Method<(StringName,), bool>,
    name: Method<(), StringName>,
    parent: Method<(), NodeResult>,
    viewport: Method<(), NodeResult>,
    current_scene: Method<(), NodeResult>,
    child_count: Method<(bool,), i64>,
    child: Method<(i64, bool), NodeResult>,
    at_path: Method<(NodePath,), NodeResult>,
    group_size: Method<(StringName,), i64>,
    first_in_group: Method<(StringName,), NodeResult>,
    group_members: Method<(StringName,), VarArray>,
}

// SAFETY, for every call below: the receiver is alive, and is a node wherever the method is a node's.
impl Nodes {
    pub fn new(tree: &Gd<SceneTree>, records: Rc<Records>) -> Self {
        Self {
            records,
            tree: raw::object_pointer(handles::id_of(tree)).expect("the tree is alive"),
            is_queued_for_deletion: Method::of("Object", "is_queued_for_deletion"),
            script: Method::of("Object", "get_script"),
            null: RefCell::default(),
            empty: RefCell::default(),
            has_connections: Method::of("Object", "has_connections"),
            has_user_signal: Method::of("Object", "has_user_signal"),
            emit_signal: api::method("Object", "emit_signal")
                .as_ref()
                .and_then(Bind::for_variants)
                .expect("every Godot has it"),
            has_method: Method::of("Object", "has_method"),
            incoming_connections: Method::of("Object", "get_incoming_connections"),
            meta_list: Method::of("Object", "get_meta_list"),
            groups: Method::of("Node", "get_groups"),
            is_inside_tree: Method::of("Node", "is_inside_tree"),
            is_in_group: Method::of("Node", "is_in_group"),
            name: Method::of("Node", "get_name"),
            parent: Method::of("Node", "get_parent"),
            viewport: Method::of("Node", "get_viewport"),
            current_scene: Method::of("SceneTree", "get_current_scene"),
            child_count: Method::of("Node", "get_child_count"),
            child: Method::of("Node", "get_child"),
            at_path: Method::of("Node", "get_node_or_null"),
            group_size: Method::of("SceneTree", "get_node_count_in_group"),
            first_in_group: Method::of("SceneTree", "get_first_node_in_group"),
            group_members: Method::of("SceneTree", "get_nodes_in_group"),
        }
    }

    /// The object, if it is alive and a node.
    #[inline]
    pub fn get(&self, object: ObjectId) -> Option<LiveNode> {
        LiveNode::of(self.records.find(object)?)
    }

    /// Of a live object.
    #[inline(always)]
    pub fn is_queued_for_deletion(&self, object: ObjectPointer) -> bool {
        unsafe { self.is_queued_for_deletion.call_on(object, ()) }
    }

    /// The script of a live object.
    #[inline]
    pub fn script(&self, object: ObjectPointer) -> Option<ObjectId> {
        unsafe { self.script.call_on(object, ()) }.object_id_unchecked().map(handles::from_instance_id)
    }

    #[inline(always)]
    pub fn has_script(&self, object: ObjectPointer) -> bool {
        let mut script = self.null.borrow_mut();
        unsafe { self.script.call_into(object, (), &mut script) };
        let has_script = raw::variant_type(&script) != VariantType::NIL;
        if has_script {
            *script = Variant::nil();
        }
        has_script
    }

    pub fn has_method(&self, object: ObjectId, method: &StringName) -> bool {
        self.has_method.call(object, (method,)) == Some(true)
    }

    /// `None` if it is empty, which most are. `method` is one of an object's or a node's.
    fn list(&self, method: &Method<(), VarArray>, node: ObjectId) -> Option<VarArray> {
        let (node, mut list) = (self.get(node)?, self.empty.borrow_mut());
        unsafe { method.call_into(node.0, (), &mut list) };
        (!list.is_empty()).then(|| std::mem::take(&mut *list))
    }

    pub fn incoming_connections(&self, node: ObjectId) -> Option<VarArray> {
        self.list(&self.incoming_connections, node)
    }

    pub fn has_metadata(&self, node: ObjectId) -> bool {
        self.list(&self.meta_list, node).is_some()
    }

    /// Whether it is in these groups and no other.
    pub fn has_only_groups(&self, node: ObjectId, groups: &[StringName]) -> bool {
        let is_in = |group| self.is_in_group.call(node, (group,)) == Some(true);
        self.list(&self.groups, node).map_or(0, |all| all.len()) == groups.len() && groups.iter().all(is_in)
    }

    /// Whether `object` is alive and something listens to its `signal`.
    pub fn has_connections(&self, object: ObjectId, signal: &StringName) -> bool {
        self.has_connections.call(object, (signal,)) == Some(true)
    }

    pub fn has_user_signal(&self, object: ObjectId, signal: &StringName) -> bool {
        self.has_user_signal.call(object, (signal,)) == Some(true)
    }

    /// Of a live object. The first argument is the signal's name. Returns whether anything may have heard it.
    pub fn emit_signal(&self, object: ObjectPointer, arguments: &[Variant]) -> bool {
        unsafe { self.emit_signal_at(object, &raw::addresses_of(arguments)) }
    }

    /// # Safety
    /// Every argument points to a variant.
    #[inline(always)]
    pub unsafe fn emit_signal_at(
        &self,
        object: ObjectPointer,
        arguments: &[sys::GDExtensionConstVariantPtr],
    ) -> bool {
        let (mut result, mut error) = (MaybeUninit::uninit(), 0_i64);
        // The result is an integer, which need not be dropped.
        unsafe {
            self.emit_signal.call_into(object, arguments, &mut result);
            sys::builtin_fn!(int_from_variant)((&raw mut error).cast(), result.as_mut_ptr().cast());
        }
        error != i64::from(Error::ERR_UNAVAILABLE.ord())
    }

    #[inline]
    pub fn is_inside_tree(&self, node: LiveNode) -> bool {
        unsafe { self.is_inside_tree.call_on(node.0, ()) }
    }

    #[inline]
    pub fn is_in_group(&self, node: LiveNode, group: &Text) -> bool {
        unsafe { self.is_in_group.call_on(node.0, (handles::name(group),)) }
    }

    #[inline]
    pub fn parent(&self, node: LiveNode) -> Option<LiveNode> {
        unsafe { self.parent.call_on(node.0, ()) }.map(LiveNode)
    }

    pub fn viewport(&self, node: LiveNode) -> Option<LiveNode> {
        unsafe { self.viewport.call_on(node.0, ()) }.map(LiveNode)
    }

    pub fn current_scene(&self) -> Option<LiveNode> {
        unsafe { self.current_scene.call_on(self.tree, ()) }.map(LiveNode)
    }

    #[inline]
    fn child_count(&self, node: LiveNode, includes_internal: bool) -> i64 {
        unsafe { self.child_count.call_on(node.0, (&includes_internal,)) }
    }

    pub fn children(
        &self,
        node: LiveNode,
        includes_internal: bool,
    ) -> impl DoubleEndedIterator<Item = LiveNode> {
        let child = move |index| unsafe { self.child.call_on(node.0, (&index, &includes_internal)) };
        (0..self.child_count(node, includes_internal)).filter_map(child).map(LiveNode)
    }

    /// `node` and every node below it, in tree order.
    pub fn subtree(&self, node: LiveNode) -> impl Iterator<Item = LiveNode> {
        let mut unvisited: SmallVec<[LiveNode; 16]> = smallvec![node];
        std::iter::from_fn(move || {
            let node = unvisited.pop()?;
            unvisited.extend(self.children(node, true).rev());
            Some(node)
        })
    }

    /// An absolute `path` needs a node in the tree.
    #[inline]
    pub fn at_path(&self, from: LiveNode, path: &NodePath) -> Option<LiveNode> {
        unsafe { self.at_path.call_on(from.0, (path,)) }.map(LiveNode)
    }

    /// The descendant of that name which is fewest levels down, apart from internal nodes.
    pub fn find_child(&self, top: LiveNode, name: &Text) -> Option<LiveNode> {
        // No name has these, and a path gives them a meaning.
        if name.bytes().any(|byte| matches!(byte, b'/' | b':' | b'.' | b'%')) {
            return None;
        }
        let has_name = |child: &LiveNode| unsafe { self.name.call_on(child.0, ()) } == *handles::name(name);
        let child_of = |parent: LiveNode| match self.at_path(parent, handles::node_path(name))? {
            child if self.child_count(parent, true) == self.child_count(parent, false) => Some(child),
            _ => self.children(parent, false).find(has_name),
        };
        if let Some(child) = child_of(top) {
            return Some(child);
        }
        let (mut parents, mut next): (SmallVec<[LiveNode; 32]>, _) = (smallvec![top], 0);
        while let Some(&grandparent) = parents.get(next) {
            for parent in self.children(grandparent, false) {
                if let Some(child) = child_of(parent) {
                    return Some(child);
                }
                parents.push(parent);
            }
            next += 1;
        }
        None
    }

    pub fn group_size(&self, group: &Text) -> usize {
        unsafe { self.group_size.call_on(self.tree, (handles::name(group),)) as usize }
    }

    pub fn first_in_group(&self, group: &Text) -> Option<ObjectId> {
        unsafe { self.first_in_group.call_on(self.tree, (handles::name(group),)) }.map(raw::object_id)
    }

    pub fn group_members(&self, group: &Text, members: &mut Vec<ObjectId>) {
        // Godot allocates for a listing, which a lone player is not worth.
        match self.group_size(group) {
            0 => {}
            1 => members.extend(self.first_in_group(group)),
            _ => {
                let nodes = unsafe { self.group_members.call_on(self.tree, (handles::name(group),)) };
                members.extend(raw::object_ids(&nodes));
            }
        }
    }
}
