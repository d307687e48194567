extends "res://ordinary.gd"
## Properties of the host and of a child: each host walks to and fro, animates, flips and sorts itself.


func new_host(index: int) -> Node:
	var host := Node2D.new()
	host.position = spread(index, 100.0)
	var look := Sprite2D.new()
	look.hframes = 6
	add_part(host, look, "Look")
	return host


func equip(host: Node) -> void:
	super(host)
	vary(host, "clock", share())


func state_of(host: Node) -> PackedFloat64Array:
	var look: Sprite2D = host.get_node("Look")
	return pose(host) + numbers([look.flip_h, look.frame, (host as Node2D).z_index])
