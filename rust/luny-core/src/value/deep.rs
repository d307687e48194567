//! Work on a list or map with all that is in it.
//!
//! After `a = [a, a]` a hundred times, a hundred lists stand for 2^100. So each walk here remembers what it has seen,
//! and one that cannot, such as writing JSON, first asks [`Value::check_repeats`].

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::collection::{DEEPEST, MOST_ITEMS};
use super::{List, Map, Value};
use crate::error::{EngineError, EngineResult};

/// A string of this many bytes counts as one more item.
const BYTES_IN_AN_ITEM: usize = 256;

impl Value {
    /// The identity of a list or map that a walk may come upon again.
    pub(super) fn shared_identity(&self) -> Option<usize> {
        let holders = match self {
            Self::List(list) => Rc::strong_count(&list.0),
            Self::Map(map) => Rc::strong_count(&map.0),
            _ => 0,
        };
        self.identity().filter(|_| holders > 1)
    }

    /// The items of a list or map at all depths, or 0 for any other value. One that is in it twice counts once.
    pub fn total_items(&self) -> usize {
        fn count(value: &Value, seen: &mut FxHashSet<usize>) -> usize {
            let mut total = value.count().unwrap_or(0);
            value.for_children(|child| {
                if child.shared_identity().is_none_or(|identity| seen.insert(identity)) {
                    total += count(child, seen);
                }
            });
            total
        }
        if self.is_collection() { count(self, &mut FxHashSet::default()) } else { 0 }
    }

    /// How many more items it has when written out as a tree, because lists, maps or long strings are in it repeatedly.
    pub fn repeated_items(&self) -> usize {
        fn unfolded(value: &Value, sizes: &mut FxHashMap<usize, usize>, repeated: &mut usize) -> usize {
            let identity = match value {
                Value::Text(text) if text.len() >= BYTES_IN_AN_ITEM => Some(text.as_ptr().addr()),
                Value::List(_) | Value::Map(_) => value.shared_identity(),
                _ => return 0,
            };
            if let Some(size) = identity.and_then(|identity| sizes.get(&identity)) {
                *repeated = repeated.saturating_add(*size);
                return *size;
            }
            let add = |size: usize, item| size.saturating_add(unfolded(item, sizes, repeated));
            let size = match value {
                Value::List(list) => list.items().iter().fold(list.len(), add),
                Value::Map(map) => {
                    map.0.contents.borrow().iter().flat_map(<[_; 2]>::from).fold(map.len(), add)
                }
                Value::Text(text) => text.len() / BYTES_IN_AN_ITEM,
                _ => 0,
            };
            sizes.extend(identity.map(|identity| (identity, size)));
            size
        }
        let mut repeated = 0;
        if self.is_collection() {
            unfolded(self, &mut FxHashMap::default(), &mut repeated);
        }
        repeated
    }

    /// Call this before writing a value out as a tree. The error names the value: "a list or map that …".
    pub fn check_repeats(&self) -> EngineResult<()> {
        if self.repeated_items() > MOST_ITEMS {
            return Err(EngineError::new("a list or map that repeats more than 1,000,000 items in it"));
        }
        Ok(())
    }

    /// A copy in which every list and map is new and can be changed. One that was in it twice is still one.
    pub fn deep_copy(&self) -> Self {
        fn copy(value: &Value, copies: &mut FxHashMap<usize, Value>) -> Value {
            value.with_children(|child| {
                let Some(identity) = child.shared_identity() else { return copy(child, copies) };
                copies.get(&identity).cloned().unwrap_or_else(|| {
                    let new = copy(child, copies);
                    copies.insert(identity, new.clone());
                    new
                })
            })
        }
        copy(self, &mut FxHashMap::default())
    }

    /// Like [`deep_copy`](Self::deep_copy), but one that was in it twice becomes two, as in Godot. Only for a constant,
    /// or after [`check_repeats`](Self::check_repeats).
    pub fn unfolded_copy(&self) -> Self {
        self.with_children(Self::unfolded_copy)
    }

    /// The value itself, or a deep copy if it is a read-only list or map.
    pub fn writable(self) -> Self {
        match self.is_read_only() {
            false => self,
            true if self.check_repeats().is_ok() => self.unfolded_copy(),
            true => self.deep_copy(),
        }
    }

    /// An array or dictionary of the engine as a new list or map, at all depths. `None` for any other value, and for
    /// one that is past the limits of a list.
    pub fn adopted(&self) -> Option<Self> {
        fn adopt(value: &Value, levels: u8, room: &mut usize) -> Option<Value> {
            let Value::Foreign(foreign) = value else { return Some(value.clone()) };
            let Some(count) = foreign.count() else { return Some(value.clone()) };
            *room = room.checked_sub(count)?;
            let (levels, items) = (levels.checked_sub(1)?, foreign.items());
            if !foreign.is_dictionary() {
                let items = items.iter().map(|item| adopt(item, levels, room)).collect::<Option<_>>()?;
                return List::new(items).ok().map(Value::List);
            }
            let entry = |key: Value| Some((key.clone(), adopt(&foreign.member(&key).ok()?, levels, room)?));
            Map::new(items.into_iter().map(entry).collect::<Option<Vec<_>>>()?).ok().map(Value::Map)
        }
        let mut room = MOST_ITEMS;
        adopt(self, DEEPEST, &mut room).filter(|adopted| adopted.is_collection() && !self.is_collection())
    }

    /// A new list or map, with a `copy` of each that is directly in this one. Any other value stays as it is.
    fn with_children(&self, mut copy: impl FnMut(&Self) -> Self) -> Self {
        let is_flat = self.header().is_none_or(|header| !header.is_parent.get());
        let mut part = |part: &Self| if part.is_collection() { copy(part) } else { part.clone() };
        match self {
            Self::List(list) if is_flat => list.duplicate().into(),
            Self::Map(map) if is_flat => map.duplicate().into(),
            Self::List(list) => list.items().iter().map(part).collect::<List>().into(),
            Self::Map(map) => {
                let entries = map.0.contents.borrow();
                let copy = Map::new(entries.iter().map(|(key, value)| (key.clone(), part(value))));
                copy.expect("a copy is no larger or deeper than its original").into()
            }
            other => other.clone(),
        }
    }

    /// The same value, after making it and every list and map in it read-only. The walk stops at one that already is.
    pub fn into_constant(self) -> Self {
        fn freeze(value: &Value) {
            if value.header().is_some_and(|header| !header.is_read_only.replace(true)) {
                value.for_children(freeze);
            }
        }
        freeze(&self);
        self
    }
}
