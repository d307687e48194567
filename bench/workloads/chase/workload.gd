extends "res://workload.gd"
## Each host chases a moving player, attacks it from near by on a cooldown, and regenerates.

var player: Node2D


func populate(world: Node) -> void:
	player = Node2D.new()
	player.add_to_group(&"player")
	world.add_child(player)
	super(world)


func new_host(index: int) -> Node:
	var host := Node2D.new()
	host.position = spread(index, 200.0)
	return host


func step() -> void:
	player.position = Vector2.from_angle(frame / 60.0) * 40.0


func state_of(node: Node) -> PackedFloat64Array:
	var host := node as Node2D
	return variables(host, ["hp", "cooldown", "hits"]) + PackedFloat64Array([host.position.x, host.position.y])
