//! Making tasks.

use std::sync::Arc;

use luny_ir::Span;

use crate::compile::{Action, Expr, Linker, Task, TaskExits, TaskNode};
use crate::converts;
use crate::state::{Job, Run};

located_kind!(Task: "a task");

impl Task {
    fn from_node(node: TaskNode, span: Span) -> Self {
        Self { node: Arc::new(node), scored: None, span, name: "" }
    }

    /// This task with a score, for a parent that takes both out with [`as_scored`](Self::as_scored). Anywhere else it
    /// is the build error `misplaced`.
    #[must_use]
    pub fn scored(&self, score: Expr, misplaced: &'static str) -> Self {
        let refused = Self::lowered("Score", move |linker, _| {
            linker.error(misplaced);
            |_: &Run| {}
        });
        Self { scored: Some(Arc::new((self.clone(), score))), ..refused }
    }

    /// The task and the score that [`scored`](Self::scored) was given.
    pub fn as_scored(&self) -> Option<&(Self, Expr)> {
        self.scored.as_deref()
    }

    /// A task whose [`Job`] `link` makes, once for each use. `label` names it in the debugger, and in saved
    /// state, which keeps a position only in a tree with the same labels.
    pub fn linked<J: Job>(
        label: &'static str,
        link: impl Fn(&mut Linker) -> J + Send + Sync + 'static,
    ) -> Self {
        Self::from_node(TaskNode::Job(label, Box::new(move |linker| Box::new(link(linker)))), Span::default())
    }

    /// Like [`linked`](Self::linked), for a task whose tick is the instructions that `lower` emits. That returns
    /// what interrupts it.
    pub fn lowered<F: Fn(&Run) + 'static>(
        label: &'static str,
        lower: impl Fn(&mut Linker, TaskExits) -> F + Send + Sync + 'static,
    ) -> Self {
        let lower = move |linker: &mut Linker, exits| Box::new(lower(linker, exits)) as _;
        Self::from_node(TaskNode::Custom(label, Box::new(lower)), Span::default())
    }
}

converts!(Action => Task, |action| {
    let span = action.span;
    if action.waits {
        return Task { span, ..Task::lowered("body", move |linker, exits| linker.waiting_task(&action, exits)) };
    }
    Task::from_node(TaskNode::Action(action), span)
});
converts!(Expr => Task, |condition| {
    let span = condition.span;
    Task::from_node(TaskNode::Condition(condition), span)
});
