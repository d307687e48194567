//! Puts each node of a saved game under its parent, or takes over one that is there already.

use godot::classes::node::InternalMode;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use luny_script::SavedNode;

use super::build::{Builder, living};
use super::capture::is_autoload;
use super::{LEFT_OUT, Values};
use crate::engine::handles::{self, id_of};
use crate::engine::raw;

impl Builder {
    /// A child of `parent` that is like the saved node. The GDScript that made it may hold it, so it is used again.
    fn stray(&mut self, values: Values, parent: &Gd<Node>, number: usize) -> Option<Gd<Node>> {
        let (id, count) = (id_of(parent), parent.get_child_count());
        let searched = self.searched.insert(id, count).unwrap_or(0);
        for child in (searched..count).filter_map(|index| parent.get_child(index)) {
            let own = id_of(&child);
            if self.kept.contains(&own) || self.gone.contains(&own) || is_apart(values, &child) {
                continue;
            }
            let name =
                Some(child.get_name().to_string()).filter(|name| !name.starts_with('@')).unwrap_or_default();
            let likeness = (id, child.get_class().to_string(), name, child.get_scene_file_path().to_string());
            self.strays.entry(likeness).or_default().push_back(own);
        }
        if self.strays.is_empty() {
            return None;
        }
        let saved = &self.plan.saved.nodes[number];
        let scene = if saved.part.is_empty() { saved.scene.clone() } else { String::new() };
        let alike = self.strays.get_mut(&(id, saved.class.clone(), saved.name.clone(), scene))?;
        std::iter::from_fn(|| alike.pop_front()).find_map(|stray| living(Some(stray)))
    }

    pub(super) fn place(&mut self, values: Values, number: usize) {
        let plan = self.plan.clone();
        let (engine, saved) = (values.engine, &plan.saved.nodes[number]);
        let parent = match saved.parent {
            Some(parent) => living(self.nodes[parent.index()]).filter(|parent| parent.is_inside_tree()),
            None => Some(engine.root()),
        };
        let Some(parent) = parent else {
            self.nodes[number] = None;
            if saved.of.is_none() {
                self.drop_node(number, "has lost its parent");
            }
            return;
        };
        let is_scene = plan.saved.scene.is_some_and(|scene| scene.index() == number);
        let may_adopt = saved.of.is_none() && !saved.autoload && !is_scene && !self.adopted.contains(&number);
        if let Some(stray) = may_adopt.then(|| self.stray(values, &parent, number)).flatten() {
            self.nodes[number].inspect(|unused| _ = self.kept.remove(unused));
            self.adopted.insert(number);
            self.take(values, number, &stray);
        } else if !saved.autoload {
            self.make_up_to(values, saved.of.map_or(number, |root| root.index()));
        }
        let node = match (living(self.nodes[number]), saved.of.map(|root| root.index())) {
            (None, Some(root)) if self.nodes[root].is_some() => {
                self.replace_member(values, number, root).or_else(|| {
                    self.drop_node(number, "that scene no longer has");
                    None
                })
            }
            (node, _) => node,
        };
        if !parent.is_instance_valid() {
            return;
        }
        let Some(mut node) = node else { return };
        match node.get_parent() {
            Some(own) if own == parent => {}
            Some(_) if node.is_ancestor_of(&parent) || node == parent => {
                self.drop_node(number, "cannot be in its place")
            }
            Some(_) => {
                if let Some((source, root)) =
                    plan.sources[number].as_ref().zip(saved.of.and_then(|it| self.nodes[it.index()]))
                {
                    engine.games.origins.assign(
                        id_of(&node),
                        &source.template.path,
                        &source.get().path,
                        root,
                    );
                }
                disown(values, &node);
                engine.spawning.adding(|| node.reparent_ex(&parent).keep_global_transform(false).done());
            }
            None => {
                if is_scene {
                    make_current_on_entry(&mut node);
                }
                engine.spawning.adding(|| self.add(parent, node, saved));
            }
        }
    }

    /// Without a name it gets one that Godot makes up, which Godot does only if its own is taken.
    fn add(&mut self, mut parent: Gd<Node>, mut node: Gd<Node>, saved: &SavedNode) {
        if !saved.name.is_empty() {
            node.set_name(&handles::string_name(&saved.name));
        } else if saved.of.is_none()
            && !node.get_name().is_empty()
            && !parent.has_node(&NodePath::from(&GString::from(&node.get_name())))
        {
            let mut rival = Node::new_alloc();
            rival.set_name(&node.get_name());
            parent.add_child_ex(&rival).internal(InternalMode::BACK).done();
            self.rivals.push(id_of(&rival));
        }
        parent.add_child(&node);
    }
}

/// For a part that leaves an instance which is not in the tree yet. Godot ends the ownership only inside the tree,
/// and warns otherwise.
fn disown(values: Values, part: &Gd<Node>) {
    let Some(owner) = part.get_owner().filter(|owner| !owner.is_inside_tree()) else { return };
    let nodes = &values.engine.nodes;
    let below = nodes.get(id_of(part)).into_iter().flat_map(|part| nodes.subtree(part));
    for mut node in below.filter_map(|node| raw::node(node.id())) {
        if node.get_owner().as_ref() == Some(&owner) {
            node.set_owner(Gd::null_arg());
        }
    }
}

/// Whether a load leaves it alone, unless the save lists it.
pub(super) fn is_apart(values: Values, node: &Gd<Node>) -> bool {
    let is_of_engine =
        || Some(id_of(node)) == values.engine.adapter.get() || is_autoload(&node.get_name().to_string());
    node.is_in_group(LEFT_OUT) || node.get_parent().as_ref() == Some(&values.engine.root) && is_of_engine()
}

/// As in a change of scene, every `_ready` finds it as the current one. Godot allows that only once it has a parent.
fn make_current_on_entry(scene: &mut Gd<Node>) {
    let id = id_of(scene);
    let make_current =
        move |_: &[&Variant]| raw::node(id).iter().for_each(|it| it.get_tree().set_current_scene(it));
    scene.connect_flags(
        "tree_entered",
        &Callable::from_fn("Luny's load", make_current),
        ConnectFlags::ONE_SHOT,
    );
}
