//! Reads and writes registers without a call or a copy.

use std::cell::Ref;
use std::mem::ManuallyDrop;

use luny_core::{List, Map, Value};
use luny_ir::operators::as_index;
use luny_ir::{Register, Space};

use crate::state::{Access, Packed, Run};

/// The register that a shape has a bit for, after the owner and the key.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Third {
    Value,
    Result,
}

impl Access {
    /// A bit for the space of each of three registers.
    pub(super) fn shape(&self, third: Third) -> usize {
        let third = self.result.filter(|_| third == Third::Result).unwrap_or(self.value);
        self.owner.space as usize | (self.key.space as usize) << 1 | (third.space as usize) << 2
    }

    /// The same, with the spaces of its [`shape`](Self::shape) known to the compiler.
    #[inline(always)]
    pub(super) fn shaped<const SHAPE: usize>(&self, third: Third) -> Self {
        let at = |bit: usize, Register { word, .. }| Register {
            space: if SHAPE >> bit & 1 == 0 { Space::Frame } else { Space::Instance },
            word,
        };
        let access = Self { owner: at(0, self.owner), key: at(1, self.key), ..*self };
        match third {
            Third::Value => Self { value: at(2, self.value), ..access },
            Third::Result => Self { result: self.result.map(|result| at(2, result)), ..access },
        }
    }
}

/// A register that is not shared has null there.
#[inline(always)]
pub(super) fn shared<'a>(run: &Run<'a>, register: Register) -> Option<Ref<'a, Value>> {
    run.store(register).shared_if_any(register.word)?.try_borrow().ok()
}

/// No register may be written and no value dropped during the loan, since that can run the game's code.
#[inline(always)]
pub(super) fn list<'a>(run: &Run<'a>, register: Register) -> Option<Ref<'a, List>> {
    Ref::filter_map(
        shared(run, register)?,
        |value| if let Value::List(list) = value { Some(list) } else { None },
    )
    .ok()
}

/// Like [`list`].
#[inline(always)]
pub(super) fn map<'a>(run: &Run<'a>, register: Register) -> Option<Ref<'a, Map>> {
    Ref::filter_map(
        shared(run, register)?,
        |value| if let Value::Map(map) = value { Some(map) } else { None },
    )
    .ok()
}

/// NaN for what is no number.
#[inline(always)]
pub(super) fn number(run: &Run, register: Register) -> f64 {
    run.words[register.space as usize]
        .get(register.word as usize)
        .map_or(f64::NAN, |head| f64::from_bits(head.get()))
}

/// Writes a number where that drops nothing.
#[inline(always)]
pub(super) fn put(run: &Run, to: Register, number: f64) -> Option<()> {
    let head = run.words[to.space as usize].get(to.word as usize)?;
    (head.get() != Packed::SHARED && !number.is_nan()).then(|| head.set(number.to_bits()))
}

#[inline(always)]
pub(super) fn index(run: &Run, register: Register) -> Option<usize> {
    as_index(number(run, register)).map(|index| index as usize)
}

/// Lends the value to `work`, which must not write any register. A number and a 2D vector have ways of their own.
#[inline(always)]
pub(super) fn lend<T>(run: &Run, register: Register, work: impl FnOnce(&Value) -> T) -> T {
    match number(run, register) {
        number if number.is_nan() => match run.packed(register).vector2() {
            Some(vector) => work(&ManuallyDrop::new(Value::Vector2(vector))),
            None => run.peek(register, work),
        },
        number => work(&ManuallyDrop::new(Value::Number(number))),
    }
}
