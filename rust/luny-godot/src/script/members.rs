//! What a node of one class has from a script, by Godot's names.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::ClassDb;
use godot::prelude::*;
use godot::register::info::MethodFlags;
use luny_script::{Export, Holder, Literal, Prototype, Script};
use rustc_hash::{FxHashMap, FxHashSet};

use super::exported::{integer, shown};
use super::properties::Setting;
use crate::engine::SIGNALS;
use crate::engine::handles::string_name;
use crate::engine::project::class_has_member;
use crate::engine::signatures::field;

/// Godot asks a script instance for these itself, so no class lists them as virtual methods.
const OF_THE_INSTANCE: [&str; 5] = ["_get", "_set", "_get_property_list", "_notification", "_to_string"];

pub(crate) struct Variable {
    pub name: String,
    /// Null where it is computed.
    pub first: Literal,
    pub export: Option<Export>,
    is_integer: bool,
}

impl Variable {
    /// `value` as its property has it.
    pub fn shown(&self, value: Variant) -> Variant {
        if self.is_integer { integer(value) } else { shown(value, self.export.as_ref()) }
    }
}

pub(crate) struct Function {
    pub prototype: Prototype,
    pub gives_integer: bool,
    has_complained: AtomicBool,
}

impl Function {
    /// True once. Godot may make the same wrong call in every frame.
    pub fn may_complain(&self) -> bool {
        !self.has_complained.swap(true, Ordering::Relaxed)
    }
}

/// A name that the class has itself stays the class's, as it does beside a `LunyBehaviour`.
pub(crate) struct Members {
    pub program: Script,
    /// Whether the class is the one that the script extends, or is below it.
    pub fits: bool,
    /// Whether the class is `LunyBehaviour`, or is below it.
    pub is_of_behaviour: bool,
    pub variables: FxHashMap<StringName, Variable>,
    pub functions: FxHashMap<StringName, Function>,
    pub signals: Vec<StringName>,
    /// The names of [`SIGNALS`].
    pub luny_signals: [StringName; 3],
    /// Which of [`SIGNALS`] are Luny's to emit, since neither the script nor the class has one of that name.
    pub has_signal: [bool; 3],
    pub on_get: Option<StringName>,
    pub on_set: Option<StringName>,
    pub on_notification: Option<StringName>,
    /// The script's `class_name`, or an empty name.
    pub class_name: StringName,
    pub class: StringName,
    /// The properties of [`Setting::ALL`]. Every property of the node is compared with them, and names compare fast.
    settings: [StringName; 5],
    virtuals: OnceLock<Vec<StringName>>,
}

impl Members {
    pub(super) fn new(program: Script, class: &StringName) -> Self {
        let outline = program.outline();
        let free = |name: &str| Some(string_name(name)).filter(|name| !class_has_member(class, name));
        let first: FxHashMap<_, _> = outline.first_values.iter().map(|(name, value)| (name, value)).collect();
        let exports: FxHashMap<_, _> = outline.exports.iter().map(|export| (&export.name, export)).collect();
        let integers: FxHashSet<_> = outline.integers.iter().collect();
        let variable = |name: &String| {
            let export = exports.get(name).copied().cloned();
            let first = first.get(name).copied().cloned().unwrap_or_default();
            let property =
                free(name).or_else(|| export.is_some().then(|| string_name(&format!("vars/{name}"))))?;
            let is_integer = integers.contains(&Holder::Variable(name.as_str().into()));
            Some((property, Variable { name: name.clone(), first, export, is_integer }))
        };
        let function = |prototype: &Prototype| {
            let function = Function {
                prototype: prototype.clone(),
                gives_integer: integers.contains(&Holder::Result(prototype.name.as_str().into())),
                has_complained: AtomicBool::new(false),
            };
            Some((free(&prototype.name)?, function))
        };
        let functions: FxHashMap<_, _> = outline.functions.iter().filter_map(function).collect();
        let defined = |name: &str| Some(string_name(name)).filter(|name| functions.contains_key(name));
        let mut signals: Vec<_> = outline.signals.iter().filter_map(|signal| free(&signal.name)).collect();
        let has_signal = SIGNALS.map(|(name, _)| {
            let is_taken =
                |name: &StringName| signals.contains(name) || outline.variables.contains(&name.to_string());
            let name = free(name).filter(|name| !is_taken(name) && !functions.contains_key(name));
            name.map(|name| signals.push(name)).is_some()
        });
        let is_below =
            |(base, _): &(String, _)| ClassDb::singleton().is_parent_class(class, &string_name(base));
        Self {
            fits: outline.host_class.as_ref().is_none_or(is_below),
            is_of_behaviour: ClassDb::singleton().is_parent_class(class, "LunyBehaviour"),
            variables: outline.variables.iter().filter_map(variable).collect(),
            signals,
            luny_signals: SIGNALS.map(|(name, _)| string_name(name)),
            has_signal,
            on_get: defined("_get"),
            on_set: defined("_set"),
            on_notification: defined("_notification"),
            functions,
            class_name: string_name(outline.class_name.as_deref().unwrap_or_default()),
            class: class.clone(),
            settings: Setting::ALL.map(|setting| string_name(setting.path())),
            virtuals: OnceLock::new(),
            program,
        }
    }

    pub fn setting(&self, property: &StringName) -> Option<Setting> {
        self.settings.iter().position(|name| name == property).map(|index| Setting::ALL[index])
    }

    /// Whether reading, writing, showing and hiding the node run none of the script.
    pub fn is_passive(&self) -> bool {
        self.on_get.is_none() && self.on_set.is_none() && self.on_notification.is_none()
    }

    /// The variables with their properties: the exported ones first, and each kind in the order of the text.
    pub fn listed_variables(&self) -> Vec<(&StringName, &Variable)> {
        let outline = self.program.outline();
        let by_name: FxHashMap<_, _> = self.variables.iter().map(|entry| (&entry.1.name, entry)).collect();
        let exported = outline.exports.iter().filter_map(|export| by_name.get(&export.name));
        let others = outline.variables.iter().filter_map(|name| by_name.get(name));
        exported.chain(others.filter(|(_, variable)| variable.export.is_none())).copied().collect()
    }

    /// The functions in the order of the text.
    pub fn listed_functions(&self) -> impl Iterator<Item = &Prototype> {
        self.program
            .outline()
            .functions
            .iter()
            .filter(|it| self.functions.contains_key(&string_name(&it.name)))
    }

    /// The functions that Godot calls only on a script of the node itself. A release build of Godot lists few.
    pub fn virtuals(&self) -> impl Iterator<Item = &Function> {
        let names = self.virtuals.get_or_init(|| {
            if !self.functions.values().any(|function| function.prototype.name.starts_with('_')) {
                return Vec::new();
            }
            let of = |class: &StringName| {
                let is_virtual = |method: &VarDictionary| {
                    field::<i64>(method, "flags").cast_unsigned() & MethodFlags::VIRTUAL.ord() != 0
                };
                let methods = ClassDb::singleton().class_get_method_list(class);
                methods
                    .iter_shared()
                    .filter(is_virtual)
                    .map(|it| field::<StringName>(&it, "name"))
                    .collect::<Vec<_>>()
            };
            let (mut names, of_any_node) = (of(&self.class), of(&"Node".into()));
            names.retain(|name| !of_any_node.contains(name));
            names.extend(OF_THE_INSTANCE.map(StringName::from));
            names.retain(|name| self.functions.contains_key(name));
            names
        });
        names.iter().map(|name| &self.functions[name])
    }
}
