//! Keeps scripts from nesting Godot's arrays and dictionaries without end. Godot frees them by recursion, so a deep
//! one overflows the stack.

use godot::builtin::{AnyArray, AnyDictionary};
use godot::global::is_same;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::raw;

/// As deep as a script's own lists can be.
pub(super) const DEEPEST: usize = 128;

pub(super) fn refusal() -> String {
    format!("would nest lists, arrays and dictionaries more than {DEEPEST} deep")
}

pub(super) fn is_collection(variant: &Variant) -> bool {
    matches!(raw::variant_type(variant), VariantType::ARRAY | VariantType::DICTIONARY)
}

/// Whether `variant` has at most `levels` levels of collections.
pub(super) fn fits(variant: &Variant, levels: usize) -> bool {
    depth(variant, levels, &mut FxHashMap::default(), &mut |_| {}).is_some()
}

/// Checks that `item` has at most `levels` levels of collections, and that `owner` is none of them.
pub(super) fn check_inside(item: &Variant, owner: &Variant, levels: usize) -> Result<(), String> {
    if !is_collection(item) {
        return Ok(());
    }
    let mut holds_owner = false;
    let depth =
        depth(item, levels, &mut FxHashMap::default(), &mut |inner| holds_owner |= is_same(inner, owner));
    match depth {
        _ if holds_owner => Err("would make the collection contain itself".to_owned()),
        Some(_) => Ok(()),
        None => Err(refusal()),
    }
}

/// `None` if it is more than `most`. One collection can be in another many times, so `known` has those seen so far.
fn depth(
    variant: &Variant,
    most: usize,
    known: &mut FxHashMap<usize, usize>,
    visit: &mut dyn FnMut(&Variant),
) -> Option<usize> {
    if !is_collection(variant) {
        return Some(0);
    }
    visit(variant);
    let most_below = most.checked_sub(1)?;
    let (address, parts) = match variant.try_to::<AnyDictionary>() {
        Ok(entries) => {
            (raw::address_of_entries(&entries), [Some(entries.keys_array()), Some(entries.values_array())])
        }
        Err(_) => {
            let items: AnyArray = variant.to();
            (raw::address_of_items(&items), [Some(items), None])
        }
    };
    if let Some(depth) = address.and_then(|address| known.get(&address)) {
        return Some(*depth).filter(|depth| *depth <= most);
    }
    let mut deepest = 0;
    for item in parts.iter().flatten().flat_map(AnyArray::iter_shared) {
        deepest = deepest.max(depth(&item, most_below, known, visit)?);
    }
    known.extend(address.map(|address| (address, deepest + 1)));
    Some(deepest + 1)
}
