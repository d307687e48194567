extends "res://ordinary.gd"
## Map work: each host fills a bag, sells from it, and values it by a table.


func equip(host: Node) -> void:
	super(host)
	vary(host, "level", 1.0 + hosts.size() % 7)


func state_of(host: Node) -> PackedFloat64Array:
	return variables(host, ["worth"])
