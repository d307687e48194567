//! The instructions that have one form: jumps, calls, loops and tasks.

use std::any::TypeId;
use std::cell::Cell;

use luny_ir::{Exit, Fault, Index, Instruction, Label, Register, Space, Status};

use super::general::general;
use super::interpreter::{fail, next, skip};
use crate::state::{Execute, Field, Flags, Flow, Native, NativeCode, Op, Packed, Run};

impl Op {
    /// The instruction at position `at`, in the form that the interpreter reads fastest.
    pub fn new(instruction: Instruction, at: u32, natives: &[Native]) -> Self {
        let ahead = |target: Label| target.0.wrapping_sub(at + 1);
        let (execute, operands): (Execute, _) = match instruction {
            Instruction::Move { to, from } => (general, [to.word, from.word, 0]),
            Instruction::Arithmetic { to, left, right, .. } => (general, [to.word, left.word, right.word]),
            Instruction::Compare { left, right, target, .. } => {
                (general, [left.word, right.word, ahead(target)])
            }
            Instruction::JumpIf { value, target, .. } | Instruction::JumpIfMissing { value, target, .. } => {
                (general, [value.word, 0, ahead(target)])
            }
            Instruction::Unary { to, value, .. } => (general, [to.word, value.word, 0]),
            Instruction::LoadDelta { to } if to.space == Space::Frame => (load_delta::<0>, [0, to.word, 0]),
            Instruction::LoadDelta { to } => (load_delta::<1>, [1, to.word, 0]),
            Instruction::LoadGlobal { to, global } => (load_global, [to.space as u32, to.word, global.0]),
            Instruction::Call { native: Index(index) } => {
                let native = &natives[index as usize];
                let words = native.inlined.as_ref().map(|it| [it.result.word, it.registers[0].word]);
                let [result, first] = words.unwrap_or_default();
                let execute =
                    if native.access.is_some() { super::collections::choose } else { native.form() };
                (execute, [index, result, first])
            }
            Instruction::Count { rounds, counter, target, .. } => (count, [rounds.0, counter.word, target.0]),
            Instruction::Invoke { call } => (super::calls::invoke, [call.0, 0, 0]),
            Instruction::Line { .. } => (jump, [0; 3]),
            Instruction::Jump { target } => (jump, [ahead(target), 0, 0]),
            Instruction::Return { exit: Exit::Running } => (|_, _, _, _| Flow::exit(Exit::Running), [0; 3]),
            Instruction::Return { exit: Exit::Success } => (|_, _, _, _| Flow::exit(Exit::Success), [0; 3]),
            Instruction::Return { exit: Exit::Failure } => (|_, _, _, _| Flow::exit(Exit::Failure), [0; 3]),
            Instruction::Return { exit: Exit::Fault } => (|_, _, _, _| Flow::exit(Exit::Fault), [0; 3]),
            Instruction::Loop {
                rounds, round: Register { space: Space::Instance, word }, target, ..
            } => (end_waiting_round, [rounds.0, word, target.0]),
            Instruction::Loop { rounds, round, target, .. } => (end_round, [rounds.0, round.word, target.0]),
            Instruction::SetField { field, number } => (set_field, [field.0, number, 0]),
            Instruction::Switch { field, count } => (switch, [field.0, count, 0]),
            Instruction::JumpIfHalted { target } => (jump_if_halted, [ahead(target), 0, 0]),
            Instruction::Tick { job, failure, running } => (tick, [job.0, ahead(failure), ahead(running)]),
            _ => (general, [0; 3]),
        };
        Self { execute: Cell::new(execute), operands }
    }

    /// The register that the first two operands name.
    #[inline(always)]
    fn register(&self) -> Register {
        Register {
            space: if self.operands[0] == 0 { Space::Frame } else { Space::Instance },
            word: self.operands[1],
        }
    }
}

fn load_delta<const SPACE: usize>(op: &Op, rest: &[Op], run: &Run, fuel: u32) -> Flow {
    #[inline(never)]
    fn over_anything(op: &Op, rest: &[Op], run: &Run, fuel: u32) -> Flow {
        run.write_number(op.register(), run.delta());
        next(rest, run, fuel)
    }
    match run.words[SPACE].get(op.operands[1] as usize) {
        Some(head) if head.get() != Packed::SHARED && !run.delta().is_nan() => {
            head.set(run.delta().to_bits())
        }
        // Through its address, or the compiler would drop a parameter and move all the others about.
        _ => return std::hint::black_box(over_anything as Execute)(op, rest, run, fuel),
    }
    next(rest, run, fuel)
}

fn load_global(op: &Op, rest: &[Op], run: &Run, fuel: u32) -> Flow {
    /// The value's place on the stack would keep the call of the next instruction from being a jump.
    #[inline(never)]
    fn load(op: &Op, run: &Run) {
        let value = run.code.globals[op.operands[2] as usize].1.value.borrow().clone();
        run.write(op.register(), value);
    }
    load(op, run);
    next(rest, run, fuel)
}

impl NativeCode {
    pub fn new<F: Fn(&Run) -> bool + 'static>(closure: F) -> Self {
        Self { call: Box::new(closure), execute: call::<F> }
    }
}

/// Compiled for each closure. A processor predicts a jump or a call well only if it leads to few places.
fn call<F: 'static>(op: &Op, rest: &[Op], run: &Run, fuel: u32) -> Flow {
    if (run.code.natives[op.operands[0] as usize].body.call)(run) {
        next(rest, run, fuel)
    } else {
        // Without this the copies would be alike, and the compiler would merge them.
        std::hint::black_box(TypeId::of::<F>());
        fail(rest, run, Fault::REPORTED)
    }
}

fn jump(op: &Op, rest: &[Op], run: &Run, fuel: u32) -> Flow {
    skip(op.operands[0], rest, run, fuel)
}

fn end_round(op: &Op, rest: &[Op], run: &Run, fuel: u32) -> Flow {
    let [rounds, round, target] = op.operands;
    match (run.code.loops.get(rounds as usize), run.words[Space::Frame as usize].get(round as usize)) {
        (Some(rounds), Some(round)) if rounds.pay_unchecked(run) => {
            round.set((f64::from_bits(round.get()) + 1.0).to_bits());
            skip(target, &run.code.ops, run, fuel)
        }
        _ => end_checked_round(op, rest, run, fuel),
    }
}

#[inline(never)]
fn end_checked_round(op: &Op, rest: &[Op], run: &Run, fuel: u32) -> Flow {
    let [rounds, round, target] = op.operands;
    // Only this instruction writes the number of the round, which is a temporary.
    let round = &run.words[Space::Frame as usize][round as usize];
    let done = f64::from_bits(round.get());
    round.set((done + 1.0).to_bits());
    match run.code.loops[rounds as usize].pay(run, done, || planned(rest, run)) {
        Ok(()) => skip(target, &run.code.ops, run, fuel),
        Err(fault) => fail(rest, run, fault),
    }
}

fn count(op: &Op, rest: &[Op], run: &Run, fuel: u32) -> Flow {
    let ([rounds, counter, target], words) = (op.operands, run.words[Space::Frame as usize]);
    if let Some(rounds) = run.code.loops.get(rounds as usize)
        && let Some((counter, end)) = words.get(counter as usize).zip(words.get(rounds.end as usize))
        && let Some(copy) = words.get(rounds.copy as usize).filter(|copy| copy.get() != Packed::SHARED)
        && rounds.pay_unchecked(run)
    {
        let number = f64::from_bits(counter.get()) + 1.0;
        counter.set(number.to_bits());
        copy.set(number.to_bits());
        let goes_on = number < f64::from_bits(end.get());
        return if goes_on { skip(target, &run.code.ops, run, fuel) } else { next(rest, run, fuel) };
    }
    count_checked(op, rest, run, fuel)
}

#[inline(never)]
fn count_checked(op: &Op, rest: &[Op], run: &Run, fuel: u32) -> Flow {
    let [rounds, counter, target] = op.operands;
    // Both are temporaries that hold numbers, and nothing in the loop writes to them.
    let (words, rounds) = (run.words[Space::Frame as usize], &run.code.loops[rounds as usize]);
    let number = f64::from_bits(words[counter as usize].get()) + 1.0;
    words[counter as usize].set(number.to_bits());
    run.write_number(Register { space: Space::Frame, word: rounds.copy }, number);
    match rounds.pay(run, run.game.budget.rounds.get().into(), || planned(rest, run)) {
        Ok(()) if number < f64::from_bits(words[rounds.end as usize].get()) => {
            skip(target, &run.code.ops, run, fuel)
        }
        Ok(()) => next(rest, run, fuel),
        Err(fault) => fail(rest, run, fault),
    }
}

/// A loop that waits may go round for ever, so only its rounds in this handler run count.
fn end_waiting_round(op: &Op, rest: &[Op], run: &Run, fuel: u32) -> Flow {
    let [rounds, word, target] = op.operands;
    let round = Register { space: Space::Instance, word };
    run.write_number(round, run.packed(round).number().unwrap_or_default() + 1.0);
    match run.code.loops[rounds as usize].pay(run, run.game.budget.rounds.get().into(), || planned(rest, run))
    {
        Ok(()) => skip(target, &run.code.ops, run, fuel),
        Err(fault) => fail(rest, run, fault),
    }
}

fn planned(rest: &[Op], run: &Run) -> f64 {
    let (Instruction::Loop { planned, .. } | Instruction::Count { planned, .. }) =
        run.code.before(rest).instruction
    else {
        return f64::INFINITY;
    };
    run.packed(planned).number().unwrap_or(f64::INFINITY)
}

fn set_field(op: &Op, rest: &[Op], run: &Run, fuel: u32) -> Flow {
    Field(op.operands[0]).set(run, op.operands[1].into());
    next(rest, run, fuel)
}

fn switch(op: &Op, rest: &[Op], run: &Run, fuel: u32) -> Flow {
    let case = Field(op.operands[0]).get(run) as u32;
    skip(if case < op.operands[1] { case } else { 0 }, rest, run, fuel)
}

fn jump_if_halted(op: &Op, rest: &[Op], run: &Run, fuel: u32) -> Flow {
    if run.instance.has(Flags::HALTED) {
        skip(op.operands[0], rest, run, fuel)
    } else {
        next(rest, run, fuel)
    }
}

fn tick(op: &Op, rest: &[Op], run: &Run, fuel: u32) -> Flow {
    let [job, failure, running] = op.operands;
    match run.code.jobs[job as usize].tick(run) {
        Status::Success => next(rest, run, fuel),
        Status::Failure => skip(failure, rest, run, fuel),
        Status::Running => skip(running, rest, run, fuel),
    }
}
