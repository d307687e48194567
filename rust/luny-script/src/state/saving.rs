//! Which save slots a global belongs to, and what is known of the slots that the game has used.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Global;

/// Who says where a global is saved. A later one overrules an earlier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    CommonSlot,
    NamedSlot,
    Script,
    ScriptWithName,
}

/// Where a global is saved.
pub(crate) struct Saving {
    /// The one slot that it belongs to. Without one it is in every slot that no global names.
    slot: Option<String>,
    source: Source,
}

impl Saving {
    pub fn declare(global: &Global, slot: Option<&str>) {
        Self::claim(global, slot, if slot.is_some() { Source::ScriptWithName } else { Source::Script });
    }

    pub fn claim(global: &Global, slot: Option<&str>, source: Source) {
        let mut saving = global.saving.borrow_mut();
        if saving.as_ref().is_none_or(|saving| saving.source <= source) {
            *saving = Some(Self { slot: slot.map(str::to_owned), source });
        }
    }

    pub fn is_in(global: &Global, slot: Option<&str>) -> bool {
        global.saving.borrow().as_ref().is_some_and(|saving| saving.slot.as_deref() == slot)
    }

    /// Whether it has a slot of its own, and so belongs to no game.
    pub fn is_named(global: &Global) -> bool {
        global.saving.borrow().as_ref().is_some_and(|saving| saving.slot.is_some())
    }

    pub fn is_declared(global: &Global) -> bool {
        global.saving.borrow().as_ref().is_some_and(|saving| saving.source >= Source::Script)
    }
}

#[derive(Default)]
pub(crate) struct SlotHistory {
    /// The slot without a name that was last read or written.
    pub current: RefCell<Option<String>>,
    /// The slots that globals name and that have been read or written.
    pub named: RefCell<BTreeSet<String>>,
    /// The hash of each slot's text as last read or written, which need not be checked again.
    sound: RefCell<FxHashMap<String, u64>>,
    pub reported: RefCell<FxHashSet<String>>,
}

impl SlotHistory {
    pub fn note(&self, slot: &str, text: &str) {
        self.sound.borrow_mut().insert(slot.to_owned(), FxBuildHasher.hash_one(text));
    }

    /// A slot that holds a whole game is sound for no other kind of write, and the other way round.
    pub fn key_of_game(slot: &str) -> String {
        format!("{slot}/game")
    }

    pub fn is_sound(&self, slot: &str, text: &str) -> bool {
        self.sound.borrow().get(slot) == Some(&FxBuildHasher.hash_one(text))
    }
}
