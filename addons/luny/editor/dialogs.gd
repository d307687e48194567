@tool
extends Node
## Adds Luny to the Attach Script dialogs if it was installed while the editor ran.
## They list the languages only once.


func _ready() -> void:
	for dialog: Node in EditorInterface.get_base_control().find_children(
		"*", "ScriptCreateDialog", true, false
	):
		# The menu of languages is the first, and has them in the engine's order.
		var menu := dialog.find_children("*", "OptionButton", true, false)[0] as OptionButton
		if menu.item_count < Engine.get_script_language_count():
			if Engine.get_script_language(menu.item_count).is_class("LunyLanguage"):
				menu.add_item("Luny")
