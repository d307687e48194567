//! Where Godot turns values into text, they look as in `$"…"`: a whole number has no `.0`.

use std::fmt::Write;

use godot::prelude::*;
use luny_core::engine::{Engine, EngineError, EngineResult};
use luny_core::{List, Map, Text, Value};
use luny_script::ir::{limits, operators};

use super::refuse;
use crate::engine::copies::Copier;
use crate::engine::values::{checked_variant, from_variant};
use crate::engine::{GodotEngine, handles, raw};

pub(super) fn is_printer(function: &str) -> bool {
    function.starts_with("print") || matches!(function, "str" | "push_error" | "push_warning")
}

fn too_long() -> EngineError {
    EngineError::new("this string would be longer than the limit of 1 MiB")
}

fn printed(value: &Value) -> EngineResult<Text> {
    let engine = GodotEngine::current();
    operators::join(std::slice::from_ref(value), engine.as_deref().map(|it| it as &dyn Engine))
        .map_err(|_| too_long())
}

/// Each of `values` as a string.
pub(super) fn each(values: &[Value]) -> EngineResult<Vec<Value>> {
    let mut room = limits::STRING_BYTES;
    let print = |value| {
        let text = printed(value)?;
        room = room.checked_sub(text.len()).ok_or_else(too_long)?;
        Ok(text.into())
    };
    values.iter().map(print).collect()
}

/// The items of a list or of one of Godot's arrays.
fn items_of(value: &Value) -> Option<Vec<Value>> {
    match value {
        Value::List(list) => Some(list.to_vec()),
        Value::Foreign(array) if array.count().is_some() && !array.is_dictionary() => Some(array.items()),
        _ => None,
    }
}

/// The first argument of a string's `join`.
pub(super) fn parts_to_join(parts: &Value) -> EngineResult<Value> {
    items_of(parts).map_or_else(|| Ok(parts.clone()), |items| Ok(each(&items)?.into()))
}

/// The first argument of `format` on `template`.
pub(super) fn values_to_format(template: &str, values: &Value) -> EngineResult<Value> {
    let text = |value: &Value| {
        let text = printed(value)?;
        // A template may name one value at every third character.
        let is_huge = || template.matches('{').count().saturating_mul(text.len()) > 16 * limits::STRING_BYTES;
        if text.len() > 48 && is_huge() { Err(too_long()) } else { Ok(Value::from(text)) }
    };
    let entries = match (values, items_of(values)) {
        (Value::Map(map), _) => map.entries(),
        (Value::Foreign(table), None) if table.is_dictionary() => table
            .items()
            .into_iter()
            .map(|key| Ok((key.clone(), table.member(&key)?)))
            .collect::<EngineResult<_>>()?,
        // An item that is a list is a key and its value.
        (_, Some(items)) => {
            let item = |item: &Value| {
                items_of(item).map_or_else(
                    || text(item),
                    |pair| Ok(pair.iter().map(text).collect::<EngineResult<List>>()?.into()),
                )
            };
            return Ok(items.iter().map(item).collect::<EngineResult<List>>()?.into());
        }
        (other, None) => {
            return refuse(format!("\"format\" takes a list or a map, not {}", other.type_name()));
        }
    };
    let entries: Vec<_> =
        entries.iter().map(|(key, value)| Ok((text(key)?, text(value)?))).collect::<EngineResult<_>>()?;
    Ok(Map::new(entries).map_err(|error| EngineError::new(error.to_string()))?.into())
}

/// `value` for `JSON.stringify`.
pub(super) fn with_integers(value: &Value) -> EngineResult<Variant> {
    Copier::default()
        .with_integers()
        .checked(value)
        .map_err(|reason| EngineError::new(format!("the value {reason}")))
}

/// `template % values` without Godot, if that has only numbers, strings, and the likes of `%s`, `%02d` and `%.2f`.
fn format_simply(template: &str, values: &Value) -> Option<String> {
    let list = if let Value::List(list) = values { Some(list.items()) } else { None };
    let mut values = list.iter().flat_map(|items| items.iter()).chain(list.is_none().then_some(values));
    let (mut text, mut rest) = (String::with_capacity(template.len() + 16), template);
    while let Some((before, after)) = rest.split_once('%') {
        text.push_str(before);
        let digit = |digit: &u8| usize::from(digit - b'0');
        let (length, written) = match (after.as_bytes(), values.next()?) {
            ([b's', ..], Value::Text(part)) if !part.contains('\0') => (1, text.write_str(part)),
            (_, Value::Number(number)) if number.abs() < 1e9 => match after.as_bytes() {
                [b'd', ..] => (1, write!(text, "{}", *number as i64)),
                [b'0', width @ b'1'..=b'9', b'd', ..] => {
                    (3, write!(text, "{:01$}", *number as i64, digit(width)))
                }
                [b'.', places @ b'1'..=b'6', b'f', ..] => (3, write!(text, "{number:.0$}", digit(places))),
                _ => return None,
            },
            _ => return None,
        };
        rest = written.ok().filter(|()| text.len() <= limits::STRING_BYTES).map(|()| &after[length..])?;
    }
    text.push_str(rest);
    (values.next().is_none() && text.len() <= limits::STRING_BYTES).then_some(text)
}

/// `template % values`.
pub(super) fn format(template: &Text, values: &Value) -> EngineResult<Value> {
    if let Some(text) = format_simply(template, values) {
        return Ok(text.into());
    }
    // As in GDScript, a packed array is one value.
    let is_packed = matches!(values, Value::Foreign(array) if array.type_name() != "Array");
    let mut values = items_of(values).filter(|_| !is_packed).unwrap_or_else(|| vec![values.clone()]);
    let (mut characters, mut unused, mut length) = (template.chars(), values.iter_mut(), 0.0);
    while characters.any(|character| character == '%') {
        let mut width = 0.0;
        for character in characters.by_ref() {
            match (character, character.to_digit(10)) {
                (_, Some(digit)) => width = width * 10.0 + f64::from(digit),
                ('-' | '+' | 'u', _) => {}
                ('.', _) => length += std::mem::take(&mut width),
                ('*', _) => match unused.next() {
                    Some(Value::Number(number)) => width = number.abs(),
                    Some(other) => {
                        return refuse(format!("* in a format takes a number, not {}", other.type_name()));
                    }
                    None => {}
                },
                ('%', _) => break,
                _ => {
                    match unused.next() {
                        Some(value) if character == 's' => {
                            let text = printed(value)?;
                            length += text.len() as f64;
                            *value = text.into();
                        }
                        Some(unset @ Value::Null) => *unset = 0.into(),
                        _ => {}
                    }
                    break;
                }
            }
        }
        length += width;
        if length.is_nan() || length > limits::STRING_BYTES as f64 {
            return Err(too_long());
        }
    }
    let values =
        checked_variant(&values.into()).map_err(|reason| EngineError::new(format!("the list {reason}")))?;
    match raw::evaluate(VariantOperator::MODULO, &handles::interned_string(template).to_variant(), &values) {
        Ok(text) => Ok(from_variant(&text)),
        Err(reason) => refuse(format!("{template:?} cannot be filled in: {reason}")),
    }
}
