extends "res://workloads/chase/workload.gd"
## The job of `chase`, with the script on each host itself.


func _init() -> void:
	is_own = true


func folder() -> String:
	return "res://workloads/chase"
