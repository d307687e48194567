extends "case.gd"
## `.luny` files as people save them.

const SOURCE := 'On.Awake(\n\tEvent.Emit("héllo"))'


func load_bytes(path: String, bytes: PackedByteArray) -> LunyScript:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)
	return load(path)


func test_a_mark_and_windows_line_ends_in_a_path_with_accents() -> void:
	var bytes := PackedByteArray([0xEF, 0xBB, 0xBF]) + SOURCE.replace("\n", "\r\n").to_utf8_buffer()
	var behaviour := make("")
	behaviour.luny_script = load_bytes("res://mes scènes/Héros 1.LUNY", bytes)
	scene.add_child(behaviour.get_parent())
	expect_trace(["héllo"])


func test_another_encoding_is_named_and_not_overwritten() -> void:
	var latin := PackedByteArray([0x23, 0xE9])
	for bytes: PackedByteArray in [PackedByteArray([0xFF, 0xFE]) + SOURCE.to_utf16_buffer(), latin]:
		var luny_script := load_bytes("res://other%d.luny" % bytes.size(), bytes)
		expect(luny_script.get_diagnostics()[0].message.contains("save it as UTF-8"), true)
		expect(ResourceSaver.save(luny_script), ERR_INVALID_DATA)
		expect(FileAccess.get_file_as_bytes(luny_script.resource_path), bytes)


func test_the_saver_writes_the_text_as_it_is() -> void:
	expect(ResourceSaver.save(script_of(SOURCE), "res://saved.luny"), OK)
	expect(
		[FileAccess.get_file_as_string("res://saved.luny"), load("res://saved.luny").source], [SOURCE, SOURCE]
	)


func test_diagnostics_have_a_place_and_a_suggestion() -> void:
	var first := script_of("\n  On.Updaet()").get_diagnostics()[0]
	expect(
		[first.severity, first.line, first.column, first.message.contains("Update")], ["error", 2, 6, true]
	)


func test_a_scene_is_found_by_its_name_unless_two_have_it() -> void:
	for path: String in ["res://a/big_rock.tscn", "res://a/twin.tscn", "res://b/twin.tscn"]:
		DirAccess.make_dir_recursive_absolute(path.get_base_dir())
		save_scene(Node2D.new(), path)
	for scene_name: String in ["BigRock", "big_rock.tscn", "b/twin", "res://a/twin.tscn", "twin", "BigRok"]:
		run('On.Ready(Prefab.Instantiate("%s"))' % scene_name)
	await frames(1)
	var paths := scene.get_children().slice(6).map(func(node: Node) -> String: return node.scene_file_path)
	expect(
		paths, ["res://a/big_rock.tscn", "res://a/big_rock.tscn", "res://b/twin.tscn", "res://a/twin.tscn"]
	)
