//! The arguments of the right type with which a built-in function would crash Godot or use up the memory.

use godot::prelude::*;
use luny_core::engine::EngineResult;

use super::refuse;
use crate::engine::collections;

/// The most characters or items that one call may ask for.
const MOST: i64 = 1 << 24;
/// The same for a `PackedByteArray`, which may hold a large image.
const MOST_BYTES: i64 = 1 << 28;

#[derive(Clone, Copy)]
enum Limit {
    /// The result has as many items as the argument says, or with a string after it that many times the string.
    Length,
    /// The argument repeats the receiver.
    Repeats,
    /// The result has the items of the receiver and of the argument.
    Appends,
    /// Each character of the receiver may become this argument.
    Expands(usize),
    /// The receiver stands between the argument's items.
    Joins,
    Index,
    /// The second argument divides.
    Divisor,
    /// The second argument, or the first if there is no other, is a `Variant.Type`.
    Type,
    Finite,
    ColorName,
}

fn limit(name: &str) -> Option<Limit> {
    Some(match name {
        "resize" | "lpad" | "rpad" | "pad_zeros" | "pad_decimals" | "decompress" => Limit::Length,
        "repeat" => Limit::Repeats,
        "append_array" | "+" => Limit::Appends,
        "replace" | "replacen" => Limit::Expands(1),
        "indent" => Limit::Expands(0),
        "join" => Limit::Joins,
        "get" | "set" | "remove_at" | "unicode_at" => Limit::Index,
        "posmod" => Limit::Divisor,
        "type_convert" | "type_string" => Limit::Type,
        "int" => Limit::Finite,
        "Color" => Limit::ColorName,
        _ => return None,
    })
}

/// Whether a function of this name needs [`check`].
pub(super) fn apply_to(name: &str) -> bool {
    limit(name).is_some()
}

fn length(variant: &Variant) -> Option<i64> {
    match variant.get_type() {
        VariantType::STRING => i64::try_from(variant.to::<GString>().len()).ok(),
        VariantType::DICTIONARY => None,
        _ => i64::try_from(collections::size(variant)?).ok(),
    }
}

/// How often `name` puts its argument into the string `receiver`.
fn expansions(receiver: &Variant, name: &str, first: &Variant) -> Option<i64> {
    let (method, sought) = match name {
        "replace" => ("count", first.clone()),
        "replacen" => ("countn", first.clone()),
        _ => ("count", "\n".to_variant()),
    };
    receiver.call(method, &[sought]).try_to().ok()
}

/// `arguments` have the types of their parameters. A global function has null as its `receiver`.
pub(super) fn check(receiver: &Variant, name: &str, arguments: &[Variant]) -> EngineResult {
    let (Some(limit), Some(first)) = (limit(name), arguments.first()) else { return Ok(()) };
    match objection(limit, receiver, name, first, arguments) {
        Some(reason) => refuse(format!("\"{name}\" {reason}")),
        None => Ok(()),
    }
}

fn objection(
    limit: Limit,
    receiver: &Variant,
    name: &str,
    first: &Variant,
    arguments: &[Variant],
) -> Option<String> {
    let integer = |variant: &Variant| variant.try_to::<i64>().ok();
    let size = match limit {
        Limit::Length => {
            integer(first)?.saturating_mul(arguments.get(1).and_then(length).unwrap_or(1).max(1))
        }
        Limit::Repeats => integer(first)?.saturating_mul(length(receiver)?.max(1)),
        Limit::Appends => length(receiver)? + length(first)?,
        Limit::Expands(index) => {
            length(receiver)?;
            expansions(receiver, name, first)?.saturating_mul(length(arguments.get(index)?)?)
        }
        Limit::Joins => length(receiver)?.saturating_mul(length(first)?),
        Limit::Index => {
            let (index, count) = (integer(first)?, length(receiver)?);
            let least =
                if name == "remove_at" && receiver.get_type() == VariantType::ARRAY { -count } else { 0 };
            return (!(least..count).contains(&index))
                .then(|| format!("cannot take the index {index}, because the size is {count}"));
        }
        Limit::Divisor => {
            return (integer(arguments.get(1)?)? == 0).then(|| "cannot divide by zero".to_owned());
        }
        Limit::Type => {
            let kind = integer(arguments.last()?)?;
            return (!(0..VariantType::MAX.ord().into()).contains(&kind))
                .then(|| format!("knows no type {kind}"));
        }
        Limit::Finite => {
            return (!first.try_to::<f64>().ok()?.is_finite()).then(|| format!("cannot be made of {first}"));
        }
        Limit::ColorName => {
            let name = first.try_to::<GString>().ok()?;
            return Color::from_string(&name).is_none().then(|| format!("knows no colour \"{name}\""));
        }
    };
    let most = if receiver.get_type() == VariantType::PACKED_BYTE_ARRAY { MOST_BYTES } else { MOST };
    match size {
        ..0 => Some(format!("cannot take {first}")),
        _ => (size > most).then(|| format!("would give {size} characters or items, and the limit is {most}")),
    }
}
