//! Forms of the commonest instructions that are compiled for one operator and one space of each operand.
//!
//! Each calls the same definition in `luny-ir` as the general form. One that meets operands it is not for changes
//! nothing and hands over to the general form, which chooses again.
//!
//! A processor predicts the jump at the end of a form only if that leads to few places. So the forms that a script
//! uses most often come in copies, and neighbouring instructions take different ones.

use std::cell::Cell;
use std::mem::ManuallyDrop;

use luny_core::{ObjectId, Value};
use luny_ir::operators::Lanes;
use luny_ir::{Arithmetic, Comparison, Instruction, Register, Space, UnaryOp, operators};

use super::interpreter::{jump, next};
use crate::state::{Execute, Flow, Op, Packed, Run};

const COPIES: usize = 4;
/// The widths of operands that have forms of their own: those of 2D. The last stands for any.
const WIDTHS: [Option<[u32; 2]>; 4] = [Some([2, 2]), Some([2, 1]), Some([1, 2]), None];

/// For each operator, a form for each shape. A shape has a bit for each operand: its space, or for a jump its `when`.
/// The bits above those number the copy.
macro_rules! forms {
    ($form:ident, $copy:literal: $($op:literal)+) => {
        [$([
            $form::<$op, { $copy * 8 }>, $form::<$op, { $copy * 8 + 1 }>,
            $form::<$op, { $copy * 8 + 2 }>, $form::<$op, { $copy * 8 + 3 }>,
            $form::<$op, { $copy * 8 + 4 }>, $form::<$op, { $copy * 8 + 5 }>,
            $form::<$op, { $copy * 8 + 6 }>, $form::<$op, { $copy * 8 + 7 }>,
        ]),+]
    };
    ($form:ident: $($op:literal)+) => {
        [forms!($form, 0: $($op)+), forms!($form, 1: $($op)+), forms!($form, 2: $($op)+), forms!($form, 3: $($op)+)]
    };
}

/// A form for each shape.
macro_rules! shapes {
    ($form:ident: $($shape:literal)+) => {
        [$($form::<$shape>),+]
    };
}

static ON_NUMBERS: [[[Execute; 8]; 5]; COPIES] = forms!(on_numbers: 0 1 2 3 4);
/// In place of a copy, these have the number of their [`WIDTHS`].
static ON_LANES: [[[Execute; 8]; 5]; WIDTHS.len()] = forms!(on_lanes: 0 1 2 3 4);
static COMPARE: [[[Execute; 8]; 6]; COPIES] = forms!(compare: 0 1 2 3 4 5);
static SAME_OBJECT: [Execute; 8] = shapes!(same_object: 0 1 2 3 4 5 6 7);
static SAME_TEXT: [Execute; 8] = shapes!(same_text: 0 1 2 3 4 5 6 7);
static MOVE: [Execute; 4] = shapes!(copy: 0 1 2 3);
static MOVE_NUMBER: [Execute; 4] = shapes!(copy_number: 0 1 2 3);
static SHARE: [Execute; 4] = shapes!(share: 0 1 2 3);
static NEGATE: [Execute; 4] = shapes!(negate: 0 1 2 3);
static JUMP_IF: [Execute; 4] = shapes!(jump_if: 0 1 2 3);
static JUMP_IF_THERE: [Execute; 4] = shapes!(jump_if_there: 0 1 2 3);
static JUMP_IF_MISSING: [Execute; 4] = shapes!(jump_if_missing: 0 1 2 3);

fn shape<const N: usize>(registers: [Register; N], when: bool) -> usize {
    (0..).zip(registers).map(|(bit, register)| (register.space as usize) << bit).sum::<usize>()
        | usize::from(when) << N
}

/// The form for an instruction whose operands stay of the types they have now, if there is one.
#[inline]
pub(super) fn choose(run: &Run, instruction: Instruction, position: usize) -> Option<Execute> {
    let is_number = |register| run.packed(register).number().is_some();
    let width = |register| run.packed(register).lanes().map(|lanes| lanes.width);
    let head = |register| run.packed(register).0[0];
    Some(match instruction {
        Instruction::Arithmetic { op, to, left, right } if is_number(left) && is_number(right) => {
            ON_NUMBERS[position % COPIES][op as usize][shape([to, left, right], false)]
        }
        Instruction::Arithmetic { op, to, left, right } if width(left).and(width(right)).is_some() => {
            let widths = Some([left, right].map(|register| width(register).unwrap_or_default()));
            let form = WIDTHS.iter().position(|other| *other == widths).unwrap_or(WIDTHS.len() - 1);
            ON_LANES[form][op as usize][shape([to, left, right], false)]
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

/// The operands of an instruction of a known shape.
#[derive(Clone, Copy)]
struct Operands<'a, const SHAPE: usize>(&'a Op, &'a Run<'a>);

impl<'a, const SHAPE: usize> Operands<'a, SHAPE> {
    #[inline(always)]
    fn head(self, operand: usize) -> Option<&'a Cell<u64>> {
        self.1.words[SHAPE >> operand & 1].get(self.0.operands[operand] as usize)
    }

    #[inline(always)]
    fn number(self, operand: usize) -> Option<f64> {
        Some(f64::from_bits(self.head(operand)?.get()))
    }

    #[inline(always)]
    fn cells(self, operand: usize) -> Option<&'a [Cell<u64>; Packed::WORDS]> {
        let first = self.0.operands[operand] as usize;
        self.1.words[SHAPE >> operand & 1].get(first..first + Packed::WORDS)?.try_into().ok()
    }

    /// A number for a `width` of 1, and else a 2D vector.
    #[inline(always)]
    fn flat_lanes(self, operand: usize, width: u32) -> Option<Lanes> {
        match width {
            1 => match self.number(operand)? {
                number if number.is_nan() => None,
                number => Some(Lanes::splat(number)),
            },
            _ => Lanes::of(&ManuallyDrop::new(Packed::read(self.cells(operand)?).vector2()?.into())),
        }
    }

    #[inline(always)]
    fn register(self, operand: usize) -> Register {
        let space = if SHAPE >> operand & 1 == 0 { Space::Frame } else { Space::Instance };
        Register { space, word: self.0.operands[operand] }
    }

    /// Like [`cells`](Self::cells), unless a shared value is there.
    #[inline(always)]
    fn plain(self, operand: usize) -> Option<&'a [Cell<u64>; Packed::WORDS]> {
        self.cells(operand).filter(|cells| cells[0].get() != Packed::SHARED)
    }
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

/// The number of the `copy` makes the forms differ, or the compiler would merge them.
#[cold]
#[inline(never)]
fn choose_again(op: &Op, rest: &[Op], run: &Run, copy: usize) -> Flow {
    std::hint::black_box(copy);
    super::general::general(op, rest, run)
}

fn on_numbers<const OP: usize, const SHAPE: usize>(op: &Op, rest: &[Op], run: &Run) -> Flow {
    let operands = Operands::<SHAPE>(op, run);
    let compute = || {
        let result = Arithmetic::ALL[OP].on_numbers(operands.number(1)?, operands.number(2)?)?;
        operands
            .head(0)
            .filter(|head| !result.is_nan() && head.get() != Packed::SHARED)?
            .set(result.to_bits());
        Some(false)
    };
    finish::<SHAPE>(compute(), op, rest, run)
}

fn on_lanes<const OP: usize, const SHAPE: usize>(op: &Op, rest: &[Op], run: &Run) -> Flow {
    let operands = Operands::<SHAPE>(op, run);
    let compute = || {
        let (left, right) = match WIDTHS[SHAPE / 8] {
            Some([left, right]) => (operands.flat_lanes(1, left)?, operands.flat_lanes(2, right)?),
            None => (Packed::read(operands.cells(1)?).lanes()?, Packed::read(operands.cells(2)?).lanes()?),
        };
        Packed::of_lanes(Arithmetic::ALL[OP].on_lanes(left, right)?).write(operands.plain(0)?);
        Some(false)
    };
    finish::<SHAPE>(compute(), op, rest, run)
}

fn compare<const OP: usize, const SHAPE: usize>(op: &Op, rest: &[Op], run: &Run) -> Flow {
    let operands = Operands::<SHAPE>(op, run);
    let numbers =
        operands.number(0).zip(operands.number(1)).filter(|(left, right)| !(left.is_nan() | right.is_nan()));
    let jumps = numbers.map(|(left, right)| Comparison::ALL[OP].holds(left, right) == (SHAPE >> 2 & 1 == 1));
    finish::<SHAPE>(jumps, op, rest, run)
}

#[inline(never)]
fn copy<const SHAPE: usize>(op: &Op, rest: &[Op], run: &Run) -> Flow {
    let operands = Operands::<SHAPE>(op, run);
    let copied = operands.plain(0).zip(operands.plain(1)).map(|(to, from)| {
        // A word at a time, since one wide read of words that have just been written would stall.
        to.iter().zip(from).for_each(|(to, from)| to.set(from.get()));
    });
    finish::<SHAPE>(copied.map(|()| false), op, rest, run)
}

/// Any other value that is not shared goes on to [`copy`], so that a move of both does not choose again each time.
fn copy_number<const SHAPE: usize>(op: &Op, rest: &[Op], run: &Run) -> Flow {
    let operands = Operands::<SHAPE>(op, run);
    match operands.head(0).zip(operands.number(1)) {
        Some((to, number)) if !number.is_nan() && to.get() != Packed::SHARED => to.set(number.to_bits()),
        _ => return copy::<SHAPE>(op, rest, run),
    }
    next(op, rest, run)
}

/// Copies any value, and is for a move that has met a string or a list.
fn share<const SHAPE: usize>(op: &Op, rest: &[Op], run: &Run) -> Flow {
    let operands = Operands::<SHAPE>(op, run);
    run.copy(operands.register(0), operands.register(1));
    next(op, rest, run)
}

fn jump_if<const SHAPE: usize>(op: &Op, rest: &[Op], run: &Run) -> Flow {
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

fn jump_if_there<const SHAPE: usize>(op: &Op, rest: &[Op], run: &Run) -> Flow {
    let holds = match Operands::<SHAPE>(op, run).cells(0).map(Packed::read) {
        Some(Packed([Packed::OBJECT, id, _])) => Some(!is_freed(run, id)),
        Some(Packed([Packed::NULL, ..])) => Some(false),
        _ => None,
    };
    finish::<SHAPE>(holds.map(|holds| holds == (SHAPE >> 1 == 1)), op, rest, run)
}

fn jump_if_missing<const SHAPE: usize>(op: &Op, rest: &[Op], run: &Run) -> Flow {
    let is_missing = Operands::<SHAPE>(op, run).plain(0).map(|cells| match cells[0].get() {
        Packed::OBJECT => is_freed(run, cells[1].get()),
        head => head == Packed::NULL,
    });
    finish::<SHAPE>(is_missing.map(|is_missing| is_missing == (SHAPE >> 1 == 1)), op, rest, run)
}

fn same_object<const SHAPE: usize>(op: &Op, rest: &[Op], run: &Run) -> Flow {
    let operands = Operands::<SHAPE>(op, run);
    let id = |operand| {
        operands.cells(operand).filter(|cells| cells[0].get() == Packed::OBJECT).map(|it| it[1].get())
    };
    let jumps =
        id(0).zip(id(1)).map(|(left, right)| Comparison::Equal.holds(left, right) == (SHAPE >> 2 == 1));
    finish::<SHAPE>(jumps, op, rest, run)
}

fn same_text<const SHAPE: usize>(op: &Op, rest: &[Op], run: &Run) -> Flow {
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

fn negate<const SHAPE: usize>(op: &Op, rest: &[Op], run: &Run) -> Flow {
    let operands = Operands::<SHAPE>(op, run);
    let compute = || {
        let number = operands.number(1).filter(|number| !number.is_nan())?;
        let result = Arithmetic::Subtract.on_numbers(0.0, number)?;
        operands.head(0).filter(|head| head.get() != Packed::SHARED)?.set(result.to_bits());
        Some(false)
    };
    finish::<SHAPE>(compute(), op, rest, run)
}
