//! Seeded scripts call the members of Godot's node classes in every kind of event, in a release export.
//!
//! `LUNY_CALLS="SEED TRIALS"` runs another round.
#![cfg(target_os = "linux")]

use std::collections::BTreeSet;
use std::ops::Range;

use luny_tests::{Profile, Project};
use serde_json::Value as Json;

const OVERWRITE_FREED: &str = "glibc.malloc.tcache_count=0:glibc.malloc.perturb=165";

/// What came of a range of trials.
#[derive(Default)]
struct Report {
    /// Each with the number of its trial.
    faults: Vec<(usize, String)>,
    /// The trial in which the game crashed or hung.
    fatal: Option<usize>,
    agreed: usize,
    refused: usize,
}

fn play(project: &Project, trials: Range<usize>, language: &str) -> Report {
    // A mistake in the driver must not leave the game running.
    let [frames, start, end] =
        [100 * trials.len(), trials.start, trials.end].map(|number| number.to_string());
    let arguments = ["--quit-after", &frames, "--", &start, &end, language];
    // glibc then overwrites what is freed, so that a later use of it shows.
    let launch = project.game(Profile::Release, &arguments).env("GLIBC_TUNABLES", OVERWRITE_FREED);
    let run = launch.time_out(3600).run_unchecked();
    let (mut report, mut trial) = (Report::default(), None);
    for line in run.stderr.lines() {
        match (line.split_once(' ').unwrap_or((line, "")), trial) {
            (("@trial", number), _) => trial = number.parse().ok(),
            (("@agreed", _), _) => report.agreed += 1,
            (("@refused", _), _) => report.refused += 1,
            (("@fault", text), Some(trial)) => report.faults.push((trial, text.to_owned())),
            (_, Some(trial)) if line.contains("panic") => report.faults.push((trial, line.to_owned())),
            _ => {}
        }
    }
    report.fatal = trial.filter(|_| run.exit_code != Some(0));
    assert!(report.fatal.is_some() || run.stderr.contains("@end"), "{run}");
    report
}

fn calls(trial: &Json) -> impl Iterator<Item = &Json> {
    trial["calls"].as_array().into_iter().flatten()
}

fn describe(trial: &Json) -> String {
    let keys = ["class", "place", "is_host", "is_own", "is_queued", "is_rehearsed", "made"];
    let setting = keys.map(|key| format!("{key}: {}", trial[key])).join(", ");
    let lines = calls(trial).map(|call| &call["luny"]).chain([&trial["wrong"]]).filter_map(Json::as_str);
    lines.fold(setting, |text, line| format!("{text}\n    {line}"))
}

#[test]
fn a_right_call_does_what_gdscripts_does_and_a_wrong_one_is_a_message() {
    let round = std::env::var("LUNY_CALLS").unwrap_or_else(|_| "1 200".to_owned());
    let (seed, count) = round.split_once(' ').expect("LUNY_CALLS is a seed and a number of trials");
    let project = Project::fixture("calls");
    let plan = project.godot(&["--script", "plan.gd", "--", seed, count]).time_out(3600).run();
    let trials: Vec<Json> = serde_json::from_str(&project.read("trials.json")).unwrap();
    project.export(Profile::Release, "").run();

    let (mut all, mut godots_own, mut first) = (Report::default(), Vec::new(), 0);
    while first < trials.len() {
        let Report { faults, fatal, agreed, refused } = play(&project, first..trials.len(), "luny");
        all.faults.extend(faults);
        all.agreed += agreed;
        all.refused += refused;
        let Some(last) = fatal else { break };
        // An earlier trial may have done the damage.
        let is_fatal_alone = |start| play(&project, start..last + 1, "gdscript").fatal == Some(last);
        if is_fatal_alone(last) || is_fatal_alone(first) {
            godots_own.push(last);
        } else {
            all.faults
                .push((last, format!("it ends a game that began at trial {first}, but not from GDScript")));
        }
        first = last + 1;
    }

    let Report { faults, agreed, refused, .. } = all;
    let members: BTreeSet<_> =
        trials.iter().flat_map(calls).filter_map(|call| call["member"].as_str()).collect();
    println!("{}, of which {} are in {count} trials", plan.stdout.trim(), members.len());
    println!("{agreed} agree with GDScript, and {refused} wrong calls were refused");
    println!("Godot does not survive these from GDScript either: {godots_own:?}");
    let faults: Vec<_> = faults
        .iter()
        .map(|(index, text)| format!("trial {index}: {text}\n  {}", describe(&trials[*index])))
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(agreed.min(refused) > trials.len() / 3);
}
