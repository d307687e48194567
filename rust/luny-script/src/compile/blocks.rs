//! The trees that the compiler reads. The module `api` has the ways to make them.

use std::fmt;
use std::sync::Arc;

use luny_ir::{BinaryOp, Register, Span, UnaryOp};

use super::{Linker, Lowered, TaskExits};
use crate::source::{Literal, Origin};
use crate::state::{Job, Local};
use crate::vm::Abort;

/// A block that computes a value. A condition is one too.
#[derive(Clone)]
pub struct Expr {
    pub(crate) node: Arc<ExprNode>,
    pub(crate) span: Span,
    /// Its word in the vocabulary, for dumps.
    pub(crate) name: &'static str,
    /// The bytes where a name stands for it, if one does.
    pub(crate) named_at: Option<[u32; 2]>,
    /// What its block tells of the value, where the node does not show it.
    pub(crate) origin: Option<Arc<Origin>>,
}

/// With the register that the result is wanted in, if any.
type LowerValue = dyn Fn(&mut Linker, Option<Register>) -> Lowered + Send + Sync;

pub(crate) enum ExprNode {
    Literal(Literal),
    Host,
    Delta,
    Local(Local),
    Named(LocalName),
    Variable(VariableName),
    Unary(UnaryOp, Expr),
    Binary(BinaryOp, Expr, Expr),
    All(Vec<Expr>),
    /// The condition, and the values for true and for false.
    Choice([Expr; 3]),
    Collection(Collection),
    Custom(Box<LowerValue>),
}

/// `[…]` or `{…}`.
#[derive(Clone)]
pub(crate) struct Collection {
    /// For a map, keys and values in turn.
    pub parts: Arc<[Expr]>,
    pub is_map: bool,
    /// Whether its user neither changes it nor passes it on.
    pub is_only_read: bool,
}

/// A block that does something at once.
#[derive(Clone)]
pub struct Action {
    pub(crate) node: Arc<ActionNode>,
    pub(crate) span: Span,
    pub(crate) name: &'static str,
    /// Whether it holds a task, and so can only run as one.
    pub(crate) waits: bool,
}

pub(crate) enum ActionNode {
    Group(Vec<Action>),
    Assign(VariableName, Expr),
    /// Makes a local, which lasts to the end of the actions around it.
    Let(LocalName, Expr),
    SetLocal(LocalName, Expr),
    Wait(Task),
    Return(Option<Expr>),
    /// The condition, and the actions for true and for false.
    Branch(Expr, Vec<Action>, Vec<Action>),
    Custom(Box<dyn Fn(&mut Linker) + Send + Sync>),
}

/// A block that runs over frames and ends in success or failure.
#[derive(Clone)]
pub struct Task {
    pub(crate) node: Arc<TaskNode>,
    /// If it stands for another task with a score: those two.
    pub(crate) scored: Option<Arc<(Task, Expr)>>,
    pub(crate) span: Span,
    pub(crate) name: &'static str,
}

type LinkJob = dyn Fn(&mut Linker) -> Box<dyn Job> + Send + Sync;
type LowerTask = dyn Fn(&mut Linker, TaskExits) -> Box<Abort> + Send + Sync;

/// The strings are labels, which are part of a tree's shape in saved state.
pub(crate) enum TaskNode {
    Action(Action),
    Condition(Expr),
    Job(&'static str, Box<LinkJob>),
    Custom(&'static str, Box<LowerTask>),
}

/// A block that adds something to the program: a handler, a variable, a timer.
///
/// It takes effect once, where the linker first meets it or a clone of it.
#[derive(Clone)]
pub struct Declaration {
    pub(crate) link: Arc<dyn Fn(&mut Linker) + Send + Sync>,
    pub(crate) span: Span,
    pub(crate) name: &'static str,
}

/// What a script is a list of: a declaration, or an action that runs once at Awake.
#[derive(Clone)]
pub struct Statement {
    pub(crate) declaration: Declaration,
    pub(crate) span: Span,
    pub(crate) name: &'static str,
}

#[derive(Clone)]
pub(crate) struct VariableName {
    pub name: Name,
    pub is_global: bool,
    pub declaration: Option<Declaration>,
}

/// A local or a parameter. Only its clones are the same one.
#[derive(Clone)]
pub struct LocalName(pub(crate) Arc<Name>);

/// A `func` or a `task`.
#[derive(Clone)]
pub struct FunctionDefinition {
    /// Its name, which is unique in the script.
    pub name: Name,
    /// Its parameters.
    pub parameters: Vec<LocalName>,
    /// The defaults of the last parameters.
    pub defaults: Vec<Expr>,
    /// What it does.
    pub body: Action,
    /// Whether it may wait.
    pub is_task: bool,
}

/// A string that must be known when the script is built: the name of a variable, timer, state or input action.
#[derive(Clone, Debug)]
pub struct Name {
    text: Arc<str>,
    span: Span,
}

impl Name {
    /// The name `text`, written at `span`.
    pub fn new(text: &str, span: Span) -> Self {
        Self { text: text.into(), span }
    }

    /// The characters.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub(crate) fn shared(&self) -> Arc<str> {
        self.text.clone()
    }

    /// Where it was written.
    pub fn span(&self) -> Span {
        self.span
    }
}

impl<T: AsRef<str>> From<T> for Name {
    fn from(text: T) -> Self {
        Self::new(text.as_ref(), Span::default())
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Expr {
    pub(crate) fn from_node(node: ExprNode) -> Self {
        Self { node: Arc::new(node), span: Span::default(), name: "", named_at: None, origin: None }
    }

    /// Whether this is the literal `null`.
    pub fn is_null(&self) -> bool {
        matches!(*self.node, ExprNode::Literal(Literal::Null))
    }

    /// Where it is used in the text. For a list of conditions that is from the first to the last.
    pub fn written_at(&self) -> Span {
        match &*self.node {
            ExprNode::All(all) if !all.is_empty() => all[0].used_at().to(all[all.len() - 1].used_at()),
            _ => self.used_at(),
        }
    }

    /// Where a complaint about its type points.
    pub(crate) fn used_at(&self) -> Span {
        self.named_at.map_or(self.span, |[start, end]| Span { file: self.span.file, ..Span::new(start, end) })
    }
}

impl Action {
    pub(crate) fn from_node(node: ActionNode) -> Self {
        let any_waits = |actions: &[Self]| actions.iter().any(|action| action.waits);
        let waits = match &node {
            ActionNode::Wait(_) => true,
            ActionNode::Group(actions) => any_waits(actions),
            ActionNode::Branch(_, then, otherwise) => any_waits(then) || any_waits(otherwise),
            _ => false,
        };
        Self { node: Arc::new(node), span: Span::default(), name: "", waits }
    }

    pub(crate) fn of_all(actions: Vec<Self>) -> Self {
        Self::from_node(ActionNode::Group(actions))
    }

    pub(crate) fn custom(waits: bool, lower: impl Fn(&mut Linker) + Send + Sync + 'static) -> Self {
        Self { waits, ..Self::from_node(ActionNode::Custom(Box::new(lower))) }
    }
}
