extends "res://ordinary.gd"
## Bools, rotation and `LookAt`: each host aims its barrel at a player who is in range, and else scans.


func add_scenery(world: Node) -> void:
	add_wanderers(world, &"player")


func new_host(index: int) -> Node:
	var host := sprite_at(spread(index, 400.0))
	add_part(host, Sprite2D.new(), "Barrel")
	add_part(host, Sprite2D.new(), "Lamp")
	return host


func state_of(host: Node) -> PackedFloat64Array:
	var lamp := numbers([(host.get_node("Lamp") as Sprite2D).visible])
	return pose(host.get_node("Barrel")) + lamp + variables(host, ["alert", "shots"])
