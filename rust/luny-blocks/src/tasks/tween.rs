//! A task that moves a value to another over time.

use std::mem::discriminant;
use std::ops::Deref;

use luny_core::input::Beat;
use luny_core::{Value, suggest};
use luny_script::{
    Arithmetic, Clock, Expr, Fault, Field, FromValue, Job, Lanes, Operand, Outcome, Place, Routine, Run,
    Setter, Slot, Status, Task, blocks, converts, kinds, namespace,
};
use simple_easing as curves;

use crate::duration::{Amount, Duration, Length, units};

namespace! {
    "Tasks":
    /// Smooth changes.
    Tween => "Tween.To(target, value).In(0.3).Seconds()";
}

type Shape = fn(f32) -> f32;

/// Each family with its `in_`, `out_` and `in_out_` curve.
const FAMILIES: [(&str, [Shape; 3]); 10] = [
    ("sine", [curves::sine_in, curves::sine_out, curves::sine_in_out]),
    ("quad", [curves::quad_in, curves::quad_out, curves::quad_in_out]),
    ("cubic", [curves::cubic_in, curves::cubic_out, curves::cubic_in_out]),
    ("quart", [curves::quart_in, curves::quart_out, curves::quart_in_out]),
    ("quint", [curves::quint_in, curves::quint_out, curves::quint_in_out]),
    ("expo", [curves::expo_in, curves::expo_out, curves::expo_in_out]),
    ("circ", [curves::circ_in, curves::circ_out, curves::circ_in_out]),
    ("back", [curves::back_in, curves::back_out, curves::back_in_out]),
    ("elastic", [curves::elastic_in, curves::elastic_out, curves::elastic_in_out]),
    ("bounce", [curves::bounce_in, curves::bounce_out, curves::bounce_in_out]),
];
const ENDS: [&str; 3] = ["in_", "out_", "in_out_"];

/// `None` is linear, which stays in double precision.
#[derive(Clone)]
struct Curve(Option<Shape>);

impl FromValue for Curve {
    fn from_value(value: &Value) -> Outcome<Self> {
        let name = luny_core::Text::from_value(value)?;
        let all = || {
            FAMILIES.iter().flat_map(|(family, shapes)| {
                ENDS.iter().zip(shapes).map(move |(end, shape)| (*end, *family, *shape))
            })
        };
        match all().find(|(end, family, _)| name.strip_prefix(end) == Some(family)) {
            None if &*name != "linear" => {
                let names =
                    all().map(|(end, family, _)| format!("{end}{family}")).chain(["linear".to_owned()]);
                let slip = suggest::nearest(&name, names)
                    .filter(|_| !name.contains("ease"))
                    .map(|meant| format!("; did you mean \"{meant}\"?"));
                let families = FAMILIES.map(|(family, _)| family).join(", ");
                let rule = format!(
                    "; write \"linear\", or in_, out_ or in_out_ before one of {families}, as in \"out_quad\""
                );
                Err(Fault::new(format!("there is no easing \"{name}\"{}", slip.unwrap_or(rule))))
            }
            found => Ok(Self(found.map(|(.., shape)| shape))),
        }
    }
}

/// A tween that waits for its `In`.
#[derive(Clone)]
pub struct TweenGoal(Place, Expr);

/// A tween with its duration.
#[derive(Clone)]
pub struct Tweened {
    goal: TweenGoal,
    duration: Duration,
    task: Task,
}

/// The amount of a tween, which waits for its unit.
pub type TweenAmount = Amount<Tweened>;

kinds! {
    TweenGoal: "a tween without its duration" => "Tween.To(target, value).In(0.3).Seconds()",
    TweenAmount: "an amount of time without its unit" => "Tween.To(target, value).In(0.3).Seconds()",
    Tweened: "a task",
}
converts!(Tweened => Task, |tween| tween.task);
units!("Tasks": TweenUnitBlocks for TweenAmount => Tweened);

impl Deref for Tweened {
    type Target = Task;

    fn deref(&self) -> &Task {
        &self.task
    }
}

struct Tweening {
    read: Operand<Value>,
    goal: Operand<Value>,
    write: Setter,
    curve: Operand<Curve>,
    length: Length,
    deadline: Field,
    ticks: Field,
    from: Slot,
    to: Slot,
}

fn tween(TweenGoal(target, goal): TweenGoal, duration: Duration, curve: Expr) -> Task {
    Task::linked("Tween", move |linker| Tweening {
        read: linker.operand(&target),
        goal: linker.operand(&goal),
        write: linker.setter(|value| target.assign(value)),
        curve: linker.operand(&curve),
        length: duration.link_in_task(linker),
        deadline: linker.field("deadline"),
        ticks: linker.field("length"),
        from: linker.slot("from"),
        to: linker.slot("to"),
    })
}

impl Tweening {
    #[inline(always)]
    fn between(&self, run: &Run, share: f64) -> Outcome<Value> {
        if let Some((from, to)) = self.from.number(run).zip(self.to.number(run))
            && let Ok(number) = mix(
                from,
                to,
                share,
                #[inline(always)]
                |op, left, right| op.on_numbers(*left, *right).ok_or(()),
            )
        {
            return Ok(number.into());
        }
        if let Some((from, to)) = self.from.lanes(run).zip(self.to.lanes(run))
            && let Ok(lanes) = mix(
                from,
                to,
                Lanes::splat(share),
                #[inline(always)]
                |op, left, right| op.on_lanes(*left, *right).ok_or(()),
            )
        {
            return Ok(lanes.to_value());
        }
        mix(self.from.get(run), self.to.get(run), share.into(), |op, left, right| op.apply(left, right, None))
    }

    /// `goal` in the type of `from`. Only the target knows what it makes of another type, as a scale does of a number.
    fn like(&self, run: &Run, from: &Value, goal: Value) -> Outcome<Value> {
        let fits =
            |goal: &Value| discriminant(from) == discriminant(goal) || [from, goal].contains(&&Value::Null);
        if fits(&goal) {
            return Ok(goal);
        }
        self.write.set(run, goal.clone())?;
        let taken = self.read.get(run)?;
        self.write.set(run, from.clone())?;
        match fits(&taken) {
            true => Ok(taken),
            false => Err(Fault::new(format!("cannot tween {} to {}", from.type_name(), goal.type_name()))),
        }
    }
}

/// `from + (to - from) * share`, in any form that the operators take.
#[inline(always)]
fn mix<T, E>(from: T, to: T, share: T, apply: impl Fn(Arithmetic, &T, &T) -> Result<T, E>) -> Result<T, E> {
    let way = apply(Arithmetic::Multiply, &apply(Arithmetic::Subtract, &to, &from)?, &share)?;
    apply(Arithmetic::Add, &from, &way)
}

impl Job for Tweening {
    fn tick(&self, run: &Run) -> Outcome<Status> {
        let now = self.length.clock.now(run);
        if !self.deadline.is_set(run) {
            let from = self.read.get(run)?;
            self.to.set(run, self.like(run, &from, self.goal.get(run)?)?);
            self.from.set(run, from);
            self.ticks.set(run, self.length.ticks(run)?);
            self.deadline.set(run, (now + self.ticks.get(run)).max(1.0));
        }
        let remaining = self.deadline.get(run) - now;
        if remaining <= Clock::TOLERANCE {
            let to = self.to.get(run);
            self.abort(run);
            return self.write.set(run, to).map(|()| Status::Success);
        }
        Routine::stay_awake(run, Beat::Frame);
        let share = (1.0 - remaining / self.ticks.get(run)).max(0.0);
        let share = self.curve.get(run)?.0.map_or(share, |shape| shape(share as f32).into());
        self.write.set(run, self.between(run, share)?).map(|()| Status::Running)
    }

    fn abort(&self, run: &Run) {
        if self.deadline.replace(run, false) {
            self.ticks.set(run, 0.0);
            [self.from, self.to].iter().for_each(|slot| slot.set(run, Value::Null));
        }
    }
}

blocks! {
    "Tasks":
    impl TweenBlocks for Tween {
        /// Starts a task that moves a variable or property to a number, vector or colour. Both ends are read when
        /// it starts.
        "To" fn to(&self, target: Place, value: Expr) -> TweenGoal {
            TweenGoal(target, value)
        }
    }

    impl TweenGoalBlocks for TweenGoal {
        /// How long it takes.
        "In" fn in_(&self, amount: Expr) -> TweenAmount {
            let goal = self.clone();
            Amount::new(amount, move |duration: Duration| Tweened {
                task: tween(goal.clone(), duration.clone(), "linear".into()),
                goal: goal.clone(),
                duration,
            })
        }
    }

    impl TweenedBlocks for Tweened {
        /// Its curve: `"linear"`, or `in_`, `out_` or `in_out_` with one of `sine`, `quad`, `cubic`, `quart`, `quint`,
        /// `expo`, `circ`, `back`, `elastic` and `bounce`, as in `"out_back"`.
        "Ease" fn ease(&self, curve: Expr) -> Task {
            tween(self.goal.clone(), self.duration.clone(), curve)
        }
    }
}
