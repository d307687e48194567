//! Lists and maps, and the engine's arrays and dictionaries.

mod list_methods;
mod map_methods;
mod methods;
mod order;

use luny_core::{List, Map, Value, suggest};
use luny_script::{Expr, Fault, FromValue, Origin, Outcome, Run, ShortCut, blocks};
pub(crate) use methods::{Method, call};
pub use methods::{changes_collection, collection_method, collection_methods};

blocks! {
    "Lists": impl ListBlocks for Expr {
        /// The number of items in a list or a map, or in one of Godot's arrays or dictionaries.
        "Count" fn count(&self) -> Expr {
            Expr::reading([self.only_read()], |list: Value| Ok(count(&list)? as f64)).with_short_cut(ShortCut::Size)
        }
        /// A new list with the same items, or a map's keys, in a random order.
        "Shuffled" fn shuffled(&self) -> Expr {
            Expr::of([self.only_read()], |run, list: Value| order::shuffled(run, items(run, &list)?.to_vec()))
                .with_origin(Origin::List(Origin::Item(self.only_read().origin().into()).into()))
        }
    }
}

/// Null is an empty list.
#[inline]
pub(crate) fn count(list: &Value) -> Outcome<usize> {
    let count = if matches!(list, Value::Null) { Some(0) } else { list.count() };
    count.ok_or_else(|| Fault::expected("a list", list))
}

/// The items that a list or an array has now, or the keys of a map or a dictionary. Null is an empty list.
///
/// Later changes do not show in the result, which must not be changed itself.
pub(crate) fn items(run: &Run, list: &Value) -> Outcome<List> {
    let is_ready = list.has_frozen_items();
    let items = match list {
        Value::List(list) => list.frozen(),
        Value::Map(map) => map.keys(),
        Value::Foreign(value) if value.count().is_some() => value.items().into(),
        other => count(other).map(|_| List::default())?,
    };
    run.spend_looks(if is_ready { 0 } else { 4 * items.len() })?;
    Ok(items)
}

/// Where `index` is among `count` items. A negative one counts from the end, as in GDScript.
#[inline(always)]
fn position(index: f64, count: usize) -> Option<usize> {
    let whole = index as i64;
    let position = if whole < 0 { whole + count as i64 } else { whole } as usize;
    (whole as f64 == index && position < count).then_some(position)
}

#[cold]
fn no_item(list: &List, index: f64) -> Fault {
    Fault::new(match list.len() {
        0 => format!("the list is empty, so it has no item {index}"),
        count => format!("the list has no item {index}; its items are 0 to {}", count - 1),
    })
}

/// `list[index]`.
#[inline(always)]
pub(crate) fn item(list: &List, index: f64) -> Outcome<Value> {
    position(index, list.len()).and_then(|position| list.get(position)).ok_or_else(|| no_item(list, index))
}

#[inline(always)]
fn set_item(list: &List, index: f64, value: Value) -> Outcome {
    list.set(position(index, list.len()).ok_or_else(|| no_item(list, index))?, value)?;
    Ok(())
}

#[inline(always)]
fn index(key: &Value) -> Outcome<f64> {
    key.as_number().map_or_else(|| f64::from_value(key), Ok)
}

#[cold]
fn no_member(owner: &Value, name: &Value) -> Fault {
    let name = name.to_string();
    if collection_method(matches!(owner, Value::Map(_)), &name).is_some() {
        return Fault::new(format!(
            "`{name}` is a method of {}, and needs its parentheses",
            owner.type_name()
        ));
    }
    let Value::Map(map) = owner else {
        return Fault::new(format!("a list has no member `{name}`; its items are read with `[0]`"));
    };
    let names: Vec<String> = map.keys().iter().take(1000).map(|key| key.to_string()).collect();
    let advice = suggest::nearest(&name, &names).map_or_else(
        || format!("with `[\"{name}\"]` a missing key reads as null"),
        |nearest| format!("did you mean `{nearest}`?"),
    );
    Fault::new(format!("the map has no key \"{name}\"; {advice}"))
}

/// `owner.key` if `is_named`, else `owner[key]`, for a list or a map.
#[inline(always)]
pub(crate) fn get(owner: &Value, key: &Value, is_named: bool) -> Outcome<Value> {
    match owner {
        Value::List(list) if !is_named => item(list, index(key)?),
        Value::Map(map) if !is_named => Ok(map.get(key).unwrap_or_default()),
        Value::Map(map) => map.get(key).ok_or_else(|| no_member(owner, key)),
        Value::List(_) => Err(no_member(owner, key)),
        other => Err(Fault::expected("a list or a map", other)),
    }
}

/// `owner[key] = value`, for a list or a map.
#[inline(always)]
pub(crate) fn set(owner: &Value, key: &Value, value: Value) -> Outcome {
    match owner {
        Value::List(list) => set_item(list, index(key)?, value),
        Value::Map(map) => Ok(map.insert(key, value)?),
        other => Err(Fault::expected("a list or a map", other)),
    }
}

/// `item in whole`: an item of a list or a key of a map. Nothing is in null.
#[inline]
pub(crate) fn contains(run: &Run, whole: &Value, item: &Value) -> Outcome<bool> {
    match (whole, item) {
        (Value::List(list), _) => Ok(list_methods::find(run, list, item, 0)?.is_some()),
        (Value::Map(map), _) => Ok(map.contains(item)),
        (Value::Null, _) => Ok(false),
        _ => Err(Fault::expected("a list, a map or a string after `in`", whole)),
    }
}

/// An argument that must be a list or one of the engine's arrays, as the items that it has now.
fn array(run: &Run, value: &Value) -> Outcome<Vec<Value>> {
    let items = match value {
        Value::List(list) => list.to_vec(),
        Value::Foreign(array) if array.count().is_some() && !array.is_dictionary() => array.items(),
        other => return Err(Fault::expected("a list", other)),
    };
    run.spend_items(items.len()).map(|()| items)
}

/// An argument that must be a map or one of the engine's dictionaries.
fn dictionary(run: &Run, value: &Value) -> Outcome<Map> {
    run.spend_items(value.count().unwrap_or(0).saturating_mul(4))?;
    match value {
        Value::Map(map) => Ok(map.clone()),
        Value::Foreign(foreign) if foreign.is_dictionary() => {
            let entry = |key: Value| Ok((key.clone(), foreign.member(&key)?));
            Ok(Map::new(foreign.items().into_iter().map(entry).collect::<Outcome<Vec<_>>>()?)?)
        }
        other => Err(Fault::expected("a map", other)),
    }
}

/// A copy in which no list or map is shared with the original, or within itself.
fn deep_duplicate(run: &Run, value: &Value) -> Outcome<Value> {
    value.check_repeats().map_err(|refused| Fault::new(format!("{refused} cannot be copied")))?;
    run.spend_items(2 * (value.total_items() + value.repeated_items()))?;
    Ok(value.unfolded_copy())
}
