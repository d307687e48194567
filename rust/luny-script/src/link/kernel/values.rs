//! Compiles values to operations on columns.

use super::Columns;
use super::functions::for_columns;
use super::inputs::{Common, Sight};
use super::sheet::{DELTA, EVERYONE, Lane, Mask, NOBODY, ORIGINS, Operation};
use crate::ir::{ExprNode, Formula, VariableName};
use crate::run::arithmetic;
use crate::{BinaryOp, Expr, Field, Linker, Literal};

/// Finding out whether a place is constant links it, which can take long.
const MOST_LOOKS: usize = 32;

#[derive(Clone, Copy)]
enum Typed {
    Number(Lane),
    Condition(Mask),
}

impl Columns<'_> {
    pub(super) fn number(&mut self, value: &Expr) -> Option<Lane> {
        if let Typed::Number(lane) = self.value(value)? { Some(lane) } else { None }
    }

    /// Where a value is true.
    pub fn condition(&mut self, value: &Expr) -> Option<Mask> {
        match self.value(value)? {
            Typed::Condition(mask) => Some(mask),
            Typed::Number(lane) => self.test([lane; 2], |number, _| number != 0.0),
        }
    }

    pub(super) fn field(&mut self, field: Field) -> Option<Lane> {
        Some(self.stored(field.0)?.lane)
    }

    /// Where `test` holds for a field.
    pub fn field_is(&mut self, field: Field, test: impl Fn(f64) -> bool + 'static) -> Option<Mask> {
        let field = self.field(field)?;
        self.test([field; 2], move |number, _| test(number))
    }

    pub(super) fn common(&mut self, common: Common) -> Option<Lane> {
        self.column(0.0).inspect(|lane| self.inputs.common.push((common, *lane)))
    }

    fn variable(&mut self, variable: &VariableName) -> Option<Lane> {
        if !variable.is_global {
            return self.own_variable(variable, false);
        }
        let lane = self.common(Common::Global(self.globals.cell(variable.name.as_str())))?;
        let is_other = self.test([lane; 2], |number, _| number.is_nan())?;
        self.refuse_if(is_other).map(|()| lane)
    }

    /// The column of places for an object or a point.
    pub(super) fn place(&mut self, value: &Expr) -> Option<usize> {
        self.looks = Some(self.looks + 1).filter(|looks| *looks <= MOST_LOOKS)?;
        let is_literal = |argument: &Expr| matches!(*argument.node, ExprNode::Literal(_));
        let shared = |value: &Expr| Sight::Shared(Linker::new(self.globals, false).operand(value));
        let sight = match &*value.node {
            ExprNode::Variable(variable) if variable.is_global => {
                Sight::Global(self.globals.cell(variable.name.as_str()))
            }
            ExprNode::Variable(variable) => Sight::Own(self.variables.get(variable.name.as_str())?.slot),
            ExprNode::Custom(_, Some(Formula::Shared(argument))) if is_literal(argument) => shared(value),
            _ => shared(&value.constant()?.into()),
        };
        let missing = self.new_mask()?;
        self.inputs.sights.push((sight, missing));
        self.sheet.places.push(ORIGINS);
        self.refuse_if(missing).map(|()| self.sheet.places.len() - 1)
    }

    fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> Option<Typed> {
        if let BinaryOp::And | BinaryOp::Or = op {
            let operands = [self.condition(left)?, self.condition(right)?];
            let how = if op == BinaryOp::And { Operation::And } else { Operation::Or };
            return self.join(how, operands).map(Typed::Condition);
        }
        let operands = [self.number(left)?, self.number(right)?];
        // The build has refused a constant zero already.
        if matches!(op, BinaryOp::Divide | BinaryOp::Remainder)
            && !matches!(*right.node, ExprNode::Literal(Literal::Number(number)) if number != 0.0)
        {
            let is_zero = self.test(operands, |_, divisor| divisor == 0.0)?;
            self.refuse_if(is_zero)?;
        }
        let function = match op {
            BinaryOp::Add => for_columns(|left, right| left + right),
            BinaryOp::Subtract => for_columns(|left, right| left - right),
            BinaryOp::Multiply => for_columns(|left, right| left * right),
            BinaryOp::Divide => for_columns(|left, right| left / right),
            BinaryOp::Remainder => for_columns(arithmetic::remainder),
            _ => return self.comparison(op, operands).map(Typed::Condition),
        };
        self.compute(function, operands).map(Typed::Number)
    }

    fn comparison(&mut self, op: BinaryOp, operands: [Lane; 2]) -> Option<Mask> {
        match op {
            BinaryOp::Equal => self.test(operands, |left, right| left == right),
            BinaryOp::NotEqual => self.test(operands, |left, right| left != right),
            BinaryOp::Less => self.test(operands, |left, right| left < right),
            BinaryOp::LessOrEqual => self.test(operands, |left, right| left <= right),
            BinaryOp::Greater => self.test(operands, |left, right| left > right),
            BinaryOp::GreaterOrEqual => self.test(operands, |left, right| left >= right),
            _ => None,
        }
    }

    fn value(&mut self, value: &Expr) -> Option<Typed> {
        Some(match &*value.node {
            ExprNode::Literal(Literal::Number(number)) => Typed::Number(self.column(*number)?),
            ExprNode::Literal(Literal::Bool(holds)) => {
                Typed::Condition(if *holds { EVERYONE } else { NOBODY })
            }
            ExprNode::Variable(variable) => Typed::Number(self.variable(variable)?),
            ExprNode::Binary(op, left, right) => self.binary(*op, left, right)?,
            ExprNode::Custom(_, Some(formula)) => self.formula(formula)?,
            _ => return None,
        })
    }

    fn formula(&mut self, formula: &Formula) -> Option<Typed> {
        Some(match formula {
            Formula::Delta => Typed::Number(DELTA),
            Formula::Not(value) => {
                Typed::Condition(self.condition(value).and_then(|holds| self.and_not(EVERYONE, holds))?)
            }
            Formula::All(values) => Typed::Condition(values.iter().try_fold(EVERYONE, |all, value| {
                self.condition(value).and_then(|holds| self.join(Operation::And, [all, holds]))
            })?),
            Formula::Choice([condition, then, otherwise]) => {
                let (holds, then, otherwise) =
                    (self.condition(condition)?, self.number(then)?, self.number(otherwise)?);
                let chosen = self.compute(for_columns(|number, _| number), [otherwise; 2])?;
                self.operations.push(Operation::Merge(chosen, then, holds));
                Typed::Number(chosen)
            }
            Formula::Function([left, right], function) => {
                let operands = [self.number(left)?, self.number(right)?];
                Typed::Number(self.compute(function.clone(), operands)?)
            }
            Formula::Measure(other, gauge) => {
                let (to, out) = (self.place(other)?, self.column(0.0)?);
                self.operations.push(Operation::Measure { out, gauge: gauge.clone(), to, mask: self.mask });
                Typed::Number(out)
            }
            Formula::Shared(_) => return None,
        })
    }
}
