@tool
extends "case.gd"


func test_unsaved_text_is_back() -> void:
	EditorInterface.set_main_screen_editor("Luny")
	await frames()
	screen.documents.current_tab = screen.documents.get_tab_count() - 1
	same([code.text, code.is_unsaved(), read("res://draft.luny")], ["// not saved", true, ""])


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
