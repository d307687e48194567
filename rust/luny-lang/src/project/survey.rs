//! The project as a whole, at one moment.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use luny_core::classes::{ClassDatabase, Member};
use luny_core::suggest;
use luny_script::{Code, Diagnostic, Role, Script};
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::Callees;
use super::facts::OtherScript;
use super::forest::{Forest, NodeId};
use super::index::Index;
use super::supplies::Supplies;

/// The search for names that were meant stops after this many comparisons, so that its time does not grow with
/// warnings times names.
const MOST_COMPARISONS: usize = 300_000;

/// What an [`Index`]'s files say together.
pub struct Survey<'a> {
    pub(super) index: &'a Index,
    pub(super) forest: &'a Forest,
    pub(super) classes: &'a dyn ClassDatabase,
    pub(super) supplies: Supplies,
    /// For each file, the hosts of the scripts that it is part of.
    pub(super) hosts: FxHashMap<&'a str, Vec<NodeId>>,
    /// The files that code may also attach to other nodes.
    pub(super) loose: FxHashSet<&'a str>,
    pub(super) other_classes: FxHashMap<&'a str, &'a OtherScript>,
    /// By `class_name`, the files of any language that have it.
    class_files: FxHashMap<&'a str, Vec<&'a str>>,
    pub(super) callees: OnceCell<Callees<'a>>,
    members: RefCell<FxHashMap<(String, String), Option<Member>>>,
    class_names: RefCell<FxHashMap<String, Rc<[String]>>>,
    comparisons: Cell<usize>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(index: &'a Index, forest: &'a Forest, classes: &'a dyn ClassDatabase) -> Self {
        let named = |script: &'a OtherScript| Some((script.class_name.as_deref()?, script));
        let mut survey = Self {
            index,
            forest,
            classes,
            supplies: Supplies::default(),
            hosts: FxHashMap::default(),
            loose: FxHashSet::default(),
            other_classes: index.others.values().filter_map(named).collect(),
            class_files: FxHashMap::default(),
            callees: OnceCell::new(),
            members: RefCell::default(),
            class_names: RefCell::default(),
            comparisons: Cell::new(0),
        };
        let of_scripts = index.scripts.iter().map(|(path, script)| (path, &script.outline().class_name));
        for (path, class) in
            of_scripts.chain(index.others.iter().map(|(path, other)| (path, &other.class_name)))
        {
            if let Some(class) = class {
                survey.class_files.entry(class).or_default().push(path);
            }
        }
        survey.gather_names();
        survey.find_hosts();
        survey.gather_places();
        survey
    }

    /// Each script that the node has or runs, with the nodes that are then its hosts.
    pub(super) fn attached(&self, id: NodeId) -> impl Iterator<Item = (&'a Script, Vec<NodeId>)> + use<'a> {
        let (node, scripts) = (&self.forest[id], &self.index.scripts);
        let script = |path: &Option<String>| scripts.get(path.as_ref()?);
        let own = script(&node.script).map(|script| (script, vec![id]));
        own.into_iter().chain(script(&node.behaviour).map(|script| (script, node.parents.clone())))
    }

    fn find_hosts(&mut self) {
        for id in self.forest.ids() {
            for (script, hosts) in self.attached(id) {
                // A scene that is only a behaviour gets its host where it is put.
                let is_loose =
                    hosts.is_empty() && self.forest.tree_at(id).is_some_and(|tree| self.is_top(tree));
                for (file, _) in script.files() {
                    self.hosts.entry(file).or_default().extend(&hosts);
                    self.loose.extend(is_loose.then_some(file));
                }
            }
        }
        for script in
            self.index.scripts().filter(|script| self.supplies.loose_scripts.contains(script.name()))
        {
            self.loose.extend(script.files().map(|(file, _)| file));
        }
    }

    /// Whether a scene may run with a parent that no scene shows.
    pub(super) fn is_top(&self, tree: usize) -> bool {
        !self.forest.trees[tree].is_instanced || self.is_guest(tree) || self.is_opened(tree)
    }

    /// Whether a scene is known to become the current one.
    pub(super) fn is_opened(&self, tree: usize) -> bool {
        self.supplies.opened.contains(&tree)
    }

    /// Whether a scene is put into or beside the current one.
    pub(super) fn is_guest(&self, tree: usize) -> bool {
        self.supplies.guests.contains(&tree)
    }

    /// Whether a scene that is started by itself has this script.
    pub fn is_in_started_scene(&self, script: &str) -> bool {
        let is_started = |root: &NodeId| {
            let path = &self.forest.trees[self.forest[*root].scene].path;
            self.index.scenes.get(path).is_some_and(|scene| scene.is_started)
        };
        let has_it = |id: &NodeId| {
            [&self.forest[*id].script, &self.forest[*id].behaviour]
                .iter()
                .any(|path| path.as_deref() == Some(script))
        };
        self.forest.roots_above(&self.forest.ids().filter(has_it).collect::<Vec<_>>()).iter().any(is_started)
    }

    /// Godot lets one of two files with the same `class_name` win, and says nothing.
    pub(super) fn check_class_name(&self, script: &Script) -> Option<Diagnostic> {
        let class = script.outline().class_name.as_deref()?;
        let other = self.class_files.get(class)?.iter().find(|path| **path != script.name())?;
        let start = script.source().find("class_name").unwrap_or_default();
        let message = format!("{other} has the `class_name` {class} too, and Godot takes only one of them");
        Some(
            Diagnostic::warning(crate::span(start, start + "class_name".len()), message)
                .coded(Code::DefinedTwice),
        )
    }

    /// Whether a node of this name is in any scene.
    pub fn has_node_named(&self, name: &str) -> bool {
        self.forest.by_name.contains_key(name)
    }

    /// Whether code that is not Luny's has this string, or may compute it.
    pub fn is_foreign_string(&self, text: &str) -> bool {
        self.index.settings.has_native_code || self.supplies.foreign.has(text)
    }

    /// The scripts that code may attach to any node.
    pub(super) fn loose_scripts(&self) -> impl Iterator<Item = &'a Script> {
        self.supplies.loose_scripts.iter().filter_map(|path| self.index.scripts.get(path))
    }

    pub(super) fn class_member(&self, class: &str, name: &str) -> Option<Member> {
        let mut members = self.members.borrow_mut();
        let key = (class.to_owned(), name.to_owned());
        members.entry(key).or_insert_with(|| self.classes.member(class, name)).clone()
    }

    pub(super) fn class_names(&self, class: &str) -> Rc<[String]> {
        let mut names = self.class_names.borrow_mut();
        names.entry(class.to_owned()).or_insert_with(|| self.classes.names(Some(class)).into()).clone()
    }

    pub(super) fn extends(&self, class: &str, base: &str) -> bool {
        let ancestry = std::iter::successors(Some(class.to_owned()), |class| self.classes.base(class));
        ancestry.take(100).any(|class| class == base)
    }

    /// The one of `candidates` that `typed` is probably a slip for.
    pub(super) fn nearest(&self, typed: &str, candidates: impl FnOnce() -> Vec<String>) -> Option<String> {
        if self.comparisons.get() > MOST_COMPARISONS {
            return None;
        }
        let mut names = candidates();
        self.comparisons.set(self.comparisons.get() + names.len());
        names.retain(|name| name.len().abs_diff(typed.len()) <= 2 + typed.len() / 3);
        suggest::nearest(typed, names)
    }
}

/// The constant names that a script uses in this role.
pub(super) fn constant_names<'s>(script: &'s Script, role: &'s Role) -> impl Iterator<Item = &'s str> {
    script.outline().uses.iter().filter(move |it| it.role == *role).filter_map(|it| match &it.name {
        luny_script::Origin::Text(text, _) => Some(&**text),
        _ => None,
    })
}
