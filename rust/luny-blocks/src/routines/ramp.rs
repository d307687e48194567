//! Time scales, and the ramps that ease one in and out.

use luny_script::registry::{BlockKind, Parameter, Supply, Typed};
use luny_script::{Action, Expr, Fault, Field, Linker, Optional, Routine, Run, blocks, kinds};

use super::RoutineRef;
use super::body::draft;
use crate::Tween;

const DEFAULT_FLOOR: f64 = 0.05;

/// A ramp at the start or the end of a coroutine.
#[derive(Clone)]
pub struct Ramp {
    is_at_end: bool,
    share: Expr,
    floor: Expr,
}

kinds!(Ramp: "a ramp" => "Coroutine(\"dash\").For(1).Seconds().TimeScale(Tween.EaseIn(.25))");

/// What `TimeScale` takes: a number or a [`Ramp`].
pub struct Speed(Result<Expr, Ramp>);

impl<T: Into<Expr>> From<T> for Speed {
    fn from(scale: T) -> Self {
        Self(Ok(scale.into()))
    }
}

impl From<Ramp> for Speed {
    fn from(ramp: Ramp) -> Self {
        Self(Err(ramp))
    }
}

impl Parameter for Speed {
    const EXPECTS: &'static BlockKind = Expr::KIND;

    fn take(supply: &mut Supply<'_>) -> Option<Self> {
        supply.read(|block| {
            block.to::<Ramp>().map_or_else(|| block.expect::<Expr>().map(Self::from), |ramp| Ok(ramp.into()))
        })
    }
}

/// The share and the floor of the ramp at the start and of that at the end.
#[derive(Clone, Copy)]
pub(super) struct Ramps([[Field; 2]; 2]);

impl Ramps {
    fn of(linker: &mut Linker, routine: Routine) -> Self {
        let ramps = draft(linker, routine).ramps.unwrap_or_else(|| {
            linker.in_routine(routine, |linker| {
                Self(
                    ["in", "out"]
                        .map(|end| ["ease", "floor"].map(|what| linker.field(&format!("{what} {end}")))),
                )
            })
        });
        *draft(linker, routine).ramps.insert(ramps)
    }

    /// The factor on the scale that blocks see when `progress` of the duration has passed.
    pub fn factor(self, run: &Run, progress: f64) -> f64 {
        let ramp = |[share, floor]: [Field; 2], from_end: f64| match share.get(run) {
            0.0 => 1.0,
            share => (from_end / share).max(floor.get(run)).min(1.0),
        };
        ramp(self.0[0], progress).min(ramp(self.0[1], 1.0 - progress))
    }
}

impl Speed {
    pub(super) fn applied_to(self, routine: &RoutineRef) -> Action {
        let routine = routine.clone();
        match self.0 {
            Ok(scale) => Action::linked(move |linker| {
                let (routine, scale) = (routine.link(linker), linker.operand::<f64>(&scale));
                move |run| routine.set_scale(run, scale.get(run)?)
            }),
            Err(ramp) => Action::linked(move |linker| {
                let routine = routine.link(linker);
                let fields = Ramps::of(linker, routine).0[usize::from(ramp.is_at_end)];
                let (share, floor) = (linker.operand::<f64>(&ramp.share), linker.operand::<f64>(&ramp.floor));
                move |run| {
                    let numbers = [share.get(run)?, floor.get(run)?];
                    if !numbers.iter().all(|number| (0.0..=1.0).contains(number)) {
                        return Err(Fault::new(
                            "a ramp's share of the duration and its floor are each from 0 to 1",
                        ));
                    }
                    fields.iter().zip(numbers).for_each(|(field, number)| field.set(run, number));
                    Ok(())
                }
            }),
        }
    }
}

blocks! {
    "Timers and coroutines":
    impl RampBlocks for Tween {
        /// For `TimeScale`: the scale that the blocks see rises from `floor`, by default 0.05, over this share of
        /// the duration. The coroutine still ends on time.
        "EaseIn" fn ease_in(&self, share: Expr, floor: Optional) -> Ramp {
            Ramp { is_at_end: false, share, floor: floor.or(DEFAULT_FLOOR) }
        }

        /// For `TimeScale`: the scale that the blocks see falls to `floor` over this last share of the duration.
        "EaseOut" fn ease_out(&self, share: Expr, floor: Optional) -> Ramp {
            Ramp { is_at_end: true, share, floor: floor.or(DEFAULT_FLOOR) }
        }
    }
}
