extends "res://case.gd"
## Godot's arrays and dictionaries in a script.


func value_of(expression: String, collection: Variant) -> Variant:
	Luny.set_global("it", collection)
	return run('var it = GVar["it"]\nOn.Awake(Var["got"] = %s)' % expression).get_var("got")


func test_whole_numbers_and_vectors_match_integers() -> void:
	var items := [1, 2.0, 2, Vector2i(3, 4), Vector3i(5, 6, 7), 2.0]
	expect(value_of('[it.Call("has", 1), it.Call("has", 1.5)]', items), [true, false])
	expect(value_of('[it.Call("has", it[3]), it.Call("find", 2)]', items), [true, 1.0])
	expect(value_of('[it.Call("find", 2, 2), it.Call("rfind", 2, 4)]', items), [2.0, 2.0])
	expect(value_of('[it.Call("count", 2), it.Call("find", Vector3(5, 6, 7))]', items), [3.0, 4.0])
	expect(value_of('it.Call("bsearch", Vector2(2, 0))', [Vector2i(1, 0), Vector2i(2, 0)]), 1.0)
	value_of('it.Call("erase", 1)', items)
	expect(items.size(), 5)

	var bag := {1: "sword", 2.0: "float", Vector2i(1, 1): 8}
	expect(value_of("[it[1], it[2]]", bag), ["sword", "float"])
	expect(value_of("[it[Vector2(1, 1)], it[Vector2(1, 1.5)]]", bag), [8.0, null])
	expect(value_of('[it.Call("get", 1), it.Call("has_all", [1, 2])]', bag), ["sword", true])
	expect(value_of('it.Call("find_key", 8)', bag), Vector2(1, 1))
	value_of('[it.Call("set", 1, "axe"), it.Call("set", 3, "new"), it.Call("erase", Vector2(1, 1))]', bag)
	expect(bag, {1: "axe", 2.0: "float", 3: "new"})


func test_a_whole_number_is_stored_as_an_integer_among_integers() -> void:
	var items := [1, 2]
	value_of('[it.Call("append", 3), it.Call("insert", 0, 0), it.Call("set", 1, 7)]', items)
	value_of('[it.Call("push_back", 0.5), it.Call("append", 4)]', items)
	expect(var_to_str(items), "[0, 7, 2, 3, 0.5, 4.0]")
	var stats := {"gold": 1, "speed": 1.0}
	value_of('[it.Call("set", "gold", 5), it.Call("set", "speed", 5)]', stats)
	expect(var_to_str(stats.values()), "[5, 5.0]")


func test_an_entry_with_a_string_key_keeps_its_type_of_number() -> void:
	var body := 'it["a"] += 1; it.b += 1; it["c"] = 0.5; it["d"] = 3; return [it["a"], it.b, it["none"]]'
	var loose := {"a": 1, &"b": 1.0, "c": 1, "d": [1]}
	expect(result_of(body, [loose]), [2.0, 2.0, null])
	expect(var_to_str(loose.values()), "[2, 2.0, 0.5, 3.0]")
	var whole: Dictionary[String, int] = {"a": 1, "b": 1, "c": 1}
	var named: Dictionary[StringName, float] = {&"a": 1, &"b": 1, &"c": 1}
	expect([result_of(body, [whole]), result_of(body, [named])], [[2.0, 2.0, null], [2.0, 2.0, null]])
	expect(var_to_str([] + whole.values() + named.values()), "[2, 2, 0, 3, 2.0, 2.0, 0.5, 3.0]")
	var numbered: Dictionary[int, int] = {1: 1}
	expect(result_of('return it["a"]', [numbered]), null)


func test_a_new_entry_takes_the_form_of_the_first() -> void:
	var source := """let it = GVar["it"]
		On.Awake { it["b"] = 2; it.set("c", 3); it.get_or_add("d", 4); it["e"] = 0.5 }"""
	for first: Variant in [1, 1.0]:
		var table := {"a": first}
		Luny.set_global("it", table)
		run(source)
		expect(var_to_str(table.values()), var_to_str([first, first * 2, first * 3, first * 4, 0.5]))


func test_an_array_is_searched_and_indexed_whatever_its_type() -> void:
	var typed: Array[int] = [1, 2, 3]
	var floats: Array[float] = [1.0, 2.0, 3.0]
	for items: Variant in [typed, floats, [1, 2.0, 3], PackedInt32Array(typed)]:
		expect(value_of("[2 in it, 4 in it, it.find(3), it[-1], it.size()]", items), [true, false, 2.0, 3.0, 3.0])


func test_a_loop_has_the_items_that_were_there_at_its_start() -> void:
	var loop := "for item in it { seen.append(item); it.reverse(); it.append(9); if item == 6 { break } }"
	for start: String in ["On.Awake { %s }", 'Coroutine("c").Run { %s; Wait(1).Frames() }']:
		for items: Variant in [range(8), PackedInt32Array(range(8))]:
			Luny.set_global("it", items)
			var behaviour := run('let it = GVar["it"]\nlet seen = []\n' + start % loop)
			await frames(2)
			expect(behaviour.get_var("seen"), [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0])


func test_a_loop_has_the_keys_that_were_there_at_its_start() -> void:
	var table := {}
	for key: int in 20000:
		table[key] = key
	Luny.set_global("table", table)
	var source := 'var sum = 0\nvar table = GVar["table"]\n'
	source += 'On.Awake(ForEach(table).Do(sum += table[Loop.Item], table.Call("erase", Loop.Item)))'
	expect(run(source).get_var("sum"), 199990000.0)
	expect(table, {})


func depth_of(nested: Variant) -> int:
	var depth := 0
	while nested is Array:
		nested = nested[-1] if nested else null
		depth += 1
	return depth


func test_nesting_ends_at_128() -> void:
	for wrapped: String in ["[1, h]", "[h, h]"]:
		var wrap := 'Self.Call("set_meta", "h", %s), h = Self.Call("get_meta", "h")' % wrapped
		expect(depth_of(run("var h = null\nFor(1000).Do(%s)" % wrap).get_var("h")), 128)
	var top := []
	Luny.set_global("top", top)
	run('var h = null\nOn.Awake(h = GVar["top"], For(1000).Do(h.Call("append", []), h = h[0]))')
	expect(depth_of(top), 128)
