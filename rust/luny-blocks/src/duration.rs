//! Amounts of time and their units.

use std::sync::Arc;

use luny_script::{Clock, Expr, Fault, Linker, Operand, Outcome, Routine, Run, Unit};

/// An amount with its unit.
#[derive(Clone)]
pub(crate) struct Duration {
    amount: Expr,
    unit: Unit,
    /// The seconds, frames or steps in one of the amount.
    size: f64,
}

/// An amount of time that waits for its unit, and then becomes a `T`.
pub struct Amount<T> {
    amount: Expr,
    finish: Arc<dyn Fn(Duration) -> T + Send + Sync>,
}

impl<T> Clone for Amount<T> {
    fn clone(&self) -> Self {
        Self { amount: self.amount.clone(), finish: self.finish.clone() }
    }
}

impl<T> Amount<T> {
    pub(crate) fn new(amount: Expr, finish: impl Fn(Duration) -> T + Send + Sync + 'static) -> Self {
        Self { amount, finish: Arc::new(finish) }
    }

    pub(crate) fn measured(&self, unit: Unit, size: f64) -> T {
        (self.finish)(Duration { amount: self.amount.clone(), unit, size })
    }
}

/// Gives an [`Amount`] its five units.
macro_rules! units {
    ($topic:literal: $extension:ident for $amount:ty => $finished:ty) => {
        luny_script::blocks! {
            $topic: impl $extension for $amount {
                /// The amount is in thousandths of a second.
                "Milliseconds" fn milliseconds(&self) -> $finished {
                    self.measured(luny_script::Unit::Seconds, 0.001)
                }

                /// The amount is in seconds.
                "Seconds" fn seconds(&self) -> $finished {
                    self.measured(luny_script::Unit::Seconds, 1.0)
                }

                /// The amount is in minutes.
                "Minutes" fn minutes(&self) -> $finished {
                    self.measured(luny_script::Unit::Seconds, 60.0)
                }

                /// The amount is in frames.
                "Frames" fn frames(&self) -> $finished {
                    self.measured(luny_script::Unit::Frames, 1.0)
                }

                /// The amount is in physics steps.
                "Heartbeats" fn heartbeats(&self) -> $finished {
                    self.measured(luny_script::Unit::Heartbeats, 1.0)
                }
            }
        }
    };
}

pub(crate) use units;

/// A linked duration, on the clock of one routine.
pub(crate) struct Length {
    amount: Operand<f64>,
    pub clock: Clock,
    pub ticks_in_one: f64,
}

/// Longer than any game, and small enough to add to.
const LONGEST: f64 = 1e30;

pub(crate) fn check_amount(amount: f64) -> Result<f64, String> {
    if amount >= 0.0 {
        Ok(amount)
    } else {
        Err(format!("an amount of time must be zero or more, but this is {amount}"))
    }
}

/// Links an amount. One that the build can see to be negative is a build error.
pub(crate) fn link_amount(linker: &mut Linker, amount: &Expr) -> Operand<f64> {
    let operand = linker.operand::<f64>(amount);
    if let Some(Err(mistake)) = operand.constant().copied().map(check_amount) {
        linker.error_at(amount.span(), mistake);
    }
    operand
}

impl Duration {
    /// Inside a task. A deadline means nothing on another unit's clock, so the unit is part of the tree's shape.
    pub fn link_in_task(&self, linker: &mut Linker) -> Length {
        linker.add_to_shape(self.unit);
        self.link(linker, linker.task_owner())
    }

    /// A field for a reading of its clock, which is not kept if the unit changes.
    pub fn field(&self, linker: &mut Linker, name: &str) -> luny_script::Field {
        linker.field(&format!("{name} in {}", self.unit))
    }

    pub fn link(&self, linker: &mut Linker, routine: Routine) -> Length {
        Length {
            amount: link_amount(linker, &self.amount),
            clock: linker.clock(routine, self.unit),
            ticks_in_one: self.size * Clock::TICKS,
        }
    }
}

impl Length {
    /// Reads the amount.
    #[inline]
    pub fn ticks(&self, run: &Run) -> Outcome<f64> {
        Ok((check_amount(self.amount.get(run)?).map_err(Fault::new)? * self.ticks_in_one).min(LONGEST))
    }

    /// When it would end if it began now. Never zero, so that zero can mean that nothing is under way.
    #[inline]
    pub fn deadline(&self, run: &Run) -> Outcome<f64> {
        Ok((self.ticks(run)? + self.clock.now(run)).max(1.0))
    }
}
