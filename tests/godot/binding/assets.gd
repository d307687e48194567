extends "case.gd"
## Which files a name finds, and how long they stay loaded.

var game: LunyBehaviour


func _init() -> void:
	game = make(
		"""On.Event("load").Do(Scene.Load(Event.Value))
		On.Event("spawn").Do(Prefab.Instantiate(Event.Value))
		On.Event("play").Do(Audio.Play(Event.Value))"""
	)
	root.add_child.call_deferred(game.get_parent())


func save_level(path: String, gold: int) -> void:
	var level := Node2D.new()
	level.set_meta("gold", gold)
	level.set_meta("chest", Gradient.new())
	save_scene(level, path)


func visit(level: String) -> void:
	game.send("load", level)
	await frames(3)
	scene = current_scene


func test_a_level_that_is_left_is_unloaded_with_what_it_spawned() -> void:
	save_level("res://menu.tscn", 0)
	save_level("res://bat.tscn", 0)
	for gold in [1, 2]:
		save_level("res://cave.tscn", gold)
		await visit("Cave")
		var chest: Gradient = scene.get_meta("chest")
		expect([scene.get_meta("gold"), chest.resource_name], [gold, ""])
		chest.resource_name = "opened"
		chest = null
		game.send("spawn", "Bat")
		await frames(1)
		expect(["res://cave.tscn", "res://bat.tscn"].map(ResourceLoader.has_cached), [false, true])
		await visit("Menu")
		expect(ResourceLoader.has_cached("res://bat.tscn"), false)


func test_a_sound_can_be_a_resource_beside_others_of_its_name() -> void:
	var sound := AudioStreamWAV.new()
	var silence := PackedByteArray()
	silence.resize(400000)
	sound.data = silence
	DirAccess.make_dir_absolute("res://materials")
	ResourceSaver.save(sound, "res://hit.tres")
	ResourceSaver.save(Gradient.new(), "res://materials/hit.tres")
	game.send("play", "Hit")
	var players := root.find_children("*", "AudioStreamPlayer", true, false)
	expect(players.map(func(player: Node) -> String: return player.stream.resource_path), ["res://hit.tres"])


func test_an_imported_scene_is_found_unless_a_scene_file_has_its_name() -> void:
	# This is what the editor leaves of an import.
	for model: String in ["rock", "tree"]:
		save_level("user://%s.scn" % model, 1)
		write("res://%s.glb.import" % model, '[remap]\ntype="PackedScene"\npath="user://%s.scn"\n' % model)
	save_level("res://tree.tscn", 2)
	for model: String in ["Rock", "Tree", "tree.glb"]:
		game.send("spawn", model)
	await frames(1)
	expect(scene.get_children().map(func(node: Node) -> int: return node.get_meta("gold")), [1, 2, 1])


func test_a_scene_is_found_in_a_pack_that_is_loaded_later() -> void:
	save_level("user://boss.tscn", 1)
	var packer := PCKPacker.new()
	packer.pck_start("user://dlc.pck")
	packer.add_file("res://dlc/boss.tscn", "user://boss.tscn")
	packer.flush()
	for attempt in 2:
		game.send("spawn", "Boss")
		game.send("spawn", "res://dlc/boss.tscn")
		ProjectSettings.load_resource_pack("user://dlc.pck")
	await frames(1)
	expect(scene.get_child_count(), 2)
