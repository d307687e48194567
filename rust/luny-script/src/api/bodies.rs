//! Making locals, functions, and actions that wait.

use std::sync::Arc;

use luny_core::{Function, Text, Value};
use luny_ir::Effects;

use super::registry::Typed;
use super::{Optional, Place, Values};
use crate::compile::{
    Action, ActionNode, Declaration, Expr, ExprNode, FunctionDefinition, LocalName, Name, Task,
};
use crate::source::{Holder, Literal, Origin, Role};

impl LocalName {
    /// A new local, which is not yet part of any body.
    pub fn new(name: impl Into<Name>) -> Self {
        Self(Arc::new(name.into()))
    }

    /// `let name = value`. The local lasts to the end of the actions that this is one of.
    pub fn define(&self, value: impl Into<Expr>) -> Action {
        Action::from_node(ActionNode::Let(self.clone(), value.into()))
    }

    /// The local, to read or to assign to.
    pub fn place(&self) -> Place {
        let (value, local) = (Expr::from_node(ExprNode::Named(self.clone())), self.clone());
        let write = move |_, new| Action::from_node(ActionNode::SetLocal(local.clone(), new));
        Place::new(Literal::Null, move |_| value.clone(), write)
    }
}

impl Action {
    /// Waits for a task. That makes a task of every branch, loop and group around it, which fails if this one does.
    pub fn wait_for(task: impl Into<Task>) -> Self {
        let task = task.into();
        let span = task.span;
        Self::from_node(ActionNode::Wait(task)).at(span)
    }

    /// `return`: ends the handler, function or task. A task fails if the value is false.
    pub fn return_(value: impl Into<Optional>) -> Self {
        Self::from_node(ActionNode::Return(value.into().0))
    }
}

impl Declaration {
    /// A `func` or a `task`. It comes before its first use.
    pub fn function(definition: FunctionDefinition) -> Self {
        Self::new(move |linker| linker.define_function(&definition))
    }
}

impl Expr {
    /// A call of one of the script's functions.
    pub fn call_function(name: impl Into<Name>, arguments: impl Into<Values>) -> Self {
        let (name, arguments) = (name.into(), arguments.into());
        let result = Origin::Held(Holder::Result(name.shared()));
        Self::custom(move |linker, to| linker.call_function(&name, &arguments, to)).with_origin(result)
    }

    /// One of the script's functions as a value.
    pub fn function(name: impl Into<Name>) -> Self {
        let name = name.into();
        let value = Self::native(Effects::Reads, [], move |linker| {
            linker.uses(Role::Shares, &name);
            // Kept, so that `sort_custom(f)` in each frame allocates nothing.
            let (name, kept) = (Text::from(name.as_str()), linker.scratch_slot());
            move |run, ()| {
                if matches!(kept.get(run), Value::Null) {
                    kept.set(run, Function { behaviour: run.instance.node, name: name.clone() }.into());
                }
                Ok(kept.get(run))
            }
        });
        value.named("function")
    }
}

impl Task {
    /// A use of one of the script's tasks.
    pub fn call(name: impl Into<Name>, arguments: impl Into<Values>) -> Self {
        let (name, arguments) = (name.into(), arguments.into());
        Self::lowered("task", move |linker, exits| {
            linker.add_to_shape(&name);
            linker.with_task_body(&name, &arguments, |linker, body| linker.waiting_task(body, exits))
        })
    }
}
