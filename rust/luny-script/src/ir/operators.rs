//! Operators, lists and interpolation, as methods and as Rust's own operators.

use luny_core::Value;

use super::{ExprNode, Formula};
use crate::link::Code;
use crate::registry::Typed;
use crate::run::{Word, arithmetic};
use crate::{Expr, Operand, Outcome, Place, Run, Span, Values, Variable};

/// An operator between two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`symbol` says it all")]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    And,
    Or,
}

impl BinaryOp {
    /// How it is written.
    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "&&", "||"][self as usize]
    }
}

/// An operator before a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    /// `-`
    Negate,
    /// `!`
    Not,
}

macro_rules! comparisons {
    ($($method:ident => $op:ident, $doc:literal;)*) => {$(
        #[doc = $doc]
        #[track_caller]
        pub fn $method(&self, other: impl Into<Self>) -> Self {
            Self::binary(BinaryOp::$op, self, other).at(Span::caller())
        }
    )*};
}

impl Expr {
    /// `left op right`.
    pub fn binary(op: BinaryOp, left: impl Into<Self>, right: impl Into<Self>) -> Self {
        Self::from_node(ExprNode::Binary(op, left.into(), right.into()))
    }

    /// `op operand`.
    pub fn unary(op: UnaryOp, operand: impl Into<Self>) -> Self {
        match op {
            UnaryOp::Negate => Self::numeric(
                [operand.into(), 0.into()],
                |number, _| 0.0 - number,
                |value, _| arithmetic::negate(value),
            ),
            UnaryOp::Not => {
                let operand = operand.into();
                Self::pure([operand.clone()], |holds: bool| Ok(!holds)).known_as(Formula::Not(operand))
            }
        }
    }

    comparisons! {
        equals => Equal, "`self == other`";
        differs => NotEqual, "`self != other`";
        lt => Less, "`self < other`";
        le => LessOrEqual, "`self <= other`";
        gt => Greater, "`self > other`";
        ge => GreaterOrEqual, "`self >= other`";
        and => And, "`self && other`";
        or => Or, "`self || other`";
    }

    /// Whether every one of `conditions` holds. It stops at the first that does not.
    pub fn all(conditions: impl Into<Values>) -> Self {
        let Values(conditions) = conditions.into();
        if let [only] = &conditions[..] {
            return only.clone();
        }
        let formula = Formula::All(conditions.clone());
        Self::from_code(move |linker| {
            let conditions: Vec<_> =
                conditions.iter().map(|condition| linker.code(condition).into_closure()).collect();
            Code::Computed(Box::new(move |run| {
                let mut truths = conditions.iter().map(|condition| condition(run).truth(run));
                truths.find(|truth| !truth.is(Word::TRUE)).unwrap_or(Word::TRUE)
            }))
        })
        .known_as(formula)
    }

    /// `self ? then : otherwise`.
    pub fn choose(&self, then: impl Into<Self>, otherwise: impl Into<Self>) -> Self {
        let parts = [self.clone(), then.into(), otherwise.into()];
        let formula = Formula::Choice(parts.clone());
        Self::from_code(move |linker| match parts.each_ref().map(|part| linker.code(part)) {
            [Code::Constant(holds), then, otherwise] if linker.optimises => {
                if arithmetic::is_true(&holds, None) { then } else { otherwise }
            }
            parts => {
                let [condition, then, otherwise] = parts.map(Code::into_closure);
                Code::Computed(Box::new(move |run| match condition(run).truth(run) {
                    truth if truth.is(Word::TRUE) => then(run),
                    truth if truth.is(Word::FALSE) => otherwise(run),
                    stop => stop,
                }))
            }
        })
        .known_as(formula)
    }

    /// `[items…]`.
    pub fn list(items: impl Into<Values>) -> Self {
        Self::gather(items.into(), |items, _| arithmetic::list(items))
    }

    /// The parts printed one after another, like `$"…"` in text.
    pub fn text(parts: impl Into<Values>) -> Self {
        Self::gather(parts.into(), |parts, run| {
            arithmetic::join(&parts, run.map(Run::engine)).map(Value::from)
        })
    }

    fn gather(Values(parts): Values, combine: fn(Vec<Value>, Option<&Run>) -> Outcome<Value>) -> Self {
        Self::from_code(move |linker| -> Code {
            let parts: Vec<Operand<Value>> = linker.operands(&parts);
            let constants: Option<Vec<Value>> = parts.iter().map(|part| part.constant().cloned()).collect();
            match constants.filter(|_| linker.optimises) {
                Some(constants) => linker.folded(combine(constants, None)),
                None => linker.computed(move |run| {
                    combine(parts.iter().map(|part| part.get(run)).collect::<Outcome<_>>()?, Some(run))
                }),
            }
        })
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
                $crate::registry::Typed::at($crate::Expr::binary($crate::BinaryOp::$op, self, right), $crate::Span::caller())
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
