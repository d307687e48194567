//! Live edits.

use luny_sim::Sim;
use proptest::prelude::*;
use proptest::sample::Index;

use super::game::{Game, Stimulus, assert_balanced, stimuli};
use super::scripts::{Flavour, plans};

proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    fn an_edit_that_only_adds_things_changes_nothing_else(
        plan in plans(Flavour::Unruly),
        stimuli in stimuli(),
        cut: Index,
    ) {
        let (before, after) = stimuli.split_at(1 + cut.index(stimuli.len()));
        let mut game = Game::new(Sim::new(), &plan.text());
        let log = game.apply_all(before);
        game.edit(&format!("Var[\"new\"] = 1; Coroutine(\"new\").Run(Wait(1).Seconds())\n{}", plan.text()));
        prop_assert_eq!([log, game.play(after)].concat(), Game::new(Sim::new(), &plan.text()).play(&stimuli));
    }

    #[test]
    fn whatever_an_edit_takes_away_ends_once(rounds in prop::collection::vec((plans(Flavour::Deadly), stimuli()), 2..4)) {
        let (mut game, mut log) = (Game::new(Sim::new(), ""), Vec::new());
        for (plan, stimuli) in &rounds {
            game.edit(&plan.text());
            log.extend(game.apply_all(stimuli));
        }
        assert_balanced(&[log, game.end()].concat());
    }
}

/// What is printed in the `after` frames that follow an edit.
fn edited(old: &str, before: u32, new: &str, after: u32) -> (Game, Vec<String>) {
    let mut game = Game::new(Sim::new(), old);
    game.apply(&Stimulus::Frames(before));
    game.edit(new);
    let log = game.apply(&Stimulus::Frames(after));
    (game, log)
}

#[test]
fn variables_timers_and_states_are_kept_by_name() {
    let (game, log) = edited(
        r#"var n = Var.Define("n", 0); On.Update(n += 1)
           Timer("t").In(5).Frames()
           StateMachine("ai", State("a").After(1).Frames().GoTo("b"), State("b").After(6).Frames().GoTo("a"))"#,
        3,
        r#"var n = Var.Define("n", 50); On.Update(n += 10); On.Awake(Debug.Log("awake")); On.Ready(Debug.Log("ready"))
           StateMachine("ai", State("b").Enter(Debug.Log("b")).After(6).Frames().GoTo("a"), State("a").Enter(Debug.Log($"a {n}")))
           Timer("t").In(5).Frames().Started(Debug.Log("started")).Do(Debug.Log($"t {n}"))"#,
        4,
    );
    assert_eq!(log, ["t 23", "a 43"]);
    assert_eq!(game.host.behaviour().state("ai").unwrap(), "a");
}

#[test]
fn what_is_gone_is_cleaned_up_by_the_old_script() {
    let (_, log) = edited(
        r#"Timer("gone").In(2).Frames().Do(Debug.Log("timer")); On.Destroyed(Debug.Log("destroyed"))
           BehaviourTree("gone too").Run(Wait(9).Frames().Finally(Debug.Log("tree")))
           StateMachine("ai", State("kept").Exit(Debug.Log("kept")).States(
               State("gone").Run(Wait(9).Frames().Finally(Debug.Log("task"))).Exit(Debug.Log("gone"))))"#,
        1,
        r#"StateMachine("ai", State("kept").Enter(Debug.Log("kept")).States(State("new").Enter(Debug.Log("new"))))"#,
        3,
    );
    assert_eq!(log, ["task", "gone", "tree", "new"]);
}

#[test]
fn a_state_that_is_entered_while_the_old_script_cleans_up_exits_too() {
    let (_, log) = edited(
        r#"var ai = StateMachine("ai")
           StateMachine("ai", State("a").Exit(Debug.Log("-a"), ai.GoTo("b")),
               State("b").Enter(Debug.Log("+b")).Exit(Debug.Log("-b"), ai.GoTo("b")))"#,
        1,
        "",
        1,
    );
    assert_eq!(log, ["-a", "+b", "-b"]);
}

#[test]
fn first_values_reach_what_nothing_has_set() {
    let (game, _) = edited(
        r#"Var.Export("tuned", 1); Var.Constant("fixed", 1); Var.Export("spent", 1).Inc(); On.Update(Debug.Log(Var["unset"]))"#,
        1,
        r#"Var.Export("tuned", 5); Var.Constant("fixed", 5); Var.Export("spent", 5); Var.Define("unset", 5)
           Var.Define("computed", Random.Int(5, 5))"#,
        1,
    );
    let values = ["tuned", "fixed", "spent", "unset", "computed"].map(|name| game.host.var(name).to_string());
    assert_eq!(values, ["5", "5", "2", "5", "5"]);
}

#[test]
fn a_duration_with_another_unit_starts_again() {
    let script = |time: &str| {
        format!(
            r#"Timer("t").Every{time}.Do(Debug.Log("timer"))
               Coroutine("c").Run(Wait{time}, Debug.Log("wait"))
               StateMachine("ai", State("a").After{time}.GoTo("b"), State("b").Enter(Debug.Log("after")))"#
        )
    };
    let (game, log) = edited(&script("(900).Frames()"), 600, &script("(1).Seconds()"), 55);
    assert_eq!(log, [""; 0]);
    assert_eq!(game.apply(&Stimulus::Frames(10)), ["timer", "wait", "after"]);
}

#[test]
fn a_coroutine_that_gains_a_duration_runs_for_it() {
    let timed = r#"Coroutine("c").For(9).Frames().Elapsed(Debug.Log("elapsed"))"#;
    let (game, log) = edited(r#"Coroutine("c").OnUpdate()"#, 20, timed, 8);
    assert_eq!(log, [""; 0]);
    assert_eq!(game.apply(&Stimulus::Frames(2)), ["elapsed"]);
}

#[test]
fn an_edit_with_errors_is_reported_and_the_old_script_runs_on() {
    let counter = |step: &str| format!(r#"var n = Var.Define("n", 0); On.Update(n += {step})"#);
    let (mut game, _) = edited(&counter("0"), 1, &counter("1"), 2);
    game.edit(&counter("misspelt"));
    game.sim.frames(2);
    assert!(matches!(&game.sim.take_log()[..], [error] if error.contains("misspelt")));
    game.edit(&counter("10"));
    game.sim.frames(1);
    assert_eq!(game.host.var("n"), 14.into());
}
