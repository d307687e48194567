extends LunyBehaviour

@export var target: Node2D


func _on_late_update(_delta: float) -> void:
	get_parent().global_position = target.global_position


func _on_destroyed() -> void:
	print("the camera is gone")
