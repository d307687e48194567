extends Node

var charge: float = 0.0


func _process(delta: float) -> void:
	if Input.is_action_pressed(&"fire"):
		charge += 60.0 * delta
