extends "res://ordinary.gd"
## List work: each host keeps its latest readings, averages them, and counts them in bins.


func equip(host: Node) -> void:
	super(host)
	vary(host, "level", 1.0 + hosts.size() % 7)


func state_of(host: Node) -> PackedFloat64Array:
	return variables(host, ["mean"])
