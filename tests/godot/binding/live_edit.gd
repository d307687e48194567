extends "case.gd"
## Edits of a running script, by its source and by its file.

const COUNTER := """var count = Var.Define("count", 0)
	On.Update(count += %s)
	Timer("alarm").In(4).Frames().Do(Event.Emit("alarm", count))"""


func test_a_new_source_keeps_variables_and_timers() -> void:
	var behaviour := run(COUNTER % 1)
	await frames(2)
	behaviour.luny_script.source = COUNTER % 10
	await frames(2)
	expect_trace(["alarm 22.0"])


func test_a_behaviour_that_is_added_after_an_edit_has_the_new_text() -> void:
	var first := run('On.Awake(Event.Emit("old"))')
	first.luny_script.source = 'On.Awake(Event.Emit("new"))'
	var second := make("")
	second.luny_script = first.luny_script
	scene.add_child(second.get_parent())
	expect_trace(["old", "new"])


func test_a_broken_edit_leaves_the_old_program_until_it_is_mended() -> void:
	var behaviour := run(COUNTER % 1)
	behaviour.luny_script.source = COUNTER % "misspelt"
	var newcomer := make("")
	newcomer.luny_script = behaviour.luny_script
	scene.add_child(newcomer.get_parent())
	await frames(1)
	expect(behaviour.luny_script.get_diagnostics()[0].line, 2)
	behaviour.luny_script.source = COUNTER % 10
	await frames(1)
	expect([behaviour.get_var("count"), newcomer.get_var("count")], [11.0, 11.0])


func test_a_script_that_was_broken_from_the_start_runs_once_it_is_mended() -> void:
	var behaviour := run(COUNTER % "misspelt")
	await frames(1)
	behaviour.luny_script.source = COUNTER % 1
	await frames(2)
	expect(behaviour.get_var("count"), 2.0)


func test_a_changed_file_reaches_the_game_by_the_next_frame() -> void:
	write("res://counter.luny", COUNTER % 1)
	var behaviour := run("")
	behaviour.luny_script = load("res://counter.luny")
	await frames(1)
	write("res://counter.luny", "")
	await frames(1)
	write("res://counter.luny", COUNTER % 10)
	await frames(2)
	expect_trace(["alarm 22.0"])
