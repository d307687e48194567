extends Sprite2D

const Enemy := preload("other.gd")

var last: Enemy
var hits: int = 0
var life: float = 0.9


func _process(delta: float) -> void:
	position += transform.x * (640.0 * delta)
	var place := global_position
	var enemy: Enemy = Game.nearest(&"enemies", place)
	if enemy and enemy != last and place.distance_to(enemy.global_position) < enemy.radius:
		last = enemy
		enemy.hit(Game.power)
		hits += 1
		if hits >= Game.power:
			queue_free()
	life -= delta
	if life <= 0.0:
		queue_free()
