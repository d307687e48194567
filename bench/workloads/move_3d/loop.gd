extends Node

var movers: Array[Node3D] = []


func _ready() -> void:
	movers.assign(get_children())


func _process(delta: float) -> void:
	var offset := Vector3(60, 0, 80) * delta
	for mover: Node3D in movers:
		mover.position += offset
