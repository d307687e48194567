//! How a state machine runs. Each state has one field of its own, so that saved state knows it by name.

use std::rc::Rc;

use luny_core::Text;
use luny_core::input::Beat;
use luny_script::{
    Columns, Expr, Field, Name, Operand, PartId, Routine, RoutineBody, Run, Site, Slot, Steps,
};

use super::Moment;
use crate::duration::Length;
use crate::routines::Errand;

pub(super) enum Test {
    Condition(Operand<bool>, Expr),
    /// With the deadline, which is zero until it has been read.
    Time(Length, Field),
    /// With an event's value and sender.
    Heard(Field, Option<[Slot; 2]>),
    Done,
}

pub(super) struct Edge {
    pub test: Test,
    /// Names the event or press that it waits for. One of those makes one transition, however many wait for it.
    pub occasion: Option<String>,
    pub target: usize,
    pub site: Site,
}

/// The states beside each other, of which one is active.
#[derive(Default)]
pub(super) struct Level {
    pub states: Vec<usize>,
    pub any: Vec<Edge>,
}

pub(super) struct StateCode {
    name: Text,
    pub key: String,
    part: PartId,
    parent: Option<usize>,
    /// Zero or one of the constants below.
    pub standing: Field,
    has_history: bool,
    /// By [`Moment`].
    pub handlers: [Vec<Steps>; 4],
    pub errand: Option<Errand>,
    pub edges: Vec<Edge>,
    pub inner: Level,
}

impl StateCode {
    pub const ACTIVE: f64 = 1.0;
    /// It was active when its parent, which has a history, was left.
    const REMEMBERED: f64 = 2.0;
    /// A transition leads to or through it. That lasts only if the behaviour is disabled on the way.
    const AWAITED: f64 = 3.0;

    #[inline]
    pub fn in_phase(&self, beat: Beat) -> &[Steps] {
        self.at(if beat == Beat::Frame { Moment::Update } else { Moment::Heartbeat })
    }

    pub fn new(
        name: &Name,
        key: String,
        part: PartId,
        parent: Option<usize>,
        standing: Field,
        has_history: bool,
    ) -> Self {
        let (handlers, errand, edges, inner) = Default::default();
        Self {
            name: name.as_str().into(),
            key,
            part,
            parent,
            standing,
            has_history,
            handlers,
            errand,
            edges,
            inner,
        }
    }
}

pub(super) struct Running {
    pub name: Text,
    pub top: Level,
    pub states: Vec<StateCode>,
    /// Whether it has changed state since its turn began.
    pub has_moved: Field,
    pub site: Site,
}

impl Edge {
    fn arm(&self, run: &Run) {
        if let Test::Time(length, deadline) = &self.test {
            /// For an amount that could not be read.
            const NEVER: f64 = 1e40;
            deadline.set(run, run.guard(self.site, || length.deadline(run)).unwrap_or(NEVER));
        }
    }

    fn forget(&self, run: &Run) {
        match &self.test {
            Test::Heard(heard, slots) if heard.replace(run, false) => {
                slots.iter().flatten().for_each(|slot| slot.set(run, luny_core::Value::Null));
            }
            Test::Time(_, deadline) => deadline.set(run, 0.0),
            _ => {}
        }
    }
}

impl Running {
    #[inline]
    pub fn is_active(&self, run: &Run, state: usize) -> bool {
        self.states[state].standing.get(run) == StateCode::ACTIVE
    }

    #[inline]
    fn standing_as(&self, run: &Run, level: &Level, standing: f64) -> Option<&StateCode> {
        level
            .states
            .iter()
            .map(|index| &self.states[*index])
            .find(|state| state.standing.get(run) == standing)
    }

    #[inline]
    fn active(&self, run: &Run, level: &Level) -> Option<&StateCode> {
        self.standing_as(run, level, StateCode::ACTIVE)
    }

    /// A state and those that hold it, innermost first.
    pub fn lineage(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |state| self.states[*state].parent)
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
        state.errand.iter().for_each(|errand| errand.reset(run));
        if state.standing.get(run) != StateCode::ACTIVE {
            return;
        }
        let is_remembered = state.parent.is_some_and(|parent| self.states[parent].has_history);
        state.standing.set(run, if is_remembered { StateCode::REMEMBERED } else { 0.0 });
        state.edges.iter().chain(&state.inner.any).for_each(|edge| edge.forget(run));
        state.at(Moment::Exit).iter().for_each(|steps| _ = steps.attempt(run));
    }

    /// Enters states until one without inner states is active: those awaited, else remembered, else first.
    fn descend(&self, run: &Run) {
        let mut level = &self.top;
        while let Some(first) = level.states.first().filter(|_| run.is_active()) {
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
        if self.is_unsettled(run) {
            self.finish_change(run, self.innermost(run), self.site);
        }
    }

    /// Leaves every state that does not hold `target`, and `target` itself, then enters it.
    pub fn go_to(&self, run: &Run, target: usize, site: Site) {
        if self.is_unsettled(run) {
            let awaited = self.states.iter().filter(|state| state.standing.get(run) == StateCode::AWAITED);
            awaited.for_each(|state| state.standing.set(run, 0.0));
        }
        let from = self.innermost(run);
        let way = || self.lineage(target);
        let holds_target =
            |state: &StateCode| way().skip(1).any(|index| std::ptr::eq(&self.states[index], state));
        self.chain(run).find(|state| !holds_target(state)).inspect(|state| self.exit(run, state));
        for index in way().take_while(|index| !self.is_active(run, *index)) {
            self.states[index].standing.set(run, StateCode::AWAITED);
        }
        self.finish_change(run, from, site);
    }

    #[inline]
    fn is_open(&self, run: &Run, edge: &Edge, state: &StateCode, is_for_any: bool) -> bool {
        match &edge.test {
            Test::Condition(condition, _) => {
                Routine::stay_awake(run, Beat::Frame);
                !(is_for_any && self.is_active(run, edge.target))
                    && run.guard(edge.site, || condition.get(run)).unwrap_or(false)
            }
            Test::Time(length, deadline) => {
                // An edit may have added the transition to a state that was active.
                (!deadline.is_set(run)).then(|| edge.arm(run));
                length.clock.has_reached(run, deadline.get(run))
            }
            Test::Heard(heard, _) => heard.replace(run, false),
            Test::Done => state.errand.as_ref().map_or(!is_for_any, |errand| errand.is_done.is_set(run)),
        }
    }

    fn take(&self, run: &Run, edge: &Edge) {
        if edge.occasion.is_some() {
            let within = self.chain(run).flat_map(|state| state.edges.iter().chain(&state.inner.any));
            let rivals = within.chain(&self.top.any).filter(|other| other.occasion == edge.occasion);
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

    /// Runs the active states' handlers and tasks. Returns whether transitions are to be tried.
    #[inline]
    fn work(&self, run: &Run, beat: Beat) -> bool {
        let mut level = &self.top;
        while !level.states.is_empty() {
            let Some(state) = self.active(run, level) else {
                self.settle(run);
                return false;
            };
            for steps in state.in_phase(beat) {
                Routine::stay_awake(run, beat);
                steps.attempt(run);
                if !self.goes_on(run) {
                    return false;
                }
            }
            if let Some(errand) = state.errand.as_ref().filter(|_| beat == Beat::Frame) {
                errand.tick(run);
                if !self.goes_on(run) {
                    return false;
                }
            }
            level = &state.inner;
        }
        beat == Beat::Frame
    }
}

pub(super) struct SharedMachine(pub Rc<Running>);

impl RoutineBody for SharedMachine {
    fn advance(&self, run: &Run, beat: Beat) {
        let machine = &*self.0;
        machine.has_moved.set(run, 0.0);
        if !machine.work(run, beat) {
            return;
        }
        let mut level = &machine.top;
        while let Some(state) = machine.active(run, level) {
            let for_any = level.any.iter().find(|edge| machine.is_open(run, edge, state, true));
            if let Some(edge) =
                for_any.or_else(|| state.edges.iter().find(|edge| machine.is_open(run, edge, state, false)))
            {
                run.is_active().then(|| machine.take(run, edge));
                return;
            }
            level = &state.inner;
        }
    }

    fn compile(&self, columns: &mut Columns, beat: Beat) -> Option<()> {
        self.0.compile(columns, beat)
    }

    fn clean_up(&self, run: &Run) {
        self.0.active(run, &self.0.top).inspect(|state| self.0.exit(run, state));
    }

    fn retire(&self, run: &Run, is_kept: &dyn Fn(PartId) -> bool) {
        self.0.chain(run).find(|state| !is_kept(state.part)).inspect(|state| self.0.exit(run, state));
        self.0.chain(run).flat_map(|state| &state.errand).for_each(|errand| errand.retire(run, is_kept));
    }

    fn active_states(&self, run: &Run) -> Vec<Text> {
        self.0.chain(run).map(|state| state.name.clone()).collect()
    }
}
