extends "res://workloads/nearest/workload.gd"
## Each host lists the members within a distance. The field grows with their number, so that
## it finds about nine at any size.

const DISTANCE: float = 60.0


func spread(index: int, _radius: float) -> Vector2:
	return super(index, 20.0 * sqrt(count))


func state() -> PackedFloat64Array:
	var counts: PackedFloat64Array = []
	for host: Node in samples():
		counts.append_array(variables(host, ["count"]))
	return counts


func expected_state() -> PackedFloat64Array:
	var counts: PackedFloat64Array = []
	for host: Node2D in samples():
		var is_near := func(food: Node2D) -> bool:
			return host.global_position.distance_to(food.global_position) <= DISTANCE
		counts.append(pantry.get_children().filter(is_near).size())
	return counts
