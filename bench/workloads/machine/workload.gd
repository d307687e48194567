extends "res://ordinary.gd"
## A machine that changes its state about every fourth frame: each host walks, rests and looks around.


func new_host(index: int) -> Node:
	return sprite_at(spread(index, 400.0))


func equip(host: Node) -> void:
	super(host)
	vary(host, "stamina", share() * 5.0)


func state_of(host: Node) -> PackedFloat64Array:
	return pose(host) + numbers([(host as Node2D).modulate]) + variables(host, ["stamina", "rounds"])
