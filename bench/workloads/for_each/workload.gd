extends "res://ordinary.gd"
## `ForEach`: each host is pushed away by those of eight moving rocks that are near.


func add_scenery(world: Node) -> void:
	add_wanderers(world, &"rocks", 8, 400.0)


func new_host(index: int) -> Node:
	return sprite_at(spread(index, 400.0))


func state_of(host: Node) -> PackedFloat64Array:
	return pose(host)
