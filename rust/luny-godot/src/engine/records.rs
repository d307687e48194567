//! What is known of each object that scripts have touched, so that Godot is asked once.
//!
//! An id is never reused and an object never changes its class, so the class holds for good. The other facts hold
//! under a stamp, and none of them says that an address is safe to use. Only a pinned address does.
#![allow(unsafe_code)]

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::atomic::{AtomicU32, Ordering};

use godot::prelude::*;
use luny_core::ObjectId;
use prefetch_index::prefetch_index;
use rustc_hash::FxHashMap;

use super::binds::{Class, Method};
use super::handles;
use super::pins::{self, Pin};
use super::raw::{self, ObjectPointer};

// Godot numbers its live objects densely in the low bits of their ids. If it did not, records would only collide.
const PAGES: usize = 1 << 12;
const PAGE: usize = 1 << 8;
/// An object that has been looked up this often since it was met is most likely used in every frame.
const WORTH_PINNING: u8 = 2;

/// Stands for one class, in any game of this process: a name in a script can outlive its game. Zero is none.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct ClassKey(u32);

impl ClassKey {
    pub fn new() -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(1);
        Self(COUNT.fetch_add(1, Ordering::Relaxed))
    }

    /// Its place in a small table.
    #[inline(always)]
    pub fn slot_among(self, slots: usize) -> usize {
        self.0 as usize % slots
    }
}

/// Which of the classes that Luny treats specially a class extends.
// A whole word, because the processor stalls on a wide read of bytes that it has just written.
#[derive(Clone, Copy, Default)]
pub(crate) struct Traits(usize);

impl Traits {
    pub const NODE: Self = Self(1);
    pub const NODE_2D: Self = Self(2);
    pub const NODE_3D: Self = Self(4);
    pub const CONTROL: Self = Self(8);
    pub const COLLIDER: Self = Self(16);
    /// It collides, but is no collision object.
    pub const TERRAIN: Self = Self(32);
    pub const PLACED: Self = Self(Self::NODE_2D.0 | Self::NODE_3D.0 | Self::CONTROL.0);

    /// Whether it has any of `wanted`.
    #[inline(always)]
    pub fn has(self, wanted: Self) -> bool {
        self.0 & wanted.0 != 0
    }
}

/// A fact that holds for as long as a stamp stays the same.
#[derive(Default)]
pub(super) struct Fact(Cell<u64>);

impl Fact {
    /// Whether it is known under `stamp`, or else `check` says so.
    #[inline(always)]
    pub fn holds(&self, stamp: u64, check: impl FnOnce() -> bool) -> bool {
        if self.is_known(stamp) {
            return true;
        }
        let holds = check();
        if holds {
            self.learn(stamp);
        }
        holds
    }

    #[inline(always)]
    pub fn learn(&self, stamp: u64) {
        self.0.set(stamp + 1);
    }

    #[inline(always)]
    pub fn is_known(&self, stamp: u64) -> bool {
        self.0.get() == stamp + 1
    }
}

/// It passes to another object when this one is freed, so look it up again after the game's code has run.
#[derive(Default)]
pub(super) struct Record {
    id: Cell<u64>,
    pinned: Pin,
    look_ups: Cell<u8>,
    traits: Cell<Traits>,
    class: Cell<ClassKey>,
    /// Such an object most likely still has one.
    pub has_had_script: Cell<bool>,
    pub has_no_script: Fact,
    /// Its script is Luny's, and the runner has it.
    pub has_own_script: Cell<bool>,
    /// Its script is Luny's, and runs neither when it is read or written nor when it is shown or hidden.
    pub has_passive_script: Cell<bool>,
    /// Writing its transform runs none of the game's code.
    pub moves_unheard: Fact,
    /// It is a node, and is not about to be freed.
    pub is_alive: Fact,
}

impl Record {
    /// It has no Luny script of its own.
    pub fn disown(&self) {
        self.has_own_script.set(false);
        self.has_passive_script.set(false);
    }
}

/// An object that was alive when this was made. Use it before anything can run the game's code.
#[derive(Clone, Copy)]
pub(super) struct Known<'a> {
    pub pointer: ObjectPointer,
    pub record: &'a Record,
}

impl Known<'_> {
    #[inline(always)]
    pub fn id(self) -> ObjectId {
        ObjectId(self.record.id.get())
    }

    #[inline(always)]
    pub fn class(self) -> ClassKey {
        self.record.class.get()
    }

    #[inline(always)]
    pub fn traits(self) -> Traits {
        self.record.traits.get()
    }
}

pub(crate) struct Records {
    pages: [OnceCell<Box<[Record; PAGE]>>; PAGES],
    classes: RefCell<FxHashMap<GString, (ClassKey, Traits)>>,
    bases: [(Class, Traits); 9],
    class_name: Method<(), GString>,
    is_closed: Cell<bool>,
}

impl Records {
    pub fn new() -> Self {
        let bases = [
            ("Node", Traits::NODE),
            ("Node2D", Traits::NODE_2D),
            ("Node3D", Traits::NODE_3D),
            ("Control", Traits::CONTROL),
            ("CollisionObject2D", Traits::COLLIDER),
            ("CollisionObject3D", Traits::COLLIDER),
            ("TileMapLayer", Traits::TERRAIN),
            ("GridMap", Traits::TERRAIN),
            ("CSGShape3D", Traits::TERRAIN),
        ];
        Self {
            pages: [const { OnceCell::new() }; PAGES],
            classes: RefCell::default(),
            bases: bases.map(|(name, traits)| (Class::of(name), traits)),
            class_name: Method::of("Object", "get_class"),
            is_closed: Cell::new(false),
        }
    }

    #[inline(always)]
    fn page(&self, id: ObjectId) -> &OnceCell<Box<[Record; PAGE]>> {
        &self.pages[id.0 as usize / PAGE % PAGES]
    }

    /// The record of an object that has been found before, and may have been freed since.
    #[inline(always)]
    pub(super) fn get(&self, id: ObjectId) -> Option<&Record> {
        Some(&self.page(id).get()?[id.0 as usize % PAGE]).filter(|record| record.id.get() == id.0)
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, id: ObjectId) {
        self.page(id).get().inspect(|page| prefetch_index(&page[..], id.0 as usize % PAGE));
    }

    /// `None` for an object that has been freed.
    #[inline(always)]
    pub(super) fn find(&self, id: ObjectId) -> Option<Known<'_>> {
        match self.get(id) {
            Some(record) => {
                Some(Known { pointer: record.pinned.get().or_else(|| self.look_up(record))?, record })
            }
            None => self.meet(id),
        }
    }

    #[inline(never)]
    fn look_up(&self, record: &Record) -> Option<ObjectPointer> {
        let id = ObjectId(record.id.get());
        let pointer = raw::object_pointer(id)?;
        record.look_ups.update(|count| count.saturating_add(1));
        // With a binding, a counted object would take a lock whenever its count changes.
        if record.look_ups.get() == WORTH_PINNING && !handles::is_counted(id) && !self.is_closed.get() {
            // SAFETY: a page never moves, and `close` comes before it is dropped.
            unsafe { record.pinned.bind(pointer) };
        }
        Some(pointer)
    }

    #[cold]
    #[inline(never)]
    fn meet(&self, id: ObjectId) -> Option<Known<'_>> {
        let pointer = raw::object_pointer(id)?;
        let describe = || {
            let bases = self.bases.iter().filter(|(class, _)| class.includes(pointer));
            (ClassKey::new(), Traits(bases.fold(0, |all, (_, traits)| all | traits.0)))
        };
        let (class, traits) =
            *self.classes.borrow_mut().entry(self.class_name.call(id, ())?).or_insert_with(describe);
        let page = self.page(id).get_or_init(|| Box::new(std::array::from_fn(|_| Record::default())));
        let record = &page[id.0 as usize % PAGE];
        record.id.set(id.0);
        record.pinned.set(None);
        record.look_ups.set(0);
        record.traits.set(traits);
        record.class.set(class);
        record.has_had_script.set(false);
        record.disown();
        [&record.has_no_script, &record.moves_unheard, &record.is_alive]
            .iter()
            .for_each(|fact| fact.0.set(0));
        Some(Known { pointer, record })
    }

    /// Keeps the address of an object that has just been found, which must be [unpinned](Self::unpin) before it is freed.
    pub(super) fn pin(&self, id: ObjectId, pointer: ObjectPointer) {
        // Another look-up would give every host a binding, which it does not need.
        if let Some(record) = self.get(id) {
            record.pinned.set(Some(pointer));
        }
    }

    pub(super) fn unpin(&self, id: ObjectId) {
        if let Some(record) = self.get(id) {
            record.pinned.set(None);
            // It is most likely about to be freed, and not worth a binding.
            record.look_ups.set(WORTH_PINNING);
        }
    }

    /// Pins nothing more that Godot would have to tell of.
    pub(super) fn close(&self) {
        if !self.is_closed.replace(true) {
            pins::unbind_all();
        }
    }
}

impl Drop for Records {
    fn drop(&mut self) {
        self.close();
    }
}
