//! A block's way to variables by name: its own, the game's and those of other behaviours.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use luny_core::{ObjectId, Text, Value, suggest};
use luny_ir::{Fault, Outcome, Site};

use crate::state::{Flags, Instance, Packed, Program, Run, Slot, Store};

impl Run<'_> {
    /// A variable of this behaviour, looked up by name.
    pub fn variable(&self, name: &str) -> Value {
        self.instance.variable(name).unwrap_or_default()
    }

    /// Sets a variable of this behaviour by name.
    pub fn set_variable(&self, name: &str, value: impl Into<Value>) -> Outcome {
        self.instance.set_variable(name, value.into()).map_err(Fault::new)
    }

    /// A global, looked up by name.
    pub fn global(&self, name: &str) -> Value {
        self.game.globals.get(name)
    }

    /// Sets a global by name.
    pub fn set_global(&self, name: &str, value: impl Into<Value>) {
        self.game.assign(Some(self.instance), &self.game.globals.cell(name), value.into(), false);
    }
}

/// Where a program keeps a variable, if it has it.
struct Place {
    /// Held so that its address is not reused.
    program: Weak<Program>,
    slot: Option<Slot>,
    /// Whether a write needs no more than the slot.
    is_plain: bool,
}

/// One use of `object.Var[name]`. It remembers where the last few programs keep that variable.
pub struct VariableOf {
    name: Text,
    places: RefCell<Vec<Place>>,
    has_warned: Cell<bool>,
    site: Site,
}

impl VariableOf {
    const MOST_PLACES: usize = 8;

    /// For the variable of that name.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            places: RefCell::default(),
            has_warned: Cell::new(false),
            site: Site::SCRIPT,
        }
    }

    /// Says which block writes to it, for the debugger.
    pub fn at(self, site: Site) -> Self {
        Self { site, ..self }
    }

    #[inline]
    fn place(&self, instance: &Instance) -> (Option<Slot>, bool) {
        let is_its = |place: &&Place| place.program.as_ptr() == Rc::as_ptr(&instance.program);
        let known = self.places.borrow().iter().find(is_its).map(|place| (place.slot, place.is_plain));
        known.unwrap_or_else(|| self.look_up(&instance.program))
    }

    #[cold]
    fn look_up(&self, program: &Rc<Program>) -> (Option<Slot>, bool) {
        let (variable, mut places) = (program.variables.get(&self.name), self.places.borrow_mut());
        if places.len() == Self::MOST_PLACES {
            places.clear();
        }
        let slot = variable.map(|variable| variable.slot);
        let is_plain =
            variable.is_some_and(|variable| !variable.is_constant && variable.initialiser.is_none());
        places.push(Place { program: Rc::downgrade(program), slot, is_plain });
        (slot, is_plain)
    }

    #[inline]
    fn read(&self, instance: &Instance) -> Option<Value> {
        self.place(instance).0.map(|slot| instance.store.get(slot.0)).or_else(|| instance.extra(&self.name))
    }

    /// Whether one of the host's behaviours has it.
    pub fn exists(&self, run: &Run, host: ObjectId) -> bool {
        let has_it = |instance: &Rc<Instance>| {
            self.place(instance).0.is_some() || instance.extra(&self.name).is_some()
        };
        let is_known = run.game.by_host.borrow().get(&host).map(|siblings| siblings.iter().any(has_it));
        is_known.unwrap_or_else(|| run.engine().dormant_variable(host, &self.name).is_some())
    }

    /// Reads it from the first of the host's behaviours that has it.
    #[inline]
    pub fn get(&self, run: &Run, host: ObjectId) -> Value {
        // Nearly every host has one behaviour, and its variable a plain value.
        if let Some([only]) = run.game.by_host.borrow().get(&host).map(|siblings| &siblings[..])
            && let (Some(slot), _) = self.place(only)
            && let packed = Packed::read(Store::cells(&only.store.words, slot.0))
            && packed.0[0] != Packed::NULL
            && let Some(plain) = packed.unpack(Value::copied)
        {
            return plain;
        }
        self.get_any(run, host)
    }

    #[inline(never)]
    fn get_any(&self, run: &Run, host: ObjectId) -> Value {
        let first = |siblings: &[Rc<Instance>]| siblings.iter().find_map(|instance| self.read(instance));
        match run.game.by_host.borrow().get(&host).and_then(|siblings| first(siblings)) {
            Some(Value::Null) | None => {}
            Some(known) => return known,
        }
        self.get_unset(run, host)
    }

    /// The host may be a spawn that has yet to awake.
    fn get_unset(&self, run: &Run, host: ObjectId) -> Value {
        let known = run.game.instances_of(host).iter().find_map(|instance| {
            if !instance.has(Flags::AWAKE) {
                run.game.compute_early(instance, &self.name);
            }
            self.read(instance)
        });
        known.or_else(|| run.engine().dormant_variable(host, &self.name)).unwrap_or_default()
    }

    /// Writes it in every behaviour of the host that has it, else in its first.
    pub fn set(&self, run: &Run, host: ObjectId, value: Value) -> Outcome {
        let (name, instances) = (&self.name, run.game.instances_of(host));
        let Some(first) = instances.first() else { return self.set_dormant(run, host, &value) };
        let mut is_set = false;
        for instance in &instances {
            match self.place(instance) {
                (Some(slot), true) => {
                    run.writing_to(instance, self.site, || instance.store.set(slot.0, value.clone()))
                }
                (None, _) if instance.extra(name).is_none() => continue,
                _ => run
                    .writing_to(instance, self.site, || instance.set_variable(name, value.clone()))
                    .map_err(Fault::new)?,
            }
            is_set = true;
        }
        if is_set {
            return Ok(());
        }
        first.set_variable(name, value).map_err(Fault::new)?;
        self.expect_in(run, host)
    }

    /// The host has never been in the tree, so only its scripts' outlines tell what it has.
    fn set_dormant(&self, run: &Run, host: ObjectId, value: &Value) -> Outcome {
        let (name, engine) = (&self.name, run.engine());
        let is_settled = self.has_warned.get() || engine.dormant_variable(host, name).is_some();
        if !engine.set_dormant_variable(host, name, value) {
            return run.lacks_behaviour(host, &format!("keep the variable \"{name}\""));
        }
        let others = if is_settled { None } else { engine.dormant_variables_besides(host, name) };
        others.map_or(Ok(()), |others| self.warn(run, host, others.iter().map(String::as_str)))
    }

    /// A warning if the host has scripts and none of them mentions the variable.
    #[inline]
    pub fn expect_in(&self, run: &Run, host: ObjectId) -> Outcome {
        let has_it = |instance: &Rc<Instance>| self.place(instance).0.is_some();
        let is_known =
            run.game.by_host.borrow().get(&host).is_none_or(|siblings| siblings.iter().any(has_it));
        if is_known { Ok(()) } else { self.lacking(run, host) }
    }

    /// Why the host lacks it, if one of its scripts gives that name to a value.
    #[cold]
    pub fn as_named_value(&self, run: &Run, host: ObjectId) -> Option<Fault> {
        let (name, instances) = (self.name.as_str(), run.game.instances_of(host));
        let mut programs = instances.iter().map(|instance| &instance.program);
        let script = &programs.find(|it| it.variables.named_values.borrow().contains_key(name))?.source.name;
        let advice = format!("write `let {name} = …` there to make it a variable");
        Some(Fault::new(format!("in {script}, `var {name}` only names a value; {advice}")))
    }

    #[cold]
    fn lacking(&self, run: &Run, host: ObjectId) -> Outcome {
        // Setting a name that only stands for a value has a warning of its own.
        if self.has_warned.get() || self.as_named_value(run, host).is_some() {
            return Ok(());
        }
        let instances = run.game.instances_of(host);
        let variables = instances.iter().flat_map(|instance| &instance.program.variables.all);
        self.warn(run, host, variables.map(|variable| variable.name.as_str()))
    }

    #[cold]
    fn warn<'a>(&self, run: &Run, host: ObjectId, variables: impl Iterator<Item = &'a str>) -> Outcome {
        self.has_warned.set(true);
        let (name, hint) = (self.name.as_str(), suggest::hint(&self.name, variables));
        let node = run.engine().name(host).unwrap_or_default();
        Err(Fault::warning(format!("no script of \"{node}\" has a variable \"{name}\"{hint}")))
    }
}
