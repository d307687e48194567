extends "res://ordinary.gd"
## `Get.Nearest`: each host faces the nearest of eight moving targets, and closes in.


func add_scenery(world: Node) -> void:
	add_wanderers(world, &"prey", 8, 400.0)


func new_host(index: int) -> Node:
	return sprite_at(spread(index, 400.0))


func state_of(host: Node) -> PackedFloat64Array:
	return pose(host)
