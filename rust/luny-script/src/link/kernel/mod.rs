//! Runs a phase for 64 instances at once, where they only compute with their own numbers and their hosts' positions.
//!
//! Those are copied into columns, and each operation is one loop over a column, which the compiler turns into
//! vector instructions. A branch or a state is a mask. Nothing is changed until all is computed, so an instance that
//! turns out to need more is left untouched for the closures: one that reaches another kind of block, changes
//! state, has a variable that is not a number, or would divide by zero or make a NaN.

mod columns;
mod functions;
mod inputs;
mod routines;
mod sheet;
mod values;

use std::cell::{Cell, RefCell};
use std::ops::Range;

pub use columns::Columns;
use functions::{first_rows, rows_of};
pub(crate) use functions::{for_columns, gauge, stride};
use inputs::{Inputs, Rows, Stored, exchange};
use luny_core::engine::{Engine, HostId};
use luny_core::{Point, Vec2};
pub use sheet::Mask;
use sheet::{ASIDE, MOVED, Operation, Sheet};

use crate::{Crowd, Sweep, Swept};

/// Filling and computing a sheet costs about as much as this many visits by the closures.
const COST_IN_VISITS: i32 = 12;
const MOST_CREDIT: i32 = 16 * COST_IN_VISITS;

pub(crate) struct Kernel {
    inputs: Inputs,
    written: Vec<Stored>,
    operations: Vec<Operation>,
    has_routines: bool,
    sheet: RefCell<Sheet>,
    /// Rows that were computed and wait behind one that stepped aside.
    pending: Cell<Option<Pending>>,
    /// The visits that it has saved lately. While that is below zero, it tries only now and then.
    credit: Cell<i32>,
    outcome: Cell<Swept>,
}

#[derive(Clone, Copy)]
struct Pending {
    first: usize,
    occasion: Occasion,
}

/// A crowd, and the state of the world that it is in.
#[derive(Clone, Copy, PartialEq)]
struct Occasion {
    members: usize,
    left: u64,
    phase: u64,
    revision: u64,
}

impl Occasion {
    fn of(crowd: &Crowd) -> Self {
        let (phase, revision) = (crowd.game.phase_serial.get(), crowd.game.engine.revision());
        Self { members: crowd.members.as_ptr().addr(), left: crowd.left, phase, revision }
    }
}

impl Kernel {
    /// Whether to fill a sheet for this crowd, which is then paid for.
    fn pays(&self, crowd: &Crowd) -> bool {
        if (crowd.left.count_ones() as i32) < COST_IN_VISITS {
            return false;
        }
        let has_credit = self.credit.get() >= 0;
        self.credit.set(self.credit.get() + if has_credit { -COST_IN_VISITS } else { 1 });
        has_credit
    }

    fn compute<'a>(&self, crowd: &Crowd<'a>, sheet: &mut Sheet, rows: &mut Rows<'a>) {
        self.inputs.load(crowd, sheet, rows);
        if sheet.count > 0 {
            sheet.compute(&self.operations, crowd.scope.delta);
            self.written.iter().for_each(|stored| sheet.cut_at_nan(stored.lane));
        }
    }

    /// Moves the hosts of these rows, and returns the first row for which the engine would not.
    fn move_hosts(engine: &dyn Engine, sheet: &Sheet, rows: &Rows, moved: u64) -> Option<usize> {
        let (mut moves, mut count) = ([(HostId(0), Point::Flat(Vec2::ZERO)); 64], 0);
        for row in rows_of(moved) {
            (moves[count], count) = ((rows.hosts[row], sheet.hosts[row]), count + 1);
        }
        rows_of(moved).nth(engine.place_surveyed(&moves[..count]))
    }

    /// Makes these rows come true, and returns the first that has not.
    fn commit(
        &self,
        engine: &dyn Engine,
        sheet: &mut Sheet,
        rows: &Rows,
        Range { start, mut end }: Range<usize>,
    ) -> usize {
        let moved = sheet.rows(MOVED) & first_rows(end) & !first_rows(start);
        if moved != 0
            && let Some(refused) = Self::move_hosts(engine, sheet, rows, moved)
        {
            (end, sheet.count) = (refused, refused);
        }
        exchange(&self.written, sheet, &rows.words, start..end, |number, word| word.set(*number));
        end
    }
}

impl Sweep for Kernel {
    fn gather(&self, crowd: Crowd<'_>) {
        let pending = self.pending.take().filter(|pending| pending.occasion == Occasion::of(&crowd));
        if pending.is_none() && !self.pays(&crowd) {
            return;
        }
        let (sheet, mut rows) = (&mut *self.sheet.borrow_mut(), Rows::new());
        let first = pending.map_or(0, |pending| pending.first);
        if pending.is_none() {
            self.compute(&crowd, sheet, &mut rows);
        }
        let next_aside = (sheet.rows(ASIDE) & !first_rows(first)).trailing_zeros() as usize;
        let plain = first..sheet.count.min(next_aside);
        if pending.is_some() {
            for (row, run) in plain.clone().zip(crowd.clone()) {
                (rows.words[row], rows.hosts[row]) = (run.words, run.instance.id);
            }
        }
        let end = self.commit(crowd.game.engine.as_ref(), sheet, &rows, plain);
        if end + 1 < sheet.count {
            let left = (first..=end).fold(crowd.left, |left, _| left & left.wrapping_sub(1));
            self.pending
                .set(Some(Pending { first: end + 1, occasion: Occasion { left, ..Occasion::of(&crowd) } }));
        }
        self.credit.set(MOST_CREDIT.min(self.credit.get() + (end - first) as i32));
        self.outcome.set(Swept { done: end - first, goes_on: true });
    }

    fn apply(&self, _engine: &dyn Engine) -> Swept {
        self.outcome.take()
    }

    fn advances_routines(&self) -> bool {
        self.has_routines
    }
}
