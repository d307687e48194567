extends Node
## Plays the game with the keyboard, and prints what a player would see.

const KEYS := {
	"move_left": KEY_A,
	"move_right": KEY_D,
	"move_up": KEY_W,
	"move_down": KEY_S,
	"fire": KEY_SPACE,
	"pause": KEY_P,
}


func _ready() -> void:
	for action: String in KEYS:
		InputMap.add_action(action)
		InputMap.action_add_event(action, key_event(KEYS[action], true))
	await Luny.late_update
	await hold(KEY_D, 60)
	await hold(KEY_SPACE, 5)
	await hold(KEY_P, 1)
	await hold(KEY_W, 120)
	await hold(KEY_P, 1)
	await hold(KEY_W, 60)
	get_tree().quit()


func key_event(key: Key, is_pressed: bool) -> InputEventKey:
	var event := InputEventKey.new()
	event.physical_keycode = key
	event.pressed = is_pressed
	return event


func hold(key: Key, frames: int) -> void:
	for is_pressed: bool in [true, false]:
		Input.parse_input_event(key_event(key, is_pressed))
		Input.flush_buffered_events()
		for frame: int in frames if is_pressed else 1:
			await Luny.late_update
	var shots := get_tree().get_nodes_in_group("projectiles").map(
		func(shot: Node2D) -> Vector2i: return shot.global_position.round()
	)
	var seen := [Vector2i($"../Player".position.round()), shots, $"../PauseMenu".visible]
	print("at %s, shots %s, menu %s" % seen, ", score %d" % Luny.get_global("score"))
