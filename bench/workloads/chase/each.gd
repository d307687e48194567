extends Node2D

enum State { CHASE, ATTACK }

var state := State.CHASE
var hp: float = 50.0
var cooldown: float = 0.0
var hits: int = 0

@onready var player: Node2D = get_tree().get_first_node_in_group(&"player")


func _process(delta: float) -> void:
	hp = minf(hp + 2.0 * delta, 100.0)
	cooldown -= delta
	var goal := player.global_position
	if state == State.CHASE:
		var place := global_position.move_toward(goal, 80.0 * delta)
		global_position = place
		if place.distance_to(goal) < 20.0:
			state = State.ATTACK
	else:
		if cooldown <= 0.0:
			hits += 1
			cooldown = 0.49
		if global_position.distance_to(goal) > 30.0:
			state = State.CHASE
