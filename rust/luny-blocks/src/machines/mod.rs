//! State machines: how they are written.

mod controls;
mod link;
mod running;
mod table;
mod views;

use std::ops::Deref;

pub use controls::*;
use luny_script::{
    Action, Actions, Declaration, Effects, Expr, Name, Statement, Tasks, Values, blocks, converts, kinds,
    variadic,
};

use crate::duration::{Amount, Duration, units};

#[derive(Clone)]
enum Cause {
    Condition(Expr),
    Event(Expr),
    Input(Name),
    Time(Duration),
    Done,
}

#[derive(Clone, Copy, PartialEq)]
enum Moment {
    Enter,
    Exit,
    Update,
    Heartbeat,
}

/// A state, or `AnyState`, with its transitions.
#[derive(Clone, Default)]
pub struct State {
    /// None for `AnyState`.
    name: Option<Name>,
    handlers: Vec<(Moment, Actions)>,
    tasks: Option<Tasks>,
    transitions: Vec<(Cause, Name)>,
    children: std::sync::Arc<Vec<State>>,
    has_history: bool,
}

variadic! {
    /// Any number of states.
    States of State
}

/// A transition that waits for its `GoTo`.
#[derive(Clone)]
pub struct Transition(State, Cause);

/// The amount of an `After`, which waits for its unit.
pub type TransitionAmount = Amount<Transition>;

/// A state machine, wherever it is declared.
#[derive(Clone)]
pub struct MachineRef {
    name: Name,
    declaration: Option<Declaration>,
}

/// A declared state machine.
#[derive(Clone)]
pub struct Machine(MachineRef, Declaration);

kinds! {
    State: "a state" => "StateMachine(\"ai\", State(\"idle\").Update(…), …)",
    Transition: "a transition without its GoTo" => "State(\"idle\").When(hp < 1).GoTo(\"dead\")",
    TransitionAmount: "an amount of time without its unit" => "State(\"stunned\").After(2).Seconds().GoTo(\"idle\")",
    MachineRef: "a state machine without its states" => "StateMachine(\"ai\", State(\"idle\").Update(…), …)",
    Machine: "a state machine",
}
converts!(Machine => MachineRef, |machine| machine.0);
converts!(Machine => Declaration [Statement], |machine| machine.1);
units!("State machines": TransitionUnitBlocks for TransitionAmount => Transition);

impl Deref for Machine {
    type Target = MachineRef;

    fn deref(&self) -> &MachineRef {
        &self.0
    }
}

impl State {
    fn changed(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut state = self.clone();
        change(&mut state);
        state
    }

    fn at(&self, moment: Moment, actions: Actions) -> Self {
        self.changed(|state| state.handlers.push((moment, actions)))
    }
}

blocks! {
    "State machines":
    /// Refers to the state machine of that name.
    "StateMachine" fn state_machine_named(name: Name) -> MachineRef {
        MachineRef { name, declaration: None }
    }

    /// Declares a state machine. Its first state is entered at Ready.
    "StateMachine" fn state_machine(name: Name, states: States) -> Machine {
        let own_name = name.clone();
        let declaration = Declaration::new(move |linker| link::declare(linker, &own_name, &states.0));
        Machine(MachineRef { name, declaration: Some(declaration.clone()) }, declaration)
    }

    /// A state. Its name is unique in its machine.
    "State" fn state(name: Name) -> State {
        State { name: Some(name), ..State::default() }
    }

    /// Holds transitions that apply in every state beside it, and are tried first. Its `When` does not enter a
    /// state that is active already.
    "AnyState" fn any_state() -> State {
        State::default()
    }
}

blocks! {
    "State machines":
    impl StateBlocks for State {
        /// What happens when the state is entered.
        "Enter" fn enter(&self, actions: Actions) -> State {
            self.at(Moment::Enter, actions)
        }

        /// What happens when the state is left, also at Destroyed. Inner states exit first.
        "Exit" fn exit(&self, actions: Actions) -> State {
            self.at(Moment::Exit, actions)
        }

        /// What happens in every frame while the state is active.
        "Update" fn update(&self, actions: Actions) -> State {
            self.at(Moment::Update, actions)
        }

        /// What happens in every physics step while the state is active.
        "Heartbeat" fn heartbeat(&self, actions: Actions) -> State {
            self.at(Moment::Heartbeat, actions)
        }

        /// Tasks that run once in sequence, from the state's first Update. Leaving the state interrupts them.
        "Run" fn run(&self, tasks: Tasks) -> State {
            self.changed(|state| state.tasks.get_or_insert_default().0.extend(tasks.0))
        }

        /// The states inside this one. Entering it enters the first of them.
        "States" fn states(&self, states: States) -> State {
            self.changed(|state| std::sync::Arc::make_mut(&mut state.children).extend(states.0))
        }

        /// Entering the state goes back to the inner state that was active when it was left.
        "History" fn history(&self) -> State {
            self.changed(|state| state.has_history = true)
        }

        /// A transition for when all the conditions hold.
        "When" fn when(&self, conditions: Values) -> Transition {
            Transition(self.clone(), Cause::Condition(Expr::all(conditions)))
        }

        /// A transition for when the behaviour has received the event. `Enter` sees its `Event.Value` and `Other`.
        "OnEvent" fn on_event(&self, event: Expr) -> Transition {
            Transition(self.clone(), Cause::Event(event))
        }

        /// A transition for when the input action is pressed.
        "OnInput" fn on_input(&self, action: Name) -> Transition {
            Transition(self.clone(), Cause::Input(action))
        }

        /// A transition for when the state has been active for this amount of time.
        "After" fn after(&self, amount: Expr) -> TransitionAmount {
            let state = self.clone();
            Amount::new(amount, move |duration| Transition(state.clone(), Cause::Time(duration)))
        }

        /// A transition for when the state's `Run` has ended, in success or failure.
        "Done" fn done(&self) -> Transition {
            Transition(self.clone(), Cause::Done)
        }
    }

    impl TransitionBlocks for Transition {
        /// The state that the transition leads to. Transitions are tried in order after Update, at most one a frame.
        "GoTo" fn go_to(&self, state: Name) -> State {
            self.0.changed(|own| own.transitions.push((self.1.clone(), state)))
        }
    }

    impl MachineBlocks for MachineRef {
        /// Whether the state is active, itself or through a state inside it.
        "Is" fn is(&self, state: Name) -> Expr {
            let machine = self.clone();
            Expr::native(Effects::Reads, [], move |linker| {
                let state = link::refer(linker, &machine, &state);
                move |run, ()| Ok(state.get().is_some_and(|(machine, state)| machine.is_active(run, *state)))
            })
        }

        /// Changes to the state when the current handler has ended, or in an inactive behaviour at its next Enabled.
        "GoTo" fn go_to(&self, state: Name) -> Action {
            let machine = self.clone();
            Action::linked(move |linker| link::request(linker, &machine, &state))
        }
    }
}
