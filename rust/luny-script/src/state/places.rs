//! Where a block keeps its state: fields, slots and locals.

use std::cell::Cell;

use luny_core::{ObjectId, Value};
use luny_ir::operators::Lanes;
use luny_ir::{Register, Space};

use super::{Packed, Run};

/// A number that each instance keeps for a block. It starts at zero.
#[derive(Clone, Copy, Debug)]
pub struct Field(pub(crate) u32);

impl Field {
    #[inline(always)]
    fn cell<'a>(self, run: &Run<'a>) -> &'a Cell<u64> {
        &run.words[Space::Instance as usize][self.0 as usize]
    }

    /// Reads it.
    #[inline(always)]
    pub fn get(self, run: &Run) -> f64 {
        f64::from_bits(self.cell(run).get())
    }

    /// Writes it.
    #[inline(always)]
    pub fn set(self, run: &Run, number: f64) {
        self.cell(run).set(number.to_bits());
    }

    /// Reads it as a flag.
    #[inline(always)]
    pub fn is_set(self, run: &Run) -> bool {
        self.cell(run).get() << 1 != 0
    }

    /// Whether it is `number`, which is neither zero nor NaN.
    #[inline(always)]
    pub fn is(self, run: &Run, number: f64) -> bool {
        self.cell(run).get() == number.to_bits()
    }

    /// Writes it as a flag, and returns what the flag was.
    #[inline(always)]
    pub fn replace(self, run: &Run, flag: bool) -> bool {
        f64::from_bits(self.cell(run).replace(f64::from(u8::from(flag)).to_bits())) != 0.0
    }
}

impl From<Field> for luny_ir::Field {
    fn from(field: Field) -> Self {
        Self(field.0)
    }
}

/// A value that each instance keeps for a variable or a block. It starts as null.
#[derive(Clone, Copy, Debug)]
pub struct Slot(pub(crate) u32);

impl Slot {
    /// Holds the host, so that `Self` needs no instruction.
    pub(crate) const HOST: Self = Self(0);

    #[inline(always)]
    pub(crate) const fn register(self) -> Register {
        Register { space: Space::Instance, word: self.0 }
    }

    /// Reads it.
    #[inline]
    pub fn get(self, run: &Run) -> Value {
        run.read(self.register())
    }

    /// Reads it, if it is an object.
    #[inline(always)]
    pub fn object(self, run: &Run) -> Option<ObjectId> {
        let Packed([tag, id, _]) = run.packed(self.register());
        (tag == Packed::OBJECT).then_some(ObjectId(id))
    }

    /// Reads it, if it is a number, a vector or a colour.
    #[inline(always)]
    pub fn lanes(self, run: &Run) -> Option<Lanes> {
        run.packed(self.register()).lanes()
    }

    /// Reads it, if it is a number.
    #[inline(always)]
    pub fn number(self, run: &Run) -> Option<f64> {
        run.packed(self.register()).number()
    }

    /// Writes it.
    #[inline]
    pub fn set(self, run: &Run, value: Value) {
        run.write(self.register(), value);
    }
}

/// A value that lasts while the block that made it runs, such as a loop's counter.
#[derive(Clone, Copy, Debug)]
pub struct Local(pub(crate) Register);

impl Local {
    /// Whether it lasts across waits, and so is saved.
    pub fn is_lasting(self) -> bool {
        self.0.space == luny_ir::Space::Instance
    }

    /// Reads it.
    #[inline]
    pub fn get(self, run: &Run) -> Value {
        run.read(self.0)
    }

    /// Reads it, if it is a number.
    #[inline(always)]
    pub fn number(self, run: &Run) -> Option<f64> {
        run.packed(self.0).number()
    }

    /// The item at `index`, if this is a list and that is an object.
    #[inline(always)]
    pub fn object_at(self, run: &Run, index: usize) -> Option<ObjectId> {
        // A register that is not shared has null there.
        match &*run.store(self.0).shared_if_any(self.0.word)?.borrow() {
            Value::List(list) => list.items().get(index)?.as_object(),
            _ => None,
        }
    }

    /// Lends it to `work`, which must not write any variable or local.
    #[inline(always)]
    pub fn peek<T>(self, run: &Run, work: impl FnOnce(&Value) -> T) -> T {
        run.peek(self.0, work)
    }

    /// Writes it.
    #[inline(always)]
    pub fn set(self, run: &Run, value: impl Into<Value>) {
        run.write(self.0, value.into());
    }
}
