//! Follows a value of one script to all that it may be.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use luny_core::classes::Global;
use luny_script::{FileId, Holder, Origin, Role, Script, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::forest::NodeId;
use super::patterns::{WILDCARD, is_partial};
use super::survey::{Survey, constant_names};

/// A value that has come a longer way than this may be anything.
const DEEPEST: u32 = 40;
/// The number of calls through which a string is followed back to where it is written.
const MOST_CALLS: u32 = 4;

/// What a value may be. With nothing in it, it is null.
#[derive(Clone, Default)]
pub(super) struct Values {
    pub nodes: Vec<NodeId>,
    /// Built-in types, and classes whose objects may also be of a subclass.
    pub types: Vec<String>,
    /// Strings, which may be partial.
    pub texts: Vec<String>,
    /// If it may be a list, the items.
    pub items: Option<Box<Values>>,
    pub is_unknown: bool,
}

impl Values {
    pub fn unknown() -> Self {
        Self { is_unknown: true, ..Self::default() }
    }

    pub fn of_nodes(nodes: Vec<NodeId>) -> Self {
        Self { nodes, ..Self::default() }
    }

    pub fn of_type(name: &str) -> Self {
        Self { types: vec![name.to_owned()], ..Self::default() }
    }

    pub fn any_node() -> Self {
        Self::of_type("Node")
    }

    /// Whether it may be something of which not even the type is known, such as a map.
    pub fn is_open(&self) -> bool {
        self.is_unknown || self.items.is_some() || !self.texts.is_empty()
    }

    /// Whether it is one of its nodes.
    pub fn is_exact(&self) -> bool {
        !self.nodes.is_empty() && self.types.is_empty() && !self.is_open()
    }

    fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.types.is_empty() && !self.is_open()
    }

    pub fn union(all: impl IntoIterator<Item = Self>) -> Self {
        let (mut union, mut items) = (Self::default(), Vec::new());
        for one in all {
            union.nodes.extend(one.nodes);
            union.types.extend(one.types);
            union.texts.extend(one.texts);
            union.is_unknown |= one.is_unknown;
            items.extend(one.items.map(|items| *items));
        }
        union.nodes.sort();
        union.nodes.dedup();
        for names in [&mut union.types, &mut union.texts] {
            names.sort();
            names.dedup();
        }
        union.items = (!items.is_empty()).then(|| Box::new(Self::union(items)));
        union
    }
}

pub(super) struct Resolver<'s, 'a> {
    pub survey: &'s Survey<'a>,
    pub script: &'s Script,
    /// The file whose hosts `Self` stands for.
    file: Cell<FileId>,
    flows: OnceCell<FxHashMap<&'s Holder, Vec<&'s Origin>>>,
    tested: OnceCell<FxHashSet<&'s str>>,
    adds_nodes: OnceCell<bool>,
    held: RefCell<FxHashMap<(FileId, Holder), Values>>,
    depth: Cell<u32>,
}

impl<'s, 'a> Resolver<'s, 'a> {
    pub fn new(survey: &'s Survey<'a>, script: &'s Script) -> Self {
        Self {
            survey,
            script,
            file: Cell::default(),
            flows: OnceCell::new(),
            tested: OnceCell::new(),
            adds_nodes: OnceCell::new(),
            held: RefCell::default(),
            depth: Cell::new(0),
        }
    }

    pub fn enter(&self, file: FileId) {
        self.file.set(file);
    }

    fn path(&self) -> &'s str {
        self.script.files().nth(self.file.get().0 as usize).map_or("", |(path, _)| path)
    }

    /// The nodes that scenes give the file as hosts.
    pub fn hosts(&self) -> &'s [NodeId] {
        self.survey.hosts.get(self.path()).map_or(&[], Vec::as_slice)
    }

    /// The members, children and classes that the script asks about.
    pub fn tested(&self) -> &FxHashSet<&'s str> {
        self.tested.get_or_init(|| constant_names(self.script, &Role::Tests).collect())
    }

    pub fn adds_nodes(&self) -> bool {
        *self.adds_nodes.get_or_init(|| self.script.outline().uses.iter().any(|it| it.role == Role::AddsNode))
    }

    fn flows_into(&self, holder: &Holder) -> &[&'s Origin] {
        let group = || {
            let mut flows = FxHashMap::<_, Vec<_>>::default();
            for flow in &self.script.outline().flows {
                flows.entry(&flow.holder).or_default().push(&flow.origin);
            }
            flows
        };
        self.flows.get_or_init(group).get(holder).map_or(&[], Vec::as_slice)
    }

    /// All that a name may be.
    pub fn spellings(&self, name: &Origin) -> Vec<String> {
        let Values { mut texts, types, is_unknown, .. } = self.resolve(name);
        if is_unknown || types.iter().any(|name| !self.is_class(name)) {
            texts.push(WILDCARD.into());
        }
        texts
    }

    /// The strings that are written as this name: in its place, or in a call of the function whose parameter it is.
    /// Those in a variable are left out, since one of them may only stand for "none".
    pub fn written(&self, name: &Origin) -> Vec<(Arc<str>, Span)> {
        let (mut found, mut pending, mut seen) = (Vec::new(), vec![(name, 0)], FxHashSet::default());
        while let Some((origin, calls)) = pending.pop() {
            match origin {
                Origin::Text(text, span) if !text.is_empty() => found.push((text.clone(), *span)),
                Origin::Either(parts) => pending.extend(parts.iter().map(|part| (part, calls))),
                Origin::Held(local @ Holder::Local(_)) if calls < MOST_CALLS && seen.insert(local) => {
                    let flows = self.flows_into(local);
                    if flows.len() == 1 || flows.iter().any(|flow| matches!(flow, Origin::Passed(_))) {
                        pending.extend(flows.iter().map(|flow| (*flow, calls + 1)));
                    }
                }
                _ => {}
            }
        }
        found
    }

    pub fn is_class(&self, name: &str) -> bool {
        matches!(self.survey.classes.global(name), Some(Global::Class | Global::Singleton { .. }))
    }

    pub fn resolve(&self, origin: &Origin) -> Values {
        if self.depth.get() > DEEPEST {
            return Values::unknown();
        }
        self.depth.set(self.depth.get() + 1);
        let values = self.values_of(origin);
        self.depth.set(self.depth.get() - 1);
        values
    }

    fn values_of(&self, origin: &Origin) -> Values {
        let of_text = |text| Values { texts: vec![text], ..Values::default() };
        match origin {
            Origin::Unknown => Values::unknown(),
            Origin::Nothing => Values::default(),
            Origin::Text(text, _) => of_text(text.to_string()),
            Origin::Joined(parts) => {
                let spell = |part| match <[String; 1]>::try_from(self.spellings(part)) {
                    Ok([only]) => only,
                    Err(_) => WILDCARD.into(),
                };
                // A chain of variables can double a string at each step.
                let text: String = parts.iter().map(spell).collect();
                if text.len() > 1000 { Values::unknown() } else { of_text(text) }
            }
            Origin::Either(parts) => Values::union(parts.iter().map(|part| self.resolve(part))),
            Origin::Held(holder) => self.held_in(holder),
            // The engine calls those whose names start with an underscore.
            Origin::Passed(function) => Values {
                is_unknown: function.starts_with('_') || self.is_shared(function),
                ..Values::default()
            },
            Origin::Stored(name) => {
                let stored = self.survey.supplies.stored.get(&**name);
                Values { texts: stored.into_iter().flatten().cloned().collect(), ..Values::default() }
            }
            Origin::Host => self.host(),
            Origin::Object(class) | Origin::Declared(class) => Values::of_type(class),
            Origin::Singleton(name) => self.each_name(name, |name| self.singleton(name)),
            Origin::Node(search, parts) => {
                let from = self.resolve(&parts[0]);
                self.each_name(&parts[1], |name| {
                    self.find(*search, &from, name).unwrap_or_else(|_| Values::unknown())
                })
            }
            Origin::Player => self.first_players(),
            Origin::Group(name) => self.each_name(name, |name| self.members_of_group(name)),
            Origin::Instance(scene) => self.each_name(scene, |name| self.instance(name)),
            Origin::Member(owner, name) => self.member_value(&self.resolve(owner), name),
            Origin::List(item) => Values { items: Some(Box::new(self.resolve(item))), ..Values::default() },
            Origin::Item(whole) => {
                let Values { items, texts, types, is_unknown, .. } = self.resolve(whole);
                let rest = Values { is_unknown: is_unknown || !types.is_empty(), ..Values::default() };
                // A sum of lists also reads as a partial string.
                let members = texts.iter().map(|name| match is_partial(name) {
                    true => Values::unknown(),
                    false => self.members_of_group(name),
                });
                Values::union(members.chain(items.map(|items| *items)).chain([rest]))
            }
        }
    }

    /// The nodes that `find` gives for all that the name may be.
    fn each_name(&self, name: &Origin, find: impl Fn(&str) -> Values) -> Values {
        let names = self.spellings(name);
        if names.is_empty() || names.iter().any(|name| name.is_empty() || is_partial(name)) {
            return Values::any_node();
        }
        Values::union(names.iter().map(|name| find(name)))
    }

    fn is_shared(&self, name: &str) -> bool {
        self.survey.index.settings.has_native_code || self.survey.supplies.shared.contains(name)
    }

    fn held_in(&self, holder: &Holder) -> Values {
        let key = (self.file.get(), holder.clone());
        if let Some(known) = self.held.borrow().get(&key) {
            return known.clone();
        }
        // What is computed from itself may become anything.
        self.held.borrow_mut().insert(key.clone(), Values::unknown());
        let flows = self.flows_into(holder);
        let values = match (flows.iter().find(|flow| matches!(flow, Origin::Declared(_))), holder) {
            (Some(declared), _) => self.resolve(declared),
            (None, Holder::Variable(name)) if self.is_shared(name) => {
                Values::union(flows.iter().map(|flow| self.resolve(flow)).chain([Values::unknown()]))
            }
            _ => Values::union(flows.iter().map(|flow| self.resolve(flow))),
        };
        let mut values = if values.is_empty() { Values::unknown() } else { values };
        // A list that is kept can be given other items.
        if let Some(items) = values.items.as_mut().filter(|items| !items.nodes.is_empty()) {
            items.types.push("Node".to_owned());
        }
        self.held.borrow_mut().insert(key, values.clone());
        values
    }

    fn host(&self) -> Values {
        let mut host = Values::of_nodes(self.hosts().to_vec());
        if host.nodes.is_empty() || self.survey.loose.contains(self.path()) {
            let class = self.script.outline().host_class.as_ref();
            host.types.push(class.map_or("Node", |(class, _)| class).to_owned());
        }
        host
    }

    fn singleton(&self, name: &str) -> Values {
        let forest = self.survey.forest;
        let autoload = self.survey.index.settings.autoloads.iter().find(|(other, _)| other == name);
        match autoload.and_then(|(_, path)| forest.by_path.get(path)) {
            Some(tree) => Values::of_nodes(vec![forest.trees[*tree].root]),
            None => Values::unknown(),
        }
    }

    fn members_of_group(&self, group: &str) -> Values {
        let survey = self.survey;
        let mut members = Values::of_nodes(survey.forest.by_group.get(group).cloned().unwrap_or_default());
        if members.nodes.is_empty() || survey.supplies.joined.has(group) || survey.is_foreign_string(group) {
            members.types.push("Node".to_owned());
        }
        members
    }

    fn instance(&self, scene: &str) -> Values {
        let trees = self.survey.scenes_named(scene);
        let roots: Vec<NodeId> = trees.into_iter().map(|tree| self.survey.forest.trees[tree].root).collect();
        if roots.is_empty() { Values::unknown() } else { Values::of_nodes(roots) }
    }
}
