//! Literals and operators. These functions recurse, so they keep their frames small.

use luny_blocks::names::{is_of_type, is_within};
use luny_blocks::{Get, GetBlocks, Spawn};
use luny_script::registry::{Block, Typed};
use luny_script::{BinaryOp, Expr, Literal, Span, UnaryOp, limits};

use super::types::{FUNCTION, Known};
use super::{Builder, Built};
use crate::syntax::tree::{ExpressionId, Form};

/// Each use of a string copies it, so a long one counts as several blocks.
const BYTES_PER_BLOCK: usize = 256;

impl Builder<'_> {
    pub(super) fn evaluate(&mut self, id: ExpressionId) -> Built {
        let expression = &self.file.tree[id];
        if self.depth >= limits::NESTING {
            self.problems.too_deep(expression.span);
            return Built::Failed(None);
        }
        self.depth += 1;
        let built = match &expression.form {
            _ if !self.computed.is_empty() && self.computed.contains_key(&id) => self.take_computed(id),
            Form::Chain { root, links } => self.chain(id, *root, links),
            Form::Body(statements) => self.body(statements, expression.span),
            Form::Template(items) | Form::List(items) | Form::Map(items) => self.operation(id, items),
            Form::Unary(_, value) | Form::Is { value, .. } => self.operation(id, &[*value]),
            Form::Binary(_, left, right) | Form::In(left, right) => self.operation(id, &[*left, *right]),
            Form::Choice { condition, then, otherwise } => {
                self.operation(id, &[*condition, *then, *otherwise])
            }
            Form::Assign { operator, target, value } => self.assignment(id, *operator, [*target, *value]),
            _ => self.literal(id),
        };
        self.depth -= 1;
        built
    }

    fn take_computed(&mut self, id: ExpressionId) -> Built {
        self.computed.remove(&id).unwrap_or(Built::Failed(None))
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

    /// Evaluates what stands where a value is expected.
    pub(super) fn value(&mut self, id: ExpressionId) -> Built {
        let mut built = self.evaluate(id);
        self.refuse_assignment(id, &mut built);
        self.spawned(built)
    }

    /// Where it is stored or returned, a spawn gives its node.
    pub(super) fn spawned(&mut self, built: Built) -> Built {
        match built.to::<Spawn>().zip(built.block().map(Block::span)) {
            Some((spawn, span)) => {
                self.made(spawn.node().named("Instantiate"), span, [&built]).of_type(Known::of("Node"))
            }
            None => built,
        }
    }

    /// The value that `built` is. Anything else is reported, and a stand-in lets what is around it be checked.
    pub(super) fn value_of(&mut self, built: &Built) -> Expr {
        match built.block().map(Block::expect::<Expr>) {
            Some(Ok(value)) => return value,
            Some(Err(mistake)) if built.kind() == Some(luny_script::Task::KIND) => {
                let advice = "; a task gives no result and is no Callable, so keep its result in a top-level `let`, \
                              and have a `func` start it with `Coroutine(\"name\").Start()`";
                self.problems.error_as(mistake.code, mistake.span, mistake.message + advice);
            }
            Some(Err(mistake)) => self.problems.take(mistake),
            None => {}
        }
        Expr::new(|_| Ok(Literal::Null.to_value()))
    }

    pub(super) fn constant(literal: Literal, span: Span) -> Built {
        let known = Known::of_literal(&literal);
        Built::Block(Block::literal(literal, span), known)
    }

    fn literal(&mut self, id: ExpressionId) -> Built {
        let (form, span) = (&self.file.tree[id].form, self.file.tree[id].span);
        let (literal, blocks) = match form {
            Form::Null => (Literal::Null, 1),
            Form::Bool(value) => (Literal::Bool(*value), 1),
            Form::Number(value) => (Literal::Number(*value), 1),
            Form::Text(text) => {
                self.warn_of_missing_dollar(id);
                (Literal::Text(text.as_str().into()), 1 + text.len() / BYTES_PER_BLOCK)
            }
            Form::Node(path) if self.spend(1, span) => {
                return Built::Block(
                    Block::new(Get.node(Expr::from(path.as_str()).at(span)), span),
                    Known::of("Node"),
                );
            }
            _ => {
                self.spend(1, span);
                return Built::Failed(None);
            }
        };
        if self.spend(blocks as u32, span) { Self::constant(literal, span) } else { Built::Failed(None) }
    }

    fn operation(&mut self, id: ExpressionId, operands: &[ExpressionId]) -> Built {
        let built = self.evaluate_all(operands);
        self.operate(id, operands, built)
    }

    fn operate(&mut self, id: ExpressionId, written: &[ExpressionId], mut operands: Vec<Built>) -> Built {
        let (form, span) = (&self.file.tree[id].form, self.file.tree[id].span);
        let conditions = match form {
            Form::Binary(BinaryOp::And | BinaryOp::Or, ..) => 2,
            Form::Unary(UnaryOp::Not, _) | Form::Choice { .. } => 1,
            _ => 0,
        };
        for (position, (id, built)) in written.iter().zip(&mut operands).enumerate() {
            self.refuse_assignment(*id, built);
            if position < conditions {
                self.refuse_bare_function(*id, built);
            }
        }
        let tested = if let Form::Is { type_name, .. } = form { self.written_type(*type_name) } else { None };
        let blocks = operands.iter().map(|operand| operand.block().cloned()).collect::<Option<Vec<_>>>();
        let (true, Some(blocks)) = (self.spend(1, span), blocks) else {
            return Built::Failed(Some(Expr::KIND));
        };
        let made = match (form, &blocks[..]) {
            (Form::Unary(operator, _), [operand]) => Block::unary(*operator, operand, span),
            (Form::Binary(operator, ..), [left, right]) => Block::binary(*operator, left, right, span),
            (Form::Choice { .. }, [condition, then, otherwise]) => {
                Block::conditional(condition, then, otherwise, span)
            }
            (Form::Is { .. }, parts) => Block::of_values(parts, span, |values| {
                is_of_type(&values[0], tested.as_ref().map_or("Variant", |known| &known.name)).named("is")
            }),
            (Form::In(..), parts) => {
                Block::of_values(parts, span, |values| is_within(&values[0], &values[1]).named("in"))
            }
            (Form::Map(_), parts) => Block::of_values(parts, span, |values| {
                Expr::map(values.chunks(2).map(|pair| (&pair[0], &pair[1])))
            }),
            (Form::Template(_), parts) => Block::of_values(parts, span, Expr::text),
            (_, items) => Block::of_values(items, span, Expr::list),
        };
        self.accept(made, Expr::KIND).of_type(result_type(form, &operands))
    }

    /// Fails the name of a function that stands where its call was meant.
    pub(super) fn refuse_bare_function(&mut self, id: ExpressionId, built: &mut Built) {
        let is_function =
            built.known().is_some_and(|known| *known.name == *FUNCTION) && self.binding(id).is_none();
        let Form::Chain { links, .. } = &self.file.tree[id].form else { return };
        if is_function && links.last().is_some_and(|last| last.arguments.is_none()) {
            let span = self.file.tree[id].span;
            let name = crate::problems::shortened(self.text(span));
            *built =
                self.fail(span, format!("this only names a function; to call it, write `{name}()`"), None);
        }
    }
}

fn result_type(form: &Form, operands: &[Built]) -> Option<Known> {
    let known = |position: usize| operands.get(position)?.known();
    match form {
        Form::Template(_) => Known::of("String"),
        Form::List(_) => Known::of("Array"),
        Form::Map(_) => Known::of("Dictionary"),
        Form::Unary(UnaryOp::Negate, _) => {
            known(0).filter(|known| known.family() != super::types::NULL).cloned()
        }
        Form::Unary(UnaryOp::Invert, _) | Form::Binary(BinaryOp::Bitwise(_), ..) => Known::of("float"),
        Form::Choice { .. } => known(1).filter(|_| known(1) == known(2)).cloned(),
        Form::Binary(BinaryOp::Arithmetic(_), ..) => {
            let (left, right) = known(0).zip(known(1))?;
            let name = match (left.family(), right.family()) {
                ("String", _) => "String",
                (wide @ ("Vector2" | "Vector3" | "Color" | "float"), other)
                    if other == wide || other == "float" =>
                {
                    wide
                }
                ("float", wide @ ("Vector2" | "Vector3" | "Color")) => wide,
                _ => return None,
            };
            Some(Known { name: name.into(), is_certain: left.is_certain && right.is_certain })
        }
        _ => Known::of("bool"),
    }
}
