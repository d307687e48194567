//! Computes first values at other times than their script's Awake.

use std::rc::Rc;

use luny_core::engine::SceneRole;
use luny_core::{ObjectId, Value};

use crate::state::{Flags, Game, Global, Instance, VariableInfo};

impl Game {
    /// Resets the globals that are per scene, and finds the saved nodes that the new scene brings.
    pub(super) fn begin_scene(&self) {
        let root = self.engine.begun_scene();
        for (_, global) in self.globals.all() {
            global.begin_scene(root, || self.define_for_scene(&global, root));
            let (value, is_saved) = (global.value.borrow().clone(), global.saving.borrow().is_some());
            if let Some(found) = self.globals.references.resolve(&value, is_saved, self.engine.as_ref()) {
                global.set(found);
            }
        }
    }

    /// A scene that was added before it was made current is awake already, and so are the autoloads.
    fn define_for_scene(&self, global: &Rc<Global>, root: Option<ObjectId>) {
        let is_in_scene = |instance: &Instance| {
            let mut line = std::iter::successors(instance.host.get(), |node| self.engine.parent(*node));
            root.is_some_and(|root| line.any(|node| node == root))
        };
        for group in self.schedule.groups().iter() {
            if let Some(definition) = group.program.variables.definition_of(global)
                && group.members().any(|instance| is_in_scene(&instance))
            {
                definition.offer();
            }
        }
        self.compute_global(global, is_in_scene);
        self.compute_global(global, |instance| {
            let role = self.engine.scene_role(instance.host.get());
            instance.has(Flags::ACTIVE) && !matches!(role, SceneRole::Former | SceneRole::Leaving)
        });
    }

    /// Gives those of `globals` that are unset the first value that a script which is in the game computes.
    pub fn compute_globals(&self, globals: &[Rc<Global>]) {
        for global in globals.iter().filter(|global| !global.is_set.get()) {
            self.compute_global(global, |instance| instance.has(Flags::ACTIVE));
            self.compute_global(global, |instance| !instance.has(Flags::DESTROYED));
        }
    }

    /// The same for one global, in an instance that `may_compute` accepts.
    fn compute_global(&self, global: &Rc<Global>, may_compute: impl Fn(&Instance) -> bool) {
        for group in self.schedule.groups().iter().filter(|_| !global.is_set.get()) {
            if let Some(definition) = group.program.variables.definition_of(global)
                && let Some(instance) = group.members().find(|instance| may_compute(instance))
            {
                self.session(&instance, |run| definition.initialiser.attempt(run));
            }
        }
    }

    /// Computes the first value of a variable of a spawn that waits to enter the tree. Awake then keeps it.
    #[cold]
    pub fn compute_early(&self, instance: &Rc<Instance>, name: &str) {
        if let Some(variable) = instance.program.variables.get(name)
            && self.engine.path(instance.node).is_none()
        {
            self.compute_variable(instance, variable);
        }
    }

    fn compute_variable(&self, instance: &Rc<Instance>, variable: &VariableInfo) {
        let Some(initialiser) = &variable.initialiser else { return };
        if instance.is_overridden(&variable.name) {
            return;
        }
        // Marked first, since a first value may read its own variable.
        instance.rare().overridden.borrow_mut().push(variable.name.clone());
        for input in &variable.inputs {
            self.compute_variable(instance, &instance.program.variables.all[*input]);
        }
        self.session(instance, |run| initialiser.attempt(run));
        // What needs the tree gives null, and has its next chance at Awake.
        if instance.store.get(variable.slot.0) == Value::Null {
            instance.rare().overridden.borrow_mut().retain(|name| *name != variable.name);
        }
    }
}
