@tool
extends "case.gd"


func offered() -> Array:
	return code.get_code_completion_options().map(func(item: Dictionary) -> String: return item.display_text)


func test_a_script_opens_in_the_themes_colours() -> void:
	await open("res://colours.luny", "/* é\n*/ var hp = 10\n")
	same(screen.visible, true)
	same(code.has_focus(), true)
	var settings := EditorInterface.get_editor_settings()
	var runs := code.syntax_highlighter.get_line_syntax_highlighting(1)
	for column: int in [0, 3, 12]:
		var setting: String = {0: "comment", 3: "keyword", 12: "number"}[column]
		same(runs[column].color, settings.get_setting("text_editor/theme/highlighting/%s_color" % setting))
	same(EditorInterface.get_resource_filesystem().get_file_type("res://colours.luny"), "LunyScript")


func test_a_mistake_shows_at_its_line_until_it_is_undone() -> void:
	await open("res://mistake.luny", "On.Ready()\n\n")
	code.go_to(1)
	await type("On.Updat ")
	await until(func() -> bool: return not code.problems.is_empty())
	holds(under(screen, "ItemList")[0].get_item_text(0), "Line 2: ")
	holds(code.problems[0].message, "Update")
	same([code.get_line_background_color(0).a > 0, code.get_line_background_color(1).a > 0], [false, true])
	while code.has_undo():
		await press(command | KEY_Z)
	await until(func() -> bool: return code.problems.is_empty())
	same(code.is_unsaved(), false)


func test_completion_follows_the_chain_and_knows_the_project() -> void:
	ProjectSettings.set_setting("input/[b]wave", {"deadzone": 0.2, "events": []})
	await open("res://completion.luny", "")
	await type("On.")
	holds(offered(), "Heartbeat")
	same("Log" in offered(), false)
	await type("Inp")
	await press(KEY_ENTER)
	same(code.text, "On.Input()")
	holds(under(screen, "RichTextLabel")[0].get_parsed_text(), "Input(action)\nAn input action")
	await type('"')
	holds(offered(), "move")
	await type("wav")
	same(offered(), ["[b]wave"])
	await press(KEY_TAB)
	await type('").Do(Debug.Log(Get.Count("en')
	same(offered(), ["enemies"])
	await press(KEY_ENTER)
	same(code.text, 'On.Input("[b]wave").Do(Debug.Log(Get.Count("enemies")))')
	ProjectSettings.set_setting("input/[b]wave", null)
	await press(command | KEY_W)
	await click(screen.documents, "Discard")
	same(read("res://completion.luny"), "")


func test_keys_that_come_in_one_frame_never_confirm_an_old_completion() -> void:
	await open("res://hurry.luny", "")
	for row: Array in [["tate(2))", "Transform.Rotate(2))\n"], ["tat", "Transform.Rotation"]]:
		code.text = ""
		await type("Transform.Ro")
		holds(offered(), "Rotate")
		for letter: String in row[0] + "\n":
			var key := InputEventKey.new()
			key.pressed = true
			key.keycode = KEY_ENTER if letter == "\n" else KEY_UNKNOWN
			key.unicode = 0 if letter == "\n" else letter.unicode_at(0)
			code.get_viewport().push_input(key)
		same(code.text, row[1])
	await press(command | KEY_W)
	await click(screen.documents, "Discard")


func test_find_replace_and_comments() -> void:
	await open("res://find.luny", "var hp = 1\nDebug.Log(HP, hp)")
	await press(command | KEY_F)
	await type("hp")
	holds(texts(screen, "Label"), "3 found")
	await press(KEY_F3)
	same([code.get_selected_text(), code.get_caret_line()], ["HP", 1])
	await press(KEY_MASK_SHIFT | KEY_F3)
	same(code.get_caret_line(), 0)
	under(screen, "LineEdit")[1].text = "hp2"
	await click(screen, "All")
	await press(KEY_ESCAPE)
	code.select_all()
	await press(command | KEY_K)
	same(code.text, "// var hp2 = 1\n// Debug.Log(hp2, hp2)")
	await press(command | KEY_K)
	await press(command | KEY_S)
	same(read("res://find.luny"), "var hp2 = 1\nDebug.Log(hp2, hp2)")


func test_saving_keeps_the_files_line_breaks() -> void:
	await open("res://windows é.luny", "\ufeffOn.Ready()\r\nOn.Update()\r\n")
	same(code.is_unsaved(), false)
	await type("#")
	holds(screen.documents.get_tab_title(screen.documents.current_tab), "windows é.luny(*)")
	await press(command | KEY_S)
	same(read("res://windows é.luny"), "#On.Ready()\r\nOn.Update()\r\n")
	same(screen.documents.get_tab_title(screen.documents.current_tab), "windows é.luny")


func test_an_outside_change_loses_neither_text() -> void:
	await open("res://shared.luny", "// first")
	write("res://shared.luny", "// second")
	screen.propagate_notification(NOTIFICATION_APPLICATION_FOCUS_IN)
	same([code.text, code.is_unsaved()], ["// second", false])

	code.go_to(0, 99)
	await type(" mine")
	write("res://shared.luny", "// third")
	await press(command | KEY_S)
	same([code.text, read("res://shared.luny")], ["// second mine", "// third"])
	await click(screen, "Load the File")
	same([code.text, code.is_unsaved()], ["// third", false])
	await press(command | KEY_Z)
	same(code.text, "// second mine")

	write("res://shared.luny", "// fourth")
	screen.propagate_notification(NOTIFICATION_APPLICATION_FOCUS_IN)
	await click(screen, "Keep My Text")
	await press(command | KEY_S)
	same(read("res://shared.luny"), "// second mine")
	await press(command | KEY_Z)
	same(code.text, "// fourth")
	await press(command | KEY_S)


func test_unsaved_text_outlives_its_file() -> void:
	await open("res://deleted.luny", "")
	await type("// kept")
	DirAccess.remove_absolute("res://deleted.luny")
	code.resource.resource_path = ""
	EditorInterface.get_file_system_dock().file_removed.emit("res://deleted.luny")
	await press(command | KEY_S)
	same([read("res://deleted.luny"), code.resource.resource_path], ["// kept", "res://deleted.luny"])


func test_a_file_in_another_encoding_is_not_overwritten() -> void:
	var latin := PackedByteArray([0x23, 0xe9])
	FileAccess.open("res://latin.luny", FileAccess.WRITE).store_buffer(latin)
	EditorInterface.edit_resource(load("res://latin.luny"))
	await frames()
	await type("#")
	await press(command | KEY_S)
	holds(code.notice, "could not be saved")
	same([code.is_unsaved(), FileAccess.get_file_as_bytes("res://latin.luny")], [true, latin])
	await press(command | KEY_W)
	await click(screen.documents, "Discard")


func test_a_built_in_script_is_saved_with_its_own_scene() -> void:
	var script := LunyScript.new()
	script.source = "// inner"
	var behaviour := await stage("res://inner.tscn", Node.new(), script)
	await click(EditorInterface.get_inspector(), "Edit Script")
	same(code.resource, behaviour.luny_script)
	await stage("res://other.tscn", Node.new())
	EditorInterface.set_main_screen_editor("Luny")
	code.go_to(0, 99)
	await type(" text")
	await until(func() -> bool: return behaviour.luny_script.source == "// inner text")
	same(history_of(code.resource).has_undo(), true)
	same(screen.documents.unsaved_titles("res://inner.tscn"), PackedStringArray(["Built-in (inner.tscn)"]))
	await press(command | KEY_S)
	await until(func() -> bool: return not code.is_unsaved())
	holds(read("res://inner.tscn"), 'source = "// inner text"')
	var inner := code
	EditorInterface.close_scene()
	await frames()
	same(is_instance_valid(inner), false)


func test_unsaved_text_is_left_for_the_next_start() -> void:
	await open("res://draft.luny", "")
	await type("// not saved")
	await code.checked
	same(screen.documents.unsaved_titles(""), PackedStringArray(["draft.luny"]))
