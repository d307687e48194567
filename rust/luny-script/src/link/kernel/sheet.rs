//! The columns that a kernel computes in, and the operations on them.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use luny_core::{Point, Vec2};

use super::functions::{Test, first_rows, rows_of};
use crate::ir::{Column, ColumnFunction, Gauge, Points, Stride};

/// A column of numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Lane(pub usize);

/// A condition: a bit for each row.
#[derive(Clone, Copy)]
pub struct Mask(pub(super) usize);

pub(super) const DELTA: Lane = Lane(0);

pub(super) const EVERYONE: Mask = Mask(0);
pub(super) const NOBODY: Mask = Mask(1);
/// Those whose routines have their turn.
pub(super) const DUE: Mask = Mask(2);
/// Those that are left to the closures, and may change anything there.
pub(super) const REFUSED: Mask = Mask(3);
/// Those that are left to the closures, and change only themselves and their hosts there.
pub(super) const ASIDE: Mask = Mask(4);
/// Those whose routines have asked for another turn.
pub(super) const AWAKE: Mask = Mask(5);
/// Those whose hosts have a new position.
pub(super) const MOVED: Mask = Mask(6);

pub(super) const ORIGINS: Points = [Point::Flat(Vec2::ZERO); 64];

pub(super) enum Operation {
    /// Into a column that comes after both of its operands.
    Compute(Lane, Arc<ColumnFunction>, [Lane; 2]),
    Test(Mask, Box<Test>, [Lane; 2]),
    And(Mask, [Mask; 2]),
    AndNot(Mask, [Mask; 2]),
    Or(Mask, [Mask; 2]),
    /// Copies the second column into the first where the condition holds.
    Merge(Lane, Lane, Mask),
    /// Skips this many operations if the condition holds for nobody.
    SkipUnless(Mask, usize),
    /// Measures from the hosts to a column of places.
    Measure {
        out: Lane,
        gauge: Arc<Gauge>,
        to: usize,
        mask: Mask,
    },
    /// Moves the hosts towards a column of places.
    Travel {
        stride: Arc<Stride>,
        to: usize,
        reach: Lane,
        mask: Mask,
    },
}

/// A row for each of up to 64 instances.
pub(super) struct Sheet {
    pub columns: Vec<Column>,
    pub masks: Vec<u64>,
    /// Where the hosts are in the world.
    pub hosts: Box<Points>,
    pub places: Vec<Points>,
    /// How many rows count.
    pub count: usize,
}

impl Index<Lane> for Sheet {
    type Output = Column;

    #[inline(always)]
    fn index(&self, lane: Lane) -> &Column {
        &self.columns[lane.0]
    }
}

impl IndexMut<Lane> for Sheet {
    #[inline(always)]
    fn index_mut(&mut self, lane: Lane) -> &mut Column {
        &mut self.columns[lane.0]
    }
}

impl Sheet {
    pub fn new() -> Self {
        let (columns, masks) = (vec![[0.0; 64]], vec![0; MOVED.0 + 1]);
        Self { columns, masks, hosts: Box::new(ORIGINS), places: Vec::new(), count: 0 }
    }

    #[inline(always)]
    pub fn rows(&self, condition: Mask) -> u64 {
        self.masks[condition.0]
    }

    /// Drops the rows from the first that has no number in `lane`.
    pub fn cut_at_nan(&mut self, lane: Lane) {
        let (low, high) = self[lane].split_at(32);
        // One comparison tests two numbers, and there is seldom a NaN to find.
        if low.iter().zip(high).fold(false, |any, (low, high)| any | low.is_nan() | high.is_nan()) {
            self.count = self[lane][..self.count].iter().take_while(|number| !number.is_nan()).count();
        }
    }

    pub fn compute(&mut self, operations: &[Operation], delta: f64) {
        self[DELTA] = [delta; 64];
        self.masks[EVERYONE.0] = first_rows(self.count);
        self.masks[REFUSED.0..=MOVED.0].fill(0);
        let mut operations = operations.iter();
        while let Some(operation) = operations.next() {
            match operation {
                Operation::Compute(out, function, [left, right]) => {
                    let (earlier, later) = self.columns.split_at_mut(out.0);
                    function(&mut later[0], &earlier[left.0], &earlier[right.0]);
                }
                Operation::Test(out, test, [left, right]) => {
                    self.masks[out.0] = test(&self[*left], &self[*right])
                }
                Operation::And(out, [left, right]) => {
                    self.masks[out.0] = self.rows(*left) & self.rows(*right)
                }
                Operation::AndNot(out, [left, right]) => {
                    self.masks[out.0] = self.rows(*left) & !self.rows(*right)
                }
                Operation::Or(out, [left, right]) => self.masks[out.0] = self.rows(*left) | self.rows(*right),
                Operation::Merge(into, from, mask) => self.merge(*into, *from, self.rows(*mask)),
                Operation::SkipUnless(mask, count) => {
                    if self.rows(*mask) == 0 {
                        operations = operations.as_slice()[*count..].iter();
                    }
                }
                Operation::Measure { out, gauge, to, mask } => {
                    gauge(&mut self.columns[out.0], &self.hosts, &self.places[*to], self.masks[mask.0]);
                }
                Operation::Travel { stride, to, reach, mask } => {
                    let (rows, reaches) = (self.rows(*mask), &self.columns[reach.0]);
                    self.masks[REFUSED.0] |= stride(&mut self.hosts, &self.places[*to], reaches, rows);
                    self.masks[MOVED.0] |= rows;
                }
            }
        }
        self.count = self.count.min(self.rows(REFUSED).trailing_zeros() as usize);
    }

    fn merge(&mut self, into: Lane, from: Lane, rows: u64) {
        let is_for_all = rows == self.rows(EVERYONE);
        match self.columns.get_disjoint_mut([into.0, from.0]) {
            Ok([into, from]) if is_for_all => *into = *from,
            Ok([into, from]) => rows_of(rows).for_each(|row| into[row] = from[row]),
            Err(_) => debug_assert!(into == from),
        }
    }
}
