extends "res://ordinary.gd"
## Loops in a body: each host sums the light on the cells around it, and steps a throw until it lands.


func equip(host: Node) -> void:
	super(host)
	vary(host, "level", 1.0 + hosts.size() % 7)


func state_of(host: Node) -> PackedFloat64Array:
	return variables(host, ["light", "reach"])
