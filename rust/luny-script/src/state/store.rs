//! Registers.
//!
//! A register is three 8-byte words. The first is a number, or a NaN whose payload is a tag. The other two hold a
//! vector, a colour or an object's id. Only strings, lists and engine values are shared, and lie in a second array.
//! Since every tag is a NaN, arithmetic needs one test, on its result, to know that both operands were numbers.

use std::cell::{Cell, OnceCell, RefCell};
use std::mem::ManuallyDrop;
use std::rc::Rc;

use glam::{Vec2, Vec3, Vec4};
use luny_core::{Color, Foreign, ObjectId, Value};
use luny_ir::operators::Lanes;
use luny_ir::{Outcome, Register, Space, operators};

use super::{Field, Run};

/// The room in which a longer string was put together is not kept for the next.
const LONGEST_KEPT: usize = 1024;

/// The words of a register.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Packed(pub [u64; Packed::WORDS]);

impl Packed {
    pub(crate) const WORDS: usize = 3;
    /// The NaN that is a number. One from outside could carry any payload, so it is replaced by this.
    const NAN: u64 = 0x7ff8 << 48;
    pub(crate) const NULL: u64 = Self::NAN + 1;
    // These three follow the widths of `Lanes`.
    const VECTOR2: u64 = Self::NAN + 2;
    const VECTOR3: u64 = Self::NAN + 3;
    const COLOR: u64 = Self::NAN + 4;
    pub(crate) const FALSE: u64 = Self::NAN + 6;
    pub(crate) const TRUE: u64 = Self::NAN + 7;
    pub(crate) const OBJECT: u64 = Self::NAN + 8;
    pub(crate) const SHARED: u64 = Self::NAN + 9;

    #[inline(always)]
    pub(crate) fn read(cells: &[Cell<u64>; Self::WORDS]) -> Self {
        Self([cells[0].get(), cells[1].get(), cells[2].get()])
    }

    #[inline(always)]
    pub(crate) fn write(self, cells: &[Cell<u64>; Self::WORDS]) {
        cells[0].set(self.0[0]);
        cells[1].set(self.0[1]);
        cells[2].set(self.0[2]);
    }

    /// `None` for a value that is shared.
    #[inline(always)]
    pub(crate) fn of(value: &Value) -> Option<Self> {
        Some(match value {
            Value::Null => Self([Self::NULL, 0, 0]),
            Value::Bool(holds) => Self([Self::FALSE + u64::from(*holds), 0, 0]),
            Value::Number(number) => Self::of_number(*number),
            Value::Vector2(vector) => Self([Self::VECTOR2, pair(vector.x, vector.y), 0]),
            Value::Vector3(vector) => Self([Self::VECTOR3, pair(vector.x, vector.y), pair(vector.z, 0.0)]),
            Value::Color(color) => Self::of_lanes(Lanes { parts: color.0.into(), width: 4 }),
            Value::Object(object) => Self([Self::OBJECT, object.0, 0]),
            Value::Text(_) | Value::List(_) | Value::Map(_) | Value::Foreign(_) => return None,
        })
    }

    #[inline(always)]
    fn of_number(number: f64) -> Self {
        // As a branch, the test does not hold up the number's next use.
        #[cold]
        fn seldom() {}
        if number.is_nan() {
            seldom();
            return Self([Self::NAN, 0, 0]);
        }
        Self([number.to_bits(), 0, 0])
    }

    #[inline(always)]
    pub(crate) fn of_lanes(Lanes { parts, width }: Lanes) -> Self {
        Self([Self::NAN + u64::from(width), pair(parts.x, parts.y), pair(parts.z, parts.w)])
    }

    /// The number, unless this is NaN or something else.
    #[inline(always)]
    pub(crate) fn number(self) -> Option<f64> {
        Some(f64::from_bits(self.0[0])).filter(|number| !number.is_nan())
    }

    #[inline(always)]
    pub(crate) fn vector2(self) -> Option<Vec2> {
        (self.0[0] == Self::VECTOR2).then(|| halves(self.0[1]))
    }

    #[inline(always)]
    fn parts(self) -> Vec4 {
        let (low, high) = (halves(self.0[1]), halves(self.0[2]));
        Vec4::new(low.x, low.y, high.x, high.y)
    }

    #[inline(always)]
    pub(crate) fn lanes(self) -> Option<Lanes> {
        match self.0[0] {
            // Reading both words at once would stall, if they have just been written one by one.
            Self::VECTOR2 => Some(Lanes { parts: halves(self.0[1]).extend(0.0).extend(0.0), width: 2 }),
            tag @ Self::VECTOR3..=Self::COLOR => {
                Some(Lanes { parts: self.parts(), width: (tag - Self::NAN) as u32 })
            }
            _ => self.number().map(Lanes::splat),
        }
    }

    /// Calls `read` with the value, unless that is shared. Each type has a call of its own, so that the compiler
    /// can drop those that `read` refuses.
    #[inline(always)]
    pub(crate) fn unpack<T>(self, read: impl Fn(&Value) -> Option<T>) -> Option<T> {
        if let Some(number) = self.number() {
            return read(&ManuallyDrop::new(Value::Number(number)));
        }
        match self.0[0] {
            Self::VECTOR2 => read(&ManuallyDrop::new(Value::Vector2(halves(self.0[1])))),
            Self::OBJECT => read(&ManuallyDrop::new(Value::Object(ObjectId(self.0[1])))),
            Self::VECTOR3 => {
                read(&ManuallyDrop::new(Value::Vector3(halves(self.0[1]).extend(halves(self.0[2]).x))))
            }
            Self::FALSE | Self::TRUE => read(&ManuallyDrop::new(Value::Bool(self.0[0] == Self::TRUE))),
            Self::NULL => read(&ManuallyDrop::new(Value::Null)),
            Self::COLOR => read(&ManuallyDrop::new(Value::Color(Color(self.parts().into())))),
            Self::SHARED => None,
            _ => read(&ManuallyDrop::new(Value::Number(f64::NAN))),
        }
    }
}

#[inline(always)]
fn pair(low: f32, high: f32) -> u64 {
    u64::from(low.to_bits()) | u64::from(high.to_bits()) << 32
}

#[inline(always)]
fn halves(word: u64) -> Vec2 {
    Vec2::new(f32::from_bits(word as u32), f32::from_bits((word >> 32) as u32))
}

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
            return std::mem::forget(std::mem::replace(&mut *slot, value()));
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
        // Each type writes only its own words. Gathering them first costs a stall in the processor.
        match *value {
            Value::Foreign(_) => {
                if let Value::Foreign(foreign) = ManuallyDrop::into_inner(value) {
                    self.store(register).set_foreign(register.word, foreign);
                }
            }
            _ if cells[0].get() == Packed::SHARED => self.store(register).set_apart(register.word, [value]),
            Value::Number(number) => cells[0].set(Packed::of_number(number).0[0]),
            Value::Null => cells[0].set(Packed::NULL),
            Value::Bool(holds) => cells[0].set(Packed::FALSE + u64::from(holds)),
            Value::Vector2(vector) => Packed([Packed::VECTOR2, pair(vector.x, vector.y), 0]).write(cells),
            Value::Object(object) => Packed([Packed::OBJECT, object.0, 0]).write(cells),
            Value::Vector3(Vec3 { x, y, z }) => {
                Packed([Packed::VECTOR3, pair(x, y), pair(z, 0.0)]).write(cells)
            }
            Value::Color(Color([r, g, b, a])) => Packed([Packed::COLOR, pair(r, g), pair(b, a)]).write(cells),
            _ => self.store(register).set_apart(register.word, [value]),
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
