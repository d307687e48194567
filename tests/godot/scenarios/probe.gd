extends Node2D
## Shows where Godot's own callbacks fall among a behaviour's events.


func _ready() -> void:
	print(name, " _ready")


func _physics_process(_delta: float) -> void:
	print(name, " _physics_process")


func _process(_delta: float) -> void:
	print(name, " _process")
