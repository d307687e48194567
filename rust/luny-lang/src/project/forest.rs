//! The nodes of all scenes, with instances and inheritance applied.
//!
//! An instance shares the nodes of its scene until it changes one, so the size is that of the files however deeply
//! they nest. A shared node has a parent in each instance.

use std::collections::BTreeMap;
use std::ops::Index;

use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::{Clips, Override, SceneFile, SceneNode};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct NodeId(u32);

#[derive(Clone, Default)]
pub(super) struct Node {
    pub name: String,
    pub class: String,
    /// The position of the scene that makes or last changes it.
    pub scene: usize,
    pub is_opaque: bool,
    pub is_unique: bool,
    pub groups: Vec<String>,
    pub script: Option<String>,
    pub behaviour: Option<String>,
    /// Only those that its own scene writes.
    pub overrides: Vec<Override>,
    pub clips: Option<Vec<Clips>>,
    pub children: Vec<NodeId>,
    pub parents: Vec<NodeId>,
}

pub(super) struct Tree {
    pub path: String,
    pub root: NodeId,
    /// Whether another scene instances or inherits it.
    pub is_instanced: bool,
}

#[derive(Default)]
pub(super) struct Forest {
    nodes: Vec<Node>,
    pub trees: Vec<Tree>,
    pub by_path: FxHashMap<String, usize>,
    pub by_name: FxHashMap<String, Vec<NodeId>>,
    pub by_group: FxHashMap<String, Vec<NodeId>>,
    /// The scenes that come to contain themselves.
    pub circular: Vec<String>,
}

impl Index<NodeId> for Forest {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl Forest {
    pub fn of<'a>(files: impl Iterator<Item = (&'a str, &'a SceneFile)>) -> Self {
        let files: BTreeMap<_, _> = files.filter(|(_, file)| !file.nodes.is_empty()).collect();
        let (mut forest, mut opened) = (Self::default(), FxHashSet::default());
        // Each scene comes after those that it instances. A chain of them may be too long to recurse along.
        let mut pending: Vec<(&str, bool)> = files.keys().rev().map(|path| (*path, false)).collect();
        while let Some((path, is_ready)) = pending.pop() {
            let Some(file) = files.get(path) else { continue };
            if is_ready {
                forest.add_tree(path, file);
            } else if opened.insert(path) {
                pending.push((path, true));
                pending.extend(file.nodes.iter().filter_map(|node| Some((node.instance.as_deref()?, false))));
            } else if !forest.by_path.contains_key(path) {
                forest.circular.push(path.to_owned());
            }
        }
        forest.circular.dedup();
        for id in forest.ids() {
            for child in forest[id].children.clone() {
                forest.node(child).parents.push(id);
            }
            let node = &forest.nodes[id.0 as usize];
            forest.by_name.entry(node.name.clone()).or_default().push(id);
            for group in &node.groups {
                forest.by_group.entry(group.clone()).or_default().push(id);
            }
        }
        forest
    }

    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    /// The scene that the node is the root of.
    pub fn tree_at(&self, node: NodeId) -> Option<usize> {
        Some(self[node].scene).filter(|scene| self.trees[*scene].root == node)
    }

    /// `starts` and all that `next` leads to from them, nearest first.
    pub fn reach<'a>(&'a self, starts: &[NodeId], next: fn(&'a Node) -> &'a [NodeId]) -> Vec<NodeId> {
        let mut seen = FxHashSet::default();
        let mut reached: Vec<NodeId> = starts.iter().copied().filter(|node| seen.insert(*node)).collect();
        let mut done = 0;
        while let Some(node) = reached.get(done).copied() {
            reached.extend(next(&self[node]).iter().filter(|node| seen.insert(**node)));
            done += 1;
        }
        reached
    }

    pub fn at_or_below(&self, starts: &[NodeId]) -> Vec<NodeId> {
        self.reach(starts, |node| &node.children)
    }

    /// The roots of all scenes that have one of these nodes.
    pub fn roots_above(&self, starts: &[NodeId]) -> Vec<NodeId> {
        let mut above = self.reach(starts, |node| &node.parents);
        above.retain(|node| self[*node].parents.is_empty());
        above
    }

    fn node(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0 as usize]
    }

    fn push(&mut self, node: Node) -> NodeId {
        self.nodes.push(Node { scene: self.trees.len(), overrides: Vec::new(), ..node });
        NodeId(self.nodes.len() as u32 - 1)
    }

    fn add_tree(&mut self, path: &str, file: &SceneFile) {
        let root = self.make(&file.nodes[0]);
        self.apply(root, &file.nodes[0]);
        let mut own = FxHashMap::from_iter([(".".to_owned(), root)]);
        for written in &file.nodes[1..] {
            let folder = written.parent.as_deref().unwrap_or(".");
            let path =
                if folder == "." { written.name.clone() } else { format!("{folder}/{}", written.name) };
            let is_new = written.class.is_some() || written.instance.is_some() || written.is_opaque;
            let Some(node) = self.own_node(&mut own, root, if is_new { folder } else { &path }) else {
                continue;
            };
            let node = if is_new { self.make_under(node, written) } else { node };
            own.insert(path, node);
            self.apply(node, written);
        }
        self.by_path.insert(path.to_owned(), self.trees.len());
        self.trees.push(Tree { path: path.to_owned(), root, is_instanced: false });
    }

    fn make(&mut self, written: &SceneNode) -> NodeId {
        let tree = written.instance.as_ref().and_then(|path| self.by_path.get(path).copied());
        let node = match (tree, &written.class) {
            (Some(tree), _) => {
                self.trees[tree].is_instanced = true;
                self[self.trees[tree].root].clone()
            }
            (None, Some(class)) => Node { class: class.clone(), ..Node::default() },
            // A model, or a scene that is damaged.
            (None, None) => Node { is_opaque: true, ..Node::default() },
        };
        self.push(Node { name: written.name.clone(), ..node })
    }

    fn make_under(&mut self, parent: NodeId, written: &SceneNode) -> NodeId {
        let node = self.make(written);
        self.node(parent).children.push(node);
        node
    }

    /// The node at `path`, after copying each on the way that is still another scene's.
    fn own_node(&mut self, own: &mut FxHashMap<String, NodeId>, root: NodeId, path: &str) -> Option<NodeId> {
        if let Some(node) = own.get(path) {
            return Some(*node);
        }
        let (mut node, mut end) = (root, 0);
        for name in path.split('/') {
            end += name.len() + 1;
            if let Some(known) = own.get(&path[..end - 1]) {
                node = *known;
                continue;
            }
            let position = self[node].children.iter().position(|child| self[*child].name == name);
            let copy = match position {
                Some(position) => self[self[node].children[position]].clone(),
                None if self[node].is_opaque => {
                    Node { name: name.to_owned(), is_opaque: true, ..Node::default() }
                }
                None => return None,
            };
            let copy = self.push(copy);
            match position {
                Some(position) => self.node(node).children[position] = copy,
                None => self.node(node).children.push(copy),
            }
            own.insert(path[..end - 1].to_owned(), copy);
            node = copy;
        }
        Some(node)
    }

    fn apply(&mut self, id: NodeId, written: &SceneNode) {
        let node = self.node(id);
        node.is_opaque |= written.is_opaque;
        node.is_unique |= written.is_unique;
        node.groups.extend(written.groups.iter().cloned());
        node.overrides.extend(written.overrides.iter().cloned());
        for (kept, given) in [(&mut node.script, &written.script), (&mut node.behaviour, &written.behaviour)]
        {
            if let Some(path) = given {
                *kept = Some(path.clone()).filter(|path| !path.is_empty());
            }
        }
        if let Some(clips) = &written.clips {
            node.clips.get_or_insert_default().extend(clips.iter().cloned());
        }
    }
}
