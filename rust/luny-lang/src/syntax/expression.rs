//! Operators, by precedence. These functions recurse, so they leave messages to others and keep their frames small.

use luny_script::{BinaryOp, Span};

use super::parser::Parser;
use super::token::TokenKind;
use super::tree::{ExpressionId, Form};

fn binary(kind: TokenKind) -> Option<(BinaryOp, u8)> {
    Some(match kind {
        TokenKind::Or => (BinaryOp::Or, 1),
        TokenKind::And => (BinaryOp::And, 2),
        TokenKind::Equal => (BinaryOp::Equal, 3),
        TokenKind::NotEqual => (BinaryOp::NotEqual, 3),
        TokenKind::Less => (BinaryOp::Less, 4),
        TokenKind::LessOrEqual => (BinaryOp::LessOrEqual, 4),
        TokenKind::Greater => (BinaryOp::Greater, 4),
        TokenKind::GreaterOrEqual => (BinaryOp::GreaterOrEqual, 4),
        TokenKind::Plus => (BinaryOp::Add, 5),
        TokenKind::Minus => (BinaryOp::Subtract, 5),
        TokenKind::Star => (BinaryOp::Multiply, 6),
        TokenKind::Slash => (BinaryOp::Divide, 6),
        TokenKind::Percent => (BinaryOp::Remainder, 6),
        _ => return None,
    })
}

/// Binds tighter than any operator between two values.
const UNARY: u8 = 7;

impl Parser<'_> {
    pub fn expression(&mut self) -> ExpressionId {
        self.operators_from(0)
    }

    fn operators_from(&mut self, lowest: u8) -> ExpressionId {
        let start = self.token().span;
        if !self.descend() {
            return self.add(Form::Mistake, start);
        }
        let mut left = match self.kind() {
            TokenKind::Minus | TokenKind::Plus | TokenKind::Not => self.unary(),
            _ => self.chain(),
        };
        while let Some((operator, level)) = binary(self.kind()) {
            if level < lowest || self.is_past_line() || self.refuse_step() {
                break;
            }
            self.advance();
            let right = self.operators_from(level + 1);
            left = self.add(Form::Binary(operator, left, right), start);
        }
        if lowest == 0 && !self.is_past_line() {
            left = self.choice_or_assignment(left);
        }
        self.depth -= 1;
        left
    }

    fn unary(&mut self) -> ExpressionId {
        let kind = self.kind();
        let start = self.advance();
        let operand = self.operators_from(UNARY);
        match kind {
            TokenKind::Minus => self.add(Form::Negate(operand), start),
            TokenKind::Not => self.add(Form::Not(operand), start),
            _ => self.leading_plus(operand, start),
        }
    }

    /// `+1` is a number, but a line that starts with `+` was meant to continue the one before.
    fn leading_plus(&mut self, operand: ExpressionId, plus: Span) -> ExpressionId {
        if self.opener.is_some() || self.tree[operand].span.start == plus.end {
            return operand;
        }
        self.error(plus, STARTS_WITH_OPERATOR);
        self.add(Form::Mistake, plus)
    }

    fn choice_or_assignment(&mut self, left: ExpressionId) -> ExpressionId {
        let start = self.tree[left].span;
        let operator = match self.kind() {
            TokenKind::Question => return self.choice(left),
            TokenKind::Name if self.text() == "if" && self.token().indent.is_none() => {
                return self.foreign_choice(start);
            }
            TokenKind::Assign => None,
            TokenKind::PlusAssign => Some(BinaryOp::Add),
            TokenKind::MinusAssign => Some(BinaryOp::Subtract),
            TokenKind::StarAssign => Some(BinaryOp::Multiply),
            TokenKind::SlashAssign => Some(BinaryOp::Divide),
            _ => return left,
        };
        self.advance();
        let value = self.expression();
        self.add(Form::Assign { operator, target: left, value }, start)
    }

    fn choice(&mut self, condition: ExpressionId) -> ExpressionId {
        let start = self.tree[condition].span;
        self.advance();
        let then = self.expression();
        if !self.eat(TokenKind::Colon) {
            self.expected("`:` and the other value, as in `condition ? a : b`");
            return self.add(Form::Mistake, start);
        }
        let otherwise = self.expression();
        self.add(Form::Choice { condition, then, otherwise }, start)
    }

    /// Reports and passes the rest of GDScript's `a if condition else b`.
    fn foreign_choice(&mut self, start: Span) -> ExpressionId {
        self.error(self.token().span, "there is no `a if condition else b`; write `condition ? a : b`");
        self.skip_item();
        self.add(Form::Mistake, start)
    }

    /// Reports and passes the `++` of `hp++`, and likewise `--`.
    fn refuse_step(&mut self) -> bool {
        let (first, second, after) = (self.token(), self.ahead(1), self.ahead(2));
        let is_step = matches!(first.kind, TokenKind::Plus | TokenKind::Minus)
            && (second.kind, second.span.start) == (first.kind, first.span.end)
            && (after.indent.is_some()
                || after.kind.is_closer()
                || matches!(after.kind, TokenKind::Comma | TokenKind::Semicolon));
        if is_step {
            let sign = self.text();
            self.at += 2;
            self.error(
                self.since(first.span),
                format!("`{sign}{sign}` is not an operator; write `{sign}= 1`"),
            );
            if let Some(stepped) = self.tree.expressions.last_mut() {
                stepped.form = Form::Mistake;
            }
        }
        is_step
    }

    /// Reports that no value starts here.
    pub fn missing_value(&mut self) -> ExpressionId {
        let token = self.token();
        let is_operator = binary(token.kind).is_some() || token.kind == TokenKind::Question;
        if is_operator && token.indent.is_some() && self.opener.is_none() {
            self.error(token.span, STARTS_WITH_OPERATOR);
            self.advance();
            self.skip_item();
        } else {
            self.expected("a value");
        }
        self.add(Form::Mistake, token.span)
    }
}

const STARTS_WITH_OPERATOR: &str =
    "a line cannot start with an operator; put it at the end of the line before";
