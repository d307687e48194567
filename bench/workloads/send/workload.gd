extends "res://ordinary.gd"
## `Send` and other objects' variables: each host heals the next while that one is weaker and near.


func new_host(index: int) -> Node:
	return sprite_at(Vector2(index * 50.0, 0))


func equip(host: Node) -> void:
	super(host)
	vary(host, "hp", 20.0 + share() * 60.0)


func populate(world: Node) -> void:
	super(world)
	for index: int in count:
		vary(hosts[index], "friend", hosts[(index + 1) % count])


func state_of(host: Node) -> PackedFloat64Array:
	return variables(host, ["hp", "helped"])
