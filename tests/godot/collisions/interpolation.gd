extends "res://checked.gd"
## What is drawn where with physics interpolation, at 60 frames a second.

const RATES := [20, 50, 60, 90, 180]


## Draws what Godot's 2D renderer does, for which there is no getter.
class Ghost:
	extends Node2D
	var previous: Vector2
	var current: Vector2

	func _notification(what: int) -> void:
		if what in [NOTIFICATION_ENTER_TREE, NOTIFICATION_RESET_PHYSICS_INTERPOLATION]:
			previous = global_position
			current = previous

	func _physics_process(_delta: float) -> void:
		previous = current
		current = global_position

	func _process(_delta: float) -> void:
		current = global_position

	func drawn() -> Vector2:
		return previous.lerp(global_position, Engine.get_physics_interpolation_fraction())


func _initialize() -> void:
	physics_interpolation = true
	super()


func add_target(kind: String, y := 0.0) -> Node:
	var target: Node = make("Node") if kind == "Node" else add(kind, 0, y)
	if not target.is_inside_tree():
		root.add_child(target)
	var look: Node = MeshInstance3D.new() if solid else Ghost.new()
	look.name = "Look"
	look.process_physics_priority = 1
	target.add_child(look)
	return target


func add_camera(parent: Node) -> Node:
	var camera: Node = make("Camera")
	camera.set("process_callback", Camera2D.CAMERA2D_PROCESS_PHYSICS)
	parent.add_child(camera)
	return camera


## Where this frame shows `target`, along X in units: in the world, or with a camera from the screen's centre.
func drawn(target: Node, camera: Node = null) -> float:
	if solid:
		return drawn_in_3d(target.get_node("Look")) - (drawn_in_3d(camera) if camera else 0.0)
	var place: Vector2 = target.get_node("Look").drawn()
	return ((root.canvas_transform * place - root.get_visible_rect().size / 2) if camera else place).x / unit


func drawn_in_3d(node: Node3D) -> float:
	return node.get_global_transform_interpolated().origin.x


## Calls `look` after each of so many frames, and gives the results.
## Godot works out a frame's 3D transforms after its last callback. An input event comes next.
func watch(count: int, look: Callable) -> Array:
	var seen := []
	for frame in count:
		await create_timer(0).timeout
		Input.parse_input_event(InputEventKey.new())
		await root.window_input
		seen.append(look.call())
	return seen


func test_a_followed_node_stands_still_on_screen() -> void:
	var movers := [
		["Node", "On.Heartbeat(Transform.Move({0}, 10))"],
		["Node", "On.Update(Transform.Move({0}, 10))"],
		["Node", "On.Heartbeat(Transform.Position.X = (Transform.Position.X + {0}.X / 2) % ({0}.X * 9))"],
		["CharacterBody", "On.Heartbeat(Physics.Velocity = {0} * 10); On.Update(Transform.Rotate(1))"],
		["RigidBody", "Physics.Velocity = {0} * 10"],
		["AnimatableBody", "On.Update(Transform.Move({0}, 10))"],
	]
	for rate: int in RATES:
		for mover: Array in movers:
			for is_child in [false, true]:
				Engine.physics_ticks_per_second = rate
				var target := add_target(mover[0])
				var camera := add_camera(target if is_child else root)
				give(target, "On.Ready(Camera.Follow(Self))\n" + mover[1], [at(1, 0)])
				await steps(8)
				var gaps := await watch(20, drawn.bind(target, camera))
				var title := "%d steps, %s, child %s" % [rate, mover, is_child]
				expect_near(title, maxf(gaps.max(), -gaps.min()), 0, 0.003)
				expect(title + ", moved", place_of(target).x != 0, true)
				clear()


func test_motion_is_drawn_evenly_from_steps_and_from_frames() -> void:
	var sources := [
		"On.Heartbeat(Transform.Move({0}, 6))",
		"On.Update(Transform.Move({0}, 6))",
		"On.Heartbeat(Transform.Move({0}, 6)); On.Update(Transform.Rotate(1))",
		'Coroutine("go").Run(Transform.MoveTo({0} * 60, {0}.X * 6))',
		'Coroutine("go").Run(Tween.To(Transform.Position.X, {0}.X * 60).In(10).Seconds())',
	]
	for rate: int in RATES:
		for source: String in sources:
			Engine.physics_ticks_per_second = rate
			var target := add_target("Node")
			give(target, source, [at(1, 0)])
			await steps(8)
			var places := await watch(10, drawn.bind(target))
			for index in range(1, places.size()):
				expect_near("%d steps, %s" % [rate, source], places[index] - places[index - 1], 0.1, 0.003)
			clear()


func test_a_jump_is_not_drawn_as_a_streak() -> void:
	for kind in ["Node", "CharacterBody", "RigidBody", "AnimatableBody"]:
		for unit_of_time in ["Heartbeats", "Frames"]:
			Engine.physics_ticks_per_second = 20
			var target := add_target(kind)
			give(target, 'Timer("t").In(3).%s().Do(Transform.Position = {0})' % unit_of_time, [at(10, 0)])
			var places := await watch(16, func() -> int: return roundi(drawn(target)))
			expect("%s, %s: %s" % [kind, unit_of_time, places], places.count(0) + places.count(10), places.size())
			expect(kind, places[-1], 10)
			clear()


func test_a_camera_gets_its_settings_back_and_comes_to_rest_after_a_shake() -> void:
	var camera := add_camera(root)
	var target := add_target("Node")
	var source := 'Camera.Follow(Self); Camera.Shake({0}, 0.2); On.Event("stop").Do(Camera.Follow(null))'
	var brain := give(target, source, [unit])
	var shown := func() -> float:
		return camera.get_camera_transform().origin.x if solid else drawn(target, camera)
	var gaps := await watch(20, shown)
	expect("shook", gaps.max() > 0.2, true)
	expect_near("rests", gaps[-1], 0, 0.001)
	brain.send("stop")
	await steps(2)
	expect("mode", camera.physics_interpolation_mode, Node.PHYSICS_INTERPOLATION_MODE_INHERIT)
	expect("callback", solid or camera.process_callback == Camera2D.CAMERA2D_PROCESS_PHYSICS, true)
	expect("children", target.get_child_count(true), 2)
