//! A console or phone puts the game to sleep, in real time.

use luny_tests::Project;

#[test]
fn no_clock_jumps_over_a_suspension() {
    let project = Project::fixture("suspend");
    let run = project.godot(&["--script", "main.gd"]).real_time().run();
    assert_eq!(
        run.lines(),
        ["stall: 8 steps", "suspension: 1 steps", "clock jumped: false, timer jumped: false"]
    );
}
