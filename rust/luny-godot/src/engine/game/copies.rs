//! Makes one part of a scene without the rest, which would run the `_init` of nodes that the game does not have.

use godot::classes::ClassDb;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::properties::own_copy;
use super::templates::{Part, Source};
use crate::engine::handles::string_name;

fn make(part: &Part) -> Option<Gd<Node>> {
    let (classes, class) = (ClassDb::singleton(), string_name(&part.class));
    let mut node: Gd<Node> =
        classes.can_instantiate(&class).then(|| classes.instantiate(&class))?.try_to().ok()?;
    node.set_name(&part.name);
    node.set_scene_file_path(&part.scene);
    for key in &part.order {
        let (key, value) = (string_name(key), &part.properties[key]);
        // A scene gives a node as a path, and the save has the node itself.
        if value.get_type() != VariantType::NODE_PATH || node.get(&key).get_type() == VariantType::NODE_PATH {
            node.set(&key, &own_copy(value));
        }
    }
    part.groups.iter().for_each(|group| node.add_to_group(&string_name(group)));
    Some(node)
}

/// A new node for `source`, with the parts below it and the connections among them.
pub(super) fn copy(source: &Source) -> Option<Gd<Node>> {
    let template = &source.template;
    if source.part == 0 {
        return template.scene.instantiate();
    }
    let (top, below) = (make(source.get())?, template.below(source.part));
    let mut nodes = FxHashMap::from_iter([(source.part, top.clone())]);
    for &part in &below {
        let parent = template.parts[part].parent.and_then(|parent| nodes.get(&parent).cloned());
        let Some((mut parent, mut node)) =
            parent.and_then(|parent| Some((parent, make(&template.parts[part])?)))
        else {
            continue;
        };
        parent.add_child(&node);
        node.set_owner(&top);
        nodes.insert(part, node);
    }
    for part in [source.part].into_iter().chain(below) {
        for connection in &template.parts[part].connections {
            let target = template.find(&connection.target).and_then(|target| nodes.get(&target));
            let Some((from, target)) = nodes.get(&part).zip(target) else { continue };
            connection.make(from, target);
        }
    }
    Some(top)
}
