//! Making actions.

use std::sync::Arc;

use luny_core::Value;
use luny_ir::{Effects, Outcome, Span, Type};

use super::Actions;
use super::registry::Typed;
use crate::compile::{Action, ActionNode, Arguments, Expr, Linker, Lowered};
use crate::state::Run;

located_kind!(Action: "an action");

impl Action {
    /// An action that runs a closure. A panic in it is reported and ends that handler run.
    #[track_caller]
    pub fn new(act: impl Fn(&Run) -> Outcome + Send + Sync + 'static) -> Self {
        let act = Arc::new(act);
        Self::of([], move |run, ()| run.opaquely(|| act(run))).at(Span::caller())
    }

    /// An action on `arguments`, which arrive as the [`FromValue`](crate::FromValue) types that the closure
    /// names: `Action::of([a, b], |run, (a, b): (f64, Text)| …)`.
    pub fn of<const N: usize, A: Arguments<N>>(
        arguments: [Expr; N],
        act: impl Fn(&Run, A) -> Outcome + Clone + Send + Sync + 'static,
    ) -> Self {
        Self::native(Effects::Any, arguments, move |_| act.clone())
    }

    /// Like [`of`](Self::of), for an action that states its effects or takes something from the [`Linker`].
    pub fn native<const N: usize, A: Arguments<N>, F: Fn(&Run, A) -> Outcome + 'static>(
        effects: Effects,
        arguments: [Expr; N],
        link: impl Fn(&mut Linker) -> F + Send + Sync + 'static,
    ) -> Self {
        Self::lowered(move |linker| linker.call_action(effects, arguments.each_ref(), |linker| link(linker)))
    }

    /// An action that computes its own operands: `link` runs once for each use of the block in a program, takes
    /// what it needs from the [`Linker`], and returns the closure that acts.
    pub fn linked<F: Fn(&Run) -> Outcome + 'static>(
        link: impl Fn(&mut Linker) -> F + Send + Sync + 'static,
    ) -> Self {
        Self::native(Effects::Any, [], move |linker| {
            let act = link(linker);
            move |run, ()| act(run)
        })
    }

    /// An action that is the instructions that `lower` emits.
    pub fn lowered(lower: impl Fn(&mut Linker) + Send + Sync + 'static) -> Self {
        Self::custom(false, lower)
    }

    /// Like [`lowered`](Self::lowered), for an action that runs the actions of `body`, and so waits if they do.
    pub fn around(body: Actions, lower: impl Fn(&mut Linker, &[Self]) + Send + Sync + 'static) -> Self {
        Self::custom(body.iter().any(|action| action.waits), move |linker| lower(linker, &body))
    }

    /// The block that `choose` gives when it is linked, for picking one by what the [`Linker`] knows.
    pub fn deferred(choose: impl Fn(&mut Linker) -> Self + Send + Sync + 'static) -> Self {
        Self::lowered(move |linker| {
            let chosen = choose(linker).named(linker.name);
            linker.action(&chosen);
        })
    }

    /// Computes a value for its effects, and drops it.
    pub fn evaluate(value: Expr) -> Self {
        Self::lowered(move |linker| _ = linker.value(&value, None))
    }

    /// This action as a value, which runs it and is null.
    pub fn as_value(&self) -> Expr {
        let action = self.clone();
        Expr::custom(move |linker, _| {
            linker.action(&action);
            // No constant, since a constant condition drops the instructions before it.
            Lowered::Register(linker.register(Lowered::Constant(Value::Null)), Type::Null)
        })
    }

    /// Several actions in order.
    pub fn group(actions: impl Into<Actions>) -> Self {
        Self::of_all(actions.into().0)
    }

    /// `then` if `condition` holds, else `otherwise`.
    pub fn branch(
        condition: impl Into<Expr>,
        then: impl Into<Actions>,
        otherwise: impl Into<Actions>,
    ) -> Self {
        Self::from_node(ActionNode::Branch(condition.into(), then.into().0, otherwise.into().0))
    }
}
