//! What a script's use of Godot's arrays and dictionaries needs beyond their own methods.
//!
//! A script has one kind of number, but to a collection 2 and 2.0 differ. So an argument that is looked for takes
//! the form that the collection has.

use godot::builtin::{AnyArray, AnyDictionary};
use godot::meta::inspect::ElementType;
use godot::prelude::*;
use luny_core::Value;
use luny_core::engine::{EngineError, EngineResult};

use super::declared::Declared;
use super::values::{EngineValue, whole};
use super::{GodotEngine, raw, variants};

/// Whether it is an array, packed or not.
pub(super) fn is_array(variant: &Variant) -> bool {
    raw::variant_type(variant).ord() >= VariantType::ARRAY.ord()
}

pub(super) fn size(variant: &Variant) -> Option<usize> {
    let of_packed = || is_array(variant).then(|| variant.call("size", &[]).to());
    usize::try_from(variants::SIZE.ask(variant).or_else(of_packed)?).ok()
}

pub(super) fn is_read_only(variant: &Variant) -> bool {
    variants::IS_READ_ONLY.ask(variant).is_some_and(|answer| answer != 0)
}

/// The type of an array's items or of a dictionary's values.
pub(super) fn item_type(collection: &Variant) -> Declared {
    let kind = variants::VALUE_TYPE.kind(collection);
    if kind != VariantType::OBJECT {
        return Declared::of_kind(kind);
    }
    let typed = match collection.get_type() {
        VariantType::ARRAY => collection.to::<AnyArray>().element_type(),
        _ => collection.to::<AnyDictionary>().value_element_type(),
    };
    match typed {
        ElementType::Class(class) => Declared::of_class(&class.to_string()),
        ElementType::ScriptClass(class) => {
            let name = class.script().map(|script| script.get_global_name()).filter(|name| !name.is_empty());
            name.map_or(Declared::of_kind(VariantType::OBJECT), |name| Declared::of_class(&name.to_string()))
        }
        other => Declared::of_kind(other.variant_type()),
    }
}

/// Whether `key` has the type that the keys must have. Godot prints an error when asked for another.
pub(super) fn can_be_key(dictionary: &Variant, key: &Variant) -> bool {
    let kind = variants::KEY_TYPE.kind(dictionary);
    kind == VariantType::NIL || kind == key.get_type() || raw::converts(key.get_type(), kind)
}

/// The integer form of a whole float or vector.
pub(super) fn integer_form(variant: &Variant) -> Option<Variant> {
    let part = |part: f32| i32::try_from(whole(part.into())?).ok();
    Some(match variant.get_type() {
        VariantType::FLOAT => whole(variant.to())?.to_variant(),
        VariantType::VECTOR2 => {
            let Vector2 { x, y } = variant.to();
            Vector2i::new(part(x)?, part(y)?).to_variant()
        }
        VariantType::VECTOR3 => {
            let Vector3 { x, y, z } = variant.to();
            Vector3i::new(part(x)?, part(y)?, part(z)?).to_variant()
        }
        _ => return None,
    })
}

/// The form of `key` that `dictionary` has, if it has either.
pub(super) fn key_in(dictionary: &Variant, key: Variant) -> Variant {
    let is_there = |integer: &Variant| can_be_key(dictionary, &key) && variants::has_key(dictionary, integer);
    integer_form(&key).filter(is_there).unwrap_or(key)
}

/// The entry that `dictionary` is to get. A whole number or vector takes the form of the one that it replaces, or else
/// of the first entry's. The first key of all is an integer.
pub(super) fn entry_in(dictionary: &Variant, key: Variant, mut value: Variant) -> (Variant, Variant) {
    let mut key = key_in(dictionary, key);
    if !can_be_key(dictionary, &key) {
        return (key, value);
    }
    let neighbour = raw::get(dictionary, &key).or_else(|| {
        let first = dictionary.to::<AnyDictionary>().iter_shared().next();
        store_like(&mut key, &[Some(first.as_ref().map_or(0.to_variant(), |(key, _)| key.clone()))]);
        first.map(|(_, value)| value)
    });
    store_like(&mut value, &[neighbour]);
    (key, value)
}

/// The form of `item` that comes first in `items`, or with `is_last` last, from the index `from` on.
fn item_in(items: &Variant, item: Variant, from: Option<&Variant>, is_last: bool) -> Variant {
    let Some(integer) = integer_form(&item) else { return item };
    match variants::KEY_TYPE.kind(items) {
        VariantType::NIL => {}
        kind => return if kind == integer.get_type() { integer } else { item },
    }
    let place = |form: &Variant| {
        let arguments: Vec<Variant> = [form].into_iter().chain(from).cloned().collect();
        let index = raw::call(items, &if is_last { "rfind" } else { "find" }.into(), &arguments);
        let index = index.ok()?.try_to::<i64>().ok().filter(|index| *index >= 0)?;
        Some(if is_last { index } else { -index })
    };
    if place(&integer) > place(&item) { integer } else { item }
}

/// Gives `item` its integer form if all of `neighbours` have that type, and there is one.
pub(super) fn store_like(item: &mut Variant, neighbours: &[Option<Variant>]) {
    let is_like = |integer: &Variant| {
        neighbours
            .iter()
            .all(|other| other.as_ref().is_some_and(|other| other.get_type() == integer.get_type()))
    };
    if let Some(integer) = integer_form(item).filter(is_like) {
        *item = integer;
    }
}

/// Gives the arguments of a collection's `method` the forms that it has.
fn match_arguments(collection: &Variant, method: &str, arguments: &mut [Variant]) {
    match (collection.get_type(), method, &mut *arguments) {
        (
            VariantType::ARRAY,
            "append" | "push_back" | "push_front" | "insert" | "set" | "fill",
            [.., item],
        ) if variants::KEY_TYPE.kind(collection) == VariantType::NIL => {
            let items: AnyArray = collection.to();
            store_like(item, &[items.front(), items.back()]);
        }
        (VariantType::DICTIONARY, "set" | "get_or_add", [key, value]) => {
            return (*key, *value) = entry_in(collection, key.clone(), value.clone());
        }
        (VariantType::DICTIONARY, "get_or_add", [key]) => {
            return *key = entry_in(collection, key.clone(), Variant::nil()).0;
        }
        _ => {}
    }
    let [first, rest @ ..] = arguments else { return };
    *first = match (collection.get_type(), method) {
        (VariantType::DICTIONARY, "has" | "get" | "erase") => key_in(collection, first.clone()),
        (VariantType::DICTIONARY, "has_all") if first.get_type() == VariantType::ARRAY => {
            let keys = first.to::<AnyArray>();
            keys.iter_shared().map(|key| key_in(collection, key)).collect::<VarArray>().to_variant()
        }
        (VariantType::DICTIONARY, "find_key") => {
            item_in(&collection.to::<AnyDictionary>().values_array().to_variant(), first.clone(), None, false)
        }
        (VariantType::ARRAY, "has" | "find" | "rfind" | "erase") => {
            item_in(collection, first.clone(), rest.first(), method == "rfind")
        }
        (VariantType::ARRAY, "bsearch") => {
            let front = collection.to::<AnyArray>().front().map(|front| front.get_type());
            integer_form(first)
                .filter(|integer| Some(integer.get_type()) == front)
                .unwrap_or_else(|| first.clone())
        }
        _ => return,
    };
}

/// An array's `count` of a whole `item` in both its forms.
fn count(collection: &Variant, item: &Variant) -> Option<usize> {
    let (items, integer) = (collection.try_to::<AnyArray>().ok()?, integer_form(item)?);
    let is_same = |one: &Variant, form: &Variant| one.get_type() == form.get_type() && one == form;
    Some(items.iter_shared().filter(|one| is_same(one, item) || is_same(one, &integer)).count())
}

/// Checks what a method would put into the array or dictionary `collection`, which a script has as `value`, and gives
/// its arguments the forms that the collection has.
pub(super) fn prepare(
    value: &Value,
    collection: &Variant,
    method: &str,
    given: &[Value],
    arguments: &mut [Variant],
) -> EngineResult {
    let checked = match (method, arguments.last_mut()) {
        ("append" | "push_back" | "push_front" | "insert" | "set" | "fill" | "get_or_add", Some(last)) => {
            let is_item = method != "get_or_add" || given.len() == 2;
            let typed = given.last().filter(|_| is_item).map(|item| item_type(collection).convert_any(item));
            typed
                .map_or(Ok(()), |typed| typed.map(|typed| *last = typed))
                .and_then(|()| EngineValue::admit(value, given, arguments))
        }
        ("append_array" | "assign" | "merge", Some(_)) => EngineValue::admit_items_of(value, &arguments[0]),
        _ => Ok(()),
    };
    checked.map_err(|reason| EngineError::new(format!("an argument of \"{method}\" {reason}")))?;
    match_arguments(collection, method, arguments);
    Ok(())
}

/// The result of an array's method that Godot's own would get wrong: it counts one form of a number, and draws from a
/// generator that no seed of Luny's reaches.
pub(super) fn own_result(collection: &Variant, method: &str, arguments: &[Variant]) -> Option<Variant> {
    if !matches!(method, "count" | "pick_random" | "shuffle") {
        return None;
    }
    let items = collection.try_to::<AnyArray>().ok()?;
    if let [item] = arguments {
        return Some((count(collection, item)? as i64).to_variant());
    }
    let runner = GodotEngine::current()?.built_ins.runner.borrow().upgrade()?;
    if method == "pick_random" {
        return Some(runner.random_index(items.len()).and_then(|index| items.get(index)).unwrap_or_default());
    }
    let mut shuffled: Vec<_> = items.iter_shared().collect();
    for last in (1..shuffled.len()).rev() {
        shuffled.swap(last, runner.random_index(last + 1)?);
    }
    Some(collection.call("assign", &[shuffled.into_iter().collect::<VarArray>().to_variant()]))
}

/// Whether an array's method calls a function for its items.
pub(super) fn calls_back(method: &str) -> bool {
    method.ends_with("_custom") || matches!(method, "filter" | "map" | "reduce" | "any" | "all")
}

/// Makes such a call on a copy, because Godot crashes if the function changes the array's length.
pub(super) fn on_copy<T>(array: &Variant, is_const: bool, call: impl FnOnce(&Variant) -> T) -> T {
    let copy = array.call("duplicate", &[]);
    let outcome = call(&copy);
    if !is_const {
        array.call("assign", &[copy]);
    }
    outcome
}
