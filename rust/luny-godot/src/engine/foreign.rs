//! The variants that Luny has no type for.

use std::any::Any;

use godot::builtin::{AnyArray, AnyDictionary};
use godot::classes::Marshalls;
use godot::prelude::*;
use luny_core::engine::{EngineError, EngineResult};
use luny_core::{Foreign, ObjectId, Text, Value};

use super::values::{from_variant, to_variant, type_name};
use super::{handles, raw};

/// Deeper collections are not saved, which also stops at one that holds itself.
const DEEPEST_SAVED: usize = 32;

pub(super) struct EngineValue(pub Variant);

impl EngineValue {
    pub fn variant_of(value: &dyn Foreign) -> Option<&Variant> {
        (value as &dyn Any).downcast_ref::<Self>().map(|value| &value.0)
    }

    pub fn decode(encoded: &str) -> EngineResult<Value> {
        let variant = Marshalls::singleton().base64_to_variant(&handles::string(encoded));
        match !variant.is_nil() && is_plain_data(&variant, DEEPEST_SAVED) {
            true => Ok(from_variant(&variant)),
            false => Err(EngineError::new("a saved engine value is damaged")),
        }
    }

    fn is_array(&self) -> bool {
        self.0.get_type().ord() >= VariantType::ARRAY.ord()
    }
}

impl Foreign for EngineValue {
    fn type_name(&self) -> String {
        match self.object().and_then(handles::get::<Object>) {
            Some(object) => object.get_class().to_string(),
            None => type_name(self.0.get_type()),
        }
    }

    fn describe(&self) -> String {
        match self.object().and_then(handles::get::<Resource>).map(|resource| resource.get_path()) {
            Some(path) if !path.is_empty() => path.to_string(),
            // Godot's text for an object holds its id, which differs from run to run.
            _ if self.object().is_some() => self.type_name(),
            _ => self.0.stringify().to_string(),
        }
    }

    fn equals(&self, other: &dyn Foreign) -> bool {
        Self::variant_of(other).is_some_and(|other| *other == self.0)
    }

    fn object(&self) -> Option<ObjectId> {
        let id = (self.0.get_type() == VariantType::OBJECT).then(|| self.0.object_id_unchecked());
        id.flatten().map(handles::from_instance_id)
    }

    fn count(&self) -> Option<usize> {
        let is_collection = self.is_array() || self.0.get_type() == VariantType::DICTIONARY;
        let size = is_collection.then(|| raw::call(&self.0, &"size".into(), &[]))?.ok()?;
        usize::try_from(size.try_to::<i64>().ok()?).ok()
    }

    fn item(&self, index: usize) -> Option<Value> {
        let item = match self.0.try_to::<AnyDictionary>() {
            Ok(dictionary) => dictionary.keys_array().get(index),
            Err(_) if self.is_array() => raw::get(&self.0, &i64::try_from(index).ok()?.to_variant()),
            Err(_) => None,
        };
        item.as_ref().map(from_variant)
    }

    fn member(&self, key: &Value) -> EngineResult<Value> {
        let whole = key.as_number().filter(|number| number.fract() == 0.0).map(|number| number as i64);
        let as_integer = whole.and_then(|index| raw::get(&self.0, &index.to_variant()));
        match as_integer.or_else(|| raw::get(&self.0, &to_variant(key))) {
            Some(member) => Ok(from_variant(&member)),
            None if self.0.get_type() == VariantType::DICTIONARY => Ok(Value::Null),
            None => Err(EngineError::new(format!("the {} has no member {key:?}", self.type_name()))),
        }
    }

    fn call(&self, method: &Text, arguments: &[Value]) -> EngineResult<Value> {
        let arguments: Vec<Variant> = arguments.iter().map(to_variant).collect();
        match raw::call(&self.0, handles::name(method), &arguments) {
            Ok(result) => Ok(from_variant(&result)),
            Err(fault) => Err(fault.explain(&format!("the {}", self.type_name()), method, &arguments)),
        }
    }

    fn encode(&self) -> Option<String> {
        is_plain_data(&self.0, DEEPEST_SAVED)
            .then(|| Marshalls::singleton().variant_to_base64(&self.0).into())
    }
}

fn is_plain_data(variant: &Variant, depth: usize) -> bool {
    let all_plain =
        |items: AnyArray| depth > 0 && items.iter_shared().all(|item| is_plain_data(&item, depth - 1));
    match variant.get_type() {
        VariantType::OBJECT | VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID => false,
        VariantType::ARRAY => all_plain(variant.to()),
        VariantType::DICTIONARY => {
            let dictionary: AnyDictionary = variant.to();
            all_plain(dictionary.keys_array()) && all_plain(dictionary.values_array())
        }
        _ => true,
    }
}
