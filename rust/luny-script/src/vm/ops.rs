//! Turns instructions into the form that the interpreter reads fastest.

use std::cell::Cell;
use std::rc::Rc;

use luny_ir::{Exit, Index, Instruction, Label, Located, Register, Space};

use super::general::general;
use super::interpreter::jump;
use super::{calls, collections, control};
use crate::state::{Code, Execute, Flow, Native, Op};

/// How the instruction at position `at` starts out, and its operands.
fn encode(instruction: Instruction, at: u32) -> (Execute, [u32; 4]) {
    use Instruction::*;
    let ahead = |target: Label| target.0.wrapping_sub(at + 1);
    match instruction {
        Move { to, from: value } | Unary { to, value, .. } => (general, [to.word, value.word, 0, 0]),
        Arithmetic { to, left, right, .. } => (general, [to.word, left.word, right.word, 0]),
        Compare { left, right, target, .. } => (general, [left.word, right.word, 0, ahead(target)]),
        JumpIf { value, target, .. } | JumpIfMissing { value, target, .. } => {
            (general, [value.word, 0, 0, ahead(target)])
        }
        LoadDelta { to } => {
            let forms: [Execute; 2] = [control::load_delta::<0>, control::load_delta::<1>];
            (forms[to.space as usize], [to.word, 0, 0, 0])
        }
        LoadGlobal { to, global } => (control::load_global, [to.word, global.0, 0, 0]),
        Count { rounds, counter, target, .. } => (control::count, [rounds.0, counter.word, target.0, 0]),
        Invoke { call } => (calls::invoke, [call.0, 0, 0, 0]),
        Line { .. } => (jump, [0; 4]),
        Jump { target } => (jump, [0, 0, 0, ahead(target)]),
        Return { exit: Exit::Running } => (|_, _, _| Flow::exit(Exit::Running), [0; 4]),
        Return { exit: Exit::Success } => (|_, _, _| Flow::exit(Exit::Success), [0; 4]),
        Return { exit: Exit::Failure } => (|_, _, _| Flow::exit(Exit::Failure), [0; 4]),
        Return { exit: Exit::Fault } => (|_, _, _| Flow::exit(Exit::Fault), [0; 4]),
        Loop { rounds, round: Register { space: Space::Instance, word }, target, .. } => {
            (control::end_waiting_round, [rounds.0, word, target.0, 0])
        }
        Loop { rounds, round, target, .. } => (control::end_round, [rounds.0, round.word, target.0, 0]),
        SetField { field, number } => (control::set_field, [field.0, number, 0, 0]),
        Switch { field, count } => (control::switch, [field.0, count, 0, 0]),
        JumpIfHalted { target } => (control::jump_if_halted, [0, 0, 0, ahead(target)]),
        Tick { job, failure, running } => (control::tick, [job.0, ahead(failure), 0, ahead(running)]),
        _ => (general, [0; 4]),
    }
}

impl Op {
    /// The registers of a native's form are the result and then what it reads.
    fn call(&mut self, native: &Rc<Native>) {
        self.execute.set(if native.access.is_some() { collections::choose } else { native.form() });
        let read = native.inlined.iter().flat_map(|inlined| inlined.registers.iter().copied().map(Some));
        for (index, register) in std::iter::once(native.result).chain(read).enumerate() {
            if let Some(Register { space, word }) = register {
                (self.spaces[index], self.operands[index]) = (space, word);
            }
        }
        self.native = Some(native.clone());
    }
}

impl Code {
    /// The instructions, as they are before any has run.
    pub(crate) fn encoded(&self) -> Vec<Op> {
        let op = |(position, located): (u32, &Located)| {
            let (execute, operands) = encode(located.instruction, position);
            let mut op = Op {
                execute: Cell::new(execute),
                operands,
                spaces: [Space::Frame; 4],
                position,
                native: None,
            };
            match located.instruction {
                Instruction::Call { native: Index(index) } => op.call(&self.natives[index as usize]),
                Instruction::LoadDelta { to } | Instruction::LoadGlobal { to, .. } => op.spaces[0] = to.space,
                _ => {}
            }
            op
        };
        (0..).zip(&self.instructions).map(op).collect()
    }
}
