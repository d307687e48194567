//! Dispatch, and calls of functions.
//!
//! The code is threaded: each instruction has the Rust function that executes it, and that ends by calling the next
//! one's. The compiler makes those calls jumps, which a processor predicts far better than the one jump of a `match`
//! in a loop. Rust does not promise that, so a chain is given only so many instructions, and returns to
//! [`interpret`] when it has come to their end.
//!
//! A form that computes a number or a 2D vector also passes it to the next in an accumulator, since reading back what
//! has just been written takes several times as long as an addition.

use glam::Vec2;
use luny_ir::{Exit, Fault, Label, Register};

use crate::state::{Execute, Flow, Function, LastNumber, LastVector, Op, Packed, Run};

/// How many instructions may follow the first if their calls do not become jumps. An unoptimised build has large frames.
const LONGEST_CHAIN: usize = if cfg!(debug_assertions) { 1 } else { 48 };

/// Runs instructions from `entry` until one returns.
#[inline(always)]
pub(super) fn interpret(run: &Run, entry: Label) -> Exit {
    let mut at = entry;
    loop {
        let (op, rest) = run.code.ops[at.0 as usize..].split_first().expect("a function ends in a return");
        match start(op.execute.get(), op, &rest[..rest.len().min(LONGEST_CHAIN)], run).unpack() {
            Ok(exit) => return exit,
            Err(next) => at = next,
        }
    }
}

/// Executes `op` in a form, with nothing in the accumulators.
#[inline(always)]
pub(super) fn start(form: Execute, op: &Op, rest: &[Op], run: &Run) -> Flow {
    form(op, rest, run, LastNumber::new(f64::NAN), LastVector::new(Vec2::NAN))
}

/// Like [`next`], after `op` has written `number` or `vector` to its result. The other is NaN.
#[inline(always)]
pub(super) fn next_with(number: f64, vector: Vec2, op: &Op, rest: &[Op], run: &Run) -> Flow {
    match rest.split_first() {
        Some((next, rest)) => {
            next.execute.get()(next, rest, run, LastNumber::new(number), LastVector::new(vector))
        }
        None => Flow::resume(Label(op.position + 1)),
    }
}

/// Goes on with the instruction after `op`.
#[inline(always)]
pub(super) fn next(op: &Op, rest: &[Op], run: &Run) -> Flow {
    skip(0, op, rest, run)
}

/// Goes on after the `count` instructions that follow `op`.
#[inline(always)]
pub(super) fn skip(count: u32, op: &Op, rest: &[Op], run: &Run) -> Flow {
    match rest.get(count as usize) {
        Some(next) => start(next.execute.get(), next, &rest[count as usize + 1..], run),
        None => Flow::resume(Label(op.position + 1 + count)),
    }
}

/// Jumps forwards, over as many instructions as the last operand says.
#[inline(always)]
pub(super) fn jump(op: &Op, rest: &[Op], run: &Run) -> Flow {
    skip(op.operands[3], op, rest, run)
}

/// Goes on at any position, with no more instructions than are left.
#[inline(always)]
pub(super) fn go_to(target: Label, rest: &[Op], run: &Run) -> Flow {
    match run.code.ops.get(target.0 as usize..).and_then(<[Op]>::split_first) {
        Some((op, after)) if !rest.is_empty() => {
            start(op.execute.get(), op, &after[..after.len().min(rest.len() - 1)], run)
        }
        _ => Flow::resume(target),
    }
}

/// Executes a call of a native in no special form.
#[inline(never)]
pub(super) fn call_native(op: &Op, rest: &[Op], run: &Run) -> Flow {
    start(op.native.as_ref().expect("a call has a native").body.execute, op, rest, run)
}

/// Reports the fault of an instruction, and goes on where that leads.
#[cold]
#[inline(never)]
pub(super) fn fail(op: &Op, run: &Run, fault: Fault) -> Flow {
    let located = run.code.located(op);
    run.report(located.site, fault);
    Flow::resume(located.on_fault)
}

impl Function {
    /// Runs `work`, which may interpret the function and read its temporaries.
    #[inline(always)]
    pub(super) fn with_temporaries<T>(&self, run: &Run, work: impl FnOnce() -> T) -> T {
        // A handler can set itself off in another instance, and both use the one frame.
        let is_nested = self.is_running.replace(true);
        if is_nested {
            self.spill(run);
        }
        if let Some(delta) = self.delta {
            run.code.frame.words[delta.word as usize].set(Packed::of_number(run.delta()).0[0]);
        }
        let shared = run.code.frame.shared_count.get();
        let result = work();
        if is_nested || run.code.frame.shared_count.get() != shared {
            self.release(run, is_nested);
        }
        self.is_running.set(is_nested);
        result
    }

    fn registers<'a>(&self, run: &Run<'a>) -> &'a [Register] {
        &run.code.temporaries[self.temporaries.start as usize..self.temporaries.end as usize]
    }

    #[inline(never)]
    fn spill(&self, run: &Run) {
        let mut spilled = run.code.spilled.borrow_mut();
        for register in self.registers(run) {
            let packed = run.packed(*register);
            spilled.push(packed);
            if packed.0[0] == Packed::SHARED {
                run.code.spilled_values.borrow_mut().push(run.read(*register));
            }
        }
    }

    /// Puts back what was spilled. Else lets go of shared values, since a resource must not outlive its last use.
    #[inline(never)]
    fn release(&self, run: &Run, is_nested: bool) {
        for register in self.registers(run).iter().rev() {
            if run.cells(*register)[0].get() == Packed::SHARED {
                run.store(*register).clear(register.word);
            }
            let spilled = if is_nested { run.code.spilled.borrow_mut().pop() } else { None };
            match spilled {
                Some(Packed([Packed::SHARED, ..])) => {
                    let value = run.code.spilled_values.borrow_mut().pop();
                    run.write(*register, value.unwrap_or_default());
                }
                Some(packed) => packed.write(run.cells(*register)),
                None => {}
            }
        }
    }

    #[inline(always)]
    pub(super) fn call(&self, run: &Run) -> Exit {
        self.with_temporaries(
            run,
            #[inline(always)]
            || interpret(run, self.entry),
        )
    }
}
