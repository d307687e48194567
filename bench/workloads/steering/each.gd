extends Sprite2D

@export var speed: float = 160.0

var velocity := Vector2(0, 50)

@onready var player: Node2D = get_tree().get_first_node_in_group(&"player")


func _process(delta: float) -> void:
	velocity += (global_position.direction_to(player.global_position) * speed - velocity) * (4.0 * delta)
	velocity = velocity.limit_length(140.0)
	position += velocity * delta
	rotation = velocity.angle()
