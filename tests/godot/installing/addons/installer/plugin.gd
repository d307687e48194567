@tool
extends EditorPlugin


func _ready() -> void:
	if not OS.has_environment("LUNY_ZIP"):
		return
	var files := EditorInterface.get_resource_filesystem()
	await files.filesystem_changed
	var library := only(get_tree().root, "EditorAssetLibrary")
	only(library, "EditorFileDialog").file_selected.emit(OS.get_environment("LUNY_ZIP"))
	var installer := only(library, "EditorAssetInstaller")
	# A download from the Asset Library ticks this wherever it can be ticked.
	for box in installer.find_children("*", "CheckBox", true, false):
		if box.text == "Ignore asset root":
			box.button_pressed = not box.disabled
			print("drops the top folder: ", box.button_pressed)
	installer.get_ok_button().pressed.emit()
	# The scan reloads this script, which would cancel an `await`.
	get_tree().create_timer(1).timeout.connect(report)


func report() -> void:
	if not ClassDB.class_exists("LunyBehaviour") and Time.get_ticks_msec() < 100000:
		get_tree().create_timer(1).timeout.connect(report)
		return
	# Godot crashes if it quits while it reads a new extension's help pages.
	get_tree().create_timer(5).timeout.connect(finish)


func finish() -> void:
	var menu := only(only(get_tree().root, "ScriptCreateDialog"), "OptionButton")
	print("languages: ", range(menu.item_count).map(menu.get_item_text))
	get_tree().quit()


func only(parent: Node, type: String) -> Node:
	return parent.find_children("*", type, true, false)[0]
