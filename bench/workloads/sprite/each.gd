extends Node2D

var clock: float = 0.0
var heading: float = 1.0

@onready var look: Sprite2D = $Look


func _process(delta: float) -> void:
	clock += delta
	position.x += heading * 90.0 * delta
	if position.x * heading > 100.0:
		heading = -heading
	look.flip_h = heading < 0.0
	look.frame = floori(clock * 7.0) % look.hframes
	z_index = roundi(position.y)
