//! Gathers the further arguments of a native that takes any number.

use std::mem::ManuallyDrop;

use luny_core::Value;
use luny_ir::Outcome;

use crate::state::{Operand, OperandSource, Run};

/// It is not dropped, since dropping a value is a call, even a null.
struct Room {
    few: [Value; 4],
    many: Option<Vec<Value>>,
}

/// Lends `work` the values of `operands`.
#[inline(always)]
pub(crate) fn with_values(
    run: &Run,
    operands: &[Operand<Value>],
    work: impl FnOnce(&[Value]) -> Outcome,
) -> Outcome {
    let mut room = ManuallyDrop::new(Room { few: [const { Value::Null }; 4], many: None });
    let [first, second, ..] = &mut room.few;
    let are_plain = match operands {
        [] => true,
        [only] => load_plain(run, only, first),
        [one, other] => load_plain(run, one, first) && load_plain(run, other, second),
        _ => false,
    };
    let values = if are_plain { &room.few[..operands.len()] } else { room.load(run, operands)? };
    let outcome = work(values);
    if !are_plain {
        room.release(run);
    }
    outcome
}

/// Writes over a value that owns nothing, if the new one is at hand and owns nothing either.
// Inlined without optimisation, it would double the stack that nested calls take.
#[cfg_attr(not(debug_assertions), inline(always))]
fn load_plain(run: &Run, operand: &Operand<Value>, place: &mut Value) -> bool {
    let value = match &operand.0 {
        OperandSource::Register(register) => run.packed(*register).unpack(Value::copied),
        OperandSource::Constant(constant) => constant.copied(),
        _ => None,
    };
    value.map(|value| std::mem::forget(std::mem::replace(place, value))).is_some()
}

impl Room {
    fn values(&mut self) -> &mut [Value] {
        self.many.as_deref_mut().unwrap_or(&mut self.few)
    }

    #[inline(never)]
    fn load(&mut self, run: &Run, operands: &[Operand<Value>]) -> Outcome<&[Value]> {
        if operands.len() > self.few.len() {
            self.many.insert(run.code.spare_arguments.take()).resize(operands.len(), Value::Null);
        }
        let loaded = self.values().iter_mut().zip(operands).try_for_each(
            #[inline(always)]
            |(place, operand)| {
                operand.get(run).map(|value| std::mem::forget(std::mem::replace(place, value)))
            },
        );
        if loaded.is_err() {
            self.release(run);
        }
        loaded.map(|()| &self.values()[..operands.len()])
    }

    #[inline(never)]
    fn release(&mut self, run: &Run) {
        for value in self.values().iter_mut().filter(|value| value.is_shared()) {
            *value = Value::Null;
        }
        if let Some(many) = self.many.take() {
            run.code.spare_arguments.set(many);
        }
    }
}
