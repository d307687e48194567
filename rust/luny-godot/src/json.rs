//! Saved state as the dictionaries that `JSON.stringify` takes and `JSON.parse_string` gives.

use godot::global::Error;
use godot::prelude::*;
use serde_json::Value as Json;

use crate::engine::handles;
use crate::engine::values::type_name;

/// Also stops at a dictionary that holds itself.
const DEEPEST: usize = 512;

pub(crate) fn to_dictionary(json: &Json) -> VarDictionary {
    to_variant(json).try_to().unwrap_or_default()
}

pub(crate) fn to_variant(json: &Json) -> Variant {
    match json {
        Json::Null => Variant::nil(),
        Json::Bool(value) => value.to_variant(),
        Json::Number(number) => match number.as_i64() {
            Some(whole) => whole.to_variant(),
            None => number.as_f64().unwrap_or_default().to_variant(),
        },
        Json::String(text) => handles::string(text).to_variant(),
        Json::Array(items) => items.iter().map(to_variant).collect::<VarArray>().to_variant(),
        Json::Object(entries) => {
            let mut dictionary = VarDictionary::new();
            entries.iter().for_each(|(key, value)| dictionary.set(&handles::string(key), &to_variant(value)));
            dictionary.to_variant()
        }
    }
}

/// Hands `state` to `load`, and reports a refusal as an error of `method`.
pub(crate) fn load<E: ToString>(
    method: &str,
    state: &Variant,
    load: impl FnOnce(&Json) -> Result<(), E>,
) -> Error {
    match from_variant(state, DEEPEST).and_then(|json| load(&json).map_err(|error| error.to_string())) {
        Ok(()) => Error::OK,
        Err(reason) => {
            godot_error!("{method}: {reason}");
            Error::ERR_INVALID_DATA
        }
    }
}

fn from_variant(variant: &Variant, depth: usize) -> Result<Json, String> {
    let depth =
        depth.checked_sub(1).ok_or_else(|| format!("the state is nested more than {DEEPEST} deep"))?;
    Ok(match variant.get_type() {
        VariantType::NIL => Json::Null,
        VariantType::BOOL => variant.to::<bool>().into(),
        VariantType::INT => variant.to::<i64>().into(),
        // Godot's JSON parser makes a float of every number.
        VariantType::FLOAT => match variant.to::<f64>() {
            number if number.fract() == 0.0 && number.abs() < i64::MAX as f64 => (number as i64).into(),
            number => {
                serde_json::Number::from_f64(number).ok_or("the state holds a NaN or an infinity")?.into()
            }
        },
        VariantType::STRING | VariantType::STRING_NAME => variant.to_string().into(),
        VariantType::ARRAY => {
            let items = variant.to::<AnyArray>();
            Json::Array(items.iter_shared().map(|item| from_variant(&item, depth)).collect::<Result<_, _>>()?)
        }
        VariantType::DICTIONARY => {
            let entry =
                |(key, value): (Variant, Variant)| Ok((key.to_string(), from_variant(&value, depth)?));
            Json::Object(
                variant.to::<AnyDictionary>().iter_shared().map(entry).collect::<Result<_, String>>()?,
            )
        }
        other => {
            return Err(format!("the state holds a value of type {}, which no save has", type_name(other)));
        }
    })
}
