//! The members and items of built-in values.

use godot::prelude::*;
use luny_core::Value;
use luny_core::engine::{EngineError, EngineResult};

use super::methods::{missing, plain_member, variant_of};
use super::refuse;
use crate::engine::collections::{self, can_be_key, integer_form};
use crate::engine::declared::Declared;
use crate::engine::values::{EngineValue, checked_variant, from_variant, type_name, whole};
use crate::engine::{handles, nesting, raw};

fn key_variant(owner: &Variant, key: &Value) -> EngineResult<Variant> {
    let given = || checked_variant(key).map_err(|reason| EngineError::new(format!("the key {reason}")));
    Ok(match (owner.get_type(), key) {
        (VariantType::DICTIONARY, _) => collections::key_in(owner, given()?),
        (_, Value::Text(name)) => handles::name(name).to_variant(),
        _ => integer_form(&given()?).map_or_else(given, Ok)?,
    })
}

fn lacking(owner: &Variant, key: &Value) -> EngineError {
    let kind = type_name(owner.get_type());
    match (key, collections::size(owner)) {
        _ if owner.get_type() == VariantType::DICTIONARY => {
            EngineError::new(format!("the {kind} has no key {key:?}"))
        }
        (Value::Text(name), _) => missing(owner.get_type(), "member", name),
        (_, Some(count)) => EngineError::new(format!("the {kind} has no index {key:?}; its size is {count}")),
        _ => EngineError::new(format!("the {kind} has no member {key:?}")),
    }
}

pub(in crate::engine) fn get(value: &Value, key: &Value, is_named: bool) -> EngineResult<Value> {
    if let Value::Text(name) = key
        && let Some(member) = plain_member(value, name)
    {
        return Ok(member);
    }
    if let Some((array, index)) = EngineValue::in_value(value).zip(key.as_number().and_then(whole))
        && let Some(item) = array.at(index)
    {
        return Ok(item);
    }
    if let Some(entry) = EngineValue::in_value(value).and_then(|dictionary| dictionary.entry(key)) {
        return Ok(entry);
    }
    let owner = variant_of(value);
    let (kind, asked) = (owner.get_type(), key_variant(&owner, key)?);
    let is_dictionary = kind == VariantType::DICTIONARY;
    match (!is_dictionary || can_be_key(&owner, &asked)).then(|| raw::get(&owner, &asked)).flatten() {
        // Godot would bind the method to a copy of the value, beyond the reach of any check.
        Some(part)
            if part.get_type() == VariantType::CALLABLE
                && !is_dictionary
                && matches!(key, Value::Text(_)) =>
        {
            refuse(format!("{key} is a method of the {}, so it needs its parentheses", type_name(kind)))
        }
        Some(part) => Ok(EngineValue::inside(value, from_variant(&part))),
        None if is_dictionary && !is_named => Ok(Value::Null),
        None => Err(lacking(&owner, key)),
    }
}

pub(super) fn set(value: &Value, key: &Value, part: &Value) -> EngineResult<Option<Value>> {
    if let (Some(dictionary), Value::Number(number)) = (EngineValue::in_value(value), part)
        && dictionary.replace_number(key, *number)
    {
        return Ok(None);
    }
    let mut owner = variant_of(value).into_owned();
    let (kind, mut asked) = (owner.get_type(), key_variant(&owner, key)?);
    let wrong = |reason: String| EngineError::new(format!("the {}'s [{key:?}] {reason}", type_name(kind)));
    if collections::is_read_only(&owner) {
        return refuse(format!("the {} is read-only", type_name(kind)));
    }
    let current = match kind {
        VariantType::DICTIONARY if !can_be_key(&owner, &asked) => {
            return refuse(format!("the Dictionary cannot have {} as a key", key.type_name()));
        }
        VariantType::DICTIONARY => Variant::nil(),
        _ => raw::get(&owner, &asked).ok_or_else(|| lacking(&owner, key))?,
    };
    let is_shared = nesting::is_collection(&owner);
    let declared =
        if is_shared { collections::item_type(&owner) } else { Declared::of_kind(current.get_type()) };
    let mut written = declared.convert_any(part).map_err(wrong)?;
    if is_shared {
        // What holds an integer is meant to go on holding one.
        match kind {
            VariantType::DICTIONARY => (asked, written) = collections::entry_in(&owner, asked, written),
            _ => collections::store_like(&mut written, &[Some(current)]),
        }
        EngineValue::admit(value, &[key.clone(), part.clone()], &[asked.clone(), written.clone()])
            .map_err(wrong)?;
    }
    if !raw::set(&mut owner, &asked, &written) {
        return Err(wrong(format!("cannot be set to {}", part.type_name())));
    }
    // A packed array is shared too, but a property gives a copy, which must be written back.
    Ok((!is_shared).then(|| from_variant(&owner)))
}
