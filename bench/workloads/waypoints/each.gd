extends Sprite2D

const ROUTE: Array[Vector2] = [Vector2(-40, -30), Vector2(45, -20), Vector2(30, 50), Vector2(-35, 25)]
const SPEEDS: Array[float] = [200.0, 310.0, 170.0, 260.0]

var next: int = 0


func _process(delta: float) -> void:
	var goal := ROUTE[next]
	var place := global_position.move_toward(goal, SPEEDS[next] * delta)
	global_position = place
	if place.distance_to(goal) < 4.0:
		next = (next + 1) % ROUTE.size()
