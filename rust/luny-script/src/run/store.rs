//! The places in an instance where running state lives.

use luny_core::Value;

use super::Word;
use crate::runner::Instance;
use crate::{FromValue, Outcome, Run};

/// A number that each instance keeps for a block. It starts at zero.
#[derive(Clone, Copy, Debug)]
pub struct Field(pub(crate) u32);

impl Field {
    /// Reads it.
    #[inline(always)]
    pub fn get(self, run: &Run) -> f64 {
        run.words[self.0 as usize].get()
    }

    /// Writes it.
    #[inline(always)]
    pub fn set(self, run: &Run, number: f64) {
        run.words[self.0 as usize].set(number);
    }

    /// Reads it as a flag.
    #[inline(always)]
    pub fn is_set(self, run: &Run) -> bool {
        self.get(run) != 0.0
    }

    /// Writes it as a flag, and returns what the flag was.
    #[inline(always)]
    pub fn replace(self, run: &Run, flag: bool) -> bool {
        run.words[self.0 as usize].replace(u8::from(flag).into()) != 0.0
    }
}

/// A value that each instance keeps for a variable or a block. It starts as null.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub(crate) word: u32,
    /// Where a value that does not fit into the word is.
    pub(crate) overflow: u32,
}

impl Slot {
    /// Reads it.
    #[inline]
    pub fn get(self, run: &Run) -> Value {
        self.load(run.instance)
    }

    /// Writes it.
    #[inline]
    pub fn set(self, run: &Run, value: Value) {
        self.store(run.instance, value);
    }

    #[inline(always)]
    pub(crate) fn word(self, run: &Run) -> Word {
        Word(run.words[self.word as usize].get())
    }

    #[inline(always)]
    pub(crate) fn peek<T: FromValue>(self, run: &Run) -> Option<T> {
        if !self.word(run).is(Word::BOXED) {
            return None;
        }
        T::from_usual(&run.instance.overflow.get()?[self.overflow as usize].borrow())
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn read<T: FromValue>(self, run: &Run) -> Outcome<T> {
        match self.word(run) {
            word if word.is(Word::BOXED) => T::from_live(&run.instance.overflow(self).borrow(), run),
            word => T::from_value(&word.to_value()),
        }
    }

    #[inline]
    pub(crate) fn load(self, instance: &Instance) -> Value {
        match Word(instance.words[self.word as usize].get()) {
            word if word.is(Word::BOXED) => instance.overflow(self).borrow().clone(),
            word => word.to_value(),
        }
    }

    /// The old value is dropped after the borrow has ended, because dropping a resource can run user code.
    pub(crate) fn store(self, instance: &Instance, value: Value) {
        let word = Word::inline(&value);
        let old = Word(instance.words[self.word as usize].replace(word.unwrap_or(Word::BOXED).0));
        if word.is_none() || old.is(Word::BOXED) {
            instance.overflow(self).replace(if word.is_none() { value } else { Value::Null });
        }
    }
}
