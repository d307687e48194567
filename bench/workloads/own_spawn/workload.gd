extends "res://workloads/spawn/workload.gd"
## The job of `spawn`, with the script on each host itself.


func _init() -> void:
	is_own = true


func folder() -> String:
	return "res://workloads/spawn"
