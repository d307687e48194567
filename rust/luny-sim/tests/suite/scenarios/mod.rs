//! The scenarios in `tests/scenarios`, on the simulated engine. The tests in Godot run the same ones.

mod devices;
mod player;

use luny_scenarios::{Output, Scenario, assert_none_failed, selected};
use luny_sim::Sim;
use player::Player;

use crate::debugger::User;

#[test]
fn all_pass_on_the_simulated_engine() {
    assert_none_failed(selected().iter().map(|scenario| verdict(scenario, Sim::new)).collect());
}

#[test]
fn all_pass_with_the_optimiser_off() {
    assert_none_failed(selected().iter().map(|scenario| verdict(scenario, Sim::unoptimised)).collect());
}

#[test]
fn all_pass_while_a_debugger_steps() {
    // Those that run into a limit would take minutes here.
    let is_limit = |error: &String| error.contains("cut off") || error.contains("limit");
    let is_short =
        |scenario: &&Scenario| !scenario.steps.iter().flat_map(|step| &step.expected.errors).any(is_limit);
    let play = |scenario| verdict(scenario, || User::stepping().attach());
    assert_none_failed(selected().iter().filter(is_short).map(play).collect());
}

fn verdict(scenario: &Scenario, start: fn() -> Sim) -> Result<(), String> {
    let mut outputs = Vec::new();
    let aftermath = luny_core::panics::catch(|| {
        let mut player = Player::new(start());
        for step in &scenario.steps {
            step.commands.iter().for_each(|command| player.play(command));
            outputs.push(output(player.sim.take_log()));
        }
        player.sim.quit();
        player.sim.take_log()
    });
    scenario.judge(&outputs, &output(aftermath.unwrap_or_else(|panic| vec![format!("error: {panic}")])))
}

fn output(log: Vec<String>) -> Output {
    let mut output = Output::default();
    for entry in log {
        match entry.split_once(": ") {
            Some(("error", message)) => output.errors.push(message.to_owned()),
            Some(("warning", message)) => output.warnings.push(message.to_owned()),
            _ => output.lines.extend(entry.lines().filter(|line| !line.is_empty()).map(str::to_owned)),
        }
    }
    output
}
