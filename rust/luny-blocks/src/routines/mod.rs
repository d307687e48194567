//! Timers, coroutines and behaviour trees, which differ only in how they are declared, and time slices.

mod body;
mod clauses;
mod controls;
mod ramp;
mod slices;

use std::ops::Deref;

pub(crate) use body::RootTask;
pub use clauses::*;
pub use controls::*;
use luny_script::{Declaration, Expr, Family, Name, Statement, blocks, converts, kinds};
pub use ramp::*;
pub use slices::*;

use crate::duration::{Amount, Duration, units};

/// `Timer("name")`: the start of a timer, or a reference to one.
#[derive(Clone)]
pub struct TimerName(RoutineRef);

/// `Coroutine("name")`: the start of a coroutine, or a reference to one.
#[derive(Clone)]
pub struct CoroutineName(Clauses);

/// `BehaviourTree("name")`: the start of a tree, or a reference to one.
#[derive(Clone)]
pub struct TreeName(Clauses);

/// A declared timer, coroutine or behaviour tree.
#[derive(Clone)]
pub struct Declared(Clauses);

/// The amount of a timer or coroutine, which waits for its unit.
pub type RoutineAmount = Amount<Declared>;

kinds! {
    TimerName: "a timer without its time" => "Timer(\"alarm\").In(5).Seconds().Do(…)",
    CoroutineName: "a coroutine with nothing to do" => "Coroutine(\"fuse\").For(3).Seconds().OnUpdate(…)",
    TreeName: "a behaviour tree with nothing to run" => "BehaviourTree(\"ai\").Run(…)",
    RoutineAmount: "an amount of time without its unit" => "Timer(\"alarm\").In(5).Seconds().Do(…)",
    Declared: "a timer or coroutine",
}
converts!(TimerName => RoutineRef, |timer| timer.0);
converts!(CoroutineName => Clauses, |coroutine| coroutine.0);
converts!(TreeName => Clauses, |tree| tree.0);
converts!(Declared => Clauses, |declared| declared.0);
converts!(Declared => Declaration [Statement], |declared| declared.0.declaration);
units!("Timers and coroutines": RoutineUnitBlocks for RoutineAmount => Declared);

macro_rules! derefs {
    ($($wrapper:ty => $inner:ty),*) => {$(
        impl Deref for $wrapper {
            type Target = $inner;

            fn deref(&self) -> &$inner {
                &self.0
            }
        }
    )*};
}

derefs!(TimerName => RoutineRef, CoroutineName => Clauses, TreeName => Clauses, Declared => Clauses);

fn timed(clauses: Clauses, amount: Expr, repeats: bool) -> RoutineAmount {
    Amount::new(amount, move |duration: Duration| {
        clauses.and(move |linker, routine| {
            let timing = body::Timing::link(linker, routine, &duration, repeats);
            body::draft(linker, routine).timing = Some(timing);
        })
    })
}

blocks! {
    "Timers and coroutines":
    /// Starts a timer, or refers to the one of that name. It starts by itself just before Ready.
    "Timer" fn timer(name: Name) -> TimerName {
        TimerName(RoutineRef { family: Family::Timer, name, declaration: None })
    }

    /// Starts a coroutine, or refers to the one of that name. It starts by itself just before Ready.
    "Coroutine" fn coroutine(name: Name) -> CoroutineName {
        CoroutineName(Clauses::new(Family::Coroutine, name))
    }
}

blocks! {
    "Tasks":
    /// Starts a behaviour tree, or refers to the one of that name. It has a coroutine's clauses and controls.
    "BehaviourTree" fn behaviour_tree(name: Name) -> TreeName {
        TreeName(Clauses::new(Family::Tree, name))
    }
}

blocks! {
    "Timers and coroutines":
    impl TimerBlocks for TimerName {
        /// It fires once, after this amount of time.
        "In" fn in_(&self, amount: Expr) -> RoutineAmount {
            timed(Clauses::new(Family::Timer, self.name.clone()), amount, false)
        }

        /// It fires again and again. It never drifts, and fires once for each period that a long frame covers.
        "Every" fn every(&self, amount: Expr) -> RoutineAmount {
            timed(Clauses::new(Family::Timer, self.name.clone()), amount, true)
        }
    }

    impl CoroutineBlocks for CoroutineName {
        /// It elapses after this amount of time. Without one it runs until it is stopped or its `Run` ends.
        "For" fn for_(&self, amount: Expr) -> RoutineAmount {
            timed(self.0.clone(), amount, false)
        }
    }
}
