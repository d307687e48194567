//! One behaviour's running state under one program.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::ops::BitOr;
use std::rc::{Rc, Weak};

use luny_core::engine::{Connection, HostId, Lifecycle};
use luny_core::input::Beat;
use luny_core::{ObjectId, Text, Value};
use luny_ir::Status;

use super::{Callback, Field, Game, Group, LastChange, Message, Note, Notice, Program, Slot, Store, Unit};

/// What the engine lets a behaviour do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// It is active and takes part in the phases.
    Stepping,
    /// It is active, but a pause holds its steps and clocks.
    Paused,
    /// It is in the tree, but not enabled or with its processing disabled.
    Disabled,
    /// It is not in the tree.
    OutOfTree,
}

/// What the engine's handle to a behaviour holds.
pub(crate) struct Handle {
    pub game: Weak<Game>,
    /// A live edit replaces it.
    pub instance: RefCell<Rc<Instance>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Flags(pub u64);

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
    /// Its routines have yet to have their first Update, since it awoke or its state was loaded.
    pub const STARTING: Self = Self(1 << 25);
    /// Its own Ready handler disabled it before the engine-side script had Ready.
    pub const OWES_READY_HOOK: Self = Self(1 << 24);
    /// A pause has held it, so presses made in a pause are not meant for it.
    pub const WAS_PAUSED: Self = Self(1 << 26);
    /// Its input includes the presses that the engine's UI or other code has handled.
    pub const HEARS_HANDLED: Self = Self(1 << 27);
    /// The debugger shows who changes its variables.
    pub const FOLLOWED: Self = Self(1 << 40);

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
    /// While it is in a spawn that waits to enter the tree: the events that it will hear after Awake.
    pub early_events: RefCell<Option<Vec<Message>>>,
    pub test_outcome: RefCell<Option<Result<(), String>>>,
    pub notes: RefCell<VecDeque<Note>>,
    /// By task, each with its frame.
    pub statuses: RefCell<BTreeMap<u32, (Status, u64)>>,
    /// By variable.
    pub changes: RefCell<Vec<LastChange>>,
}

/// What every phase touches comes first, to share a cache line.
#[repr(C)]
pub(crate) struct Instance {
    pub flags: Cell<u64>,
    pub program: Rc<Program>,
    pub id: HostId,
    /// Its group has it at this index.
    pub position: Cell<u32>,
    /// Its index in the program's input bindings.
    pub binding: Cell<u16>,
    /// A bit for each `Lifecycle` event that its engine-side script wants.
    pub hooks: Cell<u8>,
    pub activity: Cell<Activity>,
    pub store: Store,
    pub host: Cell<Option<ObjectId>>,
    pub group: Cell<Option<Rc<Group>>>,
    pub node: ObjectId,
    pub order: Cell<i64>,
    /// Counts up in the order in which instances awoke.
    pub serial: Cell<u64>,
    pub handle: Weak<Handle>,
    pub rare: OnceCell<Box<Rare>>,
}

impl Instance {
    pub fn has_hook(&self, event: Lifecycle) -> bool {
        self.hooks.get() & 1 << event as u8 != 0
    }

    /// Its Ready handler has disabled it, or a state was loaded into it before its first frame.
    pub fn owes_ready_hook(&self) -> bool {
        let is_owed =
            self.has(Flags::OWES_READY_HOOK) || self.has(Flags::RESTORED) && !self.has(Flags::READY);
        is_owed && self.has_hook(Lifecycle::Ready)
    }

    pub fn blank(program: Rc<Program>) -> Self {
        Self {
            flags: Cell::new(0),
            id: HostId(0),
            store: Store::default(),
            program,
            host: Cell::new(None),
            position: Cell::new(0),
            binding: Cell::new(0),
            hooks: Cell::new(0),
            activity: Cell::new(Activity::OutOfTree),

            group: Cell::new(None),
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
        // Clearing an unused bit keeps this a write of the whole word. The next read would stall on a single byte.
        self.flags.set(if on { before | flags.0 } else { before & !flags.0 } & !(1 << 63));
        before & flags.0 != 0
    }

    pub fn replace_host(&self, host: Option<ObjectId>) -> Option<ObjectId> {
        self.store.set(Slot::HOST.0, host.into());
        self.host.replace(host)
    }

    pub fn rare(&self) -> &Rare {
        self.rare.get_or_init(Box::default)
    }

    /// Lends its group, if it has one. A `RefCell` would put every instance into the allocator's next size.
    #[inline]
    pub fn in_group<T>(&self, work: impl FnOnce(&Group) -> T) -> Option<T> {
        let group = self.group.take();
        let result = group.as_deref().map(work);
        self.group.set(group);
        result
    }

    /// Copies the flags that its group keeps as sets.
    pub fn publish(&self) {
        self.in_group(|group| group.publish(self));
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

    pub fn wake_time(&self, unit: Unit) -> Option<Field> {
        self.program.wake_times.map(|fields| fields[unit as usize])
    }

    /// Whether the phase under way has come to its routine with this turn.
    #[inline]
    pub fn has_had_turn(&self, game: &Game, turn: u32) -> bool {
        let progress = Group::progress_at(self.position.get(), turn);
        self.in_group(|group| group.is_past(game.schedule.cursor.get(), progress)).unwrap_or(true)
    }

    /// A variable that was set from outside and that the script does not mention.
    #[inline]
    pub fn extra(&self, name: &str) -> Option<Value> {
        self.rare.get()?.extras.borrow().get(name).cloned()
    }

    pub fn variable(&self, name: &str) -> Option<Value> {
        match self.program.variables.get(name) {
            Some(variable) => Some(self.store.get(variable.slot.0)),
            None => self.extra(name),
        }
    }

    pub fn set_variable(&self, name: &str, value: Value) -> Result<(), String> {
        let Some(variable) = self.program.variables.get(name) else {
            let named_at =
                self.program.variables.named_values.borrow_mut().get_mut(name).and_then(Option::take);
            if let Some((file, line, column)) = named_at.map(|span| self.program.source.locate(span)) {
                let advice = format!("write `let {name} = …`");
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
        self.store.set(variable.slot.0, value);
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
        own.map(|variable| (variable.name.to_string(), self.store.get(variable.slot.0)))
            .chain(extras)
            .collect()
    }

    /// Like [`set_variable`](Self::set_variable), for a value that the variable had before: a computed constant too.
    pub fn restore_variable(&self, name: &str, value: Value) {
        match self.program.variables.get(name) {
            Some(variable) if variable.is_constant && variable.first.is_none() => {
                self.store.set(variable.slot.0, value)
            }
            _ => drop(self.set_variable(name, value)),
        }
    }
}
