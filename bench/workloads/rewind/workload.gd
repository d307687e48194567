extends "res://workloads/save_game/workload.gd"
## The debugger's timeline records a game of the demo's enemies, each of which has two behaviours.


func prepare() -> void:
	count = floori(count / 2.0)


func step() -> void:
	if side == "luny" and frame == 0:
		Luny.call("_set_rewind_recording", true)


## Two moments a second, and the first.
func state() -> PackedFloat64Array:
	return [Luny.call("_set_rewind_recording", false)]


func expected_state() -> PackedFloat64Array:
	return [ceili(frame / 30.0)]
