extends "res://ordinary.gd"
## Vectors: each host steers towards a moving player, and faces where it goes.


func add_scenery(world: Node) -> void:
	add_wanderers(world, &"player")


func new_host(index: int) -> Node:
	return sprite_at(spread(index, 300.0) + Vector2(500, 0))


func equip(host: Node) -> void:
	super(host)
	vary(host, "speed", 100.0 + share() * 200.0)


func state_of(host: Node) -> PackedFloat64Array:
	return pose(host) + variables(host, ["velocity"])
