use std::rc::Rc;
use std::sync::Arc;

use luny_core::Point;

use super::Effect;
use crate::link::{Linker, stride};
use crate::run::Step;
use crate::{Actions, Arguments, Expr, Outcome, Run, Span, Sweep};

/// A block that does something at once.
#[derive(Clone)]
pub struct Action {
    pub(crate) node: Arc<ActionNode>,
    pub(crate) span: Span,
}

pub(crate) enum ActionNode {
    Group(Vec<Action>),
    Deferred(Box<dyn Fn(&mut Linker) -> Action + Send + Sync>),
    Custom(Box<dyn Fn(&mut Linker) -> Step + Send + Sync>, Option<Effect>),
    Swept(Box<LinkSweep>),
}

type LinkSweep = dyn Fn(&mut Linker) -> (Step, Option<Rc<dyn Sweep>>) + Send + Sync;

located_kind!(Action: "an action");

impl Action {
    fn from_node(node: ActionNode) -> Self {
        Self { node: Arc::new(node), span: Span::default() }
    }

    pub(crate) fn from_step(
        effect: Option<Effect>,
        link: impl Fn(&mut Linker) -> Step + Send + Sync + 'static,
    ) -> Self {
        Self::from_node(ActionNode::Custom(Box::new(link), effect))
    }

    /// An action that runs a closure. A panic in it is reported and ends that handler run.
    #[track_caller]
    pub fn new(act: impl Fn(&Run) -> Outcome + Send + Sync + 'static) -> Self {
        let act = Arc::new(act);
        Self { span: Span::caller(), ..Self::of([], move |run, ()| act(run)) }
    }

    /// An action on `arguments`, which arrive as the [`FromValue`](crate::FromValue) types that the closure
    /// names: `Action::of([a, b], |run, (a, b): (f64, Text)| …)`.
    pub fn of<const N: usize, A: Arguments<N>>(
        arguments: [Expr; N],
        act: impl Fn(&Run, A) -> Outcome + Clone + Send + Sync + 'static,
    ) -> Self {
        Self::linked(move |linker| {
            let (operands, act) = (A::link(&arguments, linker), act.clone());
            move |run| act(run, A::get(&operands, run)?)
        })
    }

    /// The general form: `link` runs once for each use of the block in a program, takes what it needs from
    /// the [`Linker`], and returns the closure that acts.
    pub fn linked<F: Fn(&Run) -> Outcome + 'static>(
        link: impl Fn(&mut Linker) -> F + Send + Sync + 'static,
    ) -> Self {
        Self::from_step(None, move |linker| {
            let act = link(linker);
            linker.step(act)
        })
    }

    /// Like [`linked`](Self::linked), for an action that some of its uses can also do for many instances in one go.
    #[doc(hidden)]
    pub fn swept<F: Fn(&Run) -> Outcome + 'static>(
        link: impl Fn(&mut Linker) -> (F, Option<Rc<dyn Sweep>>) + Send + Sync + 'static,
    ) -> Self {
        Self::from_node(ActionNode::Swept(Box::new(move |linker| {
            let (act, sweep) = link(linker);
            (linker.step(act), sweep)
        })))
    }

    /// Says that an action that was just made gives the host the world position that `step` makes of its own,
    /// that of `goal`, and `speed` times `Time.Delta`, where both have one.
    #[doc(hidden)]
    pub fn known_as_travel(
        mut self,
        [goal, speed]: [Expr; 2],
        step: impl Fn(Point, Point, f64) -> Point + Send + Sync + 'static,
    ) -> Self {
        if let Some(ActionNode::Custom(_, effect)) = Arc::get_mut(&mut self.node) {
            *effect = Some(Effect::Travel([goal, speed], stride(step)));
        }
        self
    }

    /// The block that `choose` gives when it is linked, for picking one by what the [`Linker`] knows.
    pub fn deferred(choose: impl Fn(&mut Linker) -> Self + Send + Sync + 'static) -> Self {
        Self::from_node(ActionNode::Deferred(Box::new(choose)))
    }

    /// Several actions in order.
    pub fn group(actions: impl Into<Actions>) -> Self {
        Self::from_node(ActionNode::Group(actions.into().0))
    }

    /// `then` if `condition` holds, else `otherwise`.
    pub fn branch(
        condition: impl Into<Expr>,
        then: impl Into<Actions>,
        otherwise: impl Into<Actions>,
    ) -> Self {
        let (condition, then, otherwise) = (condition.into(), then.into(), otherwise.into());
        let effect = Effect::Branch(condition.clone(), then.clone(), otherwise.clone());
        Self::from_step(Some(effect), move |linker| linker.branch(&condition, &then, &otherwise))
    }
}
