extends "res://case.gd"
## A script's lists and maps beside Godot's arrays and dictionaries.

## What the arguments of each method are, by the letters of `argument`. After `|` they may be left out.
const OF_LISTS := {
	size = "", is_empty = "", clear = "", assign = "l", get = "i", set = "iv", push_back = "v",
	push_front = "v", append = "v", append_array = "l", resize = "i", insert = "iv", remove_at = "i",
	fill = "v", erase = "v", front = "", back = "", find = "v|i", rfind = "v|i", count = "v", has = "v",
	pop_back = "", pop_front = "", pop_at = "i", sort = "", bsearch = "v|b", reverse = "",
	duplicate = "|b", duplicate_deep = "", slice = "i|iib", max = "", min = "", is_typed = "",
	is_same_typed = "l", get_typed_builtin = "", get_typed_class_name = "", is_read_only = "",
	find_custom = "t|i", rfind_custom = "t|i", filter = "t", map = "t", any = "t", all = "t",
	reduce = "c|v", sort_custom = "c", bsearch_custom = "vc|b",
}
const OF_MAPS := {
	size = "", is_empty = "", clear = "", assign = "m", sort = "", merge = "m|b", merged = "m|b",
	has = "k", has_all = "l", find_key = "v", erase = "k", keys = "", values = "", duplicate = "|b",
	duplicate_deep = "", get = "k|v", get_or_add = "k|v", set = "kv", is_typed = "", is_typed_key = "",
	is_typed_value = "", is_same_typed = "m", is_same_typed_key = "m", is_same_typed_value = "m",
	get_typed_key_builtin = "", get_typed_value_builtin = "", get_typed_key_class_name = "",
	get_typed_value_class_name = "", is_read_only = "", recursive_equal = "mi",
}
const FUNCTIONS := """
let pivot = null
func is_pivot(item) { return item == pivot }
func precedes(left, right) { return str(left).length() < str(right).length() }
"""

var random := RandomNumberGenerator.new()
## The items of one case are of one kind, so that they can be sorted.
var kind := 0
var pivot: Variant


class Errors:
	extends Logger
	var count := 0

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		_code: String,
		_rationale: String,
		_notifies: bool,
		_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		count += 1


func is_pivot(item: Variant) -> bool:
	return typeof(item) == typeof(pivot) and item == pivot


func precedes(left: Variant, right: Variant) -> bool:
	return printed(left).length() < printed(right).length()


func printed(item: Variant) -> String:
	return str(item).replace(".0", "").replace('"', "")


func argument(letter: String) -> Variant:
	var number := float(random.randi_range(0, 3) ** 3)
	var count := random.randi_range(0, 6)
	var items := [number, "ab".repeat(count), Vector2(number, count % 2), [number, 1.0].slice(count % 3)]
	var made := {
		i = random.randi_range(-7, 7),
		b = count % 2 == 0,
		v = items[kind],
		k = items[kind % 3],
		t = is_pivot,
		c = precedes,
		l = [],
		m = {}
	}
	for turn: int in count if letter in "lm" else 0:
		made.l.append(argument("v"))
		made.m[argument("k")] = argument("v")
	return made[letter]


## `value` as Luny's text, which is also how results are compared.
func text_of(value: Variant) -> String:
	if value is Array:
		return "[%s]" % ", ".join(value.map(text_of))
	if value is Dictionary:
		var entry := func(key: Variant) -> String: return "[%s]: %s" % [text_of(key), text_of(value[key])]
		return "{%s}" % ", ".join(value.keys().map(entry))
	if value is Callable:
		return value.get_method()
	if value is int or value is StringName:
		return var_to_str(type_convert(value, TYPE_FLOAT if value is int else TYPE_STRING))
	return var_to_str(value)


## Gives the call as a line of Luny, and what Godot makes of it.
func try_in_godot(errors: Errors, letter: String, method: String, letters: String) -> Array[String]:
	kind = random.randi_range(0, 3)
	pivot = argument("v")
	var it: Variant = argument(letter)
	var least := letters.get_slice("|", 0).length()
	letters = letters.replace("|", "")
	var arguments := Array(letters.left(random.randi_range(least, letters.length())).split("", false))
	arguments = arguments.map(argument)
	var parts := [text_of(pivot), text_of(it), method, ", ".join(arguments.map(text_of))]
	var line := 'pivot = %s; let it = %s; Var["got"] = [it.%s(%s), it]' % parts
	var before := errors.count
	var result: Variant = Callable.create(it, method).callv(arguments)
	return [line, text_of([result, it] if errors.count == before else null)]


func test_random_calls_give_what_godot_gives() -> void:
	random.seed = 1
	var errors := Errors.new()
	OS.add_logger(errors)
	var cases := []
	for turn: int in 30:
		for letter: String in ["l", "m"]:
			var methods := OF_LISTS if letter == "l" else OF_MAPS
			for method: String in methods:
				cases.append(try_in_godot(errors, letter, method, methods[method]))
	OS.remove_logger(errors)
	var source := FUNCTIONS
	for index: int in cases.size():
		source += 'On.Event("%d") { %s }\n' % [index, cases[index][0]]
	var behaviour := run(source)
	for index: int in cases.size():
		behaviour.set_var("got", null)
		behaviour.send(str(index))
		var got := text_of(behaviour.get_var("got"))
		if got != cases[index][1]:
			print("differs: %s gives %s, and in Godot %s" % [cases[index][0], got, cases[index][1]])


func test_they_equal_godots_own_and_an_empty_one_is_false() -> void:
	Luny.set_global("own", [[1, {"a": 2, 3: []}], [], {}, PackedInt32Array([1])])
	var source := """let own = GVar["own"]
	let got = [own[0] == [1, {[3]: [], a: 2}], [1] == own[3], own[1] == {}, not own[1], not own[2]]
	On.Awake { let all = [0] + own[3]; all.append_array(own[3]); got.append(all == [0, 1, 1]) }"""
	check(run(source).get_var("got"), "[true, true, false, true, true, true]")


func test_instances_of_a_scene_share_no_override() -> void:
	var behaviour := make('var bag = Var.Export("bag", {})\nOn.Awake { bag.coins.append(2) }')
	behaviour.name = "Luny"
	behaviour.set("vars/bag", {"coins": [1]})
	var packed := save_scene(behaviour.get_parent(), "user://bag.tscn")
	for turn: int in 2:
		var host := packed.instantiate()
		scene.add_child(host)
		check(host.get_node("Luny").get_var("bag"), '{["coins"]: [1.0, 2.0]}')


func test_a_state_keeps_order_and_sharing_through_json() -> void:
	var source := """let bag = {}; let held = null
	On.Event("fill") { held = {z: 1, a: 1 / 3}; bag = {sword: held, [2]: held, axe: {b: 1, a: 2}} }
	On.Event("use") { held.z += 1; Var["got"] = str(bag) }"""
	var saved := run(source)
	saved.send("fill")
	var loaded := run(source)
	loaded.load_state(JSON.parse_string(JSON.stringify(saved.save_state())))
	loaded.send("use")
	var held := "{z: 2, a: 0.33333333333333}"
	check(loaded.get_var("got"), '"{sword: %s, 2: %s, axe: {b: 1, a: 2}}"' % [held, held])


func check(value: Variant, expected: String) -> void:
	if text_of(value) != expected:
		print("differs: %s is not %s" % [text_of(value), expected])
