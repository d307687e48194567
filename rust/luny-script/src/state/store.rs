//! The registers of an instance and of a program, and how values are read from them and written to them.

use std::cell::{Cell, OnceCell, RefCell};
use std::mem::ManuallyDrop;
use std::rc::Rc;

use luny_core::{Foreign, Value};
use luny_ir::{Outcome, Register, Space, operators};

use super::{Field, Packed, Run};

/// The room in which a longer string was put together is not kept for the next.
const LONGEST_KEPT: usize = 1024;

/// The registers of an instance, with its fields between them, or those of a program's frame.
#[derive(Default)]
pub(crate) struct Store {
    pub words: Box<[Cell<u64>]>,
    /// A cell for every three words. A store that never holds a shared value never gets this.
    shared: OnceCell<Box<[RefCell<Value>]>>,
    /// How many registers hold a shared value.
    pub shared_count: Cell<u32>,
}

impl Store {
    pub fn new(words: &[u64]) -> Self {
        Self { words: words.iter().copied().map(Cell::new).collect(), ..Self::default() }
    }

    #[inline(always)]
    pub fn cells(words: &[Cell<u64>], word: u32) -> &[Cell<u64>; Packed::WORDS] {
        words[word as usize..word as usize + Packed::WORDS].try_into().expect("the range has that length")
    }

    #[inline(always)]
    pub fn shared(&self, word: u32) -> &RefCell<Value> {
        let make = || (0..self.words.len() / Packed::WORDS).map(|_| RefCell::default()).collect();
        &self.shared.get_or_init(make)[word as usize / Packed::WORDS]
    }

    /// Like [`shared`](Self::shared), but it calls nothing.
    #[inline(always)]
    pub fn shared_if_any(&self, word: u32) -> Option<&RefCell<Value>> {
        self.shared.get()?.get(word as usize / Packed::WORDS)
    }

    #[inline(never)]
    pub fn get(&self, word: u32) -> Value {
        match Packed::read(Self::cells(&self.words, word)).unpack(Value::copied) {
            Some(plain) => plain,
            None => self.get_shared(word),
        }
    }

    #[inline(never)]
    fn get_shared(&self, word: u32) -> Value {
        self.shared(word).borrow().clone()
    }

    #[inline(never)]
    pub fn set(&self, word: u32, value: Value) {
        self.set_by_type(word, value);
    }

    /// The array is a copy, so that only this way needs the caller's value in memory.
    #[inline(never)]
    fn set_apart(&self, word: u32, [value]: [ManuallyDrop<Value>; 1]) {
        self.set_by_type(word, ManuallyDrop::into_inner(value));
    }

    #[inline(never)]
    fn set_foreign(&self, word: u32, foreign: Rc<dyn Foreign>) {
        self.share(word, || Value::Foreign(foreign));
    }

    /// Each type has its own way, because moving a whole value that has just been made stalls the processor.
    #[inline(always)]
    fn set_by_type(&self, word: u32, value: Value) {
        match value {
            Value::Text(text) => self.share(word, || Value::Text(text)),
            Value::List(list) => self.share(word, || Value::List(list)),
            Value::Map(map) => self.share(word, || Value::Map(map)),
            Value::Foreign(foreign) => self.share(word, || Value::Foreign(foreign)),
            ref plain => {
                let cells = Self::cells(&self.words, word);
                let was_shared = cells[0].get() == Packed::SHARED;
                Packed::of(plain).unwrap_or(Packed([Packed::NULL, 0, 0])).write(cells);
                if was_shared {
                    self.shared_count.set(self.shared_count.get() - 1);
                    drop(self.shared(word).take());
                }
            }
        }
    }

    /// Writes a shared value, which is made in its place.
    #[inline(always)]
    pub fn share(&self, word: u32, value: impl FnOnce() -> Value) {
        let head = &self.words[word as usize];
        if head.replace(Packed::SHARED) != Packed::SHARED {
            self.shared_count.set(self.shared_count.get() + 1);
        }
        let mut slot = self.shared(word).borrow_mut();
        if !slot.is_shared() {
            return slot.overwrite(value());
        }
        // Dropping a resource can run the game's code, so the old value outlives the borrow.
        let old = std::mem::replace(&mut *slot, value());
        drop(slot);
        drop(old);
    }

    /// Makes a register that is shared null.
    #[inline(never)]
    pub fn clear(&self, word: u32) {
        self.words[word as usize].set(Packed::NULL);
        self.shared_count.set(self.shared_count.get() - 1);
        drop(self.shared(word).take());
    }

    #[inline(always)]
    pub fn number(&self, field: Field) -> f64 {
        f64::from_bits(self.words[field.0 as usize].get())
    }

    #[inline(always)]
    pub fn set_number(&self, field: Field, number: f64) {
        self.words[field.0 as usize].set(number.to_bits());
    }
}

impl<'a> Run<'a> {
    #[inline(always)]
    pub(crate) fn cells(&self, register: Register) -> &'a [Cell<u64>; Packed::WORDS] {
        Store::cells(self.words[register.space as usize], register.word)
    }

    #[inline(always)]
    pub(crate) fn store(&self, register: Register) -> &'a Store {
        if register.space == Space::Frame { &self.code.frame } else { &self.instance.store }
    }

    #[inline(always)]
    pub(crate) fn packed(&self, register: Register) -> Packed {
        Packed::read(self.cells(register))
    }

    #[inline(always)]
    pub(crate) fn read(&self, register: Register) -> Value {
        self.store(register).get(register.word)
    }

    /// Lends the value to `work`, which must not write any register.
    #[inline(always)]
    pub(crate) fn peek<T>(&self, register: Register, work: impl FnOnce(&Value) -> T) -> T {
        if self.cells(register)[0].get() == Packed::SHARED {
            work(&self.store(register).shared(register.word).borrow())
        } else {
            work(&ManuallyDrop::new(self.read(register)))
        }
    }

    /// Like [`write`](Self::write), for a number. It keeps nothing on the stack.
    #[inline(always)]
    pub(crate) fn write_number(&self, register: Register, number: f64) {
        let cells = self.cells(register);
        if cells[0].get() == Packed::SHARED {
            self.store(register).clear(register.word);
        }
        cells[0].set(Packed::of_number(number).0[0]);
    }

    #[inline(always)]
    pub(crate) fn write(&self, register: Register, value: Value) {
        // What has to be dropped in a panic stays in memory, and is copied there in a way that stalls.
        let value = ManuallyDrop::new(value);
        let cells = self.cells(register);
        if let Value::Foreign(_) = *value {
            if let Value::Foreign(foreign) = ManuallyDrop::into_inner(value) {
                self.store(register).set_foreign(register.word, foreign);
            }
        } else if cells[0].get() == Packed::SHARED || Packed::put(&value, cells).is_none() {
            self.store(register).set_apart(register.word, [value]);
        }
    }

    /// Writes the parts printed one after another. A string that is there already lends its memory, as does `room`.
    pub(crate) fn write_joined(&self, to: Register, parts: &[Value], room: &Cell<String>) -> Outcome {
        let mut text = room.take();
        operators::print(parts, Some(self.engine()), &mut text)?;
        self.spend_bytes(text.len())?;
        let is_reused = self.cells(to)[0].get() == Packed::SHARED
            && match &mut *self.store(to).shared(to.word).borrow_mut() {
                Value::Text(old) if old.as_str() == text => true,
                Value::Text(old) => {
                    old.assign(&text);
                    true
                }
                _ => false,
            };
        if !is_reused {
            self.write(to, text.as_str().into());
        }
        if text.capacity() <= LONGEST_KEPT {
            text.clear();
            room.set(text);
        }
        Ok(())
    }

    /// Copies a value of any type.
    #[inline(never)]
    pub(crate) fn copy(&self, to: Register, from: Register) {
        let is_shared = |register| self.cells(register)[0].get() == Packed::SHARED;
        if is_shared(to)
            && is_shared(from)
            && to != from
            && let Value::Text(old) = &mut *self.store(to).shared(to.word).borrow_mut()
            && let Value::Text(new) = &*self.store(from).shared(from.word).borrow()
        {
            return old.clone_from(new);
        }
        self.store(to).set(to.word, self.read(from));
    }
}
