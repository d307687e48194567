//! Turns instructions into the form that the interpreter reads fastest.

use std::cell::Cell;
use std::rc::Rc;

use luny_ir::{Exit, Index, Instruction, Label, Located, Register, Space};

use super::general::general;
use super::{calls, collections, control};
use crate::state::{Code, Execute, Flow, HAS_ACCUMULATORS, Inlined, Native, Op};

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
        LoadGlobal { to, global } => (control::load_global, [to.word, global.0, 0, 0]),
        Count { rounds, counter, target, .. } => (control::count, [rounds.0, counter.word, target.0, 0]),
        Invoke { call } => (calls::invoke, [call.0, 0, 0, 0]),
        Line { .. } => (control::always_jump, [0; 4]),
        Jump { target } => (control::always_jump, [0, 0, 0, ahead(target)]),
        Return { exit: Exit::Running } => (|_, _, _, _, _| Flow::exit(Exit::Running), [0; 4]),
        Return { exit: Exit::Success } => (|_, _, _, _, _| Flow::exit(Exit::Success), [0; 4]),
        Return { exit: Exit::Failure } => (|_, _, _, _, _| Flow::exit(Exit::Failure), [0; 4]),
        Return { exit: Exit::Fault } => (|_, _, _, _, _| Flow::exit(Exit::Fault), [0; 4]),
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
    fn call(&mut self, native: &Rc<Native>, form: Execute) {
        self.execute.set(form);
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
    /// Which of the registers that the instruction at `position` reads is in an accumulator: from 1, or zero for none.
    pub(super) fn fed_operand(&self, position: usize, read: &[Register]) -> usize {
        let computed =
            position.checked_sub(1).and_then(|before| match self.instructions[before].instruction {
                Instruction::Arithmetic { to, .. } => Some(to),
                Instruction::Call { native } => {
                    let native = &self.natives[native.0 as usize];
                    native
                        .result
                        .filter(|_| native.inlined.as_ref().is_some_and(|inlined| inlined.forms.len() > 1))
                }
                _ => None,
            });
        let computed = computed.filter(|_| HAS_ACCUMULATORS);
        read.iter().position(|register| Some(*register) == computed).map_or(0, |index| index + 1)
    }

    /// What executes a call of `native` at `position`, unless that reaches into a list or map.
    pub(super) fn form_of(&self, native: &Native, position: u32) -> Execute {
        native.inlined.as_ref().map_or(native.body.execute, |Inlined { forms, registers }| {
            *forms.get(self.fed_operand(position as usize, registers)).unwrap_or(&forms[0])
        })
    }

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
                Instruction::Call { native: Index(index) } => {
                    let native = &self.natives[index as usize];
                    op.call(
                        native,
                        if native.access.is_some() {
                            collections::choose
                        } else {
                            self.form_of(native, position)
                        },
                    );
                }
                Instruction::Arithmetic { to, .. } | Instruction::LoadGlobal { to, .. } => {
                    op.spaces[0] = to.space
                }
                _ => {}
            }
            op
        };
        (0..).zip(&self.instructions).map(op).collect()
    }
}
