extends "case.gd"
## The `vars/` properties, and values on their way between GDScript and a script.

const EXPORTS := """Var.Export("speed", 200).Range(0, 500)
	Var.Export("title", "x")
	Var.Export("mob", Scene)
	Var.Export("friend", Node)"""


class Typed:
	extends Node2D
	var count: int = 0
	var cell: Vector2i
	var loose = 1
	var names: Array[String] = []

	func add(first: int, second: int = 10) -> int:
		return first + second

	func join(words: Array[String]) -> String:
		return "-".join(words)


func exported(behaviour: LunyBehaviour) -> Array:
	var describe := func(it: Dictionary) -> Array:
		return [it.name, it.type, it.hint_string, bool(it.usage & PROPERTY_USAGE_STORAGE)]
	var is_exported := func(it: Dictionary) -> bool: return it.name.begins_with("vars/")
	return behaviour.get_property_list().filter(is_exported).map(describe)


func test_exports_are_typed_properties_and_only_overrides_are_stored() -> void:
	var behaviour := run(EXPORTS)
	behaviour.set("vars/title", "y")
	var expected := [
		["vars/speed", TYPE_FLOAT, "0,500,0.01", false],
		["vars/title", TYPE_STRING, "", true],
		["vars/mob", TYPE_OBJECT, "PackedScene", false],
		["vars/friend", TYPE_OBJECT, "Node", false],
	]
	expect(exported(behaviour), expected)
	expect([behaviour.get("vars/speed"), behaviour.get_var("title")], [200.0, "y"])
	expect(behaviour.property_get_revert("vars/title"), "x")


func test_overrides_survive_saving_while_the_script_is_broken() -> void:
	var behaviour := make("Var.Export(")
	var friend := Node.new()
	friend.name = "Friend"
	behaviour.add_sibling(friend)
	behaviour.set("vars/speed", 7)
	behaviour.set("vars/friend", friend)
	var host := save_scene(behaviour.get_parent(), "res://broken.tscn").instantiate()
	behaviour = host.get_child(0)
	behaviour.luny_script.source = EXPORTS
	scene.add_child(host)
	expect([behaviour.get_var("speed"), behaviour.get_var("friend")], [7.0, host.get_node("Friend")])


func test_a_duplicate_starts_fresh_with_the_overrides() -> void:
	var behaviour := make(EXPORTS)
	expect(behaviour.get_var("speed"), 200.0)
	behaviour.set_var("speed", 1.0)
	scene.add_child(behaviour.get_parent())
	behaviour.set_var("speed", 2.0)
	var copy := behaviour.get_parent().duplicate()
	scene.add_child(copy)
	expect([behaviour.get_var("speed"), copy.get_child(0).get_var("speed")], [2.0, 1.0])


func test_other_values_pass_through_unchanged() -> void:
	var behaviour := run('On.Event("echo").Do(GVar["echo"] = Event.Value)')
	var values := [Rect2(1, 2, 3, 4), {"a": 1}, [1, "b"], ^"a/b", 1 << 60, Color.RED, "é", scene, Image.new()]
	for value: Variant in values:
		behaviour.send("echo", value)
		expect(Luny.get_global("echo"), value)
	for pair: Array in [[&"name", "name"], [Vector2i(1, 2), Vector2(1, 2)], [3, 3.0]]:
		behaviour.send("echo", pair[0])
		expect(Luny.get_global("echo"), pair[1])


func test_a_variable_keeps_a_ref_counted_alive() -> void:
	var behaviour := run('Var.Define("held", 0)')
	behaviour.set_var("held", RefCounted.new())
	var weak: WeakRef = weakref(behaviour.get_var("held"))
	expect(weak.get_ref() != null, true)
	behaviour.set_var("held", 0)
	expect(weak.get_ref(), null)


func test_values_take_the_declared_type() -> void:
	var host := Typed.new()
	var source := """Self["count"] = 3; Self["cell"] = Vector2(1, 2); Self["loose"] = 5
		Self["position:x"] = 4; Self["modulate"] = "red"; Self["names"] = ["a", "b"]
		Self["metadata/mark"] = "here"
		Event.Emit("sum", Self.Call("add", 1)); Event.Emit("joined", Self.Call("join", ["c", "d"]))
		Event.Emit("key", Godot.Constant("KEY_A")); Event.Emit("up", Godot.Constant("Vector2.UP"))
		Event.Emit("mode", Godot.Constant("Node.PROCESS_MODE_ALWAYS"))"""
	run(source, host)
	expect([host.count, host.cell, host.loose, host.position.x], [3, Vector2i(1, 2), 5, 4.0])
	expect([host.modulate, host.names, host.get_meta("mark")], [Color.RED, ["a", "b"], "here"])
	expect_trace(["sum 11.0", "joined c-d", "key 65.0", "up (0.0, -1.0)", "mode 3.0"])


func test_mistakes_are_script_errors_and_not_godots() -> void:
	var mistakes := {
		'Self["positon"] = 1': 'has no property "positon"; did you mean "position"?',
		'Self["position:w"] = 1': 'the Vector2 has no property "w"',
		'Self["count"] = "x"': 'the property "count" must be an int, not a string',
		'Self["modulate"] = "no colour"': "must be a Color, not a string",
		'Self["rotation"] = GVar.Define("huge", 0)': "must be finite",
		'Self["material"] = Self': "must be a CanvasItemMaterial or ShaderMaterial, not the Node2D",
		'Self["names"] = [1]': "must be an Array of String",
		'Self.Call("ad")': 'has no method "ad"; did you mean "add"?',
		'Self.Call("add")': '"add" takes 1 to 2 arguments, not 0',
		'Self.Call("translate")': '"translate" takes 1 argument, not 0',
		'Self.Call("translate", "x")': 'argument 1 of "translate" must be a Vector2, not a string',
		'Self.Call("add_child", Godot["Input"])': "must be a Node, not the Input",
		'Self.Emit("redy")': 'has no signal "redy"; did you mean "ready"?',
		'Debug.Log(Godot["Inptu"])': 'did you mean "Input"?',
		'Debug.Log(Godot.Constant("Input.MOUSE_MODE_CAPTURE"))': 'did you mean "Input.MOUSE_MODE_CAPTURED"?',
	}
	Luny.set_global("huge", INF)
	Luny.script_error.connect(note)
	for source: String in mistakes:
		run("On.Awake(%s)" % source, Typed.new())
		var message := "\n".join(trace)
		expect(mistakes[source] if message.contains(mistakes[source]) else message, mistakes[source])
		trace.clear()
	Luny.script_error.disconnect(note)
