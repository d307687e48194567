extends "res://workloads/save_game/workload.gd"
## Every frame replaces a game of the demo's enemies: Luny with the one in a slot, and GDScript with
## as many new enemies. The empty side keeps its enemies.


func step() -> void:
	if frame == 1:
		Luny.send(saver, "write")
	elif frame > 1 and side == "luny":
		Luny.send(saver, "read")
	elif frame > 1 and side == "gdscript":
		tree.current_scene.free()
		start_game()


func state() -> PackedFloat64Array:
	return [tree.get_node_count_in_group("enemies"), tree.current_scene.get_child_count()]


func expected_state() -> PackedFloat64Array:
	return [count, count + 1]
