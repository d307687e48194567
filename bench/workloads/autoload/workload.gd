extends "res://ordinary.gd"
## The variables and a dictionary of a GDScript autoload.


func add_scenery(_world: Node) -> void:
	Game.stock = {"wood": 0}
	Game.gems = 0


func state() -> PackedFloat64Array:
	return super() + numbers([Game.stock["wood"], Game.gems])


func state_of(host: Node) -> PackedFloat64Array:
	return variables(host, ["work"])
