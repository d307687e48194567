extends "res://ordinary.gd"
## Strings and colours: each host names its mood, writes a caption and takes a tint.


func new_host(index: int) -> Node:
	return sprite_at(spread(index, 400.0))


func equip(host: Node) -> void:
	super(host)
	vary(host, "hp", 15.0 + share() * 85.0)


func state_of(host: Node) -> PackedFloat64Array:
	return numbers([(host as Node2D).self_modulate]) + variables(host, ["hp", "mood", "caption"])
