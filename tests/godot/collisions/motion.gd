extends "res://checked.gd"
## Slides, impulses and rays beside Godot's own.

const SLIDER := """
extends Node
var body: Node
var is_sliding := true
func _physics_process(_delta: float) -> void:
	if is_sliding:
		body.move_and_slide()
"""


## Has GDScript slide `body` from `node`.
func slide_from(node: Node, body: Node) -> Node:
	var script := GDScript.new()
	script.source_code = SLIDER
	script.reload()
	node.set_script(script)
	node.body = body
	node.set_physics_process(true)
	return node


func test_a_character_that_gdscript_slides_keeps_its_speed() -> void:
	var sources := [
		'On.Heartbeat(Var["grounded"] = Physics.IsOnFloor)',
		"On.Heartbeat(Physics.Velocity = {0})",
		'On.Event("never").Do(Physics.Impulse({0}))',
	]
	var bodies := {}
	for source: String in sources:
		for is_from_child in [false, true]:
			var body := add("CharacterBody", 0, bodies.size() * 4)
			body.velocity = at(6, 0)
			if is_from_child:
				body.add_child(slide_from(Node.new(), body))
			else:
				slide_from(body, body)
			give(body, source, [at(6, 0)])
			bodies["%s, from a child %s" % [source, is_from_child]] = body
	await steps(10)
	for title: String in bodies:
		expect_near(title, place_of(bodies[title]).x, 1, 0.001)


func test_the_automatic_slide_fills_the_steps_that_gdscript_leaves_out() -> void:
	var body := add("CharacterBody", 0, 0)
	slide_from(body, body)
	give(body, "On.Heartbeat(Physics.Velocity = {0})", [at(6, 0)])
	for step in 20:
		body.is_sliding = step % 5 > 2
		await steps(1)
	expect_near("way", place_of(body).x, 2, 0.001)


func test_a_slide_in_every_frame_replaces_the_automatic_one() -> void:
	# Godot does not allow that beside a physics thread.
	if ProjectSettings.get_setting("physics/3d/run_on_separate_thread"):
		return
	Engine.physics_ticks_per_second = 120
	var body := add("CharacterBody", 0, 0)
	give(body, 'On.Update(Physics.Velocity = {0}, Self.Call("move_and_slide"))', [at(6, 0)])
	await steps(21)
	expect_near("way", place_of(body).x, 2, 0.11)


func test_an_impulse_adds_to_godots_own() -> void:
	var bodies := {}
	for source in ["On.Heartbeat(Physics.Impulse({0}))", "On.Update(Physics.Impulse({0}))"]:
		bodies[source] = add("RigidBody", 0, bodies.size() * 4)
		bodies[source].mass = 2
		bodies[source].linear_damp_mode = RigidBody2D.DAMP_MODE_REPLACE
		give(bodies[source], source, [at(0.2, 0)])
	await steps(3)
	for moment: Signal in [physics_frame, process_frame]:
		await moment
		for body: Node in bodies.values():
			body.apply_central_impulse(at(0, -5))
		await steps(3)
	for source: String in bodies:
		expect_near(source, in_units(bodies[source].linear_velocity).y, -5, 0.001)
		expect_near(source, in_units(bodies[source].linear_velocity).x, 1, 0.15)


func test_a_rigid_body_reads_back_what_was_written() -> void:
	var source = 'On.Heartbeat(Physics.Move(1, {0}), Physics.Impulse({1}), Var["seen"] = Physics.Velocity.X)'
	var brain := give(add("RigidBody", 0, 0), source, [2 * unit, at(1, 0)])
	for step in 4:
		await steps(1)
		expect_near("step %d" % step, brain.get_var("seen") / unit, 3, 0.001)


func test_a_ray_is_cast_in_every_event() -> void:
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	root.add_child(viewport)
	for parent: Node in [root, viewport]:
		var wall := add("StaticBody", 5, 0)
		var eye: Node = make("Node")
		wall.reparent(parent)
		parent.add_child(eye)
		await steps(2)
		var source := ""
		var events := ["Awake", "Ready", "Heartbeat", "Update", "LateUpdate", 'Event("look").Do']
		for index in events.size():
			source += 'On.%s(Var["seen%d"] = Physics.Raycast({0}))\n' % [events[index], index]
		var brain := give(eye, source, [at(9, 0)])
		await steps(3)
		brain.send("look")
		for index in events.size():
			expect(events[index], brain.get_var("seen%d" % index), wall)


func test_a_walker_hears_a_wall_and_a_coin() -> void:
	add("StaticBody", 3, 0)
	var coin := listen(add("Area", 1.2, 0, box(0.2, 0.2)))
	var walker := listen(add("CharacterBody", 0, 0))
	coin.collision_layer = 2
	walk(walker, 6, 0)
	await steps(30)
	expect("heard", [story(coin), story(walker), normal(walker)], ["begins ends", "begins", "-1,0"])
