extends Node

const Terrain := preload("../call_script/terrain.gd")

var level: float = 1.0
var height: float = 0.0

@onready var terrain: Terrain = get_tree().get_first_node_in_group(&"terrain")


func _process(_delta: float) -> void:
	level += 1.0
	height = terrain.height_at(level) + terrain.height_at(level + 8.0)
	terrain.tread(0.5)
