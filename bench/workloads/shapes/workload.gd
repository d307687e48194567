extends "res://ordinary.gd"
## Godot's value types: rectangles that are made and tested, and a basis that turns.


func state_of(host: Node) -> PackedFloat64Array:
	return variables(host, ["hits"])
