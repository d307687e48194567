//! Puts a behaviour under another program: a live edit keeps its state by name, another script starts afresh.

use std::rc::Rc;

use luny_core::Value;
use luny_core::engine::Lifecycle;

use crate::state::{Flags, Game, Instance, Notice, Part, PartId, Program, Run};

impl Game {
    pub(super) fn apply_edits(&self) {
        if self.pending.has_edits.take() {
            self.instances().iter().for_each(|instance| self.follow_edit(instance));
        }
    }

    pub(super) fn follow_edit(&self, instance: &Rc<Instance>) {
        let latest = instance.program.latest();
        if Rc::ptr_eq(&latest, &instance.program) || instance.has(Flags::DESTROYED) {
            return;
        }
        // A script with errors has run nothing, so there is nothing to keep.
        if instance.program.source.has_errors() || !instance.has(Flags::AWAKE) {
            self.restart(instance, latest);
        } else {
            self.migrate(instance, latest);
        }
    }

    /// A dormant instance of `program` that takes the place of `old`, which is released.
    fn succeed(&self, old: &Rc<Instance>, program: Rc<Program>) -> Rc<Instance> {
        let new = self.new_instance(program, old.id, old.node, old.handle.clone());
        new.flags.set(
            old.flags.get() & (Flags::HOOKED | Flags::DOOMED | Flags::WATCHED | Flags::HOOK_ANNOUNCED).0,
        );
        new.set(Flags::WAS_PAUSED, old.has(Flags::WAS_PAUSED));
        new.set(Flags::HEARS_HANDLED, old.has(Flags::HEARS_HANDLED));
        new.hooks.set(old.hooks.get());
        new.activity.set(old.activity.get());
        new.order.set(old.order.get());
        new.serial.set(old.serial.get());
        let bindings = old.program.bindings.borrow();
        let binding = &bindings[usize::from(old.binding.get())];
        let (device, pattern) = (binding.device, binding.pattern.clone());
        drop(bindings);
        self.bind_input(&new, device, &pattern);
        // It takes the old one's place among the host's behaviours.
        new.replace_host(old.replace_host(None));
        if let Some(siblings) = self.by_host.borrow_mut().get_mut(&new.host.get().unwrap_or(new.node)) {
            siblings
                .iter_mut()
                .filter(|sibling| Rc::ptr_eq(sibling, old))
                .for_each(|place| *place = new.clone());
        }
        self.release(old);
        old.handle.upgrade().inspect(|handle| drop(handle.instance.replace(new.clone())));
        new
    }

    /// Ends the old script and starts the new one. The engine-side script lives on and is told nothing.
    pub(super) fn restart(&self, old: &Rc<Instance>, program: Rc<Program>) {
        let (was_awake, was_ready) = (old.has(Flags::AWAKE), old.has(Flags::READY));
        if was_awake {
            self.session(old, |run| self.end_script(run));
        }
        if old.has(Flags::DESTROYED) {
            return;
        }
        let new = self.succeed(old, program);
        for (name, value) in old.variables() {
            let own = old.program.variables.get(&name);
            let is_override = own.is_none_or(|own| {
                (own.is_exported || !was_awake) && own.first.clone().unwrap_or_default() != value
            });
            if is_override {
                new.set_variable(&name, value).ok();
            }
        }
        if let Some(state) = old.rare.get().and_then(|rare| rare.state_to_load.take()) {
            new.rare().state_to_load.replace(Some(state));
        }
        if was_awake {
            let told = 1 << Lifecycle::Awake as u8 | u8::from(was_ready) << Lifecycle::Ready as u8;
            new.hooks.set(new.hooks.get() & !told);
            self.awake(&new);
        }
    }

    fn end_script(&self, run: &Run) {
        let (instance, program) = (run.instance, &run.instance.program);
        let handlers = |event: Lifecycle| program.handlers.lifecycle[event as usize].iter();
        let goes_on = || !instance.has(Flags::DESTROYED);
        if instance.set(Flags::ANNOUNCED, false) {
            handlers(Lifecycle::Disabled).filter(|_| goes_on()).for_each(|steps| _ = steps.attempt(run));
        }
        program.turns.iter().for_each(|routine| routine.code(run).body.clean_up(run));
        handlers(Lifecycle::Destroyed).filter(|_| goes_on()).for_each(|steps| _ = steps.attempt(run));
    }

    fn migrate(&self, old: &Rc<Instance>, program: Rc<Program>) {
        let counterpart = |part: PartId| {
            let part = &old.program.layout.parts[part.0];
            program.layout.matching(&part.key, &part.shape)
        };
        let retire = |run: &Run| {
            let is_kept = |part| counterpart(part).is_some();
            old.program.turns.iter().for_each(|routine| routine.code(run).body.retire(run, &is_kept));
        };
        self.session(old, retire);
        // What the clean-up has set off may have entered another state that is gone. This time nothing follows.
        self.session(old, |run| {
            retire(run);
            let is_lasting = |notice: &Notice| !matches!(notice, Notice::Callback(..) | Notice::Event(_));
            old.rare.get().inspect(|rare| rare.queue.borrow_mut().retain(|(notice, _)| is_lasting(notice)));
        });
        if old.has(Flags::DESTROYED) {
            return;
        }
        self.with_run(old, |run| old.program.routines.iter().for_each(|code| code.set_ticking(run, false)));
        let lasting = Flags::AWAKE | Flags::ADMITTED | Flags::READY | Flags::ANNOUNCED | Flags::RESTORED;
        let lasting = lasting | Flags::OWES_READY_HOOK;
        let (flags, new) = (old.flags.get() & lasting.0, self.succeed(old, program.clone()));
        new.set(Flags(flags), true);
        for (index, part) in old.program.layout.parts.iter().enumerate() {
            counterpart(PartId(index)).inspect(|counterpart| copy_part(old, part, &new, counterpart));
        }
        let mut kept = old.variables();
        // One that was only ever read takes the first value that the edit may have given it.
        kept.retain(|(name, value)| {
            *value != Value::Null || old.program.variables.get(name).is_none_or(|own| own.is_defined)
        });
        for (name, value) in &kept {
            // An untouched export follows its default, so that editing the number tunes the running game.
            let own = old.program.variables.get(name).filter(|own| own.is_exported && own.writes.is_empty());
            let is_retyped = || is_retyped(&old.program, &program, name, value);
            if own.is_none_or(|own| own.first.as_ref() != Some(value)) && !is_retyped() {
                new.restore_variable(name, value.clone());
            }
        }
        self.schedule.join(&new);
        self.derive(&new);
        self.session(&new, |run| {
            let gained = program
                .variables
                .all
                .iter()
                .filter(|variable| kept.iter().all(|(name, _)| *name != *variable.name));
            gained
                .filter_map(|variable| variable.initialiser.as_ref())
                .for_each(|steps| _ = steps.attempt(run));
            self.start_routines(run);
            self.connect(run);
        });
    }
}

fn copy_part(old: &Instance, part: &Part, new: &Instance, counterpart: &Part) {
    for to in &counterpart.fields {
        let from =
            part.fields.iter().find(|from| from.name == to.name).map(|from| old.store.number(from.field));
        if let Some(number) = from.filter(|number| to.choices.is_none_or(|count| *number < count.into())) {
            new.store.set_number(to.field, number);
        }
    }
    for (name, to) in &counterpart.slots {
        if let Some((_, from)) = part.slots.iter().find(|(other, _)| other == name) {
            new.store.set(to.0, old.store.get(from.0));
        }
    }
}

/// Whether an edit has given a variable a first value of another kind, which `value` is not of.
fn is_retyped(old: &Program, new: &Program, name: &str, value: &Value) -> bool {
    let earlier = old.variables.get(name).and_then(|old| old.kind());
    new.variables.get(name).is_some_and(|new| new.is_retyped(earlier, value))
}
