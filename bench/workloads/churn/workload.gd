extends "res://workload.gd"
## Among many running behaviours, every frame frees the 1,000 oldest and adds as many.
##
## The empty side has the running behaviours too.

const CHANGES: int = 1000

var luny_script: LunyScript = preload("res://workloads/disabled/each.luny")


func populate(world: Node) -> void:
	add_hosts(world)


func equip(host: Node) -> void:
	add_behaviour(host, luny_script)


func step() -> void:
	if side != "empty":
		for change: int in CHANGES:
			replace((frame * CHANGES + change) % count)


func replace(index: int) -> void:
	var parent := hosts[index].get_parent()
	hosts[index].free()
	hosts[index] = Node.new()
	equip(hosts[index])
	parent.add_child(hosts[index])


func state_of(host: Node) -> PackedFloat64Array:
	return variables(host, ["frames"])


func expected_state() -> PackedFloat64Array:
	var ages := for_each_host(frame)
	for change: int in frame * CHANGES:
		ages[change % count] = frame - floori(float(change) / CHANGES)
	return ages
