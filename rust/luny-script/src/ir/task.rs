use std::sync::Arc;

use crate::link::Linker;
use crate::{Action, Expr, Job, Span, converts};

/// A block that runs over frames and ends in success or failure.
#[derive(Clone)]
pub struct Task {
    pub(crate) node: Arc<TaskNode>,
    pub(crate) span: Span,
}

type LinkJob = dyn Fn(&mut Linker) -> Box<dyn Job> + Send + Sync;

pub(crate) enum TaskNode {
    Action(Action),
    Condition(Expr),
    Job(&'static str, Box<LinkJob>),
}

located_kind!(Task: "a task");

impl Task {
    /// A task whose [`Job`] `link` makes, once for each use. `label` names it in the debugger, and in saved
    /// state, which keeps a position only in a tree with the same labels.
    pub fn linked<J: Job>(
        label: &'static str,
        link: impl Fn(&mut Linker) -> J + Send + Sync + 'static,
    ) -> Self {
        let node = TaskNode::Job(label, Box::new(move |linker| Box::new(link(linker))));
        Self { node: Arc::new(node), span: Span::default() }
    }
}

converts!(Action => Task, |action| Task { span: action.span, node: Arc::new(TaskNode::Action(action)) });
converts!(Expr => Task, |condition| Task { span: condition.span, node: Arc::new(TaskNode::Condition(condition)) });
