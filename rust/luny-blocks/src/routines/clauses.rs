//! What a timer, coroutine or tree does, in any order after its unit.

use std::ops::Deref;

use luny_core::input::Beat;
use luny_script::{
    Actions, Control, Declaration, Expr, Family, Linker, Name, Routine, Tasks, Values, blocks, converts,
    kinds,
};

use super::body::{self, RootTask, draft};
use super::{Declared, RoutineRef};

/// A timer, coroutine or behaviour tree that can take further clauses.
#[derive(Clone)]
pub struct Clauses {
    reference: RoutineRef,
    pub(super) declaration: Declaration,
}

kinds!(Clauses: "a timer or coroutine");
converts!(Clauses => RoutineRef, |clauses| clauses.reference);

impl Deref for Clauses {
    type Target = RoutineRef;

    fn deref(&self) -> &RoutineRef {
        &self.reference
    }
}

impl Clauses {
    /// The same as [`do_`](ClauseBlocks::do_), as `Elapsed` is the same as `Do` in text.
    #[must_use = "a block does nothing until it is part of a script"]
    #[track_caller]
    pub fn elapsed(&self, actions: impl Into<Actions>) -> Declared {
        self.do_(actions)
    }

    /// With no clause yet, it only refers to a routine that is declared elsewhere.
    pub(super) fn new(family: Family, name: Name) -> Self {
        let reference = RoutineRef { family, name: name.clone(), declaration: None };
        let declaration = Declaration::new(move |linker| {
            let (routine, name) = (linker.declare_routine(family, &name), name.clone());
            linker.postpone(move |linker| {
                linker.at(name.span(), |linker| body::finish(linker, routine, family))
            });
        });
        Self { reference, declaration }
    }

    pub(super) fn and(&self, clause: impl Fn(&mut Linker, Routine) + Send + Sync + 'static) -> Declared {
        let (family, name) = (self.family, self.name.clone());
        self.declared_by(self.declaration.and(move |linker| {
            let routine = linker.routine(family, &name);
            linker.titled(|| format!("{family} {name}"), |linker| clause(linker, routine));
        }))
    }

    pub(super) fn declared_by(&self, declaration: Declaration) -> Declared {
        let reference = RoutineRef { declaration: Some(declaration.clone()), ..self.reference.clone() };
        Declared(Self { reference, declaration })
    }

    fn each(&self, beat: Beat, actions: Actions) -> Declared {
        self.and(move |linker, routine| {
            let steps = linker.steps(&actions);
            draft(linker, routine).each[beat as usize].push(steps);
        })
    }

    fn on_control(&self, control: Control, actions: Actions) -> Declared {
        self.and(move |linker, routine| {
            let steps = linker.steps(&actions);
            linker.on_control(routine, control, steps);
        })
    }
}

blocks! {
    "Timers and coroutines":
    impl ClauseBlocks for Clauses {
        /// What happens when its time is up, or its `Run` has ended. Elapsing is not stopping.
        "Do" | "Elapsed" | "OnElapsed" fn do_(&self, actions: Actions) -> Declared {
            self.and(move |linker, routine| {
                let steps = linker.steps(&actions);
                draft(linker, routine).elapsed.push(steps);
            })
        }

        /// What happens in every frame while it runs.
        "OnUpdate" fn on_update(&self, actions: Actions) -> Declared {
            self.each(Beat::Frame, actions)
        }

        /// What happens in every physics step while it runs.
        "OnHeartbeat" | "Heartbeat" fn on_heartbeat(&self, actions: Actions) -> Declared {
            self.each(Beat::Step, actions)
        }

        /// `OnUpdate` and `OnHeartbeat` run only while all the conditions hold. The clock runs either way.
        "While" fn while_(&self, conditions: Values) -> Declared {
            let gate = Expr::all(conditions);
            self.and(move |linker, routine| {
                let gate = linker.operand(&gate);
                draft(linker, routine).gates.push(gate);
            })
        }

        /// The tasks it runs in sequence: a coroutine once, and a behaviour tree again whenever they end, at most
        /// once a frame.
        "Run" fn run(&self, tasks: Tasks) -> Declared {
            let key = format!("tasks of coroutine {}", self.name);
            self.and(move |linker, routine| {
                let root = RootTask::link(linker, routine, &key, &tasks);
                if draft(linker, routine).root.replace(root).is_some() {
                    linker.error("this has a Run already; give one Run all the tasks");
                }
            })
        }

        /// What happens when it is started. Repeating is not starting.
        "Started" fn started(&self, actions: Actions) -> Declared {
            self.on_control(Control::Start, actions)
        }

        /// What happens when it is paused.
        "Paused" fn paused(&self, actions: Actions) -> Declared {
            self.on_control(Control::Pause, actions)
        }

        /// What happens when it is resumed.
        "Resumed" fn resumed(&self, actions: Actions) -> Declared {
            self.on_control(Control::Resume, actions)
        }

        /// What happens when it is stopped, also by being started again.
        "Stopped" fn stopped(&self, actions: Actions) -> Declared {
            self.on_control(Control::Stop, actions)
        }

        /// It does not start by itself.
        "Manual" fn manual(&self) -> Declared {
            self.and(|linker, routine| linker.set_manual(routine))
        }

        /// Its clock, and `Time.Delta` in its blocks, ignore the game's time scale.
        "RealTime" fn real_time(&self) -> Declared {
            self.and(|linker, routine| linker.set_real_time(routine))
        }

        /// It keeps going while the game is paused.
        "WhilePaused" fn while_paused(&self) -> Declared {
            self.and(|linker, routine| linker.set_while_paused(routine))
        }
    }
}
