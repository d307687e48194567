//! The names that anything in the project gives: what is sent, set, joined, spawned and named.

use luny_script::{Access, Aspect, FileId, Origin, Role, Script};
use rustc_hash::{FxHashMap, FxHashSet};

use super::forest::NodeId;
use super::patterns::{self, Patterns};
use super::resolver::Resolver;
use super::survey::Survey;
use crate::problems::Problems;
use crate::syntax::lexer::lex;
use crate::syntax::token::TokenKind;

#[derive(Default)]
pub(super) struct Supplies {
    pub sent: Patterns,
    pub handled: Patterns,
    pub read_globals: Patterns,
    pub set_globals: Patterns,
    pub defined_globals: Patterns,
    /// The groups that code joins.
    pub joined: Patterns,
    /// The variables and signals that code adds to objects.
    pub added_variables: Patterns,
    pub added_signals: Patterns,
    /// The strings that scenes store, by the name of the variable.
    pub stored: FxHashMap<String, FxHashSet<String>>,
    /// The strings of all that is not a working Luny script. Each may be any kind of name.
    pub foreign: Patterns,
    /// The variables and functions that may be set or called from outside their file.
    pub shared: FxHashSet<String>,
    /// The members of all scripts, in any language.
    pub declared: FxHashSet<String>,
    pub changes: FxHashSet<Aspect>,
    pub made_classes: FxHashSet<String>,
    pub loose_scripts: FxHashSet<String>,
    /// Scenes by position: those that become the current one, and those that are put into or beside it.
    pub opened: FxHashSet<usize>,
    pub guests: FxHashSet<usize>,
    /// The roots of what is spawned: under a node that is known, in the current scene, and anywhere.
    pub spawned_under: FxHashMap<NodeId, Vec<NodeId>>,
    pub spawned_in_scene: Vec<NodeId>,
    pub spawned_anywhere: Vec<NodeId>,
    /// The names that code gives to nodes that are known, and to any.
    pub new_names: FxHashMap<NodeId, Patterns>,
    pub node_names: Patterns,
    scenes_by_stem: FxHashMap<String, Vec<usize>>,
    /// What each name of a scene has been found to mean, since a partial one is compared with all.
    meant: FxHashMap<String, Vec<usize>>,
}

impl Supplies {
    fn share(&mut self, name: &str) {
        // A behaviour's export is also a property of its node.
        let name = name.strip_prefix("vars/").unwrap_or(name);
        if !self.shared.contains(name) {
            self.shared.insert(name.to_owned());
        }
    }
}

impl Resolver<'_, '_> {
    /// The names that a write to the `name` of `owner` may give to a node. What nothing shows to be a node is nearly
    /// always a map or a resource, so there a name of which nothing is known counts only if the script adds nodes.
    pub fn node_names(&self, owner: &Origin, name: &Origin) -> Vec<String> {
        let (owner, mut names) = (self.resolve(owner), self.spellings(name));
        let is_node = |class: &String| class == "Object" || self.survey.extends(class, "Node");
        if owner.nodes.is_empty()
            && !owner.types.iter().any(is_node)
            && !(owner.is_open() && self.adds_nodes())
        {
            names.retain(|name| !patterns::is_anything(name));
        }
        names
    }
}

/// A file's name as it is compared: without folder, extension, case and underscores.
fn stem(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_lowercase().replace('_', "")
}

impl Survey<'_> {
    /// The scenes that a name may mean. It errs towards too many.
    pub(super) fn scenes_named(&self, name: &str) -> Vec<usize> {
        if let Some(known) = self.supplies.meant.get(name) {
            return known.clone();
        }
        if let Some(tree) = self.forest.by_path.get(name) {
            return vec![*tree];
        }
        let (trees, wanted) = (&self.forest.trees, stem(name));
        // An id can be any file's.
        if !patterns::is_partial(name) && !name.starts_with("uid:") {
            return self.supplies.scenes_by_stem.get(&wanted).cloned().unwrap_or_default();
        }
        let fits = |path: &str| match name.contains("://") {
            true => name.starts_with("uid:") || patterns::fits(name, path),
            false => patterns::fits(&wanted, &stem(path)),
        };
        (0..trees.len()).filter(|tree| fits(&trees[*tree].path)).collect()
    }

    /// The same, and nothing for a name that has been asked about with this role before.
    fn new_scenes(&mut self, name: &str, asked: &mut FxHashSet<String>) -> Vec<usize> {
        if !asked.insert(name.to_owned()) {
            return Vec::new();
        }
        let trees = self.scenes_named(name);
        self.supplies.meant.insert(name.to_owned(), trees.clone());
        trees
    }

    /// Takes every name that does not depend on which node a value is.
    pub(super) fn gather_names(&mut self) {
        let index = self.index;
        for (position, tree) in self.forest.trees.iter().enumerate() {
            self.supplies.scenes_by_stem.entry(stem(&tree.path)).or_default().push(position);
        }
        let mut given: Vec<(&Role, String)> = Vec::new();
        for (path, scene) in &index.scenes {
            for text in &scene.strings {
                self.supplies.foreign.add(text);
                self.supplies.share(text);
            }
            for stored in scene.nodes.iter().flat_map(|node| &node.overrides) {
                match stored.text.clone() {
                    Some(text) => {
                        _ = self.supplies.stored.entry(stored.name.clone()).or_default().insert(text)
                    }
                    None => self.supplies.share(&stored.name),
                }
            }
            given.extend(scene.held.iter().map(|path| (&Role::Loads, path.clone())));
            given.extend(scene.is_started.then(|| (&Role::OpensScene, path.clone())));
        }
        given.extend(index.settings.main_scene.clone().map(|path| (&Role::OpensScene, path)));
        let autoloads = index.settings.autoloads.iter().filter_map(|(_, path)| self.forest.by_path.get(path));
        self.supplies.guests.extend(autoloads);
        for other in index.others.values() {
            other.strings.iter().for_each(|text| self.supplies.foreign.add(text));
            other.words.iter().chain(&other.strings).for_each(|name| self.supplies.share(name));
            self.supplies.declared.extend(other.members.iter().chain(&other.inner_members).cloned());
            given.extend(other.uses.iter().map(|used| (&used.role, used.name.clone())));
        }
        index.scripts().for_each(|script| self.gather_members(script));
        for script in index.scripts() {
            let resolver = Resolver::new(self, script);
            for used in script.outline().uses.iter().filter(|used| gives_name(&used.role)) {
                let names = match used.role {
                    Role::Changes(_) => vec![String::new()],
                    _ => resolver.spellings(&used.name),
                };
                given.extend(names.into_iter().map(|name| (&used.role, name)));
            }
        }
        let mut asked: [FxHashSet<String>; 3] = Default::default();
        for (role, name) in given {
            self.take(role, &name, &mut asked);
        }
        let is_made = |script: &&Script| {
            script
                .outline()
                .class_name
                .as_ref()
                .is_some_and(|class| self.supplies.made_classes.contains(class))
        };
        let made: Vec<String> =
            index.scripts().filter(is_made).map(|script| script.name().to_owned()).collect();
        self.supplies.loose_scripts.extend(made);
    }

    fn gather_members(&mut self, script: &Script) {
        let supplies = &mut self.supplies;
        supplies.declared.extend(super::members::of_script(script).map(str::to_owned));
        for used in &script.outline().uses {
            let is_from_outside = matches!(
                used.role,
                Role::Shares
                    | Role::Member(Access::Write | Access::WriteVariable | Access::Call(_) | Access::Read, _)
            );
            if let (true, Origin::Text(name, _)) = (is_from_outside, &used.name) {
                supplies.share(name);
            }
        }
        // What a broken script was meant to do is not known, so it counts as a foreign text.
        let is_readable =
            |text: &&str| script.has_errors() && text.len() <= luny_script::limits::SOURCE_BYTES;
        for text in script.files().map(|(_, text)| text).filter(is_readable) {
            for token in lex(FileId(0), text, &mut Problems::default()) {
                let written = crate::slice(text, token.span).trim_matches(['"', '\'']);
                match token.kind {
                    TokenKind::String => supplies.foreign.add(written),
                    TokenKind::Name => _ = supplies.declared.insert(written.to_owned()),
                    _ => {}
                }
            }
        }
    }

    fn take(&mut self, role: &Role, name: &str, [opened, spawned, loaded]: &mut [FxHashSet<String>; 3]) {
        let supplies = &mut self.supplies;
        match role {
            Role::SendsEvent => supplies.sent.add(name),
            Role::HandlesEvent => supplies.handled.add(name),
            Role::ReadsGlobal => supplies.read_globals.add(name),
            Role::SetsGlobal => supplies.set_globals.add(name),
            Role::DefinesGlobal => supplies.defined_globals.add(name),
            Role::JoinsGroup => supplies.joined.add(name),
            Role::AddsVariable => supplies.added_variables.add(name),
            Role::AddsSignal => supplies.added_signals.add(name),
            Role::DefinesSignal if patterns::is_partial(name) => supplies.added_signals.add(name),
            Role::NamesNode(_) => supplies.node_names.add(name),
            Role::MakesObject => _ = supplies.made_classes.insert(name.to_owned()),
            Role::Changes(aspect) => _ = supplies.changes.insert(*aspect),
            Role::OpensScene => {
                let trees = self.new_scenes(name, opened);
                self.supplies.opened.extend(trees);
            }
            Role::Spawns(_) => {
                let trees = self.new_scenes(name, spawned);
                self.supplies.guests.extend(trees);
            }
            Role::Loads if !loaded.contains(name) => {
                let (trees, index) = (self.new_scenes(name, loaded), self.index);
                self.supplies.spawned_anywhere.extend(trees.iter().map(|tree| self.forest.trees[*tree].root));
                self.supplies.guests.extend(trees);
                let path = if name.contains("://") { name.to_owned() } else { format!("*{name}") };
                if patterns::is_partial(&path) {
                    let scripts = index.scripts.keys().filter(|script| patterns::fits(&path, script));
                    self.supplies.loose_scripts.extend(scripts.cloned());
                } else {
                    self.supplies.loose_scripts.insert(path);
                }
            }
            _ => {}
        }
    }

    /// Takes where scenes are spawned, and which nodes are renamed. Those nodes are found in the scenes alone.
    pub(super) fn gather_places(&mut self) {
        let (mut under, mut in_scene, mut anywhere) =
            (FxHashSet::default(), FxHashSet::default(), FxHashSet::default());
        let mut names = Vec::new();
        for script in self.index.scripts() {
            let resolver = Resolver::new(self, script);
            for used in &script.outline().uses {
                let (Role::Spawns(Some(node)) | Role::NamesNode(node)) = &used.role else {
                    if let Role::Spawns(None) = used.role {
                        in_scene.extend(resolver.spellings(&used.name));
                    }
                    continue;
                };
                resolver.enter(used.span.file);
                let nodes = Some(resolver.resolve(node)).filter(|it| it.is_exact()).map(|it| it.nodes);
                let given = match used.role {
                    Role::NamesNode(_) => resolver.node_names(node, &used.name),
                    _ => resolver.spellings(&used.name),
                };
                for name in given {
                    match (&used.role, &nodes) {
                        (Role::NamesNode(_), _) => names.push((nodes.clone(), name)),
                        (_, Some(nodes)) => under.extend(nodes.iter().map(|node| (*node, name.clone()))),
                        (_, None) => _ = anywhere.insert(name),
                    }
                }
            }
        }
        let roots = |survey: &Self, name: &String| -> Vec<NodeId> {
            survey.scenes_named(name).into_iter().map(|tree| survey.forest.trees[tree].root).collect()
        };
        for (node, name) in &under {
            let spawned = roots(self, name);
            self.supplies.spawned_under.entry(*node).or_default().extend(spawned);
        }
        self.supplies.spawned_in_scene = in_scene.iter().flat_map(|name| roots(self, name)).collect();
        let anywhere: Vec<NodeId> = anywhere.iter().flat_map(|name| roots(self, name)).collect();
        self.supplies.spawned_anywhere.extend(anywhere);
        for (nodes, name) in names {
            match nodes {
                Some(nodes) => {
                    nodes.iter().for_each(|node| self.supplies.new_names.entry(*node).or_default().add(&name))
                }
                None => self.supplies.node_names.add(&name),
            }
        }
    }
}

fn gives_name(role: &Role) -> bool {
    !matches!(
        role,
        Role::Member(..)
            | Role::FindsNode(..)
            | Role::NamesNode(_)
            | Role::PlaysClip(_)
            | Role::ReadsGroup
            | Role::AddsNode
            | Role::Shares
            | Role::Tests
    )
}
