extends "res://ordinary.gd"
## `Call` to GDScript: each host follows the ground, which is the same GDScript on every side.


func add_scenery(world: Node) -> void:
	add_other(world, own("terrain.gd").new(), &"terrain")


func new_host(index: int) -> Node:
	return sprite_at(Vector2(index, 0))


func equip(host: Node) -> void:
	super(host)
	vary(host, "distance", share() * 500.0)


func state() -> PackedFloat64Array:
	return super() + numbers([others[0].get("wear")])


func state_of(host: Node) -> PackedFloat64Array:
	return pose(host)
