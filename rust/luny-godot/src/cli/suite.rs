//! `test`: finds the tests and runs each in a Godot of its own, so that none can disturb another.

use std::cell::LazyCell;
use std::fs::{self, File};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{io, thread};

use godot::classes::{Os, ProjectSettings, ResourceLoader};
use godot::prelude::*;
use luny_script::{Code, Diagnostic, Script, Span};

use super::arguments::TestOptions;
use super::junit::{self, Outcome};
use super::local;
use super::trial::{self, BROKEN, Case, FRAME_RATE};
use super::uses::{Contents, Located};
use crate::LunyScript;
use crate::behaviour::Holder;
use crate::engine::files;

/// The variables from which Godot takes the place of `user://`, on one system or another.
const USER_FOLDERS: [&str; 3] = ["XDG_DATA_HOME", "APPDATA", "HOME"];

/// Runs the tests, and says whether there were any and all passed.
pub(super) fn run(script_path: &str, options: &TestOptions) -> Result<bool, String> {
    let files = files::list(&["luny"]).into_iter().filter(|path| !is_test(path));
    warn_of_strays(
        &files.filter_map(|path| Contents::of(&path)).flat_map(|file| file.scripts).collect::<Vec<_>>(),
    );
    let (mut cases, _) = discover();
    let found = cases.len();
    cases.retain(|case| options.filter.as_ref().is_none_or(|filter| title(case).contains(filter)));

    let mut outcomes = Vec::new();
    for case in cases {
        let outcome =
            run_apart(case, script_path, options).map_err(|error| format!("cannot run a test: {error}"))?;
        godot_print!("{} {}", if outcome.failure.is_some() { "FAIL" } else { "ok  " }, title(&outcome.case));
        if let Some(failure) = &outcome.failure {
            failure.lines().for_each(|line| godot_print!("     {line}"));
        }
        let is_shown = |line: &&str| outcome.failure.is_some() || line.starts_with("WARNING:");
        outcome.output.lines().filter(is_shown).for_each(|line| godot_print!("     | {line}"));
        outcomes.push(outcome);
    }
    match &options.filter {
        _ if found == 0 => godot_print!("No test_*.luny or test_*.tscn has a Test."),
        Some(filter) if outcomes.is_empty() => {
            godot_print!("None of the {found} tests matches \"{filter}\".")
        }
        _ => {}
    }
    let failed = outcomes.iter().filter(|outcome| outcome.failure.is_some()).count();
    godot_print!("{} passed, {failed} failed", outcomes.len() - failed);
    if let Some(path) = &options.junit {
        junit::write(path, &outcomes).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    }
    Ok(failed == 0 && !outcomes.is_empty())
}

fn title(case: &Case) -> String {
    format!("{}: {}", local(&case.file), case.name)
}

fn is_test(path: &str) -> bool {
    path.rsplit('/').next().is_some_and(|name| name.starts_with("test_"))
}

/// The warning for a script whose tests no run would find. `is_staged` says whether a test scene uses it.
pub(super) fn stray_test(
    path: &str,
    script: &Script,
    is_staged: impl FnOnce() -> bool,
) -> Option<Diagnostic> {
    let runs_alone = is_test(path) && files::has_extension(path, &["luny"]);
    let test = script.outline().tests.first().filter(|_| !runs_alone && !is_staged())?;
    let message = format!(
        "the test \"{test}\" never runs; put it in a test_*.luny, or use this script in a test_*.tscn"
    );
    Some(Diagnostic::warning(Span::default(), message).coded(Code::StrayTest))
}

fn warn_of_strays(scripts: &[Located]) {
    let staged = LazyCell::new(|| discover().1);
    for located in scripts {
        if let Some(stray) = stray_test(&located.path, &located.script, || staged.contains(&located.path)) {
            godot_print!("{} [{}]", located.remark(stray.span, stray.severity, &stray.message), stray.code);
        }
    }
}

/// Every test of the project, and the paths of the scripts in test scenes. A file that is broken stands as one
/// test, which will fail.
fn discover() -> (Vec<Case>, Vec<String>) {
    let (mut cases, mut staged) = (Vec::new(), Vec::new());
    for file in files::list(&["tscn"]).into_iter().filter(|file| is_test(file)) {
        let scene =
            ResourceLoader::singleton().load(&file).and_then(|scene| scene.try_cast::<PackedScene>().ok());
        let Some(root) = scene.and_then(|scene| scene.instantiate()) else {
            cases.push(Case::broken(&file, ""));
            continue;
        };
        let below = root.find_children_ex("*").owned(false).done();
        for node in std::iter::once(root.clone()).chain(below.iter_shared()) {
            if let Some(program) = Holder::of(&node).and_then(|holder| holder.program()) {
                cases.extend(cases_in(&file, &root.get_path_to(&node).to_string(), &program));
                staged.push(program.name().to_owned());
            }
        }
        root.free();
    }
    // A script that a test scene uses was written for that scene, and does not also run alone.
    for file in files::list(&["luny"]).into_iter().filter(|file| is_test(file) && !staged.contains(file)) {
        match try_load::<LunyScript>(&file) {
            Ok(script) => cases.extend(cases_in(&file, "", &LunyScript::program(&script))),
            Err(_) => cases.push(Case::broken(&file, "")),
        }
    }
    cases.sort_by(|first, second| first.file.cmp(&second.file));
    cases
        .dedup_by(|second, first| second.file == first.file && second.name == BROKEN && first.name == BROKEN);
    (cases, staged)
}

fn cases_in(file: &str, node: &str, script: &Script) -> Vec<Case> {
    if script.has_errors() {
        return vec![Case::broken(file, node)];
    }
    let case = |name: &String| Case { file: file.into(), node: node.into(), name: name.clone() };
    script.outline().tests.iter().map(case).collect()
}

fn run_apart(case: Case, script_path: &str, options: &TestOptions) -> io::Result<Outcome> {
    let folder = tempfile::tempdir()?;
    let (log, verdict) = (folder.path().join("log"), folder.path().join("verdict"));
    let output = File::create(&log)?;
    let project = ProjectSettings::singleton().globalize_path("res://").to_string();
    let mut godot = Command::new(Os::singleton().get_executable_path().to_string());
    godot.args(["--headless", "--no-header", "--fixed-fps", &FRAME_RATE.to_string(), "--path", &project]);
    godot.args(["--script", script_path, "--", trial::COMMAND]);
    godot
        .env(trial::ORDER, case.order(options, &verdict))
        .envs(USER_FOLDERS.map(|name| (name, folder.path())));
    godot.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);

    // Game time stands still in an endless loop of GDScript, so real time has a limit too.
    let (started, limit) = (Instant::now(), Duration::from_secs(u64::from(options.timeout) * 5 + 10));
    let status = wait(godot.spawn()?, limit)?;
    let verdict =
        fs::read(verdict).ok().and_then(|json| serde_json::from_slice::<Option<String>>(&json).ok());
    let failure = match (status, verdict) {
        (None, _) => Some(format!("timed out after {} seconds of real time", limit.as_secs())),
        (_, Some(Some(reason))) => Some(reason),
        (Some(status), _) if !status.success() => Some(format!("Godot ended with {status}")),
        (_, Some(None)) => None,
        (_, None) => Some("the game quit before the test ended".to_owned()),
    };
    let output = String::from_utf8_lossy(&fs::read(log)?).into_owned();
    Ok(Outcome { case, failure, output, time: started.elapsed() })
}

/// How the process ended, or `None` if it had to be stopped.
fn wait(mut child: Child, limit: Duration) -> io::Result<Option<ExitStatus>> {
    let started = Instant::now();
    while started.elapsed() < limit {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        thread::sleep(Duration::from_millis(5));
    }
    child.kill().and_then(|()| child.wait()).map(|_| None)
}
