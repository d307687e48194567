extends "res://checked.gd"
## What overlaps without colliding, and what collides although a plain shape query misses it.

const JUMPER := "Physics.Velocity = {0}; On.Heartbeat(Physics.Velocity += {1} * Time.Delta)"


func one_way_shape() -> StaticBody2D:
	var platform := add("StaticBody", 0, 0.125, box(8, 0.25))
	platform.get_child(0).one_way_collision = true
	return platform


func one_way_tiles() -> TileMapLayer:
	var layer := tile_map()
	layer.tile_set.get_source(0).get_tile_data(Vector2i.ZERO, 0).set_collision_polygon_one_way(0, 0, true)
	root.add_child(layer)
	return layer


func test_a_one_way_platform_is_heard_on_landing_and_not_on_the_way_up() -> void:
	if solid:
		return
	for build: Callable in [one_way_shape, one_way_tiles]:
		for kind in ["CharacterBody", "RigidBody"]:
			var platform: Node = build.call()
			if platform is StaticBody2D:
				listen(platform)
			# They start at many heights, so that some graze the top on their way up.
			var jumpers := []
			for index in 12:
				var jumper := listen(add(kind, index * 0.5 - 3, 1.5 + index * 0.017, box(0.4, 1)))
				give(jumper, JUMPER, [at(0, -14), at(0, 25)])
				jumpers.append(jumper)
			await steps(30)
			var title := "%s through %s" % [kind, platform.get_class()]
			expect(title, jumpers.map(story).count("nothing"), 12)
			expect(title, heard.get(platform, []), [])
			await steps(50)
			expect(title + ", landed", jumpers.map(story).count("begins"), 12)
			expect(title + ", normal", jumpers.map(normal).count("0,-1"), 12)
			expect(title + ", platform", heard.get(platform, jumpers).size(), 12)
			clear()


func test_a_ball_is_heard_when_it_bounces_off_a_one_way_platform() -> void:
	if solid:
		return
	one_way_shape()
	var ball := listen(add("RigidBody", 0, -2.1, round_shape()))
	ball.physics_material_override = PhysicsMaterial.new()
	ball.physics_material_override.bounce = 1
	ball.linear_velocity = at(0, 15)
	await steps(20)
	expect("bounce", story(ball), "begins ends")


func test_an_exception_of_either_body_silences_both() -> void:
	var pairs := []
	for first in ["CharacterBody", "RigidBody", "StaticBody"]:
		for second in ["CharacterBody", "RigidBody", "StaticBody"]:
			var y := pairs.size() * 4
			pairs.append([listen(add(first, 0, y)), listen(add(second, 0.5, y))])
			pairs[-1][0].add_collision_exception_with(pairs[-1][1])
	await steps(3)
	for pair: Array in pairs:
		expect(str(pair), pair.map(story), ["nothing", "nothing"])
		pair[0].remove_collision_exception_with(pair[1])
	await steps(1)
	for pair: Array in pairs:
		pair[1].add_collision_exception_with(pair[0])
	await steps(1)
	for pair: Array in pairs:
		expect(str(pair), pair.map(story), ["begins ends", "begins ends"])


func test_a_bullet_outlives_its_shooter_and_hits_what_stands_behind() -> void:
	var shooter := add("CharacterBody", 0, 0)
	add("StaticBody", 0.9, 0, box(0.2, 1))
	var bullet := listen(add("RigidBody", 0, 0, box(0.2, 0.2)))
	bullet.add_collision_exception_with(shooter)
	bullet.linear_velocity = at(3, 0)
	await steps(4)
	shooter.free()
	expect("in the shooter", story(bullet), "nothing")
	await steps(16)
	expect("at the wall", [heard[bullet].slice(0, 1), normal(bullet)], [[&"begins"], "-1,0"])


func test_editing_terrain_far_away_changes_no_contact_and_no_ray() -> void:
	var ground: Node
	var edit: Callable
	if solid:
		ground = GridMap.new()
		ground.mesh_library = MeshLibrary.new()
		ground.mesh_library.create_item(0)
		ground.mesh_library.set_item_shapes(0, [BoxShape3D.new(), Transform3D.IDENTITY])
		ground.cell_size = Vector3.ONE
		ground.position = Vector3(0, -1, -0.5)
		ground.set_cell_item(Vector3i.ZERO, 0)
		edit = func(is_on: bool) -> void: ground.set_cell_item(Vector3i(5, 0, 0), 0 if is_on else -1)
	else:
		ground = tile_map()
		ground.physics_quadrant_size = 16
		edit = func(is_on: bool) -> void: ground.set_cell(Vector2i(9, 9), 0 if is_on else -1, Vector2i.ZERO)
	root.add_child(ground)
	var area := listen(add("Area", 0.5, -0.4))
	var body := listen(add("CharacterBody", 0.5, -0.5))
	body.collision_layer = 2
	area.collision_layer = 2
	await steps(2)
	var asking := "If(!Physics.Raycast({0})).Then(misses += 1)"
	var eye := give(body, "var misses = 0; On.Heartbeat(%s); On.Update(%s)" % [asking, asking], [at(0.5, 2)])
	for index in 8:
		await (physics_frame if index < 4 else process_frame)
		edit.call(index % 2 == 0)
		await steps(2)
	expect("edits", [story(area), story(body), eye.get_var("misses")], ["begins", "begins", 0.0])


## More shapes than Godot Physics looks at in one query.
func clutter(x: float, y: float) -> void:
	var holder: Node = make("StaticBody")
	holder.collision_layer = 4
	holder.collision_mask = 0
	var shape: Resource = make("BoxShape" if solid else "RectangleShape")
	shape.size = shape.size.normalized() * unit * 0.1
	for index in 3000:
		var owner_id: int = holder.create_shape_owner(holder)
		var transform: Variant = holder.transform
		transform.origin = at(x + index % 300 * 0.5, y - index / 300)
		holder.shape_owner_set_transform(owner_id, transform)
		holder.shape_owner_add_shape(owner_id, shape)
	root.add_child(holder)


func test_a_kill_plane_and_a_vast_area_hear_everything_in_a_large_level() -> void:
	var planes := []
	for kind in ["Area", "StaticBody"]:
		var shape: Node = make("CollisionShape")
		shape.shape = make("WorldBoundaryShape")
		planes.append(listen(add(kind, 0, 5, shape)))
	var vast := listen(add("Area", 75, -10, box(200, 24)))
	for listener: Node in planes + [vast]:
		listener.collision_layer = 0
		listener.collision_mask = 2
	clutter(0, -5)
	await steps(2)
	var bodies := []
	for y in [5.2, -3]:
		for index in 10:
			bodies.append(add("CharacterBody", index * 15, y))
			bodies[-1].collision_layer = 2
	await steps(4)
	for listener: Node in planes + [vast]:
		expect(str(listener), story(listener), "begins ".repeat(10).strip_edges())
	give(bodies[-1], "Transform.Position = {0}", [at(0, -50)])
	await steps(1)
	expect("one leaves", heard[vast].slice(10), [&"ends"])


func test_a_squashed_round_shape_is_heard_without_an_error_in_every_step() -> void:
	var listeners := []
	for kind in ["Area", "CharacterBody"]:
		for is_shape_squashed in [false, true]:
			var y := listeners.size() * 4
			listeners.append(listen(add(kind, 0, y, round_shape())))
			add("StaticBody", 0.7, y)
			# Jolt complains once, of the node itself.
			Engine.print_error_messages = false
			(listeners[-1].get_child(0) if is_shape_squashed else listeners[-1]).scale.y = 0.5
	await steps(2)
	Engine.print_error_messages = true
	await steps(5)
	expect("squashed", listeners.map(story).count("begins"), 4)
