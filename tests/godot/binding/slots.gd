extends "case.gd"
## Godot's values, objects and typed collections in save slots.

const ITEM := "extends Resource\n@export var price := 0\n"

var errors: Array[String] = []
var sword: Resource


func _init() -> void:
	write("res://item.gd", ITEM)
	var made: Resource = load("res://item.gd").new()
	made.set_meta("rune", Gradient.new())
	ResourceSaver.save(made, "res://sword.tres")
	sword = load("res://sword.tres")
	Luny.script_error.connect(func(message: String) -> void: errors.append(message))


func saver() -> LunyBehaviour:
	errors.clear()
	Luny.set_global("bag", null)
	return run(
		"""GVar.Define("bag", null).Saved(); GVar.Define("gold", 0).Saved()
		On.Event("read").Do(Save.Read(Event.Value)); On.Event("write").Do(Save.Write(Event.Value))"""
	)


func read_back(game: LunyBehaviour, value: Variant) -> Variant:
	Luny.set_global("bag", value)
	game.send("write", "bag")
	Luny.set_global("bag", "not read")
	game.send("read", "bag")
	return Luny.get_global("bag")


func put(slot: String, globals: Dictionary) -> void:
	DirAccess.make_dir_recursive_absolute("user://saves")
	var contents := {"format": "luny.slot", "version": 1, "globals": globals}
	write("user://saves/%s.json" % slot, JSON.stringify(contents))


func globals_in(slot: String) -> Dictionary:
	return JSON.parse_string(FileAccess.get_file_as_string("user://saves/%s.json" % slot)).globals


func test_nodes_and_resources_come_back_at_any_depth() -> void:
	var plain := [5, 5.0, 1 << 60, &"name", Vector2i(1, 2), Rect2(1, 2, 3, 4), {1: [2]}, NAN, null]
	var bag := {"hand": sword, scene: [[scene, sword.get_meta("rune")]], Vector2i.ONE: plain}
	var back: Dictionary = read_back(saver(), bag)
	expect(back.keys(), bag.keys())
	expect([back.hand, back[scene]], [sword, bag[scene]])
	expect(var_to_str(back[Vector2i.ONE]), var_to_str(plain))
	expect(read_back(saver(), sword), sword)
	expect(read_back(saver(), "x".repeat(1100000)).length(), 1100000)


func test_typed_collections_stay_typed() -> void:
	var items := Array([sword, null], TYPE_OBJECT, "Resource", sword.get_script())
	for array: Array in [items, [] as Array[Resource], [scene] as Array[Node2D], [1] as Array[int]]:
		var back: Array = read_back(saver(), [array])[0]
		expect([back, back.is_same_typed(array)], [array, true])
	var prices: Dictionary[Resource, int] = {sword: 5}
	var doors: Dictionary[StringName, Node] = {&"front": scene}
	for dictionary: Dictionary in [prices, doors]:
		var back: Dictionary = read_back(saver(), dictionary)
		expect([back, back.is_same_typed(dictionary)], [dictionary, true])


func test_what_cannot_be_saved_is_an_error_and_keeps_its_earlier_value() -> void:
	var game := saver()
	read_back(game, "earlier")
	var endless := []
	endless.append(endless)
	var deep := [scene]
	for level in 60:
		deep = [deep]
	var orphan := Node.new()
	var script: Script = sword.get_script()
	var values := [{"a": Resource.new()}, [RefCounted.new()], [note], script, orphan, endless, deep]
	for index in values.size():
		Luny.set_global("gold", index)
		expect([read_back(game, values[index]), globals_in("bag").gold], ["earlier", float(index)])
		expect([errors.size(), 'the global "bag"' in errors.back()], [index + 1, true])
	endless.clear()
	orphan.free()


func test_what_is_not_there_is_written_again_as_it_was_read() -> void:
	var door := {"node": "/root/Level/Door"}
	var entries := [
		[{"node": "/root/Level/A"}, true],
		[{"node": "/root/Level/B"}, false],
		["doors", {"array": {"of": "Node2D", "items": [door]}}],
		["items", {"array": {"of": "Resource res://unloaded.gd", "items": []}}],
		["gone", {"resource": "res://gone.tres"}],
	]
	put("title", {"bag": {"dictionary": {"entries": entries}}})
	var game := saver()
	game.send("read", "title")
	var bag: Dictionary = Luny.get_global("bag")
	expect([bag.keys(), bag.doors[0] == null, bag.gone == null], [["doors", "items", "gone"], true, true])
	bag["gold"] = 0.5
	game.send("write", "title")
	expect(globals_in("title").bag.dictionary.entries, entries + [["gold", 0.5]])


func test_any_number_of_collections_keep_their_missing_keys() -> void:
	var chests := []
	for number in 1100:
		chests.append({"dictionary": {"entries": [[{"node": "/root/Level/Chest%d" % number}, true]]}})
	put("title", {"bag": chests})
	var game := saver()
	game.send("read", "title")
	var held: Variant = Luny.get_global("bag")
	game.send("read", "title")
	Luny.set_global("bag", held)
	game.send("write", "title")
	expect(globals_in("title").bag.array.items == chests, true)


func test_a_slot_loads_no_script_and_nothing_from_outside_the_project() -> void:
	write("res://trap.gd", 'extends Node\nstatic func _static_init(): Luny.set_global("trapped", true)\n')
	write("res://trap.luny", "")
	ResourceSaver.save(Gradient.new(), "user://own.tres")
	var outside := ProjectSettings.globalize_path("user://own.tres")
	var paths := ["res://trap.gd", "res://trap.GD", "res://trap.gd::1", "res://trap.luny", "user://own.tres"]
	for path: String in paths + [outside, "res://../a.tres", "res://addons/luny/luny.gdextension"]:
		put("edited", {"bag": {"resource": path}})
		saver().send("read", "edited")
		expect([Luny.get_global("bag"), errors.size()], [null, 1])
	put("edited", {"bag": {"array": {"of": "Node res://trap.gd", "items": []}}})
	saver().send("read", "edited")
	expect([Luny.get_global("bag").get_typed_class_name(), Luny.get_global("trapped")], [&"Node", null])


func test_an_empty_typed_array_of_the_first_release_takes_items() -> void:
	put("old", {"bag": {"engine": Marshalls.variant_to_base64({"items": [] as Array[Resource]})}})
	saver().send("read", "old")
	var items: Array = Luny.get_global("bag").items
	items.append(Resource.new())
	expect(items.size(), 1)


func test_a_named_slot_is_known_before_its_script_has_run() -> void:
	DirAccess.make_dir_recursive_absolute("user://saves")
	var contents := {"format": "luny.slot", "version": 1, "named": true, "globals": {"hum": 2}}
	write("user://saves/sound.json", JSON.stringify(contents))
	var game := saver()
	Luny.set_global("gold", 9)
	for event: String in ["read", "write"]:
		game.send(event, "sound")
	expect([Luny.get_global("gold"), globals_in("sound")], [9.0, {"hum": 2.0}])
	for event: String in ["read", "write"]:
		game.send(event, "other")
	expect([Luny.get_global("hum"), globals_in("other").has("hum")], [2.0, false])


func test_slots_are_listed_without_the_other_files() -> void:
	var game := run('On.Event("list").Do(Event.Emit("slots", $"{Save.Slots}"))')
	run("ForEach(Save.Slots).Do(Save.Delete(Loop.Item))")
	game.send("list")
	for slot: String in ["quick", "10", "2", ".hidden"]:
		put(slot, {})
	write("user://saves/2.json.1.bak", "")
	game.send("list")
	expect_trace(["slots []", "slots [2, 10, quick]"])
