//! The syntax tree. Expressions refer to each other by index, so dropping a deep one does not recurse.

use std::ops::Index;

use luny_script::{BinaryOp, Span, UnaryOp};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

#[derive(Debug, Default)]
pub(crate) struct Tree {
    pub statements: Vec<Statement>,
    pub expressions: Vec<Expression>,
    /// A string was passed over after a mistake, so a name that the script declares may be missing.
    pub is_incomplete: bool,
    /// The names of `var`s that were refused between brackets. Their uses are no further mistakes.
    pub misplaced: FxHashSet<String>,
    /// The keys of its maps that are spelt like Luny's names.
    pub capital_keys: FxHashSet<String>,
}

#[derive(Debug)]
pub(crate) enum Statement {
    Var {
        name: Span,
        value: ExpressionId,
    },
    Let {
        name: Span,
        type_name: Option<Span>,
        value: ExpressionId,
    },
    /// At the top level, where it repeats statements when the script is built.
    For {
        name: Span,
        from: ExpressionId,
        to: ExpressionId,
        body: Vec<Statement>,
        span: Span,
    },
    Function(Function),
    Import {
        path: String,
        alias: Option<Span>,
        span: Span,
    },
    Extends(Span),
    ClassName(Span),
    /// Each condition with its body.
    If {
        branches: Vec<[ExpressionId; 2]>,
        otherwise: Option<ExpressionId>,
        span: Span,
    },
    While {
        condition: ExpressionId,
        body: ExpressionId,
        span: Span,
    },
    /// `for` in a body. With an `end` it counts from `items` up to that.
    Each {
        name: Span,
        items: ExpressionId,
        end: Option<ExpressionId>,
        body: ExpressionId,
        span: Span,
    },
    Break(Span),
    Continue(Span),
    Return {
        value: Option<ExpressionId>,
        span: Span,
    },
    Expression(ExpressionId),
}

/// A `func` or a `task`.
#[derive(Debug)]
pub(crate) struct Function {
    pub name: Span,
    pub is_task: bool,
    pub parameters: Vec<Parameter>,
    pub result: Option<Span>,
    pub body: ExpressionId,
    /// There is a syntax error between its brackets, so the number of parameters means little.
    pub is_broken: bool,
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub name: Span,
    pub type_name: Option<Span>,
    pub default: Option<ExpressionId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ExpressionId(pub u32);

#[derive(Debug)]
pub(crate) struct Expression {
    pub form: Form,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Form {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    /// The texts and holes of `$"…"`.
    Template(Vec<ExpressionId>),
    List(Vec<ExpressionId>),
    /// Each key, followed by its value.
    Map(Vec<ExpressionId>),
    /// The path of `$Arm/Hand` or `%Score`.
    Node(String),
    Body(Vec<Statement>),
    /// A name, or the expression `root`, and all the calls on it.
    Chain {
        root: Option<ExpressionId>,
        links: Vec<Link>,
    },
    Unary(UnaryOp, ExpressionId),
    Is {
        value: ExpressionId,
        type_name: Span,
    },
    In(ExpressionId, ExpressionId),
    Binary(BinaryOp, ExpressionId, ExpressionId),
    Choice {
        condition: ExpressionId,
        then: ExpressionId,
        otherwise: ExpressionId,
    },
    Assign {
        operator: Option<BinaryOp>,
        target: ExpressionId,
        value: ExpressionId,
    },
    /// Stands for what has been reported.
    Mistake,
}

/// `.Name`, `.Name(…)` or `[…]`.
#[derive(Debug)]
pub(crate) struct Link {
    /// `None` for an index. Empty where a dot has no name after it.
    pub name: Option<Span>,
    pub arguments: Option<Arguments>,
    /// The `{ … }` that follows it, which `span` leaves out.
    pub body: Option<ExpressionId>,
    pub span: Span,
    /// Its dot is the first token of a line.
    pub starts_line: bool,
}

#[derive(Debug)]
pub(crate) struct Arguments {
    pub items: SmallVec<[ExpressionId; 4]>,
    /// From the opening bracket to the closing one.
    pub span: Span,
    /// The offset of each comma.
    pub commas: SmallVec<[u32; 4]>,
    /// The offset of the closing bracket, or of what stands in its place.
    pub inside_end: u32,
    /// There is a syntax error between the brackets, so the number of items means little.
    pub is_broken: bool,
}

impl Index<ExpressionId> for Tree {
    type Output = Expression;

    fn index(&self, id: ExpressionId) -> &Expression {
        &self.expressions[id.0 as usize]
    }
}

impl Link {
    /// The name under which the table has it.
    pub fn name_in<'a>(&self, source: &'a str) -> &'a str {
        self.name.map_or(luny_script::registry::INDEX, |name| crate::slice(source, name))
    }

    pub fn items(&self) -> &[ExpressionId] {
        self.arguments.as_ref().map_or(&[], |arguments| &arguments.items)
    }
}
