//! Turns the states of a machine into a flat table, and resolves the names in it.

use std::cell::OnceCell;
use std::rc::Rc;

use luny_core::engine::Lifecycle;
use luny_core::{Value, suggest};
use luny_script::{
    Control, Family, Field, Linker, Name, Outcome, Routine, RoutineState, Run, Slot, Span, Steps, Trigger,
};
use rustc_hash::FxHashMap;

use super::running::{Running, SharedMachine};
use super::table::{Edge, Level, StateCode, Test};
use super::{Cause, MachineRef, Moment, State};
use crate::routines::RootTask;

type Machines = FxHashMap<Routine, (Rc<Running>, FxHashMap<String, usize>)>;
pub(super) type StateRef = Rc<OnceCell<(Rc<Running>, usize)>>;

/// By machine: the name of the state that a `GoTo` has asked for and not yet reached.
#[derive(Default)]
struct Requests(FxHashMap<String, Slot>);

struct Builder<'a> {
    name: &'a Name,
    routine: Routine,
    states: Vec<StateCode>,
    by_name: FxHashMap<String, usize>,
    /// The standings of the outermost states.
    top: Rc<[Field]>,
    may_have_heard: Field,
}

pub(super) fn declare(linker: &mut Linker, name: &Name, states: &[State]) {
    let routine = linker.declare_routine(Family::Machine, name);
    let may_have_heard = linker.scratch_field();
    let mut builder = Builder {
        name,
        routine,
        states: Vec::new(),
        by_name: FxHashMap::default(),
        top: Rc::default(),
        may_have_heard,
    };
    let top = builder.number(linker, states, None, &format!("state {name}"));
    if top.is_empty() {
        linker.error_at(name.span(), "a state machine needs at least one State(\"name\")");
    }
    builder.top = top.iter().map(|index| builder.states[*index].standing).collect();
    let key = format!("machine {name}");
    let any = linker.titled(|| key.clone(), |linker| builder.link_level(linker, states, &top, None, &key));
    let Builder { states, by_name, .. } = builder;
    let machine = Rc::new(Running {
        name: name.as_str().into(),
        routine,
        top: Level { states: top, any },
        states,
        has_moved: linker.scratch_field(),
        may_have_heard,
        site: linker.at(name.span(), Linker::site),
    });
    if machine.can_hear() {
        // A loaded state or an edit may bring an event that was heard.
        let recheck = linker.steps_of(move |run| {
            may_have_heard.set(run, 1.0);
            Ok(())
        });
        linker.on(Trigger::Connect, recheck);
    }
    linker.set_body(routine, SharedMachine(machine.clone()));
    linker.notes::<Machines>().insert(routine, (machine.clone(), by_name));
    // After the script's own Ready, which may set what the first Enter needs.
    linker.postpone(|linker| {
        let enter = linker.steps_of(move |run| {
            machine.settle(run);
            Ok(())
        });
        linker.on(Trigger::Lifecycle(Lifecycle::Ready), enter);
    });
}

fn find(
    linker: &mut Linker,
    machine: &Name,
    known: &FxHashMap<String, usize>,
    state: &Name,
) -> Option<usize> {
    let found = known.get(state.as_str()).copied();
    if found.is_none() {
        let hint = suggest::hint(state.as_str(), known.keys());
        linker.unknown_name(
            state.span(),
            state.as_str(),
            format!("the state machine \"{machine}\" has no state \"{state}\"{hint}"),
        );
    }
    found
}

/// A state of a machine that may be declared further down. It is filled in before the program runs.
pub(super) fn refer(linker: &mut Linker, machine: &MachineRef, state: &Name) -> StateRef {
    let (routine, reference) = (machine.link(linker), StateRef::default());
    let (name, state, filled) = (machine.name.clone(), state.clone(), reference.clone());
    linker.postpone(move |linker| {
        let Some((machine, known)) = linker.notes::<Machines>().remove(&routine) else { return };
        find(linker, &name, &known, &state).inspect(|index| _ = filled.set((machine.clone(), *index)));
        linker.notes::<Machines>().insert(routine, (machine, known));
    });
    reference
}

/// `machine.Start()`. Its first state is entered after the states that a running one is in have exited.
pub(super) fn start(linker: &mut Linker, machine: &MachineRef) -> impl Fn(&Run) -> Outcome + use<> {
    let (routine, callback) = (machine.link(linker), linker.callback());
    linker.postpone(move |linker| {
        let Some((machine, _)) = linker.notes::<Machines>().get(&routine) else { return };
        let machine = machine.clone();
        let enter = linker.steps_of(move |run| {
            machine.settle(run);
            Ok(())
        });
        linker.on_callback(callback, enter);
    });
    move |run| {
        routine.control(run, Control::Start)?;
        run.call_back(callback)
    }
}

/// `machine.GoTo(state)`. An inactive behaviour runs no callback, so the request is also kept for its next Enabled.
pub(super) fn request(
    linker: &mut Linker,
    machine: &MachineRef,
    state: &Name,
) -> impl Fn(&Run) -> Outcome + use<> {
    let (target, callback, site) = (refer(linker, machine, state), linker.callback(), linker.site());
    let key = format!("machine {}", machine.name);
    let known = linker.notes::<Requests>().0.get(&key).copied();
    let requested = known.unwrap_or_else(|| linker.in_part(&key, |linker, _| linker.slot("requested")));
    linker.notes::<Requests>().0.insert(key, requested);
    let name = Value::from(state.as_str());
    // The callback also serves a request that a later one has replaced, so that both states are visited.
    let mut change = |serves_replaced: bool| {
        let (target, name) = (target.clone(), name.clone());
        linker.steps_of(move |run| {
            let latest = requested.get(run);
            if run.is_active() && (latest == name || serves_replaced && latest != Value::Null) {
                if latest == name {
                    requested.set(run, Value::Null);
                }
                target.get().inspect(|(machine, state)| machine.go_to(run, *state, site));
            }
            Ok(())
        })
    };
    let (soon, late) = (change(true), change(false));
    linker.on_callback(callback, soon);
    linker.postpone(|linker| linker.on(Trigger::Lifecycle(Lifecycle::Enabled), late));
    move |run| {
        requested.set(run, name.clone());
        run.call_back(callback)
    }
}

impl Builder<'_> {
    /// Gives every state its index and its flags first, since a transition may lead to any of them.
    fn number(
        &mut self,
        linker: &mut Linker,
        states: &[State],
        parent: Option<usize>,
        path: &str,
    ) -> Vec<usize> {
        let mut level = Vec::new();
        for (state, name) in states.iter().filter_map(|state| Some((state, state.name.as_ref()?))) {
            let (index, key) = (self.states.len(), format!("{path}/{name}"));
            if self.by_name.insert(name.to_string(), index).is_some() {
                linker.error_at(
                    name.span(),
                    format!("the state machine \"{}\" has two states named \"{name}\"", self.name),
                );
            }
            if state.has_history && state.children.is_empty() {
                linker.error_at(
                    name.span(),
                    "History remembers an inner state, so this state needs .States(…)",
                );
            }
            linker.name_state(name);
            let (part, standing) = linker.in_part(&key, |linker, part| (part, linker.choice("standing", 4)));
            self.states.push(StateCode::new(name, key.clone(), part, parent, standing, state.has_history));
            self.states[index].inner.states = self.number(linker, &state.children, Some(index), &key);
            level.push(index);
        }
        level
    }

    /// Links the states of one level, and gives the transitions of its `AnyState`.
    fn link_level(
        &mut self,
        linker: &mut Linker,
        states: &[State],
        level: &[usize],
        parent: Option<usize>,
        key: &str,
    ) -> Vec<Edge> {
        let (mut any, mut indices) = (Vec::new(), level.iter());
        for state in states {
            if let Some(index) = state.name.as_ref().and_then(|_| indices.next()) {
                let title = format!("state {}", self.states[*index].name);
                linker.titled(|| title, |linker| self.link_state(linker, state, *index));
                continue;
            }
            if !state.handlers.is_empty()
                || state.tasks.is_some()
                || !state.children.is_empty()
                || state.has_history
            {
                linker.error(
                    "AnyState holds only transitions, as in AnyState.OnEvent(\"hit\").GoTo(\"stunned\")",
                );
            }
            any.extend(
                linker.in_part(&format!("any state of {key}"), |linker, _| {
                    self.link_edges(linker, state, parent)
                }),
            );
        }
        any
    }

    fn link_state(&mut self, linker: &mut Linker, state: &State, index: usize) {
        let key = self.states[index].key.clone();
        let written = state.name.as_ref().map(Name::span).unwrap_or_default();
        self.states[index].site = linker.at(written, Linker::site);
        let stop = Some(linker.stop_at(written)).filter(|stop| !stop.is_empty());
        self.states[index].handlers[Moment::Enter as usize].extend(stop);
        for (moment, actions) in &state.handlers {
            self.states[index].handlers[*moment as usize].push(linker.steps(actions));
        }
        let tasks = state.tasks.as_ref();
        self.states[index].root =
            tasks.map(|tasks| RootTask::link(linker, self.routine, &format!("tasks of {key}"), tasks));
        self.states[index].edges =
            linker.in_part(&key, |linker, _| self.link_edges(linker, state, Some(index)));
        let inner = self.states[index].inner.states.clone();
        self.states[index].inner.any = self.link_level(linker, &state.children, &inner, Some(index), &key);
    }

    /// `within` is the state that must be active for an event or a press to count.
    fn link_edges(&self, linker: &mut Linker, state: &State, within: Option<usize>) -> Vec<Edge> {
        let standing = within.map(|index| self.states[index].standing);
        let edges = state.transitions.iter().filter_map(|(cause, target)| {
            let test = self.link_test(linker, cause, target, standing);
            let site = linker.at(target.span(), Linker::site);
            let cause_name = match cause {
                Cause::Event(event) => event.constant().map(|event| format!("event {}", event.to_value())),
                Cause::Input(action) => Some(format!("input {action}")),
                _ => None,
            };
            let cause = match cause {
                Cause::Condition(condition) => ("when", condition.written_at()),
                Cause::Event(event) => ("on event", event.written_at()),
                Cause::Input(action) => ("on input", action.span()),
                Cause::Time(_) => ("after a time", Span::default()),
                Cause::Done => ("when done", Span::default()),
            };
            let (stop, target) =
                (linker.stop_at(target.span()), find(linker, self.name, &self.by_name, target)?);
            Some(Edge { test, site, cause_name, target, cause, stop })
        });
        edges.collect()
    }

    fn link_test(&self, linker: &mut Linker, cause: &Cause, target: &Name, standing: Option<Field>) -> Test {
        match cause {
            Cause::Condition(condition) => Test::Condition(linker.operand(condition)),
            Cause::Done => Test::Done,
            Cause::Time(duration) => Test::Time(
                duration.link(linker, self.routine),
                duration.field(linker, &format!("deadline for {target}")),
            ),
            Cause::Event(event) => {
                let heard = linker.choice(&format!("event for {target}"), 2);
                let [value, sender] =
                    ["value", "sender"].map(|what| linker.slot(&format!("{what} for {target}")));
                let top = self.top.clone();
                // Until the first state is entered, any state may turn out to be that.
                let is_early = move |run: &Run| !top.iter().any(|standing| standing.is_set(run));
                let hear = self.hearing(linker, heard, move |run| {
                    if !standing.is_none_or(|standing| is_active(run, standing) || is_early(run)) {
                        return false;
                    }
                    value.set(run, run.scope().arguments.first().cloned().into());
                    sender.set(run, run.scope().other.into());
                    true
                });
                linker.on_event(event, hear);
                Test::Heard(heard, Some([value, sender]))
            }
            Cause::Input(action) => {
                let (heard, input) =
                    (linker.choice(&format!("input for {target}"), 2), linker.input(action, true));
                let routine = self.routine;
                let hear = self.hearing(linker, heard, move |run| {
                    routine.state(run) != RoutineState::Paused
                        && standing.is_none_or(|standing| is_active(run, standing))
                        && run.input(input).pressed
                });
                linker.on_input(input, hear);
                Test::Heard(heard, None)
            }
        }
    }

    fn hearing(&self, linker: &mut Linker, heard: Field, counts: impl Fn(&Run) -> bool + 'static) -> Steps {
        let (routine, may_have_heard) = (self.routine, self.may_have_heard);
        linker.steps_of(move |run| {
            if routine.state(run) != RoutineState::Stopped && counts(run) {
                heard.set(run, 1.0);
                may_have_heard.set(run, 1.0);
                Routine::wake(run);
            }
            Ok(())
        })
    }
}

fn is_active(run: &Run, standing: Field) -> bool {
    standing.get(run) == StateCode::ACTIVE
}
