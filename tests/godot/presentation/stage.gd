extends SceneTree
## An empty current scene, and ways to fill it and to run a line of Luny in it.

var scene := Node2D.new()


func _initialize() -> void:
	await process_frame
	scene.name = "Main"
	root.add_child(scene)
	current_scene = scene
	await run()
	quit()


func run() -> void:
	pass


func add(kind: String, node_name: String, parent: Node = scene) -> Node:
	var node: Node = ClassDB.instantiate(kind)
	node.name = node_name
	parent.add_child(node)
	return node


## Actions at the top level run before this returns.
func act(source: String, host: Node = scene) -> LunyBehaviour:
	var behaviour := LunyBehaviour.new()
	behaviour.luny_script = LunyScript.new()
	behaviour.luny_script.source = source
	host.add_child(behaviour)
	return behaviour


func frames(count: int) -> void:
	for frame in count:
		await process_frame
