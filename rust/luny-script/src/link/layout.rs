//! Hands out the slots of an instance, and names them for saved state and live edits.

use std::cell::RefCell;
use std::fmt::Write;

use luny_core::Value;

use rustc_hash::FxHashMap;

use super::Linker;
use crate::run::Word;
use crate::{Field, Slot};

/// A named piece of running state, such as one timer. Saved state and live edits match parts by name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PartId(pub(crate) usize);

pub(crate) struct SavedField {
    pub name: String,
    pub field: Field,
    /// For a field that is an index or a flag, the number of values it can have.
    pub choices: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Part {
    pub key: String,
    /// The labels of its tasks. A position in a tree means nothing in a tree of another shape.
    pub shape: String,
    pub fields: Vec<SavedField>,
    pub slots: Vec<(String, Slot)>,
    uses_of_name: FxHashMap<String, u32>,
}

impl Part {
    fn unique(&mut self, name: &str) -> String {
        let uses = self.uses_of_name.entry(name.to_owned()).or_default();
        *uses += 1;
        let mut unique = name.to_owned();
        if *uses > 1 {
            write!(unique, " {uses}").ok();
        }
        unique
    }
}

pub(crate) struct Layout {
    pub first_words: Vec<f64>,
    pub overflow_count: u32,
    pub parts: Vec<Part>,
    by_key: FxHashMap<String, PartId>,
    pub(super) current: PartId,
}

impl Layout {
    pub fn new() -> Self {
        let (first_words, parts, by_key, current) = Default::default();
        let mut layout = Self { first_words, overflow_count: 0, parts, by_key, current };
        layout.open("handlers");
        layout
    }

    fn open(&mut self, key: &str) -> PartId {
        *self.by_key.entry(key.to_owned()).or_insert_with(|| {
            self.parts.push(Part { key: key.to_owned(), ..Part::default() });
            PartId(self.parts.len() - 1)
        })
    }

    /// The part that continues one with this key and shape.
    pub fn matching(&self, key: &str, shape: &str) -> Option<&Part> {
        self.by_key.get(key).map(|id| &self.parts[id.0]).filter(|part| part.shape == shape)
    }

    pub fn new_overflow(&self) -> Box<[RefCell<Value>]> {
        (0..self.overflow_count).map(|_| RefCell::default()).collect()
    }

    pub fn word(&mut self, first: f64) -> Field {
        self.first_words.push(first);
        Field(self.first_words.len() as u32 - 1)
    }

    pub(super) fn current(&mut self) -> &mut Part {
        &mut self.parts[self.current.0]
    }
}

impl Linker<'_> {
    /// Links something whose fields and slots belong to the part `key`, which is unique in the script.
    pub fn in_part<T>(&mut self, key: &str, link: impl FnOnce(&mut Self, PartId) -> T) -> T {
        let part = self.layout.open(key);
        let outer = std::mem::replace(&mut self.layout.current, part);
        let linked = link(self, part);
        self.layout.current = outer;
        linked
    }

    /// Adds a word to the current part's shape. A part with another shape is not loaded, and not kept by an edit.
    pub fn add_to_shape(&mut self, word: impl std::fmt::Display) {
        write!(self.layout.current().shape, ".{word}").ok();
    }

    fn saved_field(&mut self, name: &str, choices: Option<u32>) -> Field {
        let (field, part) = (self.scratch_field(), self.layout.current());
        let name = part.unique(name);
        part.fields.push(SavedField { name, field, choices });
        field
    }

    /// A finite number, never negative, in each instance. It is saved under `name`.
    pub fn field(&mut self, name: &str) -> Field {
        self.saved_field(name, None)
    }

    /// A whole number below `count` in each instance, such as a flag or an index. It is saved under `name`.
    pub fn choice(&mut self, name: &str, count: usize) -> Field {
        self.saved_field(name, Some(count as u32))
    }

    /// A value in each instance. It is saved under `name`.
    pub fn slot(&mut self, name: &str) -> Slot {
        let (slot, part) = (self.scratch_slot(), self.layout.current());
        let name = part.unique(name);
        part.slots.push((name, slot));
        slot
    }

    /// A number in each instance that is neither saved nor kept across an edit.
    pub fn scratch_field(&mut self) -> Field {
        self.layout.word(0.0)
    }

    /// A value in each instance that is neither saved nor kept across an edit.
    pub fn scratch_slot(&mut self) -> Slot {
        self.layout.overflow_count += 1;
        Slot { word: self.layout.word(Word::NULL.0).0, overflow: self.layout.overflow_count - 1 }
    }
}
