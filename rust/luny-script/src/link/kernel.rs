//! Runs a phase's handlers for 64 instances at once, where they only compute with their own numbers.
//!
//! The variables are copied into columns, and each operation is one loop over a column, which the compiler turns
//! into vector instructions. A branch is a mask. Such handlers cannot see each other, so the order of instances
//! does not matter. An instance whose variable is not a number, or that would divide by zero or make a NaN, is
//! left untouched for the closures.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use luny_core::engine::Engine;

use super::Variables;
use crate::ir::{ActionNode, Column, ColumnFunction, Effect, ExprNode, Formula, VariableName};
use crate::run::arithmetic;
use crate::{Action, Actions, BinaryOp, Crowd, Expr, Literal, Sweep};

/// More columns than this would not stay in the processor's nearest caches.
const MOST_COLUMNS: usize = 256;
/// For fewer instances the closures are faster.
const SMALLEST_CROWD: u32 = 12;

const DELTA: usize = 0;
/// The instances that must be left to the closures.
const REFUSED: usize = 1;
const EVERYONE: usize = 2;

/// A condition has all bits set where it holds.
#[inline(always)]
fn mask(holds: bool) -> f64 {
    f64::from_bits(u64::from(holds).wrapping_neg())
}

#[inline(always)]
fn bitwise(left: f64, right: f64, op: impl Fn(u64, u64) -> u64) -> f64 {
    f64::from_bits(op(left.to_bits(), right.to_bits()))
}

#[inline(always)]
fn select(mask: f64, then: f64, otherwise: f64) -> f64 {
    f64::from_bits(mask.to_bits() & then.to_bits() | !mask.to_bits() & otherwise.to_bits())
}

/// `function` for every row.
pub(crate) fn for_columns(function: impl Fn(f64, f64) -> f64 + Send + Sync + 'static) -> Arc<ColumnFunction> {
    Arc::new(move |out, left, right| {
        (0..out.len()).for_each(|row| out[row] = function(left[row], right[row]))
    })
}

fn operator(op: BinaryOp) -> Arc<ColumnFunction> {
    match op {
        BinaryOp::Add => for_columns(|left, right| left + right),
        BinaryOp::Subtract => for_columns(|left, right| left - right),
        BinaryOp::Multiply => for_columns(|left, right| left * right),
        BinaryOp::Divide => for_columns(|left, right| left / right),
        BinaryOp::Remainder => for_columns(arithmetic::remainder),
        BinaryOp::Equal => for_columns(|left, right| mask(left == right)),
        BinaryOp::NotEqual => for_columns(|left, right| mask(left != right)),
        BinaryOp::Less => for_columns(|left, right| mask(left < right)),
        BinaryOp::LessOrEqual => for_columns(|left, right| mask(left <= right)),
        BinaryOp::Greater => for_columns(|left, right| mask(left > right)),
        BinaryOp::GreaterOrEqual => for_columns(|left, right| mask(left >= right)),
        BinaryOp::And => for_columns(|left, right| bitwise(left, right, |left, right| left & right)),
        BinaryOp::Or => for_columns(|left, right| bitwise(left, right, |left, right| left | right)),
    }
}

enum Operation {
    /// Into a column that comes after both of its operands.
    Compute(usize, Arc<ColumnFunction>, [usize; 2]),
    /// Copies the second column into the first where the third holds.
    Merge(usize, usize, usize),
    /// Skips this many operations if the mask holds for nobody.
    SkipUnless(usize, usize),
}

pub(crate) struct Kernel {
    operations: Vec<Operation>,
    columns: RefCell<Vec<Column>>,
    /// Each variable's word and column, and whether it is assigned to.
    variables: Vec<(usize, usize, bool)>,
    done: Cell<usize>,
}

struct Compiler<'a> {
    known: &'a Variables,
    kernel: Kernel,
    /// Who takes the branch being compiled.
    mask: usize,
}

#[derive(Clone, Copy)]
enum Typed {
    Number(usize),
    Condition(usize),
}

impl Kernel {
    /// `None` unless every one of `handlers` is only arithmetic.
    pub fn compile(handlers: &[Actions], known: &Variables) -> Option<Self> {
        let columns = RefCell::new(vec![[0.0; 64], [0.0; 64], [mask(true); 64]]);
        let kernel = Self { operations: Vec::new(), columns, variables: Vec::new(), done: Cell::new(0) };
        let mut compiler = Compiler { known, kernel, mask: EVERYONE };
        handlers.iter().try_for_each(|actions| compiler.actions(&actions.0))?;
        Some(compiler.kernel)
    }

    fn compute(&self, columns: &mut [Column]) {
        let mut operations = self.operations.iter();
        while let Some(operation) = operations.next() {
            match operation {
                Operation::Compute(out, function, [left, right]) => {
                    let (earlier, later) = columns.split_at_mut(*out);
                    function(&mut later[0], &earlier[*left], &earlier[*right]);
                }
                Operation::Merge(into, from, mask) => match columns.get_disjoint_mut([*into, *from, *mask]) {
                    Ok([into, from, mask]) => {
                        (0..64).for_each(|row| into[row] = select(mask[row], from[row], into[row]))
                    }
                    Err(_) => debug_assert_eq!(into, from),
                },
                Operation::SkipUnless(mask, count) => {
                    if columns[*mask].iter().fold(0, |any, holds| any | holds.to_bits()) == 0 {
                        operations.by_ref().take(*count).count();
                    }
                }
            }
        }
    }
}

impl Sweep for Kernel {
    fn gather(&self, crowd: Crowd<'_>) {
        if crowd.left.count_ones() < SMALLEST_CROWD {
            return;
        }
        let columns = &mut self.columns.borrow_mut()[..];
        (columns[DELTA], columns[REFUSED]) = ([crowd.scope.delta; 64], [0.0; 64]);
        let (mut rows, mut count): ([&[Cell<f64>]; 64], _) = ([&[]; 64], 0);
        for (row, run) in rows.iter_mut().zip(crowd) {
            (*row, count) = (run.words, count + 1);
        }
        let first_nan = |column: &Column, count: usize| match column
            .iter()
            .fold(false, |any, number| any | number.is_nan())
        {
            true => column[..count].iter().position(|number| number.is_nan()).unwrap_or(count),
            false => count,
        };
        for &(word, column, _) in &self.variables {
            columns[column]
                .iter_mut()
                .zip(&rows[..count])
                .for_each(|(number, row)| *number = row[word].get());
            count = first_nan(&columns[column], count);
        }
        if count == 0 {
            return;
        }
        self.compute(columns);
        let written = || self.variables.iter().filter(|(.., is_written)| *is_written);
        count = written().fold(first_nan(&columns[REFUSED], count), |count, (_, column, _)| {
            first_nan(&columns[*column], count)
        });
        for &(word, column, _) in written() {
            columns[column].iter().zip(&rows[..count]).for_each(|(number, row)| row[word].set(*number));
        }
        self.done.set(count);
    }

    fn apply(&self, _engine: &dyn Engine) -> usize {
        self.done.take()
    }
}

impl Compiler<'_> {
    fn column(&mut self, first: f64) -> Option<usize> {
        let columns = self.kernel.columns.get_mut();
        columns.push([first; 64]);
        Some(columns.len() - 1).filter(|index| *index < MOST_COLUMNS)
    }

    fn compute(&mut self, function: Arc<ColumnFunction>, operands: [usize; 2]) -> Option<usize> {
        let out = self.column(0.0)?;
        self.kernel.operations.push(Operation::Compute(out, function, operands));
        Some(out)
    }

    fn and_not(&mut self, holds: usize, fails: usize) -> Option<usize> {
        self.compute(
            for_columns(|holds, fails| bitwise(holds, fails, |holds, fails| holds & !fails)),
            [holds, fails],
        )
    }

    fn variable(&mut self, variable: &VariableName, is_written: bool) -> Option<usize> {
        let word = self.known.get(variable.name.as_str()).filter(|_| !variable.is_global)?.slot.word as usize;
        if let Some((_, column, was_written)) =
            self.kernel.variables.iter_mut().find(|(other, ..)| *other == word)
        {
            *was_written |= is_written;
            return Some(*column);
        }
        self.column(0.0).inspect(|column| self.kernel.variables.push((word, *column, is_written)))
    }

    fn number(&mut self, value: &Expr) -> Option<usize> {
        if let Typed::Number(column) = self.value(value)? { Some(column) } else { None }
    }

    fn condition(&mut self, value: &Expr) -> Option<usize> {
        match self.value(value)? {
            Typed::Condition(column) => Some(column),
            Typed::Number(column) => self.compute(for_columns(|number, _| mask(number != 0.0)), [column; 2]),
        }
    }

    fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> Option<Typed> {
        use BinaryOp::{Add, And, Divide, Multiply, Or, Remainder, Subtract};
        let operand = if matches!(op, And | Or) { Self::condition } else { Self::number };
        let operands = [operand(self, left)?, operand(self, right)?];
        // The build has refused a constant zero already.
        if matches!(op, Divide | Remainder)
            && !matches!(*right.node, ExprNode::Literal(Literal::Number(number)) if number != 0.0)
        {
            let is_zero = for_columns(|divisor, active| {
                bitwise(mask(divisor == 0.0), active, |zero, active| zero & active)
            });
            let fails = self.compute(is_zero, [operands[1], self.mask])?;
            self.kernel.operations.push(Operation::Merge(REFUSED, EVERYONE, fails));
        }
        let column = self.compute(operator(op), operands)?;
        Some(if matches!(op, Add | Subtract | Multiply | Divide | Remainder) {
            Typed::Number(column)
        } else {
            Typed::Condition(column)
        })
    }

    fn value(&mut self, value: &Expr) -> Option<Typed> {
        Some(match &*value.node {
            ExprNode::Literal(Literal::Number(number)) => Typed::Number(self.column(*number)?),
            ExprNode::Literal(Literal::Bool(holds)) => Typed::Condition(self.column(mask(*holds))?),
            ExprNode::Variable(variable) => Typed::Number(self.variable(variable, false)?),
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
                self.condition(value).and_then(|holds| self.compute(operator(BinaryOp::And), [all, holds]))
            })?),
            Formula::Choice([condition, then, otherwise]) => {
                let (holds, then, otherwise) =
                    (self.condition(condition)?, self.number(then)?, self.number(otherwise)?);
                let chosen = self.compute(for_columns(|number, _| number), [otherwise; 2])?;
                self.kernel.operations.push(Operation::Merge(chosen, then, holds));
                Typed::Number(chosen)
            }
            Formula::Function([left, right], function) => {
                let operands = [self.number(left)?, self.number(right)?];
                Typed::Number(self.compute(function.clone(), operands)?)
            }
        })
    }

    fn masked(&mut self, mask: usize, actions: &Actions) -> Option<()> {
        let (outer, start) = (std::mem::replace(&mut self.mask, mask), self.kernel.operations.len());
        self.actions(&actions.0)?;
        self.kernel
            .operations
            .insert(start, Operation::SkipUnless(mask, self.kernel.operations.len() - start));
        self.mask = outer;
        Some(())
    }

    fn actions(&mut self, actions: &[Action]) -> Option<()> {
        actions.iter().try_for_each(|action| match &*action.node {
            ActionNode::Group(actions) => self.actions(actions),
            ActionNode::Custom(_, Some(Effect::Assign(variable, value))) => {
                let (value, variable) = (self.number(value)?, self.variable(variable, true)?);
                self.kernel.operations.push(Operation::Merge(variable, value, self.mask));
                Some(())
            }
            ActionNode::Custom(_, Some(Effect::Branch(condition, then, otherwise))) => {
                let holds = self.condition(condition)?;
                let taken = self.compute(operator(BinaryOp::And), [self.mask, holds])?;
                self.masked(taken, then)?;
                if otherwise.0.is_empty() {
                    return Some(());
                }
                self.and_not(self.mask, taken).and_then(|rest| self.masked(rest, otherwise))
            }
            _ => None,
        })
    }
}
