extends "res://workload.gd"
## Each host reacts to an action that is held throughout.


func prepare() -> void:
	InputMap.add_action(&"fire")
	Input.action_press(&"fire")


func state_of(host: Node) -> PackedFloat64Array:
	return variables(host, ["charge"])
