extends "res://stage.gd"
## Runs every method whose name starts with `test_` in an empty world, and prints how many ran.


func run() -> void:
	var count := 0
	for method: Dictionary in get_script().get_script_method_list():
		if method.name.begins_with("test_"):
			await call(method.name)
			clear()
			count += 1
	print("%d ran" % count)


func clear() -> void:
	paused = false
	Engine.physics_ticks_per_second = 60
	for child in root.get_children():
		child.free()


func expect(title: String, actual: Variant, expected: Variant) -> void:
	if actual != expected:
		push_error("%s: expected %s, got %s" % [title, expected, actual])


func expect_near(title: String, actual: float, expected: float, tolerance: float) -> void:
	if absf(actual - expected) > tolerance:
		push_error("%s: expected %s, got %s" % [title, expected, actual])


## In `source`, `{0}` and so on stand for `values`.
func give(node: Node, source: String, values := []) -> LunyBehaviour:
	var behaviour := LunyBehaviour.new()
	behaviour.luny_script = LunyScript.new()
	behaviour.luny_script.source = source.format(values.map(var_to_str))
	node.add_child(behaviour)
	return behaviour


## Where a node is, in units.
func place_of(node: Node) -> Vector2:
	return in_units(node.global_position)


func in_units(vector: Variant) -> Vector2:
	return Vector2(vector.x, -vector.y if solid else vector.y) / unit


func server() -> Object:
	return PhysicsServer3D if solid else PhysicsServer2D


func round_shape(kind := "ball") -> Node:
	var shape: Node = make("CollisionShape")
	shape.shape = make("CapsuleShape" if kind == "capsule" else "SphereShape" if solid else "CircleShape")
	shape.shape.radius = unit * (0.3 if kind == "capsule" else 0.5)
	shape.shape.set("height", unit)
	return shape
