extends "res://ordinary.gd"
## Lists: each host looks up its next point and its speed in tables.


func new_host(index: int) -> Node:
	return sprite_at(spread(index, 60.0))


func equip(host: Node) -> void:
	super(host)
	vary(host, "next", hosts.size() % 4)


func state_of(host: Node) -> PackedFloat64Array:
	return pose(host) + variables(host, ["next"])
