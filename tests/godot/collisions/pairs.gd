extends "res://stage.gd"
## Every kind of object moves into every kind in a lane of its own, and is then taken away.

const KINDS := ["Area", "StaticBody", "AnimatableBody", "RigidBody", "CharacterBody"]
const SPEED := 6.0
const TRANSFORM := PhysicsServer2D.BODY_STATE_TRANSFORM


func run() -> void:
	var lanes := []
	for moving: String in KINDS:
		for standing: String in KINDS:
			var y := lanes.size() * 4.0
			var mover := listen(add(moving, -1.55, y))
			var other := listen(add(standing, 0, y))
			lanes.append([moving, standing, mover, other])
			if moving == "CharacterBody":
				walk(mover, SPEED, 0)
			elif moving == "RigidBody":
				mover.linear_velocity = at(SPEED, 0)
	for step in 10:
		await physics_frame
		for lane: Array in lanes:
			if lane[0] not in ["CharacterBody", "RigidBody"] and step < 7:
				lane[2].position += at(SPEED / 60, 0)
	await physics_frame
	for lane: Array in lanes:
		lane[2].position += at(-50, 0)
		if lane[0] == "RigidBody":
			var server: Object = PhysicsServer3D if solid else PhysicsServer2D
			server.body_set_state(lane[2].get_rid(), TRANSFORM, lane[2].transform)
	await steps(4)
	for lane: Array in lanes:
		var stories := [story(lane[2]), normal(lane[2]), story(lane[3]), normal(lane[3])]
		print("%s into %s: %s %s, %s %s" % (lane.slice(0, 2) + stories))
