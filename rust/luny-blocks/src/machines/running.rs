//! How a state machine runs. Each state has one field of its own, so that saved state knows it by name.

use std::ops::ControlFlow::{self, Break, Continue};
use std::rc::Rc;

use luny_core::Text;
use luny_core::input::Beat;
use luny_script::{Field, PartId, Routine, RoutineBody, RoutineState, Run, Site, StateView};

use super::Moment;
use super::table::{Edge, Level, StateCode, Test};

pub(super) struct Running {
    pub name: Text,
    pub routine: Routine,
    pub top: Level,
    pub states: Vec<StateCode>,
    /// Whether it has changed state since its turn began.
    pub has_moved: Field,
    /// Set whenever a transition hears its event or press, so that most turns need not look for one.
    pub may_have_heard: Field,
    pub site: Site,
}

impl Running {
    #[inline]
    pub fn is_active(&self, run: &Run, state: usize) -> bool {
        self.states[state].standing.is(run, StateCode::ACTIVE)
    }

    #[inline]
    fn standing_as(&self, run: &Run, level: &Level, standing: f64) -> Option<&StateCode> {
        level.states.iter().map(|index| &self.states[*index]).find(|state| state.standing.is(run, standing))
    }

    #[inline]
    fn active(&self, run: &Run, level: &Level) -> Option<&StateCode> {
        self.standing_as(run, level, StateCode::ACTIVE)
    }

    fn is_stopped(&self, run: &Run) -> bool {
        self.routine.state(run) == RoutineState::Stopped
    }

    /// A state and those that hold it, innermost first.
    pub fn lineage(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |state| self.states[*state].parent)
    }

    /// Whether `inner` is inside `state`, which a transition to it therefore does not leave.
    fn holds(&self, state: &StateCode, inner: usize) -> bool {
        self.lineage(inner).skip(1).any(|index| std::ptr::eq(&self.states[index], state))
    }

    pub fn can_hear(&self) -> bool {
        let mut edges = self.states.iter().flat_map(StateCode::own_edges).chain(&self.top.any);
        edges.any(|edge| matches!(edge.test, Test::Heard(..)))
    }

    /// Whether an event or a press that has been heard is about to take the machine out of `state`.
    #[inline(always)]
    fn has_ended(&self, run: &Run, state: &StateCode) -> bool {
        self.may_have_heard.is_set(run) && self.heard(run).is_some_and(|edge| !self.holds(state, edge.target))
    }

    #[cold]
    fn heard<'a>(&'a self, run: &'a Run) -> Option<&'a Edge> {
        let mut edges = self.top.any.iter().chain(self.chain(run).flat_map(StateCode::own_edges));
        let heard = edges.find(|edge| matches!(edge.test, Test::Heard(heard, _) if heard.is_set(run)));
        self.may_have_heard.replace(run, heard.is_some());
        heard
    }

    /// The active states, outermost first.
    fn chain<'a>(&'a self, run: &'a Run) -> impl Iterator<Item = &'a StateCode> {
        std::iter::successors(self.active(run, &self.top), |state| self.active(run, &state.inner))
    }

    fn innermost(&self, run: &Run) -> Option<Text> {
        self.chain(run).last().map(|state| state.name.clone())
    }

    /// A state counts as left before its Exit runs, so that being destroyed in there does not run it again.
    fn exit(&self, run: &Run, state: &StateCode) {
        self.active(run, &state.inner).inspect(|inner| self.exit(run, inner));
        state.root.iter().for_each(|root| root.reset(run));
        if state.standing.get(run) != StateCode::ACTIVE {
            return;
        }
        let is_remembered = state.parent.is_some_and(|parent| self.states[parent].has_history);
        state.standing.set(run, if is_remembered { StateCode::REMEMBERED } else { 0.0 });
        state.own_edges().for_each(|edge| edge.forget(run));
        state.at(Moment::Exit).iter().for_each(|steps| _ = steps.attempt(run));
    }

    /// Enters states until one without inner states is active: those awaited, else remembered, else first.
    fn descend(&self, run: &Run) {
        let mut level = &self.top;
        while let Some(first) = level.states.first().filter(|_| run.is_active() && !self.is_stopped(run)) {
            if let Some(state) = self.active(run, level) {
                level = &state.inner;
                continue;
            }
            let chosen = [StateCode::AWAITED, StateCode::REMEMBERED]
                .into_iter()
                .find_map(|standing| self.standing_as(run, level, standing));
            let state = chosen.unwrap_or(&self.states[*first]);
            level.states.iter().for_each(|index| self.states[*index].standing.set(run, 0.0));
            state.standing.set(run, StateCode::ACTIVE);
            state.at(Moment::Enter).iter().for_each(|steps| _ = run.is_active() && steps.attempt(run));
            state.edges.iter().chain(&level.any).for_each(|edge| edge.arm(run));
            level = &state.inner;
        }
    }

    fn finish_change(&self, run: &Run, from: Option<Text>, site: Site) {
        self.descend(run);
        if from.is_none() {
            let others = self.states.iter().filter(|state| state.standing.get(run) != StateCode::ACTIVE);
            others.flat_map(StateCode::own_edges).for_each(|edge| edge.forget(run));
        }
        self.has_moved.set(run, 1.0);
        Routine::wake(run);
        let reached = self.chain(run).last().filter(|state| state.inner.states.is_empty());
        if let Some((behaviour, StateCode { name: to, .. })) = run.host_id().zip(reached) {
            let from = from.as_deref().unwrap_or_default();
            run.note(site, || format!("{}: {from} → {to}", self.name));
            run.engine().state_changed(behaviour, &self.name, from, to);
        }
    }

    fn is_unsettled(&self, run: &Run) -> bool {
        self.chain(run).last().is_none_or(|state| !state.inner.states.is_empty())
    }

    /// Enters what is missing: at Ready, and after an edit or a load has taken a state away.
    pub fn settle(&self, run: &Run) {
        if self.is_unsettled(run) && !self.is_stopped(run) {
            self.finish_change(run, self.innermost(run), self.site);
        }
    }

    /// Leaves every state that does not hold `target`, and `target` itself, then enters it.
    pub fn go_to(&self, run: &Run, target: usize, site: Site) {
        if self.is_stopped(run) {
            return;
        }
        if self.is_unsettled(run) {
            let awaited = self.states.iter().filter(|state| state.standing.get(run) == StateCode::AWAITED);
            awaited.for_each(|state| state.standing.set(run, 0.0));
        }
        let from = self.innermost(run);
        if let Some(state) = self.chain(run).find(|state| !self.holds(state, target)) {
            self.exit(run, state);
        }
        for index in self.lineage(target).take_while(|index| !self.is_active(run, *index)) {
            self.states[index].standing.set(run, StateCode::AWAITED);
        }
        self.finish_change(run, from, site);
    }

    #[inline(always)]
    fn is_open(&self, run: &Run, edge: &Edge, state: &StateCode, is_for_any: bool) -> bool {
        match &edge.test {
            Test::Condition(condition) => {
                Routine::stay_awake(run, Beat::Frame);
                !(is_for_any && self.is_active(run, edge.target)) && condition.holds(run, edge.site)
            }
            Test::Time(length, deadline) => edge.is_due(run, length, *deadline),
            Test::Heard(heard, _) => heard.replace(run, false),
            Test::Done => state.root.as_ref().map_or(!is_for_any, |root| root.is_done.is_set(run)),
        }
    }

    #[inline(always)]
    #[expect(clippy::manual_find, reason = "`find` is not inlined, which costs a call in every turn")]
    fn first_open<'a>(
        &self,
        run: &Run,
        edges: &'a [Edge],
        state: &StateCode,
        is_for_any: bool,
    ) -> Option<&'a Edge> {
        for edge in edges {
            if self.is_open(run, edge, state, is_for_any) {
                return Some(edge);
            }
        }
        None
    }

    #[inline(never)]
    fn take(&self, run: &Run, edge: &Edge) {
        edge.stop.attempt(run);
        if edge.cause_name.is_some() {
            let within = self.chain(run).flat_map(StateCode::own_edges);
            let rivals = within.chain(&self.top.any).filter(|other| other.cause_name == edge.cause_name);
            rivals.for_each(|rival| rival.forget(run));
        }
        let Test::Heard(_, Some([value, sender])) = &edge.test else {
            return self.go_to(run, edge.target, edge.site);
        };
        let (arguments, mut scope) = ([value.get(run)], *run.scope());
        (scope.arguments, scope.other) = (&arguments, sender.get(run).as_object());
        [value, sender].iter().for_each(|slot| slot.set(run, luny_core::Value::Null));
        self.go_to(&run.with(&scope), edge.target, edge.site);
    }

    /// Ends a handler. Returns whether the machine is still where it was and may go on.
    #[inline(always)]
    fn goes_on(&self, run: &Run) -> bool {
        run.end_handler() && !self.has_moved.is_set(run) && !Routine::is_halted(run)
    }

    /// Runs one active state's handlers and tasks. A break says whether transitions are to be tried.
    #[inline(always)]
    fn work_in(&self, run: &Run, state: &StateCode, beat: Beat) -> ControlFlow<bool> {
        for steps in state.in_phase(beat) {
            Routine::stay_awake(run, beat);
            if self.has_ended(run, state) {
                return Break(beat == Beat::Frame);
            }
            steps.attempt(run);
            if !self.goes_on(run) {
                return Break(false);
            }
        }
        if let Some(root) = state.root.as_ref().filter(|_| beat == Beat::Frame) {
            if self.has_ended(run, state) {
                return Break(true);
            }
            root.tick(run);
            if !self.goes_on(run) {
                return Break(false);
            }
        }
        Continue(())
    }

    /// Takes the first open transition out of the active `state` of `level`. Returns whether there was one.
    #[inline(always)]
    fn leave(&self, run: &Run, level: &Level, state: &StateCode) -> bool {
        let open = match self.first_open(run, &level.any, state, true) {
            None => self.first_open(run, &state.edges, state, false),
            open => open,
        };
        if let Some(edge) = open.filter(|_| run.is_active()) {
            self.take(run, edge);
        }
        open.is_some()
    }

    /// The turn of all active states, outermost first.
    #[inline(never)]
    fn advance_levels(&self, run: &Run, beat: Beat) {
        let mut level = &self.top;
        while !level.states.is_empty() {
            let Some(state) = self.active(run, level) else { return self.settle(run) };
            match self.work_in(run, state, beat) {
                Continue(()) => level = &state.inner,
                Break(true) => break,
                Break(false) => return,
            }
        }
        if beat == Beat::Frame {
            self.leave_any(run);
        }
    }

    #[inline(never)]
    fn leave_any(&self, run: &Run) {
        let mut level = &self.top;
        while let Some(state) = self.active(run, level).filter(|state| !self.leave(run, level, state)) {
            level = &state.inner;
        }
    }
}

pub(super) struct SharedMachine(pub Rc<Running>);

impl RoutineBody for SharedMachine {
    fn advance(&self, run: &Run, beat: Beat) {
        let machine = &*self.0;
        machine.has_moved.set(run, 0.0);
        // Most states have no inner ones, and then need no walk over the levels.
        let is_alone = |state: &&StateCode| beat == Beat::Frame && state.inner.states.is_empty();
        let Some(state) = machine.active(run, &machine.top).filter(is_alone) else {
            return machine.advance_levels(run, beat);
        };
        match machine.work_in(run, state, Beat::Frame) {
            Break(false) => {}
            _ if state.standing.is(run, StateCode::ACTIVE) => _ = machine.leave(run, &machine.top, state),
            _ => machine.leave_any(run),
        }
    }

    fn clean_up(&self, run: &Run) {
        self.0.active(run, &self.0.top).inspect(|state| self.0.exit(run, state));
        self.0.states.iter().for_each(|state| state.standing.set(run, 0.0));
        self.0.top.any.iter().for_each(|edge| edge.forget(run));
    }

    fn retire(&self, run: &Run, is_kept: &dyn Fn(PartId) -> bool) {
        self.0.chain(run).find(|state| !is_kept(state.part)).inspect(|state| self.0.exit(run, state));
        self.0.chain(run).flat_map(|state| &state.root).for_each(|root| root.retire(run, is_kept));
    }

    fn active_states(&self, run: &Run) -> Vec<Text> {
        self.0.chain(run).map(|state| state.name.clone()).collect()
    }

    fn states(&self, run: &Run) -> Vec<StateView> {
        self.0.views(run)
    }
}
