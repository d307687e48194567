extends "res://case.gd"
## Signals, functions as callables, and lists and maps on their way to Godot.


func test_a_signal_is_taken_in_each_form() -> void:
	var source := """extends Node2D
		let heard = []
		On.Signal(renamed) { heard.append("bare") }
		On.Signal(Self.renamed) { heard.append("member") }
		On.Signal($Timer.timeout) { heard.append("child") }
		task wait_for(it: Signal) { Wait.Signal(it); heard.append("held") }
		Coroutine("c").Run(wait_for($Timer.timeout))"""
	var host := Node2D.new()
	var timer := Timer.new()
	timer.name = "Timer"
	host.add_child(timer)
	var behaviour := run(source, host)
	await frames(2)
	host.renamed.emit()
	timer.timeout.emit()
	await frames(2)
	expect(behaviour.get_var("heard"), ["bare", "member", "child", "held"])


func test_what_stands_in_for_calls_by_name_and_virtual_methods() -> void:
	var source := """let heard = []
		func hurt(n) { heard.append(n) }
		On.Ready { Self.hurt.call_deferred(2); Self.hurt.callv([1]); heard.append(Self.has_method("heal")) }
		On.Signal(Self.get_window(), "window_input") {
			if Event.Value is InputEventMouseMotion { heard.append(Event.Value.relative.x) }
		}"""
	var behaviour := run(source)
	await frames(2)
	var motion := InputEventMouseMotion.new()
	motion.relative = Vector2(3, 0)
	Input.parse_input_event(motion)
	await frames(2)
	expect(behaviour.get_var("heard"), [1.0, false, 2.0, 3.0])


func test_a_refused_callable_is_reported_at_its_function() -> void:
	run("\nfunc lacks(it) { }\nOn.Awake { Self.renamed.connect(lacks); Self.renamed.emit() }")
	run("\n\nfunc again() { Self.renamed.emit() }\nOn.Awake { Self.renamed.connect(again); again() }")


func test_a_missing_import_names_the_nearest_file() -> void:
	write("res://mortal.luny", "let hp = 1")
	expect(str(script_of('import "mortl.luny"').get_diagnostics()).contains("mortal.luny"), true)


func test_an_edit_resets_a_variable_of_another_kind() -> void:
	var behaviour := run("let n = 1\nlet kept = 1")
	behaviour.luny_script.source = "let n: Array = []\nlet kept = 2"
	await frames(2)
	expect([behaviour.get_var("n"), behaviour.get_var("kept")], [[], 1.0])


func test_a_snapshot_warns_of_all_that_it_leaves_out() -> void:
	run("let grid = AStarGrid2D.new()\nlet rng = RandomNumberGenerator.new()").save_state()


func test_lists_and_maps_become_the_declared_collections() -> void:
	var item := Item.new()
	result_of(
		"it.counts = [2, 3]; it.prices = {a: 1}; it.parts = [Item.new()]; it.path = [Vector2(1, 2)]",
		[item]
	)
	expect(
		item.describe(),
		'[Array[int]([2, 3]), Dictionary[String, int]({"a": 1}), 1, PackedVector2Array(1, 2)]'
	)
	result_of('it.counts[0] += 5; it.prices.b = 2; it.prices["a"] *= 3; it.path[0].y = 9', [item])
	expect([item.counts, item.prices, item.path[0]], [[7, 3], {"a": 3, "b": 2}, Vector2(1, 9)])
	expect(result_of('return {1: "a", 1.5: "b"}'), {1: "a", 1.5: "b"})
	var cells := {Vector2i(1, 1): 2}
	result_of("it[Vector2(1, 1)] += 1; it[Vector2(0, 1)] = 0.5", [cells])
	expect(cells, {Vector2i(1, 1): 3, Vector2i(0, 1): 0.5})


func test_the_copy_of_a_variable_is_read_only() -> void:
	var behaviour := run('let bag = {slots: [1]}\nOn.Awake { GVar["bag"] = bag }')
	for bag: Dictionary in [behaviour.get_var("bag"), Luny.get_global("bag")]:
		expect([bag, bag.is_read_only(), bag.slots.is_read_only()], [{"slots": [1.0]}, true, true])


func test_a_value_is_not_changed_through_an_alias() -> void:
	var body := "let a = Transform3D(); let list = [a]; let b = a; b.origin.x = 1; b.basis.x.y = 2; "
	expect(
		result_of(body + "return [a == Transform3D(), list[0] == a, b.origin.x, b.basis[0][1]]"),
		[true, true, 1.0, 2.0]
	)


func test_numbers_print_without_a_point() -> void:
	var texts := '["%s %d %s" % [2, 2.5, Vector2(1, 2)], "{a}".format({a: 2}), "-".join([1, 2]), str([1])]'
	expect(result_of("return " + texts), ["2 2 (1, 2)", "2", "1-2", "[1]"])
	expect(
		result_of("return [Vector2i(1.9, -1.9), Vector2(5, 9).clampi(0, 6)]"),
		[Vector2(1, -1), Vector2(5, 6)]
	)


func test_godots_arrays_draw_from_the_seeded_generator() -> void:
	var draws := []
	for seed_of_run: int in [1, 1, 2]:
		Luny.set_seed(seed_of_run)
		draws.append(result_of("it.shuffle(); return [it, it.pick_random()]", [range(20)]))
	expect([draws[0] == draws[1], draws[0] == draws[2]], [true, false])
	draws[0][0].sort()
	expect(draws[0][0], range(20))


func test_a_function_may_change_the_array_that_calls_it() -> void:
	var source := "let a = Array([3, 1, 2])\nfunc less(x, y) { a.clear(); return x < y }\n"
	source += "func grow(x) { a.resize(99); return x }\nfunc f() { a.sort_custom(less); return a.map(grow) }"
	expect(run(source).call_function("f"), [1.0, 2.0, 3.0])


func test_a_function_is_a_callable() -> void:
	var source := """
func note(what = "renamed") { Event.Emit(what); return 7 }
func listen(node) { node.renamed.connect(note); node.tree_exited.connect(note.bind("left")) }
func stop(node) { node.renamed.disconnect(note) }
func give() { return note }
func is_mine(f) { return f == note }
"""
	var behaviour := run(source)
	var callable: Callable = behaviour.call_function("give")
	expect([callable.call("called"), callable.get_object(), str(callable)], [7.0, behaviour, "note"])
	expect(
		[callable == behaviour.call_function("give"), callable == run(source).call_function("give")],
		[true, false]
	)
	expect(behaviour.call_function("is_mine", [callable]), true)
	var thread := Thread.new()
	thread.start(callable)
	thread.wait_to_finish()
	behaviour.call_function("listen", [scene])
	scene.name = "First"
	behaviour.call_function("stop", [scene])
	scene.name = "Second"
	expect_trace(["called", "renamed"])
	var connections := scene.tree_exited.get_connections().size()
	behaviour.get_parent().free()
	expect([callable.is_valid(), scene.tree_exited.get_connections().size()], [false, connections - 1])


func test_gdscript_calls_a_function() -> void:
	var behaviour := run("func add(a, b = 1) { return a + b }")
	expect([behaviour.call_function("add", [2]), behaviour.call_function("add", [2, 3])], [3.0, 5.0])
	expect(behaviour.call_function("ad"), null)


func test_a_host_of_another_class_runs_nothing() -> void:
	var luny_script := script_of('extends Sprite2D\nOn.Awake { Event.Emit(get_class()) }')
	for host: Node in [Node2D.new(), Sprite2D.new(), Node2D.new()]:
		var behaviour := make("", host)
		behaviour.luny_script = luny_script
		scene.add_child(host)
	expect_trace(["Sprite2D"])


## Godot 4.6 gave both methods a parameter that the tables of 4.5 lack.
func test_a_method_takes_the_parameters_of_the_running_godot() -> void:
	var is_hidden := "true" if ClassDB.class_get_method_argument_count("Control", "grab_focus") else ""
	var source := "extends Button\nOn.Awake { grab_focus(?); Event.Emit(str(has_focus(), has_focus(?))) }"
	run(source.replace("?", is_hidden), Button.new())
	expect_trace(["truefalse" if is_hidden else "truetrue"])
