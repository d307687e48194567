extends Node2D

@export var speed: float = 100.0

var direction := Vector2(0.6, 0.8)


func _process(delta: float) -> void:
	position += direction * (speed * delta)
