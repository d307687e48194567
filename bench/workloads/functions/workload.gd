extends "res://ordinary.gd"
## Calls of a script's own functions: a damage formula in three parts, and a short recursion.


func equip(host: Node) -> void:
	super(host)
	vary(host, "level", 1.0 + hosts.size() % 7)


func state_of(host: Node) -> PackedFloat64Array:
	return variables(host, ["dealt"])
