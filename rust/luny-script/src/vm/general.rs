//! The general form of the instructions that work on values, for operands of any type.

use luny_core::Value;
use luny_ir::{Arithmetic, Comparison, Instruction, Label, Outcome, Register, limits, operators};

use super::interpreter::{fail, go_to, next};
use super::specialised;
use crate::state::{Flags, Flow, LastNumber, LastVector, Op, Packed, Run};

#[inline(never)]
pub(super) fn general(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    match execute(op, run) {
        Ok(None) => next(op, rest, run),
        Ok(Some(target)) => go_to(target, rest, run),
        Err(fault) => fail(op, run, fault),
    }
}

/// Gives the instruction's target if it jumps.
#[inline(never)]
fn execute(op: &Op, run: &Run) -> Outcome<Option<Label>> {
    let (instruction, engine) = (&run.code.located(op).instruction, Some(run.engine()));
    if run.code.specialises {
        op.execute.set(specialised::choose(run, *instruction, op.position as usize).unwrap_or(general));
    }
    match *instruction {
        Instruction::Move { to, from } => run.copy(to, from),
        Instruction::Arithmetic { op, to, left, right } => compute(run, op, to, left, right)?,
        Instruction::Unary { op, to, value } => {
            run.write(to, run.peek(value, |value| op.apply(value, engine))?)
        }
        Instruction::StoreGlobal { global, from, is_step } => {
            let global = &run.code.globals[global.0 as usize].1;
            let write = || run.game.assign(Some(run.instance), global, run.read(from), is_step);
            run.writing_global(global, run.code.located(op).site, write);
        }
        Instruction::JumpIf { value, when, target } => {
            return Ok((run.peek(value, |value| operators::is_true(value, engine)) == when).then_some(target));
        }
        Instruction::JumpIfMissing { value, when, target } => {
            return Ok(
                (run.peek(value, |value| operators::is_missing(value, engine)) == when).then_some(target)
            );
        }
        Instruction::Compare { op, left, right, when, target } => {
            return Ok((compare(run, op, left, right)? == when).then_some(target));
        }
        Instruction::LoopFault { rounds, target } => {
            return Ok(run.code.loops[rounds.0 as usize].is_left(run).then_some(target));
        }
        Instruction::Trace { task, status } if run.instance.has(Flags::WATCHED) => {
            run.record_status(task, Some(status));
        }
        // The others have a function of their own.
        _ => {}
    }
    Ok(None)
}

#[inline(never)]
fn compare(run: &Run, op: Comparison, left: Register, right: Register) -> Outcome<bool> {
    let compare = |left: &Value, right: &Value| {
        if left.is_collection() || right.is_collection() {
            run.spend_comparison(left, right)?;
        }
        op.apply(left, right, Some(run.engine()))
    };
    run.peek(left, |left| run.peek(right, |right| compare(left, right)))
}

#[inline(never)]
fn compute(run: &Run, op: Arithmetic, to: Register, left: Register, right: Register) -> Outcome {
    if op == Arithmetic::Add && to == left && append(run, to, right)? {
        return Ok(());
    }
    let result = op.apply(&run.read(left), &run.read(right), Some(run.engine()))?;
    match &result {
        Value::Text(text) => run.spend_bytes(text.len())?,
        Value::List(list) => run.spend_items(list.len())?,
        _ => {}
    }
    run.write(to, result);
    Ok(())
}

/// Grows a string in place, which keeps a loop of `+=` linear. Returns whether `to` held one with room.
fn append(run: &Run, to: Register, suffix: Register) -> Outcome<bool> {
    if run.packed(to).0[0] != Packed::SHARED || !run.peek(to, |value| matches!(value, Value::Text(_))) {
        return Ok(false);
    }
    let suffix = run.print(&run.read(suffix))?;
    match &mut *run.store(to).shared(to.word).borrow_mut() {
        Value::Text(text) if text.len() + suffix.len() <= limits::STRING_BYTES => {
            run.spend_bytes(text.push_str(&suffix)).map(|()| true)
        }
        _ => Ok(false),
    }
}
