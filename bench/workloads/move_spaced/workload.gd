extends "res://workloads/move_2d/workload.gd"
## Move in 2D. The floor's hosts have an idle behaviour, and so lie as far apart in memory as Luny's.


func equip(host: Node) -> void:
	add_behaviour(host, load("res://workloads/move_2d/each.luny") if side == "luny" else null)
