//! The interpreter for a debugger, which runs one instruction at a time and looks at what comes before each.
//!
//! A program that has a debugger runs its usual instructions until there is a breakpoint. Then each is patched with
//! [`trap`], which runs the rest of its function here. With none after it, an instruction returns in place of going on.

use std::rc::Rc;

use luny_ir::{Exit, Instruction, Label, Status};

use super::calls::invoke;
use super::interpreter::{fail, interpret, next, start};
use crate::state::{
    Activation, Debugging, Flags, Flow, LastNumber, LastVector, NativeCode, Op, Patches, PlainCall,
    PointKind, Run, Writer,
};

/// A call that leaves its place on the stack, for an error inside it.
pub(super) fn recorded_call(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    let depth = run.game.budget.calls.get() as usize;
    let Some(record) = run.game.debugging.as_ref().and_then(|debugging| debugging.plain_calls.get(depth))
    else {
        return start(invoke, op, rest, run);
    };
    record.set(PlainCall { instance: Rc::as_ptr(run.instance).addr(), at: op.position });
    let outcome = run.code.calls[op.operands[0] as usize].make(run);
    record.take();
    match outcome {
        Ok(()) => next(op, rest, run),
        Err(fault) => fail(op, run, fault),
    }
}

impl NativeCode {
    /// Stands in for the only native of the function at `entry`, which is otherwise called past its instructions.
    pub fn unless_traced(native: usize, entry: Label) -> Self {
        Self::new(move |run| match run.code.lines.patches.get() {
            Patches::None => (run.code.natives[native].body.call)(run),
            _ => interpret(run, entry) == Exit::Success,
        })
    }
}

pub(super) fn trap(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    let at = op.position;
    let is_wanted = |debugging: &&Debugging| debugging.is_engaged.get() || run.instance.has(Flags::FOLLOWED);
    match run.game.debugging.as_ref().filter(is_wanted) {
        Some(debugging) => Flow::exit(trace(run, debugging, at)),
        None => {
            let original = &run.code.lines.originals[at as usize];
            start(original.execute.get(), original, rest, run)
        }
    }
}

/// One run of a function.
struct Tracer<'a> {
    run: &'a Run<'a>,
    debugging: &'a Debugging,
    /// Its place among the activations.
    index: usize,
    /// The row that it is in. A line counts once, however many statements it has.
    row: Option<usize>,
    /// The same for steps, which pass over a brace.
    counted_row: Option<usize>,
    /// The calls that the debugger has been told of: the function, and the uses of tasks that it is in.
    calls: i32,
    /// The uses of tasks that the function around this one has told of.
    outer_calls: i32,
}

#[inline(never)]
fn trace(run: &Run, debugging: &Debugging, mut at: u32) -> Exit {
    let (lines, was_untimed) = (&run.code.lines, debugging.is_untimed.replace(true));
    let function = &lines.functions[lines.function_at(at)];
    let is_entry = at == function.entry.0 || at == function.traced.0;
    // A task's status tells its start from a later tick.
    run.instance.set(Flags::WATCHED, true);
    let index = debugging.activations.borrow().len();
    let mut tracer = Tracer { run, debugging, index, row: None, counted_row: None, calls: 0, outer_calls: 0 };
    tracer.note_changes();
    let mut point = None;
    if function.is_piece {
        tracer.continue_outer();
    }
    if is_entry {
        at = function.traced.0;
    } else {
        // It was patched while it called something that stopped.
        point = at.checked_sub(1).and_then(|before| lines.point_before(before));
        tracer.calls = point.map_or(0, |point| 1 + lines.depth(point) - tracer.outer_calls);
    }
    let activation =
        Activation { instance: run.instance.clone(), at, depth: run.game.budget.calls.get(), point };
    debugging.activations.borrow_mut().push(activation);
    let exit = loop {
        lines.points_at(at).iter().for_each(|point| tracer.reach(*point));
        let original = &lines.originals[at as usize];
        let execute = match run.code.instructions[at as usize].instruction {
            Instruction::Invoke { .. } => invoke,
            _ => original.execute.get(),
        };
        match start(execute, original, &[], run).unpack() {
            Ok(exit) => break exit,
            Err(next) => at = next.0,
        }
    };
    tracer.note_changes();
    tracer.set_calls(0);
    debugging.activations.borrow_mut().truncate(index);
    debugging.is_untimed.set(was_untimed);
    exit
}

impl Tracer<'_> {
    /// The latest point that this behaviour has come to in a function that is still under way.
    fn latest_point(&self) -> Option<usize> {
        let activations = self.debugging.activations.borrow();
        let own = activations.iter().rev().filter(|other| Rc::ptr_eq(&other.instance, self.run.instance));
        own.into_iter().find_map(|activation| activation.point)
    }

    fn continue_outer(&mut self) {
        let (lines, Some(outer)) = (&self.run.code.lines, self.latest_point()) else { return };
        self.row = Some(lines.points[outer].row);
        (self.counted_row, self.outer_calls) = (self.row, lines.depth(outer));
    }

    fn note_changes(&self) {
        let instance = self.run.instance;
        if instance.has(Flags::FOLLOWED) {
            let span = self.latest_point().map(|point| self.run.code.lines.points[point].span);
            instance.note_changes(&span.map_or(Writer::Outside, |span| Writer::at(instance, span)));
        }
    }

    fn may_step(&self) -> bool {
        self.debugging.may_step.get() && !self.debugging.is_stopped.get()
    }

    fn set_calls(&mut self, calls: i32) {
        let change = calls - std::mem::replace(&mut self.calls, calls);
        if change != 0 && self.may_step() {
            self.debugging.debugger.count_calls(change);
        }
    }

    fn reach(&mut self, index: usize) {
        let (run, debugging, lines) = (self.run, self.debugging, &self.run.code.lines);
        let point = &lines.points[index];
        self.note_changes();
        debugging.activations.borrow_mut()[self.index].point = Some(index);
        self.set_calls(1 + lines.depth(index) - self.outer_calls);
        let is_round = point.kind == PointKind::Round;
        let is_new = self.row.replace(point.row) != Some(point.row) || is_round;
        let is_counted = point.kind != PointKind::Brace
            && (self.counted_row.replace(point.row) != Some(point.row) || is_round);
        let goes_on =
            matches!(point.kind, PointKind::Task(task) if run.status_of(task) == Some(Status::Running));
        if goes_on || debugging.is_stopped.get() {
            return;
        }
        let ends_step = is_counted && self.may_step() && debugging.debugger.count_line();
        let breakpoint = lines.rows.get(point.row).and_then(|row| row.breakpoint.get());
        let breakpoint = breakpoint.filter(|_| is_new && !debugging.debugger.skips_breakpoints());
        if ends_step || breakpoint.is_some() {
            let mut stack = debugging.stack(run, None);
            stack.first_mut().zip(breakpoint).into_iter().for_each(|(frame, line)| frame.line = line);
            debugging.hold(|debugger| debugger.stop(stack));
            debugging.refresh();
            self.counted_row = self.row;
            if run.instance.has(Flags::FOLLOWED) {
                run.instance.note_changes(&Writer::Outside);
            }
        }
    }
}
