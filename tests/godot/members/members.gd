extends "res://case.gd"
## `obj["name"]` and `obj.Call` give what GDScript's own `get`, `set` and calls do.

const CLASSES := [
	"Sprite2D", "AnimatedSprite2D", "CharacterBody2D", "Camera2D", "GPUParticles2D", "CPUParticles2D", "Line2D",
	"MeshInstance3D", "OmniLight3D", "RigidBody3D", "Sprite3D", "Label", "Button", "ProgressBar", "Timer",
	"AudioStreamPlayer", "StandardMaterial3D", "StyleBoxFlat", "Environment", "AtlasTexture",
]
## Godot refuses other values for these, in a node on its own or with nothing to show.
const FIXED := [
	"frame", "frame_coords", "animation", "autoplay", "playing", "bus", "owner", "unique_name_in_owner",
	"global_position", "global_rotation", "global_rotation_degrees", "global_scale", "global_skew",
	"sky_rotation", "center_of_mass", "page", "visibility_parent", "resource_path", "scene_file_path",
	"ellipsis_char", "emission_intensity", "resource_scene_unique_id", "time_left", "size", "language",
]
const PLAIN := [
	TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_STRING, TYPE_STRING_NAME,
	TYPE_VECTOR2, TYPE_VECTOR2I, TYPE_VECTOR3, TYPE_VECTOR3I, TYPE_COLOR,
]


class Interceptor:
	extends Sprite2D
	var written := []

	func _set(property: StringName, value: Variant) -> bool:
		if property == &"z_index":
			written.append(value)
		return property == &"z_index"

	func _get(property: StringName) -> Variant:
		return 77 if property == &"z_index" else null

	@warning_ignore("native_method_override")
	func is_flipped_h() -> bool:
		return true


class Typed:
	extends Node2D
	var count: int = 1
	var loose = 1
	var cell := Vector2i.ZERO
	var reads := 0
	var weight := 1.5:
		get:
			reads += 1
			return weight

	func take(number: int, tint: Color = Color.RED) -> String:
		return "%s %s" % [var_to_str(number), tint.to_html(false)]


class Holder:
	extends Node
	var held: Variant

	func _set(property: StringName, value: Variant) -> bool:
		if property == &"anything":
			held = value
		return property == &"anything"

	func _get(property: StringName) -> Variant:
		return held if property == &"anything" else null


class Meddler:
	extends Node2D

	func meddle(number: float) -> float:
		get_child(0).set_var("x", ["a list"])
		return number + 1.0


## A value as it comes back from a script.
func seen(value: Variant) -> Variant:
	var forms := {
		TYPE_INT: TYPE_FLOAT,
		TYPE_STRING_NAME: TYPE_STRING,
		TYPE_VECTOR2I: TYPE_VECTOR2,
		TYPE_VECTOR3I: TYPE_VECTOR3,
	}
	return type_convert(value, forms.get(typeof(value), typeof(value)))


func other_than(value: Variant, property: Dictionary) -> Variant:
	match typeof(value):
		TYPE_BOOL:
			return not value
		TYPE_INT:
			return value + 1 if property.hint == PROPERTY_HINT_NONE and value > 0 else value
		TYPE_FLOAT:
			return value * 0.5 + 0.25
		TYPE_STRING, TYPE_STRING_NAME:
			return "héllo"
		TYPE_COLOR:
			return Color(0.25, 0.5, 0.75, 0.125)
	return type_convert(Vector3(3, 2, 1), typeof(value))


func test_every_plain_property_of_many_classes() -> void:
	var behaviour := run("""Var.Define("it", null)
Var.Define("name", "")
On.Event("write").Do(Var["it"][Var["name"]] = Event.Value)
On.Event("read").Do(Var["value"] = Var["it"][Var["name"]])""")
	var compared := 0
	for class_id: String in CLASSES:
		var ours: Object = ClassDB.instantiate(class_id)
		var twin: Object = ClassDB.instantiate(class_id)
		behaviour.set_var("it", ours)
		for property: Dictionary in ClassDB.class_get_property_list(class_id):
			if property.type not in PLAIN or property.name in FIXED:
				continue
			var value: Variant = other_than(twin.get(property.name), property)
			twin.set(property.name, value)
			behaviour.set_var("name", property.name)
			behaviour.send("write", value)
			behaviour.send("read")
			var expected: Variant = twin.get(property.name)
			expect([property.name, ours.get(property.name)], [property.name, expected])
			expect([property.name, behaviour.get_var("value")], [property.name, seen(expected)])
			compared += 1
		if ours is Node:
			ours.free()
			twin.free()
	expect(compared > 900, true)


func test_one_place_serves_objects_of_many_classes() -> void:
	var nodes := [Sprite2D.new(), Sprite3D.new(), AnimatedSprite2D.new(), Sprite2D.new()]
	for node: Node in nodes:
		node.add_to_group("all")
		scene.add_child(node)
	run('On.Awake(ForEach("all").Do(Loop.Item["flip_h"] = true, Loop.Item.Call("set_offset", Vector2(1, 2))))')
	for node: Node in nodes:
		expect([node.flip_h, node.offset], [true, Vector2(1, 2)])


func test_one_place_goes_from_a_classs_member_to_any_other() -> void:
	var uses := run("func use(it) { it.frame = 2; return [it.frame, it.get_rect()] }")
	var sprite := Sprite2D.new()
	sprite.hframes = 4
	var with_variable := run("let frame = 0; func get_rect() { return [frame] }").get_parent()
	var own := Node.new()
	own.set_script(script_of("let frame = 0; func get_rect() { return frame + 1 }"))
	scene.add_child(own)
	own.add_child(sprite)
	var seen_by_use := [null, sprite, null, with_variable, own, sprite].map(
		func(it: Variant) -> Variant: return uses.call_function("use", [it])
	)
	var of_sprite := [2.0, sprite.get_rect()]
	expect(seen_by_use, [[null, null], of_sprite, [null, null], [2.0, [2.0]], [2.0, 3.0], of_sprite])


func test_a_function_of_a_nodes_own_script_gives_its_list_itself() -> void:
	var own := Node2D.new()
	own.set_script(script_of("let bag = [1]; func contents() { return bag }; func _get(key) { return null }"))
	scene.add_child(own)
	expect(result_of("it.contents().append(2); return it.contents()", [own]), [1.0, 2.0])


func test_a_result_replaces_what_the_call_itself_has_put_there() -> void:
	var host := Meddler.new()
	var behaviour := run('let x = 0; On.Event("go") { x = Self.meddle(3) }', host)
	for turn in 2:
		behaviour.send("go")
		expect(behaviour.get_var("x"), 4.0)


func test_paths_defaults_and_objects() -> void:
	var host := Sprite2D.new()
	var texture := PlaceholderTexture2D.new()
	Luny.set_global("texture", texture)
	var behaviour := run("""On.Awake(
	Self["position:y"] = 4, Self["modulate:a"] = 0.5, Self["region_rect:size:x"] = 9, Self["position:x"] += 3,
	Self["texture"] = GVar["texture"], Self.Call("set_meta", "note", "kept"), Self.Call("move_local_x", 2),
	Var["got"] = [Self["modulate:a"], Self["texture"], Self.Call("get_meta", "note"), Self.Call("get_parent"),
		Self.Call("get_child_count"), Self["region_rect:size"], Self.Call("get_node_or_null", "nothing")],
	Var["id"] = GVar["texture"].Call("get_instance_id"),
)
On.Event("again").Do(For(5).Do(
	Self["texture"] = null, Self["texture"] = Var["got"][1], Self.Call("get_texture")))""", host)
	expect(host.position, Vector2(5, 4))
	expect(behaviour.get_var("got"), [0.5, texture, "kept", scene, 1.0, Vector2(9, 0), null])
	expect(behaviour.get_var("id"), texture.get_instance_id())
	var references := texture.get_reference_count()
	behaviour.send("again")
	expect(texture.get_reference_count(), references)


func test_a_script_that_comes_later_overrides_the_class() -> void:
	var host := Sprite2D.new()
	var behaviour := run("""On.Event("go").Do(
	Self["z_index"] = 5, Var["got"] = [Self["z_index"], Self.Call("is_flipped_h")])""", host)
	behaviour.send("go")
	expect(behaviour.get_var("got"), [5.0, false])
	host.set_script(Interceptor)
	behaviour.send("go")
	expect(behaviour.get_var("got"), [77.0, true])
	expect(host.written, [5])


func test_a_scripts_members_get_their_declared_types() -> void:
	var host := Typed.new()
	var behaviour := run("""On.Awake(
	Self["count"] = 2, Self["loose"] = 3, Self["cell"] = Vector2(4, 5),
	Var["got"] = [Self.Call("take", 6), Self.Call("take", null, "blue")])""", host)
	expect([host.count, host.loose, host.cell], [2, 3, Vector2i(4, 5)])
	expect(behaviour.get_var("got"), ["6 ff0000", "0 0000ff"])


func test_a_property_without_a_declared_type_loses_nothing() -> void:
	# What it held, what is written, and what it then holds.
	var cases := [
		[1, 0.5, 0.5],
		[1, 2.0, 2],
		[1, true, true],
		[1, null, null],
		[true, 0.5, 0.5],
		[0.5, true, true],
		[Vector2i.ONE, Vector2(0.5, 2), Vector2(0.5, 2)],
		[Vector2i.ONE, Vector2(3, 2), Vector2i(3, 2)],
		[&"name", "other", &"other"],
		[Rect2i(), Rect2(0.5, 0, 1, 1), Rect2(0.5, 0, 1, 1)],
		[PackedByteArray(), [1.5, 300.0], [1.5, 300.0]],
		[PackedInt32Array(), [1.0, 300.0], PackedInt32Array([1, 300])],
		[PackedFloat32Array(), [0.1], PackedFloat32Array([0.1])],
	]
	var writer := run('func write(it, value) { it.anything = value; it["metadata/kept"] = value }')
	for case: Array in cases:
		var host := Holder.new()
		host.held = case[0]
		host.set_meta("kept", case[0])
		writer.call_function("write", [host, case[1]])
		var stored := [host.held, host.get_meta("kept") if host.has_meta("kept") else null]
		expect(var_to_str(stored), var_to_str([case[2], case[2]]))
		host.free()


func test_writing_a_typed_variable_runs_no_getter() -> void:
	var host := Typed.new()
	run('On.Awake { Self["weight"] = 2; Self.weight = 3; Self.loose = 4 }', host)
	await frames(1)
	expect([host.reads, host.weight, var_to_str(host.loose)], [0, 3.0, "4"])


func test_a_node_that_is_being_freed_gets_no_new_parent() -> void:
	var source := """extends Node
		let home = get_tree().current_scene
		let dying = [Self, get_parent(), get_node("../.."), get_node("../../..")]
		On.Destroyed { for node in dying { if !node.get_parent() { home.add_child(node) } } }
		On.Destroyed { home.add_child(Timer.new()) }"""
	for is_own: bool in [false, true]:
		var top := Node.new() if is_own else make(source).get_parent()
		if is_own:
			top.set_script(script_of(source))
		for level in 3:
			var above := Node.new()
			above.add_child(top)
			top = above
		scene.add_child(top)
		await frames(1)
		top.free()
		expect(scene.get_children().map(func(child: Node) -> String: return child.get_class()), ["Timer"])
		await frames(1)
		expect(scene.get_child_count(), 1)
		scene.get_child(0).free()


func test_destroyed_can_leave_a_node_with_the_hosts_parent() -> void:
	var source := """On.Destroyed { Get.Parent().add_child(Timer.new()) }
		On.Destroyed { Event.Emit("had", Self.has_node("Look")) }"""
	for way: String in ["free", "queue_free"]:
		var own := Node.new()
		own.set_script(script_of(source))
		own.connect("emitted", note)
		own.add_child(Node.new())
		own.get_child(0).name = "Look"
		scene.add_child(own)
		own.call(way)
		run(source).get_parent().call(way)
		await frames(2)
		expect(scene.get_children().map(func(child: Node) -> String: return child.get_class()), ["Timer", "Timer"])
		expect_trace(["had true", "had false"])
		scene.get_children().map(func(child: Node) -> void: child.free())


func test_a_node_from_a_pool_still_enters_when_a_dying_host_adds_it() -> void:
	var spare := Timer.new()
	scene.add_child(spare)
	scene.remove_child(spare)
	var behaviour := run("let home = Get.Parent; let spare = null; On.Destroyed { home.add_child(spare) }")
	behaviour.set_var("spare", spare)
	behaviour.get_parent().free()
	await frames(1)
	expect(spare.get_parent(), scene)


func test_mistakes_are_named_and_change_nothing() -> void:
	var mistakes := {
		'Self["z_index"] = "high"': 'the property "z_index" must be an int, not a string',
		'Self["rotation"] = Math.Pow(10, GVar["many"])': 'the property "rotation" must be finite',
		'Self["position:x"] = Math.Pow(10, GVar["many"])': 'the property "x" must be finite',
		'Self["position:z"] = 1': 'the Vector2 has no property "z"',
		'Self["material"] = Self': 'the property "material" must be a CanvasItemMaterial or ShaderMaterial',
		'Self["positon"] = Vector2.One': 'has no property "positon"; did you mean "position"?',
		'Self.Call("rotate")': '"rotate" takes 1 argument, not 0',
		'Self.Call("rotate", 1, 2)': '"rotate" takes 1 argument, not 2',
		'Self.Call("call", "rotate")': '"rotate" takes 1 argument, not 0',
		'Self.Call("set_material", Self)': 'argument 1 of "set_material" must be a Material',
		'Self.Call("take", Vector2.One)': 'argument 1 of "take" must be an int, not a Vector2',
		'Self.Call("take", 1, "no colour")': 'argument 2 of "take" must be a Color, not a string',
		'Self.Call("take")': '"take" takes 1 to 2 arguments, not 0',
		'Self.Call("tkae")': 'has no method "tkae"; did you mean "take"?',
	}
	Luny.set_global("many", 100)
	Luny.script_error.connect(note)
	for action: String in mistakes:
		var host := Typed.new()
		run("On.Awake(%s)" % action, host)
		if trace.size() != 1 or mistakes[action] not in trace[0]:
			push_error("%s reported %s" % [action, trace])
		expect([host.transform, host.z_index, host.material == null], [Transform2D.IDENTITY, 0, true])
		trace.clear()
	Luny.script_error.disconnect(note)


func test_a_freed_object_is_left_alone() -> void:
	var gone := Sprite2D.new()
	var behaviour := run("""Var.Define("it", null)
On.Event("go").Do(
	Var["it"]["flip_h"] = true, Var["got"] = [Var["it"]["flip_h"], Var["it"].Call("is_flipped_h")],
	Var["above"] = Self.Call("is_in_group", "none") || Var["it"].Exists)""")
	behaviour.set_var("it", gone)
	behaviour.send("go")
	expect([behaviour.get_var("got"), behaviour.get_var("above")], [[true, true], true])
	gone.free()
	behaviour.send("go")
	expect([behaviour.get_var("got"), behaviour.get_var("above")], [[null, null], false])


func test_a_component_of_a_property_is_written_as_in_gdscript() -> void:
	var watcher := GDScript.new()
	watcher.source_code = """extends Sprite2D
var heard := []
var tint := Color.WHITE
var stats := {"x": 1}
func _set(property, value):
	heard.append([property, value])
	return false"""
	watcher.reload()
	var source := """func f(it: Sprite2D) { it.modulate.a = 0.5; it.offset.y += 2; it.frame_coords.x = 1.5 }
		func g(it: Sprite2D) { it.tint.g = 0; it.stats.x = 2 }"""
	var behaviour := run(source)
	var watched: Sprite2D = watcher.new()
	for sprite: Sprite2D in [Sprite2D.new(), watched]:
		scene.add_child(sprite)
		sprite.hframes = 2
		behaviour.call_function("f", [sprite])
		expect([sprite.modulate, sprite.offset, sprite.frame], [Color(1, 1, 1, 0.5), Vector2(0, 2), 1])
	expect(watched.heard[1], [&"modulate", Color(1, 1, 1, 0.5)])
	behaviour.call_function("g", [watched])
	expect([watched.tint, watched.stats], [Color.MAGENTA, {"x": 2}])
