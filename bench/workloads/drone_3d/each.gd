extends Node3D

var velocity := Vector3.ZERO

@onready var player: Node3D = get_tree().get_first_node_in_group(&"player")
@onready var rotor: Node3D = $Rotor


func _process(delta: float) -> void:
	var target := player.global_position
	velocity = velocity.lerp(global_position.direction_to(target) * 4.0, 2.0 * delta)
	position += velocity * delta
	look_at(target)
	rotor.rotation.y += 20.0 * delta
