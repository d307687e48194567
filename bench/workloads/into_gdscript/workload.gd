extends "res://ordinary.gd"
## Three calls of a GDScript's functions by their own names, and little else.


func add_scenery(world: Node) -> void:
	add_other(world, own("../call_script/terrain.gd").new(), &"terrain")


func state() -> PackedFloat64Array:
	return super() + numbers([others[0].get("wear")])


func state_of(host: Node) -> PackedFloat64Array:
	return variables(host, ["height"])
