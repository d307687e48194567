//! Lowers locals, `return`, and actions that wait.
//!
//! An action that waits is a task whose tick is its own instructions. It keeps the number of the statement that it has
//! come to, and its locals, in the instance, and each tick starts with a jump to that statement.

use std::cell::Cell;
use std::rc::Rc;

use luny_core::Value;
use luny_ir::{Comparison, Effects, Exit, Instruction, Label, Register, Site, Type};

use super::{Action, ActionNode, Expr, ExprNode, Linker, LocalName, Lowered, Task, TaskExits};
use crate::source::{Holder, Literal};
use crate::state::{Family, Field, Flags, Local, Run, Slot};
use crate::vm::Interrupt;

#[derive(Default)]
struct FailedWait(Rc<Cell<Option<Site>>>);

/// What a `return` leaves.
#[derive(Clone, Copy, Default)]
pub(super) enum Returns {
    #[default]
    Handler,
    /// With the register of its result.
    Function(Register),
    Task {
        success: Label,
        failure: Label,
    },
}

/// The action that waits, while it is lowered.
pub(super) struct Waiting {
    position: Field,
    exits: TaskExits,
    /// Where each statement starts.
    statements: Vec<Label>,
    locals: Vec<Slot>,
    tasks: Vec<Interrupt>,
}

/// What the statements of the function being built are inside of.
#[derive(Default)]
pub(super) struct Context {
    pub returns: Returns,
    pub waiting: Option<Waiting>,
    /// Whether a new local must last across a wait.
    pub is_lasting: bool,
    /// Whether the next statement has its mark for the debugger already.
    pub is_marked: bool,
}

impl Linker<'_> {
    /// A register for a local. One that lasts is saved under `name`.
    pub(super) fn local_register(&mut self, name: &str) -> Register {
        let context = &self.builder.draft.context;
        if !context.is_lasting || context.waiting.is_none() {
            return self.temporary();
        }
        self.add_to_shape(name);
        let slot = self.slot(name);
        if let Some(waiting) = self.waiting() {
            waiting.locals.push(slot);
        }
        slot.register()
    }

    fn waiting(&mut self) -> Option<&mut Waiting> {
        self.builder.draft.context.waiting.as_mut()
    }

    pub(super) fn declare_local(&mut self, local: &LocalName, value: &Expr) {
        let register = self.local_register(&format!("let {}", local.0));
        self.value_flows(|| local.holder(), value);
        self.store(register, value);
        self.locals.push((local.clone(), register));
    }

    /// Makes `name` stand for a local, for the rest of the action being lowered.
    pub fn name_local(&mut self, name: &LocalName, local: Local) {
        if local.is_lasting() {
            self.current_part().loop_items.push((name.0.to_string(), Slot(local.0.word)));
        }
        self.locals.push((name.clone(), local.0));
    }

    pub(super) fn read_local(&mut self, local: &LocalName) -> Lowered {
        match self.locals.iter().rfind(|(other, _)| std::sync::Arc::ptr_eq(&other.0, &local.0)) {
            Some((_, register)) => Lowered::Register(*register, Type::Any),
            None => {
                self.error(format!(
                    "this is computed later, when the local `{0}` is gone; keep the value in a variable, \
                     with `let {0} = …` at the top level",
                    local.0
                ));
                Lowered::BROKEN
            }
        }
    }

    /// Links something that runs after the locals around it have ended.
    pub fn without_locals<T>(&mut self, link: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.locals);
        let linked = link(self);
        self.locals = outer;
        linked
    }

    pub(super) fn lower_return(&mut self, value: Option<&Expr>) {
        match (self.builder.draft.context.returns, value) {
            (Returns::Handler, Some(_)) => self.error("a handler gives no value; write `return` alone"),
            (Returns::Handler, None) => _ = self.emit(Instruction::Return { exit: Exit::Success }),
            (Returns::Function(result), _) => {
                if let Some((function, value)) = self.definitions.current.clone().zip(value) {
                    self.value_flows(|| Holder::Result(function.shared()), value);
                }
                self.store(result, value.unwrap_or(&Expr::from_node(ExprNode::Literal(Literal::Null))));
                self.emit(Instruction::Return { exit: Exit::Success });
            }
            (Returns::Task { success, failure }, _) => {
                if let Some(value) = value {
                    let no = Expr::from_node(ExprNode::Literal(Literal::Bool(false)));
                    self.jump_if(
                        &Expr::from_node(ExprNode::Binary(Comparison::Equal.into(), value.clone(), no)),
                        true,
                        failure,
                    );
                }
                self.emit(Instruction::Jump { target: success });
            }
        }
    }

    /// Lowers an action as a task, which a `return` in it ends.
    pub(super) fn returning_task(&mut self, action: &Action, failure: Label) {
        let success = self.label();
        let returns = &mut self.builder.draft.context.returns;
        let outer = std::mem::replace(returns, Returns::Task { success, failure });
        self.actions(std::slice::from_ref(action));
        self.builder.draft.context.returns = outer;
        self.bind(success);
    }

    /// Marks the start of a statement that a later tick may go on with.
    pub(super) fn begin_statement(&mut self, statement: &Action) {
        if self.waiting().is_none() || matches!(*statement.node, ActionNode::Group(_)) {
            return;
        }
        self.statement_point(statement);
        self.builder.draft.context.is_marked = true;
        let start = self.label();
        self.bind(start);
        self.add_to_shape(if statement.waits { "wait" } else { "do" });
        let Some(Waiting { position, exits, statements, .. }) = self.waiting() else { return };
        statements.push(start);
        let (field, number, target) = ((*position).into(), statements.len() as u32, exits.running);
        self.emit(Instruction::SetField { field, number });
        self.emit(Instruction::JumpIfHalted { target });
    }

    pub(super) fn wait_for(&mut self, task: &Task) {
        let Some(exits) = self.waiting().map(|waiting| waiting.exits) else {
            return self.error(
                "this is a task, which takes time, and a handler or a `func` cannot wait; write \
                 `Coroutine(\"name\").Manual().Run { … }` at the top level, and `Coroutine(\"name\").Start()` here",
            );
        };
        let outer = std::mem::replace(&mut self.loops_outside_task, self.open_loops.len());
        let is_in_test = self.routines.all[self.task_owner().0 as usize].family == Family::Test;
        let interrupt =
            if is_in_test { self.task_of_test(task, exits) } else { self.inline_task(task, exits) };
        self.loops_outside_task = outer;
        if let Some(waiting) = self.waiting() {
            waiting.tasks.push(interrupt);
        }
    }

    /// Where a body of a test notes the innermost task that has failed it, until a later one succeeds.
    pub fn failed_wait(&mut self) -> Rc<Cell<Option<Site>>> {
        self.notes::<FailedWait>().0.clone()
    }

    fn task_of_test(&mut self, task: &Task, exits: TaskExits) -> Interrupt {
        let (failure, end, site) = (self.label(), self.label(), self.at(task.span, Self::site));
        let interrupt = self.inline_task(task, TaskExits { failure, ..exits });
        for (has_failed, target, next) in [(false, end, failure), (true, exits.failure, end)] {
            let place = self.failed_wait();
            self.call_action(Effects::Writes, [], |_| {
                move |_: &Run, ()| {
                    place.set(place.get().or(Some(site)).filter(|_| has_failed));
                    Ok(())
                }
            });
            self.emit(Instruction::Jump { target });
            self.bind(next);
        }
        interrupt
    }

    /// Lowers the tick of an action that waits, and gives what interrupts it.
    pub(crate) fn waiting_task(&mut self, action: &Action, exits: TaskExits) -> impl Fn(&Run) + use<> {
        let (position, failure, end) = (self.choice("statement", 0), self.label(), self.label());
        let start = self.emit(Instruction::Nop {});
        let own = TaskExits { failure, ..exits };
        let waiting =
            Waiting { position, exits: own, statements: Vec::new(), locals: Vec::new(), tasks: Vec::new() };
        let outer = self.builder.draft.context.waiting.replace(waiting);
        let first = self.label();
        self.bind(first);
        self.catching(failure, |linker| linker.returning_task(action, failure));
        let waiting = std::mem::replace(&mut self.builder.draft.context.waiting, outer);
        let Waiting { statements, locals, tasks, .. } = waiting.expect("it was set above");

        let null = self.builder.constant(Value::Null);
        for (next, target) in [(failure, end), (end, exits.failure)] {
            for local in &locals {
                self.emit(Instruction::Move { to: local.register(), from: null });
            }
            self.emit(Instruction::SetField { field: position.into(), number: 0 });
            self.emit(Instruction::Jump { target });
            self.bind(next);
        }
        let count = statements.len() as u32 + 1;
        self.set_choices(position, count);
        let jumps = [first].into_iter().chain(statements).map(|target| Instruction::Jump { target });
        self.insert_after(
            start,
            [Instruction::Switch { field: position.into(), count }].into_iter().chain(jumps),
        );

        move |run| {
            if position.is_set(run) {
                tasks.iter().for_each(|task| task.abort(run));
                position.set(run, 0.0);
                // Only destruction comes in the middle of a statement, which then still needs its locals.
                if !run.instance.has(Flags::DESTROYED) {
                    locals.iter().for_each(|local| local.set(run, Value::Null));
                }
            }
        }
    }
}
