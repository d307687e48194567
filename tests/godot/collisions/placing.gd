extends "res://checked.gd"
## Scripts place, move and turn bodies of every kind, in every event and state.

const KINDS := ["Area", "StaticBody", "AnimatableBody", "RigidBody", "CharacterBody", "frozen", "kinematic"]
const PLACE := "Transform.Position.X = {0}, Transform.Rotation = 1, Transform.Position.Y += {1}"
const EVENTS := {
	"Awake": "On.Awake(%s)",
	"Ready": "On.Ready(%s)",
	"Heartbeat": 'Timer("t").In(3).Heartbeats().Do(%s)',
	"Update": 'Timer("t").In(3).Frames().Do(%s)',
	"LateUpdate": "var frame = 0; On.LateUpdate(frame += 1, If(frame == 3).Then(%s))",
	"a collision": "On.Collision().Do(%s)",
	"a physics callback": 'On.Event("entered").Do(%s)',
}


func add_any(kind: String, x: float, y: float) -> Node:
	if kind not in ["frozen", "kinematic"]:
		return add(kind, x, y)
	var body := add("RigidBody", x, y)
	if kind == "kinematic":
		body.freeze_mode = RigidBody2D.FREEZE_MODE_KINEMATIC
	body.freeze = true
	return body


## Adds a trap that keeps count of what Luny and Godot hear in it.
func add_trap(x: float, y: float) -> Node:
	var trap := listen(add("Area", x, y))
	trap.set_meta("entries", [])
	for entered: Signal in [trap.body_entered, trap.area_entered]:
		entered.connect(trap.get_meta("entries").append)
	return trap


func angle_of(transform: Variant) -> float:
	return transform.basis.get_euler().y if solid else transform.get_rotation()


func expect_at(title: String, body: Node, x: float, y: float, angle: float) -> void:
	var transforms := [body.global_transform]
	if body.is_class("Area3D" if solid else "Area2D"):
		transforms.append(server().area_get_transform(body.get_rid()))
	else:
		transforms.append(server().body_get_state(body.get_rid(), PhysicsServer2D.BODY_STATE_TRANSFORM))
	for transform: Variant in transforms:
		var place := in_units(transform.origin)
		expect_near("%s at %s" % [title, place], place.distance_to(Vector2(x, y)), 0, 0.01)
		expect_near(title + ", angle", angle_of(transform), angle, 0.01)


## A rigid body that meets nothing, below a node of its own.
func add_falling() -> Node:
	var body := add("RigidBody", 0, 0)
	body.gravity_scale = 1
	body.collision_mask = 0
	var above: Node = make("Node")
	body.add_sibling(above)
	body.reparent(above)
	return body


func test_a_falling_body_goes_along_with_the_node_above_it() -> void:
	var free := add_falling()
	var lanes := []
	for event: String in ["Heartbeat", "Update"]:
		for way: Vector2 in [Vector2(0.1, 0), Vector2(0.1, -0.1), Vector2.ZERO, Vector2(2, 0)]:
			var body := add_falling()
			var source := "let n = 0; On.%s { n += 1; if n <= 10 { %s } }"
			var writes := "Transform.Position += {0}; Transform.Scale = 1"
			give(body.get_parent(), source % [event, writes], [at(way.x, way.y)])
			lanes.append(["%s by %s" % [event, way], body, way * 10])
	await steps(20)
	for lane: Array in lanes:
		expect_near(lane[0], place_of(lane[1]).distance_to(place_of(free) + lane[2]), 0, 0.01)


## Friction and Godot's own move of the platform's node could each carry it.
func test_a_crate_that_rests_on_its_parent_stays_with_it() -> void:
	var platform := add("AnimatableBody", 0, 0)
	platform.sync_to_physics = true
	var crate := add("RigidBody", 0, -1)
	crate.gravity_scale = 1
	crate.can_sleep = false
	crate.reparent(platform)
	await steps(30)
	give(platform, "On.Heartbeat { Transform.Position += {0} }", [at(0.01, 0)])
	await steps(100)
	expect_near("the platform", place_of(platform).x, 1, 0.05)
	expect_near("the crate", place_of(crate).x, place_of(platform).x, 0.1)


func test_every_part_of_a_change_takes_effect_in_every_event() -> void:
	for distance: float in [10, 0.125]:
		var lanes := []
		for kind: String in KINDS:
			for event: String in EVENTS:
				var y := lanes.size() * 4
				var trap := add_trap(0, y)
				var body := add_any(kind, 0, y)
				var brain := give(body, EVENTS[event] % PLACE, [at(distance, 0).x, at(0, 0.125).y])
				for entered: Signal in [trap.body_entered, trap.area_entered]:
					entered.connect(func(_other: Node) -> void: brain.send("entered"))
				lanes.append(["%s by %s in %s" % [kind, distance, event], body, y + 0.125, trap, event])
		await steps(8)
		for lane: Array in lanes:
			expect_at(lane[0], lane[1], distance, lane[2], 1)
			if distance > 1 and lane[4] in ["Awake", "Ready"]:
				expect(lane[0], story(lane[3]), "nothing")
			elif distance > 1:
				expect(lane[0], story(lane[3]), "begins ends")
			else:
				expect(lane[0], [story(lane[3]), lane[3].get_meta("entries").size()], ["begins", 1])
		clear()


func test_what_respawns_is_not_heard_at_its_old_place() -> void:
	var ways := {
		"disabled": ["it.Disable()", "it.Enable()"],
		"in no layer": ['it["collision_layer"] = 0', 'it["collision_layer"] = 1'],
		"out of the tree": ['Get.Parent().Call("remove_child", it)', 'Get.Parent().Call("add_child", it)'],
	}
	var source := """
		var it = Var.Define("it", null)
		var back = Timer("back").In(4).%s().Manual().Do(it.Transform.Position.X = {0}, %s)
		On.Collision().Do(it = Other, %s, back.Start())
	"""
	var lanes := []
	for kind: String in KINDS:
		for way: String in ways:
			for unit_of_time in ["Frames", "Heartbeats"]:
				var y := lanes.size() * 4
				var trap := add_trap(0, y)
				var body := add_any(kind, 0, y)
				give(trap, source % [unit_of_time, ways[way][1], ways[way][0]], [at(1.25, 0).x])
				lanes.append(["%s, %s, %s" % [kind, way, unit_of_time], body, y, trap])
	await steps(20)
	for lane: Array in lanes:
		expect_at(lane[0], lane[1], 1.25, lane[2], 0)
		expect(lane[0], story(lane[3]), "begins ends")
		expect(lane[0] + ", signals", lane[3].get_meta("entries").size() <= 1, true)


func test_a_body_goes_with_its_parent() -> void:
	var lanes := []
	for kind: String in KINDS:
		var y := lanes.size() * 4
		var parent: Node = make("Node")
		root.add_child(parent)
		lanes.append([kind, add_any(kind, 0, y), y, add_trap(0, y), add_trap(10, y)])
		lanes[-1][1].reparent(parent)
		lanes[-1].append(give(parent, 'On.Event("go").Do(Transform.Position.X = {0})', [at(10, 0).x]))
	await steps(3)
	for lane: Array in lanes:
		lane[5].send("go")
	await steps(1)
	for lane: Array in lanes:
		expect(lane[0], [story(lane[3]), story(lane[4])], ["begins ends", "begins"])
	await steps(3)
	for lane: Array in lanes:
		expect_at(lane[0], lane[1], 10, lane[2], 0)


func test_a_ray_sees_a_body_where_it_has_just_been_put() -> void:
	for kind: String in KINDS.slice(1):
		for event in ["Heartbeats", "Frames"]:
			var body := add_any(kind, 0, 10)
			var source := """
				var it = Var.Define("it", null); var seen = Var.Define("seen", null)
				Timer("t").In(2).%s().Do(it.Transform.Position = {0}, seen = Physics.Raycast({1}))
			"""
			var eye := give(add("Area", 0, 0), source % event, [at(5, 0), at(9, 0)])
			eye.set_var("it", body)
			await steps(4)
			expect("%s in %s" % [kind, event], eye.get_var("seen"), body)
			clear()


func test_turning_a_rigid_body_in_every_frame_does_not_hold_it_back() -> void:
	var bodies := [add("RigidBody", 0, 0), add("RigidBody", 0, 4)]
	give(bodies[0], "On.Update(Transform.Rotate(1))")
	for body: Node in bodies:
		body.linear_velocity = at(6, 0)
	await steps(30)
	expect_near("way", place_of(bodies[0]).x, place_of(bodies[1]).x, 0.01)
	expect_near("angle", angle_of(bodies[0].transform), 0.5, 0.04)


func test_a_platform_and_its_rider_keep_their_speed_at_any_physics_rate() -> void:
	var scripts := [
		'Coroutine("go").Run(Transform.MoveTo(Transform.Position + {0} * 50, {1}))',
		'Coroutine("go").Run(Tween.To(Transform.Position.X, {1} * 10).In(10).Seconds())',
		"On.Update(Transform.Move({0}, {1} / 2), Transform.Move({0}, {1} / 2))",
		"On.Heartbeat(Transform.Move({0}, {1} / 2)); On.LateUpdate(Transform.Move({0}, {1} / 2))",
	]
	for rate: int in [30, 60, 120]:
		Engine.physics_ticks_per_second = rate
		var lanes := []
		for source: String in scripts:
			for is_carried in [false, true]:
				var y := lanes.size() * 4
				var lift := add("AnimatableBody", 0, y, box(12, 1))
				var mover := lift
				if is_carried:
					mover = make("Node")
					root.add_child(mover)
					lift.reparent(mover)
				give(mover, source, [at(1, 0) / unit, 3 * unit])
				var rider := listen(add("CharacterBody", 0, y - 1.002))
				give(rider, "On.Heartbeat(Physics.Velocity += {0} * Time.Delta)", [at(0, 25)])
				lanes.append(["%d steps, carried %s, %s" % [rate, is_carried, source], lift, rider])
		await steps(60)
		for lane: Array in lanes:
			expect_near(lane[0], place_of(lane[1]).x, 3, 0.25)
			expect_near(lane[0] + ", rider", place_of(lane[2]).x, place_of(lane[1]).x, 0.2)
			expect(lane[0], story(lane[2]), "begins")
		clear()


func test_a_platform_that_moves_in_frames_has_the_same_speed_in_every_step() -> void:
	for rate: int in [25, 48, 60, 80, 120]:
		Engine.physics_ticks_per_second = rate
		var lift := add("AnimatableBody", 0, 0, box(12, 1))
		give(lift, 'Coroutine("go").Run(Transform.MoveTo({0}, {1}))', [at(3, 0), 3 * unit])
		var rider := add("CharacterBody", 0, -1.002)
		give(rider, "On.Heartbeat(Physics.Velocity += {0} * Time.Delta)", [at(0, 25)])
		var wheel := add("AnimatableBody", 0, 20, box(1, 1))
		give(wheel, "On.Update(Transform.Rotate(1))")
		var speck := add("AnimatableBody", 0, 30, box(1, 1))
		give(speck, "On.Ready(Transform.Scale *= 0.01); On.Update(Transform.Rotate(1))")
		await steps(30)
		for step in 6:
			var before: Variant = wheel.transform
			await physics_frame
			expect_near("speed at %d steps" % rate, rider.get_platform_velocity().x / unit, 3, 0.03)
			expect_near("turn at %d steps" % rate, absf(angle_of(before.inverse() * wheel.transform)) * rate, 1, 0.03)
		await steps(40)
		expect_near("end at %d steps" % rate, place_of(lift).x, 3, 0.001)
		clear()


func test_a_platform_moves_while_it_is_disabled_or_the_game_is_paused() -> void:
	var lifts := [add("AnimatableBody", 0, 0), add("AnimatableBody", 0, 4)]
	var source := 'On.Event("nudge").Do(Event.Value.Transform.Position.X += {0})'
	var brain := give(add("Area", 0, 8), source, [unit / 8])
	await steps(2)
	lifts[0].process_mode = Node.PROCESS_MODE_DISABLED
	for index in 2:
		paused = index == 1
		for nudge in 2:
			brain.send("nudge", lifts[index])
			await steps(3)
	paused = false
	lifts[0].process_mode = Node.PROCESS_MODE_INHERIT
	await steps(3)
	for index in 2:
		expect_at("lift %d" % index, lifts[index], 0.25, index * 4, 0)


func test_properties_and_methods_place_a_body_as_the_transform_blocks_do() -> void:
	var ways := [
		'Self["position"] = {0}',
		'Self["global_position:x"] = {0}.X',
		'Self.Call("set_global_position", {0})',
		'Self.Call("translate", {1}), Self.Call("translate", {1})',
		'Transform.Position = {0}, Self.Call("set", "freeze_mode", 1), Self.Call("set", "freeze", true)',
		'Self["disable_mode"] = 1, Self.Disable(), Transform.Position = {0}, Self.Enable()',
	]
	var lanes := []
	for kind: String in KINDS:
		for way: String in ways:
			var y := lanes.size() * 4
			lanes.append(["%s: %s" % [kind, way], add_any(kind, 0, y), y, add_trap(0, y)])
			give(lanes[-1][1], EVENTS.Update % way, [at(10, y), at(5, 0)])
	await steps(8)
	for lane: Array in lanes:
		expect_at(lane[0], lane[1], 10, lane[2], 0)
		expect(lane[0], story(lane[3]), "begins ends")
