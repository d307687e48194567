//! Random trees and machines: against a model, under disruption, across a save and across an edit.

mod edits;
mod formats;
mod game;
mod model;
mod scripts;
mod snapshots;

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use game::{Game, assert_balanced, stimuli};
use luny_blocks::*;
use luny_script::{Job, Outcome, Run, Status, Task, script};
use luny_sim::{Blueprint, Kind, Sim};
use model::Model;
use proptest::prelude::*;
use scripts::{Flavour, plans};

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn trees_and_machines_do_what_the_model_does(plan in plans(Flavour::Modelled), stimuli in stimuli()) {
        let (game, mut model) = (Game::new(Sim::new(), &plan.text()), Model::new(&plan));
        for stimulus in &stimuli {
            prop_assert_eq!(game.apply(stimulus), model.apply(stimulus), "after {:?}", stimulus);
            prop_assert_eq!(game.host.behaviour().state("ai").unwrap(), model.state());
        }
        prop_assert_eq!(game.end(), model.end());
    }

    #[test]
    fn whatever_starts_ends_once_and_optimising_changes_nothing(
        plan in plans(Flavour::Deadly),
        stimuli in stimuli(),
    ) {
        let [log, plain] = [Sim::new, Sim::unoptimised].map(|sim| Game::new(sim(), &plan.text()).play(&stimuli));
        assert_balanced(&log);
        prop_assert_eq!(log, plain);
    }
}

/// Never ends, and asks for no tick.
struct Counter(Arc<AtomicU32>);

impl Job for Counter {
    fn tick(&self, _: &Run) -> Outcome<Status> {
        self.0.fetch_add(1, Ordering::Relaxed);
        Ok(Status::Running)
    }

    fn abort(&self, _: &Run) {}
}

#[test]
fn what_only_waits_for_time_an_event_or_a_signal_is_not_ticked() {
    let ticks = Arc::new(AtomicU32::new(0));
    let shared = ticks.clone();
    let counter = Task::linked("Counter", move |_| Counter(shared.clone()));
    let waits = parallel((
        counter,
        sequence((wait(20).seconds(), Debug.log("seconds"))).repeat(()),
        selector((wait(2000).frames().invert(), wait(2000).heartbeats())),
        sequence((Wait.event("go"), Debug.log("event"))).timeout(1).minutes(),
        sequence((Wait.signal("rang"), Debug.log("signal"))).finally(Debug.log("finally")),
    ));
    let idle = state("idle").run(waits.clone()).after(1).minutes().go_to("idle").on_event("x").go_to("idle");
    for script in
        [script!["tree", behaviour_tree("ai").run(waits)], script!["machine", state_machine("ai", idle)]]
    {
        let sim = Sim::new();
        let host = sim.add(Blueprint::new("Host", Kind::Node2D).signal("rang").script(script));
        sim.frames(2);
        ticks.store(0, Ordering::Relaxed);
        sim.seconds(19.0);
        assert_eq!(ticks.load(Ordering::Relaxed), 0);

        host.send("go", true);
        host.emit("rang", &[]);
        sim.seconds(2.0);
        assert_eq!(sim.take_log(), ["event", "signal", "finally", "seconds"]);
        assert!(ticks.load(Ordering::Relaxed) <= 3);
    }
}
