extends "res://ordinary.gd"
## `Math` and colours: each host bobs, swells and glints.


func new_host(index: int) -> Node:
	return sprite_at(spread(index, 400.0))


func equip(host: Node) -> void:
	super(host)
	vary(host, "phase", share() * TAU)


func state_of(host: Node) -> PackedFloat64Array:
	return pose(host) + numbers([(host as Node2D).modulate])
