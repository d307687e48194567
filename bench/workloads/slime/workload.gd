extends "res://ordinary.gd"
## The platformer's slime, five to a platform that has a wall at one end and a ledge at the other.

const TO_A_PLATFORM: int = 5


func add_scenery(world: Node) -> void:
	for index: int in range(0, count, TO_A_PLATFORM):
		var platform := StaticBody2D.new()
		platform.position = platform_of(index)
		add_box(platform, Vector2(400, 20), Vector2(0, 28))
		add_box(platform, Vector2(20, 60), Vector2(-190, -12))
		world.add_child(platform)


func platform_of(index: int) -> Vector2:
	var platform := floori(float(index) / TO_A_PLATFORM)
	return Vector2(platform % 16 * 500, (platform >> 4) * 120)


func new_host(index: int) -> Node:
	var host := CharacterBody2D.new()
	host.collision_layer = 4
	host.position = platform_of(index) + Vector2(-152.3 + index % TO_A_PLATFORM * 82.9, -0.1)
	add_part(host, Sprite2D.new(), "Body")
	add_box(host, Vector2(46, 36))
	if side in ["gdscript", "floor"]:
		var ray := RayCast2D.new()
		ray.enabled = side == "gdscript"
		add_part(host, ray, "GroundAhead")
	return host


func equip(host: Node) -> void:
	super(host)
	vary(host, "heading", -1.0 if hosts.size() % TO_A_PLATFORM < 2 else 1.0)


func state_of(host: Node) -> PackedFloat64Array:
	var seen := numbers([(host as CharacterBody2D).velocity, (host.get_node("Body") as Sprite2D).flip_h])
	return pose(host) + seen + variables(host, ["heading"])
