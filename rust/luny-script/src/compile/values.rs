//! Lowers values. What depends only on constants is computed here.

use luny_core::Value;
use luny_ir::{
    Arithmetic, BinaryOp, Bitwise, Effects, Exit, Fault, Instruction, Outcome, Register, Severity, Space,
    Type, UnaryOp,
};
use smallvec::SmallVec;

use super::collections::Folding;
use super::{Expr, ExprNode, Linker, Mark};
use crate::source::{Code, Literal};
use crate::state::{Globals, Local, Operand, OperandSource, PointKind, Slot};
use crate::vm::FromValue;

/// Where a value is once its instructions have run.
#[derive(Clone)]
pub enum Lowered {
    Constant(Value),
    Register(Register, Type),
}

impl Lowered {
    /// Stands in for what had a build error, and so never runs.
    pub(super) const BROKEN: Self = Self::Register(Slot::HOST.register(), Type::Any);

    fn result(&self) -> Type {
        match self {
            Self::Constant(value) => Type::of(value),
            Self::Register(_, result) => *result,
        }
    }
}

impl Expr {
    /// The value, if it can be known without running anything.
    pub fn constant(&self) -> Option<Literal> {
        match &*self.node {
            ExprNode::Literal(literal) => Some(literal.clone()),
            ExprNode::Host | ExprNode::Delta | ExprNode::Local(_) | ExprNode::Named(_) => None,
            _ => Literal::of(&Linker::new(&Globals::default(), false).constant(self)?),
        }
    }

    /// Whether it takes no instruction, or one that only reads.
    pub(crate) fn is_leaf(&self) -> bool {
        use ExprNode::{Delta, Host, Literal, Local, Named, Variable};
        matches!(*self.node, Literal(_) | Host | Delta | Local(_) | Named(_) | Variable(_))
    }
}

impl Linker<'_> {
    /// Lowers a value. Its last instruction writes to `to`, if it has instructions and that is given.
    pub(crate) fn value(&mut self, value: &Expr, to: Option<Register>) -> Lowered {
        self.block(value.span, value.name, |linker| linker.value_of(&value.node, to))
            .unwrap_or(Lowered::BROKEN)
    }

    pub(super) fn value_of(&mut self, node: &ExprNode, to: Option<Register>) -> Lowered {
        match node {
            ExprNode::Literal(literal) => Lowered::Constant(literal.to_value()),
            ExprNode::Host => Lowered::Register(Slot::HOST.register(), Type::Object),
            ExprNode::Local(local) => Lowered::Register(local.0, Type::Any),
            ExprNode::Named(local) => self.read_local(local),
            ExprNode::Delta => Lowered::Register(self.builder.delta(), Type::Number),
            ExprNode::Variable(variable) => self.read_variable(variable, to),
            ExprNode::Unary(op, operand) => self.unary(*op, operand, to),
            ExprNode::Binary(BinaryOp::Arithmetic(op), left, right) => {
                self.arithmetic(*op, [left, right], to)
            }
            ExprNode::Binary(BinaryOp::Bitwise(op), left, right) => self.bitwise(*op, [left, right], to),
            ExprNode::Collection(collection) => self.collection(collection, to),
            ExprNode::Binary(..) | ExprNode::All(_) => self.truth(node, to),
            ExprNode::Choice(parts) => self.select(parts, to),
            ExprNode::Custom(lower) => lower(self, to),
        }
    }

    /// Emits an instruction that writes to `to`, or else to a new temporary.
    pub(super) fn produce(
        &mut self,
        to: Option<Register>,
        result: Type,
        instruction: impl FnOnce(Register) -> Instruction,
    ) -> Lowered {
        let to = to.unwrap_or_else(|| self.temporary());
        self.emit(instruction(to));
        Lowered::Register(to, result)
    }

    pub(crate) fn register(&mut self, value: Lowered) -> Register {
        match value {
            Lowered::Constant(constant) => self.builder.constant(constant),
            Lowered::Register(register, _) => register,
        }
    }

    /// Lowers a value so that it ends up in `to`.
    pub(super) fn store(&mut self, to: Register, value: &Expr) -> Type {
        let (mark, value) = (self.mark(), self.value(value, Some(to)));
        self.free_since(mark);
        self.move_into(to, value)
    }

    fn move_into(&mut self, to: Register, value: Lowered) -> Type {
        let (result, from) = (value.result(), self.register(value));
        if from != to {
            self.emit(Instruction::Move { to, from });
        }
        result
    }

    /// Computes a value once. It lasts until the end of the action or task being lowered.
    pub fn local(&mut self, value: &Expr) -> Local {
        let register = self.local_register("loop");
        self.store(register, value);
        Local(register)
    }

    /// Like [`local`](Self::local), for one that is never assigned to, so that a constant needs no instruction.
    pub fn fixed_local(&mut self, value: &Expr) -> Local {
        let to = self.local_register("loop");
        let (mark, value) = (self.mark(), self.value(value, Some(to)));
        self.free_since(mark);
        if matches!(value, Lowered::Constant(_)) && self.optimises && to.space == Space::Frame {
            return Local(self.register(value));
        }
        self.move_into(to, value);
        Local(to)
    }

    /// Like [`local`](Self::local), for one that is assigned to before it is read.
    pub fn unset_local(&mut self) -> Local {
        Local(self.local_register("loop"))
    }

    /// Gives a local another value.
    pub fn assign(&mut self, local: Local, value: &Expr) {
        self.store(local.0, value);
    }

    /// Lowers operands from left to right. A variable is copied only if a later operand could change it.
    pub(super) fn in_order(&mut self, values: &[&Expr]) -> SmallVec<[Lowered; 2]> {
        let (mut lowered, mut copies) = (SmallVec::<[_; 2]>::new(), Vec::new());
        let last_with_work = values.iter().rposition(|value| !value.is_leaf()).unwrap_or(0);
        for (index, value) in values.iter().enumerate() {
            lowered.push(self.value(value, None));
            if index < last_with_work {
                self.copy_variable(&lowered, &mut copies);
            }
        }
        self.keep_needed_copies(&mut lowered, copies);
        lowered
    }

    /// Copies the last of `lowered` if it is a variable, and notes its index, the instruction and the copy.
    fn copy_variable(&mut self, lowered: &[Lowered], copies: &mut Vec<(usize, Mark, Lowered)>) {
        if let Some(&Lowered::Register(from @ Register { space: Space::Instance, .. }, result)) =
            lowered.last()
        {
            let to = self.temporary();
            copies.push((
                lowered.len() - 1,
                self.emit(Instruction::Move { to, from }),
                Lowered::Register(to, result),
            ));
        }
    }

    fn keep_needed_copies(&mut self, lowered: &mut [Lowered], copies: Vec<(usize, Mark, Lowered)>) {
        for (index, mark, copy) in copies {
            if self.may_run_anything_since(mark) || !self.optimises {
                lowered[index] = copy;
            } else {
                self.omit(mark);
            }
        }
    }

    /// Like [`in_order`](Self::in_order), for an instruction that follows at once.
    pub(super) fn pair(&mut self, values: [&Expr; 2]) -> [Lowered; 2] {
        let mark = self.mark();
        let lowered = self.in_order(&values);
        self.free_since(mark);
        lowered.into_inner().unwrap_or([Lowered::BROKEN; 2])
    }

    fn unary(&mut self, op: UnaryOp, operand: &Expr, to: Option<Register>) -> Lowered {
        let (mark, operand) = (self.mark(), self.value(operand, None));
        self.free_since(mark);
        match operand {
            Lowered::Constant(constant) if self.optimises && !op.needs_engine(&constant) => {
                self.folded(op.apply(&constant, None))
            }
            operand => {
                let (result, value) = (op.result(operand.result()), self.register(operand));
                self.produce(to, result, |to| Instruction::Unary { op, to, value })
            }
        }
    }

    fn arithmetic(&mut self, op: Arithmetic, operands: [&Expr; 2], to: Option<Register>) -> Lowered {
        let [left, right] = self.pair(operands.map(Expr::only_read).each_ref());
        if let [Lowered::Constant(left), Lowered::Constant(right)] = [&left, &right]
            && self.optimises
            && !op.needs_engine(left, right)
        {
            let result = op.apply(left, right, None);
            if !result.as_ref().is_ok_and(Value::is_collection) {
                return self.folded(result);
            }
            if self.collections != Folding::Forbidden
                && let Some(constant) = self.folded_collection(result)
            {
                return constant;
            }
        }
        let result = op.result(left.result(), right.result());
        let (left, right) = (self.register(left), self.register(right));
        self.produce(to, result, |to| Instruction::Arithmetic { op, to, left, right })
    }

    fn bitwise(&mut self, op: Bitwise, operands: [&Expr; 2], to: Option<Register>) -> Lowered {
        let call = self.arguments::<2, (Value, Value)>(operands, &[]);
        if let Some(((left, right), _)) = call.constants().filter(|_| self.optimises) {
            return self.folded(op.apply(&left, &right, None));
        }
        self.name = op.symbol();
        self.call_value(Effects::None, call, to, move |run, (left, right)| {
            op.apply(&left, &right, Some(run.engine()))
        })
    }

    /// A condition as a bool.
    fn truth(&mut self, condition: &ExprNode, to: Option<Register>) -> Lowered {
        let (mark, fails, end) = (self.mark(), self.label(), self.label());
        if let Some(holds) = self.jump_if_node(condition, false, fails) {
            self.discard_since(mark);
            return Lowered::Constant(holds.into());
        }
        let to = to.unwrap_or_else(|| self.temporary());
        let [yes, no] = [true, false].map(|holds| self.builder.constant(holds.into()));
        self.emit(Instruction::Move { to, from: yes });
        self.emit(Instruction::Jump { target: end });
        self.bind(fails);
        self.emit(Instruction::Move { to, from: no });
        self.bind(end);
        Lowered::Register(to, Type::Bool)
    }

    fn select(&mut self, [condition, then, otherwise]: &[Expr; 3], to: Option<Register>) -> Lowered {
        let (mark, fails, end) = (self.mark(), self.label(), self.label());
        match self.jump_if(condition, false, fails) {
            Some(true) => {
                self.discard_since(mark);
                let chosen = self.value(then, to);
                self.constant(otherwise);
                chosen
            }
            Some(false) => {
                self.discard_since(mark);
                self.constant(then);
                self.value(otherwise, to)
            }
            None => {
                let to = to.unwrap_or_else(|| self.temporary());
                let first = self.store(to, then);
                self.emit(Instruction::Jump { target: end });
                self.bind(fails);
                let second = self.store(to, otherwise);
                self.bind(end);
                Lowered::Register(to, first.or(second))
            }
        }
    }

    /// The result of computing a block at build time.
    pub(crate) fn folded(&mut self, outcome: Outcome<Value>) -> Lowered {
        outcome
            .map(Value::into_constant)
            .map(Lowered::Constant)
            .unwrap_or_else(|fault| self.refuse(Code::Misuse, fault))
    }

    /// Makes a fault that is certain at build time a build error, or a warning and null.
    fn refuse(&mut self, code: Code, fault: Fault) -> Lowered {
        match fault.into_message() {
            Some((Severity::Warning, message)) => {
                self.warning(message);
                return Lowered::Constant(Value::Null);
            }
            Some((_, message)) => self.error_as(code, self.span, message),
            None => {}
        }
        Lowered::BROKEN
    }

    /// `lowered`, which came from `value`, read as a `T`. A constant of another type is a build error.
    pub(super) fn typed<T: FromValue>(&mut self, value: &Expr, lowered: &Lowered) -> Operand<T> {
        Operand(match lowered {
            Lowered::Register(register, _) => OperandSource::Register(*register),
            Lowered::Constant(constant) => T::from_value(constant).map_or_else(
                |fault| {
                    let refused = self.at(value.used_at(), |linker| linker.refuse(Code::TypeMismatch, fault));
                    OperandSource::Register(self.register(refused))
                },
                OperandSource::Constant,
            ),
        })
    }

    /// Links a value that a native computes when it chooses, and reads as a `T`. A constant of another type is a
    /// build error.
    pub fn operand<T: FromValue>(&mut self, value: &Expr) -> Operand<T> {
        if T::TYPE == Type::Bool {
            return self.condition(value);
        }
        let outer = self.begin_function();
        match self.value(value, None) {
            Lowered::Register(result, _) if self.has_instructions() || self.builder.draft.delta.is_some() => {
                let (function, _) = self.at(value.span, |linker| linker.end_function(*outer, "value", false));
                Operand(OperandSource::Function(Box::new(function), result))
            }
            lowered => {
                self.drop_function(*outer);
                self.typed(value, &lowered)
            }
        }
    }

    fn condition<T: FromValue>(&mut self, value: &Expr) -> Operand<T> {
        let (outer, holds) = (self.begin_function(), self.label());
        self.point(value.used_at(), PointKind::Statement);
        if let Some(truth) = self.jump_if(value, true, holds) {
            self.drop_function(*outer);
            return self.typed(value, &Lowered::Constant(truth.into()));
        }
        self.emit(Instruction::Return { exit: Exit::Failure });
        self.bind(holds);
        let (function, _) = self.at(value.span, |linker| linker.end_function(*outer, "condition", false));
        Operand(OperandSource::Condition(Box::new(function)))
    }

    /// Links several values.
    pub fn operands<T: FromValue>(&mut self, values: &[Expr]) -> Vec<Operand<T>> {
        values.iter().map(|value| self.operand(value)).collect()
    }

    /// Links a value only for what it declares, and gives it if the build can know it.
    pub fn constant(&mut self, value: &Expr) -> Option<Value> {
        let outer = self.begin_function();
        let lowered = self.folding(|linker| linker.value(value, None));
        self.drop_function(*outer);
        if let Lowered::Constant(constant) = lowered { Some(constant) } else { None }
    }

    /// Links with constants folded even if the optimiser is off, for where being constant changes the meaning.
    pub(super) fn folding<T>(&mut self, link: impl FnOnce(&mut Self) -> T) -> T {
        let optimises = std::mem::replace(&mut self.optimises, true);
        let collections = std::mem::replace(&mut self.collections, Folding::Allowed);
        let linked = link(self);
        (self.optimises, self.collections) = (optimises, collections);
        linked
    }
}
