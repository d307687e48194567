//! Operators, by precedence. These functions recurse, so they leave messages to others and keep their frames small.

use luny_script::{Arithmetic, BinaryOp, Bitwise, Code, Comparison, Span, UnaryOp};

use super::parser::Parser;
use super::token::TokenKind;
use super::tree::{ExpressionId, Form};

const IN: u8 = 5;
const IS: u8 = 6;
/// Binds tighter than any operator between two values.
const UNARY: u8 = 13;

fn binary(kind: TokenKind) -> Option<(BinaryOp, u8)> {
    Some(match kind {
        TokenKind::Or => (BinaryOp::Or, 1),
        TokenKind::And => (BinaryOp::And, 2),
        TokenKind::Equal => (Comparison::Equal.into(), 3),
        TokenKind::NotEqual => (Comparison::NotEqual.into(), 3),
        TokenKind::Less => (Comparison::Less.into(), 4),
        TokenKind::LessOrEqual => (Comparison::LessOrEqual.into(), 4),
        TokenKind::Greater => (Comparison::Greater.into(), 4),
        TokenKind::GreaterOrEqual => (Comparison::GreaterOrEqual.into(), 4),
        TokenKind::Bar => (BinaryOp::Bitwise(Bitwise::Or), 7),
        TokenKind::Caret => (BinaryOp::Bitwise(Bitwise::Xor), 8),
        TokenKind::Ampersand => (BinaryOp::Bitwise(Bitwise::And), 9),
        TokenKind::ShiftLeft => (BinaryOp::Bitwise(Bitwise::ShiftLeft), 10),
        TokenKind::ShiftRight => (BinaryOp::Bitwise(Bitwise::ShiftRight), 10),
        TokenKind::Plus => (Arithmetic::Add.into(), 11),
        TokenKind::Minus => (Arithmetic::Subtract.into(), 11),
        TokenKind::Star => (Arithmetic::Multiply.into(), 12),
        TokenKind::Slash => (Arithmetic::Divide.into(), 12),
        TokenKind::Percent => (Arithmetic::Remainder.into(), 12),
        _ => return None,
    })
}

/// For `=` and its compound forms, the operator that each applies first.
pub(super) fn assignment(kind: TokenKind) -> Option<Option<BinaryOp>> {
    Some(Some(match kind {
        TokenKind::Assign => return Some(None),
        TokenKind::PlusAssign => Arithmetic::Add.into(),
        TokenKind::MinusAssign => Arithmetic::Subtract.into(),
        TokenKind::StarAssign => Arithmetic::Multiply.into(),
        TokenKind::SlashAssign => Arithmetic::Divide.into(),
        TokenKind::PercentAssign => Arithmetic::Remainder.into(),
        TokenKind::BarAssign => BinaryOp::Bitwise(Bitwise::Or),
        TokenKind::AmpersandAssign => BinaryOp::Bitwise(Bitwise::And),
        _ => return None,
    }))
}

impl Parser<'_> {
    pub fn expression(&mut self) -> ExpressionId {
        self.operators_from(0)
    }

    fn operators_from(&mut self, lowest: u8) -> ExpressionId {
        let start = self.token().span;
        if !self.descend() {
            return self.add(Form::Mistake, start);
        }
        let is_negated = self.kind() == TokenKind::Not;
        let first = match self.kind() {
            TokenKind::Minus | TokenKind::Plus | TokenKind::Not | TokenKind::Tilde => self.unary(),
            _ => self.chain(),
        };
        let mut left = first;
        while !self.is_past_line() {
            left = match binary(self.kind()) {
                Some((operator, level)) if level >= lowest && !self.refuse_doubled() => {
                    if is_negated && left == first && matches!(operator, BinaryOp::Comparison(_)) {
                        self.warn_of_negation(start);
                    }
                    self.advance();
                    let right = self.operators_from(level + 1);
                    self.add(Form::Binary(operator, left, right), start)
                }
                None if self.test_level().is_some_and(|level| level >= lowest) => {
                    self.test(left, start, is_negated && left == first)
                }
                _ => break,
            };
        }
        if lowest == 0 && !self.is_past_line() {
            left = self.choice_or_assignment(left);
        }
        self.depth -= 1;
        left
    }

    /// In GDScript the whole comparison would be negated. `!a == !b` can only mean what it does here.
    #[inline(never)]
    fn warn_of_negation(&mut self, start: Span) {
        if self.ahead(1).kind != TokenKind::Not {
            let message = "this negates only the first value; write `not (a == b)` to negate the comparison, or `(not a) == b`";
            self.problems.warning(Code::Suspicious, start.to(self.token().span), message);
        }
    }

    /// The precedence of the `is`, `in` or `not in` that stands here.
    fn test_level(&self) -> Option<u8> {
        match self.kind() {
            TokenKind::In => Some(IN),
            TokenKind::Not if self.ahead(1).kind == TokenKind::In => Some(IN),
            _ => self.is_at_word("is").then_some(IS),
        }
    }

    #[inline(never)]
    fn test(&mut self, value: ExpressionId, start: Span, follows_not: bool) -> ExpressionId {
        let mut is_negated = self.eat(TokenKind::Not);
        let is_in = self.kind() == TokenKind::In;
        if follows_not {
            let form = if is_in { "not (item in list)" } else { "not (x is Type)" };
            self.error(
                start.to(self.token().span),
                format!("this negates only the first value; write `{form}`"),
            );
        }
        self.advance();
        let form = if is_in {
            Form::In(value, self.operators_from(IN + 1))
        } else {
            is_negated = self.eat(TokenKind::Not);
            self.type_name().map_or(Form::Mistake, |type_name| Form::Is { value, type_name })
        };
        let test = self.add(if follows_not { Form::Mistake } else { form }, start);
        if is_negated { self.add(Form::Unary(UnaryOp::Not, test), start) } else { test }
    }

    fn unary(&mut self) -> ExpressionId {
        let kind = self.kind();
        let start = self.advance();
        let is_step = kind == TokenKind::Plus && self.kind() == kind && self.is_attached();
        if is_step {
            self.error(start.to(self.token().span), "`++` is not an operator; write `+= 1` after the name");
            self.advance();
        }
        let operand = self.operators_from(UNARY);
        match kind {
            _ if is_step => self.add(Form::Mistake, start),
            TokenKind::Minus => self.add(Form::Unary(UnaryOp::Negate, operand), start),
            TokenKind::Not => self.add(Form::Unary(UnaryOp::Not, operand), start),
            TokenKind::Tilde => self.add(Form::Unary(UnaryOp::Invert, operand), start),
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
            TokenKind::Question if matches!(self.ahead(1).kind, TokenKind::Question | TokenKind::Dot) => {
                return self.foreign_operator(start);
            }
            TokenKind::Question => return self.choice(left),
            TokenKind::Name if matches!(self.text(), "if" | "as") && self.token().indent.is_none() => {
                return self.foreign_operator(start);
            }
            TokenKind::Assign if self.ahead(1).kind == TokenKind::Greater => {
                return self.foreign_operator(start);
            }
            kind => assignment(kind),
        };
        let Some(operator) = operator else { return left };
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

    /// Reports and passes the rest of `a if condition else b`, `a as Type`, `a ?? b`, `a?.b` or `a => b`.
    fn foreign_operator(&mut self, start: Span) -> ExpressionId {
        let message = match self.text() {
            "if" => "there is no `a if condition else b`; write `condition ? a : b`".to_owned(),
            "?" if self.ahead(1).kind == TokenKind::Dot => {
                "there is no `?.`; write `.`, since a member of null is null".to_owned()
            }
            "?" => "there is no `??`; write `a != null ? a : b`".to_owned(),
            "as" => {
                "there is no cast, and none is needed; to test a value's type, write `x is Type`".to_owned()
            }
            _ => Self::no_lambdas(),
        };
        self.error(self.token().span, message);
        self.skip_item();
        self.tree
            .expressions
            .iter_mut()
            .rev()
            .take_while(|it| it.span.start >= start.start)
            .for_each(|it| it.form = Form::Mistake);
        self.add(Form::Mistake, start)
    }

    /// Reports and passes the `++` of `hp++`, and likewise `--` and `**`.
    fn refuse_doubled(&mut self) -> bool {
        let (first, second, after) = (self.token(), self.ahead(1), self.ahead(2));
        if (first.kind, second.kind) == (TokenKind::Star, TokenKind::Star) {
            self.advance();
            self.error(first.span.to(second.span), "`**` is not an operator; write `pow(a, b)`");
            return false;
        }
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
