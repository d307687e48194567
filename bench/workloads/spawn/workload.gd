extends "res://workloads/move_2d/workload.gd"
## Every frame frees all hosts and instantiates as many, so each lives for one update.

var scene: PackedScene
var parent: Node


func populate(world: Node) -> void:
	parent = world
	if side != "empty":
		scene = own("own.tscn" if is_own and side == "luny" else side + ".tscn")


func step() -> void:
	if side == "empty":
		return
	for host: Node in hosts:
		host.free()
	hosts.clear()
	for index: int in count:
		var host := scene.instantiate()
		parent.add_child(host)
		hosts.append(host)
