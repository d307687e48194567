//! The types of typed arrays and dictionaries: their names in a save, and collections made from them.
#![allow(unsafe_code)]

use godot::builtin::{AnyArray, AnyDictionary};
use godot::classes::{ClassDb, ResourceLoader, Script};
use godot::prelude::*;
use godot::sys::{GodotFfi, interface_fn};
use luny_core::engine::{EngineError, EngineResult};

use super::handles;
use super::values::{type_name, type_named};

/// A variant that fits the type of the collection which it is for.
pub(super) struct Part(pub Variant);

/// A number that an array or a dictionary shares with no other for as long as it lives, whatever is put into it.
pub(super) fn identity(collection: &Variant) -> usize {
    // SAFETY: `extension_api.json` gives both types the size of a pointer. It leads to the shared contents.
    match collection.try_to::<AnyDictionary>() {
        Ok(dictionary) => unsafe { dictionary.sys().cast::<usize>().read_unaligned() },
        Err(_) => unsafe { collection.to::<AnyArray>().sys().cast::<usize>().read_unaligned() },
    }
}

pub(super) struct ItemType {
    /// `NIL` takes anything.
    kind: VariantType,
    class: StringName,
    script: Option<Gd<Script>>,
    /// Whether it names a script that is not loaded. A save must not load one.
    lacks_script: bool,
}

impl ItemType {
    pub fn any() -> Self {
        Self { kind: VariantType::NIL, class: StringName::default(), script: None, lacks_script: false }
    }

    /// The types of the keys and of the values of a dictionary, or any and that of the items of an array.
    pub fn of_collection(collection: &Variant) -> (Self, Self) {
        let ask = |prefix: &str| {
            let answer = |what: &str| collection.call(&format!("get_typed_{prefix}{what}"), &[]);
            let kind = VariantType::from_ord(answer("builtin").to());
            if kind != VariantType::OBJECT {
                return Self { kind, ..Self::any() };
            }
            Self {
                kind,
                class: answer("class_name").to(),
                script: answer("script").try_to().ok(),
                ..Self::any()
            }
        };
        match collection.get_type() {
            VariantType::ARRAY => (Self::any(), ask("")),
            _ => (ask("key_"), ask("value_")),
        }
    }

    pub fn is_object(&self) -> bool {
        self.kind == VariantType::OBJECT
    }

    pub fn lacks_script(&self) -> bool {
        self.lacks_script
    }

    /// `int`, `Node2D` or `Resource res://item.gd`.
    pub fn name(&self) -> Option<String> {
        let script = self.script.as_ref().map(|script| script.get_path()).filter(|path| !path.is_empty());
        match (self.kind, script) {
            (VariantType::NIL, _) => None,
            (_, Some(script)) => Some(format!("{} {script}", self.class)),
            _ if !self.class.is_empty() => Some(self.class.to_string()),
            (kind, None) => Some(type_name(kind)),
        }
    }

    /// Undoes [`name`](Self::name).
    pub fn named(name: Option<&str>) -> EngineResult<Self> {
        let Some(name) = name else { return Ok(Self::any()) };
        let (base, path) = name.split_once(' ').map_or((name, None), |(base, path)| (base, Some(path)));
        let class = handles::string_name(base);
        if !ClassDb::singleton().class_exists(&class) {
            let kind = type_named(name);
            let kind = kind.ok_or_else(|| EngineError::new(format!("there is no type \"{name}\"")))?;
            return Ok(Self { kind, ..Self::any() });
        }
        let script = path.and_then(|path| ResourceLoader::singleton().get_cached_ref(&handles::string(path)));
        let script = script.and_then(|script| script.try_cast::<Script>().ok());
        // The script may have been given another base class since.
        let class = script.as_ref().map_or(class, |script| script.get_instance_base_type());
        Ok(Self {
            kind: VariantType::OBJECT,
            class,
            lacks_script: path.is_some() && script.is_none(),
            script,
        })
    }

    /// An object of another class is null with a warning, since the project may have changed since the save.
    pub fn admit(&self, item: Variant) -> EngineResult<Part> {
        let kind = item.get_type();
        let is_null_object = self.is_object() && kind == VariantType::NIL;
        if self.kind != VariantType::NIL && kind != self.kind && !is_null_object {
            let (found, wanted) = (type_name(kind), self.name().unwrap_or_default());
            return Err(EngineError::new(format!("a collection of {wanted} holds a value of type {found}")));
        }
        let id = (kind == VariantType::OBJECT).then(|| item.object_id_unchecked()).flatten();
        match id.map(handles::from_instance_id).and_then(handles::get::<Object>) {
            Some(object) if self.is_object() && !self.has_member(&object) => {
                let (object, wanted) = (handles::describe(&object), self.name().unwrap_or_default());
                tracing::warn!(
                    "{object} is saved in a collection of {wanted} and is none, so it reads as null"
                );
                Ok(Part(Variant::nil()))
            }
            _ => Ok(Part(item)),
        }
    }

    fn has_member(&self, object: &Gd<Object>) -> bool {
        let mut scripts = std::iter::successors(object.get_script(), |script| script.get_base_script());
        object.is_class(&GString::from(&self.class))
            && self.script.as_ref().is_none_or(|wanted| scripts.any(|script| script == *wanted))
    }

    /// The items are written in place, because Godot's own setters refuse a freed object.
    pub fn array(&self, items: &[Part]) -> Variant {
        let (mut array, script) = (VarArray::new().upcast_any_array(), self.script.to_variant());
        // SAFETY: the array is new and empty, and an `AnyArray` promises nothing about its items' type.
        unsafe {
            interface_fn!(array_set_typed)(
                array.sys_mut(),
                self.kind.sys(),
                self.class.string_sys(),
                script.var_sys(),
            );
        }
        array.to_variant().call("resize", vslice![items.len() as i64]);
        for (index, item) in (0..).zip(items) {
            // SAFETY: Godot gives the address of a variant that the array owns, or null past its end.
            let place = unsafe {
                interface_fn!(array_operator_index)(array.sys_mut(), index).cast::<Variant>().as_mut()
            };
            if let Some(place) = place {
                *place = item.0.clone();
            }
        }
        array.to_variant()
    }

    /// Like [`array`](Self::array). No key is a freed object.
    pub fn dictionary(keys: &Self, values: &Self, entries: &[(Part, Part)]) -> Variant {
        let mut dictionary = VarDictionary::new().upcast_any_dictionary();
        let (key_script, value_script) = (keys.script.to_variant(), values.script.to_variant());
        // SAFETY: as in `array`.
        unsafe {
            interface_fn!(dictionary_set_typed)(
                dictionary.sys_mut(),
                keys.kind.sys(),
                keys.class.string_sys(),
                key_script.var_sys(),
                values.kind.sys(),
                values.class.string_sys(),
                value_script.var_sys(),
            );
        }
        for (key, value) in entries {
            // SAFETY: Godot adds the key, and gives the address of a variant that the dictionary owns.
            let place = unsafe {
                interface_fn!(dictionary_operator_index)(dictionary.sys_mut(), key.0.var_sys())
                    .cast::<Variant>()
                    .as_mut()
            };
            if let Some(place) = place {
                *place = value.0.clone();
            }
        }
        dictionary.to_variant()
    }
}
