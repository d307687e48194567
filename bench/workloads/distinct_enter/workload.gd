extends "res://workloads/distinct_idle/workload.gd"
## Hosts that each have a script of their own, built before, enter the tree in the first measured frame.

var inside: Node
var outside: Node


func populate(world: Node) -> void:
	inside = world
	outside = Node.new()
	super(outside)


func step() -> void:
	if frame == WARM_UP_FRAMES:
		inside.add_child(outside)
