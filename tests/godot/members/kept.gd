extends "res://case.gd"
## Positions, classes, scripts and presence are kept between requests. Each must equal a fresh look-up.

const CHANGES: Array[String] = [
	"base.Transform.Position += Vector2(3, 1)",
	"base.Transform.Rotate(9)",
	"arm.Transform.Scale = 1 + Random.Range(0, 1)",
	'arm["position:x"] = Random.Range(0, 1) * 50',
	'arm.Call("rotate", 0.3)',
	"target.Transform.GlobalPosition += Vector2(1, 2)",
	"Transform.Move(Vector2.Up, 200)",
	"Transform.Position = Vector2(Random.Range(0, 1), 2)",
	"Transform.GlobalPosition = Vector2(Random.Range(0, 1), 3)",
	"Transform.MoveTowards(target, 90)",
	'Self["position"] = Vector2(Random.Range(0, 1), 4)',
	'Self["top_level"] = !Self["top_level"]',
	'target["top_level"] = !target["top_level"]',
	'target.Call("reparent", Random.Chance(0.5) ? arm : base, false)',
	'judge.Call("meddle")',
	"tripwire.Transform.Position += Vector2.One",
	'tripwire["rotation"] += 1',
	"victim.Destroy()",
	'victim.Call("queue_free")',
]
const READS := """own = Transform.GlobalPosition, far = target.Transform.GlobalPosition,
	there = victim.Exists, depth = target["z_index"]"""
const PARTS: Array[String] = ["base", "arm", "target", "tripwire", "victim", "judge"]


class Impostor:
	extends Node2D

	func _get(property: StringName) -> Variant:
		return 77 if property == &"z_index" else null


class Deep:
	extends Node2D
	var depth := 2


## Runs the game's code whenever it is moved.
class Tripwire:
	extends Node2D
	var tripped: Callable

	func _init() -> void:
		set_notify_local_transform(true)

	func _notification(what: int) -> void:
		if what == NOTIFICATION_LOCAL_TRANSFORM_CHANGED and tripped:
			tripped.call()


class Judge:
	extends Node
	var host: Node2D
	var target: Node2D
	var victim: Variant
	var checks := 0

	func meddle() -> void:
		host.position.x += 1
		target.get_parent().position.y += 2
		target.set_script(null if target.get_script() else Impostor)
		if is_instance_valid(victim):
			victim.free()

	func new_victim() -> Node:
		victim = Node.new()
		add_child(victim)
		return victim

	func check(change: int, own: Vector2, far: Vector2, there: bool, depth: int) -> void:
		var is_there: bool = is_instance_valid(victim) and not victim.is_queued_for_deletion()
		var is_near := own.distance_to(host.global_position) < 0.01 and far == target.global_position
		if not is_near or there != is_there or depth != target.get("z_index"):
			push_error("a stale answer after %s: %s" % [CHANGES[change], [own, far, there, depth]])
		checks += 1


func add(parent: Node, node: Node) -> Node:
	parent.add_child(node)
	return node


func cast() -> Dictionary:
	var base := add(scene, Node2D.new())
	var arm := add(base, Node2D.new())
	var parts := {"base": base, "arm": arm, "target": add(arm, Node2D.new()), "victim": null}
	parts.merge({"tripwire": add(scene, Tripwire.new()), "judge": add(scene, Judge.new())})
	parts.judge.target = parts.target
	parts.judge.host = Node2D.new()
	parts.tripwire.tripped = parts.judge.meddle
	return parts


func start(handlers: String, parts: Dictionary) -> void:
	var source := "var own = 0; var far = 0; var there = 0; var depth = 0\n"
	for part: String in PARTS:
		source += 'var %s = Var.Export("%s", Node)\n' % [part, part]
	var behaviour := make(source + handlers, parts.judge.host)
	for part: String in PARTS:
		behaviour.set_var(part, parts[part])
	add(parts.base, Node2D.new()).add_child(parts.judge.host)


func test_every_change_is_seen_at_once() -> void:
	var parts := cast()
	var handlers := ""
	for change: int in CHANGES.size():
		var check := 'judge.Call("check", %d, own, far, there, depth)' % change
		var steps := ['victim = judge.Call("new_victim")', "For(5).Do(%s)" % READS, CHANGES[change], READS, check]
		handlers += "On.Update(%s)\n" % ", ".join(steps)
	start(handlers, parts)
	await frames(12)
	expect(parts.judge.checks >= 10 * CHANGES.size(), true)


func test_a_script_that_a_move_sets_is_seen_while_nothing_else_is_kept() -> void:
	var read := 'Event.Emit("z", target["z_index"])'
	var source := 'depth = target["z_index"], tripwire.Transform.Position += Vector2.One, %s' % read
	start("On.Ready(%s, %s)" % [source, source], cast())
	await frames(2)
	expect_trace(["z 77.0", "z 0.0"])


func test_a_host_that_undoes_its_move_is_read_afresh() -> void:
	add(scene, Node2D.new()).add_to_group("watched")
	for write: String in ["Transform.Position = Vector2(9, 0)", "Transform.MoveTowards(Vector2(9, 0), 1e6)"]:
		for look_up: String in ["0", 'Get.First("watched")']:
			var host := Tripwire.new()
			host.tripped = func() -> void:
				if host.position.x > 5:
					host.position.x = 5
			var body := "let found = %s; Transform.Position = Vector2.Zero; %s" % [look_up, write]
			run('On.Ready { for i in 4 { %s; Event.Emit("x", Transform.Position.X) } }' % body, host)
			await frames(1)
			expect_trace(["x 5.0", "x 5.0", "x 5.0", "x 5.0"])


## Godot gives a new object the slot of one that was freed, and the slot picks the record.
func test_a_freed_object_leaves_nothing_to_the_next() -> void:
	var behaviour := run('var it = Var.Export("it", Node)\nOn.Event("look").Do(Event.Emit("size", it["scale"]))')
	await frames(1)
	var classes: Array[String] = ["Node2D", "Node3D", "Control", "Sprite2D", "CanvasLayer", "Camera3D", "Label"]
	classes.append_array(["Marker3D", "Line2D", "Panel", "Area2D"])
	for type: String in classes + classes:
		var node: Node = ClassDB.instantiate(type)
		var brain := run("var count = 0", node)
		behaviour.set_var("it", node)
		behaviour.send("look")
		expect_trace(["size %s" % node.scale])
		brain.get_parent().free()
		behaviour.send("look")
		expect_trace(["size"])


func test_a_dot_follows_a_script_that_comes_and_goes() -> void:
	var other := run("let depth = 1").get_parent()
	var behaviour := run('var it = Var.Export("it", Node)\nOn.Event("look").Do(Event.Emit("depth", it.depth))')
	await frames(1)
	behaviour.set_var("it", other)
	for script: Variant in [null, Deep, null]:
		other.set_script(script)
		behaviour.send("look")
		behaviour.send("look")
	expect_trace(["depth 1.0", "depth 1.0", "depth 2.0", "depth 2.0", "depth 1.0", "depth 1.0"])


## The address of an object that is used often is kept until Godot frees it.
func test_a_much_used_object_is_missing_once_it_is_freed() -> void:
	var behaviour := run("let it = null\nfunc look() { return [it.name, it.Exists] }")
	for way: String in ["itself", "parent", "thread"]:
		var parent := Node.new()
		var node := Node2D.new()
		node.name = "Old"
		parent.add_child(node)
		behaviour.set_var("it", node)
		for use: int in 5:
			expect(behaviour.call_function("look", []), ["Old", true])
		if way == "thread":
			var thread := Thread.new()
			thread.start(func() -> void: parent.free())
			thread.wait_to_finish()
		else:
			(node if way == "itself" else parent).free()
		# One of them most likely gets its memory.
		for newcomer: int in 8:
			add(scene, Node2D.new()).name = "New"
		expect(behaviour.call_function("look", []), [null, false])
		if is_instance_valid(parent):
			parent.free()


func test_the_signals_of_a_node_follow_its_own_script() -> void:
	var node := add(scene, Node2D.new())
	var behaviour := run('func ring(it) { it.Emit("rang", 1) }')
	var refusals := []
	var refuse := func(message: String) -> void: refusals.append("no signal" in message)
	Luny.script_error.connect(refuse)
	var bell := """Signal.Define("rang").Arg("times")
		let rung = 0
		On.Signal(Self, "rang") { rung += Event.Value }"""
	node.set_script(script_of(bell))
	await frames(1)
	behaviour.call_function("ring", [node])
	behaviour.call_function("ring", [node])
	expect([node.rung, refusals], [2.0, []])
	node.set_script(script_of("let rung = 0"))
	await frames(1)
	behaviour.call_function("ring", [node])
	expect([node.rung, refusals], [0.0, [true]])
	Luny.script_error.disconnect(refuse)


class Painter:
	extends Node
	static var tins: int = 1
	var spot = Vector2i(1, 1)
	var coats: int = 0
	var got: Variant

	func paint(colour: Color) -> void:
		got = colour


class Writer:
	extends Node
	var coats: float = 0.0
	var got: Variant

	func paint(words: StringName) -> void:
		got = words


func test_declared_types_follow_a_script_that_is_replaced() -> void:
	var node := add(scene, Node.new())
	var behaviour := run("func use(it, words) { it.coats = 2.5; it.paint(words) }")
	var refusals := []
	var refuse := func(message: String) -> void: refusals.append(message)
	Luny.script_error.connect(refuse)
	for script: GDScript in [Writer, Painter, Writer, Painter]:
		node.set_script(script)
		for words: String in ["red", "red", "no colour"]:
			behaviour.call_function("use", [node, words])
		expect(var_to_str(node.coats), "2.5" if script == Writer else "2")
		expect(var_to_str(node.got), var_to_str(&"no colour" if script == Writer else Color.RED))
	expect(refusals.is_empty(), false)
	Luny.script_error.disconnect(refuse)


func test_is_instance_valid_says_what_godots_does() -> void:
	var behaviour := run("let it = null\nfunc is_valid() { return is_instance_valid(it) }")
	var node := Node.new()
	var queued := add(scene, Node.new())
	queued.queue_free()
	for value: Variant in [null, 1, "a", [node], node.free, Resource.new(), queued, node]:
		behaviour.set_var("it", value)
		expect(behaviour.call_function("is_valid", []), is_instance_valid(value))
	node.free()
	expect(behaviour.call_function("is_valid", []), false)


func test_a_static_variable_and_an_untyped_integer_vector_keep_their_types() -> void:
	var node := add(scene, Painter.new())
	result_of("it.spot.x += 1; it.tins = 2.5", [node])
	expect([var_to_str(node.spot), var_to_str(Painter.tins)], ["Vector2i(2, 1)", "2"])
	result_of('it.spot /= 2; it.tins = "many"', [node])
	expect([node.spot, Painter.tins], [Vector2(1, 0.5), 2])
