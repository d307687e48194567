//! Which stored properties a node has. Godot's own list takes too long to ask of every node.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use godot::classes::{ClassDb, MeshInstance3D, Script};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags as Usage;
use luny_core::ObjectId;
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::getters::Getter;
use super::progress::Kind;
use super::templates::Scripts;
use crate::engine::handles::{self, id_of};
use crate::engine::held::{Held, SETTINGS};
use crate::engine::records::ClassKey;
use crate::engine::signatures::field;
use crate::engine::{GodotEngine, raw};

/// Scripts are never set. The others follow from the rest, or mean nothing once a node is in the tree.
const IGNORED: [&str; 8] = [
    "script",
    "luny_script",
    "layout_mode",
    "anchors_preset",
    "editor_description",
    "_import_path",
    "debug_color",
    "autoplay",
];

/// All nodes of one of these classes, less a 2D or 3D at the end, have the same properties if they have the same script,
/// material and mesh.
const UNIFORM: &str = "Node Marker Sprite AnimatedSprite MeshInstance Polygon Line Area CollisionShape CollisionPolygon \
    CharacterBody RigidBody StaticBody AnimatableBody RayCast PointLight OmniLight CPUParticles Timer LunyBehaviour";

pub(super) enum Reader {
    Bind(Getter),
    /// One of a behaviour's [`SETTINGS`].
    Setting(usize),
    Name,
}

pub(super) struct Property {
    pub key: String,
    pub name: StringName,
    pub kind: VariantType,
    pub reader: Reader,
    /// Godot knows none for a script's variable.
    pub default: Option<Variant>,
}

impl Property {
    pub fn named(key: String, kind: VariantType) -> Self {
        Self { name: handles::string_name(&key), key, kind, reader: Reader::Name, default: None }
    }
}

struct Listed {
    key: String,
    kind: VariantType,
    usage: u64,
}

impl Listed {
    fn all(list: Array<VarDictionary>) -> Vec<Self> {
        let of = |entry: VarDictionary| Self {
            key: field(&entry, "name"),
            kind: VariantType::try_from_ord(field(&entry, "type")).unwrap_or(VariantType::NIL),
            usage: field::<i64>(&entry, "usage").cast_unsigned(),
        };
        let mut all: Vec<_> = list.iter_shared().map(of).collect();
        all.retain(|it| !it.has(Usage::CATEGORY | Usage::GROUP | Usage::SUBGROUP));
        all
    }

    fn has(&self, usage: Usage) -> bool {
        self.usage & usage.ord() != 0
    }
}

/// The names of those variables of `script` that can hold nodes.
pub(super) fn script_variables(script: &Gd<Script>) -> Vec<String> {
    let kinds = [VariantType::NIL, VariantType::OBJECT, VariantType::ARRAY, VariantType::DICTIONARY];
    let all = Listed::all(script.get_script_property_list()).into_iter();
    all.filter(|it| it.has(Usage::SCRIPT_VARIABLE) && kinds.contains(&it.kind)).map(|it| it.key).collect()
}

struct NativeClass {
    name: String,
    stored: Vec<Rc<Property>>,
    declared: FxHashSet<String>,
    kind: Kind,
    is_behaviour: bool,
    /// The place in `stored` of the material that can give it uniforms.
    material: Option<usize>,
}

/// Godot's classes.
#[derive(Default)]
pub(super) struct Classes(RefCell<FxHashMap<ClassKey, Rc<NativeClass>>>);

impl NativeClass {
    fn of(node: &Gd<Node>) -> Self {
        let (classes, name) = (ClassDb::singleton(), StringName::from(&node.get_class()));
        let above = |class: &StringName| Some(classes.get_parent_class(class)).filter(|it| !it.is_empty());
        let ancestry: Vec<_> = std::iter::successors(Some(name.clone()), above).collect();
        let (mut stored, mut declared) = (Vec::new(), FxHashSet::default());
        let new = classes
            .can_instantiate(&name)
            .then(|| classes.instantiate(&name).try_to::<Gd<Node>>().ok())
            .flatten();
        // A scene sets a base class's properties first.
        for class in ancestry.iter().rev() {
            for listed in Listed::all(classes.class_get_property_list_ex(class).no_inheritance(true).done()) {
                declared.insert(listed.key.clone());
                let is_ignored = IGNORED.contains(&listed.key.as_str()) || *class == "LunyBehaviour";
                // Reading a pass that the particles do not have is an error, so each node is asked which it has.
                if !listed.has(Usage::STORAGE) || is_ignored || listed.key.starts_with("draw_pass_") {
                    continue;
                }
                let mut property = Property::named(listed.key, listed.kind);
                let fits =
                    |getter: &Getter| raw::object_pointer(id_of(node)).is_some_and(|it| getter.fits(it));
                let getter = Getter::of(&class.to_string(), &property.key).filter(fits);
                property.reader = getter.map_or(Reader::Name, Reader::Bind);
                let default = classes.class_get_property_default_value(&name, &property.name);
                // Godot tells none for a property that a new node hides.
                let is_hidden = default.is_nil() && property.kind != VariantType::OBJECT;
                let of_new = || new.as_ref().filter(|_| is_hidden).map(|new| new.get(&property.name));
                property.default = Some(of_new().unwrap_or(default));
                stored.push(Rc::new(property));
            }
        }
        new.into_iter().for_each(Gd::free);
        let is_material =
            |property: &Rc<Property>| ["material", "material_override"].contains(&property.key.as_str());
        let (material, is_behaviour) = (stored.iter().position(is_material), node.is_class("LunyBehaviour"));
        Self { name: name.to_string(), stored, declared, kind: Kind::of(node), is_behaviour, material }
    }
}

pub(super) struct Layout {
    pub properties: Vec<Rc<Property>>,
    keys: FxHashSet<String>,
    /// Whether its nodes differ in their properties, as by the number of their items.
    is_dynamic: bool,
    /// A Luny script's variables are part of its behaviour's state.
    has_luny_script: bool,
}

impl Layout {
    fn new(engine: &GodotEngine, subject: &Subject) -> Self {
        let (node, class) = (&subject.node, &subject.class);
        let stem = class.name.trim_end_matches("2D").trim_end_matches("3D");
        let is_dynamic = !UNIFORM.split(' ').any(|it| it == stem) || node.has_method("_get_property_list");
        let has_luny_script = subject.held.as_ref().is_some_and(|held| held.is_own);
        let mut layout = Self {
            properties: class.stored.clone(),
            keys: FxHashSet::default(),
            is_dynamic,
            has_luny_script,
        };
        if subject.held.is_some() {
            let prefix = if has_luny_script { "luny/" } else { "" };
            for (index, first) in engine.behaviour_nodes.first_settings().into_iter().enumerate() {
                let named = Property::named(format!("{prefix}{}", SETTINGS[index]), first.get_type());
                layout.properties.push(Rc::new(Property {
                    reader: Reader::Setting(index),
                    default: Some(first),
                    ..named
                }));
            }
        }
        layout.keys = layout.properties.iter().map(|property| property.key.clone()).collect();
        for listed in Listed::all(node.get_property_list()) {
            let is_shared = match listed.has(Usage::SCRIPT_VARIABLE) {
                true => listed.has(Usage::STORAGE),
                false => !is_dynamic && !class.declared.contains(&listed.key),
            };
            if is_shared && layout.lacks(&listed) {
                layout.keys.insert(listed.key.clone());
                layout.properties.push(Rc::new(Property::named(listed.key, listed.kind)));
            }
        }
        layout
    }

    fn lacks(&self, listed: &Listed) -> bool {
        let is_variable =
            listed.key.starts_with("vars/") || self.has_luny_script && listed.has(Usage::SCRIPT_VARIABLE);
        !(is_variable
            || listed.key.starts_with("metadata/")
            || IGNORED.contains(&listed.key.as_str())
            || self.has(&listed.key))
    }

    pub fn has(&self, key: &str) -> bool {
        self.keys.contains(key)
    }

    /// The stored properties that `node` has now and that are not in the layout.
    pub fn extras(&self, engine: &GodotEngine, node: &Gd<Node>) -> Vec<Property> {
        let mut extras = Vec::new();
        if self.is_dynamic {
            let stored =
                Listed::all(node.get_property_list()).into_iter().filter(|it| it.has(Usage::STORAGE));
            extras.extend(stored.filter(|it| self.lacks(it)).map(|it| Property::named(it.key, it.kind)));
        }
        if engine.nodes.has_metadata(id_of(node)) {
            let named = |name| Property::named(format!("metadata/{name}"), VariantType::NIL);
            extras.extend(node.get_meta_list().iter_shared().map(named));
        }
        extras
    }
}

/// A node, with what a save or a load needs to know of it more than once.
pub(super) struct Subject {
    pub node: Gd<Node>,
    pub id: ObjectId,
    class: Rc<NativeClass>,
    pub script: Option<ObjectId>,
    pub held: Option<Held>,
}

impl Subject {
    pub fn of(engine: &GodotEngine, id: ObjectId) -> Option<Self> {
        let (node, classes) = (raw::node(id)?, &engine.games.classes.0);
        let key = engine.records.find(id)?.class();
        let known = classes.borrow().get(&key).cloned();
        let class = known.unwrap_or_else(|| {
            let class = Rc::new(NativeClass::of(&node));
            classes.borrow_mut().insert(key, class.clone());
            class
        });
        let script = engine.nodes.script(raw::object_pointer(id)?);
        let may_hold = script.is_some() || class.is_behaviour;
        let held = may_hold
            .then(|| engine.hosts.plainly_held(id).or_else(|| engine.behaviour_nodes.held(&node)))
            .flatten();
        Some(Self { node, id, class, script, held })
    }

    pub fn class(&self) -> &str {
        &self.class.name
    }

    pub fn kind(&self) -> Kind {
        self.class.kind
    }

    pub fn scripts(&self) -> Scripts {
        match &self.held {
            Some(held) => Scripts::new([held.script, self.script.filter(|_| held.has_other_script)]),
            None => Scripts::new([self.script, None]),
        }
    }

    /// A number for what gives it uniforms and surfaces as properties.
    fn look(&self) -> u64 {
        let mut hasher = FxHasher::default();
        if self.class.kind == Kind::Mesh {
            let node = self.node.clone().cast::<MeshInstance3D>();
            node.get_mesh().as_ref().map(id_of).hash(&mut hasher);
            for surface in 0..node.get_surface_override_material_count() {
                node.get_active_material(surface).as_ref().map(id_of).hash(&mut hasher);
            }
        } else if let Some(Reader::Bind(getter)) = self.class.material.map(|at| &self.class.stored[at].reader)
        {
            raw::object_pointer(self.id).map(|node| getter.get(node).object_id_unchecked()).hash(&mut hasher);
        }
        hasher.finish()
    }
}

/// The layouts of one save or load. A script may have been edited by the next.
#[derive(Default)]
pub(super) struct Layouts(FxHashMap<(usize, Option<ObjectId>, u64), Rc<Layout>>);

impl Layouts {
    pub fn of(&mut self, engine: &GodotEngine, subject: &Subject) -> Rc<Layout> {
        let key = (Rc::as_ptr(&subject.class).addr(), subject.script, subject.look());
        self.0.entry(key).or_insert_with(|| Rc::new(Layout::new(engine, subject))).clone()
    }
}
