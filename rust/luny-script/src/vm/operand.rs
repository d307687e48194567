//! How a native or the scheduler runs linked values and actions.

use std::mem::ManuallyDrop;

use luny_core::Value;
use luny_ir::{Exit, Fault, Outcome, Register, Site};

use super::FromValue;
use super::interpreter::interpret;
use crate::state::{Function, Operand, OperandSource, Run, Steps};

impl<T: FromValue> Operand<T> {
    /// Computes it.
    #[inline(always)]
    #[expect(
        clippy::needless_question_mark,
        reason = "it keeps the usual ways from going through the call's memory"
    )]
    pub fn get(&self, run: &Run) -> Outcome<T> {
        match &self.0 {
            OperandSource::Register(register) => {
                if let Some(value) = run.packed(*register).usual() {
                    return Ok(value);
                }
                return Ok(read_apart(run, *register)?);
            }
            OperandSource::Constant(constant) => return Ok(constant.clone()),
            _ => {}
        }
        Ok(self.evaluate(run)?)
    }

    /// Apart from [`get`](Self::get), which then needs no table of jumps.
    #[inline(never)]
    fn evaluate(&self, run: &Run) -> Outcome<T> {
        match &self.0 {
            OperandSource::Function(function, result) => compute(run, function, *result),
            OperandSource::Condition(function) => test(run, function),
            OperandSource::Register(register) => read_any(run, *register),
            OperandSource::Constant(constant) => Ok(constant.clone()),
        }
    }
}

impl Operand<bool> {
    /// Whether it is true. A fault is reported at `site`, and counts as false.
    #[inline(always)]
    pub fn holds(&self, run: &Run, site: Site) -> bool {
        match &self.0 {
            OperandSource::Condition(function) => function.call(run) == Exit::Success,
            _ => run.guard(site, || self.get(run)).unwrap_or(false),
        }
    }
}

#[inline(always)]
fn read<T: FromValue>(run: &Run, register: Register) -> Outcome<T> {
    match run.packed(register).usual() {
        Some(value) => Ok(value),
        None => read_any(run, register),
    }
}

#[inline(never)]
fn read_apart<T: FromValue>(run: &Run, register: Register) -> Outcome<T> {
    read_any(run, register)
}

#[inline(always)]
fn read_any<T: FromValue>(run: &Run, register: Register) -> Outcome<T> {
    run.peek(register, |value| T::from_live(value, run))
}

#[inline]
fn compute<T: FromValue>(run: &Run, function: &Function, result: Register) -> Outcome<T> {
    function.with_temporaries(run, || match interpret(run, function.entry) {
        Exit::Success => read(run, result),
        _ => Err(Fault::REPORTED),
    })
}

#[inline]
fn test<T: FromValue>(run: &Run, function: &Function) -> Outcome<T> {
    match function.call(run) {
        Exit::Fault => Err(Fault::REPORTED),
        exit => T::from_value(&ManuallyDrop::new(Value::Bool(exit == Exit::Success))),
    }
}

impl Steps {
    /// Runs them in order, up to the first fault, which has been reported by then.
    #[inline(always)]
    pub fn run(&self, run: &Run) -> Outcome {
        if self.attempt(run) { Ok(()) } else { Err(Fault::REPORTED) }
    }

    /// Like [`run`](Self::run), and returns whether they all ran.
    #[inline(always)]
    pub fn attempt(&self, run: &Run) -> bool {
        match &self.0 {
            Some(Function { only_call: Some(native), .. }) => {
                (run.code.natives[native.0 as usize].body.call)(run)
            }
            Some(function) => function.call(run) == Exit::Success,
            None => true,
        }
    }
}

/// Linked actions that take one value, such as an assignment to a place.
pub struct Setter {
    pub(crate) function: Function,
    pub(crate) parameter: Register,
}

impl Setter {
    /// Runs them with `value`.
    #[inline(always)]
    pub fn set(&self, run: &Run, value: Value) -> Outcome {
        let value = ManuallyDrop::new(value);
        let exit = self.function.with_temporaries(
            run,
            #[inline(always)]
            move || {
                run.write(self.parameter, ManuallyDrop::into_inner(value));
                interpret(run, self.function.entry)
            },
        );
        if exit == Exit::Success { Ok(()) } else { Err(Fault::REPORTED) }
    }
}
