//! Literals and operators. These functions recurse, so they keep their frames small.

use luny_script::registry::{Block, Typed};
use luny_script::{Action, Expr, Literal, Span, UnaryOp, limits};

use super::{Builder, Built};
use crate::syntax::tree::{ExpressionId, Form};

/// Each use of a string copies it, so a long one counts as several blocks.
const BYTES_PER_BLOCK: usize = 256;

impl Builder<'_> {
    pub(super) fn evaluate(&mut self, id: ExpressionId) -> Built {
        let expression = &self.tree[id];
        if self.depth >= limits::NESTING {
            self.problems.too_deep(expression.span);
            return Built::Failed(None);
        }
        self.depth += 1;
        let built = match &expression.form {
            Form::Chain { root, links } => self.chain(id, *root, links),
            Form::Template(items) | Form::List(items) => self.operation(id, items),
            Form::Negate(operand) | Form::Not(operand) => self.operation(id, &[*operand]),
            Form::Binary(_, left, right) => self.operation(id, &[*left, *right]),
            Form::Choice { condition, then, otherwise } => {
                self.operation(id, &[*condition, *then, *otherwise])
            }
            Form::Assign { target, value, .. } => self.operation(id, &[*target, *value]),
            form => self.literal(form, expression.span),
        };
        self.depth -= 1;
        built
    }

    pub(super) fn evaluate_all(&mut self, ids: &[ExpressionId]) -> Vec<Built> {
        let mut all = Vec::with_capacity(ids.len());
        for id in ids {
            if self.is_over_limit() {
                break;
            }
            all.push(self.evaluate(*id));
        }
        all
    }

    fn literal(&mut self, form: &Form, span: Span) -> Built {
        if let Form::Text(_) = form {
            self.warn_of_missing_dollar(span);
        }
        let (literal, blocks) = match form {
            Form::Null => (Literal::Null, 1),
            Form::Bool(value) => (Literal::Bool(*value), 1),
            Form::Number(value) => (Literal::Number(*value), 1),
            Form::Text(text) => (Literal::Text(text.as_str().into()), 1 + text.len() / BYTES_PER_BLOCK),
            _ => {
                self.spend(1, span);
                return Built::Failed(None);
            }
        };
        if self.spend(blocks as u32, span) {
            Built::Block(Block::literal(literal, span))
        } else {
            Built::Failed(None)
        }
    }

    fn operation(&mut self, id: ExpressionId, operands: &[ExpressionId]) -> Built {
        let built = self.evaluate_all(operands);
        self.operate(id, operands, built)
    }

    fn operate(&mut self, id: ExpressionId, written: &[ExpressionId], mut operands: Vec<Built>) -> Built {
        if !matches!(self.tree[id].form, Form::Assign { .. }) {
            written.iter().zip(&mut operands).for_each(|(id, built)| self.refuse_assignment(*id, built));
        }
        let (form, span) = (&self.tree[id].form, self.tree[id].span);
        let kind = if matches!(form, Form::Assign { .. }) { Action::KIND } else { Expr::KIND };
        let blocks = operands.iter().map(|operand| operand.block().cloned()).collect::<Option<Vec<_>>>();
        let (true, Some(blocks)) = (self.spend(1, span), blocks) else { return Built::Failed(Some(kind)) };
        let made = match (form, &blocks[..]) {
            (Form::Negate(_), [operand]) => Block::unary(UnaryOp::Negate, operand, span),
            (Form::Not(_), [operand]) => Block::unary(UnaryOp::Not, operand, span),
            (Form::Binary(operator, ..), [left, right]) => Block::binary(*operator, left, right, span),
            (Form::Choice { .. }, [condition, then, otherwise]) => {
                Block::conditional(condition, then, otherwise, span)
            }
            (Form::Assign { operator, .. }, [target, value]) => {
                Block::assignment(*operator, target, value, span)
            }
            (Form::Template(_), parts) => Block::interpolation(parts, span),
            (_, items) => Block::list(items, span),
        };
        self.accept(made, kind)
    }
}
