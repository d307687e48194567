extends Node

var movers: Array[Node2D] = []


func _ready() -> void:
	movers.assign(get_children())


func _process(delta: float) -> void:
	var offset := Vector2(60, 80) * delta
	for mover: Node2D in movers:
		mover.position += offset
