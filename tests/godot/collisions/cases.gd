extends "res://stage.gd"
## What goes beyond two plain boxes. Each case has a lane of its own.


func run() -> void:
	await terrain()
	await switches()
	await crowd()
	await chase()
	await bounce()
	await wide_and_hollow()


func terrain() -> void:
	var ground: Node
	if solid:
		ground = CSGBox3D.new()
		ground.size = Vector3(8, 1, 1)
		ground.use_collision = true
		ground.position = at(0, 0.5)
	else:
		ground = tile_map()
	root.add_child(ground)
	var walker := listen(add("CharacterBody", -2, -1))
	walk(walker, 3, 6)
	await steps(50)
	print("terrain: ", story(walker), " ", normal(walker))


func switches() -> void:
	var changes := {
		"mask": func(ear: Node, _other: Node) -> void: ear.collision_mask = 2,
		"layer": func(_ear: Node, other: Node) -> void: other.collision_layer = 2,
		"monitoring": func(ear: Node, _other: Node) -> void: ear.monitoring = false,
		"monitorable": func(_ear: Node, other: Node) -> void: other.monitorable = false,
		"own shape": func(ear: Node, _other: Node) -> void: ear.get_child(0).disabled = true,
		"other shape": func(_ear: Node, other: Node) -> void: other.get_child(0).disabled = true,
		"freed": func(_ear: Node, other: Node) -> void: other.queue_free(),
	}
	for title: String in changes:
		var ear := listen(add("Area", 0, 10))
		var other := add("Area", 0.5, 10)
		ear.add_child(box())
		ear.get_child(-1).position = at(-5, 0)
		await steps(2)
		changes[title].call(ear, other)
		await steps(2)
		print(title, ": ", story(ear))
		ear.free()
		if is_instance_valid(other):
			other.free()


func crowd() -> void:
	var ear := listen(add("Area", 0, 20, box(4, 4)))
	ear.add_child(box(3, 3))
	for index in 300:
		var other := add("Area", index * 0.005, 20)
		other.collision_mask = 0
		other.add_child(box())
	await steps(3)
	print("crowd: ", heard[ear].size())


## The chaser is stopped in every step, and the other has moved on by the next.
func chase() -> void:
	var chaser := listen(add("CharacterBody", -1.5, 30))
	var fleeing := listen(add("CharacterBody", 0, 30))
	walk(chaser, 12, 0)
	walk(fleeing, 6, 0)
	await steps(20)
	print("chase: %s %s, %s %s" % [story(chaser), normal(chaser), story(fleeing), normal(fleeing)])


func bounce() -> void:
	var counts := []
	for index in 8:
		var y := 40 + index * 3
		var ball := listen(add("RigidBody", -1.5 - index * 0.0125, y))
		ball.physics_material_override = PhysicsMaterial.new()
		ball.physics_material_override.bounce = 1
		ball.linear_velocity = at(6, 0)
		counts.append(ball)
		add("StaticBody", 0, y)
	await steps(20)
	var bounced := func(ball: Node) -> bool: return story(ball) == "begins ends"
	print("bounces: ", counts.filter(bounced).size())


func wide_and_hollow() -> void:
	var wide := listen(add("StaticBody", 0, 80, box(200, 1)))
	add("StaticBody", 100.6, 80)
	var outline: Node = make("CollisionShape")
	if solid:
		outline.shape = BoxMesh.new().create_trimesh_shape()
	else:
		outline.shape = ConcavePolygonShape2D.new()
		outline.shape.segments = [at(-1, -0.5), at(1, -0.5)]
	var hollow := listen(add("StaticBody", 0, 90, outline))
	walk(add("CharacterBody", 0, 88.5), 0, 6)
	await steps(12)
	print("near the end of a long wall: ", story(wide))
	print("concave: ", story(hollow), " ", normal(hollow))
