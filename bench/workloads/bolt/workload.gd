extends "res://ordinary.gd"
## The demo's bolt, among 16 enemies. It has the power to pass through them all, and fades after 54 frames.


func add_scenery(world: Node) -> void:
	Luny.set_global("power", Game.power)
	add_wanderers(world, &"enemies", 16, 500.0)
	equip_others()


func new_host(index: int) -> Node:
	var host := sprite_at(spread(index, 400.0))
	host.rotation = index * 0.7
	return host


func state() -> PackedFloat64Array:
	var values := super()
	for enemy: Node in others:
		values.append_array(variables(enemy, ["damage"]))
	return values


func state_of(host: Node) -> PackedFloat64Array:
	return pose(host) + variables(host, ["hits"])
