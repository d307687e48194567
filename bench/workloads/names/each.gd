extends Node2D

var clock: float = 0.0
var heading := Vector2(3, 4)

@onready var look: Sprite2D = $Look


func _process(delta: float) -> void:
	clock += delta
	position += heading.normalized() * 90.0 * delta
	rotation = sin(clock)
	if position.length() > 100.0:
		heading = -position
	look.flip_h = heading.x < 0.0
	look.modulate.a = clampf(clock, 0.0, 1.0)
	if is_visible_in_tree():
		z_index = roundi(position.y)
