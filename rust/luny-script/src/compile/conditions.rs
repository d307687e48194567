//! Lowers conditions to jumps.

use luny_ir::operators::{is_missing, is_true};
use luny_ir::{BinaryOp, Comparison, Instruction, Label, UnaryOp};

use super::{Expr, ExprNode, Linker, Lowered};
use crate::state::PointKind;

impl Linker<'_> {
    /// Jumps to `target` if the truth of `condition` is `when`. Gives that truth, if it is a constant.
    pub fn jump_if(&mut self, condition: &Expr, when: bool, target: Label) -> Option<bool> {
        self.block(condition.span, condition.name, |linker| {
            linker.jump_if_node(&condition.node, when, target)
        })?
    }

    pub(super) fn jump_if_node(&mut self, condition: &ExprNode, when: bool, target: Label) -> Option<bool> {
        match condition {
            ExprNode::Unary(UnaryOp::Not, operand) => {
                self.jump_if(operand, !when, target).map(|holds| !holds)
            }
            ExprNode::Binary(BinaryOp::And, left, right) => {
                self.short_circuit([left, right], (false, false), when, target)
            }
            ExprNode::Binary(BinaryOp::Or, left, right) => {
                self.short_circuit([left, right], (true, false), when, target)
            }
            ExprNode::All(conditions) => self.short_circuit(conditions, (false, true), when, target),
            ExprNode::Binary(BinaryOp::Comparison(op), left, right) => {
                let asks_for_null = left.is_null() || right.is_null();
                match self.pair([&left.only_read(), &right.only_read()]) {
                    // Written out, `== null` asks whether there is a value, and zero is one.
                    [first, second] if asks_for_null && op.is_equality() => {
                        let value = if left.is_null() { second } else { first };
                        self.test_missing(value, *op == Comparison::Equal, when, target)
                    }
                    operands => self.compare(*op, operands, when, target),
                }
            }
            other => {
                let (mark, value) = (self.mark(), self.value_of(other, None));
                self.free_since(mark);
                self.test(value, when, target)
            }
        }
    }

    /// `&&` stops at the first that is false, and `||` at the first that is true. The items of a list are places to stop.
    fn short_circuit<'c>(
        &mut self,
        conditions: impl IntoIterator<Item = &'c Expr>,
        (stops_at, is_list): (bool, bool),
        when: bool,
        target: Label,
    ) -> Option<bool> {
        let (mut conditions, end) = (conditions.into_iter().peekable(), self.label());
        if conditions.peek().is_none() {
            return self.decided(!stops_at, when, target);
        }
        let mut truth = Some(!stops_at);
        while let Some(condition) = conditions.next() {
            if is_list {
                self.point(condition.used_at(), PointKind::Statement);
            }
            let own = match conditions.peek() {
                Some(_) => self.jump_if(condition, stops_at, if when == stops_at { target } else { end }),
                None => self.jump_if(condition, when, target),
            };
            truth = truth.zip(own).map(|(earlier, own)| if earlier == stops_at { earlier } else { own });
        }
        self.bind(end);
        truth
    }

    fn decided(&mut self, holds: bool, when: bool, target: Label) -> Option<bool> {
        if holds == when {
            self.emit(Instruction::Jump { target });
        }
        Some(holds)
    }

    fn test(&mut self, value: Lowered, when: bool, target: Label) -> Option<bool> {
        match value {
            Lowered::Constant(constant) if self.optimises => {
                self.decided(is_true(&constant, None), when, target)
            }
            value => {
                let value = self.register(value);
                self.emit(Instruction::JumpIf { value, when, target });
                None
            }
        }
    }

    fn test_missing(&mut self, value: Lowered, wanted: bool, when: bool, target: Label) -> Option<bool> {
        match value {
            Lowered::Constant(constant) if self.optimises => {
                self.decided(is_missing(&constant, None) == wanted, when, target)
            }
            value => {
                let value = self.register(value);
                self.emit(Instruction::JumpIfMissing { value, when: when == wanted, target });
                None
            }
        }
    }

    fn compare(&mut self, op: Comparison, operands: [Lowered; 2], when: bool, target: Label) -> Option<bool> {
        match operands {
            [Lowered::Constant(left), Lowered::Constant(right)]
                if self.optimises && !op.needs_engine(&left, &right) =>
            {
                let outcome = self.folded(op.apply(&left, &right, None).map(Into::into));
                self.test(outcome, when, target)
            }
            [left, right] => {
                let (left, right) = (self.register(left), self.register(right));
                self.emit(Instruction::Compare { op, left, right, when, target });
                None
            }
        }
    }
}
