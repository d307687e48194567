//! Describes the nodes of the running game.

use std::rc::Rc;

use godot::classes::ProjectSettings;
use godot::prelude::*;
use luny_core::{ObjectId, Text};
use luny_script::{Count, SavedNode, ScriptRunner, WrittenGame};
use rustc_hash::{FxHashMap, FxHashSet};

use super::layouts::Subject;
use super::properties::Properties;
use super::templates::{Scripts, Source, join};
use super::{LEFT_OUT, Values, connections, newcomers, progress, scripts};
use crate::engine::GodotEngine;
use crate::engine::handles::{self, id_of};

/// Godot counts the objects that it has made in the bits of an id above these.
const SLOT_BITS: u32 = 24;

pub(super) fn is_autoload(name: &str) -> bool {
    ProjectSettings::singleton().has_setting(&handles::string(&format!("autoload/{name}")))
}

pub(crate) struct Captured {
    pub saved: WrittenGame,
    /// By their numbers in the save.
    pub nodes: Vec<ObjectId>,
    /// What it has had to leave out.
    pub omitted: Vec<String>,
}

/// The nodes of a save, in tree order.
#[derive(Default)]
struct Listing {
    nodes: Vec<ObjectId>,
    parents: Vec<Option<Count>>,
    left_out: Vec<ObjectId>,
}

impl GodotEngine {
    fn list_nodes(&self) -> Listing {
        let (nodes, group, mut listing) = (&self.nodes, Text::from(LEFT_OUT), Listing::default());
        let scene = self.tree.get_current_scene().as_ref().map(id_of);
        let children = nodes.get(id_of(&self.root)).into_iter().flat_map(|root| nodes.children(root, false));
        let mut unvisited: Vec<_> = children.rev().map(|child| (child, None)).collect();
        while let Some((node, parent)) = unvisited.pop() {
            let id = node.id();
            if nodes.is_queued_for_deletion(node.pointer()) || Some(id) == self.adapter.get() {
                continue;
            }
            if nodes.is_in_group(node, &group) && Some(id) != scene {
                listing.left_out.extend(nodes.subtree(node).map(|node| node.id()));
                continue;
            }
            let own = Some(Count(listing.nodes.len() as u32));
            unvisited.extend(nodes.children(node, false).rev().map(|child| (child, own)));
            listing.nodes.push(id);
            listing.parents.push(parent);
        }
        listing
    }

    pub(crate) fn capture_game(&self, runner: &ScriptRunner) -> Result<Captured, String> {
        let (listing, mut omitted) = (self.list_nodes(), Vec::new());
        let outcome = runner.save_game(&listing.nodes, |codec, saved| {
            let values = Values { engine: self, codec };
            let mut capture = Capture {
                values,
                listing: &listing,
                numbers: listing.nodes.iter().copied().zip(0..).collect(),
                sources: Vec::with_capacity(listing.nodes.len()),
                seen: FxHashSet::default(),
                by_place: FxHashMap::default(),
                by_scripts: FxHashMap::default(),
                properties: Properties::default(),
            };
            self.showing_goals(|| saved.nodes = capture.all());
            let scene = self.tree.get_current_scene();
            saved.scene = scene.and_then(|scene| capture.numbers.get(&id_of(&scene)).copied().map(Count));
            let mut world = self.describe_world();
            world.push(newcomers::describe(self, &listing.nodes));
            saved.world = values.encode_all(world);
            omitted.extend(capture.properties.dropped);
            // Godot tells neither what a tween does nor whose it is.
            if self.tree.get_processed_tweens().iter_shared().any(|tween| tween.is_running()) {
                omitted.push("a running tween from create_tween()".to_owned());
            }
        });
        self.games.templates.sweep();
        let (saved, of_scripts) = outcome?;
        if !saved.head.is_shallow() {
            return Err("its nodes are nested too deep".to_owned());
        }
        omitted.extend(of_scripts);
        Ok(Captured { saved, nodes: listing.nodes, omitted })
    }
}

/// Where a node came from.
#[derive(Clone)]
struct Found {
    source: Source,
    /// The number of the node that a load makes it with, which may be its own.
    root: u32,
}

struct Capture<'a> {
    values: Values<'a>,
    listing: &'a Listing,
    numbers: FxHashMap<ObjectId, u32>,
    /// For each node so far.
    sources: Vec<Option<Found>>,
    /// The parts that are there, each with the number of its root.
    seen: FxHashSet<(u32, usize)>,
    by_place: FxHashMap<u32, Option<Source>>,
    by_scripts: FxHashMap<(String, Scripts), Option<Source>>,
    properties: Properties,
}

impl Capture<'_> {
    fn all(&mut self) -> Vec<SavedNode> {
        let mut nodes: Vec<_> =
            (0..self.listing.nodes.len() as u32).map(|number| self.describe(number)).collect();
        for node in &self.listing.left_out {
            if let Some((source, root)) = self.origin(*node) {
                self.seen.extend(self.numbers.get(&root).map(|root| (*root, source.part)));
            }
        }
        for (found, number) in self.sources.iter().zip(0..) {
            let Some(Found { source, .. }) = found.as_ref().filter(|found| found.root == number) else {
                continue;
            };
            let is_there = |part: usize| part == source.part || self.seen.contains(&(number, part));
            let below = source.template.below(source.part).into_iter().filter(|part| !is_there(*part));
            let tops = below
                .map(|part| &source.template.parts[part])
                .filter(|part| part.parent.is_some_and(is_there));
            nodes[number as usize].gone = tops.map(|part| part.path.clone()).collect();
        }
        let parts = self.sources.iter().map(|found| found.as_ref().map(|it| (it.root as usize, &it.source)));
        connections::describe(self.values, &self.listing.nodes, &parts.collect::<Vec<_>>(), &mut nodes);
        // Contacts are told in the order in which their objects were made.
        let mut roots: Vec<_> = (0..nodes.len()).filter(|number| nodes[*number].of.is_none()).collect();
        roots.sort_unstable_by_key(|number| self.listing.nodes[*number].0 >> SLOT_BITS);
        roots.into_iter().zip(0..).for_each(|(number, born)| nodes[number].born = Count(born));
        nodes
    }

    fn describe(&mut self, number: u32) -> SavedNode {
        let (values, parent) = (self.values, self.listing.parents[number as usize]);
        let Some(subject) = Subject::of(values.engine, self.listing.nodes[number as usize]) else {
            // One of the game's getters has freed it.
            self.sources.push(None);
            return SavedNode { parent, class: "Node".to_owned(), ..SavedNode::default() };
        };
        let own_name = subject.node.get_name();
        let name =
            || if own_name.chars().first() == Some(&'@') { String::new() } else { own_name.to_string() };
        let is_scene = || values.engine.tree.get_current_scene().as_ref() == Some(&subject.node);
        let autoload = parent.is_none() && is_autoload(&name()) && !is_scene();
        let found = self.find(number, &subject, name, autoload);
        let mut saved = SavedNode { parent, autoload, ..SavedNode::default() };
        // A node that came with another has its class, and mostly its name, from its scene.
        let given = found.as_ref().filter(|found| found.root != number).map(|found| found.source.get());
        if given.is_none() {
            saved.class = subject.class().to_owned();
        }
        if given.is_none_or(|given| given.name != own_name) {
            saved.name = name();
        }
        let part = found.as_ref().map(|found| found.source.get());
        if let Some(Found { source, root }) = &found {
            saved.part = source.get().path.clone();
            match *root == number {
                true => saved.scene = source.template.path.clone(),
                false => saved.of = Some(Count(*root)),
            }
        }
        if !autoload && subject.scripts() != part.map(|part| part.scripts()).unwrap_or_default() {
            match scripts::describe(&subject) {
                Ok(paths) => saved.scripts = Some(paths),
                Err(reason) => {
                    saved.unsaved.push("script".to_owned());
                    self.properties
                        .dropped
                        .insert(format!("the script of a {}, which {reason}", subject.class()));
                }
            }
        }
        self.properties.describe(values, &subject, part, &mut saved);
        if subject.node.is_instance_valid() {
            let mut progress = progress::describe(&subject, saved.properties.contains_key("transform"));
            progress.extend(values.engine.describe_body(subject.id));
            saved.progress = values.encode_all(progress);
        }
        self.sources.push(found);
        saved
    }

    fn root_of(&self, scene: &str) -> Option<Source> {
        Some(Source { template: self.values.engine.games.templates.get(scene).ok()??, part: 0 })
    }

    /// The part that a node was when it first entered the tree, with the root of its instance.
    fn origin(&mut self, node: ObjectId) -> Option<(Source, ObjectId)> {
        let origins = &self.values.engine.games.origins;
        let origin = origins.of(node)?;
        if !self.by_place.contains_key(&origin.place) {
            let place = origins.place(origin);
            let source =
                self.root_of(&place.scene).and_then(|root| Some(root.with(root.template.find(&place.part)?)));
            self.by_place.insert(origin.place, source);
        }
        Some((self.by_place[&origin.place].clone()?, origin.root))
    }

    fn find(
        &mut self,
        number: u32,
        subject: &Subject,
        name: impl Fn() -> String,
        is_autoload: bool,
    ) -> Option<Found> {
        let parent =
            self.listing.parents[number as usize].and_then(|parent| self.sources[parent.index()].clone());
        let is_its_class = |source: &Source| source.get().class == subject.class();
        if let Some((source, root)) = self.origin(subject.id).filter(|(source, _)| is_its_class(source)) {
            let is_in_place = |parent: &Found| {
                Rc::ptr_eq(&parent.source.template, &source.template)
                    && source.get().parent == Some(parent.source.part)
            };
            let root = match root == subject.id {
                true => None,
                false => {
                    self.living_root(root, &source).or(parent.filter(is_in_place).map(|parent| parent.root))
                }
            };
            // A part whose instance has gone is made again as a copy.
            let root = root.filter(|root| self.seen.insert((*root, source.part))).unwrap_or(number);
            return Some(Found { source, root });
        }
        // The children of a `duplicate()` have only their names to tell what they are.
        if let Some(Found { source, root }) = parent
            && !source.get().children.is_empty()
            && let Some(name) = Some(name()).filter(|name| !name.is_empty())
            && let Some(part) = source.template.find(&join(&source.get().path, &name))
            && is_its_class(&source.with(part))
            && source.template.parts[part].scripts() == subject.scripts()
            && self.seen.insert((root, part))
        {
            return Some(Found { source: source.with(part), root });
        }
        let scene = subject.node.get_scene_file_path();
        let own =
            (!scene.is_empty()).then(|| self.root_of(&scene.to_string())).flatten().filter(is_its_class);
        let source = own.or_else(|| if is_autoload { None } else { self.look_alike(subject) })?;
        Some(Found { source, root: number })
    }

    /// The number of `root`, if it is in the save and a load makes `source` with it.
    fn living_root(&mut self, root: ObjectId, source: &Source) -> Option<u32> {
        let (number, (own, its_root)) = (*self.numbers.get(&root)?, self.origin(root)?);
        let has_part =
            Rc::ptr_eq(&own.template, &source.template) && own.template.is_below(source.part, own.part);
        (its_root == root && has_part).then_some(number)
    }

    /// A part of a scene that has the same scripts, as the original of a `duplicate()` has.
    fn look_alike(&mut self, subject: &Subject) -> Option<Source> {
        let key = Some((subject.class().to_owned(), subject.scripts()))
            .filter(|(_, scripts)| !scripts.is_empty())?;
        if !self.by_scripts.contains_key(&key) {
            let scenes = self.values.engine.games.origins.scenes();
            let source = scenes.iter().rev().filter_map(|scene| self.root_of(scene)).find_map(|root| {
                let part = root
                    .template
                    .parts
                    .iter()
                    .position(|part| part.class == key.0 && part.scripts() == key.1)?;
                Some(root.with(part))
            });
            self.by_scripts.insert(key.clone(), source);
        }
        self.by_scripts[&key].clone()
    }
}
