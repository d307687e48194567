//! Forms of the commonest instructions that are compiled for one operator and one space of each operand.
//!
//! Each calls the same definition in `luny-ir` as the general form. One that meets operands it is not for changes
//! nothing and hands over to the general form, which chooses again.
//!
//! A processor predicts the jump at the end of a form only if that leads to few places. So the forms that a script
//! uses most often come in copies, and neighbouring instructions take different ones.

mod arithmetic;
mod shapes;

use std::cell::Cell;
use std::mem::ManuallyDrop;

use luny_core::{ObjectId, Value};
use luny_ir::{Arithmetic, Comparison, Instruction, Register, UnaryOp, operators};

use self::shapes::{COPIES, Operands, choose_again, forms, shape};
use super::interpreter::{jump, next, start};
use crate::state::{Execute, Flow, LastNumber, LastVector, Op, Packed, Run};

/// A form for each shape.
macro_rules! shapes {
    ($form:ident: $($shape:literal)+) => {
        [$($form::<$shape>),+]
    };
}

static COMPARE: [[[Execute; 8]; 6]; COPIES] = forms!(compare(): 0 1 2 3 4 5);
static SAME_OBJECT: [Execute; 8] = shapes!(same_object: 0 1 2 3 4 5 6 7);
static SAME_TEXT: [Execute; 8] = shapes!(same_text: 0 1 2 3 4 5 6 7);
static MOVE: [Execute; 4] = shapes!(copy: 0 1 2 3);
static MOVE_NUMBER: [Execute; 4] = shapes!(copy_number: 0 1 2 3);
static SHARE: [Execute; 4] = shapes!(share: 0 1 2 3);
static NEGATE: [Execute; 4] = shapes!(negate: 0 1 2 3);
static JUMP_IF: [Execute; 4] = shapes!(jump_if: 0 1 2 3);
static JUMP_IF_THERE: [Execute; 4] = shapes!(jump_if_there: 0 1 2 3);
static JUMP_IF_MISSING: [Execute; 4] = shapes!(jump_if_missing: 0 1 2 3);

/// The form for an instruction whose operands stay of the types they have now, if there is one.
#[inline]
pub(super) fn choose(run: &Run, instruction: Instruction, position: usize) -> Option<Execute> {
    let is_number = |register| run.packed(register).number().is_some();
    let head = |register| run.packed(register).0[0];
    Some(match instruction {
        Instruction::Arithmetic { op, to, left, right } => {
            arithmetic::choose(run, op, [to, left, right], position)?
        }
        Instruction::Compare { op, left, right, when, .. } if is_number(left) && is_number(right) => {
            COMPARE[position % COPIES][op as usize][shape([left, right], when)]
        }
        Instruction::Move { to, from } if head(from) == Packed::SHARED || head(to) == Packed::SHARED => {
            SHARE[shape([to, from], false)]
        }
        Instruction::Move { to, from } if is_number(from) => MOVE_NUMBER[shape([to, from], false)],
        Instruction::Move { to, from } => MOVE[shape([to, from], false)],
        Instruction::JumpIf { value, when, .. } if matches!(head(value), Packed::FALSE | Packed::TRUE) => {
            JUMP_IF[shape([value], when)]
        }
        Instruction::Compare { op, left, right, when, .. }
            if op.is_equality() && head(left) == head(right) =>
        {
            let shape = shape([left, right], when == (op == Comparison::Equal));
            match head(left) {
                Packed::OBJECT => SAME_OBJECT[shape],
                Packed::SHARED => SAME_TEXT[shape],
                _ => return None,
            }
        }
        Instruction::JumpIf { value, when, .. } if matches!(head(value), Packed::OBJECT | Packed::NULL) => {
            JUMP_IF_THERE[shape([value], when)]
        }
        Instruction::JumpIfMissing { value, when, .. } if head(value) != Packed::SHARED => {
            JUMP_IF_MISSING[shape([value], when)]
        }
        Instruction::Unary { op: UnaryOp::Negate, to, value } if is_number(value) => {
            NEGATE[shape([to, value], false)]
        }
        _ => return None,
    })
}

/// Goes on with the next instruction if `done`, or jumps if that says so.
#[inline(always)]
fn finish<const SHAPE: usize>(done: Option<bool>, op: &Op, rest: &[Op], run: &Run) -> Flow {
    match done {
        Some(false) => next(op, rest, run),
        Some(true) => jump(op, rest, run),
        None => choose_again(op, rest, run, SHAPE / 8),
    }
}

fn compare<const OP: usize, const SHAPE: usize>(
    op: &Op,
    rest: &[Op],
    run: &Run,
    _: LastNumber,
    _: LastVector,
) -> Flow {
    let operands = Operands::<SHAPE>(op, run);
    let numbers =
        operands.number(0).zip(operands.number(1)).filter(|(left, right)| !(left.is_nan() | right.is_nan()));
    let jumps = numbers.map(|(left, right)| Comparison::ALL[OP].holds(left, right) == (SHAPE >> 2 & 1 == 1));
    finish::<SHAPE>(jumps, op, rest, run)
}

#[inline(never)]
fn copy<const SHAPE: usize>(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    let operands = Operands::<SHAPE>(op, run);
    let copied = operands.plain(0).zip(operands.plain(1)).map(|(to, from)| Packed::copy(to, from));
    finish::<SHAPE>(copied.map(|()| false), op, rest, run)
}

/// Any other value that is not shared goes on to [`copy`], so that a move of both does not choose again each time.
fn copy_number<const SHAPE: usize>(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    let operands = Operands::<SHAPE>(op, run);
    match operands.head(0).zip(operands.number(1)) {
        Some((to, number)) if !number.is_nan() && to.get() != Packed::SHARED => to.set(number.to_bits()),
        _ => return start(copy::<SHAPE>, op, rest, run),
    }
    next(op, rest, run)
}

/// Copies any value, and is for a move that has met a string or a list.
fn share<const SHAPE: usize>(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    let operands = Operands::<SHAPE>(op, run);
    run.copy(operands.register(0), operands.register(1));
    next(op, rest, run)
}

fn jump_if<const SHAPE: usize>(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    let jumps = match Operands::<SHAPE>(op, run).head(0).map(Cell::get) {
        Some(Packed::TRUE) => Some(SHAPE >> 1 == 1),
        Some(Packed::FALSE) => Some(SHAPE >> 1 == 0),
        _ => None,
    };
    finish::<SHAPE>(jumps, op, rest, run)
}

/// The value's place on the stack would keep the call of the next instruction from being a jump.
#[inline(never)]
fn is_freed(run: &Run, id: u64) -> bool {
    operators::is_missing(&ManuallyDrop::new(Value::Object(ObjectId(id))), Some(run.engine()))
}

fn jump_if_there<const SHAPE: usize>(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    let holds = match Operands::<SHAPE>(op, run).cells(0).map(Packed::read) {
        Some(Packed([Packed::OBJECT, id, _])) => Some(!is_freed(run, id)),
        Some(Packed([Packed::NULL, ..])) => Some(false),
        _ => None,
    };
    finish::<SHAPE>(holds.map(|holds| holds == (SHAPE >> 1 == 1)), op, rest, run)
}

fn jump_if_missing<const SHAPE: usize>(
    op: &Op,
    rest: &[Op],
    run: &Run,
    _: LastNumber,
    _: LastVector,
) -> Flow {
    let is_missing = Operands::<SHAPE>(op, run).plain(0).map(|cells| match cells[0].get() {
        Packed::OBJECT => is_freed(run, cells[1].get()),
        head => head == Packed::NULL,
    });
    finish::<SHAPE>(is_missing.map(|is_missing| is_missing == (SHAPE >> 1 == 1)), op, rest, run)
}

fn same_object<const SHAPE: usize>(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    let operands = Operands::<SHAPE>(op, run);
    let id = |operand| {
        operands.cells(operand).filter(|cells| cells[0].get() == Packed::OBJECT).map(|it| it[1].get())
    };
    let jumps =
        id(0).zip(id(1)).map(|(left, right)| Comparison::Equal.holds(left, right) == (SHAPE >> 2 == 1));
    finish::<SHAPE>(jumps, op, rest, run)
}

fn same_text<const SHAPE: usize>(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    #[inline(never)]
    fn are_equal(run: &Run, left: Register, right: Register) -> Option<bool> {
        run.peek(left, |left| {
            run.peek(right, |right| match (left, right) {
                (Value::Text(left), Value::Text(right)) => Some(left == right),
                _ => None,
            })
        })
    }
    let operands = Operands::<SHAPE>(op, run);
    let are_equal = are_equal(run, operands.register(0), operands.register(1));
    finish::<SHAPE>(are_equal.map(|are_equal| are_equal == (SHAPE >> 2 == 1)), op, rest, run)
}

fn negate<const SHAPE: usize>(op: &Op, rest: &[Op], run: &Run, _: LastNumber, _: LastVector) -> Flow {
    let operands = Operands::<SHAPE>(op, run);
    let compute = || {
        let number = operands.number(1).filter(|number| !number.is_nan())?;
        let result = Arithmetic::Subtract.on_numbers(0.0, number)?;
        operands.head(0).filter(|head| head.get() != Packed::SHARED)?.set(result.to_bits());
        Some(false)
    };
    finish::<SHAPE>(compute(), op, rest, run)
}
