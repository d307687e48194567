//! The harness notices each kind of fault in real Godot, so that a quiet run means something.

use luny_tests::{Launch, Project, Run};

const NOTHING: &[&str] = &[];

/// A project whose `main.gd` runs `body` and quits.
fn project_running(body: &str) -> Project {
    let project = Project::bare();
    project.write("main.gd", format!("extends SceneTree\nfunc _initialize():\n\tquit()\n\t{body}\n"));
    project
}

fn launch(project: &Project) -> Launch<'_> {
    project.godot(&["--script", "main.gd"])
}

#[test]
fn a_quiet_run_passes_and_keeps_its_files_to_itself() {
    let project = project_running("print(OS.get_user_data_dir())");
    let run = launch(&project).verbose().run();
    let home = project.home().to_string_lossy().replace('\\', "/");
    assert!(run.lines().iter().any(|line| line.starts_with(&home)), "{run}");
}

#[test]
fn every_kind_of_message_and_leak_is_a_fault() {
    let project = project_running(
        r#"push_error("an error"); push_warning("a warning"); RenderingServer.canvas_item_create()
	Node.new().name = &"leaked_name"
	get("nothing").call()"#,
    );
    let faults = launch(&project).verbose().run_unchecked().faults(NOTHING, 0);
    for kind in ["an error", "a warning", "SCRIPT ERROR", "RID", "ObjectDB", "StringName: leaked_name"] {
        let is_found = faults.iter().any(|fault| fault.lines().next().unwrap().contains(kind));
        assert!(is_found, "{kind} is not among {faults:#?}");
    }
}

#[test]
fn expected_messages_must_all_come_and_excuse_no_others() {
    let project = project_running(r#"push_error("one\nsecond line"); push_error("two"); quit(3)"#);
    let run = launch(&project).expecting(&["second line", "two"]).exit_code(3).run();
    assert_eq!(run.faults(&["one", "two", "three"], 3), ["expected but not reported: three"]);
    assert_eq!(run.faults(&["one", "two"], 0), ["exit code 3, expected 0"]);
    assert!(run.faults(&["one"], 3)[0].starts_with("unexpected: ERROR: two"));
}

#[test]
fn a_panic_after_an_expected_error_is_a_fault_of_its_own() {
    let stderr = "ERROR: known\nthread 'main' panicked at a.rs:1:1:\nboom\n".to_owned();
    let run = Run { stdout: String::new(), stderr, exit_code: None };
    let panic = "unexpected: thread 'main' panicked at a.rs:1:1:\nboom";
    assert_eq!(run.faults(&["known"], 0), [panic, "ended by a signal"]);
}

#[test]
#[should_panic(expected = "unexpected: ERROR: surprise")]
fn a_fault_fails_the_test() {
    launch(&project_running(r#"push_error("surprise")"#)).run();
}

#[test]
#[should_panic(expected = "Godot still ran after 1s")]
fn a_hang_fails_the_test() {
    launch(&project_running("OS.delay_msec(600000)")).time_out(1).run();
}
