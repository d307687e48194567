extends "res://ordinary.gd"
## A loop over one of Godot's arrays, of eight nodes, with a test of each one's class.


func add_scenery(world: Node) -> void:
	add_other(world, Node.new(), &"crates")
	for index: int in 8:
		others[0].add_child(Sprite2D.new() if index % 2 == 0 else Node2D.new())


func state_of(host: Node) -> PackedFloat64Array:
	return variables(host, ["shown"])
