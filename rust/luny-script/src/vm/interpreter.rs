//! Dispatch, and calls of functions.
//!
//! The code is threaded: each instruction has the Rust function that executes it, and that ends by calling the next
//! one's. The compiler makes those calls jumps, which a processor predicts far better than the one jump of a `match`
//! in a loop. Rust does not promise that, so a chain also returns to [`interpret`] when its fuel runs out.

use luny_ir::{Exit, Fault, Label, Register};

use crate::state::{Flow, Function, Op, Packed, Run};

/// How many calls may be on the stack if they do not become jumps. An unoptimised build has large frames.
const FUEL: u32 = if cfg!(debug_assertions) { 0 } else { 48 };

/// Runs instructions from `entry` until one returns.
#[inline(always)]
pub(super) fn interpret(run: &Run, entry: Label) -> Exit {
    let mut at = entry;
    loop {
        let (op, rest) = run.code.ops[at.0 as usize..].split_first().expect("a function ends in a return");
        match op.execute.get()(op, rest, run, FUEL).unpack() {
            Ok(exit) => return exit,
            Err(next) => at = next,
        }
    }
}

/// The position of the first of `ops`, which reach to the end of the code.
#[inline(always)]
fn position(ops: &[Op], run: &Run) -> u32 {
    (run.code.ops.len() - ops.len()) as u32
}

/// Goes on with the first of `ops`.
#[inline(always)]
pub(super) fn next(ops: &[Op], run: &Run, fuel: u32) -> Flow {
    match ops.split_first() {
        Some((op, rest)) if fuel > 0 => op.execute.get()(op, rest, run, fuel - 1),
        _ => Flow::resume(Label(position(ops, run))),
    }
}

/// Goes on after `count` of `ops`.
#[inline(always)]
pub(super) fn skip(count: u32, ops: &[Op], run: &Run, fuel: u32) -> Flow {
    next(ops.get(count as usize..).unwrap_or_default(), run, fuel)
}

/// Reports the fault of the instruction before `rest`, and goes on where that leads.
#[cold]
#[inline(never)]
pub(super) fn fail(rest: &[Op], run: &Run, fault: Fault) -> Flow {
    let located = run.code.before(rest);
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
