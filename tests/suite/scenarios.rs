//! The scenarios in `tests/scenarios`, in real Godot. `luny-sim` runs the same ones.

use std::thread;

use luny_scenarios::{Command, Output, Scenario, assert_none_failed, selected};
use luny_tests::{Project, Run};
use xtask::devices::Device;

const LANES: usize = 2;
/// One process plays hundreds of scenarios, which takes minutes under an emulator.
const DEVICE_TIME_OUT: u64 = 1200;

#[test]
fn all_pass_in_godot() {
    pass(&selected(), "child");
}

#[test]
fn all_pass_in_godot_with_scripts_on_the_hosts_themselves() {
    pass(&selected().into_iter().filter(|scenario| !scenario.needs_child).collect::<Vec<_>>(), "own");
}

fn pass(scenarios: &[Scenario], way: &str) {
    let lane = |first: usize| play_all(scenarios.iter().skip(first).step_by(LANES).collect(), way);
    let verdicts = thread::scope(|scope| {
        let lanes: [_; LANES] = std::array::from_fn(|first| scope.spawn(move || lane(first)));
        lanes.into_iter().flat_map(|lane| lane.join().unwrap()).collect()
    });
    assert_none_failed(verdicts);
}

fn play_all(mut waiting: Vec<&Scenario>, way: &str) -> Vec<Result<(), String>> {
    let project = Project::fixture("scenarios");
    // The driver packs the scenes, but Luny finds a scene by the name of a file.
    for command in waiting.iter().flat_map(|scenario| scenario.commands()) {
        if let Command::Scene { name, .. } = command {
            project.write(&format!("{name}.tscn"), project.read("main.tscn"));
        }
    }
    let mut verdicts = Vec::new();
    while !waiting.is_empty() {
        let batch = take_batch(&mut waiting);
        let played = play(&project, &batch, way);
        // What a crash kept from running gets another process.
        waiting.extend(&batch[played.len()..]);
        verdicts.extend(played);
    }
    verdicts
}

/// As many scenarios as can share a process. One that quits must be the last.
fn take_batch<'a>(waiting: &mut Vec<&'a Scenario>) -> Vec<&'a Scenario> {
    if let Some(index) = waiting.iter().position(|scenario| scenario.is_alone) {
        return vec![waiting.remove(index)];
    }
    let mut batch: Vec<_> = waiting.extract_if(.., |scenario| !scenario.quits()).collect();
    batch.extend(waiting.pop());
    batch
}

/// The verdicts on those of the scenarios that began.
fn play(project: &Project, batch: &[&Scenario], way: &str) -> Vec<Result<(), String>> {
    let commands: Vec<Vec<_>> =
        batch.iter().map(|scenario| scenario.steps.iter().map(|step| &step.commands).collect()).collect();
    project.write("scenarios.json", serde_json::to_string(&commands).unwrap());
    let launch = project.godot(&["--", "res://scenarios.json", way]);
    let launch = if Device::current().is_some() { launch.time_out(DEVICE_TIME_OUT) } else { launch };
    let run = launch.run_unchecked();

    let mut sections = run.stdout.split("@@ scenario\n").zip(run.stderr.split("@@ scenario\n"));
    let start_up = sections.next().map(output).unwrap_or_default();
    let sections: Vec<_> = sections.collect();
    assert!(start_up == Output::default() && !sections.is_empty(), "the driver did not start cleanly\n{run}");
    let judge = |(scenario, (stdout, stderr)): (&&Scenario, (&str, &str))| {
        let ((stdout, last_out), (stderr, last_err)) = (cut_aftermath(stdout), cut_aftermath(stderr));
        let steps = stdout.split("@@ step\n").zip(stderr.split("@@ step\n"));
        let outputs: Vec<Output> = steps.map(output).collect();
        let mut aftermath = output((last_out, last_err));
        aftermath.errors.extend(outputs[0].errors.iter().cloned());
        scenario.judge(&outputs[1..], &aftermath)
    };
    let mut verdicts: Vec<_> = batch.iter().zip(sections).map(judge).collect();
    if run.exit_code != Some(0) || verdicts.len() < batch.len() {
        let last = verdicts.len() - 1;
        let seen = verdicts[last].clone().err().unwrap_or_else(|| format!("== {}", batch[last].name));
        verdicts[last] = Err(format!("{seen}\nGodot ended here, with the exit code {:?}", run.exit_code));
    }
    verdicts
}

fn cut_aftermath(section: &str) -> (&str, &str) {
    section.split_once("@@ aftermath\n").unwrap_or((section, ""))
}

fn output((stdout, stderr): (&str, &str)) -> Output {
    let run = Run { stdout: stdout.to_owned(), stderr: stderr.to_owned(), exit_code: None };
    let (warnings, errors) = run.messages().into_iter().partition(|message| message.starts_with("WARNING"));
    Output { lines: run.lines().into_iter().map(str::to_owned).collect(), errors, warnings }
}
