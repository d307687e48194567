//! What a scene file says of its nodes, with the scenes in and under it worked in.
//!
//! It is read from the file's `SceneState`, since making an instance would run the game's `_init`.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::ClassDb;
use godot::prelude::*;
use luny_core::ObjectId;
use luny_core::engine::{EngineError, EngineResult};
use rustc_hash::FxHashMap;

use crate::engine::{handles, resources};

/// A node's script and a `LunyBehaviour`'s, in no particular order.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Scripts([Option<ObjectId>; 2]);

impl Scripts {
    pub fn new(mut both: [Option<ObjectId>; 2]) -> Self {
        both.sort_unstable_by_key(|script| script.map(|script| script.0));
        Self(both)
    }

    pub fn ids(self) -> impl Iterator<Item = ObjectId> {
        self.0.into_iter().flatten()
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }
}

/// One node of a scene.
#[derive(Default)]
pub(super) struct Part {
    /// Empty for the root.
    pub path: String,
    pub name: StringName,
    /// Its name as a path.
    pub step: NodePath,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub class: String,
    /// Sorted.
    pub groups: Vec<String>,
    pub group_names: Vec<StringName>,
    pub properties: FxHashMap<String, Variant>,
    /// Their names, in the order in which Godot sets them.
    pub order: Vec<String>,
    /// The file of the scene that it is an instance of, if it is.
    pub scene: GString,
    pub connections: Vec<Connection>,
}

/// One that the scene makes from a signal of a part.
pub(super) struct Connection {
    pub signal: StringName,
    pub target: String,
    pub method: StringName,
    pub flags: i32,
    pub binds: VarArray,
    pub unbinds: i32,
}

impl Part {
    /// A scene that is written by hand may place a 3D node by properties that only stand for its stored one.
    fn note_transform(&mut self) {
        let is_pose = |key: &&String| {
            ["transform", "position", "rotation", "rotation_degrees", "scale", "quaternion", "basis"]
                .contains(&key.as_str())
        };
        let keys: Vec<_> = self.order.iter().filter(is_pose).collect();
        if keys.iter().any(|key| *key != "transform")
            && ClassDb::singleton().is_parent_class(&self.class, "Node3D")
        {
            let mut node = Node3D::new_alloc();
            keys.into_iter().for_each(|key| node.set(key, &self.properties[key]));
            self.properties.insert("transform".to_owned(), node.get_transform().to_variant());
            node.free();
        }
    }

    pub fn scripts(&self) -> Scripts {
        let script = |name| self.properties.get(name)?.object_id_unchecked().map(handles::from_instance_id);
        Scripts::new([script("script"), script("luny_script")])
    }
}

pub(super) struct Template {
    pub path: String,
    pub scene: Gd<PackedScene>,
    /// A parent comes before its children.
    pub parts: Vec<Part>,
    by_path: FxHashMap<String, usize>,
}

pub(super) fn join(parent: &str, below: &str) -> String {
    if parent.is_empty() || below.is_empty() {
        format!("{parent}{below}")
    } else {
        format!("{parent}/{below}")
    }
}

/// Godot's own groups start so.
pub(super) fn is_own_group(name: &str) -> bool {
    !name.starts_with('_')
}

impl Template {
    fn of(path: &str, scene: Gd<PackedScene>) -> Option<Self> {
        let mut template = Self {
            path: path.to_owned(),
            scene: scene.clone(),
            parts: Vec::new(),
            by_path: FxHashMap::default(),
        };
        template.add(&scene, "");
        for part in &mut template.parts {
            part.groups.sort_unstable();
            part.groups.dedup();
            part.note_transform();
            part.group_names = part.groups.iter().map(|group| handles::string_name(group)).collect();
        }
        (scene.can_instantiate() && !template.parts.is_empty()).then_some(template)
    }

    fn add(&mut self, scene: &Gd<PackedScene>, at: &str) {
        let Some(state) = scene.get_state() else { return };
        let path_of = |own: NodePath| match own.to_string().as_str() {
            "." => at.to_owned(),
            own => join(at, own.trim_start_matches("./")),
        };
        for node in 0..state.get_node_count() {
            let path = path_of(state.get_node_path(node));
            let class = match state.is_node_instance_placeholder(node) {
                true => "InstancePlaceholder".to_owned(),
                false => state.get_node_type(node).to_string(),
            };
            match state.get_node_instance(node) {
                Some(inner) => self.add(&inner, &path),
                None if !class.is_empty() => self.add_part(path.clone(), class),
                None => {}
            }
            let Some(part) = self.find(&path).map(|part| &mut self.parts[part]) else { continue };
            let groups = state.get_node_groups(node);
            part.groups
                .extend(groups.as_slice().iter().map(GString::to_string).filter(|name| is_own_group(name)));
            for index in 0..state.get_node_property_count(node) {
                let name = state.get_node_property_name(node, index).to_string();
                if part.properties.insert(name.clone(), state.get_node_property_value(node, index)).is_none()
                {
                    part.order.push(name);
                }
            }
        }
        self.find(at).inspect(|root| self.parts[*root].scene = scene.get_path());
        for index in 0..state.get_connection_count() {
            let Some(source) = self.find(&path_of(state.get_connection_source(index))) else { continue };
            self.parts[source].connections.push(Connection {
                signal: state.get_connection_signal(index),
                target: path_of(state.get_connection_target(index)),
                method: state.get_connection_method(index),
                flags: state.get_connection_flags(index),
                binds: state.get_connection_binds(index),
                unbinds: state.get_connection_unbinds(index),
            });
        }
    }

    fn add_part(&mut self, path: String, class: String) {
        let (above, name) = path.rsplit_once('/').unwrap_or(("", &path));
        let (parent, index) = (self.find(above), self.parts.len());
        if self.by_path.contains_key(&path) || parent.is_none() && !path.is_empty() {
            return;
        }
        parent.inspect(|parent| self.parts[*parent].children.push(index));
        let (step, name) = (NodePath::from(&handles::string(name)), handles::string_name(name));
        self.by_path.insert(path.clone(), index);
        self.parts.push(Part { path, name, step, parent, class, ..Part::default() });
    }

    pub fn find(&self, path: &str) -> Option<usize> {
        self.by_path.get(path).copied()
    }

    /// The parts below `top`, each after its parent.
    pub fn below(&self, top: usize) -> Vec<usize> {
        let (mut found, mut next) = (self.parts[top].children.clone(), 0);
        while let Some(&part) = found.get(next) {
            found.extend(&self.parts[part].children);
            next += 1;
        }
        found
    }

    pub fn is_below(&self, part: usize, top: usize) -> bool {
        std::iter::successors(self.parts[part].parent, |part| self.parts[*part].parent)
            .any(|above| above == top)
    }
}

/// One node of a template.
#[derive(Clone)]
pub(super) struct Source {
    pub template: Rc<Template>,
    pub part: usize,
}

impl Source {
    pub fn get(&self) -> &Part {
        &self.template.parts[self.part]
    }

    pub fn with(&self, part: usize) -> Self {
        Self { template: self.template.clone(), part }
    }
}

/// Those of the latest save or load, so that the next reads no file again.
#[derive(Default)]
pub(super) struct Templates {
    current: RefCell<FxHashMap<String, Rc<Template>>>,
    earlier: RefCell<FxHashMap<String, Rc<Template>>>,
}

impl Templates {
    /// `None` if the project has no such scene. A path that a save may not name is an error.
    pub fn get(&self, path: &str) -> EngineResult<Option<Rc<Template>>> {
        if let Some(known) = self.current.borrow().get(path) {
            return Ok(Some(known.clone()));
        }
        let Some(resource) = resources::load(path)? else { return Ok(None) };
        let scene = resource.try_cast().map_err(|_| EngineError::new(format!("{path:?} is not a scene")))?;
        let earlier = self.earlier.borrow_mut().remove(path).filter(|earlier| earlier.scene == scene);
        let template = earlier.or_else(|| Template::of(path, scene).map(Rc::new));
        self.current.borrow_mut().extend(template.clone().map(|template| (path.to_owned(), template)));
        Ok(template)
    }

    /// Lets go of those that have not been asked for since the last call.
    pub fn sweep(&self) {
        drop(self.earlier.replace(self.current.take()));
    }
}
