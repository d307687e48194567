extends "res://ordinary.gd"
## Members by Godot's names, beside the same script in Luny's blocks.


func new_host(index: int) -> Node:
	var host := Node2D.new()
	host.position = spread(index, 100.0)
	add_part(host, Sprite2D.new(), "Look")
	return host


func equip(host: Node) -> void:
	super(host)
	vary(host, "clock", share())


func state_of(host: Node) -> PackedFloat64Array:
	var look: Sprite2D = host.get_node("Look")
	return pose(host) + numbers([look.flip_h, look.modulate])
