//! The methods of a map.

use luny_core::{List, Map, Value};
use luny_script::{Outcome, Run};

use super::methods::{Entry, flag, hash, is_untyped, methods};
use super::{array, deep_duplicate, dictionary, list_methods, order};

pub(super) static ALL: &[Entry<Map>] = methods! {
    reads size(0..=0) |_, map, _| map.len() as f64;
    reads is_empty(0..=0) |_, map, _| map.is_empty();
    reads has(1..=1) |_, map, given| map.contains(&given[0]);
    reads has_all(1..=1) |run, map, given| array(run, &given[0])?.iter().all(|key| map.contains(key));
    reads get(1..=2) |_, map, given| map.get(&given[0]).or_else(|| given.get(1).cloned());
    reads keys(0..=0) |run, map, _| run.spend_items(map.len()).map(|()| map.keys().duplicate())?;
    reads values(0..=0) |run, map, _| values(run, map)?;
    reads find_key(1..=1) |run, map, given| {
        list_methods::find(run, &values(run, map)?, &given[0], 0)?.and_then(|index| map.keys().get(index))
    };
    reads recursive_equal(2..=2) |run, map, given| {
        let (map, other) = (Value::from(map.clone()), Value::from(dictionary(run, &given[0])?));
        run.spend_comparison(&map, &other).map(|()| map == other)?
    };

    changes set(2..=2) |_, map, given| map.insert(&given[0], given[1].clone()).map(|()| true)?;
    changes get_or_add(1..=2) |_, map, given| match map.get(&given[0]) {
        Some(value) => value,
        None => {
            let default = given.get(1).cloned().unwrap_or_default();
            map.insert(&given[0], default.clone()).map(|()| default)?
        }
    };
    changes erase(1..=1) |_, map, given| map.remove(&given[0])?.is_some();
    changes clear(0..=0) |_, map, _| map.assign(&Map::default())?;
    changes assign(1..=1) |run, map, given| map.assign(&dictionary(run, &given[0])?)?;
    changes merge(1..=2) |run, map, given| map.merge(&dictionary(run, &given[0])?, flag(given.get(1), false)?)?;
    changes sort(0..=0) |run, map, _| {
        let entry = |key: Value| (key.clone(), map.get(&key).unwrap_or_default());
        map.assign(&Map::new(order::sorted(run, map.keys().to_vec())?.into_iter().map(entry))?)?
    };

    reads merged(1..=2) |run, map, given| {
        let merged = duplicate(run, map)?;
        merged.merge(&dictionary(run, &given[0])?, flag(given.get(1), false)?).map(|()| merged)?
    };
    reads duplicate(0..=1) |run, map, given| {
        if flag(given.first(), false)? { deep_duplicate(run, &map.clone().into())? } else { duplicate(run, map)?.into() }
    };
    reads duplicate_deep(0..=1) |run, map, _| deep_duplicate(run, &map.clone().into())?;
    reads hash(0..=0) |run, map, _| hash(run, map.clone().into())?;
    changes make_read_only(0..=0) |_, map, _| map.make_read_only();
    reads is_read_only(0..=0) |_, map, _| map.is_read_only();

    // A map takes any value and any of its kinds of key, so these answer as an untyped dictionary does.
    reads is_typed(0..=0) |_, _, _| false;
    reads is_typed_key(0..=0) |_, _, _| false;
    reads is_typed_value(0..=0) |_, _, _| false;
    reads is_same_typed(1..=1) |_, _, given| is_untyped(&given[0], "is_typed")?;
    reads is_same_typed_key(1..=1) |_, _, given| is_untyped(&given[0], "is_typed_key")?;
    reads is_same_typed_value(1..=1) |_, _, given| is_untyped(&given[0], "is_typed_value")?;
    reads get_typed_key_builtin(0..=0) |_, _, _| 0;
    reads get_typed_value_builtin(0..=0) |_, _, _| 0;
    reads get_typed_key_class_name(0..=0) |_, _, _| "";
    reads get_typed_value_class_name(0..=0) |_, _, _| "";
    reads get_typed_key_script(0..=0) |_, _, _| ();
    reads get_typed_value_script(0..=0) |_, _, _| ();
};

fn values(run: &Run, map: &Map) -> Outcome<List> {
    run.spend_items(map.len())?;
    Ok(List::new(map.values())?)
}

fn duplicate(run: &Run, map: &Map) -> Outcome<Map> {
    run.spend_items(2 * map.len()).map(|()| map.duplicate())
}
