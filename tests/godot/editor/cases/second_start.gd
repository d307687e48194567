@tool
extends "case.gd"


func test_text_that_the_old_editor_left_unsaved_is_back() -> void:
	same(FileAccess.file_exists("res://changed.luny.unsaved.txt"), false)
	under(get_tree().root, "LunyEditorPlugin")[0].propagate_notification(NOTIFICATION_APPLICATION_FOCUS_IN)
	await until(func() -> bool: return screen.get_current_script() and open_path() == "res://draft.luny")
	same([code.text, read("res://draft.luny")], ["// not saved", "// saved"])
	holds(read("res://.godot/editor/luny_scripts.cfg"), "// not saved")
	EditorInterface.set_main_screen_editor("Script")
	await frames()
	await save()
	same(read("res://draft.luny"), "// not saved\n")
	same([read("res://changed.luny"), read("res://changed.luny.unsaved.txt")], ["// theirs", "// mine"])
	same(read("res://gone/deleted.luny.unsaved.txt"), "// kept")
	same(FileAccess.file_exists("res://.godot/editor/luny_scripts.cfg"), false)


## Godot shows an extension's texts only once it has cached its own help, which the first start did.
func test_help_describes_every_class_and_member() -> void:
	var editor := EditorInterface.get_script_editor()
	for title: String in [
		"LifecycleAdapter", "Luny", "LunyBehaviour", "LunyCommand", "LunyModule", "LunyScript"
	]:
		editor.goto_help("class_name:" + title)
		await frames()
		var pages := under(editor, "EditorHelp").filter(func(page: Control) -> bool: return page.visible)
		var page: RichTextLabel = under(pages[0], "RichTextLabel")[0]
		await until(page.is_finished)
		same(page.get_parsed_text().get_slice("\n", 0).ends_with(title), true)
		var lines := page.get_parsed_text().split("\n", false)
		for index: int in lines.size():
			if "no description" in lines[index]:
				push_error("%s has no help for %s" % [title, lines[index - 1]])
