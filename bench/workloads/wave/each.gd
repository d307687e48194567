extends Sprite2D

var clock: float = 0.0

@onready var home: Vector2 = position


func _process(delta: float) -> void:
	clock += delta
	var place := home + Vector2.from_angle(clock) * remap(pingpong(clock, 2.0), 0.0, 2.0, 10.0, 40.0)
	position = place.clamp(Vector2(-200, -200), Vector2(200, 200))
	modulate.a = smoothstep(0.0, 1.0, fmod(clock, 1.0))
	rotation = lerpf(rotation, 1.0, 0.1)
