//! Globals that are `PerScene()`.
//!
//! A game that swaps scenes by itself may let the new scene awake before it is the current one, and free the old one
//! afterwards. Until it is made current a new scene looks like any overlay, so what it assigns takes effect at once
//! and is also noted, to be done again on the first value. What the old scene assigns as it goes is ignored.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use luny_core::engine::{Presence, SceneRole};
use luny_core::{ObjectId, Value};
use rustc_hash::FxHashMap;

use super::{Flags, Game, Global, GlobalDefinition, Instance, Program};

/// What a scene has assigned to a global without being the current one.
#[derive(Default)]
struct Assigned {
    /// The last value that did not build on the one before.
    base: Option<Value>,
    /// What it has added to a number since.
    sum: f64,
    /// What it has added to a string since.
    text: String,
}

impl Assigned {
    fn note(&mut self, old: &Value, new: &Value, is_step: bool) {
        match (old, new) {
            (Value::Number(old), Value::Number(new)) if is_step => self.sum += new - old,
            (Value::Null, Value::Number(new)) if is_step => self.sum += new,
            (Value::Text(old), Value::Text(new)) if is_step => {
                self.text.push_str(new.get(old.len()..).unwrap_or_default());
            }
            _ => *self = Self { base: Some(new.clone()), ..Self::default() },
        }
    }

    fn applied_to(self, first: Value) -> Value {
        match self.base.unwrap_or(first) {
            Value::Number(number) => (number + self.sum).into(),
            Value::Null if self.sum != 0.0 => self.sum.into(),
            Value::Text(text) => format!("{text}{}", self.text).into(),
            other => other,
        }
    }
}

struct FromSlot {
    value: Value,
    /// A change in a list or map counts as an assignment, and only a copy shows it.
    as_read: Value,
}

#[derive(Default)]
pub(crate) struct SceneState {
    /// Whether a script of the current scene has defined it, and so `own_first` counts.
    has_own_first: Cell<bool>,
    /// That script's first value, if the build knows it.
    own_first: RefCell<Option<Value>>,
    /// Whether nothing has assigned it since the scene began.
    is_untouched: Cell<bool>,
    /// What a slot gave it, for the next scene to begin with.
    from_slot: RefCell<Option<FromSlot>>,
    by_scene: RefCell<FxHashMap<ObjectId, Assigned>>,
}

impl SceneState {
    /// For a reset. Gives the current scene's own first value, if it has one.
    pub fn forget(&self) -> Option<Option<Value>> {
        self.from_slot.take();
        self.has_own_first.get().then(|| self.own_first.borrow().clone())
    }

    pub fn release(&self) {
        self.from_slot.take();
        self.by_scene.take();
    }
}

impl Global {
    /// A scene with this root begins. Between the reset and what that scene has assigned already, `define` gives
    /// the global its first value.
    pub fn begin_scene(&self, root: Option<ObjectId>, define: impl FnOnce()) {
        let scene = &self.scene;
        let is_unchanged = |read: &FromSlot| !read.value.is_collection() || read.value == read.as_read;
        let from_slot = scene.from_slot.take().filter(is_unchanged).map(|read| read.value);
        let assigned = root.and_then(|root| scene.by_scene.borrow_mut().remove(&root));
        if !self.is_per_scene.get() {
            return;
        }
        scene.has_own_first.set(false);
        scene.is_untouched.set(from_slot.is_none());
        match from_slot {
            Some(value) => self.set(value),
            None => self.reset(),
        }
        define();
        if let Some(assigned) = assigned {
            let first = self.value.take();
            self.set(assigned.applied_to(first));
            scene.is_untouched.set(false);
        }
    }
}

impl GlobalDefinition {
    /// Makes this the current scene's own first value, unless it has one.
    pub fn offer(&self) {
        let scene = &self.global.scene;
        if self.is_per_scene && !scene.has_own_first.replace(true) {
            scene.own_first.replace(self.first.clone());
            let value = self.global.value.borrow().clone();
            let has_changed = value.is_collection()
                && self.global.first.borrow().as_ref().is_some_and(|first| *first != value);
            if scene.is_untouched.get() && !has_changed {
                self.global.reset();
            }
        }
    }
}

impl Program {
    /// An instance has entered the tree. Nothing that came with it is awake yet.
    pub fn offer_first_values(&self) {
        self.variables.global_definitions.iter().for_each(GlobalDefinition::offer);
    }
}

impl Game {
    /// Assigns a global for `instance`, or for the game's other code. `is_step` says that the value is the old one
    /// plus or minus something.
    #[inline]
    pub fn assign(&self, instance: Option<&Rc<Instance>>, global: &Global, value: Value, is_step: bool) {
        if !global.is_per_scene.get() || self.admit_assignment(instance, global, &value, is_step) {
            global.set(value);
        }
    }

    /// A game is mostly read on a title screen, so the value also lasts into the next scene.
    pub fn assign_from_slot(&self, instance: Option<&Rc<Instance>>, global: &Global, value: Value) {
        // The script that makes it `PerScene()` may not have run yet.
        self.admit_assignment(instance, global, &value, false);
        global.set(value.clone());
        global.scene.from_slot.replace(Some(FromSlot { as_read: value.deep_copy(), value }));
    }

    fn admit_assignment(
        &self,
        instance: Option<&Rc<Instance>>,
        global: &Global,
        value: &Value,
        is_step: bool,
    ) -> bool {
        let scene = &global.scene;
        match self.engine.scene_role(instance.and_then(|instance| instance.host.get())) {
            SceneRole::Leaving => return false,
            SceneRole::Former if instance.is_some_and(|instance| !instance.has(Flags::ACTIVE)) => {
                return false;
            }
            SceneRole::Other(root) => {
                let mut by_scene = scene.by_scene.borrow_mut();
                // Sweeping only before the table grows keeps this cheap for a game that adds bullets to the root.
                if by_scene.len() == by_scene.capacity() {
                    by_scene.retain(|root, _| self.engine.presence(*root) != Presence::Gone);
                }
                by_scene.entry(root).or_default().note(&global.value.borrow(), value, is_step);
            }
            SceneRole::Current | SceneRole::Former => drop(scene.from_slot.take()),
        }
        scene.is_untouched.set(false);
        true
    }
}
