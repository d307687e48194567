use std::sync::Arc;

use glam::{Vec2, Vec3};
use luny_core::{Color, Point, Value};

use super::{Formula, VariableName};
use crate::link::{Code, Linker, for_columns, gauge};
use crate::run::Word;
use crate::runner::Globals;
use crate::{Arguments, BinaryOp, IntoValue, Literal, Outcome, Run, Span};

/// A block that computes a value. A condition is one too.
#[derive(Clone)]
pub struct Expr {
    pub(crate) node: Arc<ExprNode>,
    pub(crate) span: Span,
    /// Where a name stands for it, if one does.
    pub(crate) named_at: Option<Span>,
}

/// The linker looks into the first four to choose faster code.
pub(crate) enum ExprNode {
    Literal(Literal),
    Host,
    Variable(VariableName),
    Binary(BinaryOp, Expr, Expr),
    Custom(Box<dyn Fn(&mut Linker) -> Code + Send + Sync>, Option<Formula>),
}

located_kind!(Expr: "a value");

impl Expr {
    pub(crate) fn from_node(node: ExprNode) -> Self {
        Self { node: Arc::new(node), span: Span::default(), named_at: None }
    }

    pub(crate) fn from_code(link: impl Fn(&mut Linker) -> Code + Send + Sync + 'static) -> Self {
        Self::from_node(ExprNode::Custom(Box::new(link), None))
    }

    /// Says what a value that was just made is for numbers.
    pub(crate) fn known_as(mut self, known: Formula) -> Self {
        if let Some(ExprNode::Custom(_, formula)) = Arc::get_mut(&mut self.node) {
            *formula = Some(known);
        }
        self
    }

    /// Says that a value that was just made is `measure` of the world positions of the host and `other`, where
    /// both have one.
    #[doc(hidden)]
    pub fn known_as_measure(
        self,
        other: Self,
        measure: impl Fn(Point, Point) -> f64 + Send + Sync + 'static,
    ) -> Self {
        self.known_as(Formula::Measure(other, gauge(measure)))
    }

    /// Says that a value that was just made is the same for all instances if `argument` is, and cannot fail.
    #[doc(hidden)]
    pub fn known_as_shared(self, argument: Self) -> Self {
        self.known_as(Formula::Shared(argument))
    }

    /// A function of two values with a fast way for numbers. `general` takes every other pair, and must agree
    /// with `function` on numbers. Neither may panic.
    pub fn numeric(
        arguments: [Self; 2],
        function: impl Fn(f64, f64) -> f64 + Copy + Send + Sync + 'static,
        general: impl Fn(&Value, &Value) -> Outcome<Value> + Copy + Send + Sync + 'static,
    ) -> Self {
        let formula = Formula::Function(arguments.clone(), for_columns(function));
        Self::from_code(move |linker| linker.function(&arguments, function, general)).known_as(formula)
    }

    /// `Time.Delta`.
    pub fn delta() -> Self {
        Self::from_code(|_| Code::Computed(Box::new(|run| Word::number(run.delta()))))
            .known_as(Formula::Delta)
    }

    /// A value that a closure computes at each use. A panic in it is reported and ends that handler run.
    #[track_caller]
    pub fn new<R: IntoValue>(compute: impl Fn(&Run) -> Outcome<R> + Send + Sync + 'static) -> Self {
        let compute = Arc::new(compute);
        Self { span: Span::caller(), ..Self::of([], move |run, ()| compute(run)) }
    }

    /// A value computed from `arguments`, which arrive as the [`FromValue`](crate::FromValue) types that the
    /// closure names: `Expr::of([a, b], |run, (a, b): (f64, Text)| …)`.
    pub fn of<const N: usize, A: Arguments<N>, R: IntoValue>(
        arguments: [Self; N],
        compute: impl Fn(&Run, A) -> Outcome<R> + Clone + Send + Sync + 'static,
    ) -> Self {
        Self::linked(move |linker| {
            let (operands, compute) = (A::link(&arguments, linker), compute.clone());
            move |run| compute(run, A::get(&operands, run)?)
        })
    }

    /// Like [`of`](Self::of), for a value that depends on nothing else. With constant arguments it is computed
    /// once by the build, and a fault in it is a build error.
    pub fn pure<const N: usize, A: Arguments<N>, R: IntoValue>(
        arguments: [Self; N],
        compute: impl Fn(A) -> Outcome<R> + Clone + Send + Sync + 'static,
    ) -> Self {
        Self::folding(arguments, move |_, arguments| compute(arguments))
    }

    /// Like [`pure`](Self::pure), for a value that needs the game only if an argument comes from it, as an object
    /// does. With constant arguments the build calls `compute` without a run.
    pub fn folding<const N: usize, A: Arguments<N>, R: IntoValue>(
        arguments: [Self; N],
        compute: impl Fn(Option<&Run>, A) -> Outcome<R> + Clone + Send + Sync + 'static,
    ) -> Self {
        Self::from_code(move |linker| {
            let (operands, compute) = (A::link(&arguments, linker), compute.clone());
            match A::constant(&operands).filter(|_| linker.optimises) {
                Some(constants) => linker.folded(compute(None, constants).map(Into::into)),
                None => linker.computed(move |run| compute(Some(run), A::get(&operands, run)?)),
            }
        })
    }

    /// The general form: `link` runs once for each use of the block in a program, takes what it needs from
    /// the [`Linker`], and returns the closure that computes the value.
    pub fn linked<R: IntoValue, F: Fn(&Run) -> Outcome<R> + 'static>(
        link: impl Fn(&mut Linker) -> F + Send + Sync + 'static,
    ) -> Self {
        Self::from_code(move |linker| {
            let compute = link(linker);
            linker.computed(compute)
        })
    }

    /// The block that `choose` gives when it is linked, for picking one by what the [`Linker`] knows.
    pub fn deferred(choose: impl Fn(&mut Linker) -> Self + Send + Sync + 'static) -> Self {
        Self::from_code(move |linker| {
            let chosen = choose(linker);
            linker.code(&chosen)
        })
    }

    /// The behaviour's host: `Self` in text.
    pub fn host() -> Self {
        Self::from_node(ExprNode::Host)
    }

    /// Whether this is [`host`](Self::host), which the engine reaches faster than other objects.
    pub fn is_host(&self) -> bool {
        matches!(*self.node, ExprNode::Host)
    }

    /// Whether this is the literal `null`.
    pub fn is_null(&self) -> bool {
        matches!(*self.node, ExprNode::Literal(Literal::Null))
    }

    /// The variable's name, if this only reads a variable or a global.
    pub fn variable_name(&self) -> Option<&str> {
        match &*self.node {
            ExprNode::Variable(variable) => Some(variable.name.as_str()),
            _ => None,
        }
    }

    /// The operator and both sides, if this is a binary operation.
    pub fn as_binary(&self) -> Option<(BinaryOp, &Self, &Self)> {
        match &*self.node {
            ExprNode::Binary(op, left, right) => Some((*op, left, right)),
            _ => None,
        }
    }

    /// The value, if it can be known without running anything.
    pub fn constant(&self) -> Option<Literal> {
        match &*self.node {
            ExprNode::Literal(literal) => Some(literal.clone()),
            _ => Literal::of(&Linker::new(&Globals::default(), false).constant(self)?),
        }
    }

    /// Where it was written.
    pub fn span(&self) -> Span {
        self.span
    }
}

macro_rules! literals {
    ($($source:ty => |$value:ident| $literal:expr,)*) => {$(
        impl From<$source> for Expr {
            fn from($value: $source) -> Self {
                Self::from_node(ExprNode::Literal($literal))
            }
        }
    )*};
}

literals! {
    Literal => |literal| literal,
    bool => |value| Literal::Bool(value),
    i32 => |value| Literal::Number(value.into()),
    u32 => |value| Literal::Number(value.into()),
    f32 => |value| Literal::Number(value.into()),
    f64 => |value| Literal::Number(value),
    Vec2 => |value| Literal::Vector2(value),
    Vec3 => |value| Literal::Vector3(value),
    Color => |value| Literal::Color(value),
    &str => |text| Literal::Text(text.into()),
    String => |text| Literal::Text(text.into()),
}
