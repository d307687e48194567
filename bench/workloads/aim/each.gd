extends Sprite2D

@onready var player: Node2D = get_tree().get_first_node_in_group(&"player")
@onready var gun: Sprite2D = $Gun


func _process(delta: float) -> void:
	var way := player.global_position - global_position
	gun.rotation = lerp_angle(gun.rotation, way.angle(), 5.0 * delta)
	position += way.normalized().rotated(1.2) * 50.0 * delta
	modulate = modulate.lerp(Color.RED, 0.1)
	scale = scale.lerp(Vector2(2, 2), 0.1)
