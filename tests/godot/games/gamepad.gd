extends SceneTree
## Plays the demo with gamepad events alone, and prints what a player would see.


func _initialize() -> void:
	Luny.set_seed(1)
	change_scene_to_file(ProjectSettings.get_setting("application/run/main_scene"))
	await _frames(5)
	_report("start")
	await _visit_small_games()
	await _tap(0, JOY_BUTTON_A)
	_report("play")
	await _join()
	await _level_up()
	await _pause()
	await _lose_and_retry()
	quit()


func _visit_small_games() -> void:
	for row: int in [1, 2]:
		for step in row:
			await _tap(0, JOY_BUTTON_DPAD_DOWN)
		await _tap(0, JOY_BUTTON_A)
		_report("row %d" % (row + 1))
		await _tap(0, JOY_BUTTON_START)


func _join() -> void:
	await _lean(0, 1.0)
	await _tap(0, JOY_BUTTON_Y)
	print("pad 1 leans right and presses Y: ", _places())
	await _tap(1, JOY_BUTTON_Y)
	await _lean(1, -1.0)
	print("pad 2 presses Y and leans left: ", _places())
	await _tap(2, JOY_BUTTON_Y)
	print("pad 3 presses Y: ", _places())


func _level_up() -> void:
	while not paused:
		await _lean_towards_gem()
	await _frames(2)
	var cards := _node("Cards").get_children().filter(func(card: Control) -> bool: return card.visible)
	var crowd := _places("enemies")
	# The stick may have moved the focus already.
	for button: JoyButton in [JOY_BUTTON_DPAD_LEFT, JOY_BUTTON_DPAD_LEFT, JOY_BUTTON_DPAD_RIGHT]:
		await _tap(0, button)
	print("cards: %d, on card %d" % [cards.size(), cards.find(root.gui_get_focus_owner()) + 1])
	print("the crowd waits: ", not crowd.is_empty() and crowd == _places("enemies"))
	await _tap(1, JOY_BUTTON_A)
	_report(_node("Level").text)


func _pause() -> void:
	_stick(0, Vector2.RIGHT)
	await _tap(0, JOY_BUTTON_START)
	_report("start button")
	_stick(0, Vector2.ZERO)
	_stick(1, Vector2.LEFT)
	await _tap(0, JOY_BUTTON_START)
	_report("start button")
	var before := _places()
	await _frames(6)
	var ways := [0, 1].map(func(hero: int) -> int: return signi(_places()[hero] - before[hero]))
	print("after the sticks changed in the pause: ", ways)
	_stick(1, Vector2.ZERO)
	Input.joy_connection_changed.emit(1, false)
	await _frames(3)
	_report("unplugged")
	await _tap(0, JOY_BUTTON_A)
	_report("resume")


func _lose_and_retry() -> void:
	var score: int = Luny.get_global("score")
	Luny.set_global("health", 0)
	await _frames(3)
	_report("no health")
	await _tap(0, JOY_BUTTON_A)
	_report("retry")
	print("%s, score %s, heroes at %s" % [_node("Level").text, _node("Score").text, _places()])
	for button: JoyButton in [JOY_BUTTON_START, JOY_BUTTON_DPAD_DOWN, JOY_BUTTON_A]:
		await _tap(0, button)
	_report("give up")
	await _tap(0, JOY_BUTTON_DPAD_DOWN)
	await _tap(0, JOY_BUTTON_A)
	_report("leave")
	print("scored ", score)


func _lean_towards_gem() -> void:
	var gem: Node2D = get_first_node_in_group("gems")
	var hero: Node2D = _node("Keeper")
	var way := hero.position.direction_to(gem.position) if gem else Vector2.ZERO
	_stick(0, way)
	await _frames(1)
	if paused:
		_stick(0, Vector2.ZERO)


func _lean(pad: int, x: float) -> void:
	_stick(pad, Vector2(x, 0))
	await _frames(30)
	_stick(pad, Vector2.ZERO)
	await _frames(2)


func _stick(pad: int, way: Vector2) -> void:
	for axis: JoyAxis in [JOY_AXIS_LEFT_X, JOY_AXIS_LEFT_Y]:
		var event := InputEventJoypadMotion.new()
		event.device = pad
		event.axis = axis
		event.axis_value = way[axis]
		Input.parse_input_event(event)


func _tap(pad: int, button: JoyButton) -> void:
	for pressed: bool in [true, false]:
		var event := InputEventJoypadButton.new()
		event.device = pad
		event.button_index = button
		event.pressed = pressed
		Input.parse_input_event(event)
		await _frames(4)


func _frames(count: int) -> void:
	for frame in count:
		await process_frame


func _node(name: String) -> Node:
	return current_scene.find_child(name, true, false)


func _places(group := "heroes") -> Array:
	return get_nodes_in_group(group).map(func(node: Node2D) -> int: return roundi(node.position.x))


func _report(step: String) -> void:
	var focus := root.gui_get_focus_owner()
	var state := " paused" if paused else ""
	print("%s: %s%s%s" % [step, current_scene.name, state, " on %s" % focus.name if focus else ""])
