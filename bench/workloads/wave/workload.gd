extends "res://ordinary.gd"
## Godot's global functions: each host circles its home at a changing distance, and fades in over and over.


func prepare() -> void:
	is_own = true


func new_host(index: int) -> Node:
	return sprite_at(spread(index, 300.0))


func state_of(host: Node) -> PackedFloat64Array:
	return pose(host) + numbers([(host as Node2D).modulate])
