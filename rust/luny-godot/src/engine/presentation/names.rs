//! Finds nodes by name, without searching the whole scene every time.

use std::cell::RefCell;

use godot::classes::Engine;
use godot::prelude::*;
use luny_core::Text;
use luny_core::engine::{EngineError, EngineResult};
use rustc_hash::FxHashMap;

use crate::engine::handles;

const MOST_LISTED: usize = 4;
/// Names can be computed, so there may be no end to them.
const MOST_REMEMBERED: usize = 4096;

/// The descendants of `root`, owned or not, whose name matches the wildcard `pattern`.
pub(super) fn descendants(root: &Gd<Node>, pattern: &str) -> Vec<Gd<Node>> {
    root.find_children_ex(&handles::string(pattern)).owned(false).done().iter_shared().collect()
}

/// The nodes at or below `root` that have this name, or the one at this path. Those that are about to
/// be freed count only if there is no other.
pub(super) fn named(root: &Gd<Node>, name: &Text) -> Vec<Gd<Node>> {
    if name.is_empty() || name.contains(':') || (name.starts_with('/') && !root.is_inside_tree()) {
        return Vec::new();
    }
    if name.contains('/') {
        return root.get_node_or_null(handles::node_path(name)).into_iter().collect();
    }
    let nodes = [root.clone()].into_iter().chain(descendants(root, name));
    let (leaving, staying): (Vec<_>, Vec<_>) = (nodes.filter(|node| node.get_name() == *handles::name(name)))
        .partition(|node| {
            std::iter::successors(Some(node.clone()), |node| node.get_parent())
                .any(|node| node.is_queued_for_deletion())
        });
    if staying.is_empty() { leaving } else { staying }
}

/// The only one of `nodes`, which lie in `scene` and share a name.
pub(super) fn only(scene: &Gd<Node>, name: &str, nodes: Vec<Gd<Node>>) -> EngineResult<Option<Gd<Node>>> {
    if nodes.len() <= 1 {
        return Ok(nodes.into_iter().next());
    }
    let path = |node: &Gd<Node>| match scene.get_path_to(node).to_string() {
        path if path.contains('/') => format!("\"{path}\""),
        path => format!("\"./{path}\""),
    };
    let paths: Vec<_> = nodes.iter().take(MOST_LISTED).map(path).collect();
    let more = if nodes.len() > MOST_LISTED { " and more" } else { "" };
    Err(EngineError::new(format!(
        "{} nodes are named \"{name}\"; rename them or give a path: {}{more}",
        nodes.len(),
        paths.join(", ")
    )))
}

/// What a name led to: a node, a definite nothing, or a failure.
type Answer = EngineResult<Option<Gd<Node>>>;

struct Memory {
    scene: InstanceId,
    /// The frame and the number of nodes, for which a failure stands.
    moment: (u64, i32),
    answer: Answer,
}

/// The answers to searches of the current scene.
#[derive(Default)]
pub(super) struct SceneNames(RefCell<FxHashMap<Text, Memory>>);

impl SceneNames {
    pub fn find(
        &self,
        tree: &Gd<SceneTree>,
        scene: &Gd<Node>,
        name: &Text,
        search: impl Fn() -> Answer,
    ) -> Answer {
        let moment = || (Engine::singleton().get_process_frames(), tree.get_node_count());
        let still_holds = |memory: &&Memory| match &memory.answer {
            _ if memory.scene != scene.instance_id() => false,
            Ok(Some(node)) => {
                node.is_instance_valid()
                    && node.is_inside_tree()
                    && !node.is_queued_for_deletion()
                    && node.get_name() == *handles::name(name)
            }
            Ok(None) => true,
            Err(_) => memory.moment == moment(),
        };
        if let Some(memory) = self.0.borrow().get(name).filter(still_holds) {
            return memory.answer.clone();
        }
        let answer = search();
        let mut memories = self.0.borrow_mut();
        if memories.len() >= MOST_REMEMBERED {
            memories.clear();
        }
        let memory = Memory { scene: scene.instance_id(), moment: moment(), answer: answer.clone() };
        memories.insert(name.clone(), memory);
        answer
    }
}
