extends "res://ordinary.gd"
## Tweens: each host swells and then shrinks as it fades, over and over.


func new_host(index: int) -> Node:
	return sprite_at(spread(index, 400.0))


## Godot's tweens count the frame in which they start and Luny's do not, so Godot's are held for that frame.
func step() -> void:
	if side == "gdscript" and frame < 2:
		hosts[0].get_parent().process_mode = Node.PROCESS_MODE_DISABLED if frame == 0 else Node.PROCESS_MODE_INHERIT


func state_of(host: Node) -> PackedFloat64Array:
	return pose(host) + numbers([(host as Node2D).modulate])
