extends Sprite2D

var ahead: float = 0.0

@onready var player: Node2D = get_tree().get_first_node_in_group(&"player")


func _process(delta: float) -> void:
	if is_visible_in_tree():
		var target := player.global_position
		rotate(clampf(get_angle_to(target), -0.05, 0.05))
		move_local_x(80.0 * delta)
		ahead = to_local(target).x
