//! The methods of a list. Where Godot prints an error and goes on, these fail.

use luny_core::{List, Value};
use luny_script::ir::operators::is_true;
use luny_script::{Fault, Outcome, Run};

use super::methods::{Entry, flag, hash, integer, is_untyped, methods};
use super::{array, deep_duplicate, item, no_item, order, position, set_item};
use crate::random;

pub(super) static ALL: &[Entry<List>] = methods! {
    reads size(0..=0) |_, list, _| list.len() as f64;
    reads is_empty(0..=0) |_, list, _| list.is_empty();
    reads get(1..=1) |_, list, given| item(list, from_start(&given[0])?)?;
    reads front(0..=0) |_, list, _| list.get(0).ok_or_else(|| empty("front"))?;
    reads back(0..=0) |_, list, _| list.get(list.len().wrapping_sub(1)).ok_or_else(|| empty("back"))?;
    reads pick_random(0..=0) |run, list, _| {
        list.get(random::index_below(run, list.len()).ok_or_else(|| empty("pick_random"))?)
    };

    changes append(1..=1) |_, list, given| list.push(given[0].clone())?;
    changes push_back(1..=1) |_, list, given| list.push(given[0].clone())?;
    changes push_front(1..=1) |_, list, given| list.insert(0, given[0].clone())?;
    changes append_array(1..=1) |run, list, given| list.extend(array(run, &given[0])?)?;
    changes insert(2..=2) |run, list, given| insert(run, list, integer(given.first(), 0)?, &given[1])?;
    changes set(2..=2) |_, list, given| set_item(list, from_start(&given[0])?, given[1].clone())?;
    changes assign(1..=1) |run, list, given| list.assign(array(run, &given[0])?)?;
    changes fill(1..=1) |run, list, given| {
        run.spend_items(list.len())?;
        list.assign(vec![given[0].clone(); list.len()])?
    };
    changes resize(1..=1) |run, list, given| resize(run, list, integer(given.first(), 0)?)?;
    changes clear(0..=0) |_, list, _| list.resize(0)?;
    changes pop_back(0..=0) |_, list, _| list.remove(list.len().wrapping_sub(1))?;
    changes pop_front(0..=0) |_, list, _| list.remove(0)?;
    changes pop_at(1..=1) |run, list, given| {
        if list.is_empty() { list.remove(0)? } else { take(run, list, integer(given.first(), 0)?)? }
    };
    changes remove_at(1..=1) |run, list, given| take(run, list, integer(given.first(), 0)?).map(drop)?;
    changes erase(1..=1) |run, list, given| {
        let found = find(run, list, &given[0], 0)?;
        found.map_or_else(|| Ok(list.remove(list.len())?), |index| take(run, list, index as i64)).map(drop)?
    };

    reads has(1..=1) |run, list, given| find(run, list, &given[0], 0)?.is_some();
    reads count(1..=1) |run, list, given| {
        pay_for_search(run, list, &given[0], list.len())?;
        list.items().iter().filter(|item| item.matches(&given[0])).count() as f64
    };
    reads find(1..=2) |run, list, given| or_minus_one(find(run, list, &given[0], start(list, given.get(1))?)?);
    reads rfind(1..=2) |run, list, given| {
        let end = end(list, given.get(1))?;
        let found = list.items().range(..end).rposition(|item| item.matches(&given[0]));
        pay_for_search(run, list, &given[0], end - found.unwrap_or(0)).map(|()| or_minus_one(found))?
    };
    reads find_custom(1..=2) |run, list, given| {
        or_minus_one(search(run, list, start(list, given.get(1))?..list.len(), &given[0], true)?)
    };
    reads rfind_custom(1..=2) |run, list, given| {
        or_minus_one(search(run, list, (0..end(list, given.get(1))?).rev(), &given[0], true)?)
    };
    reads any(1..=1) |run, list, given| search(run, list, 0..list.len(), &given[0], true)?.is_some();
    reads all(1..=1) |run, list, given| search(run, list, 0..list.len(), &given[0], false)?.is_none();
    reads filter(1..=1) |run, list, given| {
        let mut kept = Vec::new();
        for item in list.iter() {
            if holds(run, &given[0], std::slice::from_ref(&item))? {
                kept.push(item);
            }
        }
        List::new(kept)?
    };
    reads map(1..=1) |run, list, given| {
        List::new(list.iter().map(|item| invoke(run, &given[0], &[item])).collect::<Outcome<_>>()?)?
    };
    reads reduce(1..=2) |run, list, given| {
        let mut items = list.iter();
        let first = given.get(1).filter(|first| !matches!(first, Value::Null)).cloned().or_else(|| items.next());
        items.try_fold(first.unwrap_or_default(), |sum, item| invoke(run, &given[0], &[sum, item]))?
    };

    reads min(0..=0) |run, list, _| order::extreme(run, list, false)?;
    reads max(0..=0) |run, list, _| order::extreme(run, list, true)?;
    reads bsearch(1..=2) |run, list, given| order::bisect(run, list, &given[0], None, flag(given.get(1), true)?)?;
    reads bsearch_custom(2..=3) |run, list, given| {
        order::bisect(run, list, &given[0], Some(&given[1]), flag(given.get(2), true)?)?
    };
    changes sort(0..=0) |run, list, _| list.assign(order::sorted(run, list.to_vec())?)?;
    changes sort_custom(1..=1) |run, list, given| order::sort_by(run, list, &given[0])?;
    changes shuffle(0..=0) |run, list, _| list.assign(order::shuffled(run, list.to_vec())?)?;
    changes reverse(0..=0) |run, list, _| {
        run.spend_items(list.len())?;
        let reversed = list.items().iter().rev().cloned().collect();
        list.assign(reversed)?
    };

    reads duplicate(0..=1) |run, list, given| copy(run, list, flag(given.first(), false)?)?;
    reads duplicate_deep(0..=1) |run, list, _| copy(run, list, true)?;
    reads slice(1..=4) |run, list, given| slice(run, list, given)?;
    reads hash(0..=0) |run, list, _| hash(run, list.clone().into())?;
    changes make_read_only(0..=0) |_, list, _| list.make_read_only();
    reads is_read_only(0..=0) |_, list, _| list.is_read_only();

    // A list takes any item, so these answer as an untyped array does.
    reads is_typed(0..=0) |_, _, _| false;
    reads is_same_typed(1..=1) |_, _, given| is_untyped(&given[0], "is_typed")?;
    reads get_typed_builtin(0..=0) |_, _, _| 0;
    reads get_typed_class_name(0..=0) |_, _, _| "";
    reads get_typed_script(0..=0) |_, _, _| ();
};

fn empty(method: &str) -> Fault {
    Fault::new(format!("the list is empty, so `{method}` has no item to give"))
}

/// Unlike `[]`, Godot's `get` and `set` take no negative index.
fn from_start(index: &Value) -> Outcome<f64> {
    match integer(Some(index), 0)? {
        ..0 => {
            Err(Fault::new(format!("`get` and `set` count from the start; from the end it is `[{index}]`")))
        }
        index => Ok(index as f64),
    }
}

fn or_minus_one(index: Option<usize>) -> f64 {
    index.map_or(-1.0, |index| index as f64)
}

/// Calls a function that a method was given. Each call counts as a round of a loop.
pub(super) fn invoke(run: &Run, function: &Value, arguments: &[Value]) -> Outcome<Value> {
    run.spend_items(2)?;
    run.invoke(function, arguments)
}

pub(super) fn holds(run: &Run, function: &Value, arguments: &[Value]) -> Outcome<bool> {
    Ok(is_true(&invoke(run, function, arguments)?, Some(run.engine())))
}

/// The first of `indexes` for whose item `test` gives `wanted`.
fn search(
    run: &Run,
    list: &List,
    indexes: impl Iterator<Item = usize>,
    test: &Value,
    wanted: bool,
) -> Outcome<Option<usize>> {
    for index in indexes {
        // The test may have shortened the list.
        if let Some(item) = list.get(index)
            && holds(run, test, &[item])? == wanted
        {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// Where a search forwards begins.
fn start(list: &List, from: Option<&Value>) -> Outcome<usize> {
    Ok(usize::try_from(integer(from, 0)?).map_or(list.len(), |from| from.min(list.len())))
}

/// Just past where a search backwards begins. An index outside the list means its last item.
fn end(list: &List, from: Option<&Value>) -> Outcome<usize> {
    Ok(position(integer(from, -1)? as f64, list.len()).map_or(list.len(), |last| last + 1))
}

#[inline]
fn pay_for_search(run: &Run, list: &List, wanted: &Value, looks: usize) -> Outcome {
    match wanted {
        Value::List(_) | Value::Map(_) => {
            // No comparison goes further than the smaller of its two sides.
            let bound = looks.saturating_mul(1 + wanted.total_items());
            run.spend_looks(if bound > 1 << 16 {
                bound.min(Value::from(list.clone()).total_items())
            } else {
                bound
            })
        }
        _ => run.spend_looks(looks),
    }
}

#[inline]
pub(super) fn find(run: &Run, list: &List, wanted: &Value, from: usize) -> Outcome<Option<usize>> {
    let found = match wanted {
        Value::Number(number) if !number.is_nan() => list
            .items()
            .range(from..)
            .position(|item| matches!(item, Value::Number(other) if other == number)),
        _ => list.items().range(from..).position(|item| item.matches(wanted)),
    };
    pay_for_search(run, list, wanted, found.map_or(list.len() - from, |looks| looks + 1))?;
    Ok(found.map(|index| from + index))
}

/// The items on the shorter side of `index` have to move.
fn pay_for_gap(run: &Run, list: &List, index: usize) -> Outcome {
    run.spend_looks(index.min(list.len() - index) / 4)
}

/// Gives Godot's `OK`.
fn insert(run: &Run, list: &List, index: i64, item: &Value) -> Outcome<i32> {
    let count = list.len();
    let place = position(index as f64, count).or((index == count as i64).then_some(count));
    let refusal = || Fault::new(format!("a list of {count} items has no place {index} to insert at"));
    let place = place.ok_or_else(refusal)?;
    pay_for_gap(run, list, place)?;
    list.insert(place, item.clone())?;
    Ok(0)
}

fn take(run: &Run, list: &List, index: i64) -> Outcome<Option<Value>> {
    let place = position(index as f64, list.len()).ok_or_else(|| no_item(list, index as f64))?;
    pay_for_gap(run, list, place)?;
    Ok(list.remove(place)?)
}

/// Gives Godot's `OK`.
fn resize(run: &Run, list: &List, length: i64) -> Outcome<i32> {
    let refusal = |_| Fault::new(format!("a list cannot have {length} items"));
    let (before, length) = (list.len(), usize::try_from(length).map_err(refusal)?);
    list.resize(length)?;
    run.spend_items(length.saturating_sub(before)).map(|()| 0)
}

fn copy(run: &Run, list: &List, is_deep: bool) -> Outcome<Value> {
    if is_deep {
        return deep_duplicate(run, &list.clone().into());
    }
    run.spend_items(list.len()).map(|()| list.duplicate().into())
}

fn slice(run: &Run, list: &List, given: &[Value]) -> Outcome<Value> {
    let count = list.len() as i64;
    let (begin, end) = (integer(given.first(), 0)?, integer(given.get(1), i32::MAX.into())?);
    let (step, is_deep) = (integer(given.get(2), 1)?, flag(given.get(3), false)?);
    if step == 0 {
        return Err(Fault::new("`slice` cannot go in steps of 0"));
    }
    if count == 0 || if step < 0 { begin < -count } else { begin >= count } {
        return Ok(List::default().into());
    }
    let placed = |index: i64| if index < 0 { index + count } else { index };
    let (first, past) = (placed(begin.clamp(-count, count - 1)), placed(end.clamp(-count - 1, count)));
    if (past - first) * step.signum() < 0 {
        return Err(Fault::new(format!("`slice` cannot go from {begin} to {end} in steps of {step}")));
    }
    let length = (past - first).unsigned_abs().div_ceil(step.unsigned_abs());
    run.spend_items(length as usize)?;
    let part =
        List::new((0..length as i64).filter_map(|n| list.get((first + n * step) as usize)).collect())?.into();
    if is_deep { deep_duplicate(run, &part) } else { Ok(part) }
}
