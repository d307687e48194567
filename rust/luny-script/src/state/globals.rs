//! What all scripts of a game share.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use luny_core::{ObjectId, Value};
use rustc_hash::FxHashMap;

use super::per_scene::SceneState;
use super::{LastChange, NamedCollections, References, Saving, SlotHistory};
use crate::source::Literal;

#[derive(Default)]
pub(crate) struct Global {
    pub value: RefCell<Value>,
    pub is_set: Cell<bool>,
    /// The constant first value of its first definition.
    pub first: RefCell<Option<Value>>,
    pub is_per_scene: Cell<bool>,
    pub scene: SceneState,
    pub saving: RefCell<Option<Saving>>,
    pub last_change: RefCell<LastChange>,
}

impl Global {
    /// Assignments go through [`Game::assign`](super::Game::assign), which knows about scenes.
    pub fn set(&self, value: Value) {
        self.is_set.set(true);
        self.value.replace(value);
    }

    pub fn set_if_unset(&self, value: Value) {
        if !self.is_set.get() {
            self.set(value);
        }
    }

    /// One whose first value is computed is left unset.
    pub fn reset(&self) {
        let first = self.scene.forget().unwrap_or_else(|| self.first.borrow().clone());
        self.is_set.set(first.is_some());
        self.value.replace(first.unwrap_or_default().unfolded_copy());
    }
}

#[derive(Default)]
pub(crate) struct Globals {
    /// Whether a script has a routine that ignores the time scale.
    pub needs_real_time: Cell<bool>,
    cells: RefCell<BTreeMap<String, Rc<Global>>>,
    shared: RefCell<FxHashMap<TypeId, Rc<dyn Any>>>,
    /// The whole state of the random generator.
    pub seed: Cell<u64>,
    pub references: References,
    pub named_collections: NamedCollections,
    pub slots: SlotHistory,
    /// For each node that a camera follows, the node of the behaviour that asked for it.
    pub followers: RefCell<FxHashMap<ObjectId, ObjectId>>,
}

impl Globals {
    pub fn cell(&self, name: &str) -> Rc<Global> {
        let known = self.cells.borrow().get(name).cloned();
        known.unwrap_or_else(|| self.cells.borrow_mut().entry(name.to_owned()).or_default().clone())
    }

    pub fn get(&self, name: &str) -> Value {
        self.cells.borrow().get(name).map(|global| global.value.borrow().clone()).unwrap_or_default()
    }

    pub fn all(&self) -> Vec<(String, Rc<Global>)> {
        self.cells.borrow().iter().map(|(name, global)| (name.clone(), global.clone())).collect()
    }

    pub fn shared<T: Any + Default>(&self) -> Rc<T> {
        let shared = self
            .shared
            .borrow_mut()
            .entry(TypeId::of::<T>())
            .or_insert_with(|| Rc::new(T::default()))
            .clone();
        shared.downcast().expect("shared state is keyed by its type")
    }

    /// Lets go of every engine value, which must not outlive the engine.
    pub fn release(&self) {
        self.shared.take();
        self.references.clear();
        for (_, global) in self.all() {
            global.scene.release();
            let is_plain = Literal::of(&global.value.borrow()).is_some();
            if !is_plain {
                global.value.take();
            }
        }
    }
}
