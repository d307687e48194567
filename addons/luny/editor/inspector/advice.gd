@tool
extends VBoxContainer
## What the Inspector shows of a node's Luny script: warnings and their cures, or a behaviour's templates.

const Bindings := preload("bindings.gd")
const Language := preload("../language.gd")
const Templates := preload("../templates.gd")
const Widgets := preload("../widgets.gd")

var _node: Node
var _language: Language
var _show_script: Callable
## What the controls were made from. Making them again would lose a click that is under way.
var _shown := []


func _init(node: Node, language: Language, show_script: Callable) -> void:
	_node = node
	_language = language
	_show_script = show_script
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	refresh()


func refresh() -> void:
	if not is_instance_valid(_node):
		return
	var script := Language.script_of(_node)
	var warnings := _language.warnings(_node)
	var templates := Templates.suited_to(_node.get_parent().get_class() if _node.get_parent() else "Node")
	var facts := [script, warnings, templates]
	if facts == _shown:
		return
	_shown = facts
	for child: Node in get_children():
		remove_child(child)
		child.queue_free()
	if _node is LunyBehaviour and not script:
		Widgets.paragraph(self, "New script from a template:")
		for title: String in templates:
			Widgets.button(self, title, _create.bind(templates[title])).icon = Widgets.icon(&"ScriptCreate")
	elif _node is LunyBehaviour:
		Widgets.button(self, "Edit Script", _show_script.bind(script)).icon = Widgets.icon(&"Edit")
	for warning: String in warnings:
		Widgets.paragraph(self, warning).add_theme_color_override(
			&"font_color", Widgets.color(&"warning_color")
		)
	for input: Dictionary in _language.unknown_inputs(_node):
		_offer(input.name, Bindings.missing_for(input))


func _offer(input_name: String, actions: Dictionary[String, Array]) -> void:
	var has_keys := actions.values().any(func(events: Array) -> bool: return not events.is_empty())
	var text := ('Add the usual keys for "%s"' if has_keys else 'Add the action "%s"') % input_name
	var button := Widgets.button(
		self, text, func() -> void: Bindings.add(actions), Bindings.describe(actions)
	)
	button.icon = Widgets.icon(&"Add")
	button.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS


## The file goes beside the scene, and is named after the host.
func _create(source: String) -> void:
	var root := EditorInterface.get_edited_scene_root()
	var host := _node if _node == root else _node.get_parent()
	var folder := root.scene_file_path.get_base_dir() if root.scene_file_path else "res://"
	var script := Templates.create(Templates.free_path(folder, host.name), source)
	if not script:
		return
	_show_script.call_deferred(script)
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Attach Luny script", UndoRedo.MERGE_DISABLE, _node)
	history.add_do_property(_node, &"luny_script", script)
	history.add_undo_property(_node, &"luny_script", null)
	history.commit_action()
