extends Node
## What the GDScript sides share, where the Luny sides have globals.

## Luny's clocks take a time this near to its end as over.
const TIME_TOLERANCE: float = 0.000001

var power: float = 1000.0
var magnet: float = 130.0
var gems: int = 0
var gem_sound: AudioStreamPlayer
var stock: Dictionary[String, int] = {}


func nearest(group: StringName, place: Vector2) -> Node2D:
	var best: Node2D = null
	var least: float = INF
	for member: Node2D in get_tree().get_nodes_in_group(group):
		var distance := place.distance_squared_to(member.global_position)
		if distance < least:
			least = distance
			best = member
	return best
