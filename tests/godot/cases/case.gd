extends SceneTree
## Runs every method whose name starts with `test_`, each under a scene of its own, and prints how many ran.

var scene: Node
## What the handlers and signals under test have reported.
var trace: Array = []


func _initialize() -> void:
	await process_frame
	var count := 0
	for method: Dictionary in get_script().get_script_method_list():
		if method.name.begins_with("test_"):
			scene = Node2D.new()
			root.add_child(scene)
			current_scene = scene
			await frames(1)
			await call(method.name)
			paused = false
			if is_instance_valid(scene):
				scene.free()
			trace.clear()
			count += 1
	print("%d ran" % count)
	quit()


func frames(count: int) -> void:
	for frame: int in count:
		await Luny.late_update
	await create_timer(0).timeout


func expect(actual: Variant, expected: Variant) -> void:
	if typeof(actual) != typeof(expected) or actual != expected:
		push_error("expected %s, got %s" % [var_to_str(expected), var_to_str(actual)])


## Checks and clears `trace`.
func expect_trace(expected: Array) -> void:
	expect(trace, expected)
	trace.clear()


func script_of(source: String) -> LunyScript:
	var luny_script := LunyScript.new()
	luny_script.source = source
	return luny_script


## A behaviour under a host outside the tree. What it emits goes to `trace`.
func make(source: String, host: Node = null, behaviour: LunyBehaviour = null) -> LunyBehaviour:
	host = host if host else Node2D.new()
	behaviour = behaviour if behaviour else LunyBehaviour.new()
	behaviour.luny_script = script_of(source) if source else null
	behaviour.emitted.connect(note)
	host.add_child(behaviour)
	return behaviour


func run(source: String, host: Node = null, behaviour: LunyBehaviour = null) -> LunyBehaviour:
	behaviour = make(source, host, behaviour)
	scene.add_child(behaviour.get_parent())
	return behaviour


## What `body` returns as a function of `it`.
func result_of(body: String, arguments: Array = [null]) -> Variant:
	return run("func f(it) { %s }" % body).call_function("f", arguments)


func note(event: String, value: Variant = null) -> void:
	trace.append(event if value == null else "%s %s" % [event, value])


## Saves `node` and everything below it as a scene, and frees it.
func save_scene(node: Node, path: String) -> PackedScene:
	for descendant: Node in node.find_children("*", "", true, false):
		descendant.owner = node
	var packed := PackedScene.new()
	packed.pack(node)
	node.free()
	expect(ResourceSaver.save(packed, path), OK)
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)


func write(path: String, text: String) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
