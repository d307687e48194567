@tool
extends RefCounted
## Small controls in the editor's style.


static func icon(icon_name: StringName) -> Texture2D:
	return EditorInterface.get_editor_theme().get_icon(icon_name, &"EditorIcons")


static func color(color_name: StringName) -> Color:
	return EditorInterface.get_editor_theme().get_color(color_name, &"Editor")


static func code_color(setting: String) -> Color:
	return EditorInterface.get_editor_settings().get_setting("text_editor/theme/highlighting/" + setting)


static func scaled(pixels: float) -> int:
	return roundi(pixels * EditorInterface.get_editor_scale())


static func button(parent: Node, text: String, action: Callable, tooltip: String = "") -> Button:
	var control := Button.new()
	control.text = text
	control.tooltip_text = tooltip
	control.pressed.connect(action)
	parent.add_child(control)
	return control


static func flat_button(parent: Node, text: String, action: Callable, tooltip: String = "") -> Button:
	var control := button(parent, text, action, tooltip)
	control.theme_type_variation = &"FlatButton"
	return control


## A label that takes the room left over, and wraps.
static func paragraph(parent: Node, text: String = "") -> Label:
	var control := Label.new()
	control.text = text
	control.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	control.custom_minimum_size.x = scaled(100)
	control.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	parent.add_child(control)
	return control


static func field(parent: Node, placeholder: String) -> LineEdit:
	var control := LineEdit.new()
	control.placeholder_text = placeholder
	control.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	parent.add_child(control)
	return control
