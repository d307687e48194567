//! Starting, stopping and pausing a state machine.

use luny_script::{Action, Control, Expr, Family, Linker, Routine, RoutineState, blocks};

use super::{Machine, MachineRef, link};
use crate::routines::RoutineRef;

impl MachineRef {
    fn routine(&self) -> RoutineRef {
        RoutineRef { family: Family::Machine, name: self.name.clone(), declaration: self.declaration.clone() }
    }

    pub(super) fn link(&self, linker: &mut Linker) -> Routine {
        self.routine().link(linker)
    }
}

blocks! {
    "State machines":
    impl MachineControlBlocks for MachineRef {
        /// Enters its first state when the current handler has ended. One that is running or paused is stopped first.
        "Start" fn start(&self) -> Action {
            let machine = self.clone();
            Action::linked(move |linker| link::start(linker, &machine))
        }

        /// Exits its active states when the current handler has ended, and forgets its history. Until `Start`, it
        /// ignores events and `GoTo`.
        "Stop" fn stop(&self) -> Action {
            self.routine().control(Control::Stop)
        }

        /// Holds it in its state, with its tasks and clocks. It ignores presses, and keeps events for when it resumes.
        "Pause" fn pause(&self) -> Action {
            self.routine().control(Control::Pause)
        }

        /// Lets a paused one go on.
        "Resume" fn resume(&self) -> Action {
            self.routine().control(Control::Resume)
        }

        /// Whether it is running and not paused.
        "IsRunning" fn is_running(&self) -> Expr {
            self.routine().query(|routine, run| routine.state(run) == RoutineState::Running)
        }

        /// Whether it is paused.
        "IsPaused" fn is_paused(&self) -> Expr {
            self.routine().query(|routine, run| routine.state(run) == RoutineState::Paused)
        }
    }

    impl MachineClauseBlocks for Machine {
        /// Its clock, and `Time.Delta` in its states' `Update`, `Heartbeat` and `Run`, ignore the game's time scale.
        "RealTime" fn real_time(&self) -> Machine {
            let name = self.name.clone();
            let declaration = self.1.and(move |linker| {
                let routine = linker.routine(Family::Machine, &name);
                linker.set_real_time(routine);
            });
            Machine(MachineRef { name: self.name.clone(), declaration: Some(declaration.clone()) }, declaration)
        }
    }
}
