extends "res://case.gd"
## Input that does not fit Godot's own picture of an action, or that comes with no event.

const PHASES := 'On.Input("%s").Pressed(Event.Emit("pressed")).Released(Event.Emit("released"))'


func listen(action: String, bindings: Array[InputEvent] = []) -> void:
	InputMap.add_action(action)
	for binding in bindings:
		InputMap.action_add_event(action, binding)
	run(PHASES % action)
	await frames(2)


func send(event: InputEvent) -> void:
	Input.parse_input_event(event)
	await frames(3)


func shift(location: KeyLocation, is_down: bool) -> InputEventKey:
	var event := InputEventKey.new()
	event.physical_keycode = KEY_SHIFT
	event.location = location
	event.pressed = is_down
	return event


func stick(value: float) -> InputEventJoypadMotion:
	var event := InputEventJoypadMotion.new()
	event.axis_value = value
	return event


func test_strengths_from_code_read_as_godot_reads_them() -> void:
	for way in ["left", "right", "up", "down"]:
		InputMap.add_action("move_" + way)
	var reader := run('On.Update(Var["stick"] = Input.Value("Move"), Var["right"] = Input.Value("move_right"))')
	for strengths in [{right = 1.0, down = 0.05}, {right = 1.0, left = 0.0}, {right = 0.5}, {right = 0.1}]:
		for way: String in strengths:
			Input.action_press("move_" + way, strengths[way])
		await frames(2)
		var godots := Input.get_vector("move_left", "move_right", "move_up", "move_down")
		expect(reader.get_var("stick").snappedf(0.001), godots.snappedf(0.001))
		expect(snappedf(reader.get_var("right"), 0.001), snappedf(strengths.right, 0.001))
		for way: String in strengths:
			Input.action_release("move_" + way)


func test_the_second_shift_key_keeps_the_action_down() -> void:
	await listen("sprint", [shift(KEY_LOCATION_UNSPECIFIED, false)])
	await send(shift(KEY_LOCATION_LEFT, true))
	await send(shift(KEY_LOCATION_RIGHT, true))
	await send(shift(KEY_LOCATION_LEFT, false))
	expect_trace(["pressed"])
	await send(shift(KEY_LOCATION_RIGHT, false))
	expect_trace(["released"])


func test_both_ways_of_a_stick_press_once_each() -> void:
	await listen("nudge", [stick(-1), stick(1)])
	for value in [-0.8, -0.9, 0.0, 0.7, 0.8, 0.9, 0.0]:
		await send(stick(value))
	expect_trace(["pressed", "released", "pressed", "released"])


func test_a_release_and_a_press_from_code_in_one_frame_are_both_seen() -> void:
	await listen("fire")
	Input.action_press("fire")
	await frames(3)
	Input.action_release("fire")
	Input.action_press("fire")
	await frames(3)
	expect_trace(["pressed", "released", "pressed"])


func test_a_key_that_comes_up_ends_a_press_from_code() -> void:
	await listen("crouch", [shift(KEY_LOCATION_UNSPECIFIED, false)])
	Input.action_press("crouch")
	await frames(3)
	await send(shift(KEY_LOCATION_LEFT, false))
	expect_trace(["pressed", "released"])
