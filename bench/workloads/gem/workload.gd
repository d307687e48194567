extends "res://ordinary.gd"
## The demo's gem. The hero stays in each place until the gems near by have flown to it, whenever they looked.
##
## The sound's player has no stream, since mixing is the same for every side.

const FRAMES_IN_A_PLACE: int = 30


func add_scenery(world: Node) -> void:
	add_other(world, Node2D.new(), &"heroes")
	Game.gem_sound = AudioStreamPlayer.new()
	add_part(world, Game.gem_sound, "gem")
	others.append(Game.gem_sound)
	Game.gems = 0
	Luny.set_global("gems", 0)
	Luny.set_global("magnet", Game.magnet)


func new_host(index: int) -> Node:
	return sprite_at(spread(index, 700.0))


func step() -> void:
	(others[0] as Node2D).position = Vector2.from_angle(floorf(float(frame) / FRAMES_IN_A_PLACE) * 2.0) * 300.0


func state() -> PackedFloat64Array:
	var collected: float = Game.gems
	if side == "luny":
		collected = Luny.get_global("gems")
	elif side == "floor":
		collected = others[0].get_meta("gems")
	var values: PackedFloat64Array = [collected]
	for index: int in count:
		if is_instance_valid(hosts[index]):
			values.append_array(pose(hosts[index]))
	return values
