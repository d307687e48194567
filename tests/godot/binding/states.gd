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


func test_a_load_undoes_the_variables_that_came_later_and_keeps_what_could_not_be_saved() -> void:
	ResourceSaver.save(Gradient.new(), "res://sky.tres")
	var sky := load("res://sky.tres")
	var behaviour := run('Var.Define("kept", 5)')
	var tool := RefCounted.new()
	behaviour.set_var("tool", tool)
	behaviour.set_var("sky", sky)
	var state := through_json(behaviour.save_state())
	behaviour.luny_script.source += '\nVar.Define("added", 1)'
	await frames(1)
	for variable: String in ["poisoned", "added", "sky"]:
		behaviour.set_var(variable, 7)
	behaviour.set_var("later", sky)
	expect(behaviour.load_state(state), OK)
	var values := ["poisoned", "later", "added", "tool", "sky"].map(behaviour.get_var)
	expect(values, [null, null, 1.0, tool, sky])


func test_a_state_of_the_first_release_keeps_the_resources_that_it_left_out() -> void:
	var behaviour := run('Var.Define("kept", 5)')
	var sky := Gradient.new()
	behaviour.set_var("sky", sky)
	behaviour.set_var("poisoned", true)
	var state := {"format": "luny.state", "version": 1, "ready": true, "variables": {"kept": 6}, "parts": {}}
	expect(behaviour.load_state(state), OK)
	expect(["kept", "sky", "poisoned"].map(behaviour.get_var), [6.0, sky, null])


func test_the_camera_follows_as_it_did() -> void:
	var source := 'On.Event("look").Do(Camera.Follow(Self)); On.Update(Transform.Move(Vector3.Right, 60))'
	var camera := Camera3D.new()
	scene.add_child(camera)
	var original := run(source, Node3D.new())
	var before := through_json(original.save_state())
	camera.position = Vector3(0, 5, 9)
	original.send("look")
	await frames(10)
	var following := through_json(original.save_state())
	original.load_state(before)
	var left_at := camera.position
	await frames(3)
	expect(camera.position, left_at)

	original.get_parent().free()
	camera.free()
	camera = Camera3D.new()
	scene.add_child(camera)
	var copy := run(source, Node3D.new())
	copy.get_parent().position.x = 100
	copy.load_state(following)
	await frames(3)
	expect(camera.position, copy.get_parent().position + Vector3(0, 5, 9))
