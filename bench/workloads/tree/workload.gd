extends "res://workload.gd"
## A behaviour tree of ten nodes that ends in every frame, against the same logic as plain branches.


func equip(host: Node) -> void:
	super(host)
	vary(host, "energy", hosts.size() * 37 % 60)
	vary(host, "alarm", hosts.size() * 11 % 23)


func state_of(host: Node) -> PackedFloat64Array:
	return variables(host, ["energy", "alarm"])
