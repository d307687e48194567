//! A machine as the debugger shows it.

use luny_script::{Run, StateView, TransitionView};

use super::running::Running;
use super::table::{Edge, Test};

impl Running {
    pub fn views(&self, run: &Run) -> Vec<StateView> {
        let views = self.states.iter().enumerate().map(|(index, state)| {
            let (level, is_active) = (
                state.parent.map_or(&self.top, |parent| &self.states[parent].inner),
                self.is_active(run, index),
            );
            let edges = level.any.iter().chain(&state.edges).filter(|_| is_active);
            StateView {
                name: state.name.clone(),
                site: state.site,
                depth: self.lineage(index).count() - 1,
                is_active,
                tasks: state.root.as_ref().map(|root| root.part),
                transitions: edges.map(|edge| self.transition(run, edge)).collect(),
            }
        });
        views.collect()
    }

    fn transition(&self, run: &Run, edge: &Edge) -> TransitionView {
        let remaining = match &edge.test {
            Test::Time(length, deadline) if deadline.is_set(run) => {
                Some((deadline.get(run) - length.clock.now(run)).max(0.0) / length.ticks_in_one)
            }
            _ => None,
        };
        let target = self.states[edge.target].name.clone();
        TransitionView { target, site: edge.site, cause: edge.cause, remaining }
    }
}
