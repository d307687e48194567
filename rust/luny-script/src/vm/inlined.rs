//! Forms that do a native's usual work themselves. Its closure is made for any arguments, and costs more than that work.
//!
//! A form that meets anything unusual has changed nothing, and calls the closure. The first operand of its
//! instruction is the result, and the others are what it reads.

use std::cell::Cell;
use std::mem::ManuallyDrop;

use glam::Vec2;
use luny_core::Value;
use luny_ir::{Fault, Space};

use super::interpreter::{call_native, fail, next, next_with};
use super::{FromValue, IntoValue};
use crate::state::{Flow, LastNumber, LastVector, Op, Packed, Run};

/// The usual case of a native that gives a value. It is a type, so that a form can be compiled for it.
/// [`inline!`](crate::inline) makes one.
#[doc(hidden)]
pub trait Inline: 'static {
    /// The native's result, or `None` to leave these arguments to it.
    fn apply(arguments: InlineArguments) -> Option<impl IntoValue>;
}

/// Makes an `Inline` of a closure that gives an `Option`. A parameter without a type is a `&Value`.
#[doc(hidden)]
#[macro_export]
macro_rules! inline {
    (@next $arguments:ident) => { &*$arguments.plain()? };
    (@next $arguments:ident $type:ty) => { $arguments.usual::<$type>()? };
    (|$($name:ident $(: $type:ty)?),+| $result:expr) => {{
        struct Usual;
        impl $crate::Inline for Usual {
            #[inline(always)]
            fn apply(mut arguments: $crate::InlineArguments) -> Option<impl $crate::IntoValue> {
                $(let $name = $crate::inline!(@next arguments $($type)?);)+
                $result
            }
        }
        Usual
    }};
}

/// Gives a native's arguments in order, unless one is shared or unusual for its type.
#[doc(hidden)]
pub struct InlineArguments<'a> {
    pub(super) op: &'a Op,
    pub(super) run: &'a Run<'a>,
    taken: usize,
    /// The operand that may be in an accumulator, and both of those.
    fed: (usize, f64, Vec2),
}

impl<'a> InlineArguments<'a> {
    /// Those after the first, all in their registers.
    #[inline(always)]
    pub(super) fn after_first(op: &'a Op, run: &'a Run<'a>) -> Self {
        Self { op, run, taken: 1, fed: (0, f64::NAN, Vec2::NAN) }
    }

    /// The next argument, as a `T`.
    #[inline(always)]
    pub fn usual<T: FromValue>(&mut self) -> Option<T> {
        self.taken += 1;
        match self.fed {
            (fed, number, _) if fed == self.taken && !number.is_nan() => {
                T::from_usual(&ManuallyDrop::new(number.into()))
            }
            (fed, _, vector) if fed == self.taken && !vector.x.is_nan() => {
                T::from_usual(&ManuallyDrop::new(vector.into()))
            }
            _ => Packed::read(cells(self.op, self.run, self.taken)?).usual(),
        }
    }

    /// The next argument, which owns nothing.
    #[inline(always)]
    pub fn plain(&mut self) -> Option<ManuallyDrop<Value>> {
        self.usual().map(ManuallyDrop::new)
    }
}

/// The register in an operand. Unlike [`Run::cells`] this cannot panic, for which a form would need a stack frame.
#[inline(always)]
pub(super) fn cells<'a>(op: &Op, run: &Run<'a>, operand: usize) -> Option<&'a [Cell<u64>; Packed::WORDS]> {
    let word = *op.operands.get(operand)? as usize;
    run.words[op.spaces[operand] as usize].get(word..word + Packed::WORDS)?.try_into().ok()
}

#[inline(always)]
pub(super) fn plain_result<'a>(op: &Op, run: &Run<'a>) -> Option<&'a [Cell<u64>; Packed::WORDS]> {
    cells(op, run, 0).filter(|cells| cells[0].get() != Packed::SHARED)
}

/// `FED` is the operand that comes in an accumulator, or zero for none.
pub(crate) fn compute<I: Inline, const FED: usize>(
    op: &Op,
    rest: &[Op],
    run: &Run,
    number: LastNumber,
    vector: LastVector,
) -> Flow {
    /// Gives the accumulators.
    #[inline(always)]
    fn attempt<I: Inline>(arguments: InlineArguments) -> Option<(f64, Vec2)> {
        let (op, run) = (arguments.op, arguments.run);
        I::apply(arguments)?.with_value(
            #[inline(always)]
            |value| {
                let value = ManuallyDrop::new(value);
                Packed::put(&value, plain_result(op, run)?)?;
                Some(match *value {
                    Value::Number(number) => (number, Vec2::NAN),
                    Value::Vector2(vector) => (f64::NAN, vector),
                    _ => (f64::NAN, Vec2::NAN),
                })
            },
        )
    }
    match attempt::<I>(InlineArguments { op, run, taken: 0, fed: (FED, number.get(), vector.get()) }) {
        Some((number, vector)) => next_with(number, vector, op, rest, run),
        None => call_native(op, rest, run),
    }
}

/// The answer that was last given, and the stamp under which it holds: two neighbouring registers of the frame.
#[inline(always)]
fn memory<'a>(op: &Op, run: &Run<'a>) -> Option<(&'a [Cell<u64>; Packed::WORDS], &'a Cell<u64>)> {
    let first = op.operands[1] as usize;
    let (answer, stamp) =
        run.words[Space::Frame as usize].get(first..=first + Packed::WORDS)?.split_first_chunk()?;
    Some((answer, stamp.first()?))
}

/// For a native whose answer is the same for every instance, until a group may have changed.
pub(crate) fn recall(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    let kept = memory(op, run).filter(|(_, stamp)| stamp.get() == run.log.group_stamp());
    match kept.zip(plain_result(op, run)) {
        Some(((answer, _), result)) => Packed::read(answer).write(result),
        None => return remember(op, rest, run),
    }
    next(op, rest, run)
}

#[inline(never)]
fn remember(op: &Op, rest: &[Op], run: &Run) -> Flow {
    // Writing the result can drop a resource, and so run code that changes a group.
    let before = run.log.group_stamp();
    if !op.native.as_ref().is_some_and(|native| (native.body.call)(run)) {
        return fail(op, run, Fault::REPORTED);
    }
    if let Some(((answer, stamp), result)) = memory(op, run).zip(plain_result(op, run)) {
        Packed::copy(answer, result);
        stamp.set(before);
    }
    next(op, rest, run)
}
