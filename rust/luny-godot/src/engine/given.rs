//! The lists and maps that scripts give to behaviours which the runner does not have yet, as `.With` does.
//!
//! A node keeps its first values as variants, and a list would be only a copy there.

use std::cell::RefCell;

use godot::global::is_same;
use godot::prelude::*;
use luny_core::{ObjectId, Value};
use rustc_hash::FxHashMap;

use super::raw;
use super::values::{from_variant, to_variant};

/// For each behaviour node, the copies that it has and their originals.
#[derive(Default)]
pub(crate) struct Given(RefCell<FxHashMap<ObjectId, Vec<(Variant, Value)>>>);

impl Given {
    /// `value` for `node` to keep as a first value.
    pub(crate) fn give(&self, node: ObjectId, value: &Value) -> Variant {
        let variant = to_variant(value);
        if value.is_collection() {
            let mut all = self.0.borrow_mut();
            let is_full = all.len() == all.capacity();
            // A node may be freed without ever entering the tree. Its values are dropped after the borrow.
            let _freed =
                is_full.then(|| all.extract_if(|node, _| raw::node(*node).is_none()).collect::<Vec<_>>());
            all.entry(node).or_default().push((variant.clone(), value.clone()));
            drop(all);
        }
        variant
    }

    /// A first value of `node` as a script sees it.
    pub(crate) fn original(&self, node: ObjectId, variant: &Variant) -> Value {
        let all = self.0.borrow();
        let given = all.get(&node).into_iter().flatten().find(|(copy, _)| is_same(copy, variant));
        given.map_or_else(|| from_variant(variant), |(_, original)| original.clone())
    }

    /// The runner has `node` now.
    pub(crate) fn forget(&self, node: ObjectId) {
        let _given = self.0.borrow_mut().remove(&node);
    }
}
