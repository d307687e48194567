extends Sprite2D

var is_flying: bool = false
var life: float = 30.0
## Few gems look in any one frame.
var frames_to_look: int = randi() % 8


func _process(delta: float) -> void:
	life -= delta
	if life <= 0.0:
		queue_free()
	elif is_flying:
		fly(delta)
	elif frames_to_look > 0:
		frames_to_look -= 1
	else:
		frames_to_look = 7
		var hero: Node2D = Game.nearest(&"heroes", global_position)
		is_flying = global_position.distance_to(hero.global_position) < Game.magnet


func fly(delta: float) -> void:
	var goal: Vector2 = Game.nearest(&"heroes", global_position).global_position
	var place := global_position.move_toward(goal, 520.0 * delta)
	global_position = place
	if place.distance_to(goal) < 16.0:
		Game.gems += 1
		Game.gem_sound.play()
		queue_free()
