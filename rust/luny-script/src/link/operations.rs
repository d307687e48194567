//! Links operators, assignments and branches: folds what is constant and picks a fused closure for the rest.

use luny_core::Value;

use super::fused::{
    Branch, Check, Consumer, Function, Give, Sides, Store, WithLeft, fuse_arithmetic, fuse_comparison,
};
use super::{Code, Linker};
use crate::ir::ExprNode;
use crate::run::{Step, Word, arithmetic};
use crate::{Actions, BinaryOp, Expr, Outcome, Slot};

/// A value, with its last operation still open to be fused into what uses it.
enum Open {
    Operation(Sides),
    Code(Code),
}

impl Open {
    fn close(self) -> Code {
        match self {
            Self::Code(code) => code,
            Self::Operation(sides) => fuse_arithmetic(sides, Give)
                .or_else(|(sides, give)| fuse_comparison(sides, give))
                .map_or_else(|_| Code::broken(), Code::Computed),
        }
    }
}

impl Linker<'_> {
    pub(super) fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> Code {
        self.open_binary(op, left, right).close()
    }

    fn open(&mut self, value: &Expr) -> Open {
        match &*value.node {
            ExprNode::Binary(op, left, right) => self
                .block(value.span, |linker| linker.open_binary(*op, left, right))
                .unwrap_or(Open::Code(Code::broken())),
            _ => Open::Code(self.code(value)),
        }
    }

    fn open_binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> Open {
        let asks_for_null =
            matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) && (left.is_null() || right.is_null());
        let sides = (self.code(left), self.code(right));
        Open::Code(match sides {
            // Written out, `== null` asks whether there is a value, and zero is one.
            (first, second) if asks_for_null => {
                self.null_test(if left.is_null() { second } else { first }, op)
            }
            (Code::Constant(left), Code::Constant(right)) if self.optimises => {
                self.folded(arithmetic::apply(op, &left, &right, None))
            }
            (left, right) if matches!(op, BinaryOp::And | BinaryOp::Or) => {
                let (left, right, goes_on) =
                    (left.into_closure(), right.into_closure(), Word::bool(op == BinaryOp::And));
                Code::Computed(Box::new(move |run| match left(run).truth(run) {
                    truth if truth.is(goes_on) => right(run).truth(run),
                    decided => decided,
                }))
            }
            (left, right) if self.optimises => {
                return Open::Operation(Sides { op, left, right, site: self.site() });
            }
            (left, right) => {
                let (left, right) = (self.typed::<Value>(left), self.typed::<Value>(right));
                self.computed(move |run| run.operate(op, &left.get(run)?, &right.get(run)?))
            }
        })
    }

    pub(crate) fn function(
        &mut self,
        arguments: &[Expr; 2],
        function: impl Fn(f64, f64) -> f64 + 'static,
        general: impl Fn(&Value, &Value) -> Outcome<Value> + 'static,
    ) -> Code {
        match arguments.each_ref().map(|argument| self.code(argument)) {
            [Code::Constant(left), Code::Constant(right)] if self.optimises => {
                self.folded(general(&left, &right))
            }
            [left, right] => Code::Computed(
                WithLeft(right, self.site(), Give, Function(function, general)).consume_code(left),
            ),
        }
    }

    /// A step that goes on if the condition holds.
    pub(super) fn check(&mut self, condition: &Expr) -> Step {
        match self.open(condition) {
            Open::Operation(sides) => fuse_comparison(sides, Check)
                .unwrap_or_else(|(sides, check)| check.consume_code(Open::Operation(sides).close())),
            Open::Code(code) => Check.consume_code(code),
        }
    }

    fn null_test(&mut self, value: Code, op: BinaryOp) -> Code {
        let wanted = op == BinaryOp::Equal;
        if let Code::Constant(constant) = &value {
            return Code::Constant((arithmetic::is_missing(constant, None) == wanted).into());
        }
        let value = self.typed::<Value>(value);
        self.computed(move |run| Ok(arithmetic::is_missing(&value.get(run)?, Some(run.engine())) == wanted))
    }

    pub(super) fn store(&mut self, slot: Slot, value: &Expr) -> Step {
        let code = match self.open(value) {
            Open::Operation(sides) => match fuse_arithmetic(sides, Store(slot)) {
                Ok(step) => return step,
                Err((sides, _)) => Open::Operation(sides).close(),
            },
            Open::Code(code) => code,
        };
        Store(slot).consume_code(code)
    }

    pub(crate) fn branch(&mut self, condition: &Expr, then: &Actions, otherwise: &Actions) -> Step {
        let condition = self.open(condition);
        let branch = Branch(self.steps(then), self.steps(otherwise));
        match condition {
            Open::Operation(sides) => fuse_comparison(sides, branch)
                .unwrap_or_else(|(sides, branch)| branch.consume_code(Open::Operation(sides).close())),
            Open::Code(code) => branch.consume_code(code),
        }
    }
}
