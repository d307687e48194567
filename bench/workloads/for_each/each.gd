extends Sprite2D


func _process(delta: float) -> void:
	var place := global_position
	var push := Vector2.ZERO
	for rock: Node2D in get_tree().get_nodes_in_group(&"rocks"):
		var gap := place.distance_to(rock.global_position)
		if gap < 150.0:
			push += rock.global_position.direction_to(place) * (150.0 - gap)
	position += push * delta
