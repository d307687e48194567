@tool
extends RefCounted
## Adds the actions that a script reads to the project's input map, with the keys that players expect.

const REFRESH_INPUT_MAP := &"_update_action_map_editor"
const DEAD_ZONE := 0.2
const ANY_DEVICE := -1
const SIDES: PackedStringArray = ["left", "right", "up", "down"]
const WALKING: PackedStringArray = ["move", "movement", "walk", "steer", "drive"]
const AIMING: PackedStringArray = ["aim", "look"]

## For each of SIDES: a letter, an arrow, a button of the pad's cross, and the letter for aiming.
const DIRECTIONS: Array[Array] = [
	[KEY_A, KEY_LEFT, JOY_BUTTON_DPAD_LEFT, KEY_J],
	[KEY_D, KEY_RIGHT, JOY_BUTTON_DPAD_RIGHT, KEY_L],
	[KEY_W, KEY_UP, JOY_BUTTON_DPAD_UP, KEY_I],
	[KEY_S, KEY_DOWN, JOY_BUTTON_DPAD_DOWN, KEY_K],
]
## A key and a pad's button.
const BUTTONS: Dictionary[String, Array] = {
	"jump": [KEY_SPACE, JOY_BUTTON_A],
	"fire": [KEY_F, JOY_BUTTON_X],
	"shoot": [KEY_F, JOY_BUTTON_X],
	"attack": [KEY_F, JOY_BUTTON_X],
	"dash": [KEY_SHIFT, JOY_BUTTON_B],
	"run": [KEY_SHIFT, JOY_BUTTON_B],
	"sprint": [KEY_SHIFT, JOY_BUTTON_B],
	"interact": [KEY_E, JOY_BUTTON_Y],
	"use": [KEY_E, JOY_BUTTON_Y],
	"pause": [KEY_ESCAPE, JOY_BUTTON_START],
	"restart": [KEY_R, JOY_BUTTON_BACK],
}
const ALSO_CLICKED: PackedStringArray = ["fire", "shoot", "attack"]


## The events of each action that the project lacks for one of Language.unknown_inputs.
static func missing_for(input: Dictionary) -> Dictionary[String, Array]:
	var stem: String = input.stem
	var pattern: String = input.pattern
	var names: PackedStringArray = input.actions
	if names.is_empty() and (stem in WALKING or stem in AIMING):
		for side: String in SIDES:
			names.append("%s_%s" % [stem, side])
	elif names.is_empty():
		names.append(stem)
	var actions: Dictionary[String, Array] = {}
	for index: int in names.size():
		var action := pattern.replace("{}", names[index]) if "{}" in pattern else pattern + names[index]
		if ProjectSettings.has_setting("input/" + action):
			continue
		# A pattern means one of several players, who cannot all have the usual keys.
		if pattern:
			actions[action] = []
		else:
			actions[action] = _button(stem) if names.size() == 1 else _direction(index, stem in AIMING)
	return actions


## One step in the editor's undo history.
static func add(actions: Dictionary[String, Array]) -> void:
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Add input actions", UndoRedo.MERGE_DISABLE, ProjectSettings)
	for action: String in actions:
		var setting := {"deadzone": DEAD_ZONE, "events": actions[action]}
		history.add_do_method(ProjectSettings, &"set_setting", "input/" + action, setting)
		history.add_undo_method(ProjectSettings, &"set_setting", "input/" + action, null)
	history.add_do_method(ProjectSettings, &"save")
	history.add_undo_method(ProjectSettings, &"save")
	# The Input Map page reads the settings only when the editor starts, and has no public way to be told.
	for dialog: Node in EditorInterface.get_base_control().get_children():
		if dialog.has_method(REFRESH_INPUT_MAP):
			history.add_do_method(dialog, REFRESH_INPUT_MAP)
			history.add_undo_method(dialog, REFRESH_INPUT_MAP)
	history.commit_action()


static func describe(actions: Dictionary[String, Array]) -> String:
	var lines := PackedStringArray()
	for action: String in actions:
		var events := actions[action].map(func(event: InputEvent) -> String: return _name_of(event))
		lines.append("%s: %s" % [action, ", ".join(events) if events else "bind it in the Project Settings"])
	return "\n".join(lines)


static func _name_of(event: InputEvent) -> String:
	if event is InputEventKey:
		return (event as InputEventKey).as_text_physical_keycode()
	if event is InputEventMouseButton:
		return "left click"
	return "stick" if event is InputEventJoypadMotion else "gamepad button"


static func _button(stem: String) -> Array:
	if stem not in BUTTONS:
		return []
	var events := [_key(BUTTONS[stem][0]), _pad(BUTTONS[stem][1])]
	if stem in ALSO_CLICKED:
		var click := InputEventMouseButton.new()
		click.device = ANY_DEVICE
		click.button_index = MOUSE_BUTTON_LEFT
		events.append(click)
	return events


static func _direction(side: int, aims: bool) -> Array:
	var stick := InputEventJoypadMotion.new()
	stick.device = ANY_DEVICE
	stick.axis = ((JOY_AXIS_RIGHT_X if aims else JOY_AXIS_LEFT_X) + int(side >= 2)) as JoyAxis
	stick.axis_value = 1.0 if side % 2 else -1.0
	var codes := DIRECTIONS[side]
	return [_key(codes[3]), stick] if aims else [_key(codes[0]), _key(codes[1]), stick, _pad(codes[2])]


static func _key(code: Key) -> InputEvent:
	var event := InputEventKey.new()
	event.device = ANY_DEVICE
	event.physical_keycode = code
	return event


static func _pad(button: JoyButton) -> InputEvent:
	var event := InputEventJoypadButton.new()
	event.device = ANY_DEVICE
	event.button_index = button
	return event
