extends Node

var shown: int = 0

@onready var crates: Node = get_tree().get_first_node_in_group(&"crates")


func _process(_delta: float) -> void:
	for crate: Node in crates.get_children():
		if crate is Sprite2D and (crate as Sprite2D).visible:
			shown += 1
