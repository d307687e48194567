//! Finds nodes by name.

use godot::prelude::*;
use luny_core::Text;
use luny_core::engine::EngineError;

use crate::engine::handles;

const MOST_LISTED: usize = 4;

/// The descendants of `root`, owned or not, whose name matches the wildcard `pattern`.
pub(super) fn descendants(root: &Gd<Node>, pattern: &str) -> Vec<Gd<Node>> {
    root.find_children_ex(&handles::string(pattern)).owned(false).done().iter_shared().collect()
}

/// Whether `name` could be a node's own, and is no path.
pub(super) fn is_plain(name: &str) -> bool {
    !name.is_empty() && !name.contains(['/', ':'])
}

/// The nodes at or below `root` that have this name, or the one at this path.
pub(super) fn named(root: &Gd<Node>, name: &Text) -> Vec<Gd<Node>> {
    if is_plain(name) {
        let nodes = [root.clone()].into_iter().chain(descendants(root, name));
        return nodes.filter(|node| node.get_name() == *handles::name(name)).collect();
    }
    if name.is_empty() || name.contains(':') || (name.starts_with('/') && !root.is_inside_tree()) {
        return Vec::new();
    }
    root.get_node_or_null(handles::node_path(name)).into_iter().collect()
}

/// Whether `node` will be there in the next frame, as far as is known.
pub(super) fn is_staying(node: &Gd<Node>) -> bool {
    std::iter::successors(Some(node.clone()), |node| node.get_parent())
        .all(|node| !node.is_queued_for_deletion())
}

/// `nodes` without those that are about to be freed, unless there is no other.
pub(super) fn staying(mut nodes: Vec<Gd<Node>>) -> Vec<Gd<Node>> {
    if nodes.len() > 1 && nodes.iter().any(is_staying) {
        nodes.retain(is_staying);
    }
    nodes
}

/// The error for several `nodes` that lie in `scene` and share a name.
pub(super) fn ambiguity(scene: &Gd<Node>, name: &str, nodes: &[Gd<Node>]) -> EngineError {
    let path = |node: &Gd<Node>| match scene.get_path_to(node).to_string() {
        path if path.contains('/') => format!("\"{path}\""),
        path => format!("\"./{path}\""),
    };
    let mut nodes = nodes.to_vec();
    if scene.is_inside_tree() {
        nodes.sort_by(|a, b| a.is_greater_than(b).cmp(&b.is_greater_than(a)));
    }
    let paths: Vec<_> = nodes.iter().take(MOST_LISTED).map(path).collect();
    let more = if nodes.len() > MOST_LISTED { " and more" } else { "" };
    EngineError::new(format!(
        "{} nodes are named \"{name}\"; rename them or give a path: {}{more}",
        nodes.len(),
        paths.join(", ")
    ))
}
