//! Forms of the natives that read, write or call a member of an object. They take the engine's short cut for that.

use std::mem::ManuallyDrop;

use luny_core::engine::Engine;
use luny_core::{ObjectId, Text, Value};
use luny_ir::Fault;

use super::inlined::{InlineArguments, cells, plain_result};
use super::interpreter::{call_native, fail, next};
use crate::state::{Flow, LastNumber, LastVector, Op, Packed, Run};

/// A use of an object's member. Its operands are the object and then plain values.
pub(crate) trait MemberUse {
    /// Asks the engine. `None` leaves these operands to the native, and nothing has happened.
    fn attempt(engine: &dyn Engine, object: ObjectId, name: &Text, rest: InlineArguments) -> Option<()>;
}

pub(crate) struct Read;
pub(crate) struct Write<const GIVES_NULL: bool>;
pub(crate) struct Call<const ARGUMENTS: usize>;

impl InlineArguments<'_> {
    /// Has `ask` fill in a value, which becomes the result if it says that it has.
    #[inline(always)]
    fn answer(self, ask: impl FnOnce(&mut Value) -> bool) -> Option<()> {
        let mut result = ManuallyDrop::new(Value::Null);
        if !ask(&mut result) {
            return None;
        }
        // The game's code may have run, and put a shared value there.
        if plain_result(self.op, self.run).and_then(|cells| Packed::put(&result, cells)).is_none() {
            give_shared(self.op, self.run, &mut result);
        }
        Some(())
    }
}

#[inline(never)]
fn give_shared(op: &Op, run: &Run, result: &mut Value) {
    run.write(op.result(), std::mem::take(result));
}

impl MemberUse for Read {
    #[inline(always)]
    fn attempt(engine: &dyn Engine, object: ObjectId, name: &Text, rest: InlineArguments) -> Option<()> {
        rest.answer(|result| engine.try_property(object, name, result))
    }
}

impl<const GIVES_NULL: bool> MemberUse for Write<GIVES_NULL> {
    #[inline(always)]
    fn attempt(engine: &dyn Engine, object: ObjectId, name: &Text, mut rest: InlineArguments) -> Option<()> {
        let is_written = engine.try_set_property(object, name, &*rest.plain()?);
        if GIVES_NULL { rest.answer(|_| is_written) } else { is_written.then_some(()) }
    }
}

impl<const ARGUMENTS: usize> MemberUse for Call<ARGUMENTS> {
    #[inline(always)]
    fn attempt(engine: &dyn Engine, object: ObjectId, name: &Text, mut rest: InlineArguments) -> Option<()> {
        let mut arguments = ManuallyDrop::new([const { Value::Null }; ARGUMENTS]);
        for argument in arguments.iter_mut() {
            argument.overwrite(rest.usual()?);
        }
        rest.answer(|result| engine.try_call(object, name, &*arguments, result))
    }
}

pub(crate) fn use_member<U: MemberUse>(
    op: &Op,
    rest: &[Op],
    run: &Run,
    _: LastNumber,
    _: LastVector,
) -> Flow {
    /// `None` after a panic. Its values on the stack would keep the call of the next instruction from being a jump.
    #[inline(never)]
    fn attempt<U: MemberUse>(op: &Op, run: &Run) -> Option<bool> {
        let ask = || {
            let owner = cells(op, run, 1).filter(|cells| cells[0].get() == Packed::OBJECT)?;
            let name = op.native.as_ref()?.member.as_ref()?;
            U::attempt(run.engine(), ObjectId(owner[1].get()), name, InlineArguments::after_first(op, run))
        };
        run.contain_at(|| run.code.located(op).site, None, || Some(ask().is_some()))
    }
    match attempt::<U>(op, run) {
        Some(true) => next(op, rest, run),
        outcome => give_up(op, rest, run, outcome.is_none()),
    }
}

/// What is left to the native once is mostly left to it again, unless the object was only missing.
#[cold]
#[inline(never)]
fn give_up(op: &Op, rest: &[Op], run: &Run, has_panicked: bool) -> Flow {
    if has_panicked {
        return fail(op, run, Fault::REPORTED);
    }
    let is_missing = cells(op, run, 1).is_some_and(|cells| cells[0].get() == Packed::NULL);
    if let Some(native) = op.native.as_ref().filter(|_| !is_missing) {
        op.execute.set(native.body.execute);
    }
    call_native(op, rest, run)
}
