extends "res://workloads/move_2d/workload.gd"
## Move in 2D, where the floor's hosts have an idle behaviour too, and so lie as far apart in memory as Luny's.


func equip(host: Node) -> void:
	add_behaviour(host, load("res://workloads/move_2d/each.luny") if side == "luny" else null)
