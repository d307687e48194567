@tool
extends "case.gd"


func offered() -> Array:
	return code.get_code_completion_options().map(func(item: Dictionary) -> String: return item.display_text)


func offer(text: String, option: String) -> void:
	await type(text)
	await until(func() -> bool: return offered().find(option) == 0)


## Line and column of the last place where the text has `word`.
func place_of(word: String) -> Vector2i:
	var before := code.text.left(code.text.rfind(word) + 1)
	return Vector2i(before.count("\n"), before.length() - before.rfind("\n") - 1)


func follow(word: String) -> void:
	code.symbol_lookup.emit(word, place_of(word).x, place_of(word).y)
	await frames()


func hover(word: String) -> String:
	code.symbol_hovered.emit(word, place_of(word).x, place_of(word).y)
	await frames()
	var tooltip := under(code, "EditorHelpBitTooltip")[0]
	var parts := under(tooltip, "RichTextLabel").map(
		func(it: RichTextLabel) -> String: return it.get_parsed_text()
	)
	tooltip.free()
	return "\n".join(parts)


func test_a_script_opens_in_the_themes_colours() -> void:
	await open("res://colours.luny", "/* é\n*/ let hp = 10 + $A/B.x\n")
	same(screen.is_visible_in_tree(), true)
	var colour := func(column: int, setting: String) -> void:
		var wanted: Color = EditorInterface.get_editor_settings().get_setting(
			"text_editor/theme/highlighting/%s_color" % setting
		)
		same(code.syntax_highlighter.get_line_syntax_highlighting(1)[column].color, wanted)
	colour.call(0, "comment")
	colour.call(3, "keyword")
	colour.call(12, "number")
	colour.call(20, "gdscript/node_reference")
	code.insert_text("*/ //", 0, 4)
	colour.call(0, "symbol")
	code.undo()


func test_a_mistake_shows_at_its_line_until_it_is_undone() -> void:
	await open("res://mistake.luny", "On.Ready()\n\n")
	go_to(1)
	await type("On.Updat ")
	await until(func() -> bool: return "Update" in problems())
	holds(problems(), "Line 2:")
	same([code.get_line_background_color(0).a > 0, code.get_line_background_color(1).a > 0], [false, true])
	while code.has_undo():
		await press(command | KEY_Z)
	await until(func() -> bool: return "Update" not in problems())


func test_ignore_silences_a_warning() -> void:
	await open("res://warned.luny", "var roll = Random.Range(1, 6)\nOn.Ready { Debug.Log(roll, roll) }\n")
	await until(func() -> bool: return "holds Random" in problems())
	for panel: RichTextLabel in under(screen.get_current_editor(), "RichTextLabel"):
		if "holds Random" in panel.get_parsed_text():
			var rule := panel.get_parsed_text().get_slice("(", 1).get_slice(")", 0)
			panel.meta_clicked.emit({"line": 1, "code": rule.to_lower()})
	await frames()
	same([code.get_line(0).begins_with("// luny: ignore "), "@" in code.text], [true, false])
	await save()


func test_completion_follows_the_chain_and_knows_the_project() -> void:
	ProjectSettings.set_setting("input/[b]wave", {"deadzone": 0.2, "events": []})
	await open("res://completion.luny", "extends Sprite2D\n")
	go_to(1)
	await type("On.")
	await until(func() -> bool: return "Heartbeat" in str(offered()))
	same("Log" in str(offered()), false)
	await offer("Inp", "Input(…)")
	await press(KEY_ENTER)
	await offer('"wav', '"[b]wave"')
	await press(KEY_TAB)
	await type(") {")
	await press(KEY_ENTER)
	await offer("flip_", "flip_h")
	await press(KEY_ENTER)
	await offer(' = Get.Count("enem', '"enemies"')
	await press(KEY_ENTER)
	same(code.text, 'extends Sprite2D\nOn.Input("[b]wave") {\n\tflip_h = Get.Count("enemies")\n}')
	ProjectSettings.set_setting("input/[b]wave", null)
	await choose(screen, "Close")
	await click(screen, "Discard")
	same(
		[read("res://completion.luny"), load("res://completion.luny").source],
		["extends Sprite2D\n", "extends Sprite2D\n"]
	)


func test_enter_after_a_comma_starts_a_line() -> void:
	await open("res://comma.luny", "On.Ready(Self.Hide())")
	go_to(0, 20)
	await type(",")
	code.request_code_completion()
	same(offered(), [])
	await save()


func test_tooltips_and_ctrl_click_lead_to_definitions_and_help() -> void:
	write("res://maths.luny", "\n// Gives [b]twice `x`.\nfunc twice(x) { return x * 2 }\n")
	var text := 'extends Sprite2D\nimport "maths.luny" as maths\nlet hp = 1\n'
	await open("res://lookup.luny", text + "On.Ready { hp = maths.twice(atan2(1, PI)); hide() }\n")
	var script := screen.get_current_script()
	holds(await hover("twice"), "func twice(x)")
	holds(await hover("twice"), "Gives [b]twice x.")
	holds(await hover("Ready"), "Ready(")
	same("Constant" in await hover("Ready"), false)
	holds(await hover("hide"), "CanvasItem.hide")
	await follow("hp")
	same([open_path(), code.get_caret_line()], ["res://lookup.luny", 2])
	await follow("twice")
	same([open_path(), code.get_caret_line()], ["res://maths.luny", 2])
	var places := {"hide": "CanvasItem", "atan2": "@GlobalScope", "PI": "@GDScript", "Sprite2D": "Sprite2D"}
	for word: String in places:
		EditorInterface.edit_resource(script)
		await follow(word)
		var pages := under(screen, "EditorHelp").filter(func(page: Control) -> bool: return page.visible)
		same(pages.map(func(page: Node) -> String: return page.name), [places[word].validate_node_name()])
	EditorInterface.edit_resource(script)
	await follow("maths.luny")
	same(open_path(), "res://maths.luny")


func test_another_scripts_function_has_a_tooltip_and_a_place() -> void:
	write("res://frail.luny", "\n// Takes a blow.\nfunc wound(amount) {}\n")
	write("res://squire.luny", 'class_name Squire\nimport "frail.luny"\n')
	await scan()
	await open("res://foe.luny", "func hit(it: Squire) { it.wound(1) }\n")
	holds(await hover("wound"), "Takes a blow.")
	await follow("wound")
	same([open_path(), code.get_caret_line()], ["res://frail.luny", 2])


func test_functions_are_listed_and_found_in_files() -> void:
	await open("res://listed.luny", "func needle() {}\n// func no() {}\ntask blink(times) {}\n")
	var names := func(list: ItemList) -> Array: return range(list.item_count).map(list.get_item_text)
	await until(func() -> bool: return ["needle", "blink"] in under(screen, "ItemList").map(names))
	screen.get_current_editor().emit_signal("search_in_files_requested", "needle")
	await click(part("FindInFilesDialog"), "Find...")
	var found := func() -> bool:
		var results := under(part("FindInFilesPanel"), "Tree")
		return items_of(results[0]).any(func(row: TreeItem) -> bool: return "listed.luny" in row.get_text(0))
	await until(found)
	ProjectSettings.save()
	same("search_in_file" in read("res://project.godot"), false)


func test_comments_and_indentation() -> void:
	await open("res://indent.luny", "On.Ready {\nif true {\n    Self\n.Hide()\n} else {\n# (\n}\n\t\t}\n")
	await choose(screen.get_parent(), "Auto Indent")
	same(code.text, "On.Ready {\n\tif true {\n\t\tSelf\n\t\t\t.Hide()\n\t} else {\n\t\t# (\n\t}\n}\n")
	go_to(2)
	await press(command | KEY_K)
	same(code.get_line(2), "\t\t//Self")
	await press(command | KEY_K)
	await save()
	same(load("res://indent.luny").get_diagnostics(), [] as Array[Dictionary])


func test_saving_keeps_the_files_line_breaks() -> void:
	await open("res://windows é.luny", "\ufeffOn.Ready()\r\nOn.Update()\r\n")
	await type("#")
	await save()
	same(read("res://windows é.luny"), "#On.Ready()\r\nOn.Update()\r\n")


func test_an_outside_change_is_shown() -> void:
	await open("res://shared.luny", "// first")
	await change("res://shared.luny", "// second")
	screen.propagate_notification(NOTIFICATION_APPLICATION_FOCUS_IN)
	await until(func() -> bool: return code.text == "// second")


func test_a_file_in_another_encoding_is_not_overwritten() -> void:
	var latin := PackedByteArray([0x23, 0xe9])
	FileAccess.open("res://latin.luny", FileAccess.WRITE).store_buffer(latin)
	opened.append(load("res://latin.luny"))
	EditorInterface.edit_resource(opened[-1])
	await frames()
	go_to(0)
	await type("#")
	await save()
	same(FileAccess.get_file_as_bytes("res://latin.luny"), latin)
	await click(get_tree().root, "OK")
	await choose(screen, "Close")
	await click(screen, "Discard")


func test_a_built_in_script_is_saved_with_its_scene() -> void:
	var script := LunyScript.new()
	script.source = "// inner"
	var behaviour := await stage("res://inner.tscn", Node.new(), script)
	await click(EditorInterface.get_inspector(), "Edit Script")
	same(screen.get_current_script(), behaviour.luny_script)
	go_to(0, 99)
	await type(" text")
	await save()
	holds(read("res://inner.tscn"), 'source = "// inner text')
	same("\nscript = " in read("res://inner.tscn"), false)
