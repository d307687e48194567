extends RefCounted
## Binds actions and sends the events of keys, mouse buttons and gamepads through Godot's own input.

const ALL_DEVICES := -1

var _actions: Array[String] = []
## The last command of each input that is not at rest.
var _held: Dictionary[String, Dictionary] = {}


func bind(action: String, inputs: Array) -> void:
	if not InputMap.has_action(action):
		InputMap.add_action(action, 0.2)
		_actions.append(action)
	InputMap.action_erase_events(action)
	for binding: Array in inputs:
		InputMap.action_add_event(action, _event(binding[0], ALL_DEVICES, binding[1]))


func unbind(action: String) -> void:
	_actions.erase(action)
	InputMap.erase_action(action)


func send(command: Dictionary) -> void:
	var event := _event(command.input, int(command.pad), command.value)
	if command.is_echo:
		event.echo = true
	Input.parse_input_event(event)
	Input.flush_buffered_events()
	_held[str(command.input, command.pad)] = command


## Godot does this without any event when a real window loses the focus.
func release_actions() -> void:
	for action in _actions:
		Input.action_release(action)


func reset() -> void:
	for command: Dictionary in _held.values():
		send(command.merged({value = 0.0, is_echo = false}, true))
	_held.clear()
	release_actions()


func unbind_all() -> void:
	while _actions:
		unbind(_actions.back())


func _event(input: Dictionary, device: int, value: float) -> InputEvent:
	var event: InputEvent
	match input.type:
		"key":
			event = InputEventKey.new()
			event.keycode = OS.find_keycode_from_string(input.value)
		"mouse":
			event = InputEventMouseButton.new()
			event.button_index = int(input.value)
		"button":
			event = InputEventJoypadButton.new()
			event.button_index = int(input.value)
		"axis":
			event = InputEventJoypadMotion.new()
			event.axis = int(input.value)
			event.axis_value = value
	event.device = device
	if input.type != "axis":
		event.pressed = value > 0.0
	return event
