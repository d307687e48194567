//! Random graphs with random failures, against a model that is written straight from the rules.

use luny_core::module::DependencyKind::{EventBased, Hard, Soft};
use luny_core::module::{Dependency, DependencyKind, ModuleInfo, ModuleState, Version};
use proptest::prelude::*;
use proptest::sample::select;

use super::{Deed, Rig, blow_up, decline};

const START_UP: [&str; 5] = ["validate", "receive_dependencies", "initialize", "start", "enable"];

#[derive(Clone, Debug)]
struct Plan {
    id: usize,
    priority: i64,
    version: u64,
    /// The other's id, the kind, and the oldest version that will do.
    needs: Vec<(usize, DependencyKind, u64)>,
    /// The step that goes wrong, and whether by a panic.
    fault: Option<(&'static str, bool)>,
}

impl Plan {
    fn module(&self) -> (ModuleInfo, Option<(&'static str, Deed)>) {
        let info =
            ModuleInfo::new(self.name()).priority(self.priority).version(Version::new(self.version, 0, 0));
        let info = self.needs.iter().fold(info, |info, &(id, kind, oldest)| {
            info.depends_on(Dependency::new(format!("m{id}"), kind).at_least(Version::new(oldest, 0, 0)))
        });
        let deed = |(step, panics): (&'static str, bool)| {
            let can_fail = ["validate", "initialize", "start"].contains(&step);
            (step, Box::new(if panics || !can_fail { blow_up } else { decline }) as Deed)
        };
        (info, self.fault.map(deed))
    }

    fn name(&self) -> String {
        format!("m{}", self.id)
    }

    fn fails_in(&self, step: &str) -> bool {
        self.fault.is_some_and(|(when, _)| when == step)
    }

    fn follows(&self, other: &Self) -> bool {
        let is_met =
            |&(id, kind, oldest): &_| kind != EventBased && id == other.id && other.version >= oldest;
        self.needs.iter().any(is_met)
    }

    fn lacks_something(&self, all: &[Self]) -> bool {
        let is_there = |id, oldest| all.iter().any(|other| other.id == id && other.version >= oldest);
        self.needs.iter().any(|&(id, kind, oldest)| kind == Hard && !is_there(id, oldest))
    }
}

/// With `is_wild`, dependencies may be missing, too old or circular. The ids are shuffled, so that
/// neither they nor the order of discovery give the answer away.
fn plans(is_wild: bool, faults: &'static [&'static str]) -> impl Strategy<Value = Vec<Plan>> {
    let need = (0..9_usize, select(&[Hard, Soft, EventBased][..]), 1..3_u64);
    let fault = prop::option::weighted(0.15, (0..START_UP.len(), any::<bool>()));
    let module = (-1..2_i64, 1..3_u64, prop::collection::vec(need, 0..3), fault);
    let ids = Just((0..9).collect::<Vec<usize>>()).prop_shuffle();
    let build = move |(modules, ids): (Vec<_>, Vec<usize>)| {
        let plan =
            |(rank, (priority, version, needs, fault)): (usize, (_, _, Vec<_>, Option<(usize, _)>))| {
                let tame = |(other, kind, oldest): (usize, _, _)| match kind {
                    _ if is_wild || kind == EventBased => Some((ids[other], kind, oldest)),
                    _ => Some((ids[other.checked_rem(rank)?], kind, if kind == Hard { 1 } else { oldest })),
                };
                let mut needs: Vec<_> = needs.into_iter().filter_map(tame).collect();
                needs.dedup_by_key(|need| need.0);
                let fault = fault.and_then(|(step, panics)| Some((*faults.get(step)?, panics)));
                Plan { id: ids[rank], priority, version, needs, fault }
            };
        modules.into_iter().enumerate().map(plan).collect::<Vec<_>>()
    };
    (prop::collection::vec(module, 1..9), ids).prop_map(build).prop_shuffle()
}

/// `None` for a cycle.
fn order(plans: &[Plan]) -> Option<Vec<&Plan>> {
    let mut waiting: Vec<&Plan> = plans.iter().collect();
    let mut order = Vec::new();
    while !waiting.is_empty() {
        let free = waiting.iter().filter(|plan| !waiting.iter().any(|other| plan.follows(other)));
        let next = *free.min_by_key(|plan| (plan.priority, plan.id))?;
        waiting.retain(|plan| plan.id != next.id);
        order.push(next);
    }
    Some(order)
}

fn lines<'a>(step: &'a str, plans: impl Iterator<Item = &'a &'a Plan>) -> impl Iterator<Item = String> {
    plans.map(move |plan| format!("{step} {}", plan.name()))
}

/// The calls of start-up, and the module that ends it early.
fn start_up<'a>(order: &[&'a Plan]) -> (Vec<String>, Option<&'a Plan>) {
    let mut trace = Vec::new();
    let (mut initialized, mut enabled) = (Vec::new(), Vec::new());
    for (step, &plan) in START_UP.iter().flat_map(|&step| order.iter().map(move |plan| (step, plan))) {
        trace.push(format!("{step} {}", plan.name()));
        if plan.fails_in(step) {
            trace.extend(
                lines("disable", enabled.iter().rev()).chain(lines("shutdown", initialized.iter().rev())),
            );
            return (trace, Some(plan));
        }
        match step {
            "receive_dependencies" => {
                let had = |id| order.iter().any(|other| other.id == id && plan.follows(other));
                let present = plan.needs.iter().filter(|need| had(need.0));
                trace.extend(present.map(|need| format!("{} has m{}", plan.name(), need.0)));
            }
            "initialize" => initialized.push(plan),
            "enable" => enabled.push(plan),
            _ => {}
        }
    }
    (trace, None)
}

fn with_hard_dependents(plans: &[Plan], mut failed: Vec<usize>) -> Vec<usize> {
    for _ in plans {
        let needs_failed =
            |plan: &&Plan| plan.needs.iter().any(|need| need.1 == Hard && failed.contains(&need.0));
        failed.extend(plans.iter().filter(needs_failed).map(|plan| plan.id).collect::<Vec<_>>());
    }
    failed
}

proptest! {
    #![proptest_config(crate::seeded(512))]

    #[test]
    fn start_up_follows_the_order_and_a_failure_undoes_it(plans in plans(false, &START_UP)) {
        let rig = Rig::new(plans.iter().map(Plan::module));
        let (trace, culprit) = start_up(&order(&plans).unwrap());
        let outcome = rig.start();
        prop_assert_eq!(rig.take_trace(), trace.clone());
        prop_assert_eq!(outcome.is_err(), culprit.is_some());
        let failed = with_hard_dependents(&plans, culprit.iter().map(|plan| plan.id).collect());
        for plan in &plans {
            let state = rig.state(&plan.name());
            prop_assert_eq!(state == ModuleState::Error, failed.contains(&plan.id));
            prop_assert_eq!(state == ModuleState::Enabled, culprit.is_none());
            let was_undone = trace.contains(&format!("shutdown {}", plan.name()));
            prop_assert_eq!(state == ModuleState::Shutdown, was_undone && !failed.contains(&plan.id));
        }
        if let (Some(culprit), Err(message)) = (culprit, outcome) {
            let opening = format!("module \"{}\"", culprit.name());
            prop_assert!(message.starts_with(&opening));
            rig.dispatcher.update(0.0);
            rig.dispatcher.shutdown();
            prop_assert!(rig.take_trace().is_empty() && rig.sim.take_log().is_empty());
        }
    }

    #[test]
    fn an_unsound_graph_initializes_nothing(plans in plans(true, &[])) {
        let rig = Rig::new(plans.iter().map(Plan::module));
        let lacking: Vec<usize> = plans.iter().filter(|plan| plan.lacks_something(&plans)).map(|plan| plan.id).collect();
        let outcome = rig.start();
        prop_assert_eq!(outcome.is_ok(), lacking.is_empty() && order(&plans).is_some());
        let Err(message) = outcome else { return Ok(()) };
        prop_assert!(rig.take_trace().iter().all(|line| line.starts_with("validate")));
        let is_named = |plan: &&Plan| message.contains(&format!("\"{}\"", plan.name()));
        let named: Vec<Plan> = plans.iter().filter(is_named).cloned().collect();
        prop_assert!(lacking.iter().all(|id| named.iter().any(|plan| plan.id == *id)), "{}", message);
        prop_assert!(!lacking.is_empty() || order(&named).is_none(), "no cycle in: {}", message);
        let culprits = if lacking.is_empty() { named.iter().map(|plan| plan.id).collect() } else { lacking };
        let failed = with_hard_dependents(&plans, culprits);
        for plan in &plans {
            prop_assert_eq!(rig.state(&plan.name()) == ModuleState::Error, failed.contains(&plan.id));
        }
        let rediscovered = Rig::new(plans.iter().rev().map(Plan::module));
        prop_assert_eq!(rediscovered.start(), Err(message));
    }

    #[test]
    fn switching_keeps_the_order_and_shutdown_reverses_it(
        plans in plans(false, &["heartbeat", "update", "late_update", "disable", "shutdown"]),
        switches in prop::collection::vec((0..9_usize, any::<bool>()), 0..12),
    ) {
        let rig = Rig::new(plans.iter().map(Plan::module));
        rig.start().unwrap();
        rig.take_trace();
        let order = order(&plans).unwrap();
        let mut states = vec![ModuleState::Enabled; order.len()];
        let (mut trace, mut panics) = (Vec::new(), 0);
        let mut visit = |step: &str, plan: &Plan, next: ModuleState| {
            trace.push(format!("{step} {}", plan.name()));
            panics += usize::from(plan.fails_in(step));
            if plan.fails_in(step) { ModuleState::Error } else { next }
        };
        for (index, is_on) in switches {
            let (plan, state) = (order[index % order.len()], &mut states[index % order.len()]);
            let outcome = rig.dispatcher.set_enabled_by_id(&plan.name(), is_on);
            prop_assert_eq!(outcome.is_err(), *state == ModuleState::Error);
            *state = match (*state, is_on) {
                (ModuleState::Disabled, true) => visit("enable", plan, ModuleState::Enabled),
                (ModuleState::Enabled, false) => visit("disable", plan, ModuleState::Disabled),
                (unchanged, _) => unchanged,
            };
            rig.dispatcher.heartbeat(0.0);
            rig.dispatcher.update(0.0);
            rig.dispatcher.late_update(0.0);
            for step in ["heartbeat", "update", "late_update"] {
                for (plan, state) in order.iter().zip(&mut states).filter(|(_, state)| **state == ModuleState::Enabled) {
                    *state = visit(step, plan, *state);
                }
            }
            prop_assert_eq!(&rig.dispatcher.modules().map(|(_, state)| state).collect::<Vec<_>>(), &states);
        }
        rig.dispatcher.shutdown();
        rig.dispatcher.shutdown();
        for (plan, _) in order.iter().zip(&states).rev().filter(|(_, state)| **state == ModuleState::Enabled) {
            visit("disable", plan, ModuleState::Disabled);
        }
        for plan in order.iter().rev() {
            visit("shutdown", plan, ModuleState::Shutdown);
        }
        prop_assert_eq!(rig.sim.take_log().len(), panics);
        prop_assert_eq!(rig.take_trace(), trace);
    }
}
