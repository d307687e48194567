@tool
extends EditorInspectorPlugin
## Adds Luny's buttons to the Inspector.

## Something that a behaviour's warnings depend on may have changed.
signal reviewed

const Advice := preload("advice.gd")
const Language := preload("../language.gd")

var _language: Language
var _show_script: Callable


func _init(language: Language, show_script: Callable) -> void:
	_language = language
	_show_script = show_script


func _can_handle(object: Object) -> bool:
	return object is LunyBehaviour or object is LunyScript


func _parse_property(
	object: Object,
	_type: Variant.Type,
	property: String,
	_hint: PropertyHint,
	_text: String,
	_usage: int,
	_wide: bool
) -> bool:
	if object is LunyBehaviour and property == "luny_script":
		var advice := Advice.new(object as LunyBehaviour, _language, _show_script)
		reviewed.connect(advice.refresh)
		add_property_editor(property, advice, true)
	elif object is LunyScript and property == "source":
		# A second place to edit the text would compete with unsaved text on the Luny screen.
		var button := Button.new()
		button.text = "Edit Script"
		button.pressed.connect(_show_script.bind(object))
		add_custom_control(button)
		return true
	return false
