//! Gathers the further arguments of a native that takes any number.

use std::cell::Cell;

use luny_core::Value;
use luny_ir::Outcome;

use crate::state::{Operand, OperandSource, Run};

/// The further arguments of one call.
pub(crate) struct Variadic {
    operands: Box<[Operand<Value>]>,
    /// Between calls it has the constants, and nothing else that is shared. A call that is under way has taken it.
    room: Cell<Option<Box<[Value]>>>,
}

impl Variadic {
    pub fn new(operands: Box<[Operand<Value>]>) -> Self {
        Self { operands, room: Cell::new(None) }
    }

    /// The values, if the build knows them all.
    pub fn constants(&self) -> Option<Vec<Value>> {
        self.operands.iter().map(|operand| operand.constant().cloned()).collect()
    }

    /// Lends `work` the values.
    #[inline(always)]
    pub fn lend(&self, run: &Run, work: impl FnOnce(&[Value]) -> Outcome) -> Outcome {
        let mut values = self.room.take().unwrap_or_else(|| self.new_room());
        let are_plain = self.load_plain(run, &mut values).is_some();
        if !are_plain {
            self.load_any(run, &mut values)?;
        }
        let outcome = work(&values);
        if !are_plain {
            self.release(&mut values);
        }
        self.room.set(Some(values));
        outcome
    }

    #[cold]
    fn new_room(&self) -> Box<[Value]> {
        self.operands.iter().map(|operand| operand.constant().cloned().unwrap_or_default()).collect()
    }

    /// Gives up at a value that owns something.
    // Inlined without optimisation, it would double the stack that nested calls take.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn load_plain(&self, run: &Run, values: &mut [Value]) -> Option<()> {
        for (operand, place) in self.operands.iter().zip(values) {
            match &operand.0 {
                OperandSource::Register(register) => {
                    place.overwrite(run.packed(*register).unpack(Value::copied)?);
                }
                OperandSource::Constant(_) => {}
                _ => return None,
            }
        }
        Some(())
    }

    #[inline(never)]
    fn load_any(&self, run: &Run, values: &mut [Value]) -> Outcome {
        for (operand, place) in self.varying(values) {
            place.overwrite(operand.get(run)?);
        }
        Ok(())
    }

    #[inline(never)]
    fn release(&self, values: &mut [Value]) {
        for (_, value) in self.varying(values).filter(|(_, value)| value.is_shared()) {
            *value = Value::Null;
        }
    }

    #[inline(always)]
    fn varying<'a>(
        &'a self,
        values: &'a mut [Value],
    ) -> impl Iterator<Item = (&'a Operand<Value>, &'a mut Value)> {
        self.operands.iter().zip(values).filter(|(operand, _)| operand.constant().is_none())
    }
}
