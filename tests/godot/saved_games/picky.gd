extends Node


func _init(_size: int) -> void:
	pass
