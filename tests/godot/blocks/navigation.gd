extends "res://stage.gd"
## Walks round a wall. The map is a U of 300 by 300 pixels, or 30 by 30 metres, with an island beside it.

const WALKER: String = """
let target = null
let speed = 300
let outcome = ""
let deepest = 0
Coroutine("walk").Run(Selector(
	Sequence(Navigation.MoveTo(target, speed), outcome = "there"), outcome = "failed"))
On.Update { deepest = Math.Max(deepest, Self is Node2D ? Self.position.y : Self.position.z) }
On.Event("pause") { Coroutine("walk").Pause() }
On.Event("resume") { Coroutine("walk").Resume() }
On.Event("hit") { Self.velocity = Event.Value; Coroutine("walk").Stop() }
"""
const CORNERS: Array[Vector2] = [
	Vector2(0, 0),
	Vector2(100, 0),
	Vector2(100, 200),
	Vector2(0, 300),
	Vector2(200, 200),
	Vector2(300, 300),
	Vector2(200, 0),
	Vector2(300, 0),
	Vector2(500, 0),
	Vector2(600, 0),
	Vector2(600, 100),
]
const POLYGONS: Array[Array] = [[0, 1, 2, 3], [3, 2, 4, 5], [4, 6, 7, 5], [8, 9, 10]]
const START: Vector2 = Vector2(50, 50)
const END: Vector2 = Vector2(250, 50)

var level: Node


func play() -> void:
	for part: Callable in [flat, solid, agents, doors, interruptions, late_map]:
		level = Node.new()
		root.add_child(level)
		await part.call()
		level.free()


func flat_map() -> NavigationRegion2D:
	var polygon := NavigationPolygon.new()
	polygon.vertices = CORNERS
	for corners: Array in POLYGONS:
		polygon.add_polygon(corners)
	var region := NavigationRegion2D.new()
	region.navigation_polygon = polygon
	level.add_child(region)
	return region


func walker(node: Node, from: Variant, target: Variant, source: String = WALKER) -> Node:
	scripted(node, source, null)
	node.position = from
	node.target = target
	node.speed = 300.0 if node is Node2D else 30.0
	if node is CharacterBody2D:
		node.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
		node.collision_layer = 0
	level.add_child(node)
	return node


func flat() -> void:
	flat_map()
	var post: StaticBody2D = shaped(StaticBody2D.new(), 20.0)
	post.position = Vector2(280, 120)
	level.add_child(post)
	var plain := walker(Node2D.new(), START, END)
	var body := walker(shaped(CharacterBody2D.new(), 8.0), START, END)
	var cut_off := walker(shaped(CharacterBody2D.new(), 8.0), START, Vector2(590, 20))
	cut_off.collision_mask = 0
	var toucher := walker(shaped(CharacterBody2D.new(), 8.0), START, post)
	var lost := walker(Node2D.new(), START, null)
	var outcomes: Array = await ended([plain, body, cut_off, toucher, lost])
	check("2D", outcomes, ["there", "there", "failed", "there", "failed"])
	await frames(5)
	check("exactly there", plain.position, END)
	check("the body stays there", body.position, END, 3.0)
	check("as near as can be", cut_off.position, Vector2(300, 20), 3.0)
	check("round the wall", plain.deepest >= 199 and body.deepest > 190, true)


func solid() -> void:
	var mesh := NavigationMesh.new()
	mesh.vertices = CORNERS.map(func(at: Vector2) -> Vector3: return Vector3(at.x, 3, at.y) / 10)
	for corners: Array in POLYGONS:
		mesh.add_polygon(corners)
	var region := NavigationRegion3D.new()
	region.navigation_mesh = mesh
	level.add_child(region)
	var ground: StaticBody3D = shaped(StaticBody3D.new(), Vector3(200, 2, 200))
	ground.position.y = -1
	level.add_child(ground)
	var falls := WALKER + "On.Heartbeat { Self.velocity.y -= 20 * Time.Delta }"
	var plain := walker(Node3D.new(), Vector3(5, 1, 5), Vector3(25, 0, 5))
	var body := walker(shaped(CharacterBody3D.new(), 0.5), Vector3(5, 2, 5), Vector3(25, 0, 5), falls)
	var steers := """let target = null; let speed = 0; let outcome = ""
		On.Update {
			let way = Navigation.DirectionTo(target)
			Transform.Move(way, speed)
			if way.Length == 0 && Self.position.x > 20 { outcome = "there" }
		}"""
	var steered := walker(Node3D.new(), Vector3(5, 1, 5), Vector3(25, 0, 5), steers)
	var cut_off := walker(Node3D.new(), Vector3(5, 1, 5), Vector3(59, 0, 2))
	check("3D", await ended([plain, body, steered, cut_off]), ["there", "there", "there", "failed"])
	check("it keeps its height", plain.position, Vector3(25, 1, 5))
	check("the body has fallen", body.position, Vector3(25, 0.5, 5), 0.3)
	check("steered", steered.position, Vector3(25, 1, 5), 1.0)
	check("round the wall in 3D", plain.deepest > 19.9 and body.deepest > 19, true)


func with_agent(node: Node, settings: Dictionary) -> Node:
	var agent := NavigationAgent2D.new()
	for key: String in settings:
		agent.set(key, settings[key])
	node.add_child(agent)
	return node


func agents() -> void:
	flat_map()
	var shy := walker(with_agent(Node2D.new(), {target_desired_distance = 60}), START, END)
	var barred := walker(with_agent(Node2D.new(), {navigation_layers = 2}), START, END)
	var polite := {avoidance_enabled = true, radius = 15, max_speed = 300}
	var ends: Array[Vector2] = [Vector2(50, 20), Vector2(52, 200)]
	var down := walker(with_agent(CharacterBody2D.new(), polite), ends[0], ends[1])
	var up := walker(with_agent(Node2D.new(), polite), ends[1], ends[0])
	var gaps: Array[float] = []
	var measure := func() -> void: gaps.append(down.position.distance_to(up.position))
	process_frame.connect(measure)
	check("agents", await ended([shy, barred, down, up]), ["there", "failed", "there", "there"])
	process_frame.disconnect(measure)
	check("its agent's distance", snappedi(shy.position.distance_to(END) + 2, 10), 60)
	check("they avoid each other", gaps.min() > 20, true)


func door(at: Vector2, turn: float, layer: int) -> StaticBody2D:
	var body: StaticBody2D = shaped(StaticBody2D.new(), Vector2(2000, 10))
	body.position = at
	body.rotation = turn
	body.collision_layer = layer
	level.add_child(body)
	return body


func doors() -> void:
	flat_map()
	var bodies: Array = []
	var turns: Array[float] = [0.0, 0.3, -0.3, 0.8, -0.8]
	for index: int in turns.size() + 2:
		bodies.append(walker(shaped(CharacterBody2D.new(), 8.0), START, END))
		bodies[index].collision_mask = 2 << index
	for index: int in turns.size():
		door(Vector2(50, 130), turns[index], 2 << index)
	var opening := door(Vector2(50, 130), 0.0, bodies[-2].collision_mask)
	bodies[-1].speed = 5.0
	bodies[-1].target = START + Vector2(0, 25)
	while bodies[-2].position.y < 100:
		await process_frame
	await frames(120)
	opening.free()
	var outcomes: Array = await ended(bodies.slice(0, -2))
	check("shut doors", outcomes.count("failed"), turns.size())
	check("a door that opens, and a slow walk", await ended(bodies.slice(-2)), ["there", "there"])


func interruptions() -> void:
	var region := flat_map()
	Engine.physics_ticks_per_second = 240
	var body := walker(shaped(CharacterBody2D.new(), 8.0), START, END)
	var struck := walker(shaped(CharacterBody2D.new(), 8.0), START, END)
	while body.position.y < 100:
		await process_frame
	Luny.send(body, "pause")
	Luny.send(struck, "hit", Vector2(-40, 0))
	var at: Vector2 = body.position
	await frames(10)
	check("paused", body.position, at)
	check("knocked back", struck.velocity, Vector2(-40, 0))
	Luny.send(body, "resume")
	check("resumed", await ended([body]), ["there"])
	check("with four steps a frame", body.position, END, 1.0)
	Engine.physics_ticks_per_second = 60
	var closed := flat_map()
	closed.position.x = 1000
	closed.enabled = false
	check("closed", await ended([walker(Node2D.new(), START, closed.position + END)]), ["failed"])
	region.enabled = false
	await frames(2)


func late_map() -> void:
	var early := walker(Node2D.new(), START, END)
	await frames(30)
	check("waiting", [early.position, early.outcome], [START, ""])
	flat_map()
	check("a late map", await ended([early]), ["there"])
