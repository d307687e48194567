extends "res://workloads/move_2d/workload.gd"
## The job of `move_2d`, with the script on each host itself.


func _init() -> void:
	is_own = true


func folder() -> String:
	return "res://workloads/move_2d"
