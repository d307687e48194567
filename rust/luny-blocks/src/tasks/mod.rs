//! Blocks that take time.

mod decorators;
mod parallel;
mod series;
mod tween;
mod waits;

pub use decorators::*;
use luny_script::Task;
pub use parallel::*;
pub use series::*;
pub use tween::*;
pub use waits::*;

use crate::duration::{Amount, units};

/// The amount of a wait, cooldown or time-out, which waits for its unit.
pub type TaskAmount = Amount<Task>;

luny_script::kinds!(TaskAmount: "an amount of time without its unit" => "Wait(2).Seconds() or task.Timeout(2).Seconds()");
units!("Tasks": TaskUnitBlocks for TaskAmount => Task);
