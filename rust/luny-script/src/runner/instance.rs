//! One behaviour's running state under one program.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::ops::BitOr;
use std::rc::{Rc, Weak};

use luny_core::engine::{Connection, HostId};
use luny_core::input::Beat;
use luny_core::{ObjectId, Text, Value};

use super::group::Group;
use super::inspect::Note;
use super::{Activity, Notice, behaviour};
use crate::link::Program;
use crate::{Callback, Slot, Status, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Flags(pub u32);

impl Flags {
    pub const NONE: Self = Self(0);
    /// Active, and there since before the current phase.
    pub const LISTENING: Self = Self(1);
    /// Listening, ready and not paused.
    pub const STEPPING: Self = Self(1 << 1);
    /// Its routines want a turn in Update.
    pub const DUE_IN_UPDATE: Self = Self(1 << 2);
    pub const DUE_IN_HEARTBEAT: Self = Self(1 << 3);
    /// It has an engine-side script that wants some phase.
    pub const HOOKED: Self = Self(1 << 4);
    pub const AWAKE: Self = Self(1 << 5);
    pub const ACTIVE: Self = Self(1 << 6);
    pub const ADMITTED: Self = Self(1 << 7);
    pub const READY: Self = Self(1 << 8);
    /// Its Enabled handlers have run, and its Disabled handlers not since.
    pub const ANNOUNCED: Self = Self(1 << 9);
    /// The same for its engine-side script.
    pub const HOOK_ANNOUNCED: Self = Self(1 << 10);
    pub const DOOMED: Self = Self(1 << 11);
    pub const DESTROYED: Self = Self(1 << 12);
    /// Destroyed has run, so the engine may have reused its `HostId`.
    pub const RELEASED: Self = Self(1 << 13);
    /// In the middle of a handler.
    pub const BUSY: Self = Self(1 << 14);
    /// Notices wait for that handler to end.
    pub const QUEUED: Self = Self(1 << 15);
    pub const ADVANCING: Self = Self(1 << 16);
    pub const HALTED: Self = Self(1 << 17);
    /// Woken since its routines' turn began.
    pub const WOKEN: Self = Self(1 << 18);
    pub const RESUMED: Self = Self(1 << 19);
    /// It left the tree since the last phase.
    pub const DEPARTED: Self = Self(1 << 20);
    /// Its state was loaded from after Ready, so Ready's handlers must not run again.
    pub const RESTORED: Self = Self(1 << 21);
    pub const WATCHED: Self = Self(1 << 22);
    /// It is in the list of those that the next phase admits or makes ready.
    pub const ARRIVING: Self = Self(1 << 23);
    /// Its own Ready handler disabled it before the engine-side script had Ready.
    pub const OWES_READY_HOOK: Self = Self(1 << 24);
    /// Its host has had another behaviour with the same program.
    pub const HAS_TWIN: Self = Self(1 << 25);

    #[inline]
    pub fn due(beat: Beat) -> Self {
        if beat == Beat::Frame { Self::DUE_IN_UPDATE } else { Self::DUE_IN_HEARTBEAT }
    }
}

impl BitOr for Flags {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What few behaviours need, kept out of the others' memory.
#[derive(Default)]
pub(crate) struct Rare {
    /// Each with its place in a chain of events.
    pub queue: RefCell<VecDeque<(Notice, u32)>>,
    /// Variables that were set from outside and that the script does not mention.
    pub extras: RefCell<BTreeMap<String, Value>>,
    /// Variables with a computed first value that were set before Awake.
    pub overridden: RefCell<Vec<Text>>,
    pub connections: RefCell<Vec<(Callback, ObjectId, Text, Connection)>>,
    /// State that was loaded before Awake.
    pub state_to_load: RefCell<Option<serde_json::Value>>,
    pub test_outcome: RefCell<Option<Result<(), String>>>,
    pub notes: RefCell<VecDeque<Note>>,
    pub statuses: RefCell<BTreeMap<u32, Status>>,
}

/// What every phase touches comes first, to share a cache line.
#[repr(C)]
pub(crate) struct Instance {
    pub flags: Cell<u32>,
    pub id: HostId,
    pub words: Box<[Cell<f64>]>,
    pub program: Rc<Program>,
    pub host: Cell<Option<ObjectId>>,
    /// Its index in its group.
    pub position: Cell<u32>,
    /// Its index in the program's input bindings.
    pub binding: Cell<u16>,
    /// A bit for each `Lifecycle` event that its engine-side script wants.
    pub hooks: Cell<u8>,
    pub activity: Cell<Activity>,
    /// The values that do not fit into their words. One that holds only numbers and bools never gets this.
    pub overflow: OnceCell<Box<[RefCell<Value>]>>,
    pub group: RefCell<Option<Rc<Group>>>,
    pub node: ObjectId,
    pub order: Cell<i64>,
    /// Counts up in the order in which instances awoke.
    pub serial: Cell<u64>,
    pub handle: Weak<behaviour::Handle>,
    pub rare: OnceCell<Box<Rare>>,
}

impl Instance {
    pub(super) fn blank(program: Rc<Program>) -> Self {
        Self {
            flags: Cell::new(0),
            id: HostId(0),
            words: Box::default(),
            program,
            host: Cell::new(None),
            position: Cell::new(0),
            binding: Cell::new(0),
            hooks: Cell::new(0),
            activity: Cell::new(Activity::OutOfTree),
            overflow: OnceCell::new(),
            group: RefCell::new(None),
            node: ObjectId(0),
            order: Cell::new(0),
            serial: Cell::new(0),
            handle: Weak::new(),
            rare: OnceCell::new(),
        }
    }

    /// Whether any of `flags` is set.
    #[inline(always)]
    pub fn has(&self, flags: Flags) -> bool {
        self.flags.get() & flags.0 != 0
    }

    /// Returns whether any of them was set before.
    #[inline(always)]
    pub fn set(&self, flags: Flags, on: bool) -> bool {
        let before = self.flags.get();
        self.flags.set(if on { before | flags.0 } else { before & !flags.0 });
        before & flags.0 != 0
    }

    #[inline(always)]
    pub fn overflow(&self, slot: Slot) -> &RefCell<Value> {
        &self.overflow.get_or_init(|| self.program.layout.new_overflow())[slot.overflow as usize]
    }

    pub fn rare(&self) -> &Rare {
        self.rare.get_or_init(Box::default)
    }

    /// Notes a twin among the behaviours of the host that it is about to join.
    pub fn meet(&self, siblings: &[Rc<Self>]) {
        if let Some(twin) = siblings.iter().find(|sibling| Rc::ptr_eq(&sibling.program, &self.program)) {
            twin.set(Flags::HAS_TWIN, true);
            self.set(Flags::HAS_TWIN, true);
        }
    }

    /// Copies the flags that its group keeps as sets.
    pub fn publish(&self) {
        self.group.borrow().iter().for_each(|group| group.publish(self));
    }

    #[inline]
    pub fn set_due(&self, due: Flags) {
        let flags = self.flags.get() & !(Flags::DUE_IN_UPDATE | Flags::DUE_IN_HEARTBEAT).0 | due.0;
        if self.flags.replace(flags) != flags {
            self.publish();
        }
    }

    /// Has both phases visit it once, in which its routines ask again for what they need.
    pub fn wake(&self) {
        self.set(Flags::WOKEN, true);
        self.set_due(Flags::DUE_IN_UPDATE | Flags::DUE_IN_HEARTBEAT);
    }

    pub fn wake_time(&self, unit: Unit) -> Option<&Cell<f64>> {
        self.program.wake_times.map(|fields| &self.words[fields[unit as usize].0 as usize])
    }

    /// Whether the phase under way has come to its routine with this turn.
    #[inline]
    pub fn has_had_turn(&self, turn: u32) -> bool {
        self.group
            .borrow()
            .as_ref()
            .is_none_or(|group| group.progress.get() > Group::progress_at(self.position.get(), turn))
    }

    pub fn variable(&self, name: &str) -> Option<Value> {
        match self.program.variables.get(name) {
            Some(variable) => Some(variable.slot.load(self)),
            None => self.rare.get()?.extras.borrow().get(name).cloned(),
        }
    }

    pub fn set_variable(&self, name: &str, value: Value) -> Result<(), String> {
        let Some(variable) = self.program.variables.get(name) else {
            let named_at = self.program.variables.named_values.borrow_mut().remove(name);
            if let Some((file, line, column)) = named_at.map(|span| self.program.script.locate(span)) {
                let advice = format!("write `var {name} = Var.Define(\"{name}\", …)`");
                tracing::warn!(
                    file,
                    line,
                    "{file}:{line}:{column}: `{name}` only names a value, so setting it from outside changes nothing; {advice}"
                );
            }
            let old = self.rare().extras.borrow_mut().insert(name.to_owned(), value);
            drop(old);
            return Ok(());
        };
        if variable.is_constant {
            return Err(format!("\"{name}\" is a constant, so it cannot be written to"));
        }
        if variable.initialiser.is_some() && !self.has(Flags::AWAKE) && !self.is_overridden(&variable.name) {
            self.rare().overridden.borrow_mut().push(variable.name.clone());
        }
        variable.slot.store(self, value);
        Ok(())
    }

    pub fn is_overridden(&self, name: &Text) -> bool {
        self.rare.get().is_some_and(|rare| rare.overridden.borrow().contains(name))
    }

    /// Every variable but the constants that the build knows, the script's own first.
    pub fn variables(&self) -> Vec<(String, Value)> {
        let own = self
            .program
            .variables
            .all
            .iter()
            .filter(|variable| !variable.is_constant || variable.first.is_none());
        let extras = self.rare.get().map(|rare| rare.extras.borrow().clone()).unwrap_or_default();
        own.map(|variable| (variable.name.to_string(), variable.slot.load(self))).chain(extras).collect()
    }

    /// Like [`set_variable`](Self::set_variable), for a value that the variable had before: a computed constant too.
    pub fn restore_variable(&self, name: &str, value: Value) {
        match self.program.variables.get(name) {
            Some(variable) if variable.is_constant && variable.first.is_none() => {
                variable.slot.store(self, value)
            }
            _ => drop(self.set_variable(name, value)),
        }
    }
}
