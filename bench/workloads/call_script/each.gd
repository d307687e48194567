extends Sprite2D

const Terrain := preload("terrain.gd")

var distance: float = 0.0

@onready var terrain: Terrain = get_tree().get_first_node_in_group(&"terrain")


func _process(delta: float) -> void:
	distance += 40.0 * delta
	position = Vector2(distance, terrain.height_at(distance))
	terrain.tread(delta)
