extends RefCounted
## Builds a scenario's scripts, scenes and nodes, and finds the nodes again.

const Probe := preload("probe.gd")

var _tree: SceneTree
var _prefers_own: bool
var _scripts: Dictionary[String, LunyScript] = {}
## Kept for the whole run and packed anew, because Luny keeps a scene that it has loaded.
var _scenes: Dictionary[String, PackedScene] = {}
var _named: Dictionary[String, int] = {}
var _roots: Array[int] = []


func _init(tree: SceneTree, prefers_own: bool) -> void:
	_tree = tree
	_prefers_own = prefers_own


func define_script(script_name: String, source: String) -> void:
	var script := LunyScript.new()
	script.take_over_path("res://%s.luny" % script_name)
	# Luny shares one program, with its rank and its past reports, among scripts of the same path and text.
	script.source = "%s\n// %d" % [source, script.get_instance_id()]
	_scripts[script_name] = script


func define_scene(scene_name: String, spec: Dictionary) -> void:
	if scene_name not in _scenes:
		_scenes[scene_name] = PackedScene.new()
		_scenes[scene_name].take_over_path("res://%s.tscn" % scene_name)
	var root := _build(spec, {})
	for node in root.find_children("*", "", true, false):
		node.owner = root
	_scenes[scene_name].pack(root)
	root.free()


func make(spec: Dictionary) -> Node:
	var root := _build(spec, _named)
	_roots.append(root.get_instance_id())
	return root


func find(path: String) -> Node:
	var first := path.get_slice("/", 0)
	var start: Node = _tree.current_scene if first == "Main" else instance_from_id(_named.get(first, 0))
	if start == null:
		start = _nearest(first)
	return start.get_node("." + path.trim_prefix(first))


## Whether `path` names a behaviour that has been made its host's own script.
func is_own_script(path: String) -> bool:
	return _prefers_own and path.ends_with("/Luny") and find(path.get_base_dir()).get_script() is LunyScript


func value(literal: Dictionary) -> Variant:
	var plain: Variant = literal.get("value")
	match literal.type:
		"number":
			return int(plain) if plain == floorf(plain) else plain
		"vector2":
			return Vector2(plain[0], plain[1])
		"vector3":
			return Vector3(plain[0], plain[1], plain[2])
		"node":
			return find(plain)
	return plain


## Frees what the scenario made, outside the tree too.
func reset() -> void:
	for id: int in _roots + _named.values():
		if is_instance_id_valid(id):
			instance_from_id(id).free()
	_roots.clear()
	_named.clear()
	_scripts.clear()


func _nearest(node_name: String) -> Node:
	var waiting: Array[Node] = [_tree.root]
	while waiting and waiting[0].name != node_name:
		waiting.append_array(waiting.pop_front().get_children())
	assert(waiting, "there is no node " + node_name)
	return waiting[0]


func _build(spec: Dictionary, named: Dictionary[String, int]) -> Node:
	var node: Node = Probe.new() if spec["class"] == "Probe" else ClassDB.instantiate(spec["class"])
	node.name = spec.name
	named[spec.name] = node.get_instance_id()
	if spec.script:
		node.luny_script = _scripts[spec.script]
	for entry: Array in spec.variables:
		node.set_var(entry[0], value(entry[1]))
	for entry: Array in spec.properties:
		assert(entry[0].get_slice(":", 0) in node, "there is no property " + entry[0])
		node.set_indexed(entry[0], value(entry[1]))
	for group: String in spec.groups:
		node.add_to_group(group, true)
	for signal_name: String in spec.signals:
		node.add_user_signal(signal_name)
	if spec.clips:
		node.add_animation_library("", _library(spec.clips))
	for child: Dictionary in spec.children:
		if _can_be_own(child) and not node.get_script() and node is not LunyBehaviour:
			_give_own_script(node, child)
		else:
			node.add_child(_build(child, named))
	if spec.radius:
		node.add_child(_shape(spec.radius, node is Node3D))
	return node


func _can_be_own(spec: Dictionary) -> bool:
	var is_setting := func(entry: Array) -> bool: return not ClassDB.class_get_property_getter("Node", entry[0])
	return _prefers_own and spec.name == "Luny" and spec.script and spec.properties.all(is_setting)


func _give_own_script(host: Node, spec: Dictionary) -> void:
	host.set_script(_scripts[spec.script])
	for entry: Array in spec.variables:
		Luny.set_var(host, entry[0], value(entry[1]))
	for entry: Array in spec.properties:
		host.set("luny/" + entry[0], value(entry[1]))


func _library(clips: Array) -> AnimationLibrary:
	var library := AnimationLibrary.new()
	for clip: String in clips:
		library.add_animation(clip, Animation.new())
	return library


func _shape(radius: float, is_3d: bool) -> Node:
	var holder: Node = ClassDB.instantiate("CollisionShape3D" if is_3d else "CollisionShape2D")
	holder.name = "Shape"
	holder.shape = ClassDB.instantiate("SphereShape3D" if is_3d else "CircleShape2D")
	holder.shape.radius = radius
	return holder
