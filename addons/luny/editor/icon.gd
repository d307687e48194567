@tool
extends Node
## Puts the icon of `.luny` files into the editor's theme, where GDScript's is.
##
## An icon that the extension declares has a path. The FileSystem dock would then also give it to every
## scene whose first resource is a Luny script, and not to a script that another program has just made.

const PICTURE := "res://addons/luny/icons/script.svg"


func _ready() -> void:
	# Godot makes a new theme when its settings change.
	EditorInterface.get_base_control().theme_changed.connect(_add)
	_add()


func _add() -> void:
	var theme := EditorInterface.get_editor_theme()
	if theme.has_icon(&"LunyScript", &"EditorIcons"):
		return
	var image := Image.new()
	image.load_svg_from_string(FileAccess.get_file_as_string(PICTURE), EditorInterface.get_editor_scale())
	# The signal would have every control of the editor styled again.
	theme.set_block_signals(true)
	theme.set_icon(&"LunyScript", &"EditorIcons", ImageTexture.create_from_image(image))
	theme.set_block_signals(false)
	for dialog: Node in EditorInterface.get_base_control().find_children(
		"*", "ScriptCreateDialog", true, false
	):
		dialog.notification(Window.NOTIFICATION_THEME_CHANGED)
