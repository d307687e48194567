@tool
extends RefCounted
## The native service with types. Its class is hidden from users, so GDScript cannot name it.

var _service: RefCounted


func _init(service: RefCounted) -> void:
	_service = service


## For each line: start, end and style of every run.
func highlight(source: String) -> Array[PackedInt32Array]:
	return _service.call(&"highlight", source)


## Those of a LunyBehaviour, or of a node with a Luny script of its own.
func warnings(node: Node) -> PackedStringArray:
	return _service.call(&"warnings", node)


## Each has name, stem, actions and pattern.
func unknown_inputs(node: Node) -> Array[Dictionary]:
	return _service.call(&"unknown_inputs", node)


## The Luny script that `object` holds in either way, or null.
static func script_of(object: Object) -> LunyScript:
	if object is LunyBehaviour:
		return (object as LunyBehaviour).luny_script
	var script: Variant = object.get_script() if object is Node else null
	return script if script is LunyScript else null


## The nodes of the edited scene that hold a Luny script.
static func holders() -> Array[Node]:
	var root := EditorInterface.get_edited_scene_root()
	var nodes: Array[Node] = []
	if root:
		nodes.assign([root] + root.find_children("*"))
	return nodes.filter(func(node: Node) -> bool: return node is LunyBehaviour or script_of(node) != null)
