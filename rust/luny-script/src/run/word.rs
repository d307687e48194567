//! The eight bytes in which closures hand values to each other.

use std::cell::Cell;

use glam::Vec3;
use luny_core::{ObjectId, Value};

use super::arithmetic::is_true;
use crate::{Fault, Outcome, Run};

/// A number, or a NaN whose payload says what else the value is. It travels in a register, so arithmetic
/// never builds a [`Value`]. What does not fit waits in [`Registers`], or beside the word in its slot.
#[derive(Clone, Copy)]
pub struct Word(pub(crate) f64);

const QUIET_NAN: u64 = 0x7ff8 << 48;

impl Word {
    pub(crate) const NULL: Self = Self::tagged(1);
    pub(crate) const FALSE: Self = Self::tagged(2);
    pub(crate) const TRUE: Self = Self::tagged(3);
    pub(crate) const VECTOR2: Self = Self::tagged(4);
    pub(crate) const VECTOR3: Self = Self::tagged(5);
    pub(crate) const OBJECT: Self = Self::tagged(6);
    pub(crate) const BOXED: Self = Self::tagged(7);
    /// No value: the handler run ends.
    pub(crate) const STOP: Self = Self::tagged(8);

    const fn tagged(tag: u64) -> Self {
        Self(f64::from_bits(QUIET_NAN | tag))
    }

    /// A NaN from outside could carry any payload, so it is replaced by one without.
    #[inline]
    pub(crate) fn number(number: f64) -> Self {
        if number.is_nan() { Self::tagged(0) } else { Self(number) }
    }

    #[inline]
    pub(crate) fn bool(holds: bool) -> Self {
        if holds { Self::TRUE } else { Self::FALSE }
    }

    #[inline]
    pub(crate) fn is_number(self) -> bool {
        !self.0.is_nan()
    }

    #[inline]
    pub(crate) fn is(self, tag: Self) -> bool {
        self.0.to_bits() == tag.0.to_bits()
    }

    #[inline]
    pub(crate) fn checked(self) -> Outcome<Self> {
        if self.is(Self::STOP) { Err(Fault::REPORTED) } else { Ok(self) }
    }

    /// True or false for a closure's result, unless that is [`STOP`](Self::STOP).
    #[inline(always)]
    pub(crate) fn truth(self, run: &Run) -> Self {
        #[inline(never)]
        fn of_any(word: Word, run: &Run) -> Word {
            run.game
                .registers
                .take(word)
                .map_or(Word::STOP, |value| Word::bool(is_true(&value, Some(run.engine()))))
        }
        if self.is(Self::TRUE) || self.is(Self::FALSE) { self } else { of_any(self, run) }
    }

    /// The word for a value that fits into one.
    #[inline]
    pub(crate) fn inline(value: &Value) -> Option<Self> {
        match value {
            Value::Null => Some(Self::NULL),
            Value::Bool(holds) => Some(Self::bool(*holds)),
            Value::Number(number) => Some(Self::number(*number)),
            _ => None,
        }
    }

    /// The opposite of [`inline`](Self::inline).
    #[inline]
    pub(crate) fn to_value(self) -> Value {
        match self {
            word if word.is_number() => Value::Number(word.0),
            word if word.is(Self::NULL) => Value::Null,
            word if word.is(Self::TRUE) || word.is(Self::FALSE) => Value::Bool(word.is(Self::TRUE)),
            _ => Value::Number(f64::NAN),
        }
    }
}

/// Holds the part of a result that does not fit into its [`Word`], until the caller takes it. The caller does
/// that before it runs anything else.
#[derive(Default)]
pub(crate) struct Registers {
    pub vector: Cell<Vec3>,
    pub object: Cell<u64>,
    boxed: Cell<Value>,
}

impl Registers {
    #[inline]
    pub fn put(&self, value: Value) -> Word {
        match value {
            Value::Text(_) | Value::List(_) | Value::Foreign(_) | Value::Color(_) => {
                self.boxed.set(value);
                Word::BOXED
            }
            ref plain => self.copy(plain),
        }
    }

    #[inline]
    pub fn copy(&self, value: &Value) -> Word {
        match value {
            Value::Vector2(vector) => self.vector(vector.extend(0.0), Word::VECTOR2),
            Value::Vector3(vector) => self.vector(*vector, Word::VECTOR3),
            Value::Object(object) => self.object(*object),
            _ => Word::inline(value).unwrap_or_else(|| {
                self.boxed.set(value.clone());
                Word::BOXED
            }),
        }
    }

    #[inline]
    pub fn vector(&self, vector: Vec3, tag: Word) -> Word {
        self.vector.set(vector);
        tag
    }

    #[inline]
    pub fn object(&self, object: ObjectId) -> Word {
        self.object.set(object.0);
        Word::OBJECT
    }

    pub fn take(&self, word: Word) -> Outcome<Value> {
        Ok(match word.checked()? {
            word if word.is_number() => Value::Number(word.0),
            word if word.is(Word::VECTOR2) => Value::Vector2(self.vector.get().truncate()),
            word if word.is(Word::VECTOR3) => Value::Vector3(self.vector.get()),
            word if word.is(Word::OBJECT) => Value::Object(ObjectId(self.object.get())),
            word if word.is(Word::BOXED) => self.boxed.take(),
            word => word.to_value(),
        })
    }
}
