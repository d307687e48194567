//! Sorting, shuffling and searching in order.

use std::cmp::Ordering;

use luny_core::{List, Value};
use luny_script::{Fault, Outcome, Run};

use super::list_methods::holds;
use crate::random;

/// How Godot's `<` orders two values. `None` if it does not.
fn compare(run: &Run, left: &Value, right: &Value) -> Outcome<Option<Ordering>> {
    let or_equal = |order: Option<Ordering>| order.unwrap_or(Ordering::Equal);
    Ok(Some(match (left, right) {
        (Value::Number(left), Value::Number(right)) => or_equal(left.partial_cmp(right)),
        (Value::Text(left), Value::Text(right)) => {
            run.spend_bytes(left.len().min(right.len()))?;
            left.as_str().cmp(right)
        }
        (Value::Bool(left), Value::Bool(right)) => left.cmp(right),
        (Value::Vector2(left), Value::Vector2(right)) => {
            or_equal(left.to_array().partial_cmp(&right.to_array()))
        }
        (Value::Vector3(left), Value::Vector3(right)) => {
            or_equal(left.to_array().partial_cmp(&right.to_array()))
        }
        (Value::List(one), Value::List(other)) => {
            for (one, other) in one.iter().zip(other.iter()) {
                run.spend_items(2)?;
                let order = compare(run, &one, &other)?.unwrap_or_else(|| rank(&one).cmp(&rank(&other)));
                if order.is_ne() {
                    return Ok(Some(order));
                }
            }
            one.len().cmp(&other.len())
        }
        (Value::Foreign(_), _) | (_, Value::Foreign(_)) => {
            let is_less =
                |left, right| Some(run.engine().operate("<", left, Some(right))?.ok()? == Value::Bool(true));
            return Ok(is_less(left, right)
                .zip(is_less(right, left))
                .map(|(less, greater)| greater.cmp(&less)));
        }
        _ => return Ok(None),
    }))
}

/// Values that `<` does not compare are ordered by their type, as Godot numbers them.
fn rank(value: &Value) -> u8 {
    match value {
        Value::Null => 0,
        Value::Bool(_) => 1,
        Value::Number(_) => 2,
        Value::Text(_) => 3,
        Value::Vector2(_) => 4,
        Value::Vector3(_) => 5,
        Value::Color(_) => 6,
        Value::Object(_) | Value::Foreign(_) => 7,
        Value::Map(_) => 8,
        Value::List(_) => 9,
    }
}

fn is_less(run: &Run, left: &Value, right: &Value) -> Outcome<bool> {
    Ok(compare(run, left, right)?.unwrap_or_else(|| rank(left).cmp(&rank(right))).is_lt())
}

/// A stable merge sort. The standard library's cannot stop at a fault, and may panic if `is_less` contradicts itself.
fn merge_sort(
    items: &mut [Value],
    spare: &mut Vec<Value>,
    is_less: &impl Fn(&Value, &Value) -> Outcome<bool>,
) -> Outcome {
    if items.len() < 2 {
        return Ok(());
    }
    let middle = items.len() / 2;
    merge_sort(&mut items[..middle], spare, is_less)?;
    merge_sort(&mut items[middle..], spare, is_less)?;
    spare.extend(items[..middle].iter_mut().map(std::mem::take));
    let mut right = middle;
    for (left, item) in spare.drain(..).enumerate() {
        while right < items.len() && is_less(&items[right], &item)? {
            items.swap(left + right - middle, right);
            right += 1;
        }
        items[left + right - middle] = item;
    }
    Ok(())
}

pub(super) fn sorted(run: &Run, mut items: Vec<Value>) -> Outcome<Vec<Value>> {
    run.spend_items(items.len() * items.len().max(2).ilog2() as usize / 2)?;
    let number = |item: &Value| item.as_number().filter(|number| !number.is_nan());
    if let Some(mut numbers) = items.iter().map(number).collect::<Option<Vec<f64>>>() {
        numbers.sort_unstable_by(f64::total_cmp);
        items.iter_mut().zip(numbers).for_each(|(item, number)| *item = number.into());
    } else {
        merge_sort(&mut items, &mut Vec::new(), &|left, right| is_less(run, left, right))?;
    }
    Ok(items)
}

/// Sorts a copy, so that the list is whole if `function` fails or looks at it.
pub(super) fn sort_by(run: &Run, list: &List, function: &Value) -> Outcome {
    run.spend_items(2 * list.len())?;
    let before = list.frozen();
    let mut items = before.to_vec();
    merge_sort(&mut items, &mut Vec::new(), &|left, right| {
        holds(run, function, &[left.clone(), right.clone()])
    })?;
    if Value::from(list.frozen()).identity() != Value::from(before).identity() {
        return Err(Fault::new("the function of `sort_custom` changed the list that it was sorting"));
    }
    Ok(list.assign(items)?)
}

pub(super) fn shuffled(run: &Run, mut items: Vec<Value>) -> Outcome<Vec<Value>> {
    run.spend_items(items.len())?;
    for last in (1..items.len()).rev() {
        items.swap(last, random::index_below(run, last + 1).unwrap_or(last));
    }
    Ok(items)
}

/// The least or the greatest item. Null if there is none, or if two cannot be compared.
pub(super) fn extreme(run: &Run, list: &List, is_greatest: bool) -> Outcome<Option<Value>> {
    run.spend_items(list.len())?;
    let (mut items, wanted) = (list.iter(), if is_greatest { Ordering::Greater } else { Ordering::Less });
    let Some(mut best) = items.next() else { return Ok(None) };
    for item in items {
        match compare(run, &item, &best)? {
            Some(order) if order == wanted => best = item,
            Some(_) => {}
            None => return Ok(None),
        }
    }
    Ok(Some(best))
}

/// Where `value` belongs in a sorted list: before or after the items that are equal to it.
pub(super) fn bisect(
    run: &Run,
    list: &List,
    value: &Value,
    function: Option<&Value>,
    is_before: bool,
) -> Outcome<f64> {
    let is_less = |left: &Value, right: &Value| match function {
        Some(function) => holds(run, function, &[left.clone(), right.clone()]),
        None => is_less(run, left, right),
    };
    let (mut low, mut high) = (0, list.len());
    while low < high {
        let middle = low.midpoint(high);
        let item = list.get(middle).unwrap_or_default();
        let is_further = if is_before { is_less(&item, value)? } else { !is_less(value, &item)? };
        (low, high) = if is_further { (middle + 1, high) } else { (low, middle) };
    }
    Ok(low as f64)
}
