extends CharacterBody2D

@export var heading: float = -1.0

@onready var body: Sprite2D = $Body
@onready var ground_ahead: RayCast2D = $GroundAhead


func _ready() -> void:
	ground_ahead.target_position = Vector2(heading * 40.0, 40.0)


func _physics_process(delta: float) -> void:
	if is_on_floor() and (is_on_wall() or not ground_ahead.is_colliding()):
		heading = -heading
		ground_ahead.target_position.x = heading * 40.0
	velocity = Vector2(heading * 70.0, velocity.y + 2200.0 * delta)
	body.flip_h = heading < 0.0
	move_and_slide()
