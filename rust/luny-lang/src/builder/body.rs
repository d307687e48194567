//! The statements of a body, as the same blocks that `If`, `While` and `ForEach` make.

use luny_blocks::{Loop, LoopBlocks, WhileLoopBlocks, for_in, for_range, while_};
use luny_script::registry::Typed;
use luny_script::{Action, BinaryOp, Code, Comparison, Expr, LocalName, Span};

use super::calls::waited_for;
use super::types::Known;
use super::{Builder, Built};
use crate::syntax::tree::{ExpressionId, Form, Statement};

impl Builder<'_> {
    pub(super) fn body(&mut self, statements: &[Statement], span: Span) -> Built {
        let mut parts = Vec::with_capacity(statements.len());
        for statement in statements {
            if !self.spend(1, span) {
                return Built::Failed(None);
            }
            parts.push(self.body_statement(statement));
        }
        self.made(Action::group(parts.iter().filter_map(Built::to).collect::<Vec<Action>>()), span, &parts)
    }

    pub(super) fn body_statement(&mut self, statement: &Statement) -> Built {
        match statement {
            Statement::Expression(id) => self.action(*id),
            Statement::Let { name, type_name, value } => self.local(*name, *type_name, *value),
            Statement::If { branches, otherwise, span } => self.branches(branches, *otherwise, *span),
            Statement::While { condition, body, span } => self.while_loop(*condition, *body, *span),
            Statement::Each { name, items, end, body, span } => {
                self.for_loop(*name, (*items, *end), *body, *span)
            }
            Statement::Return { value, span } => self.return_(*value, *span),
            Statement::Break(span) => self.made(Loop.break_(), *span, []),
            Statement::Continue(span) => self.made(Loop.continue_(), *span, []),
            // The parser gives the others only at the top level.
            _ => Built::Failed(None),
        }
    }

    fn action(&mut self, id: ExpressionId) -> Built {
        let mut built = self.evaluate(id);
        self.refuse_bare_function(id, &mut built);
        let Some(block) = built.block().filter(|block| !block.kind().is::<Action>()) else { return built };
        if let Some(waiting) = waited_for(block) {
            return Built::Block(waiting, None);
        }
        let mistake = block.mismatch(Action::KIND);
        self.lose_names(id);
        self.fail_as(Code::TypeMismatch, mistake.span, mistake.message + self.advice_for_value(id), None)
    }

    /// What a value that stands alone may have been meant as.
    pub(super) fn advice_for_value(&self, id: ExpressionId) -> &'static str {
        match &self.file.tree[id].form {
            Form::Binary(BinaryOp::Comparison(Comparison::Equal), ..) => "; to assign, write one `=`",
            Form::Chain { links, .. } if self.symbol(id).is_none() => match links.last() {
                Some(last)
                    if last.arguments.is_none() && !crate::is_lunys(last.name_in(self.file.source)) =>
                {
                    "; a method needs its parentheses"
                }
                _ => "",
            },
            _ => "",
        }
    }

    fn local(&mut self, name: Span, type_name: Option<Span>, value: ExpressionId) -> Built {
        let (built, text) = (self.value(value), self.text(name));
        let (declared, subject) = (type_name.and_then(|span| self.written_type(span)), format!("`{text}`"));
        let (first, local) = (self.as_declared(&built, declared.as_ref(), &subject), LocalName::new(text));
        self.bind_local(name, &local, declared, built.known(), &subject);
        self.made(local.define(first), name, [&built])
    }

    fn condition(&mut self, id: ExpressionId) -> (Built, Expr) {
        let mut built = self.value(id);
        self.refuse_bare_function(id, &mut built);
        let value = self.value_of(&built);
        (built, value)
    }

    fn block_of(&mut self, body: ExpressionId) -> (Built, Action) {
        // The statement is one level, and its body another.
        self.depth += 1;
        let built = self.evaluate(body);
        self.depth -= 1;
        let action = built.to().unwrap_or_else(|| Action::group(()));
        (built, action)
    }

    fn branches(
        &mut self,
        branches: &[[ExpressionId; 2]],
        otherwise: Option<ExpressionId>,
        span: Span,
    ) -> Built {
        let mut parts = Vec::with_capacity(branches.len());
        for [condition, body] in branches {
            parts.push((self.condition(*condition), self.block_of(*body)));
        }
        let mut rest = otherwise.map(|body| self.block_of(body).0);
        for ((tested, condition), (body, then)) in parts.into_iter().rev() {
            let otherwise: Vec<Action> = rest.iter().filter_map(Built::to).collect();
            rest = Some(self.made(
                Action::branch(condition, then, otherwise),
                span,
                [&tested, &body].into_iter().chain(&rest),
            ));
        }
        rest.unwrap_or(Built::Failed(None))
    }

    fn while_loop(&mut self, condition: ExpressionId, body: ExpressionId, span: Span) -> Built {
        let ((tested, condition), (body, action)) = (self.condition(condition), self.block_of(body));
        self.made(while_(condition).do_(action), span, [&tested, &body])
    }

    /// The ends of `range(n)` or `range(a, b)`, which then needs no list.
    fn range_ends(&self, id: ExpressionId) -> Option<(ExpressionId, Option<ExpressionId>)> {
        let Form::Chain { root: None, links } = &self.file.tree[id].form else { return None };
        let is_range =
            links.len() == 1 && links[0].name_in(self.file.source) == "range" && self.symbol(id).is_none();
        match links[0].items() {
            [count] if is_range => Some((*count, None)),
            [from, to] if is_range => Some((*from, Some(*to))),
            _ => None,
        }
    }

    fn for_loop(
        &mut self,
        name: Span,
        head: (ExpressionId, Option<ExpressionId>),
        body: ExpressionId,
        span: Span,
    ) -> Built {
        let range = self.range_ends(head.0).filter(|_| head.1.is_none());
        let (items, end) = range.unwrap_or(head);
        let (items, end) = (self.value(items), end.map(|end| self.value(end)));
        if items.known().is_some_and(|known| known.family() == "String") {
            self.warn_of_loop_over_letters(name, head.0, body);
        }
        let is_counted = end.is_some()
            || range.is_some()
            || items.known().is_some_and(|known| known.is_certain && known.family() == "float");
        let local = LocalName::new(self.text(name));
        self.bind_local(name, &local, None, Known::of("float").filter(|_| is_counted).as_ref(), "");
        let (mut first, mut last) = (self.value_of(&items), end.as_ref().map(|end| self.value_of(end)));
        if range.is_some() {
            (first, last) = (whole_part(first), last.map(whole_part));
        }
        let (body, action) = self.block_of(body);
        let action = match last {
            Some(last) => for_range(&local, first, last, action),
            None if is_counted => for_range(&local, 0, first, action),
            None => for_in(&local, first, action),
        };
        self.made(action, span, [&items, &body].into_iter().chain(&end))
    }
}

/// The parameters of `range` are integers. Adding zero turns -0 into 0.
fn whole_part(number: Expr) -> Expr {
    let span = number.span();
    Expr::pure([number], |number: f64| Ok(number.trunc() + 0.0)).at(span)
}
