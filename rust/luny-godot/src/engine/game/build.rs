//! Makes the nodes of a saved game, and finds the parts that come with them.

use std::collections::VecDeque;
use std::rc::Rc;

use godot::classes::ClassDb;
use godot::prelude::*;
use luny_core::ObjectId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::capture::is_autoload;
use super::copies::copy;
use super::layouts::Subject;
use super::properties::Properties;
use super::safety::{self, Class};
use super::templates::Source;
use super::{Plan, Values, progress, scripts};
use crate::engine::handles::id_of;
use crate::engine::raw;

/// What tells whether a node that is there already is one that the save lists: its parent, class, name and scene.
type Likeness = (ObjectId, String, String, String);

pub(crate) struct Builder {
    pub(super) plan: Rc<Plan>,
    /// By their numbers in the save.
    pub(crate) nodes: Vec<Option<ObjectId>>,
    /// The nodes that stay: those of the save, and those that their scenes have and the save does not call gone.
    pub(super) kept: FxHashSet<ObjectId>,
    pub(super) properties: Properties,
    /// The numbers of the nodes that came with each.
    members: FxHashMap<usize, Vec<usize>>,
    /// The parts that the save calls gone.
    pub(super) gone: FxHashSet<ObjectId>,
    /// Nodes that a `_ready` has made, or that have outlived the old scene.
    pub(super) strays: FxHashMap<Likeness, VecDeque<ObjectId>>,
    /// The numbers of the nodes for which one of those has been taken.
    pub(super) adopted: FxHashSet<usize>,
    /// How many children of each parent have been searched for those.
    pub(super) searched: FxHashMap<ObjectId, i32>,
    /// The numbers of the nodes that come with no other and have yet to be made, the oldest last.
    unmade: Vec<usize>,
    /// Those that have been made. Some may turn out not to be needed.
    made: Vec<ObjectId>,
    /// Nodes that keep a name taken while the others are added.
    pub(super) rivals: Vec<ObjectId>,
}

pub(super) fn living(node: Option<ObjectId>) -> Option<Gd<Node>> {
    raw::node(node?).filter(|node| !node.is_queued_for_deletion())
}

impl Builder {
    pub(super) fn new(plan: Rc<Plan>) -> Self {
        let mut members = FxHashMap::<_, Vec<_>>::default();
        for (number, node) in plan.saved.nodes.iter().enumerate() {
            node.of.inspect(|root| members.entry(root.index()).or_default().push(number));
        }
        Self {
            nodes: vec![None; plan.saved.nodes.len()],
            plan,
            adopted: FxHashSet::default(),
            kept: FxHashSet::default(),
            properties: Properties::default(),
            members,
            gone: FxHashSet::default(),
            strays: FxHashMap::default(),
            searched: FxHashMap::default(),
            unmade: Vec::new(),
            made: Vec::new(),
            rivals: Vec::new(),
        }
    }

    pub(super) fn build(&mut self, values: Values) {
        let plan = self.plan.clone();
        let saved = &plan.saved.nodes;
        let roots = (0..saved.len()).filter(|number| saved[*number].of.is_none());
        let (autoloads, others): (Vec<_>, _) = roots.partition(|number| saved[*number].autoload);
        autoloads.into_iter().for_each(|number| self.make(values, number));
        self.unmade = others;
        self.unmade.sort_unstable_by_key(|number| std::cmp::Reverse((saved[*number].born, *number)));
        self.place_all(values);
    }

    /// A second call takes over what deferred calls have added since.
    pub(super) fn place_all(&mut self, values: Values) {
        self.searched.clear();
        self.strays.clear();
        (0..self.nodes.len()).for_each(|number| self.place(values, number));
        let unused = self.made.drain(..).filter_map(raw::node).filter(|node| node.get_parent().is_none());
        unused.chain(self.rivals.drain(..).filter_map(raw::node)).for_each(Gd::free);
    }

    pub(super) fn drop_node(&mut self, number: usize, reason: &str) {
        let (all, short) = (&self.plan.saved.nodes, |text: &str| text.chars().take(80).collect::<String>());
        let (node, root) = (&all[number], &all[all[number].of.map_or(number, |root| root.index())]);
        self.properties.dropped.insert(match (short(&root.scene), short(&node.part)) {
            _ if node.autoload => format!("the autoload \"{}\", which {reason}", short(&node.name)),
            (scene, _) if scene.is_empty() => format!("a {}, which {reason}", short(&node.class)),
            (scene, part) if part.is_empty() => format!("an instance of {scene}, which {reason}"),
            (scene, part) => format!("the node \"{part}\" of {scene}, which {reason}"),
        });
    }

    /// Notes each node that had a script that could not be saved, unless the game has made it again.
    pub(super) fn note_lost_scripts(&mut self) {
        for (number, saved) in self.plan.clone().saved.nodes.iter().enumerate() {
            let is_new = self.nodes[number].is_some() && !self.adopted.contains(&number);
            if is_new && saved.unsaved.iter().any(|name| name == "script") {
                self.properties
                    .dropped
                    .insert(format!("the script of a {}, which could not be saved", self.plan.class(number)));
            }
        }
    }

    /// Makes the nodes that are no younger than this one, the oldest first.
    pub(super) fn make_up_to(&mut self, values: Values, number: usize) {
        let plan = self.plan.clone();
        let age = |number: usize| (plan.saved.nodes[number].born, number);
        while let Some(next) = self.unmade.pop_if(|next| age(*next) <= age(number)) {
            if !self.adopted.contains(&next) {
                self.make(values, next);
            }
        }
    }

    fn make(&mut self, values: Values, number: usize) {
        let plan = self.plan.clone();
        let (saved, source) = (&plan.saved.nodes[number], &plan.sources[number]);
        let node = match source {
            _ if saved.autoload => {
                let children = values.engine.root.get_children();
                let own = children.iter_shared().find(|child| child.get_name() == saved.name.as_str());
                own.filter(|_| is_autoload(&saved.name))
            }
            Some(source) => copy(source),
            None => match safety::class(&saved.class) {
                Class::Node(class) if saved.scene.is_empty() => {
                    ClassDb::singleton().instantiate(&class).try_to().ok()
                }
                _ => None,
            },
        };
        let Some(node) = node else { return self.drop_node(number, "the game no longer has") };
        self.take(values, number, &node);
        if !saved.autoload {
            self.made.push(id_of(&node));
            let members = self.members.get(&number).cloned().unwrap_or_default();
            [number].into_iter().chain(members).for_each(|number| self.prepare(values, number));
        }
    }

    /// Gives a node the scripts that it had in place of its scene's.
    pub(super) fn restore_scripts(&mut self, values: Values, number: usize) {
        let Some(paths) = &self.plan.saved.nodes[number].scripts else { return };
        let Some(subject) = self.nodes[number].and_then(|node| Subject::of(values.engine, node)) else {
            return;
        };
        let found: Vec<_> = paths.iter().filter_map(|path| self.plan.scripts.get(path)?.clone()).collect();
        if !scripts::restore(&subject, &found) || found.len() < paths.len() {
            let paths: String = paths.join(" or ").chars().take(160).collect();
            self.properties
                .dropped
                .insert(format!("the script {paths}, which is gone or does not fit a {}", subject.class()));
        }
    }

    fn prepare(&mut self, values: Values, number: usize) {
        self.restore_scripts(values, number);
        let saved = &self.plan.saved.nodes[number];
        if (!saved.properties.is_empty()
            || !saved.resources.is_empty()
            || !saved.progress.is_empty()
            || !is_silent(self.plan.class(number)))
            && let Some(subject) = self.nodes[number].and_then(|node| Subject::of(values.engine, node))
        {
            progress::prepare(&subject);
            self.properties.prepare(values, &subject, saved);
        }
    }

    /// The nodes that are the parts of `source` in `top`, by part.
    fn parts_in(&self, values: Values, top: &Gd<Node>, source: &Source) -> FxHashMap<usize, ObjectId> {
        let (engine, template) = (values.engine, &source.template);
        let (nodes, origins) = (&engine.nodes, &engine.games.origins);
        let mut found = FxHashMap::from_iter([(source.part, id_of(top))]);
        // One that has been in the tree may have had its parts moved.
        for node in nodes
            .get(id_of(top))
            .filter(|_| top.is_inside_tree())
            .into_iter()
            .flat_map(|top| nodes.subtree(top))
        {
            let origin =
                origins.of(node.id()).filter(|origin| origin.root == id_of(top) && node.id() != origin.root);
            found.extend(
                origin
                    .and_then(|origin| template.find(&origins.place(origin).part))
                    .map(|part| (part, node.id())),
            );
        }
        let known: FxHashSet<_> = found.values().copied().collect();
        for part in template.below(source.part) {
            let own = &template.parts[part];
            let parent = own.parent.and_then(|parent| nodes.get(*found.get(&parent)?));
            if let Some(node) = parent.and_then(|parent| nodes.at_path(parent, &own.step))
                && !known.contains(&node.id())
            {
                found.entry(part).or_insert(node.id());
            }
        }
        found
    }

    /// Makes `node` the one of this number, and its parts those that came with it.
    pub(super) fn take(&mut self, values: Values, number: usize, node: &Gd<Node>) {
        let plan = self.plan.clone();
        self.nodes[number] = Some(id_of(node));
        self.kept.insert(id_of(node));
        let Some(source) = &plan.sources[number] else { return };
        let mut parts = self.parts_in(values, node, source);
        if source.part != 0 {
            for (part, own) in &parts {
                let template = &source.template;
                values.engine.games.origins.assign(
                    *own,
                    &template.path,
                    &template.parts[*part].path,
                    id_of(node),
                );
            }
        }
        let gone = plan.saved.nodes[number].gone.iter().filter_map(|path| source.template.find(path));
        self.gone.extend(gone.filter(|part| *part != source.part).filter_map(|part| parts.remove(&part)));
        self.kept.extend(parts.values());
        for member in self.members.get(&number).into_iter().flatten() {
            // One that has been put in its place stays there.
            if *member > number || self.nodes[*member].is_none() {
                self.nodes[*member] =
                    plan.sources[*member].as_ref().and_then(|it| parts.get(&it.part).copied());
            }
        }
    }

    /// For a part that its instance has lost since the save, as an autoload may have.
    pub(super) fn replace_member(&mut self, values: Values, number: usize, root: usize) -> Option<Gd<Node>> {
        let plan = self.plan.clone();
        let (source, root_id) = (plan.sources[number].as_ref()?, self.nodes[root]?);
        let top = copy(source)?;
        let parts = self.parts_in(values, &top, source);
        for member in self.members[&root].clone() {
            let Some(own) = &plan.sources[member] else { continue };
            if let Some(node) =
                parts.get(&own.part).filter(|_| member >= number && living(self.nodes[member]).is_none())
            {
                self.nodes[member] = Some(*node);
                self.kept.insert(*node);
                values.engine.games.origins.assign(*node, &own.template.path, &own.get().path, root_id);
                self.prepare(values, member);
            }
        }
        Some(top)
    }
}

/// Whether a node of this class starts nothing by itself.
fn is_silent(class: &str) -> bool {
    !["Anim", "Audio"].iter().any(|start| class.starts_with(start))
}
