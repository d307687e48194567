extends Sprite2D

const Healer := preload("each.gd")

@export var friend: Healer

var hp: float = 50.0
var helped: int = 0


func _process(delta: float) -> void:
	hp -= 5.0 * delta
	if friend.hp < hp and global_position.distance_to(friend.global_position) < 200.0:
		friend.heal(13.0 * delta, self)


func heal(amount: float, healer: Healer) -> void:
	hp = minf(hp + amount, 100.0)
	healer.helped += 1
