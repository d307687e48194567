extends "res://workload.gd"
## Each host moves in a straight line.


func new_host(_index: int) -> Node:
	return Node2D.new()


func state_of(node: Node) -> PackedFloat64Array:
	var host := node as Node2D
	return [host.position.x, host.position.y]
