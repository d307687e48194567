extends "res://workload.gd"
## Each host looks for the nearest member of a group that has as many members as there are hosts.
##
## The members drift, on the empty side too.

const SAMPLES: int = 50

var pantry: Node2D


func populate(world: Node) -> void:
	pantry = Node2D.new()
	world.add_child(pantry)
	for index: int in count:
		var food := Node2D.new()
		food.position = spread(index, 2000.0).rotated(1.0)
		food.add_to_group(&"food")
		pantry.add_child(food)
	super(world)


func new_host(index: int) -> Node:
	var host := Node2D.new()
	host.position = spread(index, 2000.0)
	return host


func step() -> void:
	pantry.position.x += 1.0


func state() -> PackedFloat64Array:
	var distances: PackedFloat64Array = []
	for host: Node in samples():
		distances.append_array(variables(host, ["distance"]))
	return distances


func expected_state() -> PackedFloat64Array:
	var distances: PackedFloat64Array = []
	for host: Node2D in samples():
		var least: float = INF
		for food: Node2D in pantry.get_children():
			least = minf(least, host.global_position.distance_to(food.global_position))
		distances.append(least)
	return distances


func samples() -> Array[Node]:
	return hosts.slice(0, count, ceili(float(count) / SAMPLES))
