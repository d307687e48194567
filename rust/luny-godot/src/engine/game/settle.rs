//! Replaces the running game with a saved one, and removes the differences that are left once its nodes are there.

use std::rc::Rc;

use godot::prelude::*;
use luny_core::ObjectId;
use luny_script::ScriptRunner;
use rustc_hash::{FxHashMap, FxHashSet};

use super::build::Builder;
use super::layouts::Subject;
use super::placing::is_apart;
use super::{Plan, Values, progress};
use crate::engine::handles::{self, id_of};
use crate::engine::{GodotEngine, raw};

impl GodotEngine {
    /// Frees the current scene, and makes the saved nodes. Call it in a deferred call, and
    /// [`finish_load`](Self::finish_load) in the next: a tile map has no bodies before, and a `_ready` may defer its work.
    pub(crate) fn begin_load(&self, runner: &ScriptRunner, plan: Rc<Plan>) -> Builder {
        if let Some(scene) = self.tree.get_current_scene() {
            let id = id_of(&scene);
            self.spawning.scene_unloads();
            self.root().remove_child(&scene);
            raw::node(id).into_iter().for_each(Gd::free);
        }
        self.drop_changes();
        self.games.requests.cancel_scene_change();

        runner.begin_load();
        let (saved, mut builder) = (&plan.saved, Builder::new(plan.clone()));
        runner.with_game_values(saved, builder.nodes.clone(), |codec| {
            let values = Values { engine: self, codec };
            self.restore_time(&values.fields(&saved.world));
            builder.build(values);
        });
        self.drop_changes();
        builder
    }

    /// `before_scripts` runs when the tree is whole. Returns what had to be dropped.
    pub(crate) fn finish_load(
        &self,
        runner: &ScriptRunner,
        builder: &mut Builder,
        before_scripts: impl FnOnce(),
    ) -> Vec<String> {
        let plan = builder.plan.clone();
        let saved = &plan.saved;
        let mut dropped = runner.with_game_values(saved, builder.nodes.clone(), |codec| {
            let values = Values { engine: self, codec };
            builder.place_all(values);
            builder.keep_newcomers(values);
            builder.remove_others(values);
            builder.arrange(values);
            builder.note_lost_scripts();
            // A node that was there before the load, or that a `_ready` has made, has not been prepared.
            (0..builder.nodes.len()).for_each(|number| builder.restore_scripts(values, number));
            // A `_ready` may have changed or replaced them.
            builder.properties.resources = Default::default();
        });
        dropped.extend(runner.with_game_values(saved, builder.nodes.clone(), |codec| {
            let values = Values { engine: self, codec };
            builder.restore_each(values);
            let bodies = builder
                .nodes
                .iter()
                .zip(&saved.nodes)
                .filter_map(|(node, it)| Some(((*node)?, values.fields(&it.progress))));
            self.restore_bodies(bodies);
            self.restore_world(&values.fields(&saved.world));
        }));
        // What the game's code has asked for on the way has happened before.
        self.drop_changes();
        self.spawning.scene_begins();
        before_scripts();
        dropped.extend(runner.finish_load(saved, builder.nodes.clone()));
        dropped.extend(runner.with_game_values(saved, builder.nodes.clone(), |codec| {
            builder.restore_connections(Values { engine: self, codec });
        }));
        self.games.templates.sweep();
        dropped.extend(std::mem::take(&mut builder.properties.dropped));
        dropped.sort_unstable();
        dropped.dedup();
        dropped
    }
}

impl Builder {
    fn parents(&self, values: Values) -> Vec<ObjectId> {
        [id_of(&values.engine.root)].into_iter().chain(self.nodes.iter().flatten().copied()).collect()
    }

    fn children(values: Values, parent: ObjectId) -> Vec<ObjectId> {
        let nodes = &values.engine.nodes;
        nodes
            .get(parent)
            .into_iter()
            .flat_map(|parent| nodes.children(parent, false))
            .map(|child| child.id())
            .collect()
    }

    /// Frees the parts that were gone, and what has been made that the save does not have.
    fn remove_others(&mut self, values: Values) {
        for parent in self.parents(values) {
            // Godot removes a last child soonest.
            for child in
                Self::children(values, parent).into_iter().rev().filter(|child| !self.kept.contains(child))
            {
                if let Some(child) =
                    raw::node(child).filter(|it| self.gone.contains(&child) || !is_apart(values, it))
                {
                    child.free();
                }
            }
        }
        for node in &mut self.nodes {
            node.take_if(|node| raw::node(*node).is_none_or(|node| !node.is_inside_tree()));
        }
    }

    /// Gives the nodes their names and their order. One that the save does not know keeps its place.
    fn arrange(&mut self, values: Values) {
        let mut families = FxHashMap::<_, Vec<_>>::default();
        for ((node, saved), source) in self.nodes.iter().zip(&self.plan.saved.nodes).zip(&self.plan.sources) {
            let Some(mut node) = node.and_then(raw::node) else { continue };
            let name = match source.as_ref().filter(|_| saved.of.is_some()) {
                _ if !saved.name.is_empty() => Some(handles::string_name(&saved.name)),
                source => source.map(|source| source.get().name.clone()),
            };
            name.filter(|name| *name != node.get_name()).inspect(|name| node.set_name(name));
            if node.is_instance_valid() {
                families.entry(node.get_parent().as_ref().map(id_of)).or_default().push(id_of(&node));
            }
        }
        for parent in self.parents(values) {
            let Some(wanted) = families.get(&Some(parent)) else { continue };
            let now = Self::children(values, parent);
            if now == *wanted {
                continue;
            }
            let (listed, mut next): (FxHashSet<_>, _) = (wanted.iter().collect(), wanted.iter());
            for (child, index) in now.iter().zip(0..) {
                let due = if listed.contains(child) { next.next().unwrap_or(child) } else { child };
                if let Some((mut parent, due)) = raw::node(parent).zip(raw::node(*due))
                    && due.get_index() != index
                {
                    parent.move_child(&due, index);
                }
            }
        }
    }

    fn restore_each(&mut self, values: Values) {
        let each = |step: &mut dyn FnMut(usize, &Subject)| {
            for (number, node) in self.nodes.iter().enumerate() {
                node.and_then(|node| Subject::of(values.engine, node))
                    .inspect(|subject| step(number, subject));
            }
        };
        let (saved, sources) = (&self.plan.saved.nodes, &self.plan.sources);
        // An animation sets the properties of other nodes, so all of those come first.
        for number in (0..saved.len()).filter(|number| self.plan.class(*number).starts_with("Animation")) {
            if let Some(subject) = self.nodes[number].and_then(|node| Subject::of(values.engine, node)) {
                let fields = values.fields(&saved[number].progress);
                if let Some(clip) = progress::lost_animation(&subject, &fields) {
                    let lost = format!("the animation \"{clip}\", which its AnimationPlayer no longer has");
                    self.properties.dropped.insert(lost);
                }
                progress::restore_mixer(&subject, &fields);
            }
        }
        each(&mut |number, subject| {
            let (saved, part) = (&saved[number], sources[number].as_ref().map(|source| source.get()));
            let fields = values.fields(&saved.progress);
            progress::restore(subject, &fields);
            if subject.node.is_instance_valid() {
                self.properties.restore(values, subject, part, saved);
            }
            if subject.node.is_instance_valid() && subject.node.is_inside_tree() {
                progress::finish(subject, &fields);
            }
        });
    }
}
