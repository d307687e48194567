//! Calls of a script's own functions. Their parameters are temporaries, which a call inside the function spills.

use luny_core::Value;
use luny_ir::{Exit, Fault, Outcome, Register};

use super::interpreter::{fail, interpret, next};
use crate::state::{CallSite, Flow, LastNumber, LastVector, Op, Packed, Run, ScriptFunction};

pub(super) fn invoke(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    match run.code.calls[op.operands[0] as usize].make(run) {
        Ok(()) => next(op, rest, run),
        Err(fault) => fail(op, run, fault),
    }
}

#[inline(always)]
fn copy(run: &Run, to: Register, from: Register) {
    let (cells, packed) = (run.cells(to), run.packed(from));
    if packed.0[0] == Packed::SHARED || cells[0].get() == Packed::SHARED {
        run.copy(to, from);
    } else {
        packed.write(cells);
    }
}

impl CallSite {
    #[inline(never)]
    pub(super) fn make(&self, run: &Run) -> Outcome {
        let function = &run.code.functions[self.function];
        let pass =
            || function.parameters.iter().zip(&self.arguments).for_each(|(to, from)| copy(run, *to, *from));
        let mut shared = None;
        let result = function.enter(run, pass, || {
            let packed = run.packed(function.result);
            if packed.0[0] == Packed::SHARED {
                shared = Some(function.take_result(run));
            }
            packed
        })?;
        if shared.is_some() || run.cells(self.result)[0].get() == Packed::SHARED {
            run.write(self.result, shared.unwrap_or_default());
        }
        if result.0[0] != Packed::SHARED {
            result.write(run.cells(self.result));
        }
        Ok(())
    }
}

impl ScriptFunction {
    /// The result is fetched before the temporaries are let go of, which can run the game's code and so this function.
    #[inline(always)]
    fn enter<T>(&self, run: &Run, pass: impl FnOnce(), fetch: impl FnOnce() -> T) -> Outcome<T> {
        let calls = &run.game.budget.calls;
        let depth = calls.get();
        self.admit(run, depth)?;
        calls.set(depth + 1);
        let result = self.code.with_temporaries(run, || {
            pass();
            (interpret(run, self.code.entry) == Exit::Success).then(fetch)
        });
        calls.set(depth);
        result.ok_or(Fault::REPORTED)
    }

    fn take_result(&self, run: &Run) -> Value {
        let value = run.read(self.result);
        run.write(self.result, Value::Null);
        value
    }

    /// Whether it takes so many arguments.
    pub fn check_count(&self, given: usize) -> Result<(), String> {
        let most = self.parameters.len();
        luny_core::suggest::argument_count(&self.name, most - self.defaults.len()..=most, given)
    }

    #[inline(never)]
    fn with_defaults(&self, run: &Run, given: &[Value]) -> Outcome<Vec<Value>> {
        self.check_count(given.len()).map_err(Fault::new)?;
        // A default value can call this function again, so it counts as being inside the call.
        let (calls, depth) = (&run.game.budget.calls, run.game.budget.calls.get());
        self.admit(run, depth)?;
        calls.set(depth + 1);
        let defaults = &self.defaults[self.defaults.len() + given.len() - self.parameters.len()..];
        let all =
            given.iter().cloned().map(Ok).chain(defaults.iter().map(|default| default.get(run))).collect();
        calls.set(depth);
        all
    }

    /// Calls it with values that come from outside the script's instructions.
    pub fn call(&self, run: &Run, arguments: &[Value]) -> Outcome<Value> {
        if arguments.len() != self.parameters.len() {
            return self.call(run, &self.with_defaults(run, arguments)?);
        }
        let pass = || {
            for (to, value) in self.parameters.iter().zip(arguments) {
                match value {
                    Value::Number(number) => run.write_number(*to, *number),
                    other => run.write(*to, other.clone()),
                }
            }
        };
        self.enter(run, pass, || self.take_result(run))
    }
}
