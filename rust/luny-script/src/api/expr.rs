//! Making values.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use luny_core::{Color, Value};
use luny_ir::{BinaryOp, Effects, Outcome, Register, Span};

use super::registry::Typed;
use crate::compile::{Arguments, Expr, ExprNode, Linker, Lowered};
use crate::source::Literal;
use crate::state::{Local, Run};
use crate::vm::IntoValue;

located_kind!(Expr: "a value");

impl Expr {
    pub(super) fn custom(
        lower: impl Fn(&mut Linker, Option<Register>) -> Lowered + Send + Sync + 'static,
    ) -> Self {
        Self::from_node(ExprNode::Custom(Box::new(lower)))
    }

    /// A value that a closure computes at each use. A panic in it is reported and ends that handler run.
    #[track_caller]
    pub fn new<R: IntoValue>(compute: impl Fn(&Run) -> Outcome<R> + Send + Sync + 'static) -> Self {
        let compute = Arc::new(compute);
        Self::of([], move |run, ()| run.opaquely(|| compute(run))).at(Span::caller())
    }

    /// A value computed from `arguments`, which arrive as the [`FromValue`](crate::FromValue) types that the
    /// closure names: `Expr::of([a, b], |run, (a, b): (f64, Text)| …)`.
    pub fn of<const N: usize, A: Arguments<N>, R: IntoValue>(
        arguments: [Self; N],
        compute: impl Fn(&Run, A) -> Outcome<R> + Clone + Send + Sync + 'static,
    ) -> Self {
        Self::native(Effects::Any, arguments, move |_| compute.clone())
    }

    /// Like [`of`](Self::of), for a value that only [reads](Effects::Reads).
    pub fn query<const N: usize, A: Arguments<N>, R: IntoValue>(
        arguments: [Self; N],
        compute: impl Fn(&Run, A) -> Outcome<R> + Clone + Send + Sync + 'static,
    ) -> Self {
        Self::native(Effects::Reads, arguments, move |_| compute.clone())
    }

    /// Like [`of`](Self::of), for a value that states its effects or takes something from the [`Linker`].
    pub fn native<const N: usize, A: Arguments<N>, R: IntoValue, F: Fn(&Run, A) -> Outcome<R> + 'static>(
        effects: Effects,
        arguments: [Self; N],
        link: impl Fn(&mut Linker) -> F + Send + Sync + 'static,
    ) -> Self {
        Self::custom(move |linker, to| {
            let (call, compute) = (linker.arguments(arguments.each_ref(), &[]), link(linker));
            linker.call_value(effects, call, to, compute)
        })
    }

    /// Like [`native`](Self::native), for a value that also takes any number of further arguments.
    pub fn variadic<
        const N: usize,
        A: Arguments<N>,
        R: IntoValue,
        F: Fn(&Run, A, &[Value]) -> Outcome<R> + 'static,
    >(
        effects: Effects,
        arguments: [Self; N],
        rest: Vec<Self>,
        link: impl Fn(&mut Linker) -> F + Send + Sync + 'static,
    ) -> Self {
        Self::custom(move |linker, to| {
            let (call, compute) = (linker.arguments(arguments.each_ref(), &rest), link(linker));
            linker.call_variadic(effects, call, to, compute)
        })
    }

    /// Like [`of`](Self::of), for a value that depends on nothing else. With constant arguments it is computed
    /// once by the build, and a fault in it is a build error.
    pub fn pure<const N: usize, A: Arguments<N>, R: IntoValue>(
        arguments: [Self; N],
        compute: impl Fn(A) -> Outcome<R> + Clone + Send + Sync + 'static,
    ) -> Self {
        Self::foldable(Effects::None, arguments, move |_, arguments| compute(arguments))
    }

    /// Like [`pure`](Self::pure), for a value that needs the game only if an argument comes from it, as an object
    /// does. With constant arguments the build calls `compute` without a run.
    pub fn folding<const N: usize, A: Arguments<N>, R: IntoValue>(
        arguments: [Self; N],
        compute: impl Fn(Option<&Run>, A) -> Outcome<R> + Clone + Send + Sync + 'static,
    ) -> Self {
        Self::foldable(Effects::Any, arguments, compute)
    }

    /// Like [`pure`](Self::pure), for a value that looks into a list or map, which may have changed since last time.
    pub fn reading<const N: usize, A: Arguments<N>, R: IntoValue>(
        arguments: [Self; N],
        compute: impl Fn(A) -> Outcome<R> + Clone + Send + Sync + 'static,
    ) -> Self {
        Self::foldable(Effects::Reads, arguments, move |_, arguments| compute(arguments))
    }

    fn foldable<const N: usize, A: Arguments<N>, R: IntoValue>(
        effects: Effects,
        arguments: [Self; N],
        compute: impl Fn(Option<&Run>, A) -> Outcome<R> + Clone + Send + Sync + 'static,
    ) -> Self {
        Self::custom(move |linker, to| {
            let (call, compute) = (linker.arguments::<N, A>(arguments.each_ref(), &[]), compute.clone());
            match call.constants().filter(|_| linker.optimises) {
                Some((constants, _)) => linker.folded(compute(None, constants).map(Into::into)),
                None => linker.call_value(
                    effects,
                    call,
                    to,
                    #[inline(always)]
                    move |run, arguments| compute(Some(run), arguments),
                ),
            }
        })
    }

    /// A value that computes its own operands: `link` runs once for each use of the block in a program, takes
    /// what it needs from the [`Linker`], and returns the closure that computes the value.
    pub fn linked<R: IntoValue, F: Fn(&Run) -> Outcome<R> + 'static>(
        link: impl Fn(&mut Linker) -> F + Send + Sync + 'static,
    ) -> Self {
        Self::native(Effects::Any, [], move |linker| {
            let compute = link(linker);
            move |run, ()| compute(run)
        })
    }

    /// The block that `choose` gives when it is linked, for picking one by what the [`Linker`] knows.
    pub fn deferred(choose: impl Fn(&mut Linker) -> Self + Send + Sync + 'static) -> Self {
        Self::custom(move |linker, to| {
            let chosen = choose(linker).named(linker.name);
            linker.value(&chosen, to)
        })
    }

    /// `Time.Delta`.
    pub fn delta() -> Self {
        Self::from_node(ExprNode::Delta)
    }

    /// The behaviour's host: `Self` in text.
    pub fn host() -> Self {
        Self::from_node(ExprNode::Host)
    }

    /// Whether this is [`host`](Self::host), which the engine reaches faster than other objects.
    pub fn is_host(&self) -> bool {
        matches!(*self.node, ExprNode::Host)
    }

    /// The value, if this is only a literal.
    pub fn literal(&self) -> Option<&Literal> {
        if let ExprNode::Literal(literal) = &*self.node { Some(literal) } else { None }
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

impl From<Local> for Expr {
    fn from(local: Local) -> Self {
        Self::from_node(ExprNode::Local(local))
    }
}
