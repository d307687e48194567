extends "case.gd"
## Saved state on its way through Godot's JSON.

const BOSS := """var rolls = Var.Define("rolls", 0)
	Timer("roll").Every(0.05).Seconds().Do(rolls += Random.Int(1, 1000), Event.Emit("rolls", rolls))
	StateMachine("ai",
		State("walk").After(7).Frames().GoTo("rest"),
		State("rest").Enter(Event.Emit("rest")).After(9).Frames().GoTo("walk"))"""


func through_json(state: Dictionary) -> Dictionary:
	return JSON.parse_string(JSON.stringify(state))


func test_a_loaded_state_goes_on_as_the_saved_one_did() -> void:
	var original := run(BOSS)
	original.state_changed.connect(
		func(machine: String, from: String, to: String) -> void: note(machine + from + to)
	)
	await frames(1)
	expect_trace(["aiwalk"])
	original.state_changed.disconnect(original.state_changed.get_connections()[0].callable)
	await frames(9)
	var saved := [through_json(original.save_state()), through_json(Luny.save_globals())]
	trace.clear()
	await frames(30)
	var sequel := trace.duplicate()
	original.get_parent().free()
	trace.clear()

	var copy := run(BOSS)
	expect([copy.load_state(saved[0]), Luny.load_globals(saved[1]), copy.get_state("ai")], [OK, OK, "rest"])
	await frames(30)
	expect_trace(sequel)


func test_values_and_nodes_survive() -> void:
	var behaviour := run('Var.Define("kept", 0)')
	for value: Variant in [Rect2(1, 2, 3, 4.5), {"a": [1]}, Vector3(1, 2, 3), Color.RED, "é\n", 0.25, scene]:
		behaviour.set_var("kept", value)
		var state := through_json(behaviour.save_state())
		behaviour.set_var("kept", 0)
		expect([behaviour.load_state(state), behaviour.get_var("kept")], [OK, value])


func test_a_damaged_state_changes_nothing() -> void:
	var behaviour := run('Var.Define("kept", 5)')
	var endless := {}
	endless["again"] = endless
	for state: Dictionary in [{}, {"version": scene}, {"version": NAN}, endless]:
		expect([behaviour.load_state(state), behaviour.get_var("kept")], [ERR_INVALID_DATA, 5.0])
	endless.clear()
