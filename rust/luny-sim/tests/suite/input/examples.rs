use std::cell::RefCell;
use std::rc::Rc;

use luny_core::input::{InputService, Request};
use luny_sim::{Sim, Value, Vec2};

fn game<const N: usize>(actions: [&str; N]) -> Sim {
    let sim = Sim::new();
    sim.add_actions(actions);
    sim
}

#[test]
fn a_name_means_an_action_else_its_snake_case_else_an_axis() {
    let cases: [(&[&str], &str, Value); 6] = [
        (&["FastRun", "fast_run"], "FastRun", 1.into()),
        (&["fast_run", "fast_run_left", "fast_run_right"], "fast_run", 1.into()),
        (&["fast_run_left", "fast_run_right"], "fast_run_left", (-1).into()),
        (&["fast_run_up", "fast_run_down"], "fast_run_up", (-1).into()),
        (
            &["fast_run_left", "fast_run_right", "fast_run_up", "fast_run_down"],
            "fast_run_up",
            Vec2::NEG_Y.into(),
        ),
        (
            &["fast_run_left", "fast_run_right", "fast_run_forward", "fast_run_back"],
            "fast_run_back",
            Vec2::Y.into(),
        ),
    ];
    for (actions, held, value) in cases {
        let sim = Sim::new();
        sim.add_actions(actions.iter().copied());
        sim.press(held);
        sim.frames(1);
        assert_eq!(sim.input().poll("FastRun").value(), value, "{actions:?}");
    }
}

#[test]
fn an_unknown_name_warns_once_and_works_when_its_action_comes() {
    let sim = game(["fire", "ui_fir"]);
    sim.input().poll("Fier");
    sim.frames(1);
    sim.input().poll("Fier");
    assert_eq!(sim.take_log(), [r#"warning: the input map has no action "Fier"; did you mean "fire"?"#]);
    sim.add_actions(["fier"]);
    sim.press("fier");
    sim.frames(1);
    assert!(sim.input().poll("Fier").pressed);
}

#[test]
fn a_pair_becomes_a_stick_when_its_other_two_actions_come() {
    let sim = game(["move_left", "move_right"]);
    assert_eq!(sim.input().poll("Move").actions, 2);
    sim.add_actions(["move_up", "move_down"]);
    sim.press("move_up");
    sim.frames(1);
    assert_eq!(sim.input().poll("Move").value(), Vec2::NEG_Y.into());
}

#[test]
fn an_action_that_is_erased_while_held_is_released() {
    let sim = game(["fire"]);
    sim.press("fire");
    sim.frames(1);
    assert!(sim.input().poll("Fire").held);
    sim.remove_action("fire");
    sim.frames(1);
    assert!(sim.input().poll("Fire").released);
}

#[test]
fn a_subscriber_hears_each_lively_frame_until_it_is_dropped() {
    let sim = game(["fire"]);
    let heard = Rc::<RefCell<Vec<_>>>::default();
    let sink = heard.clone();
    let subscription = sim.input().subscribe(Request::new("Fire"), move |reading| {
        sink.borrow_mut().push((reading.pressed, reading.held, reading.released));
    });
    sim.press("fire");
    sim.frames(2);
    sim.release("fire");
    sim.frames(2);
    drop(subscription);
    sim.press("fire");
    sim.frames(1);
    assert_eq!(*heard.borrow(), [(true, true, false), (false, true, false), (false, false, true)]);
}

#[test]
fn a_subscriber_that_panics_stops_neither_the_service_nor_the_others() {
    let sim = game(["fire"]);
    let _first = sim.input().subscribe(Request::new("Fire"), |_| std::panic::resume_unwind(Box::new("boom")));
    let _second = sim.input().subscribe(Request::new("Fire"), |_| tracing::info!("heard"));
    sim.press("fire");
    sim.frames(1);
    assert_eq!(sim.take_log(), [r#"error: a listener to the input "Fire" panicked: boom"#, "heard"]);
    assert!(sim.input().poll("Fire").held);
}

#[test]
fn presses_made_while_the_service_is_disabled_are_not_shown_later() {
    let sim = game(["fire", "jump", "move_left", "move_right"]);
    let read = || ["Fire", "Jump", "Move"].map(|name| sim.input().poll(name)).map(|it| (it.pressed, it.held));
    sim.dispatcher().set_enabled::<InputService>(false).unwrap();
    ["fire", "jump", "move_left"].into_iter().for_each(|action| sim.press(action));
    sim.release("fire");
    sim.frames(1);
    assert_eq!(read(), [(false, false); 3]);
    sim.dispatcher().set_enabled::<InputService>(true).unwrap();
    sim.frames(1);
    assert_eq!(read(), [(false, false), (false, true), (false, true)]);
}
