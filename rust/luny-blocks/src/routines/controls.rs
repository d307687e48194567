//! Starting, stopping, scaling and asking about a timer, coroutine or tree.

use std::ops::Deref;

use luny_script::{
    Action, Control, Declaration, Effects, Expr, Family, IntoValue, Linker, Name, Routine, RoutineState, Run,
    Statement, Task, Trigger, blocks, converts, kinds,
};

use super::{Declared, Speed};

/// A timer, coroutine or behaviour tree, wherever it is declared.
#[derive(Clone)]
pub struct RoutineRef {
    pub(crate) family: Family,
    pub(crate) name: Name,
    pub(crate) declaration: Option<Declaration>,
}

/// A declared routine with a `TimeScale`, which is an action in a handler and a clause in the declaration.
#[derive(Clone)]
pub struct Scaled {
    before: Declaration,
    action: Action,
    declared: Declared,
}

kinds!(RoutineRef: "a timer or coroutine", Scaled: "a time scale");
converts!(Scaled => Action [Task, Statement], |scaled| scaled.action);
converts!(Scaled => Declared, |scaled| scaled.declared);
converts!(Scaled => Declaration, |scaled| {
    // `var slow = fuse.TimeScale(.5)` only names the action.
    let whole = Declaration::from(scaled.declared);
    Declaration::new(move |linker| {
        if !linker.is_declared(&scaled.before) {
            linker.declare(&whole);
        }
    })
});

impl Deref for Scaled {
    type Target = Declared;

    fn deref(&self) -> &Declared {
        &self.declared
    }
}

impl RoutineRef {
    pub(crate) fn link(&self, linker: &mut Linker) -> Routine {
        self.declaration.iter().for_each(|declaration| linker.declare(declaration));
        linker.routine(self.family, &self.name)
    }

    pub(crate) fn control(&self, control: Control) -> Action {
        let this = self.clone();
        Action::linked(move |linker| {
            let routine = this.link(linker);
            move |run| routine.control(run, control)
        })
    }

    pub(crate) fn query<R: IntoValue>(&self, ask: fn(Routine, &Run) -> R) -> Expr {
        let this = self.clone();
        Expr::native(Effects::Reads, [], move |linker| {
            let routine = this.link(linker);
            move |run, ()| Ok(ask(routine, run))
        })
    }
}

blocks! {
    "Timers and coroutines":
    impl ControlBlocks for RoutineRef {
        /// Starts it from zero. One that is running or paused is stopped first.
        "Start" fn start(&self) -> Action {
            self.control(Control::Start)
        }

        /// Stops it.
        "Stop" fn stop(&self) -> Action {
            self.control(Control::Stop)
        }

        /// Holds it where it is.
        "Pause" fn pause(&self) -> Action {
            self.control(Control::Pause)
        }

        /// Lets a paused one go on, at its last positive time scale.
        "Resume" fn resume(&self) -> Action {
            self.control(Control::Resume)
        }

        /// Scales its clock, and `Time.Delta` and `Time.Scale` in its blocks. Zero or less pauses it, and more
        /// resumes it. With `Tween.EaseIn` or `Tween.EaseOut` it ramps only what its blocks see.
        "TimeScale" fn time_scale(&self, scale: Speed) -> Action {
            scale.applied_to(self)
        }

        /// Whether it is running and not paused.
        "IsRunning" fn is_running(&self) -> Expr {
            self.query(|routine, run| routine.state(run) == RoutineState::Running)
        }

        /// Whether it is paused.
        "IsPaused" fn is_paused(&self) -> Expr {
            self.query(|routine, run| routine.state(run) == RoutineState::Paused)
        }

        /// The share of its duration or period that has passed: 0 while it is stopped, and 1 once it has elapsed.
        "Progress" fn progress(&self) -> Expr {
            self.query(|routine, run| routine.progress(run).map_or(0.0, |(share, _)| share))
        }

        /// What is left of its duration or period, in its own unit: 0 unless it is running or paused.
        "Remaining" fn remaining(&self) -> Expr {
            self.query(|routine, run| routine.progress(run).map_or(0.0, |(_, remaining)| remaining))
        }
    }

    impl DeclaredBlocks for Declared {
        /// As a clause of the declaration, the time scale it starts with. As an action, a change of it.
        "TimeScale" fn time_scale(&self, scale: Speed) -> Scaled {
            let (before, action) = (self.0.declaration.clone(), scale.applied_to(self));
            let at_awake = Declaration::handler(Trigger::Start, &action);
            let declared = self.declared_by(before.and(move |linker| linker.declare(&at_awake)));
            Scaled { before, action, declared }
        }
    }
}
