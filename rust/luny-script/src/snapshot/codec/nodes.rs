//! The nodes of a whole game by their numbers, since a spawned node's name differs from run to run.

use std::cell::RefCell;
use std::collections::BTreeSet;

use luny_core::ObjectId;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

use crate::snapshot::{Decoded, damaged};

#[derive(Default)]
pub(crate) struct NodeTable {
    /// For writing.
    numbers: FxHashMap<ObjectId, u32>,
    /// For reading. A node that could not be made again is none.
    nodes: Vec<Option<ObjectId>>,
    /// For writing: the resources that the engine has saved with their nodes.
    pub covered: RefCell<FxHashSet<ObjectId>>,
    /// What a save or a load has had to leave out.
    pub dropped: RefCell<BTreeSet<String>>,
}

impl NodeTable {
    pub fn for_writing(nodes: &[ObjectId]) -> Self {
        Self { numbers: nodes.iter().copied().zip(0..).collect(), ..Self::default() }
    }

    pub fn for_reading(nodes: Vec<Option<ObjectId>>) -> Self {
        Self { nodes, ..Self::default() }
    }

    pub fn number_of(&self, node: ObjectId) -> Option<u32> {
        self.numbers.get(&node).copied()
    }

    pub fn node(&self, number: usize) -> Option<ObjectId> {
        *self.nodes.get(number)?
    }

    pub fn decode(&self, number: &Json) -> Decoded<Option<ObjectId>> {
        let is_listed =
            |number: &f64| number.fract() == 0.0 && (0.0..self.nodes.len() as f64).contains(number);
        match number.as_f64().filter(is_listed) {
            Some(number) => Ok(self.node(number as usize)),
            None => damaged("a value names a node that the save does not list"),
        }
    }

    pub fn note_dropped(&self, what: String) {
        self.dropped.borrow_mut().insert(what);
    }
}
