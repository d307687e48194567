extends "res://ordinary.gd"
## `Call` to the engine: each host turns towards a player and goes forward, by Godot's own methods.


func add_scenery(world: Node) -> void:
	add_wanderers(world, &"player")


func new_host(index: int) -> Node:
	var host := sprite_at(spread(index, 300.0) + Vector2(500, 0))
	host.rotation = 2.0 + share() * 2.0
	return host


func state_of(host: Node) -> PackedFloat64Array:
	return pose(host) + variables(host, ["ahead"])
