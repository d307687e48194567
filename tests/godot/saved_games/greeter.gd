extends LunyBehaviour


func _on_ready() -> void:
	print(name, " is ready")
