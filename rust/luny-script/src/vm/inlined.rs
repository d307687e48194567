//! Forms that do a small native's usual work themselves. Calling its closure would cost more than the work does.
//!
//! A form that meets anything unusual has changed nothing, and calls the closure.

use std::cell::Cell;
use std::mem::ManuallyDrop;

use luny_core::Value;
use luny_ir::{Fault, Register, Space};

use super::FromValue;
use super::interpreter::{fail, next};
use crate::state::{Flow, Inlined, Op, Packed, Run};

/// The usual case of a native that gives a value. It is a type, so that a form can be compiled for it.
/// [`inline!`](crate::inline) makes one.
#[doc(hidden)]
pub trait Inline: 'static {
    /// The native's result, or `None` to leave these arguments to it.
    fn apply(arguments: InlineArguments) -> Option<Value>;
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
            fn apply(mut arguments: $crate::InlineArguments) -> Option<$crate::luny_core::Value> {
                $(let $name = $crate::inline!(@next arguments $($type)?);)+
                Option::map($result, Into::into)
            }
        }
        Usual
    }};
}

/// Gives a native's arguments in order, unless one is shared or unusual for its type.
#[doc(hidden)]
pub struct InlineArguments<'a>(&'a Run<'a>, std::slice::Iter<'a, Register>);

impl InlineArguments<'_> {
    /// The next argument, as a `T`.
    #[inline(always)]
    pub fn usual<T: FromValue>(&mut self) -> Option<T> {
        Packed::read(cells(self.0, *self.1.next()?)?).unpack(T::from_usual)
    }

    /// The next argument, which owns nothing.
    #[inline(always)]
    pub fn plain(&mut self) -> Option<ManuallyDrop<Value>> {
        self.usual().map(ManuallyDrop::new)
    }
}

/// Unlike [`Run::cells`] this cannot panic, for which a form would need a stack frame.
#[inline(always)]
fn cells<'a>(run: &Run<'a>, Register { space, word }: Register) -> Option<&'a [Cell<u64>; Packed::WORDS]> {
    run.words[space as usize].get(word as usize..word as usize + Packed::WORDS)?.try_into().ok()
}

#[inline(always)]
fn inlined<'a>(op: &Op, run: &Run<'a>) -> Option<&'a Inlined> {
    run.code.natives.get(op.operands[0] as usize)?.inlined.as_ref()
}

#[inline(always)]
fn put(run: &Run, to: Register, value: Packed) -> Option<()> {
    cells(run, to).filter(|cells| cells[0].get() != Packed::SHARED).map(|cells| value.write(cells))
}

#[inline(never)]
fn call_native(op: &Op, rest: &[Op], run: &Run, fuel: u32) -> Flow {
    (run.code.natives[op.operands[0] as usize].body.execute)(op, rest, run, fuel)
}

pub(crate) fn compute<I: Inline>(op: &Op, rest: &[Op], run: &Run, fuel: u32) -> Flow {
    #[inline(always)]
    fn attempt<I: Inline>(op: &Op, run: &Run) -> Option<()> {
        let Inlined { result, registers, .. } = inlined(op, run)?;
        let value = ManuallyDrop::new(I::apply(InlineArguments(run, registers.iter()))?);
        put(run, *result, Packed::of(&value)?)
    }
    match attempt::<I>(op, run) {
        Some(()) => next(rest, run, fuel),
        None => call_native(op, rest, run, fuel),
    }
}

/// The answer that was last given, and the stamp under which it holds: two neighbouring registers of the frame.
#[inline(always)]
fn memory<'a>(op: &Op, run: &Run<'a>) -> Option<(&'a [Cell<u64>; Packed::WORDS], &'a Cell<u64>)> {
    let first = op.operands[2] as usize;
    let (answer, stamp) =
        run.words[Space::Frame as usize].get(first..=first + Packed::WORDS)?.split_first_chunk()?;
    Some((answer, stamp.first()?))
}

/// For a native whose answer is the same for every instance, until a group may have changed. `SPACE` is its result's.
pub(crate) fn recall<const SPACE: usize>(op: &Op, rest: &[Op], run: &Run, fuel: u32) -> Flow {
    let result =
        Register { space: if SPACE == 0 { Space::Frame } else { Space::Instance }, word: op.operands[1] };
    let kept = memory(op, run).filter(|(_, stamp)| stamp.get() == run.log.group_stamp());
    match kept.and_then(|(answer, _)| put(run, result, Packed::read(answer))) {
        Some(()) => next(rest, run, fuel),
        None => remember(op, rest, run, fuel),
    }
}

#[inline(never)]
fn remember(op: &Op, rest: &[Op], run: &Run, fuel: u32) -> Flow {
    let native = &run.code.natives[op.operands[0] as usize];
    // Writing the result can drop a resource, and so run code that changes a group.
    let before = run.log.group_stamp();
    if !(native.body.call)(run) {
        return fail(rest, run, Fault::REPORTED);
    }
    if let Some(inlined) = &native.inlined
        && let Some((answer, stamp)) = memory(op, run)
        && run.cells(inlined.result)[0].get() != Packed::SHARED
    {
        run.packed(inlined.result).write(answer);
        stamp.set(before);
    }
    next(rest, run, fuel)
}
