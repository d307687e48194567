//! The forms of `+ - * / %`. `FED` is the operand that comes in an accumulator: 1 or 2, or zero for neither.

use glam::Vec2;
use luny_ir::operators::Lanes;
use luny_ir::{Arithmetic, Register};

use super::shapes::{COPIES, Operands, choose_again, forms, shape};
use crate::state::{Execute, Flow, LastNumber, LastVector, Op, Packed, Run};
use crate::vm::interpreter::{next, next_with, start};

/// The widths of operands that have forms of their own: those of 2D. The last stands for any.
const WIDTHS: [Option<[u32; 2]>; COPIES] = [Some([2, 2]), Some([2, 1]), Some([1, 2]), None];

/// By `FED`, copy, operator and shape.
type Forms = [[[[Execute; 8]; 5]; COPIES]; 3];

static ON_NUMBERS: Forms =
    [forms!(on_numbers(0): 0 1 2 3 4), forms!(on_numbers(1): 0 1 2 3 4), forms!(on_numbers(2): 0 1 2 3 4)];
/// In place of a copy, these have the number of their [`WIDTHS`].
static ON_LANES: Forms =
    [forms!(on_lanes(0): 0 1 2 3 4), forms!(on_lanes(1): 0 1 2 3 4), forms!(on_lanes(2): 0 1 2 3 4)];

/// The registers are the result and both operands.
pub(super) fn choose(
    run: &Run,
    op: Arithmetic,
    registers: [Register; 3],
    position: usize,
) -> Option<Execute> {
    let [_, left, right] = registers;
    let widths = [run.packed(left).lanes()?.width, run.packed(right).lanes()?.width];
    let fed = run.code.fed_operand(position, &[left, right]);
    let forms = match WIDTHS.iter().position(|other| *other == Some(widths)) {
        _ if widths == [1, 1] => &ON_NUMBERS[fed][position % COPIES],
        Some(flat) => &ON_LANES[fed][flat],
        None => &ON_LANES[0][WIDTHS.len() - 1],
    };
    Some(forms[op as usize][shape(registers, false)])
}

/// Tries the form that reads both operands from their registers.
#[cold]
#[inline(never)]
fn unfed(form: Execute, op: &Op, rest: &[Op], run: &Run) -> Flow {
    start(form, op, rest, run)
}

/// Writes the result where a string or a list has been left, as in a temporary after a loop.
#[cold]
#[inline(never)]
fn over_shared(op: &Op, rest: &[Op], run: &Run, number: f64, vector: Vec2) -> Flow {
    #[inline(never)]
    fn write(op: &Op, run: &Run, number: f64, vector: Vec2) {
        run.write(op.result(), if number.is_nan() { vector.into() } else { number.into() });
    }
    write(op, run, number, vector);
    next(op, rest, run)
}

fn on_numbers<const OP: usize, const SHAPE: usize, const FED: usize>(
    op: &Op,
    rest: &[Op],
    run: &Run,
    fed: LastNumber,
    _: LastVector,
) -> Flow {
    let operands = Operands::<SHAPE>(op, run);
    let compute = || {
        let number = |operand| if operand == FED { Some(fed.get()) } else { operands.number(operand) };
        let result =
            Arithmetic::ALL[OP].on_numbers(number(1)?, number(2)?).filter(|result| !result.is_nan())?;
        Some((result, operands.head(0)?))
    };
    match compute() {
        Some((result, head)) if head.get() == Packed::SHARED => over_shared(op, rest, run, result, Vec2::NAN),
        Some((result, head)) => {
            head.set(result.to_bits());
            next_with(result, Vec2::NAN, op, rest, run)
        }
        None if FED != 0 => unfed(on_numbers::<OP, SHAPE, 0>, op, rest, run),
        None => choose_again(op, rest, run, SHAPE / 8),
    }
}

fn on_lanes<const OP: usize, const SHAPE: usize, const FED: usize>(
    op: &Op,
    rest: &[Op],
    run: &Run,
    number: LastNumber,
    vector: LastVector,
) -> Flow {
    let (number, vector) = (number.get(), vector.get());
    let (operands, widths) = (Operands::<SHAPE>(op, run), WIDTHS[SHAPE / 8]);
    let compute = || {
        let lanes = |operand: usize| match (widths.map(|widths| widths[operand - 1]), operand == FED) {
            (None, _) => Packed::read(operands.cells(operand)?).lanes(),
            (Some(1), true) => (!number.is_nan()).then(|| Lanes::splat(number)),
            (Some(1), false) => operands.number(operand).filter(|number| !number.is_nan()).map(Lanes::splat),
            (Some(_), true) => (!vector.x.is_nan()).then(|| Lanes::flat(vector)),
            (Some(_), false) => Packed::read(operands.cells(operand)?).vector2().map(Lanes::flat),
        };
        Some((Arithmetic::ALL[OP].on_lanes(lanes(1)?, lanes(2)?)?, operands.cells(0)?))
    };
    let flat = |result: Lanes| widths.map_or(Vec2::NAN, |_| result.parts.truncate().truncate());
    match compute() {
        Some((result, cells)) if cells[0].get() != Packed::SHARED => {
            Packed::of_lanes(result).write(cells);
            next_with(f64::NAN, flat(result), op, rest, run)
        }
        Some((result, _)) if widths.is_some() => over_shared(op, rest, run, f64::NAN, flat(result)),
        _ if FED != 0 => unfed(on_lanes::<OP, SHAPE, 0>, op, rest, run),
        _ => choose_again(op, rest, run, SHAPE / 8),
    }
}
