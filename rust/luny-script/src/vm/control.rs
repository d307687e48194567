//! The instructions that have one form: jumps, calls, loops and tasks.

use std::any::TypeId;

use luny_ir::{Fault, Instruction, Label, Register, Space, Status};

use super::interpreter::{fail, go_to, jump, next, skip};
use crate::state::{Field, Flags, Flow, LastNumber, LastVector, NativeCode, Op, Packed, Run};

pub(super) fn load_global(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    /// The value's place on the stack would keep the call of the next instruction from being a jump.
    #[inline(never)]
    fn load(op: &Op, run: &Run) {
        let value = run.code.globals[op.operands[1] as usize].1.value.borrow().clone();
        run.write(op.result(), value);
    }
    load(op, run);
    next(op, rest, run)
}

impl NativeCode {
    pub fn new<F: Fn(&Run) -> bool + 'static>(closure: F) -> Self {
        Self { call: Box::new(closure), execute: call::<F> }
    }
}

/// Compiled for each closure. A processor predicts a jump or a call well only if it leads to few places.
fn call<F: 'static>(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    if op.native.as_ref().is_some_and(|native| (native.body.call)(run)) {
        next(op, rest, run)
    } else {
        // Without this the copies would be alike, and the compiler would merge them.
        std::hint::black_box(TypeId::of::<F>());
        fail(op, run, Fault::REPORTED)
    }
}

pub(super) fn end_round(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    let [rounds, round, target, _] = op.operands;
    match (run.code.loops.get(rounds as usize), run.words[Space::Frame as usize].get(round as usize)) {
        (Some(rounds), Some(round)) if rounds.pay_unchecked(run) => {
            round.set((f64::from_bits(round.get()) + 1.0).to_bits());
            go_to(Label(target), rest, run)
        }
        _ => end_checked_round(op, rest, run),
    }
}

#[inline(never)]
fn end_checked_round(op: &Op, rest: &[Op], run: &Run) -> Flow {
    let [rounds, round, target, _] = op.operands;
    // Only this instruction writes the number of the round, which is a temporary.
    let round = &run.words[Space::Frame as usize][round as usize];
    let done = f64::from_bits(round.get());
    round.set((done + 1.0).to_bits());
    match run.code.loops[rounds as usize].pay(run, done, || planned(op, run)) {
        Ok(()) => go_to(Label(target), rest, run),
        Err(fault) => fail(op, run, fault),
    }
}

pub(super) fn count(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    let ([rounds, counter, target, _], words) = (op.operands, run.words[Space::Frame as usize]);
    if let Some(rounds) = run.code.loops.get(rounds as usize)
        && let Some((counter, end)) = words.get(counter as usize).zip(words.get(rounds.end as usize))
        && let Some(copy) = words.get(rounds.copy as usize).filter(|copy| copy.get() != Packed::SHARED)
        && rounds.pay_unchecked(run)
    {
        let number = f64::from_bits(counter.get()) + 1.0;
        counter.set(number.to_bits());
        copy.set(number.to_bits());
        let goes_on = number < f64::from_bits(end.get());
        return if goes_on { go_to(Label(target), rest, run) } else { next(op, rest, run) };
    }
    count_checked(op, rest, run)
}

#[inline(never)]
fn count_checked(op: &Op, rest: &[Op], run: &Run) -> Flow {
    let [rounds, counter, target, _] = op.operands;
    // Both are temporaries that hold numbers, and nothing in the loop writes to them.
    let (words, rounds) = (run.words[Space::Frame as usize], &run.code.loops[rounds as usize]);
    let number = f64::from_bits(words[counter as usize].get()) + 1.0;
    words[counter as usize].set(number.to_bits());
    run.write_number(Register { space: Space::Frame, word: rounds.copy }, number);
    match rounds.pay(run, run.game.budget.rounds.get().into(), || planned(op, run)) {
        Ok(()) if number < f64::from_bits(words[rounds.end as usize].get()) => {
            go_to(Label(target), rest, run)
        }
        Ok(()) => next(op, rest, run),
        Err(fault) => fail(op, run, fault),
    }
}

/// A loop that waits may go round for ever, so only its rounds in this handler run count.
pub(super) fn end_waiting_round(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    let [rounds, word, target, _] = op.operands;
    let round = Register { space: Space::Instance, word };
    run.write_number(round, run.packed(round).number().unwrap_or_default() + 1.0);
    match run.code.loops[rounds as usize].pay(run, run.game.budget.rounds.get().into(), || planned(op, run)) {
        Ok(()) => go_to(Label(target), rest, run),
        Err(fault) => fail(op, run, fault),
    }
}

fn planned(op: &Op, run: &Run) -> f64 {
    let (Instruction::Loop { planned, .. } | Instruction::Count { planned, .. }) =
        run.code.located(op).instruction
    else {
        return f64::INFINITY;
    };
    run.packed(planned).number().unwrap_or(f64::INFINITY)
}

pub(super) fn always_jump(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    jump(op, rest, run)
}

pub(super) fn set_field(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    Field(op.operands[0]).set(run, op.operands[1].into());
    next(op, rest, run)
}

pub(super) fn switch(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    let case = Field(op.operands[0]).get(run) as u32;
    skip(if case < op.operands[1] { case } else { 0 }, op, rest, run)
}

pub(super) fn jump_if_halted(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    if run.instance.has(Flags::HALTED) { jump(op, rest, run) } else { next(op, rest, run) }
}

pub(super) fn tick(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    let [job, failure, ..] = op.operands;
    match run.code.jobs[job as usize].tick(run) {
        Status::Success => next(op, rest, run),
        Status::Failure => skip(failure, op, rest, run),
        Status::Running => jump(op, rest, run),
    }
}
