//! A shape has a bit for each operand of a form: its space, or for a jump its `when`. The bits above number the copy.

use std::cell::Cell;

use luny_ir::{Register, Space};

use crate::state::{Flow, Op, Packed, Run};
use crate::vm::general::general;
use crate::vm::interpreter::start;

pub(super) const COPIES: usize = 4;

/// For each copy and each operator, a form for each shape. What is in brackets is the form's last parameter.
macro_rules! forms {
    (@shapes $form:ident($($last:literal)?), $op:literal, $first:literal) => {
        [
            $form::<$op, { $first }, $($last)?>, $form::<$op, { $first + 1 }, $($last)?>,
            $form::<$op, { $first + 2 }, $($last)?>, $form::<$op, { $first + 3 }, $($last)?>,
            $form::<$op, { $first + 4 }, $($last)?>, $form::<$op, { $first + 5 }, $($last)?>,
            $form::<$op, { $first + 6 }, $($last)?>, $form::<$op, { $first + 7 }, $($last)?>,
        ]
    };
    ($form:ident $last:tt: $($op:literal)+) => {
        [
            [$(forms!(@shapes $form $last, $op, 0)),+], [$(forms!(@shapes $form $last, $op, 8)),+],
            [$(forms!(@shapes $form $last, $op, 16)),+], [$(forms!(@shapes $form $last, $op, 24)),+],
        ]
    };
}
pub(super) use forms;

pub(super) fn shape<const N: usize>(registers: [Register; N], when: bool) -> usize {
    (0..).zip(registers).map(|(bit, register)| (register.space as usize) << bit).sum::<usize>()
        | usize::from(when) << N
}

/// The operands of an instruction of a known shape.
#[derive(Clone, Copy)]
pub(super) struct Operands<'a, const SHAPE: usize>(pub &'a Op, pub &'a Run<'a>);

impl<'a, const SHAPE: usize> Operands<'a, SHAPE> {
    #[inline(always)]
    pub fn head(self, operand: usize) -> Option<&'a Cell<u64>> {
        self.1.words[SHAPE >> operand & 1].get(self.0.operands[operand] as usize)
    }

    #[inline(always)]
    pub fn number(self, operand: usize) -> Option<f64> {
        Some(f64::from_bits(self.head(operand)?.get()))
    }

    #[inline(always)]
    pub fn cells(self, operand: usize) -> Option<&'a [Cell<u64>; Packed::WORDS]> {
        let first = self.0.operands[operand] as usize;
        self.1.words[SHAPE >> operand & 1].get(first..first + Packed::WORDS)?.try_into().ok()
    }

    #[inline(always)]
    pub fn register(self, operand: usize) -> Register {
        let space = if SHAPE >> operand & 1 == 0 { Space::Frame } else { Space::Instance };
        Register { space, word: self.0.operands[operand] }
    }

    /// Like [`cells`](Self::cells), unless a shared value is there.
    #[inline(always)]
    pub fn plain(self, operand: usize) -> Option<&'a [Cell<u64>; Packed::WORDS]> {
        self.cells(operand).filter(|cells| cells[0].get() != Packed::SHARED)
    }
}

/// The number of the `copy` makes the forms differ, or the compiler would merge them.
#[cold]
#[inline(never)]
pub(super) fn choose_again(op: &Op, rest: &[Op], run: &Run, copy: usize) -> Flow {
    std::hint::black_box(copy);
    start(general, op, rest, run)
}
