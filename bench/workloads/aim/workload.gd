extends "res://ordinary.gd"
## Vectors and colours in Godot's names: each host circles a player, turns its gun to them, and grows red.


func prepare() -> void:
	is_own = true


func add_scenery(world: Node) -> void:
	add_wanderers(world, &"player")


func new_host(index: int) -> Node:
	var host := sprite_at(spread(index, 300.0))
	add_part(host, Sprite2D.new(), "Gun")
	return host


func state_of(host: Node) -> PackedFloat64Array:
	return pose(host) + pose(host.get_node("Gun")) + numbers([(host as Node2D).modulate])
