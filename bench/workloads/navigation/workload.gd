extends "res://workload.gd"
## Characters chase a moving target across a field of pillars. They pass through each other.
##
## Only the side `gdscript` has agents. The sides ask for paths at different times, so they
## agree only in that every host has gained ground.

const CELLS: int = 15
const CELL: float = 100.0

var quarry: Node2D
var polygon := NavigationPolygon.new()


func prepare() -> void:
	var corners: PackedVector2Array = []
	for y: int in CELLS + 1:
		for x: int in CELLS + 1:
			corners.append(Vector2(x, y) * CELL)
	polygon.vertices = corners
	for y: int in CELLS:
		for x: int in CELLS:
			var first: int = y * (CELLS + 1) + x
			if x % 2 == 0 or y % 2 == 0:
				polygon.add_polygon([first, first + 1, first + CELLS + 2, first + CELLS + 1])


func populate(world: Node) -> void:
	# A map that is built on another thread would be ready at another time in each round.
	var map: RID = (Engine.get_main_loop() as SceneTree).root.world_2d.navigation_map
	var region := NavigationRegion2D.new()
	NavigationServer2D.map_set_use_async_iterations(map, false)
	NavigationServer2D.region_set_use_async_iterations(region.get_rid(), false)
	region.navigation_polygon = polygon
	world.add_child(region)
	quarry = Node2D.new()
	quarry.position = Vector2(550, 1450)
	quarry.add_to_group(&"quarry")
	world.add_child(quarry)
	super(world)


func new_host(index: int) -> Node:
	var host := CharacterBody2D.new()
	host.position = start(index)
	host.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	var shape := CollisionShape2D.new()
	shape.shape = CircleShape2D.new()
	host.collision_layer = 0
	host.add_child(shape)
	if side == "gdscript":
		var agent := NavigationAgent2D.new()
		agent.name = "Agent"
		host.add_child(agent)
	return host


func start(index: int) -> Vector2:
	return Vector2(10.0 + 1480.0 * index / count, 50.0 + 200.0 * (index % 5))


func step() -> void:
	quarry.position.x += 2.0


func state_of(host: Node) -> PackedFloat64Array:
	var from: Vector2 = start(host.get_index())
	var at: Vector2 = (host as Node2D).position
	return [float(at.distance_to(from) > maxf(frame - 5.0, 0.0) * 0.5)]


func expected_state() -> PackedFloat64Array:
	return for_each_host(1.0)
