extends Sprite2D

const WIND := Vector2(-5, 0)

var velocity := Vector2.ZERO

@onready var look: AnimatedSprite2D = $Look


func _process(delta: float) -> void:
	var direction := Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down")
	velocity = velocity.move_toward(direction * 200.0 + WIND, 900.0 * delta)
	position += velocity * delta
	if Input.is_action_pressed(&"ui_accept"):
		velocity.y = -300.0
	if velocity.length() > 1.0:
		look.play(&"run")
	else:
		look.play(&"idle")
	look.flip_h = velocity.x < 0.0
