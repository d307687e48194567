extends "res://stage.gd"


func run() -> void:
	await character()
	await rigid()
	await solid()
	act("Physics.Move(1, 5)", add("Area2D", "Ghost"))
	act("Debug.Log(Physics.IsOnFloor)", add("RigidBody2D", "Crate"))


func body(kind: String, node_name: String, place: Variant, size: Variant) -> Node:
	var node := add(kind, node_name)
	var shape := add("CollisionShape" + kind.right(2), "Shape", node)
	shape.shape = RectangleShape2D.new() if size is Vector2 else BoxShape3D.new()
	shape.shape.size = size
	node.position = place
	return node


func character() -> void:
	body("StaticBody2D", "Floor", Vector2(0, 20), Vector2(400, 10))
	body("StaticBody2D", "Wall", Vector2(100, 0), Vector2(10, 100))
	var hero := body("CharacterBody2D", "Hero", Vector2.ZERO, Vector2(10, 10))
	act("On.Heartbeat(Physics.Move(1, 60))", hero)
	act("On.Heartbeat(Physics.Velocity.Y += 900 * Time.Delta)", hero)
	await frames(30)
	print(hero.position.round())
	act("Debug.Log([Physics.IsOnFloor, Physics.IsOnWall, Physics.Raycast(Vector2(200, 10)).Name])", hero)
	await frames(70)
	act("Debug.Log([Physics.IsOnFloor, Physics.IsOnWall, Physics.Raycast(Vector2(-200, 10))])", hero)
	act("Physics.Impulse(Vector2(0, -300))", hero)
	await frames(5)
	print(hero.position.y < 0)


func rigid() -> void:
	var ball := body("RigidBody2D", "Ball", Vector2(0, 500), Vector2(10, 10))
	ball.mass = 2
	ball.gravity_scale = 0
	ball.linear_damp_mode = RigidBody2D.DAMP_MODE_REPLACE
	await frames(200)
	print(ball.sleeping)
	act("Physics.Impulse(Vector2(0, 120)); Physics.Move(-1, 30)", ball)
	await frames(61)
	print(ball.position.round())


func solid() -> void:
	body("StaticBody3D", "Ground", Vector3(0, -1, 0), Vector3(50, 1, 50))
	var hero := body("CharacterBody3D", "Knight", Vector3(0, 1, 0), Vector3.ONE)
	act("On.Heartbeat(Physics.Velocity.Y -= 0.2, Physics.Move(Vector2.Up, 3))", hero)
	await frames(60)
	print(hero.position.round() + Vector3.ZERO)
	act("Debug.Log([Physics.IsOnFloor, Physics.Raycast(Vector3(0, -9, 0)).Name])", hero)
	var barrel := body("RigidBody3D", "Barrel", Vector3(9, 0, 0), Vector3.ONE)
	barrel.mass = 4
	act("Physics.Impulse(Vector3(0, 40, 0)); Debug.Log(Physics.Velocity)", barrel)
	await frames(20)
	print(barrel.position.y > 2)
