//! The variants that Luny has no type for.

use std::rc::Rc;

use godot::builtin::{AnyArray, AnyDictionary};
use godot::prelude::*;
use luny_core::engine::EngineResult;
use luny_core::{Foreign, ObjectId, Text, Value};

use super::values::{EngineValue, from_variant, type_name};
use super::variants::{self, Fetched};
use super::{built_ins, collections, handles, nesting};

impl EngineValue {
    /// Something that is in this collection.
    fn inner(&self, variant: &Variant) -> Value {
        let value = from_variant(variant);
        self.note_inside(&value);
        value
    }

    /// The item of this array. A negative index counts from the end.
    #[inline(always)]
    pub fn at(&self, index: i64) -> Option<Value> {
        let mut fetched = Fetched::new();
        if !(self.kind.ord() >= VariantType::ARRAY.ord() && fetched.item(self.variant(), index)) {
            return None;
        }
        Some(fetched.take(|item| self.note_inside(item)))
    }

    /// `key` as this dictionary has it, if it is a string and the dictionary takes those.
    #[inline(always)]
    fn string_key<'a>(&self, key: &'a Value) -> Option<&'a Variant> {
        let (Value::Text(key), true) = (key, self.is_dictionary()) else { return None };
        matches!(variants::KEY_TYPE.kind(self.variant()), VariantType::NIL | VariantType::STRING)
            .then(|| handles::string_variant(key))
    }

    /// The entry of this dictionary, if `key` is a string and it has that.
    #[inline(always)]
    pub fn entry(&self, key: &Value) -> Option<Value> {
        let mut fetched = Fetched::new();
        fetched
            .entry(self.variant(), self.string_key(key)?)
            .then(|| fetched.take(|item| self.note_inside(item)))
    }

    /// Returns whether such an entry is a number, and has been given this one.
    #[inline(always)]
    pub fn replace_number(&self, key: &Value, number: f64) -> bool {
        self.string_key(key).is_some_and(|key| variants::replace_number(self.variant(), key, number))
    }

    /// `item`, which has been read from `owner`.
    pub fn inside(owner: &Value, item: Value) -> Value {
        if let Some(owner) = Self::in_value(owner) {
            owner.note_inside(&item);
        }
        item
    }

    fn note_inside(&self, value: &Value) {
        if let Some(inner) = Self::in_value(value) {
            inner.level.set(inner.level.get().max(self.level.get() + 1));
        }
    }

    /// Checks that `items`, given as `variants`, may go into the collection `owner`. The error reads `would …`.
    pub fn admit(owner: &Value, items: &[Value], variants: &[Variant]) -> Result<(), String> {
        let Some(owner) = Self::in_value(owner) else { return Ok(()) };
        items.iter().for_each(|item| owner.note_inside(item));
        let levels = nesting::DEEPEST.saturating_sub(owner.level.get() + 1);
        variants.iter().try_for_each(|item| nesting::check_inside(item, owner.variant(), levels))
    }

    /// Like [`admit`](Self::admit), for the items of the collection `other`.
    pub fn admit_items_of(owner: &Value, other: &Variant) -> Result<(), String> {
        let Some(owner) = Self::in_value(owner) else { return Ok(()) };
        let (levels, copy) =
            (nesting::DEEPEST.saturating_sub(owner.level.get()), other.call("duplicate", &[]));
        nesting::check_inside(&copy, owner.variant(), levels.max(1))
    }

    fn to_value(&self) -> Value {
        Value::Foreign(Rc::new(self.clone()))
    }
}

impl Foreign for EngineValue {
    fn type_name(&self) -> String {
        match self.object().and_then(handles::get::<Object>) {
            Some(object) => object.get_class().to_string(),
            None => type_name(self.kind),
        }
    }

    fn describe(&self) -> String {
        match self.object().and_then(handles::get::<Resource>).map(|resource| resource.get_path()) {
            Some(path) if !path.is_empty() => path.to_string(),
            // Godot's text for an object holds its id, which differs from run to run.
            _ if self.object().is_some() => self.type_name(),
            _ => self.variant().stringify().to_string(),
        }
    }

    fn equals(&self, other: &dyn Foreign) -> bool {
        Self::variant_of(other).is_some_and(|other| *other == *self.variant())
    }

    fn object(&self) -> Option<ObjectId> {
        let id = (self.kind == VariantType::OBJECT).then(|| self.variant().object_id_unchecked());
        id.flatten().map(handles::from_instance_id)
    }

    fn count(&self) -> Option<usize> {
        if self.plain.is_some() { None } else { collections::size(self.variant()) }
    }

    fn is_dictionary(&self) -> bool {
        self.kind == VariantType::DICTIONARY
    }

    fn item(&self, index: usize) -> Option<Value> {
        if self.is_dictionary() {
            return Some(self.inner(&self.variant().to::<AnyDictionary>().keys_array().get(index)?));
        }
        self.at(i64::try_from(index).ok()?)
    }

    fn items(&self) -> Vec<Value> {
        match self.is_dictionary().then(|| self.frozen_items()).flatten() {
            Some(Value::Foreign(keys)) => keys.items(),
            _ => (0..self.count().unwrap_or(0)).filter_map(|index| self.item(index)).collect(),
        }
    }

    fn frozen_items(&self) -> Option<Value> {
        // Godot shares an array's memory with its copy until either changes.
        let copy = Self::wrap(match self.kind {
            VariantType::DICTIONARY => self.variant().to::<AnyDictionary>().keys_array().to_variant(),
            VariantType::ARRAY => self.variant().to::<AnyArray>().duplicate_shallow().to_variant(),
            _ => self.count().map(|_| self.variant().call("duplicate", &[]))?,
        });
        Self::in_value(&copy)?.level.set(self.level.get());
        Some(copy)
    }

    fn member(&self, key: &Value) -> EngineResult<Value> {
        built_ins::part(&self.to_value(), key, false)
    }

    fn call(&self, method: &Text, arguments: &[Value]) -> EngineResult<Value> {
        built_ins::call_method(&self.to_value(), method, arguments)
    }
}
