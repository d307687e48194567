//! Hands out the slots of an instance, and names them for saved state and live edits.

use std::fmt::Write;

use super::Linker;
use crate::state::{Field, Part, PartId, SavedField, Slot};

impl Linker<'_> {
    pub(super) fn current_part(&mut self) -> &mut Part {
        &mut self.layout.parts[self.part.0]
    }

    /// Links something whose fields and slots belong to the part `key`, which is unique in the script.
    pub fn in_part<T>(&mut self, key: &str, link: impl FnOnce(&mut Self, PartId) -> T) -> T {
        let part = self.layout.open(key);
        let outer = std::mem::replace(&mut self.part, part);
        let linked = link(self, part);
        self.part = outer;
        linked
    }

    /// Adds a word to the current part's shape. A part with another shape is not loaded, and not kept by an edit.
    pub fn add_to_shape(&mut self, word: impl std::fmt::Display) {
        write!(self.current_part().shape, ".{word}").ok();
    }

    fn saved_field(&mut self, name: &str, choices: Option<u32>) -> Field {
        let (field, name) = (self.scratch_field(), self.layout.unique(self.part, name));
        self.current_part().fields.push(SavedField { name, field, choices, is_of_game: false });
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

    /// For a [`choice`](Self::choice) whose count was not known when it was made.
    pub(super) fn set_choices(&mut self, field: Field, count: u32) {
        if let Some(saved) = self.current_part().fields.iter_mut().rfind(|saved| saved.field.0 == field.0) {
            saved.choices = Some(count);
        }
    }

    /// A value in each instance. It is saved under `name`.
    pub fn slot(&mut self, name: &str) -> Slot {
        let (slot, name) = (self.scratch_slot(), self.layout.unique(self.part, name));
        self.current_part().slots.push((name, slot));
        slot
    }

    /// Like [`choice`](Self::choice) of two, for what means something only together with the rest of the game. A saved game
    /// keeps it, and a snapshot of one behaviour does not.
    pub fn game_flag(&mut self, name: &str) -> Field {
        let field = self.choice(name, 2);
        self.current_part().fields.last_mut().into_iter().for_each(|saved| saved.is_of_game = true);
        field
    }

    /// A number in each instance that is neither saved nor kept across an edit.
    pub fn scratch_field(&mut self) -> Field {
        self.layout.field(0.0)
    }

    /// A value in each instance that is neither saved nor kept across an edit.
    pub fn scratch_slot(&mut self) -> Slot {
        self.layout.slot()
    }
}
