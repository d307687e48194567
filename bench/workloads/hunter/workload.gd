extends "res://ordinary.gd"
## The demo's hunter, after two heroes. Some start near enough to bite, and some far enough for an ambush.


func add_scenery(world: Node) -> void:
	add_wanderers(world, &"heroes", 2, 100.0)
	equip_others()


func new_host(index: int) -> Node:
	var place := spread(index, 1.0)
	return sprite_at(place * place.length_squared() * 1300.0)


func state() -> PackedFloat64Array:
	var values := super()
	for hero: Node in others:
		values.append_array(variables(hero, ["damage"]))
	return values


func state_of(host: Node) -> PackedFloat64Array:
	return pose(host)
