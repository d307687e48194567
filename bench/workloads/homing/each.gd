extends Sprite2D


func _process(delta: float) -> void:
	var place := global_position
	var prey: Node2D = Game.nearest(&"prey", place)
	var goal := prey.global_position
	look_at(goal)
	if place.distance_to(goal) > 24.0:
		global_position = place.move_toward(goal, 100.0 * delta)
