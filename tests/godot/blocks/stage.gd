extends SceneTree
## What the tests here share. Each prints the checks that fail, and then "done".


func _initialize() -> void:
	await process_frame
	await play()
	print("done")
	quit()


func play() -> void:
	await process_frame


func frames(count: int) -> void:
	for frame: int in count:
		await process_frame


func scripted(node: Node, source: String, parent: Node = root) -> Node:
	var luny_script := LunyScript.new()
	luny_script.source = source
	node.set_script(luny_script)
	if parent:
		parent.add_child(node)
	return node


func check(what: String, actual: Variant, expected: Variant, tolerance: float = 0.01) -> void:
	var is_alike: bool = typeof(actual) == typeof(expected)
	if is_alike and (expected is Vector2 or expected is Vector3):
		is_alike = actual.distance_to(expected) <= tolerance
	elif is_alike:
		is_alike = actual == expected
	if not is_alike:
		print(what, ": ", actual, " is not ", expected)


## Gives a collision object a ball, or with a vector a box.
func shaped(object: Node, size: Variant) -> Node:
	var holder: Node = CollisionShape2D.new() if object is Node2D else CollisionShape3D.new()
	match typeof(size):
		TYPE_VECTOR2:
			holder.shape = RectangleShape2D.new()
		TYPE_VECTOR3:
			holder.shape = BoxShape3D.new()
		_:
			holder.shape = CircleShape2D.new() if object is Node2D else SphereShape3D.new()
	holder.shape.set(&"radius" if size is float else &"size", size)
	object.add_child(holder)
	return object


## Maps are built on another thread, which takes its time on a busy machine.
func ended(walkers: Array) -> Array:
	var deadline: int = Time.get_ticks_msec() + 20000
	while Time.get_ticks_msec() < deadline:
		await process_frame
		if walkers.all(func(node: Node) -> bool: return node.outcome != ""):
			break
	return walkers.map(func(node: Node) -> String: return node.outcome)
