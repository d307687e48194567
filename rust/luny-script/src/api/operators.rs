//! Operators, lists and interpolation, as methods and as Rust's own operators.

use crate::source::Origin;
use std::cell::Cell;

use luny_ir::{BinaryOp, Comparison, Effects, Span, Type, UnaryOp, operators};

use super::registry::Typed;
use super::{Place, Values, Variable};
use crate::compile::{Collection, Expr, ExprNode, Linker};

macro_rules! comparisons {
    ($($method:ident => $op:expr, $doc:literal;)*) => {$(
        #[doc = $doc]
        #[track_caller]
        pub fn $method(&self, other: impl Into<Self>) -> Self {
            Self::binary($op, self, other).at(Span::caller())
        }
    )*};
}

impl Expr {
    /// `left op right`.
    pub fn binary(op: impl Into<BinaryOp>, left: impl Into<Self>, right: impl Into<Self>) -> Self {
        Self::from_node(ExprNode::Binary(op.into(), left.into(), right.into()))
    }

    /// `op operand`.
    pub fn unary(op: UnaryOp, operand: impl Into<Self>) -> Self {
        Self::from_node(ExprNode::Unary(op, operand.into()))
    }

    comparisons! {
        equals => Comparison::Equal, "`self == other`";
        differs => Comparison::NotEqual, "`self != other`";
        lt => Comparison::Less, "`self < other`";
        le => Comparison::LessOrEqual, "`self <= other`";
        gt => Comparison::Greater, "`self > other`";
        ge => Comparison::GreaterOrEqual, "`self >= other`";
        and => BinaryOp::And, "`self && other`";
        or => BinaryOp::Or, "`self || other`";
    }

    /// Whether every one of `conditions` holds. It stops at the first that does not.
    pub fn all(conditions: impl Into<Values>) -> Self {
        let Values(conditions) = conditions.into();
        if let [only] = &conditions[..] {
            return only.clone();
        }

        Self::from_node(ExprNode::All(conditions))
    }

    /// `self ? then : otherwise`.
    pub fn choose(&self, then: impl Into<Self>, otherwise: impl Into<Self>) -> Self {
        Self::from_node(ExprNode::Choice([self.clone(), then.into(), otherwise.into()]))
    }

    /// `[items…]`: a new list each time.
    pub fn list(items: impl Into<Values>) -> Self {
        Self::collection(items.into().0, false).named("list")
    }

    /// `{key: value, …}`: a new map each time.
    pub fn map<K: Into<Self>, V: Into<Self>>(entries: impl IntoIterator<Item = (K, V)>) -> Self {
        let parts = entries.into_iter().flat_map(|(key, value)| [key.into(), value.into()]);
        Self::collection(parts.collect(), true).named("map")
    }

    fn collection(parts: Vec<Self>, is_map: bool) -> Self {
        Self::from_node(ExprNode::Collection(Collection { parts: parts.into(), is_map, is_only_read: false }))
    }

    /// The parts printed one after another, like `$"…"` in text.
    pub fn text(parts: impl Into<Values>) -> Self {
        let parts: Vec<Self> = parts.into().0.iter().map(Self::only_read).collect();
        let origin = Origin::Joined(parts.iter().map(Self::origin).collect());
        let lower = move |linker: &mut Linker, to| {
            let call = linker.arguments::<0, ()>([], &parts);
            if let Some(((), parts)) = call.constants().filter(|_| linker.optimises) {
                return linker.folded(operators::join(&parts, None).map(Into::into));
            }
            let room = Cell::default();
            linker.call_gathering(Effects::Reads, Type::Text, call, to, move |run, to, _, parts| {
                run.write_joined(to, parts, &room)
            })
        };
        Self::custom(lower).named("text").with_origin(origin)
    }
}

/// Lets Rust write `+ - * / % !` on types that convert to an [`Expr`].
#[doc(hidden)]
#[macro_export]
macro_rules! rust_operators {
    ($($block:ty),*) => {$(
        $crate::rust_operators!(@binary $block: Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide, Rem rem Remainder);
        $crate::rust_operators!(@unary $block: Neg neg Negate, Not not Not);
    )*};
    (@after $number:ty, $block:ty: $operator:ident $method:ident) => {
        impl std::ops::$operator<$block> for $number {
            type Output = $crate::Expr;

            #[track_caller]
            fn $method(self, right: $block) -> $crate::Expr {
                std::ops::$operator::$method($crate::Expr::from(self), right)
            }
        }
    };
    (@binary $block:ty: $($operator:ident $method:ident $op:ident),*) => {$(
        $crate::rust_operators!(@after i32, $block: $operator $method);
        $crate::rust_operators!(@after f64, $block: $operator $method);

        impl<T: Into<$crate::Expr>> std::ops::$operator<T> for $block {
            type Output = $crate::Expr;

            #[track_caller]
            fn $method(self, right: T) -> $crate::Expr {
                $crate::registry::Typed::at($crate::Expr::binary($crate::Arithmetic::$op, self, right), $crate::Span::caller())
            }
        }
    )*};
    (@unary $block:ty: $($operator:ident $method:ident $op:ident),*) => {$(
        impl std::ops::$operator for $block {
            type Output = $crate::Expr;

            #[track_caller]
            fn $method(self) -> $crate::Expr {
                $crate::registry::Typed::at($crate::Expr::unary($crate::UnaryOp::$op, self), $crate::Span::caller())
            }
        }
    )*};
}

rust_operators!(Expr, &Expr, Place, &Place, Variable, &Variable);
