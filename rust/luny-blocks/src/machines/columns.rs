//! A machine's turn for many instances at once. One that changes state is left to [`Running`].

use luny_core::input::Beat;
use luny_script::{Columns, Mask};

use super::Moment;
use super::running::{Edge, Level, Running, StateCode, Test};

impl Running {
    pub fn compile(&self, columns: &mut Columns, beat: Beat) -> Option<()> {
        self.compile_work(columns, &self.top, beat)?;
        if beat == Beat::Frame { self.compile_edges(columns, &self.top) } else { Some(()) }
    }

    fn activity(&self, columns: &mut Columns, state: usize) -> Option<Mask> {
        columns.field_is(self.states[state].standing, |standing| standing == StateCode::ACTIVE)
    }

    fn compile_work(&self, columns: &mut Columns, level: &Level, beat: Beat) -> Option<()> {
        if level.states.is_empty() {
            return Some(());
        }
        let active: Vec<_> =
            level.states.iter().map(|state| self.activity(columns, *state)).collect::<Option<_>>()?;
        columns.expect_one_of(&active)?;
        level.states.iter().map(|index| &self.states[*index]).zip(active).try_for_each(
            |(state, is_active)| {
                columns.when(is_active, |columns| {
                    for steps in state.in_phase(beat) {
                        columns.stay_awake();
                        columns.steps(steps)?;
                    }
                    if beat == Beat::Frame && state.errand.is_some() {
                        return None;
                    }
                    self.compile_work(columns, &state.inner, beat)
                })
            },
        )
    }

    fn compile_edges(&self, columns: &mut Columns, level: &Level) -> Option<()> {
        level.states.iter().try_for_each(|&state| {
            let is_active = self.activity(columns, state)?;
            columns.when(is_active, |columns| {
                let StateCode { edges, inner, .. } = &self.states[state];
                level.any.iter().try_for_each(|edge| self.compile_edge(columns, state, edge, true))?;
                edges.iter().try_for_each(|edge| self.compile_edge(columns, state, edge, false))?;
                self.compile_edges(columns, inner)
            })
        })
    }

    fn compile_edge(&self, columns: &mut Columns, state: usize, edge: &Edge, is_for_any: bool) -> Option<()> {
        let is_open = match &edge.test {
            Test::Condition(_, written) => {
                columns.stay_awake();
                let holds = columns.condition(written)?;
                match is_for_any {
                    true => {
                        self.activity(columns, edge.target).and_then(|there| columns.and_not(holds, there))?
                    }
                    false => holds,
                }
            }
            Test::Time(length, deadline) => columns.has_reached(length.clock, *deadline)?,
            Test::Heard(heard, _) => {
                return columns
                    .field_is(*heard, |flag| flag != 0.0)
                    .and_then(|heard| columns.refuse_if(heard));
            }
            Test::Done => return is_for_any.then_some(()),
        };
        columns.leave_if(is_open, self.is_bare(state) && self.is_bare(edge.target))
    }

    /// Whether none of the script's blocks run as `state` is entered or left, with those around it and in it.
    fn is_bare(&self, state: usize) -> bool {
        let is_related = |other: &usize| {
            self.lineage(state).any(|it| it == *other) || self.lineage(*other).any(|it| it == state)
        };
        let is_plain = |edge: &Edge| !matches!(&edge.test, Test::Time(length, _) if !length.is_plain());
        self.top.any.iter().all(is_plain)
            && (0..self.states.len()).filter(is_related).map(|index| &self.states[index]).all(|state| {
                let has_handlers = !(state.at(Moment::Enter).is_empty() && state.at(Moment::Exit).is_empty());
                !has_handlers
                    && state.errand.is_none()
                    && state.edges.iter().chain(&state.inner.any).all(is_plain)
            })
    }
}
