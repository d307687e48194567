//! Keeps the programs' patches in step with the debugger's breakpoints.
//!
//! Godot's debugger does not say when those change, so they are looked up: all of them after a stop and on request,
//! and one program's now and then.

use std::rc::{Rc, Weak};

use luny_ir::Instruction;

use super::tracing::{recorded_call, trap};
use crate::state::{Code, Debugging, Patches, Program};

const PHASES_BETWEEN_LOOKS: u32 = 128;

impl Code {
    /// Finishes code that was linked for a debugger.
    pub(crate) fn prepare_for_debugger(&mut self) {
        self.lines.originals = self.encoded();
        for (op, original) in self.ops.iter().zip(&self.lines.originals) {
            if matches!(self.located(op).instruction, Instruction::Invoke { .. }) {
                op.execute.set(recorded_call);
                original.execute.set(recorded_call);
            }
        }
    }

    fn patch(&self, patches: Patches) {
        if self.lines.patches.replace(patches) == patches {
            return;
        }
        for (op, original) in self.ops.iter().zip(&self.lines.originals) {
            op.execute.set(if patches == Patches::All { trap } else { original.execute.get() });
        }
        if patches == Patches::Entries {
            let entries = self.lines.functions.iter().flat_map(|function| [function.entry, function.traced]);
            entries.for_each(|entry| self.ops[entry.0 as usize].execute.set(trap));
        }
    }
}

impl Debugging {
    fn living(&self) -> Vec<Rc<Program>> {
        self.programs.borrow_mut().retain(|program| program.strong_count() > 0);
        self.programs.borrow().iter().filter_map(Weak::upgrade).collect()
    }

    /// A program has been linked.
    pub fn add(&self, program: &Rc<Program>) {
        self.programs.borrow_mut().push(Rc::downgrade(program));
        self.look_up(program);
        if program.code.lines.has_breakpoint.get() && !self.is_engaged.get() {
            self.engage();
        }
        self.patch(program);
    }

    fn look_up(&self, program: &Program) {
        let lines = &program.code.lines;
        lines.rows.iter().for_each(|row| row.breakpoint.set(None));
        lines.has_breakpoint.set(false);
        for row in &lines.rows {
            if self.debugger.is_breakpoint(&program.source.files[row.file.0 as usize].name, row.number) {
                lines.rows[row.owner].breakpoint.set(Some(row.number));
                lines.has_breakpoint.set(true);
            }
        }
    }

    pub fn patch(&self, program: &Program) {
        let when_idle = if program.code.lines.is_followed.get() { Patches::Entries } else { Patches::None };
        program.code.patch(if self.is_engaged.get() { Patches::All } else { when_idle });
    }

    /// One breakpoint has every program traced, since any may be on the stack there or be stepped into.
    fn engage(&self) {
        let programs = self.living();
        let has_breakpoint = programs.iter().any(|program| program.code.lines.has_breakpoint.get());
        self.is_engaged.set(has_breakpoint || self.may_step.get());
        programs.iter().for_each(|program| self.patch(program));
    }

    /// The user may have changed breakpoints, or be about to step.
    pub fn refresh(&self) {
        self.living().iter().for_each(|program| self.look_up(program));
        self.may_step.set(true);
        self.engage();
    }

    /// No variables are followed any more.
    pub fn follow_none(&self) {
        self.living().iter().for_each(|program| program.code.lines.is_followed.set(false));
        self.engage();
    }

    /// A phase begins, so no handler is under way.
    pub fn begin_phase(&self) {
        // Only a panic leaves any.
        self.activations.borrow_mut().clear();
        self.is_untimed.set(false);
        self.has_stopped.set(false);
        self.phases.set(self.phases.get().wrapping_add(1));
        let is_due = self.phases.get().is_multiple_of(PHASES_BETWEEN_LOOKS);
        if is_due {
            let programs = self.living();
            self.next_program.set((self.next_program.get() + 1) % programs.len().max(1));
            programs.get(self.next_program.get()).inspect(|program| self.look_up(program));
        }
        if is_due || self.may_step.get() {
            self.may_step.set(self.debugger.awaits_line());
            self.engage();
        }
    }
}
