//! The blocks that text writes with punctuation.

use luny_ir::{BinaryOp, Span, UnaryOp};

use super::{Block, Typed};
use crate::api::Place;
use crate::compile::Expr;
use crate::source::Diagnostic;

type Built = Result<Block, Vec<Diagnostic>>;

fn from_values<T: Typed>(parts: &[&Block], span: Span, make: impl FnOnce(Vec<Expr>) -> T) -> Built {
    let mut mistakes = Vec::new();
    let values = parts
        .iter()
        .filter_map(|part| part.expect().map_err(|mistake| mistakes.push(mistake)).ok())
        .collect();
    if !mistakes.is_empty() {
        return Err(mistakes);
    }
    Block::new(make(values), span).made_of(parts.iter().copied())
}

impl Block {
    /// `-operand` or `!operand`.
    pub fn unary(op: UnaryOp, operand: &Self, span: Span) -> Built {
        from_values(&[operand], span, |values| Expr::unary(op, &values[0]))
    }

    /// `left op right`.
    pub fn binary(op: BinaryOp, left: &Self, right: &Self, span: Span) -> Built {
        from_values(&[left, right], span, |values| Expr::binary(op, &values[0], &values[1]))
    }

    /// `condition ? then : otherwise`.
    pub fn conditional(condition: &Self, then: &Self, otherwise: &Self, span: Span) -> Built {
        from_values(&[condition, then, otherwise], span, |values| values[0].choose(&values[1], &values[2]))
    }

    /// The value that `make` gives for `parts`, each of which must be a value.
    pub fn of_values(parts: &[Self], span: Span, make: impl FnOnce(Vec<Expr>) -> Expr) -> Built {
        from_values(&parts.iter().collect::<Vec<_>>(), span, make)
    }

    /// `target = value`, or with an operator `target op= value`. `runs_code` says that computing the value may.
    pub fn assignment(
        op: Option<BinaryOp>,
        target: &Self,
        value: &Self,
        runs_code: bool,
        span: Span,
    ) -> Built {
        let (place, new) = match (target.expect::<Place>(), value.expect::<Expr>()) {
            (Ok(place), Ok(new)) => (place, new),
            (place, new) => return Err(place.err().into_iter().chain(new.err()).collect()),
        };
        let assign = move |place: &Place| match (op, new.clone()) {
            (Some(op), new) => place.update(move |old| Expr::binary(op, old, &new)),
            (None, new) => place.assign(new),
        };
        let action = if runs_code { place.holding(assign) } else { assign(&place) };
        Self::new(action, span).made_of([target, value])
    }
}
