extends "res://case.gd"
## Presses that a control or a GDScript takes.

const GUN := """
	On.Input("fire").Pressed(Event.Emit("pressed")).Released(Event.Emit("released"))
	On.Heartbeat(If(Input.IsPressed("fire")).Then(Event.Emit("asked")))
"""
const SHOT := ["asked", "pressed", "released"]


class Taker:
	extends Node
	var stage: String

	func _input(_event: InputEvent) -> void:
		take("input")

	func _unhandled_key_input(_event: InputEvent) -> void:
		take("key")

	func _unhandled_input(_event: InputEvent) -> void:
		take("unhandled")

	func take(reached: String) -> void:
		if reached == stage:
			get_viewport().set_input_as_handled()


class Unpauser:
	extends Node

	func _input(event: InputEvent) -> void:
		if event.is_pressed():
			get_tree().paused = false


func arm(source := GUN) -> LunyBehaviour:
	root.size = Vector2i(400, 400)
	if not InputMap.has_action("fire"):
		InputMap.add_action("fire")
		InputMap.action_add_event("fire", key(true))
		InputMap.action_add_event("fire", click(Vector2.ZERO, true))
	var gun := run(source)
	await frames(2)
	return gun


func key(is_down: bool) -> InputEventKey:
	var event := InputEventKey.new()
	event.keycode = KEY_F
	event.unicode = "f".unicode_at(0)
	event.pressed = is_down
	return event


func click(at: Vector2, is_down: bool) -> InputEventMouseButton:
	var event := InputEventMouseButton.new()
	event.button_index = MOUSE_BUTTON_LEFT
	event.position = at
	event.pressed = is_down
	return event


func send(event: InputEvent) -> void:
	Input.parse_input_event(event)
	await frames(2)


func tap() -> void:
	await send(key(true))
	await send(key(false))


func tap_at(at: Vector2) -> void:
	await send(click(at, true))
	await send(click(at, false))


func add_button(parent: Node) -> void:
	var button := Button.new()
	button.size = Vector2(50, 50)
	button.pressed.connect(note.bind("clicked"))
	parent.add_child(button)


func start_typing() -> LineEdit:
	var box := LineEdit.new()
	scene.add_child(box)
	box.grab_focus()
	box.edit()
	return box


func test_a_click_on_a_button_is_not_heard_and_one_beside_it_is() -> void:
	await arm()
	add_button(scene)
	await tap_at(Vector2(20, 20))
	expect_trace(["clicked"])
	await tap_at(Vector2(200, 200))
	expect_trace(SHOT)


func test_typing_is_heard_only_by_when_and_by_those_who_ask_for_it() -> void:
	var gun := await arm(GUN + 'When.Input("fire").Do(Event.Emit("when"))')
	var box := start_typing()
	await tap()
	expect(box.text, "f")
	expect_trace(["when"])
	gun.input_includes_handled = true
	await tap()
	expect_trace(["asked", "pressed", "when", "released"])


func test_the_property_holds_from_the_start_and_for_another_script() -> void:
	await arm("On.Update()")
	var gun := make(GUN)
	gun.input_includes_handled = true
	scene.add_child(gun.get_parent())
	start_typing()
	await tap()
	expect_trace(SHOT)
	gun.luny_script = script_of(GUN + "\n")
	await tap()
	expect_trace(SHOT)


func test_a_machine_skips_what_was_typed() -> void:
	var gun := await arm('StateMachine("gun", State("idle").OnInput("fire").GoTo("firing"), State("firing"))')
	var box := start_typing()
	await tap()
	expect(str(gun.get_state("gun")), "idle")
	box.free()
	await tap()
	expect(str(gun.get_state("gun")), "firing")


func test_gdscript_takes_a_press_at_any_stage() -> void:
	await arm()
	var taker := Taker.new()
	scene.add_child(taker)
	for stage in ["input", "key", "unhandled"]:
		taker.stage = stage
		await tap()
		expect_trace([])
	taker.stage = "none"
	await tap()
	expect_trace(SHOT)


func test_a_release_arrives_whoever_takes_it() -> void:
	await arm()
	await send(key(true))
	var taker := Taker.new()
	taker.stage = "input"
	scene.add_child(taker)
	await send(key(false))
	expect_trace(SHOT)


func test_a_key_that_outlasts_the_text_box_waits_for_its_next_press() -> void:
	await arm()
	var box := start_typing()
	await send(key(true))
	box.free()
	var repeat := key(true)
	repeat.echo = true
	await send(repeat)
	await send(key(false))
	expect_trace([])


func test_a_game_in_a_viewport_container_hears_what_its_own_controls_leave() -> void:
	await arm()
	var container := SubViewportContainer.new()
	var viewport := SubViewport.new()
	viewport.size = Vector2i(400, 400)
	container.add_child(viewport)
	scene.add_child(container)
	add_button(viewport)
	await tap_at(Vector2(200, 200))
	expect_trace(SHOT)
	await tap_at(Vector2(20, 20))
	expect_trace(["clicked"])
	await tap()
	expect_trace(SHOT)
	start_typing()
	await tap()
	expect_trace([])


func test_the_press_with_which_gdscript_unpauses_is_not_heard() -> void:
	await arm()
	var unpauser := Unpauser.new()
	unpauser.process_mode = Node.PROCESS_MODE_ALWAYS
	scene.add_child(unpauser)
	paused = true
	await frames(5)
	await tap()
	expect(paused, false)
	expect_trace([])
	await tap()
	expect_trace(SHOT)
