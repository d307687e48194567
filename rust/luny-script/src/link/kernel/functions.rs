//! Turns functions of one row into loops over columns.

use std::sync::Arc;

use luny_core::Point;

use crate::ir::{Column, ColumnFunction, Gauge, Stride};

/// Gives a bit for each row in which something holds of two columns.
pub(super) type Test = dyn Fn(&Column, &Column) -> u64;

/// A table in place of a shift, because the oldest vector instructions cannot shift each row by its own amount.
const BITS: [u64; 64] = {
    let (mut bits, mut row) = ([0; 64], 0);
    while row < 64 {
        bits[row] = 1 << row;
        row += 1;
    }
    bits
};

#[inline(always)]
fn all_if(holds: bool) -> u64 {
    u64::from(holds).wrapping_neg()
}

/// The numbers of the bits that are set, from the lowest.
#[inline(always)]
pub(super) fn rows_of(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let row = (bits != 0).then(|| bits.trailing_zeros() as usize % 64);
        bits &= bits.wrapping_sub(1);
        row
    })
}

/// A bit for each of the first `count` rows.
#[inline(always)]
pub(super) fn first_rows(count: usize) -> u64 {
    1_u64.unbounded_shl(count as u32).wrapping_sub(1)
}

pub(super) fn test(holds: impl Fn(f64, f64) -> bool + 'static) -> Box<Test> {
    Box::new(move |left, right| {
        (0..64).fold(0, |rows, row| rows | all_if(holds(left[row], right[row])) & BITS[row])
    })
}

/// `function` for every row.
pub(crate) fn for_columns(function: impl Fn(f64, f64) -> f64 + Send + Sync + 'static) -> Arc<ColumnFunction> {
    Arc::new(move |out, left, right| {
        (0..out.len()).for_each(|row| out[row] = function(left[row], right[row]))
    })
}

/// `measure` of the host's position and another, for the rows that are asked for.
pub(crate) fn gauge(measure: impl Fn(Point, Point) -> f64 + Send + Sync + 'static) -> Arc<Gauge> {
    Arc::new(move |out, hosts, others, rows| {
        rows_of(rows).for_each(|row| out[row] = measure(hosts[row], others[row]))
    })
}

/// `step` from the host's position towards another, for the rows that are asked for.
pub(crate) fn stride(step: impl Fn(Point, Point, f64) -> Point + Send + Sync + 'static) -> Arc<Stride> {
    Arc::new(move |hosts, goals, reaches, rows| {
        rows_of(rows).fold(0, |lost, row| {
            let to = step(hosts[row], goals[row], reaches[row]);
            hosts[row] = to;
            lost | u64::from(!to.is_finite() || reaches[row].is_nan()) << row
        })
    })
}
