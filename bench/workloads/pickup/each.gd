extends Sprite2D

var phase: float = 0.0

@onready var home: Vector2 = position


func _process(delta: float) -> void:
	phase += 3.0 * delta
	position.y = home.y + sin(phase) * 6.0
	scale = Vector2.ONE * (1.0 + absf(cos(phase)) * 0.2)
	modulate = Color.GOLD.lerp(Color.WHITE, 0.5 + 0.5 * sin(phase * 2.0))
