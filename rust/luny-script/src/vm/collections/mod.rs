//! Forms of the natives that most often work on a list or map. They borrow it where it is, and copy nothing.
//!
//! Each gives up before it has changed anything if it meets something unusual, and its native then does the work or
//! words the error. An instruction whose first owner is no list or map calls its native from then on.

mod attempts;
mod operands;

use luny_core::Value;
use luny_ir::{Instruction, Register};

use self::operands::{Third, list, shared};
use super::interpreter::{call_native, skip, start};
use crate::state::{Access, AccessKind, Execute, Flow, LastNumber, LastVector, Op, Run};

/// The form of an attempt that is rare enough to be compiled only once.
macro_rules! form {
    ($attempt:ident) => {
        |op, rest, run, _, _| {
            finish(access_of(op).and_then(|access| attempts::$attempt(run, access)), op, rest, run)
        }
    };
}

/// The form of an attempt that is compiled for the spaces of its owner, its key and its `$third` register.
/// `$quick` comes first if there is one. It is for numbers and calls nothing, so it needs no stack frame.
macro_rules! shaped {
    ($access:ident, $third:ident, $($quick:ident)? => $attempt:ident) => {{
        #[inline(never)]
        fn attempt<const SHAPE: usize>(op: &Op, run: &Run) -> Option<u32> {
            attempts::$attempt(run, &access_of(op)?.shaped::<SHAPE>(Third::$third)).map(Skipped::count)
        }
        #[inline(never)]
        fn slow<const SHAPE: usize>(op: &Op, rest: &[Op], run: &Run) -> Flow {
            finish(attempt::<SHAPE>(op, run), op, rest, run)
        }
        fn form<const SHAPE: usize>(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
            $(if let Some(access) = access_of(op)
                && let Some(skipped) = attempts::$quick(run, &access.shaped::<SHAPE>(Third::$third))
            {
                return skip(skipped.count(), op, rest, run);
            })?
            slow::<SHAPE>(op, rest, run)
        }
        let forms: [Execute; 8] = [form::<0>, form::<1>, form::<2>, form::<3>, form::<4>, form::<5>, form::<6>, form::<7>];
        forms[$access.shape(Third::$third)]
    }};
}

/// How many of the following instructions an attempt passes over.
trait Skipped {
    fn count(self) -> u32;
}

impl Skipped for () {
    #[inline(always)]
    fn count(self) -> u32 {
        0
    }
}

impl Skipped for u32 {
    #[inline(always)]
    fn count(self) -> u32 {
        self
    }
}

#[inline(always)]
fn access_of(op: &Op) -> Option<&Access> {
    op.native.as_ref()?.access.as_ref()
}

#[inline(always)]
fn finish(done: Option<impl Skipped>, op: &Op, rest: &[Op], run: &Run) -> Flow {
    match done {
        Some(skipped) => skip(skipped.count(), op, rest, run),
        None => call_native(op, rest, run),
    }
}

/// The form that an instruction with an [`Access`] starts in.
pub(super) fn choose(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    let usual = || run.code.form_of(op.native.as_ref().expect("a call has a native"), op.position);
    let form = access_of(op).and_then(|access| form_for(access, op, run)).unwrap_or_else(usual);
    op.execute.set(form);
    start(form, op, rest, run)
}

#[inline(never)]
fn form_for(access: &Access, op: &Op, run: &Run) -> Option<Execute> {
    if let AccessKind::Next = access.kind
        && list(run, access.members).is_some()
        && leaves_if_false(run, op, access.result)
    {
        return Some(shaped!(access, Value, => next_member));
    }
    let owner = shared(run, access.owner)?;
    let has_numbers = matches!(&*owner, Value::List(list) if list.is_empty() || list.number(0).is_some());
    Some(match (access.kind, &*owner) {
        (AccessKind::Item, Value::List(_)) if has_numbers => {
            shaped!(access, Result, read_number => read_item)
        }
        (AccessKind::Item, Value::List(_)) => shaped!(access, Result, => read_item),
        (AccessKind::Item | AccessKind::Entry, Value::Map(_)) => shaped!(access, Result, => read_entry),
        (AccessKind::Get, Value::Map(_)) => form!(get_entry),
        (AccessKind::Write, Value::List(_)) => shaped!(access, Value, write_number => write_item),
        (AccessKind::Write, Value::Map(_)) => shaped!(access, Value, => write_entry),
        (AccessKind::Has, Value::List(_)) => form!(has_number),
        (AccessKind::Has, Value::Map(_)) => form!(has_key),
        (AccessKind::Erase, Value::Map(_)) => form!(erase_key),
        (AccessKind::Append, Value::List(_)) => form!(append),
        (AccessKind::PopBack, Value::List(_)) => form!(pop_back),
        (AccessKind::PopFront, Value::List(_)) => form!(pop_front),
        (AccessKind::Size, Value::List(_) | Value::Map(_)) => shaped!(access, Result, list_size => size),
        (AccessKind::IsEmpty, Value::List(_) | Value::Map(_)) => form!(is_empty),
        (AccessKind::Next, Value::List(_)) if leaves_if_false(run, op, access.result) => {
            if has_numbers {
                shaped!(access, Value, next_number => next_item)
            } else {
                shaped!(access, Value, => next_item)
            }
        }
        _ => return None,
    })
}

/// Whether the instruction after `op` does nothing if `result` is true.
fn leaves_if_false(run: &Run, op: &Op, result: Option<Register>) -> bool {
    let following = run.code.instructions.get(op.position as usize + 1).map(|it| it.instruction);
    matches!(following, Some(Instruction::JumpIf { value, when: false, .. }) if Some(value) == result)
}
